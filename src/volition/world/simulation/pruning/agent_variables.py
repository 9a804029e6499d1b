"""Read the numbers that a free agent's scores rest on, other than an offer's, for `score_bounds`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from volition.compile.program import Program, Slot, SlotKind
from volition.decide.input_reader import InputReader, Readings
from volition.decide.options import PLAIN
from volition.decide.situation import Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.formulas.bounds import TRUE, UNIT, UNKNOWN, Bounds
from volition.model.offer_inputs import FREE, LIKED, NEARNESS, OPEN, REACHABLE, STOCKED, TAKES, TRIP
from volition.world.definition.adverts import after_of, cost_of, gain_of, supplied_inputs
from volition.world.definition.scenario import Scenario, need_paths
from volition.world.simulation.character import Character
from volition.world.simulation.needs import Needs, copy_levels
from volition.world.simulation.pruning.score_bounds import HUGE, BoundLayout, Irregular

_OF_THE_MIND = (SlotKind.NOW, SlotKind.TIMER, SlotKind.CELL, SlotKind.TEAM)
REGULAR = Irregular()


class AgentVariables(NamedTuple):
    values: list[float]
    """The needs come first, in order. A missing input is 0."""
    params: tuple[float, ...]
    irregular: Irregular
    changes_params: bool
    """Whether a decision would take other params from the context than the last one did."""


class VariableReader:
    """`own_context` gives an agent's context without its offers."""

    def __init__(
        self, scenario: Scenario, program: Program, own_context: Callable[[Needs], dict[str, Any]]
    ) -> None:
        brain, self._own_context = scenario.full_brain, own_context
        direct = () if need_paths(scenario) else scenario.needs
        self._inputs = [name for name, each in program.inputs.items() if not each.of and name not in direct]
        self._reader = InputReader(brain, only=self._inputs)
        mind_slots = {
            slot: action.counted.graph.leaf(slot).bounds
            for action in program.actions.values()
            for slot in action.slots
            if slot.kind in _OF_THE_MIND
        }
        if Slot(SlotKind.NOW) in mind_slots:
            mind_slots[Slot(SlotKind.NOW)] = _finite(UNKNOWN)
        self._mind_slots = list(mind_slots)
        self.reads_only_needs = not (self._inputs or self._reader.params or mind_slots)
        # An input that is read from the context takes the place of a need of its name.
        variables = [
            *((Slot(SlotKind.VALUE, name), need.range) for name, need in scenario.needs.items()),
            *((Slot(SlotKind.VALUE, name), _finite(UNKNOWN)) for name in self._inputs),
            *mind_slots.items(),
        ]
        self.ranges = [bounds for _, bounds in variables]
        self.layout = BoundLayout(
            inputs=brain.inputs,
            variables={slot: (i, bounds) for i, (slot, bounds) in enumerate(variables)},
            params={name: (i, _finite(limits)) for i, (name, limits) in enumerate(program.params.items())},
            target_cells=program.target_cells,
            offer_inputs=offer_ranges(scenario),
        )

    def read(self, character: Character, now: float) -> AgentVariables | None:
        """Return the agent's variables, or None if an input or a param is too large to be bounded."""
        core, values = character.mind_core, copy_levels(character.needs)
        state, params, irregular, changes_params = core.state, core.param_values, REGULAR, False
        if not self.reads_only_needs:
            has_context = self._inputs or self._reader.params
            context = self._own_context(character.needs) if has_context else {}
            readings = Readings(self._reader, context, {}, strict=False, lists={})
            inputs = [value if value == value else 0.0 for value in readings.values]
            if any(abs(value) > HUGE for value in inputs):
                return None
            if readings.ranges is not None:
                named = zip(self._inputs, readings.values, strict=True)
                missing = frozenset(name for name, value in named if value != value)
                irregular = Irregular(missing, frozenset(self._inputs[column] for column in readings.ranges))
            if self._reader.params:
                params = tuple(state.param(core.brain, name, readings.params) for name in self.layout.params)
                changes_params = readings.params != state.context_params
            values += inputs
            if self._mind_slots:
                situation = Situation(core.brain, state, readings, now, PLAIN)
                any_place = (next(iter(core.brain.actions)), NO_ROW)
                values += map(SlotValues(situation, any_place, favoured=None), self._mind_slots)
        if params and max(map(abs, params)) > HUGE:
            return None
        return AgentVariables(values, params, irregular, changes_params)


def offer_ranges(scenario: Scenario) -> dict[str, Bounds]:
    """Return each input's range over the offers that can be used. An advertised action requires that."""
    ranges = dict.fromkeys(supplied_inputs(scenario.needs), _finite(UNKNOWN))
    ranges |= dict.fromkeys((FREE, REACHABLE, OPEN, STOCKED), TRUE) | {NEARNESS: UNIT}
    amounts = [name_of(need) for name_of in (gain_of, cost_of) for need in scenario.needs]
    ranges |= dict.fromkeys((LIKED, TAKES, TRIP, *amounts), (0.0, HUGE))
    return ranges | {after_of(name): need.range for name, need in scenario.needs.items()}


def _finite(bounds: Bounds) -> Bounds:
    return max(bounds[0], -HUGE), min(bounds[1], HUGE)
