"""Turn a brain into a `Program`. Each rule of the brain language is stated here, and in the reference.

Keep the two independent: the conformance tests compare them. Inputs and preconditions are lowered in
`input_lowering`, and the memory in `memory_lowering`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from weakref import WeakValueDictionary

from volition.compile.input_lowering import InputLowering, uncertain
from volition.compile.memory_lowering import cell_writes
from volition.compile.program import (
    ActionProgram,
    CellWrite,
    Program,
    Selection,
    Slot,
    SlotKind,
    Term,
    TimerWrite,
)
from volition.formulas.bounds import UNIT
from volition.formulas.combiners import combine
from volition.formulas.curve import is_built_in
from volition.formulas.graph import Node
from volition.model.action_reads import actions_meant, inputs_read_by, memory_read_by, remembered_cells
from volition.model.actions import UNTIL_FINISHED, Action
from volition.model.brain_definition import (
    BrainDefinition,
    game_inputs,
    named_inputs,
    once_per_brain,
    param_limits,
    resolved_actions,
    target_lists,
)
from volition.model.consideration_tree import reads, walk
from volition.model.considerations import Function, Sources, Use, score
from volition.model.inputs import is_derived
from volition.model.memory_inputs import Cell
from volition.model.preconditions import Require, inputs_tested

_lowered: WeakValueDictionary[Hashable, ActionProgram] = WeakValueDictionary()
"""The actions of every program that is still in use, so that an edited brain lowers only what changed."""


def lower(brain: BrainDefinition, on_demand: frozenset[str] = frozenset()) -> Program:
    """Return the brain's program, which is made once. `on_demand` names the inputs that readers supply."""
    return _lower(brain, on_demand)


@once_per_brain
def _lower(brain: BrainDefinition, on_demand: frozenset[str]) -> Program:
    actions = brain.actions
    return Program(
        inputs=game_inputs(brain),
        on_demand=on_demand,
        params=param_limits(brain),
        actions={name: _cached(brain, name, on_demand) for name in actions},
        selection=Selection(brain.select, brain.top, brain.threshold, brain.fallback),
        lists=target_lists(brain),
        cell_writes=_cell_writes(brain),
        remembers=brain.remembers,
        tags={name: action.tags for name, action in actions.items()},
        data={name: action.data for name, action in actions.items() if action.data is not None},
    )


def _cell_writes(brain: BrainDefinition) -> dict[str, tuple[CellWrite, ...]]:
    """An action writes those of its own cells, and of the whole mind's, that some action reads."""
    by_action: dict[str, list[tuple[Cell, bool]]] = defaultdict(list)
    for of_target in (False, True):
        for cell in remembered_cells(brain, of_target):
            for name in [cell.action] if cell.action else brain.actions:
                by_action[name].append((cell, of_target))
    return {name: cell_writes(cells) for name, cells in by_action.items()}


def _cached(brain: BrainDefinition, name: str, on_demand: frozenset[str]) -> ActionProgram:
    action, limits = resolved_actions(brain)[name], param_limits(brain)
    # Users' curves and functions may be equal and yet act differently, so they go by identity.
    own_readers = on_demand.intersection(inputs_read_by(brain, name))
    key = (name, action if _is_plain_data(action) else id(action), own_readers, *_meanings(brain, name))
    program = _lowered.get(key)
    if program is None or any(limits.get(param) != used for param, used in program.param_limits.items()):
        program = _lowered[key] = ActionLowering(brain, name, on_demand).program()
    return program


def _meanings(brain: BrainDefinition, name: str) -> Iterator[Hashable]:
    """Yield all that an action's graphs rest on outside of it, other than the limits of params."""
    inputs = named_inputs(brain)
    for each in inputs_read_by(brain, name):
        has_meaning = each in inputs and (is_derived(inputs[each]) or inputs[each].one_of)
        yield each, inputs[each] if has_meaning else None
    for read in memory_read_by(brain, name):
        yield actions_meant(brain, read, name)


def _is_plain_data(action: Action) -> bool:
    return not any(
        isinstance(part, (Function, Use)) or (part.curve is not None and not is_built_in(type(part.curve)))
        for root in action.consider
        for _, part in walk(root)
    )


