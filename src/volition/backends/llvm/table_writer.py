"""Write a program as the kernel's table: each candidate's nodes, and the selection procedure over them.

All that needs the clock, ids or 64-bit draws is worked out by the crowd, and arrives in columns. A truth is
1 or 0, so `*` is "and". A candidate's place is `row * count of actions + action`.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from volition.backends.llvm.assembler import Assembler
from volition.backends.llvm.instruction_table import ZERO, PackedTable
from volition.backends.llvm.state_columns import KernelAction, kernel_actions
from volition.backends.llvm.vector_selection import NOBODY, CandidateNodes, selector
from volition.compile.evaluation import Evaluation
from volition.compile.program import ActionProgram, Fold, Program, Slot, SlotKind, folds_in, slots_in
from volition.formulas.bounds import UNIT, UNKNOWN
from volition.formulas.graph import Node
from volition.formulas.ops import normalise

_CANDIDATE_KINDS = (SlotKind.RUNNING, SlotKind.RUNNING_TARGET, SlotKind.TARGET_CELL)
"""Besides the inputs of targets, these may differ between the targets of one action."""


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
        self.folds: dict[str, Node] = {}
        for folds in _passes(program.folds.values()):
            self._fold(folds)
        self.running = code.load("running")
        if any(Slot(SlotKind.RUNNING) in action.slots for action in actions):
            self.running_unless_fallback = graph.where(code.load("is_fallback"), NOBODY, self.running)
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
        for index, (name, nodes) in enumerate(kernel_actions(self.program).items()):
            self._action(index, actions[name], nodes)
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

    def _load(self, targets: str | None, name: str, row: int, *, with_xs: bool = True) -> _InputNodes:
        code, declared = self.code, self.program.inputs[name]
        value = code.load((targets, name), row)
        low: Any = declared.low
        high: Any = declared.high
        if declared.one_of:
            value = self.graph.where(value < 0.0, np.nan, value)
        elif (targets, name) in self.variant.ranged:
            low, high = code.load((targets, name, "low"), row), code.load((targets, name, "high"), row)
            value = self.graph.where((high - low > 0.0) * (high - low < np.inf), value, np.nan)
        if not with_xs:
            return _InputNodes(value, {})
        ways = [each for each in (False, True) if Slot(SlotKind.X, name, each) in self.x_slots] or [False]
        unclamped = {each: normalise(self.graph, value, low, high, each).args[0] for each in ways}
        return _InputNodes(value, {each: code.within(x, 0.0, 1.0) for each, x in unclamped.items()})

    def _inputs_of(self, targets: str) -> list[str]:
        return [name for name, each in self.program.inputs.items() if targets in each.lists]

    def _is_target(self, targets: str, row: int, inputs: Iterable[_InputNodes]) -> Node:
        """Return whether a cell holds a target: its id is not below 0, and one of `inputs` is present."""
        present = [each.value <= each.value for each in inputs]
        found = reduce(self.graph.max, present) if present else self.graph.constant(1.0)
        if targets in self.variant.with_ids:
            found *= self.code.load((..., "ids", targets), row) >= 0.0
        return found

    def _fold(self, folds: Sequence[Fold]) -> None:
        """Compute some folds of one list in one loop."""
        code, targets = self.code, folds[0].targets
        results = [code.variable(fold.start) for fold in folds]
        with code.loop(code.table.counter(("targets", targets))) as row:
            listed = {
                name: self._load(targets, name, row, with_xs=False) for name in self._inputs_of(targets)
            }
            is_target = self._is_target(targets, row, listed.values())
            if len(folds) > 1:
                code.keep(is_target)
            for fold, result in zip(folds, results, strict=True):
                read = partial(self._read, inputs=self.own | listed, so_far=result.now)
                step = Evaluation(read, self._apply)(fold.step)
                code.assign({result: self.graph.where(is_target, step, result.now)})
        self.folds |= {fold.name: result.now for fold, result in zip(folds, results, strict=True)}

    def _action(self, index: int, action: ActionProgram, nodes: KernelAction) -> None:
        code, graph = self.code, self.graph
        allowed = graph.constant(1.0)
        if self.variant.has_among:
            allowed = code.load((..., "allowed", action.name), bounds=UNIT)
        inputs, place = dict(self.own), graph.constant(index)

        def read(slot: Slot) -> Node:
            return self._read(slot, inputs, place=place)

        def load_state(targets: str | None, row: int) -> None:
            for column in nodes.columns:
                if column.targets == targets:
                    # A count meets cuts as an input does. With no bounds, it is divided as exactly.
                    bounds = UNIT if column.node.bounds == UNIT else UNKNOWN
                    evaluation.assume(column.node, code.load(column.name, row, bounds))

        evaluation = Evaluation(read, self._apply)
        load_state(None, ZERO)
        if action.targets is None:
            self._candidate(index, action, nodes, evaluation, place, allowed)
            return

        listed = self._inputs_of(action.targets)
        for term in nodes.terms:  # What is the same for every target is computed once.
            slots = (slot for slot in slots_in([term]) if slot.kind is not SlotKind.PARAM)
            if not any(slot.kind in _CANDIDATE_KINDS or slot.name in listed for slot in slots):
                code.keep(graph.node(evaluation(term)))
        with code.loop(code.table.counter(("targets", action.targets))) as row:
            inputs |= {name: self._load(action.targets, name, row) for name in listed}
            load_state(action.targets, row)
            needs_an_input = any(name in listed for name in action.required)  # So no empty cell is eligible.
            allowed *= self._is_target(
                action.targets, row, [] if needs_an_input else [inputs[n] for n in listed]
            )
            place = code.count(row) * len(self.program.actions) + index
            self._candidate(index, action, nodes, evaluation, place, allowed)

    def _apply(self, op: str, *arguments: Node | float) -> Node:
        """Add an operation to the graph. A choice on "not c" becomes a choice on c, with one select less."""
        test = self.graph.node(arguments[0])
        if op == "where" and test.op == "where" and test.args[1].equals(0.0) and test.args[2].equals(1.0):
            return self.graph.where(test.args[0], arguments[2], arguments[1])
        return self.graph.apply(op, *arguments)

    def _read(
        self,
        slot: Slot,
        inputs: Mapping[str, _InputNodes],
        *,
        place: Node | None = None,
        so_far: Node | None = None,
    ) -> Node:
        """Return a slot for the candidate at `place`, or in the step of a fold whose result is `so_far`."""
        match slot.kind:
            case SlotKind.VALUE:
                return inputs[slot.name].value
            case SlotKind.X:
                return inputs[slot.name].xs[slot.inverted]
            case SlotKind.PRESENT:
                return self._are_numbers(next(iter(inputs[name].xs.values())) for name in slot.name)
            case SlotKind.PARAM:
                return self.params[slot.name]
            case SlotKind.FOLD:
                return self.folds[slot.name.name]
            case SlotKind.SO_FAR if so_far is not None:
                return so_far
            case SlotKind.FAVOURED if place is not None:
                return self.graph.where(self.favoured - place, 0.0, 1.0)
            case SlotKind.RUNNING if place is not None:
                return self.graph.where(self.running_unless_fallback - place, 0.0, 1.0)
        raise AssertionError(f"{slot.kind} is read outside of the state's columns")

    def _are_numbers(self, values: Iterable[Node]) -> Node:
        """Return whether none is NaN, which would spoil their sum."""
        total: Node = reduce(operator.add, values)
        return total <= total

    def _candidate(
        self,
        index: int,
        action: ActionProgram,
        nodes: KernelAction,
        evaluation: Evaluation,
        place: Node,
        allowed: Node,
    ) -> None:
        code, graph = self.code, self.graph

        def value(node: Node) -> Node:
            return graph.node(evaluation(node))

        code.keep(*(value(term) for term in nodes.terms))  # Curves of one shape share their code.
        score, rank = value(nodes.score), value(nodes.rank)
        counted = graph.where(allowed, value(nodes.counted), 0.0)
        rank_if_passes = graph.where(counted > self.program.selection.threshold, rank, 0.0)
        if self.keeps or self.variant.way != "best":  # Then each has several uses.
            code.keep(
                value(nodes.raw_score if self.variant.any_forced else nodes.score), counted, rank_if_passes
            )

        if self.variant.any_forced or not action.in_hold.equals(0.0):
            own = {
                self.running_score: graph.where(self.forced, value(nodes.forced_score), score),
                self.may_continue: allowed * value(nodes.may_continue),
            }
            if self.ranked:
                own[self.running_rank] = rank
            is_other = self.running - place
            code.assign({each: graph.where(is_other, each.now, new) for each, new in own.items()})
        if self.keeps and action.top_rank:
            rival = graph.where(self.running_action - index, rank_if_passes, 0.0)
            code.assign({self.rival_rank: graph.max(rival, self.rival_rank.now)})
        self.selector.offer(CandidateNodes(place, counted, score, rank_if_passes))


def _passes(folds: Iterable[Fold]) -> list[list[Fold]]:
    """Return the folds in groups that can share a loop, each group after those whose results it reads."""
    depths: dict[str, int] = {}
    groups: dict[tuple[int, str], list[Fold]] = {}
    for fold in folds:
        read = folds_in(slots_in([fold.step]))
        depths[fold.name] = 1 + max((depths[each.name] for each in read), default=0)
        groups.setdefault((depths[fold.name], fold.targets), []).append(fold)
    return [groups[key] for key in sorted(groups)]
