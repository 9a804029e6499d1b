"""Work out how each agent's needs change in a step: their own rates, a use's rates, and effects."""

from __future__ import annotations

from array import array
from collections.abc import Mapping

from volition.world.definition.forecast import needs_to_fill
from volition.world.definition.scenario import Scenario, conditions_of
from volition.world.simulation.character import Character
from volition.world.simulation.world_state import WorldState

_NEARLY = 1e-9
"""How near its maximum a rising need counts as full, since many small steps do not add up exactly."""


def set_rates(world: WorldState, character: Character, *, reread_params: bool = False) -> None:
    """Set each need's change per step for the current task. `reread_params` updates the rates outside it."""
    scenario, task = world.scenario, character.state.task
    if reread_params:
        param = character.mind_core.last_param
        character.params_seen = character.mind_core.param_values
        rates = character.needs._rates(param)
        if character.effects_held:
            character.effect_rates = conditions_of(scenario).effect_rates(character.effects_held, param)
            rates = [own + added for own, added in zip(rates, character.effect_rates, strict=True)]
        character.base_changes = array("d", [rate * scenario.step for rate in rates])
    character.changes = character.base_changes
    if task is None or task.phase != "acting":
        return
    replaced: Mapping[str, float]
    if task.kind == "activity":
        replaced = scenario.activities[task.action].rates
    elif task.kind == "item" and task.item is not None:
        replaced = world.market._items[task.item].item.rates
    else:
        return
    character.changes = character.changes[:]
    for need, rate in replaced.items():
        i = character.needs._names[need]
        added = character.effect_rates[i] if character.effects_held else 0.0
        character.changes[i] = (rate + added) * scenario.step


def refresh_rates(world: WorldState) -> None:
    """Bring every living agent's rates up to date with its params, and with the effects that hold now."""
    conditions, inputs = conditions_of(world.scenario), world.shared_inputs()
    effects_held = conditions.effects_held if conditions.has_effects else None
    for character in world.living:
        core = character.mind_core
        held = () if effects_held is None else effects_held(character.needs._values, inputs, core.last_param)
        if held != character.effects_held or character.params_seen is not core.param_values:
            character.effects_held = held
            set_rates(world, character, reread_params=True)


class LiveRates:
    """The work before each step that only a scenario with effects, or with items' rates, needs."""

    def __init__(self, world: WorldState) -> None:
        self._world = world
        self._to_fill = _needs_to_fill_by_kind(world.scenario)
        self.is_needed = bool(self._to_fill) or conditions_of(world.scenario).has_effects

    def prepare_step(self) -> None:
        """Refresh the rates, and make this the last step of each use that will fill all that it restores."""
        world = self._world
        refresh_rates(world)
        for user, placed in world.market._held.items() if self._to_fill else ():
            if (to_fill := self._to_fill.get(placed.name)) is None:
                continue
            character = world.characters[str(user)]
            task, levels, changes = character.state.task, character.needs._values, character.changes
            is_acting = task is not None and task.kind == "item" and task.phase == "acting"
            if task and is_acting and all(levels[i] + changes[i] >= full for i, full in to_fill):
                task.steps_left = 1


def _needs_to_fill_by_kind(scenario: Scenario) -> dict[str, list[tuple[int, float]]]:
    """Return, for each kind of item that can end early, the position and the full level of those needs."""
    full = {name: (i, need.range[1] - _NEARLY) for i, (name, need) in enumerate(scenario.needs.items())}
    by_kind = {name: [full[need] for need in needs_to_fill(item)] for name, item in scenario.items.items()}
    return {name: needs for name, needs in by_kind.items() if needs}
