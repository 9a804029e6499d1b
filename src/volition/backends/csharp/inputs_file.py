"""Write Inputs.cs: the types that a game fills in.

Their internal members start in lower case, so that they cannot clash with the field of an input.
"""

from __future__ import annotations

from collections.abc import Sequence

from volition.backends.csharp.csharp_names import CSharpNames, TargetListNames
from volition.backends.csharp.literals import quoted, summary
from volition.backends.csharp.source_file import SourceFile


def inputs_source(names: CSharpNames) -> SourceFile:
    source, input_count = SourceFile(), len(names.context_inputs)
    comment = (
        "What a mind decides on. Make it once and refill it. It serves any mind, on one thread at a time."
    )
    with source.member(summary(comment), "public sealed class Inputs"):
        _write_fields(source, names, names.context_inputs)
        for field, path in zip(names.columns[input_count:], names.paths[input_count:], strict=True):
            source.gap()
            comment = (
                f"{quoted(path)}, from which a param is read. While it is missing, the mind's own is used."
            )
            source.line(summary(comment), f"public Reading {field};")
        for name, targets in names.lists.items():
            source.gap()
            source.line(summary(quoted(name)), f"public readonly TargetList<{targets.type}> {targets.field};")
        source.gap()
        source.line("internal readonly Decision decision;", "internal readonly TargetList[] lists;")
        with source.member("public Inputs()"):
            source.line("decision = new Decision(this);", f"lists = new TargetList[{len(names.lists)}];")
            for name, (position, field, kind, _) in names.lists.items():
                users = sum(action.targets == name for action in names.program.actions.values())
                source.line(f"lists[{position}] = {field} = new TargetList<{kind}>(decision, {users});")
        _write_is_complete(source, "internal bool isComplete()", names.columns[:input_count])
        _write_read(source, "internal Reading read(int column)", names.columns)
    for name, targets in names.lists.items():
        _write_target_struct(source, names, name, targets)
    return source


def _write_target_struct(source: SourceFile, names: CSharpNames, name: str, targets: TargetListNames) -> None:
    fields = [names.inputs[each] for each in targets.inputs]
    with source.member(summary(f"One of {quoted(name)}."), f"public struct {targets.type} : IRow"):
        source.line(summary("What makes it the same target at the next decision."), "public TargetId Id;")
        _write_fields(source, names, targets.inputs)
        source.gap()
        source.line("TargetId IRow.Key() => Id;")
        _write_is_complete(source, "bool IRow.IsComplete()", fields)
        _write_read(source, "Reading IRow.Read(int column)", fields)


def _write_fields(source: SourceFile, names: CSharpNames, inputs: Sequence[str]) -> None:
    for name in inputs:
        declared = names.program.inputs[name]
        source.gap()
        source.line(summary(f"{quoted(name)}, from {declared.low:g} to {declared.high:g}."))
        source.line(f"public Reading {names.inputs[name]};")


def _write_is_complete(source: SourceFile, header: str, fields: Sequence[str]) -> None:
    with source.member(header):
        source.line(*(f"if ({field}.IsMissing) return false;" for field in fields), "return true;")


def _write_read(source: SourceFile, header: str, fields: Sequence[str]) -> None:
    with source.member(header):
        cases = {str(column): f"return {field};" for column, field in enumerate(fields)}
        source.switch("column", cases, "return default(Reading);")
