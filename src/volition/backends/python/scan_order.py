"""Scan a large program's actions from the one that can score most, and stop where none can matter.

A ceiling is a product of table entries, one table for each input. As logarithms they are sums, and the sums
of all actions are made at once: each input has, for each cell of its x, one long integer with a lane of bits
for every action. Adding these integers takes a tenth of the time of a look-up for each action.

A lane holds a key: the action's cost, which is minus the logarithm of its ceiling, above its index. So the
lowest key is that of the most promising action. A cost of 0 stands for no ceiling.
"""

from __future__ import annotations

import heapq
import math
import struct
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from volition.backends.python.slot_writer import SlotLayout, SlotWriter
from volition.compile.ceilings import CELLS, ProductCeiling
from volition.compile.program import ActionProgram

ScanFunction = Callable[..., Any]

_COST_STEP = 2.0 ** (-1 / 64)
"""Each unit of cost multiplies a ceiling by this."""

_HIGHEST_COST = 1023
"""Of one table. With at most 32 tables to an action, a sum fits in 16 bits."""

_MOST_INPUTS = 64
"""Only the tables of the most used inputs count, as each costs an addition over all actions."""


def ordered_scan(
    actions: Sequence[tuple[ActionProgram, ScanFunction, ProductCeiling | None]], layout: SlotLayout
) -> ScanFunction:
    """Return a scan of all the actions, made of each one's own scan and its ceiling."""
    by_rank = sorted(actions, key=lambda each: -each[0].top_rank)
    plain = [each for each in by_rank if not any(map(layout.program.is_on_demand, each[0].sources))]
    last = [scan for action, scan, _ in by_rank if any(map(layout.program.is_on_demand, action.sources))]
    scans, ceilings = [scan for _, scan, _ in plain], [ceiling for _, _, ceiling in plain]

    bits = len(plain).bit_length()
    highest = max((each.highest for each in ceilings if each), default=0.0)
    scale = max(highest, 1e-200) * 1.001 / _COST_STEP  # With a margin for rounding, and a cost of at least 1.
    lanes = struct.Struct(f"<{len(plain)}{'I' if bits <= 16 else 'Q'}")
    packed_keys = _key_adder(ceilings, scale, bits, lanes, layout)

    def scan(*arguments: Any) -> Any:
        *shared, leader = arguments
        keys = list(lanes.unpack(packed_keys(shared[0]).to_bytes(lanes.size, "little")))
        heapq.heapify(keys)
        while keys:
            cost, index = divmod(heapq.heappop(keys), 1 << bits)
            bar, rank = leader[:2]
            if cost and (rank or scale * _COST_STEP**cost <= bar):
                break  # The rest have no rank, and lower ceilings still.
            leader = scans[index](*shared, leader)
        for each in last:  # So that readers are called only for candidates that can still win.
            leader = each(*shared, leader)
        return leader

    return scan


def _key_adder(
    ceilings: Sequence[ProductCeiling | None],
    scale: float,
    bits: int,
    lanes: struct.Struct,
    layout: SlotLayout,
) -> Callable[[Any], int]:
    """Return a function from a decision's inputs to all keys as one integer."""

    def packed(numbers: Sequence[int]) -> int:
        return int.from_bytes(lanes.pack(*numbers), "little")

    base = [
        index + (_cost(each.highest / scale) << bits if each else 0) for index, each in enumerate(ceilings)
    ]
    tables = [(index, table) for index, each in enumerate(ceilings) if each for table in each.shares]
    uses = Counter(table.input for _, table in tables)
    costs = {name: [[0] * len(base) for _ in CELLS] for name, _ in sorted(uses.most_common(_MOST_INPUTS))}
    for index, table in tables:
        for numbers, share in zip(costs.get(table.input, ()), table.tops, strict=False):
            numbers[index] += _cost(share) << bits

    writer = SlotWriter("inputs", layout)
    writer.bind_context([], with_cells=costs)
    look_ups = [f"{writer.constant(tuple(map(packed, costs[name])))}[{writer.cell(name)}]" for name in costs]
    writer.line(f"return {' + '.join([writer.constant(packed(base)), *look_ups])}")
    return writer.compiled()


def _cost(share: float) -> int:
    """Return the highest cost whose ceiling is no lower than `share`, which is at most 1."""
    if share <= _COST_STEP**_HIGHEST_COST:
        return _HIGHEST_COST
    return int(math.log(share, _COST_STEP))
