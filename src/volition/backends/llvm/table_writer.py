"""Write a brain's table: the score of each candidate, and the rules that choose among them.

All that needs the clock, ids or 64-bit draws has been settled by `state`, and arrives in columns. A truth
is 1 or 0, so `*` is "and". A candidate's place is `row * count of actions + action`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from volition.backends.llvm.assembler import Assembler
from volition.backends.llvm.instruction_table import ZERO, PackedTable
from volition.backends.llvm.vector_selection import CandidateNodes, selector
from volition.formulas.bounds import UNIT
from volition.formulas.combiners import combine
from volition.formulas.graph import Node
from volition.formulas.ops import normalise
from volition.formulas.parameters import Number
from volition.model.actions import Action, Require
from volition.model.brain_definition import BrainDefinition, once_per_brain, param_limits, sources_of
from volition.model.consideration_tree import reads
from volition.model.considerations import Sources, score


class Variant(NamedTuple):
    """All that a table rests on, besides the brain."""

    real: np.dtype[Any]
    select: str
    top: bool
    among: bool
    forced: bool
    params: frozenset[str]
    """Those that may differ between agents."""
    ranged: frozenset[tuple[str | None, str]]
    """The lists and inputs that come as a `Reading`."""
    with_ids: frozenset[str]


@once_per_brain
def table_of(brain: BrainDefinition, variant: Variant) -> PackedTable:
    return _Program(brain, variant).packed()


class _Measure(NamedTuple):
    value: Node
    x: Node


class _Program:
    def __init__(self, brain: BrainDefinition, variant: Variant) -> None:
        self.brain, self.variant = brain, variant
        self.code = code = Assembler(variant.real)
        self.graph = graph = code.graph
        self.ranked = any(action.rank for action in brain.actions.values())
        self.keeps = variant.forced or any(action.hold != 0 for action in brain.actions.values())
        favours = any(action.inertia != 0 for action in brain.actions.values())

        limits = param_limits(brain).items()
        self.params = {
            n: code.within(code.load((..., "param", n)), *ends) for n, ends in limits if n in variant.params
        }
        used = {source for name in brain.actions for source in sources_of(brain, name)}
        own = [name for name, each in brain.inputs.items() if name in used and not each.lists]
        self.own = {name: self._measure(None, name, ZERO) for name in own}
        self.running = code.load("running")
        self.favoured = code.load("favoured") if favours else self.running
        self.selector = selector(
            code, variant.select, brain.threshold, self.running, self.ranked, favours, variant.top
        )
        if self.keeps:
            self.forced = code.load("forced", bounds=UNIT) if variant.forced else graph.constant(0.0)
            self.running_action = code.load("action")
            self.own_score, self.own_rank, self.may_go_on, self.rival_rank = (
                code.variable(0.0) for _ in range(4)
            )

    def packed(self) -> PackedTable:
        code, graph = self.code, self.graph
        for index, (name, action) in enumerate(self.brain.actions.items()):
            self._action(index, name, action)
        place, points, rank = self.selector.chosen()
        if self.keeps:
            unrivalled = self.rival_rank.now <= graph.max(code.load("started_rank"), self.own_rank.now)
            kept = graph.max(self.forced, code.load("within_hold") * self.may_go_on.now * unrivalled)
            place, points = (
                graph.where(kept, self.running, place),
                graph.where(kept, self.own_score.now, points),
            )
            code.store("kept", kept)
        if any(action.targets for action in self.brain.actions.values()):
            row = graph.max(graph.floor((place + 0.5) / len(self.brain.actions)), 0.0)
            code.store("row", row)
            place = place - row * len(self.brain.actions)
        code.store("chosen", place)
        code.store("score", points)
        if self.ranked:
            code.store("rank", rank)
        return code.table.packed(self.variant.real)

    def _measure(self, among: str | None, name: str, row: int) -> _Measure:
        graph, declared, value = self.graph, self.brain.inputs[name], self.code.load((among, name), row)
        if (among, name) not in self.variant.ranged:
            return self._measured(value, declared.low, declared.high)
        low: Any = self.code.load((among, name, "low"), row)
        high: Any = self.code.load((among, name, "high"), row)
        value = graph.where((high - low > 0.0) * (high - low < np.inf), value, np.nan)
        return self._measured(value, low, high)

    def _measured(self, value: Node, low: Any, high: Any) -> _Measure:
        """Its x is NaN where it is missing. A curve makes nonsense of that, which is then thrown away."""
        return _Measure(value, self.code.within(normalise(self.graph, value, low, high).args[0], 0.0, 1.0))

    def _number(self, number: Number) -> Node:
        if not isinstance(number, str):
            return self.graph.constant(number)
        return (
            self.params[number]
            if number in self.params
            else self.graph.constant(self.brain.params[number].value)
        )

    def _action(self, index: int, name: str, action: Action) -> None:
        code, graph = self.code, self.graph
        barred = self.variant.among or action.cooldown != 0
        allowed = 1.0 - code.load((..., "barred", name), bounds=UNIT) if barred else graph.constant(1.0)
        if action.targets is None:
            self._candidate(index, name, self.own, graph.constant(index), allowed)
            return
        # What is the same for every target is computed once.
        shared = (part for part in action.consider if all(each in self.own for each in reads([part])))
        code.keep(*(score(graph, part, self._sources(self.own)) for part in shared))
        with code.loop(code.table.counter(("targets", action.targets))) as row:
            listed = [
                each for each, declared in self.brain.inputs.items() if action.targets in declared.lists
            ]
            measures = {each: self._measure(action.targets, each, row) for each in listed}
            if not any(each in measures for each in sources_of(self.brain, name)) and measures:
                allowed *= reduce(graph.max, (each.value <= each.value for each in measures.values()))
            if action.targets in self.variant.with_ids:
                allowed *= code.load((..., "ids", action.targets), row) >= 0.0
            place = code.count(row) * len(self.brain.actions) + index
            self._candidate(index, name, self.own | measures, place, allowed)

    def _sources(self, measures: dict[str, _Measure]) -> Sources[Node]:
        never: Callable[[object], Any] = id  # A crowd refuses functions.
        return Sources(lambda name: measures[name].x, lambda name: measures[name].value, self._number, never)

    def _candidate(
        self, index: int, name: str, measures: dict[str, _Measure], place: Node, allowed: Node
    ) -> None:
        code, graph, action = self.code, self.graph, self.brain.actions[name]
        parts = [score(graph, part, self._sources(measures)) for part in action.consider]
        code.keep(*parts)  # Each curve is an instruction, whose shape other actions share.
        total = self._number(action.weight) * combine(graph, action.combine, parts)
        for each in action.requires:
            allowed *= 1.0 - self._fails(each, measures[each.input].value)
        scored = [str(each) for each in reads(action.consider)]
        named = [str(each) for each in sources_of(self.brain, name)]

        # A missing input scores 0, which no threshold lets through.
        total = graph.where(self._has(measures, scored), total, 0.0)
        points = graph.where(self._has(measures, [each for each in named if each not in scored]), total, 0.0)
        counted = points
        if action.inertia != 0:
            boost = 1.0 + graph.clamp(self._number(action.inertia))
            counted = graph.where(self.favoured - place, points, points * boost)
        left = graph.where(allowed, counted, 0.0)
        rank = (
            (counted >= self._number(action.rank_from)) * action.rank if action.rank else graph.constant(0.0)
        )
        rank_if_left = graph.where(left > self.brain.threshold, rank, 0.0)
        if self.keeps or self.variant.select != "best":  # Then each has several uses.
            code.keep(total, left, rank_if_left)

        if self.keeps and (action.hold != 0 or self.variant.forced):
            own = {self.own_score: graph.where(self.forced, total, points), self.may_go_on: allowed}
            own |= {self.own_rank: rank} if self.ranked else {}
            code.assign(
                {each: graph.where(self.running - place, each.now, value) for each, value in own.items()}
            )
        if self.keeps and action.rank:
            rival = graph.where(self.running_action - index, rank_if_left, 0.0)
            code.assign({self.rival_rank: graph.max(rival, self.rival_rank.now)})
        self.selector.offer(CandidateNodes(place, left, points, rank_if_left))

    def _has(self, measures: dict[str, _Measure], names: list[str]) -> Node:
        """Whether none is missing. One NaN spoils the sum."""
        total: Node = reduce(operator.add, (measures[name].x for name in names), self.graph.constant(0.0))
        return total <= total

    def _fails(self, requirement: Require, value: Node) -> Node:
        """A missing input does not fail: it leaves the candidate out, but ends no hold."""
        if requirement.above is None and requirement.below is None:
            return self.graph.where(value, 0.0, 1.0)
        too_low = 0.0 if requirement.above is None else value <= requirement.above
        return self.graph.max(too_low, 0.0 if requirement.below is None else value >= requirement.below)
