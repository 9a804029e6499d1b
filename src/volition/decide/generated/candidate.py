"""Write the code for one candidate: score it, or leave as soon as it is vetoed or cannot win."""

from __future__ import annotations

import math

from volition.decide.generated.ceilings import ceiling
from volition.decide.generated.code import Code
from volition.decide.generated.emit import literal
from volition.decide.generated.runtime import SLACK
from volition.formulas.bounds import UNIT, UNKNOWN
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node
from volition.formulas.parameters import Number
from volition.model.actions import Action
from volition.model.brain_definition import param_limits
from volition.model.consideration_tree import reads
from volition.model.considerations import Function, Sources, score
from volition.model.inputs import Input

MOST_CHECKS = 12
"""Bounds take longer to work out the more parts they have, so an action gets only this many."""


class CandidateWriter:
    """`leave` is the statement that goes on to the next candidate."""

    def __init__(self, code: Code, index: int, action: Action, leave: str) -> None:
        self.code, self.index, self.action, self.leave = code, index, action, leave
        self.row = "-1" if action.targets is None else "row"
        self.graph = graph = Graph()
        sources = Sources(
            x=lambda name: graph.leaf(f"x{code.slot(name)}", UNIT),
            value=lambda name: graph.leaf(f"v{code.slot(name)}"),
            param=self._number,
            call=lambda function: graph.leaf(f"x{code.slot(function)}", UNIT),
        )
        self.parts = [score(graph, part, sources) for part in action.consider]
        self.weight = self._number(action.weight)
        self.total = self.weight * combine(graph, action.combine, self.parts)
        self._bar = "bar"
        self._asked: set[str | Function] = set()

    def write(self) -> None:
        code, action = self.code, self.action
        code.check_time()
        code.veto(code.requires(action), code.senses.own.index, self.leave)
        if action.targets is not None:
            code.unpack(
                code.senses.lists[action.targets], [action], "cells", "ranges and ranges.get(row)", self.leave
            )
        named = [reads([part]) for part in action.consider]
        if code.mode == "one":
            for source in reads(action.consider):
                self._ask(source)
            code.line(f"return {code.expression(self.total)} + 0.0")
            return

        # Plain parts go first, so that a reader is asked only for a candidate that can still win.
        self._set_bar()
        plain = [i for i, each in enumerate(named) if not code.is_costly(each)]
        costly = [i for i, each in enumerate(named) if code.is_costly(each)]
        guards = [each for each in action.requires if each.input in code.senses.costly]
        if not self._check_ceilings():
            for count in range(min(len(plain), MOST_CHECKS)):
                self._check(plain[:count], saves_a_call=False)
        if guards or costly:
            self._check(plain)
        for each in guards:
            self._ask(each.input)
            code.veto([each], code.senses.costly, self.leave)
        for count, position in enumerate(costly):
            if 0 < count < MOST_CHECKS:
                self._check(plain + costly[:count])
            for source in named[position]:
                self._ask(source)
        self._offer()

    def _number(self, number: Number) -> Node:
        if isinstance(number, str):
            return self.graph.leaf(self.code.params[number], param_limits(self.code.brain)[number])
        return self.graph.constant(number)

    def _ask(self, source: str | Function) -> None:
        """Call a reader or a function, unless this candidate already has."""
        code = self.code
        if source in self._asked or not code.is_costly([source]):
            return
        self._asked.add(source)
        declared, slot = (
            Input() if isinstance(source, Function) else code.brain.inputs[source],
            code.slot(source),
        )
        arguments = code.constant((source, (declared.low, declared.high), self.action.targets))
        code.line(f"v{slot}, x{slot} = ask(readings, *{arguments}, {self.row})")
        code.line(f"if v{slot} != v{slot}: {self.leave}")

    def _set_bar(self) -> None:
        """Rank and inertia lower what this candidate's score must pass to matter."""
        code, graph, action = self.code, self.graph, self.action
        if action.rank:
            least = code.variable(graph.max(self._number(action.rank_from), code.brain.threshold) * SLACK)
            code.line(f"own_bar = bar if rank == {action.rank} or bar < {least} else {least}")
            self._bar = "own_bar"
        if action.inertia != 0:
            boost = code.expression(1.0 + graph.clamp(self._number(action.inertia)))
            code.line(f"boost = {boost} if favoured == {self.index} and favoured_row == {self.row} else 1.0")
            code.line(f"own_bar = {self._bar} / boost")
            self._bar = "own_bar"

    def _check_ceilings(self) -> bool:
        """Leave when the tables rule the candidate out. True when they are all the check it needs."""
        if (
            not self.code.cells
            or not suits_ceilings(self.action)
            or any(p.bounds == UNKNOWN for p in self.parts)
        ):
            return False
        bound, tight = ceiling(self.code, self.graph, self.action.combine, self.parts)
        if bound.op != "constant":
            self._leave_below(self.weight * bound)
        return tight

    def _check(self, done: list[int], *, saves_a_call: bool = True) -> None:
        """Leave when the parts done, with the rest at their highest, cannot pass the bar."""
        ahead = [self.parts[i].bounds[1] for i in sorted(set(range(len(self.parts))).difference(done))]
        if math.inf in ahead:
            return
        parts = [*(self.parts[i] for i in done), *map(self.graph.constant, ahead)]
        bound = self.weight * combine(self.graph, self.action.combine, parts)
        if saves_a_call or bound.op != "constant" or bound.value < 0.8:  # Higher, it would seldom pay.
            self._leave_below(bound)

    def _leave_below(self, bound: Node) -> None:
        factor = 1.0
        while bound.op == "mul" and (constants := [arg for arg in bound.args if arg.op == "constant"]):
            factor *= constants[0].value
            bound = bound.args[1] if bound.args[0] is constants[0] else bound.args[0]
        scaled = "" if 0.95 < factor <= 1.0 else f" * {literal(factor)}"
        self.code.line(f"if {self.code.expression(bound)}{scaled} <= {self._bar}: {self.leave}")

    def _offer(self) -> None:
        code, action, index, row = self.code, self.action, self.index, self.row
        raw = counted = code.variable(self.total)
        if action.inertia != 0:
            code.line(f"counted = {raw} * boost")
            counted = "counted"
        own_rank, passes = "0", f"{counted} > {code.brain.threshold!r}"
        if action.rank:
            rank_from = code.expression(self._number(action.rank_from))
            code.line(f"own_rank = {action.rank} if {counted} >= {rank_from} else 0")
            own_rank = "own_rank"
        if code.mode == "shortlist":
            code.line(
                f"if {passes}: bar, rank = shortlist.offer({counted}, {own_rank}, {index}, {row}, {raw})"
            )
            return
        wins_tie = f"breaks_tie({index}, {row}, winner, winner_row, running, running_row)"
        leads = f"{counted} >= best and ({counted} > best or {wins_tie})"
        if action.rank:
            leads = f"own_rank == rank and {leads} or own_rank > rank and {passes}"
        with code.block(f"if {leads}:"):
            code.line(f"best = {counted}; bar = {counted} * {SLACK!r}; score = {raw}; winner = {index}")
            code.line(f"winner_row = {row}" + ("; rank = own_rank" if action.rank else ""))


def suits_ceilings(action: Action) -> bool:
    """With one part, a look-up saves too little. With targets, the parts that matter have no tables."""
    return action.targets is None and 1 < len(action.consider) <= MOST_CHECKS
