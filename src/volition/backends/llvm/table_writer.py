"""Write a program as the kernel's table: each candidate's nodes, and the selection procedure over them.

All that needs the clock, ids or 64-bit draws is worked out by the crowd, and arrives in columns. A truth is
1 or 0, so `*` is "and". A candidate's place is `row * count of actions + action`.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from volition.backends.llvm.assembler import Assembler
from volition.backends.llvm.instruction_table import ZERO, PackedTable
from volition.backends.llvm.vector_selection import CandidateNodes, selector
from volition.compile.evaluation import Evaluation
from volition.compile.program import TIME_KINDS, ActionProgram, Program, Slot, SlotKind, slots_in
from volition.formulas.bounds import UNIT
from volition.formulas.graph import Node, nodes_under
from volition.formulas.ops import normalise


class TableVariant(NamedTuple):
    """All that a table rests on, besides the program."""

    real: np.dtype[Any]
    way: str
    has_top: bool
    has_among: bool
    any_forced: bool
    fixed_params: frozenset[tuple[str, float]]
    """Those that are the same for all agents, with their values."""
    ranged: frozenset[tuple[str | None, str]]
    """The lists and inputs that come as a `Reading`."""
    with_ids: frozenset[str]


def clock_nodes(action: ActionProgram) -> list[Node]:
    """Return the nodes that compare or subtract two times. The table loads them from columns.

    A time needs float64, where its difference from another does not. `in_hold` has a column of its own.
    """
    times: set[int] = set()
    found = []
    for node in nodes_under([action.counted, action.rank, action.may_continue, action.forced_score]):
        if node.op in ("lt", "le", "sub") and all(arg.index in times for arg in node.args):
            found.append(node)
        elif (node.op == "leaf" and node.value.kind in TIME_KINDS) or any(
            a.index in times for a in node.args
        ):
            times.add(node.index)
    return found


class _InputNodes(NamedTuple):
    value: Node
    xs: Mapping[bool, Node]
    """By `Slot.inverted`. NaN where the value is missing, and `PRESENT` then discards the score."""


class TableWriter:
    def __init__(self, program: Program, variant: TableVariant) -> None:
        self.program = program
        self.variant = variant
        self.code = code = Assembler(variant.real)
        self.graph = graph = code.graph
        actions = program.actions.values()
        self.ranked = any(action.top_rank for action in actions)
        self.keeps = variant.any_forced or not all(action.in_hold.equals(0.0) for action in actions)
        """Whether a force or a hold may keep a running candidate."""
        favours = not all(action.boost.equals(1.0) for action in actions)

        fixed = dict(variant.fixed_params)
        self.params = {
            name: graph.constant(fixed[name])
            if name in fixed
            else code.within(code.load((..., "param", name)), *ends)
            for name, ends in program.params.items()
        }
        self.x_slots = {slot for action in actions for slot in action.slots if slot.kind is SlotKind.X}
        used = {source for action in actions for source in action.sources}
        own = [name for name, each in program.inputs.items() if name in used and not each.lists]
        self.own = {name: self._load(None, name, ZERO) for name in own}
        self.running = code.load("running")
        self.favoured = code.load("favoured") if favours else self.running
        threshold = program.selection.threshold
        self.selector = selector(
            code, variant.way, threshold, self.running, self.ranked, favours, variant.has_top
        )
        if self.keeps:
            self.forced = code.load("forced", bounds=UNIT) if variant.any_forced else graph.constant(0.0)
            self.running_action = code.load("action")
            self.running_score = code.variable(0.0)
            self.running_rank = code.variable(0.0)
            self.may_continue = code.variable(0.0)
            self.rival_rank = code.variable(0.0)

    def packed(self) -> PackedTable:
        code, graph, actions = self.code, self.graph, self.program.actions
        for index, action in enumerate(actions.values()):
            self._action(index, action)
        place, score, rank = self.selector.chosen()
        if self.keeps:
            unrivalled = self.rival_rank.now <= graph.max(code.load("started_rank"), self.running_rank.now)
            kept = graph.max(self.forced, code.load("in_hold") * self.may_continue.now * unrivalled)
            place = graph.where(kept, self.running, place)
            score = graph.where(kept, self.running_score.now, score)
            code.store("kept", kept)
        if any(action.targets for action in actions.values()):
            row = graph.max(graph.floor((place + 0.5) / len(actions)), 0.0)
            code.store("row", row)
            place = place - row * len(actions)
        code.store("chosen", place)
        code.store("score", score)
        if self.ranked:
            code.store("rank", rank)
        return code.table.packed(self.variant.real)

    def _load(self, targets: str | None, name: str, row: int) -> _InputNodes:
        code, declared = self.code, self.program.inputs[name]
        value = code.load((targets, name), row)
        low: Any = declared.low
        high: Any = declared.high
        if (targets, name) in self.variant.ranged:
            low, high = code.load((targets, name, "low"), row), code.load((targets, name, "high"), row)
            value = self.graph.where((high - low > 0.0) * (high - low < np.inf), value, np.nan)
        ways = [each for each in (False, True) if Slot(SlotKind.X, name, each) in self.x_slots] or [False]
        unclamped = {each: normalise(self.graph, value, low, high, each).args[0] for each in ways}
        return _InputNodes(value, {each: code.within(x, 0.0, 1.0) for each, x in unclamped.items()})

    def _action(self, index: int, action: ActionProgram) -> None:
        code, graph = self.code, self.graph
        allowed = graph.constant(1.0)
        if self.variant.has_among:
            allowed = code.load((..., "allowed", action.name), bounds=UNIT)
        inputs, place = dict(self.own), graph.constant(index)

        def read(slot: Slot) -> Node:
            return self._read(slot, inputs, place)

        evaluation = Evaluation(read, self._apply)
        for node in clock_nodes(action):
            evaluation.assume(node, code.load((..., "clock", action.name, node.index), bounds=node.bounds))
        if action.targets is None:
            self._candidate(index, action, evaluation, place, allowed)
            return

        listed = [name for name, each in self.program.inputs.items() if action.targets in each.lists]
        for term in action.terms:  # What is the same for every target is computed once.
            if not any(
                slot.kind is not SlotKind.PARAM and slot.name in listed for slot in slots_in([term.value])
            ):
                code.keep(graph.node(evaluation(term.value)))
        with code.loop(code.table.counter(("targets", action.targets))) as row:
            inputs |= {name: self._load(action.targets, name, row) for name in listed}
            # A cell with no input at all, or with an id below 0, holds no target.
            if listed and not any(name in listed for name in action.required):
                allowed *= reduce(graph.max, (inputs[name].value <= inputs[name].value for name in listed))
            if action.targets in self.variant.with_ids:
                allowed *= code.load((..., "ids", action.targets), row) >= 0.0
            place = code.count(row) * len(self.program.actions) + index
            self._candidate(index, action, evaluation, place, allowed)

    def _apply(self, op: str, *arguments: Node | float) -> Node:
        """Add an operation to the graph. A choice on "not c" becomes a choice on c, with one select less."""
        test = self.graph.node(arguments[0])
        if op == "where" and test.op == "where" and test.args[1].equals(0.0) and test.args[2].equals(1.0):
            return self.graph.where(test.args[0], arguments[2], arguments[1])
        return self.graph.apply(op, *arguments)

    def _read(self, slot: Slot, inputs: Mapping[str, _InputNodes], place: Node) -> Node:
        match slot.kind:
            case SlotKind.VALUE:
                return inputs[slot.name].value
            case SlotKind.X:
                return inputs[slot.name].xs[slot.inverted]
            case SlotKind.PRESENT:
                return self._are_numbers(next(iter(inputs[name].xs.values())) for name in slot.name)
            case SlotKind.PARAM:
                return self.params[slot.name]
            case SlotKind.FAVOURED:
                return self.graph.where(self.favoured - place, 0.0, 1.0)
            case SlotKind.NOW | SlotKind.STARTED_AT | SlotKind.TIMER:
                raise AssertionError("a time is read outside of `clock_nodes`")
            case _:
                raise NotImplementedError(slot.kind)

    def _are_numbers(self, values: Iterable[Node]) -> Node:
        """Return whether none is NaN, which would spoil their sum."""
        total: Node = reduce(operator.add, values)
        return total <= total

    def _candidate(
        self, index: int, action: ActionProgram, evaluation: Evaluation, place: Node, allowed: Node
    ) -> None:
        code, graph = self.code, self.graph

        def value(node: Node) -> Node:
            return graph.node(evaluation(node))

        code.keep(*(value(term.value) for term in action.terms))  # Curves of one shape share their code.
        score, rank = value(action.score), value(action.rank)
        counted = graph.where(allowed, value(action.counted), 0.0)
        rank_if_passes = graph.where(counted > self.program.selection.threshold, rank, 0.0)
        if self.keeps or self.variant.way != "best":  # Then each has several uses.
            code.keep(
                value(action.raw_score if self.variant.any_forced else action.score), counted, rank_if_passes
            )

        if self.variant.any_forced or not action.in_hold.equals(0.0):
            own = {
                self.running_score: graph.where(self.forced, value(action.forced_score), score),
                self.may_continue: allowed * value(action.may_continue),
            }
            if self.ranked:
                own[self.running_rank] = rank
            is_other = self.running - place
            code.assign({each: graph.where(is_other, each.now, new) for each, new in own.items()})
        if self.keeps and action.top_rank:
            rival = graph.where(self.running_action - index, rank_if_passes, 0.0)
            code.assign({self.rival_rank: graph.max(rival, self.rival_rank.now)})
        self.selector.offer(CandidateNodes(place, counted, score, rank_if_passes))
