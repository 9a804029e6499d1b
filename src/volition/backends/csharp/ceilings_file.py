"""Write Ceilings.cs: the most that each action can score, from the tables of `compile.ceilings`."""

from __future__ import annotations

import math

from volition.backends.csharp.csharp_expressions import CSharpFormulaWriter
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import literal, quoted
from volition.backends.csharp.runtime_calls import SIGNATURES
from volition.backends.csharp.slot_binding import SlotBinding
from volition.backends.csharp.source_file import SourceFile
from volition.compile.ceilings import CeilingTable, table_ceiling
from volition.compile.evaluation import Evaluation
from volition.compile.program import ActionProgram
from volition.formulas.graph import Node

_CELLS = 32
"""A power of two, so that a mask shows the JIT that a cell is within its table."""

_CELL_RANGES = [
    (max((i - 0.501) / (_CELLS - 1), 0.0), min((i + 0.501) / (_CELLS - 1), 1.0)) for i in range(_CELLS)
]
"""The x that `Ceiling.Cell` puts in each cell. They overlap by more than rounding can move it."""


def ceilings_source(names: CSharpNames) -> SourceFile:
    tables: list[tuple[str, CeilingTable]] = []
    ceilings = {name: _ceiling(names, action, tables) for name, action in names.program.actions.items()}
    source = SourceFile("System")
    with source.member(names.class_header):
        with source.member(
            "// Stores the most that each action can score, to skip those that cannot win.",
            "// Returns the action with the highest.",
            f"{names.method_modifiers} {SIGNATURES['Ceilings']}",
        ):
            source.line("long highest = 0;")
            if tables:
                source.line("double[] top = tops;")
            for name in dict.fromkeys(table.input for _, table in tables):
                cell = f"Ceiling.Cell({names.normalised(name)}, {_CELLS - 1})"
                source.line(f"int at{names.shared.inputs[name]} = {cell};")
            for i, (name, ceiling) in enumerate(ceilings.items()):
                value = CSharpFormulaWriter(source, ceiling, f"a{i}t").expression(ceiling)
                source.line(f"Ceiling.Store(ceilings, ref highest, {names.action_index(name)}, {value});")
            source.line("return Ceiling.ActionOf(highest);")
        if tables:
            comment = f"// The most that a term counts for, in each of {_CELLS} cells of its input's range."
            with source.member(comment, "static readonly double[] tops =", end="};"):
                for name, table in tables:
                    source.line(f"// {quoted(name)}: {quoted(table.input)}")
                    source.line(", ".join(literal(_rounded_up(top)) for top in table.tops) + ",")
    return source


def _ceiling(names: CSharpNames, action: ActionProgram, tables: list[tuple[str, CeilingTable]]) -> Node:
    """Return the action's ceiling with C# for leaves. Append the tables that it reads, with its name."""
    binding = SlotBinding(names)

    def read(leaf: CeilingTable | Node) -> Node:
        if isinstance(leaf, Node):
            return binding.copy(leaf)
        start = len(tables) * _CELLS
        tables.append((action.name, leaf))
        return binding.graph.leaf(f"top[{start} + at{names.shared.inputs[leaf.input]}]")

    ceiling = table_ceiling(action, _CELL_RANGES, names.context_inputs)
    return binding.graph.node(Evaluation(read, binding.graph.apply)(ceiling))


def _rounded_up(value: float) -> float:
    """Round a fraction up to thousandths, which are short to read."""
    return math.ceil(value * 1000) / 1000 if 0.0 < value < 1.0 else value
