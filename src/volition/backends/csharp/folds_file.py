"""Write Folds.cs: the reductions over lists of targets, which a decision makes once, before any scoring."""

from __future__ import annotations

from volition.backends.csharp.csharp_expressions import CSharpFormulaWriter
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import literal
from volition.backends.csharp.runtime_calls import SIGNATURES
from volition.backends.csharp.slot_binding import SlotBinding
from volition.backends.csharp.source_file import SourceFile
from volition.compile.program import Fold


def folds_source(names: CSharpNames) -> SourceFile:
    source, folds = SourceFile("System"), names.program.folds.values()
    with source.member(names.class_header):
        source.enum("enum FoldIndex", "Each comes after those that it reads.", names.folds)
        with source.member(f"{names.method_modifiers} {SIGNATURES['Fold']}"):
            for fold in folds:
                source.line(
                    f"folds[{names.fold_index(fold.name)}] = Fold{names.folds[fold.name]}(inputs, param);"
                )
        for fold in folds:
            _write_fold(source, names, fold)
    return source


def _write_fold(source: SourceFile, names: CSharpNames, fold: Fold) -> None:
    binding = SlotBinding(names, targets=fold.targets)
    step, rows = binding.copy(fold.step), f"inputs.{names.shared.lists[fold.targets].field}"
    with source.member(f"static double Fold{names.folds[fold.name]}(Inputs inputs, double[] param)"):
        source.line(f"double soFar = {literal(fold.start)};")
        with source.block(f"for (int row = 0; row < {rows}.Count; row++)"):
            source.line(*binding.declarations(step))
            if (value := CSharpFormulaWriter(source, step).expression(step)) != "soFar":
                source.line(f"soFar = {value};")
        source.line("return soFar;")
