"""Write the function that scans the candidates of some actions: step 3 of the selection procedure.

The function takes `SCAN_ARGUMENTS` and returns a new `Leader`, so that one scan can follow another.

- `running` and `favoured` are each an action's name and a row, or None.
- `among` holds the allowed actions, or is None for all. Once `expired()` is true, nothing more is examined.
- With a `shortlist`, candidates are offered to that, and only the `bar` and `rank` of the leader count.
- `wins_tie(place, leading place, running)` says whether a candidate takes the lead from an equal one.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from volition.backends.python.python_expressions import literal
from volition.backends.python.slot_writer import ARGUMENTS, SlotLayout, SlotWriter
from volition.compile.ceilings import CELLS, CeilingTable, PartialCeilings, table_ceiling
from volition.compile.evaluation import Evaluation
from volition.compile.program import ActionProgram, Slot, SlotKind
from volition.compile.reading_order import MOST_CHECKS, reading_order
from volition.formulas.combiners import combine
from volition.formulas.graph import Node
from volition.formulas.ops import REAL

SCAN_ARGUMENTS = f"{ARGUMENTS}, running, favoured, among, expired, shortlist, threshold, wins_tie, leader"

SLACK = 1.0 - 1e-12
"""Bounds are multiplied in another order than scores, so the bar that they must clear is a hair lower."""

_USES_WORTH_A_CELL = 3
_LEADER = "bar, rank, best, winner, score"


class Leader(NamedTuple):
    """The best candidate so far. A scan returns it as a bare tuple."""

    bar: float
    """A candidate of this rank whose `counted` is no higher cannot matter."""
    rank: float
    counted: float
    place: tuple[str, int] | None
    score: float


class ScanWriter(SlotWriter):
    def __init__(self, actions: Sequence[ActionProgram], layout: SlotLayout) -> None:
        super().__init__(SCAN_ARGUMENTS, layout)
        uses = Counter(name for action in actions for name in sorted({x.name for x in self.own_xs(action)}))
        self._with_cells = [name for name, count in uses.items() if count >= _USES_WORTH_A_CELL]
        self.bind_context(actions, self._with_cells)
        self.line(f"{_LEADER} = leader")
        for action in sorted(actions, key=self._promise, reverse=True) if len(actions) > 1 else actions:
            self.bind_targets(action.targets)
            if action.targets is None:
                with self.block("while True:"):  # It runs once: the loop is there so that `break` can leave.
                    self._candidate(action, self.constant((action.name, -1)), "break")
                    self.line("break")
            else:
                with self.each_row():
                    self._candidate(action, f"({self.constant(action.name)}, row)", "continue")
        self.line(f"return {_LEADER}")

    def _promise(self, action: ActionProgram) -> tuple[int, bool, float]:
        """Guess how likely an action is to win. With the likely ones scanned first, more can be skipped."""

        def sampled(node: Node, x: float) -> float:
            def read(slot: Slot) -> float:
                if slot.kind is SlotKind.PARAM:
                    low, high = action.param_limits[slot.name]
                    return min(max(x, low), high)
                low, high = self.layout.declared_range(slot.name)
                return low + x * (high - low) if slot.kind is SlotKind.VALUE else x

            return float(Evaluation(read)(node))

        means = [sum(sampled(term.value, x) for x in (0.15, 0.5, 0.85)) / 3 for term in action.terms]
        guess = sampled(action.weight, 1.0) * combine(REAL, action.combine, means)
        return action.top_rank, not self.layout.program.reads_on_demand(action.eligible), guess

    def _candidate(self, action: ActionProgram, place: str, leave: str) -> None:
        """Write the code for one candidate. `leave` is the statement that goes on to the next."""
        self.is_running = f"running == {place}"
        terms, partial, bar = action.terms, PartialCeilings(action), self._bar_for(action, place)
        first_conditions, plain, later_steps = reading_order(self.layout.program, action)

        ceiling = table_ceiling(action, CELLS, self._with_cells)
        tables = sum(isinstance(node.value, CeilingTable) for node in ceiling.nodes())
        if tables:
            self._leave_below(ceiling, bar, leave)
        is_excluded = f"among is not None and {self.constant(action.name)} not in among"
        self.line(f"if rank > {literal(action.top_rank)} or {is_excluded}: break")
        self.line(f"if expired is not None and expired(): return {_LEADER}")
        self.leave_unless(first_conditions, leave)
        if tables < sum(term.value.op != "constant" for term in terms):
            for count in range(1 if tables else 0, min(len(plain), MOST_CHECKS)):
                bound = partial.given(plain[:count])
                if bound.op != "constant" or bound.value < 0.8:  # Higher, the test would seldom pay.
                    self._leave_below(bound, bar, leave)
        for known_terms, conditions in later_steps:
            if known_terms is not None:
                self._leave_below(partial.given(known_terms), bar, leave)
            self.leave_unless(conditions, leave)
        self._offer(action, place)

    def _bar_for(self, action: ActionProgram, place: str) -> str:
        """Return the variable that the candidate's `raw_score` must be above to matter."""
        bar = "bar"
        if action.top_rank:
            self.line(f"own_bar = bar if rank >= {literal(action.top_rank)} else threshold * {SLACK!r}")
            bar = "own_bar"
        if not action.boost.equals(1.0):
            self.line(f"is_favoured = favoured == {place}")
            self.line(f"own_bar = {bar} / {self.variable(action.boost)}")
            bar = "own_bar"
        return bar

    def _leave_below(self, bound: Node, bar: str, leave: str) -> None:
        """Write a test of a bound against the bar, with its constant factors gathered into one."""
        if bound.equals(math.inf):
            return
        factor = 1.0
        while bound.op == "mul" and any(arg.op == "constant" for arg in bound.args):
            constant, bound = sorted(bound.args, key=lambda arg: arg.op != "constant")
            factor *= constant.value
        scaled = "" if 0.95 < factor <= 1.0 else f" * {literal(factor)}"
        self.line(f"if {self.expression(bound)}{scaled} <= {bar}: {leave}")

    def _offer(self, action: ActionProgram, place: str) -> None:
        score = self.variable(action.raw_score)
        self.assume(action.score, score)
        counted, own_rank = self.variable(action.counted), self.variable(action.rank)
        leads = f"{counted} >= best and ({counted} > best or wins_tie({place}, winner, running))"
        if action.top_rank:
            leads = f"{own_rank} == rank and {leads} or {own_rank} > rank and {counted} > threshold"
        with self.block("if shortlist is not None:"):
            offer = f"shortlist.offer({counted}, {own_rank}, {place}, {score})"
            self.line(f"if {counted} > threshold: bar, rank = {offer}")
        with self.block(f"elif {leads}:"):
            self.line(f"best = {counted}; bar = best * {SLACK!r}; rank = {own_rank}")
            self.line(f"winner = {place}; score = {score}")