class ActionLowering:
    """Builds the graphs of one action."""

    def __init__(self, brain: BrainDefinition, name: str, on_demand: frozenset[str]) -> None:
        self._name = name
        self._action = resolved_actions(brain)[name]
        self._inputs = inputs = InputLowering(brain, name, on_demand)
        self._graph = inputs.graph
        self._number = inputs.number

    def program(self) -> ActionProgram:
        graph, action, inputs = self._graph, self._action, self._inputs
        terms = self._terms()
        available = [term.available for term in terms]
        weight = self._number(action.weight)
        raw_score = weight * combine(graph, action.combine, [term.value for term in terms])
        complete = inputs.all([inputs.present(self._plain(reads(action.consider))), *available])

        start_conditions = uncertain(self._start_conditions())
        continue_conditions = uncertain(self._continue_conditions())
        may_start = inputs.all(start_conditions)
        eligible = inputs.all([may_start, *available])
        own_score = graph.where(eligible, raw_score, 0.0)
        boost = self._boost()
        counted = own_score * boost
        rank_from = self._number(action.rank_from if action.rank else 0.0)

        return ActionProgram(
            name=self._name,
            targets=action.targets,
            ready=self._ready(),
            start_conditions=start_conditions,
            may_start=may_start,
            continue_conditions=continue_conditions,
            may_continue=inputs.all(continue_conditions),
            in_hold=self._in_hold(),
            terms=terms,
            combine=action.combine,
            weight=weight,
            raw_score=raw_score,
            complete=complete,
            forced_score=graph.where(complete, raw_score, 0.0),
            eligible=eligible,
            score=own_score,
            boost=boost,
            counted=counted,
            rank=graph.where(counted >= rank_from, action.rank, 0.0),
            rank_from=rank_from,
            top_rank=action.rank,
            lingers=action.linger,
            on_stop=self._on_stop(),
            param_limits=inputs.limits_used,
            lowered_from=action,
        )

    # The score, and inertia.

    def _terms(self) -> tuple[Term, ...]:
        inputs = self._inputs
        sources = Sources(inputs.x, inputs.value, inputs.number, call=inputs.x, names=inputs.names)
        return tuple(
            Term(
                score(self._graph, part, sources), inputs.present(filter(inputs.is_on_demand, reads([part])))
            )
            for part in self._action.consider
        )

    def _boost(self) -> Node:
        graph = self._graph
        favoured = graph.leaf(Slot(SlotKind.FAVOURED), UNIT)
        return graph.where(favoured, 1.0 + graph.clamp(self._number(self._action.inertia)), 1.0)

    # Preconditions and missing inputs.

    def _start_conditions(self) -> Iterator[Node]:
        """Plain inputs come first, so that no reader is called for a candidate that they rule out."""
        action, inputs = self._action, self._inputs
        needed = [*(each.input for each in action.requires if each.input), *reads(action.consider)]
        yield self._ready()
        yield from self._pass_to_start(on_demand=False)
        yield inputs.present(self._plain(needed))
        yield from self._pass_to_start(on_demand=True)

    def _pass_to_start(self, *, on_demand: bool) -> Iterator[Node]:
        graph, inputs = self._graph, self._inputs
        for require in self._preconditions(self._action.requires, on_demand=on_demand):
            if on_demand and require.input:
                yield inputs.present([require.input])
            yield from inputs.passes(require)
        for require in self._preconditions(self._action.starts_if, on_demand=on_demand):
            yield graph.where(graph.leaf(Slot(SlotKind.RUNNING), UNIT), 1.0, inputs.is_true(require))

    def _continue_conditions(self) -> Iterator[Node]:
        """An unknown precondition ends no hold. It does hide the readers after it, which it may guard."""
        inputs, requires = self._inputs, self._action.requires
        guards = self._preconditions(requires, on_demand=False)
        yield self._ready()
        for require in guards:
            yield from map(inputs.negated, inputs.fails(require))
        for require in self._preconditions(requires, on_demand=True):
            guards_hold = inputs.all([inputs.is_true(each) for each in guards])
            yield self._graph.where(guards_hold, inputs.negated(inputs.is_false(require)), 1.0)
            guards.append(require)

    def _preconditions(self, requires: Iterable[Require], *, on_demand: bool) -> list[Require]:
        """Return those that may call a reader, or those that do not."""
        is_on_demand = self._inputs.is_on_demand
        return [each for each in requires if any(map(is_on_demand, inputs_tested([each]))) == on_demand]

    def _plain(self, sources: Iterable[str | Function]) -> list[str | Function]:
        return [source for source in sources if not self._inputs.is_on_demand(source)]

    # Cooldown and hold.

    def _ready(self) -> Node:
        if self._action.cooldown == 0:
            return self._graph.constant(1.0)
        return self._inputs.negated(self._now() < self._graph.leaf(Slot(SlotKind.TIMER, self._name)))

    def _on_stop(self) -> tuple[TimerWrite, ...]:
        if self._action.cooldown == 0:
            return ()
        cooldown = self._number(self._action.cooldown)
        return (TimerWrite(self._name, when=cooldown > 0.0, value=self._now() + cooldown),)

    def _in_hold(self) -> Node:
        hold = self._action.hold
        if hold in (0, UNTIL_FINISHED):
            return self._graph.constant(hold == UNTIL_FINISHED)
        return self._now() < self._graph.leaf(Slot(SlotKind.STARTED_AT)) + self._number(hold)

    def _now(self) -> Node:
        return self._graph.leaf(Slot(SlotKind.NOW))
