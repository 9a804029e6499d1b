"""Scan a compiled program's candidates for the best: step 3 of the selection procedure."""

from __future__ import annotations

from collections.abc import Callable, Container
from heapq import heapify, heappop, heappush, heappushpop

from volition.backends.python.action_compiler import CompiledAction, compile_action
from volition.backends.python.frame import ColumnLayout, Frame
from volition.backends.python.scan_order import COST_STEP, ScanOrder
from volition.compile.program import Program
from volition.formulas.random_draws import evenly, in_proportion

_SLACK = 1.0 - 1e-12
"""Bounds are multiplied in another order than scores, so the bar that they must clear is a hair lower."""

_NO_TARGETS = (-1,)


class CompiledProgram:
    """A program's actions as Python functions."""

    def __init__(self, program: Program, layout: ColumnLayout) -> None:
        self.names = tuple(program.actions)
        self.actions = {name: compile_action(program, each, layout) for name, each in program.actions.items()}
        self.positions = {name: position for position, name in enumerate(self.names)}
        self.threshold = program.selection.threshold
        by_rank = sorted(self.actions.values(), key=lambda each: (-each.program.top_rank, -each.ceiling))
        self.ranked = [each for each in by_rank if each.program.top_rank]
        self.on_demand = [each for each in by_rank if each.reads_on_demand]
        self.order = ScanOrder(program, [each for each in by_rank if not each.reads_on_demand], layout[None])


class Scan:
    """One pass over the candidates, which keeps the `top` best of the highest rank.

    `running` and `favoured` are each an action's name and a row, or None. `among` holds the allowed actions,
    or is None for all. Once `expired()` is true, nothing more is examined.
    """

    __slots__ = ("among", "bar", "compiled", "expired", "favoured", "frame", "kept", "rank", "running", "top")

    def __init__(
        self,
        compiled: CompiledProgram,
        frame: Frame,
        running: tuple[str, int] | None,
        favoured: tuple[str, int] | None,
        among: Container[str] | None,
        expired: Callable[[], bool] | None,
        top: float,
    ) -> None:
        self.compiled = compiled
        self.frame = frame
        self.running = running
        self.favoured = favoured
        self.among = among
        self.expired = expired
        self.top = top
        self.rank = 0.0
        self.bar = compiled.threshold * _SLACK
        """A candidate of this rank whose `counted` is no higher cannot be kept."""
        self.kept: list[tuple[float, bool, int, int, float]] = []
        """A heap of (counted, is running, -position, -row, score), so that its first would lose a tie."""

    def examine_all(self, packed_keys: int) -> None:
        """Examine every action that can matter. `packed_keys` is from `ScanOrder.prepare`."""
        order = self.compiled.order
        lanes, bits = order.lanes, order.position_bits
        keys = list(lanes.unpack(packed_keys.to_bytes(lanes.size, "little")))
        heapify(keys)
        while keys:
            key = heappop(keys)
            cost = key >> bits
            if cost and (self.rank or order.scale * COST_STEP**cost <= self.bar):
                break  # All that are left have no rank, and lower ceilings still.
            self.examine(order.actions[key - (cost << bits)])
        for action in self.compiled.on_demand:
            self.examine(action)

    def finds_rank_above(self, rank: float, other_than: str) -> bool:
        """Return whether a candidate of another action passes the threshold with a higher rank."""
        for action in self.compiled.ranked:
            if action.program.top_rank <= rank or self.rank > rank:
                break
            if action.program.name != other_than:
                self.examine(action)
        return self.rank > rank

    def examine(self, action: CompiledAction) -> None:
        """Score each candidate of an action, and keep those that are good enough."""
        program, frame, threshold = action.program, self.frame, self.compiled.threshold
        name, targets, top_rank = program.name, program.targets, program.top_rank
        if top_rank < self.rank or (self.among is not None and name not in self.among):
            return
        for row in _NO_TARGETS if targets is None else range(len(frame.inputs.lists[targets][0])):
            if self.expired is not None and self.expired():
                return
            place = (name, row)
            bar = threshold * _SLACK if top_rank > self.rank else self.bar
            found = action.examine(frame, row, place == self.favoured, bar, False)
            if found is None:
                continue
            counted, rank, score = found
            if rank > self.rank and counted > threshold:
                self.rank, self.kept, self.bar = rank, [], threshold * _SLACK
            if rank == self.rank and counted > threshold and counted >= self.bar:
                kept = self.kept
                entry = (counted, place == self.running, -self.compiled.positions[name], -row, score)
                (heappush if len(kept) < self.top else heappushpop)(kept, entry)
                if len(kept) == self.top:
                    self.bar = kept[0][0] * _SLACK

    def best(self) -> tuple[str, int, float]:
        """Return the action, row and score of the only candidate that was kept under a `top` of 1."""
        _, _, position, row, score = self.kept[0]
        return self.compiled.names[-position], -row, score + 0.0

    def drawn(self, way: str, draw: float) -> tuple[str, int, float]:
        """Return the action, row and score of the kept candidate that a draw picks."""
        listed = sorted((-position, -row, counted, score) for counted, _, position, row, score in self.kept)
        if way == "weighted":
            index = in_proportion(draw, [counted for _, _, counted, _ in listed])
        else:
            index = evenly(draw, len(listed))
        position, row, _, score = listed[index]
        return self.compiled.names[position], row, score + 0.0
