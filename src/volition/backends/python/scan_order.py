"""Order a program's actions by the most that they can score now, so that a scan can stop early.

Most ceilings are products of table entries, one table for each input. As logarithms they are sums, and the
sums of all actions are made at once: each input has, for each cell of its x, one long integer with a lane of
bits for every action. Adding these integers takes a tenth of the time of a look-up for each action.

A lane holds a key: the action's cost, which is minus the logarithm of its ceiling, above its position in
`actions`. So the lowest key is the most promising action.
"""

from __future__ import annotations

import math
import struct
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from volition.backends.python.action_compiler import CompiledAction
from volition.backends.python.frame import x_of
from volition.backends.python.slot_writer import CELLS, NormalisingWriter, cell_of
from volition.compile.ceilings import CeilingTable
from volition.compile.program import Program
from volition.formulas.bounds import Bounds

COST_STEP = 2.0 ** (-1 / 64)
"""Each unit of cost multiplies a ceiling by this."""

_HIGHEST_COST = 1023
"""Of one table. With at most 32 tables to an action, a sum fits in 16 bits."""

_MOST_INPUTS = 64
"""Only the tables of the most used inputs count, as each costs an addition over all actions."""

Prepare = Callable[[Sequence[float], Mapping[int, Bounds] | None], tuple[Sequence[float], int]]
"""From the context's values and their own ranges, gives the x of each, and all keys as one integer."""


class ScanOrder:
    """The order of the actions that call no reader. `columns` is the layout of the context's inputs."""

    def __init__(
        self, program: Program, actions: Sequence[CompiledAction], columns: Mapping[str, int]
    ) -> None:
        self.actions = sorted(actions, key=lambda each: (-each.program.top_rank, -each.ceiling))
        self.position_bits = len(actions).bit_length()
        self.lanes = struct.Struct(f"<{len(actions)}{'I' if self.position_bits <= 16 else 'Q'}")
        """Splits the bytes of the integer into keys."""
        highest = max((each.ceiling for each in actions if each.tables is not None), default=0.0)
        self.scale = max(highest, 1e-200) * 1.001 / COST_STEP  # With a margin for rounding.
        """An action scores at most `scale * COST_STEP ** cost`. A cost of 0 stands for no bound."""

        base = [
            position + (0 if each.tables is None else _cost(each.ceiling / self.scale) << self.position_bits)
            for position, each in enumerate(self.actions)
        ]
        uses = Counter(table.input for each in actions for table in each.tables or ())
        costs = {name: [[0] * len(actions) for _ in CELLS] for name, _ in uses.most_common(_MOST_INPUTS)}
        for position, each in enumerate(self.actions):
            for table in each.tables or ():
                for lanes, cost in zip(costs.get(table.input, ()), _costs_of(table), strict=False):
                    lanes[position] += cost << self.position_bits

        tables = {columns[name]: tuple(map(self._packed, by_cell)) for name, by_cell in costs.items()}
        ranges = tuple((program.inputs[name].low, program.inputs[name].high) for name in columns)
        self.prepare = _preparer(ranges, tuple(sorted(tables)))(
            self._packed(base), *(tables[column] for column in sorted(tables))
        )

    def _packed(self, lanes: Sequence[int]) -> int:
        return int.from_bytes(self.lanes.pack(*lanes), "little")


def _cost(share: float) -> int:
    """Return the highest cost whose ceiling is no lower than `share`, which is at most 1."""
    if share <= COST_STEP**_HIGHEST_COST:
        return _HIGHEST_COST
    return int(math.log(share) / math.log(COST_STEP))


def _costs_of(table: CeilingTable) -> list[int]:
    highest = max(table.tops)
    return [_cost(top / highest) if highest else 0 for top in table.tops]


@lru_cache(maxsize=64)
def _preparer(ranges: tuple[Bounds, ...], tabled: tuple[int, ...]) -> Callable[..., Prepare]:
    """Compile a function that takes the base keys and a table for each of the columns `tabled`."""
    writer = NormalisingWriter(", ".join(["base", *(f"table{column}" for column in tabled)]))
    xs = "".join(f"x{column}, " for column in range(len(ranges)))

    def with_own_ranges(values: Sequence[float], own: Mapping[int, Bounds]) -> list[float]:
        return [x_of(values[column], own.get(column), each) for column, each in enumerate(ranges)]

    with writer.block("def prepare(values, own_ranges):"):
        writer.line(f"if own_ranges: ({xs}) = {writer.constant(with_own_ranges)}(values, own_ranges)")
        with writer.block("else:"):
            writer.line(f"({xs}) = values")
            for column, declared in enumerate(ranges):
                writer.assign_x(f"x{column}", f"x{column}", declared)
        keys = " + ".join(["base", *(f"table{column}[{cell_of(f'x{column}')}]" for column in tabled)])
        writer.line(f"return ({xs}), {keys}")
    writer.line("return prepare")
    return writer.compiled()
