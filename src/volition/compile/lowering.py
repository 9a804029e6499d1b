"""Turn a brain into a `Program`. Each rule of the brain language is stated here, and in the reference.

Keep the two independent: the conformance tests compare them.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from weakref import WeakValueDictionary

from volition.compile.program import ActionProgram, Program, Selection, Slot, SlotKind, Term, TimerWrite
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.combiners import combine
from volition.formulas.curve import is_built_in
from volition.formulas.graph import Graph, Node
from volition.formulas.parameters import Number
from volition.model.actions import UNTIL_FINISHED, Action, Require
from volition.model.brain_definition import BrainDefinition, once_per_brain, param_limits
from volition.model.consideration_tree import reads, walk
from volition.model.considerations import Consider, Function, Sources, score

_lowered: WeakValueDictionary[Hashable, ActionProgram] = WeakValueDictionary()
"""The actions of every program that is still in use, so that an edited brain lowers only what changed."""


def lower(brain: BrainDefinition, on_demand: frozenset[str] = frozenset()) -> Program:
    """Return the brain's program, which is made once. `on_demand` names the inputs that readers supply."""
    return _lower(brain, on_demand)


@once_per_brain
def _lower(brain: BrainDefinition, on_demand: frozenset[str]) -> Program:
    limits = param_limits(brain)
    actions = {name: _cached(name, action, limits, on_demand) for name, action in brain.actions.items()}
    selection = Selection(brain.select, brain.top, brain.threshold, brain.fallback)
    return Program(brain.inputs, on_demand, limits, actions, selection)


def _cached(
    name: str, action: Action, limits: Mapping[str, Bounds], on_demand: frozenset[str]
) -> ActionProgram:
    # Users' curves and functions may be equal and yet act differently, so they go by identity.
    key = (name, action if _is_plain_data(action) else id(action), on_demand)
    program = _lowered.get(key)
    if program is None or any(limits.get(param) != used for param, used in program.param_limits.items()):
        program = _lowered[key] = ActionLowering(name, action, limits, on_demand).program()
    return program


def _is_plain_data(action: Action) -> bool:
    return not any(
        isinstance(part, Function) or (isinstance(part, Consider) and not is_built_in(type(part.curve)))
        for root in action.consider
        for _, part in walk(root)
    )


class ActionLowering:
    """Builds the graphs of one action."""

    def __init__(
        self, name: str, action: Action, limits: Mapping[str, Bounds], on_demand: frozenset[str]
    ) -> None:
        self._name = name
        self._action = action
        self._limits = limits
        self._limits_used: dict[str, Bounds] = {}
        self._on_demand = on_demand
        self._graph = Graph()

    def program(self) -> ActionProgram:
        graph, action = self._graph, self._action
        terms = self._terms()
        available = [term.available for term in terms]
        weight = self._number(action.weight)
        raw_score = weight * combine(graph, action.combine, [term.value for term in terms])
        complete = self._all([self._present(self._plain(reads(action.consider))), *available])

        start_conditions = _uncertain(self._start_conditions())
        continue_conditions = _uncertain(self._continue_conditions())
        may_start = self._all(start_conditions)
        eligible = self._all([may_start, *available])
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
            may_continue=self._all(continue_conditions),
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
            param_limits=self._limits_used,
            lowered_from=action,
        )

    # The score, and inertia.

    def _terms(self) -> tuple[Term, ...]:
        def x(source: str | Function, inverted: bool = False) -> Node:
            return self._graph.leaf(Slot(SlotKind.X, source, inverted), UNIT)

        sources = Sources(x=x, value=self._value, param=self._number, call=x)
        return tuple(
            Term(score(self._graph, part, sources), self._present(filter(self._is_on_demand, reads([part]))))
            for part in self._action.consider
        )

    def _boost(self) -> Node:
        graph = self._graph
        favoured = graph.leaf(Slot(SlotKind.FAVOURED), UNIT)
        return graph.where(favoured, 1.0 + graph.clamp(self._number(self._action.inertia)), 1.0)

    # Preconditions and missing inputs.

    def _start_conditions(self) -> Iterator[Node]:
        """Plain inputs come first, so that no reader is called for a candidate that they rule out."""
        action = self._action
        yield self._ready()
        for require in action.requires:
            if not self._is_on_demand(require.input):
                yield from self._passes(require)
        named = [*(require.input for require in action.requires), *reads(action.consider)]
        yield self._present(self._plain(named))
        for require in action.requires:
            if self._is_on_demand(require.input):
                yield self._present([require.input])
                yield from self._passes(require)

    def _continue_conditions(self) -> Iterator[Node]:
        """A missing input ends no hold. It does hide the readers after it, which it may be guarding."""
        requires = self._action.requires
        yield self._ready()
        for require in requires:
            if not self._is_on_demand(require.input):
                yield from map(self._not, self._fails(require))
        guards = self._plain(require.input for require in requires)
        for require in requires:
            if self._is_on_demand(require.input):
                for fails in self._fails(require):
                    yield self._graph.where(self._present(guards), self._not(fails), 1.0)
                guards.append(require.input)

    def _passes(self, require: Require) -> Iterator[Node]:
        """Yield tests that all hold when a precondition is met. None holds of a missing input."""
        value = self._value(require.input)
        if require.above is not None:
            yield value > require.above
        if require.below is not None:
            yield value < require.below
        if require.above is None and require.below is None:
            yield abs(value) > 0.0

    def _fails(self, require: Require) -> Iterator[Node]:
        """Yield tests of which one holds when a precondition fails. None holds of a missing input."""
        value = self._value(require.input)
        if require.above is not None:
            yield value <= require.above
        if require.below is not None:
            yield value >= require.below
        if require.above is None and require.below is None:
            yield abs(value) <= 0.0

    # Cooldown and hold.

    def _ready(self) -> Node:
        if self._action.cooldown == 0:
            return self._graph.constant(1.0)
        return self._not(self._now() < self._graph.leaf(Slot(SlotKind.TIMER, self._name)))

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

    # Slots and logic.

    def _number(self, number: Number) -> Node:
        if not isinstance(number, str):
            return self._graph.constant(number)
        self._limits_used[number] = self._limits[number]
        return self._graph.leaf(Slot(SlotKind.PARAM, number), self._limits[number])

    def _value(self, name: str) -> Node:
        return self._graph.leaf(Slot(SlotKind.VALUE, name))

    def _now(self) -> Node:
        return self._graph.leaf(Slot(SlotKind.NOW))

    def _present(self, sources: Iterable[str | Function]) -> Node:
        names = tuple(dict.fromkeys(sources))
        return self._graph.leaf(Slot(SlotKind.PRESENT, names), UNIT) if names else self._graph.constant(1.0)

    def _is_on_demand(self, source: str | Function) -> bool:
        return isinstance(source, Function) or source in self._on_demand

    def _plain(self, sources: Iterable[str | Function]) -> list[str | Function]:
        return [source for source in sources if not self._is_on_demand(source)]

    def _not(self, truth: Node) -> Node:
        return self._graph.where(truth, 0.0, 1.0)

    def _all(self, truths: Sequence[Node]) -> Node:
        """Return their "and", in which each is evaluated only if those before it hold."""
        found, *rest = _uncertain(truths) or [self._graph.constant(1.0)]
        for truth in rest:
            found = self._graph.where(found, truth, 0.0)
        return found


def _uncertain(truths: Iterable[Node]) -> tuple[Node, ...]:
    return tuple(truth for truth in truths if not truth.equals(1.0))
