"""Find the flags: the inputs and needs that are only ever at one of two values."""

from __future__ import annotations

from volition.check.need_effects import effects_on, own_rates, replaced_rates
from volition.formulas.builtin_curves import Linear
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import default_number, resolved_actions
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider
from volition.model.preconditions import is_flag, limits_of, tests_in
from volition.world.definition.scenario import Scenario


def implied_flags(brain: Brain) -> set[str]:
    """Return the inputs that the brain uses as flags, whether or not it declares them so.

    Such an input has the range 0..1, some precondition tests it by its bare name, and no limit, curve or
    range tells values between 0 and 1 apart.
    """
    required, graded = set(), set()
    actions = resolved_actions(brain).values()
    preconditions = [each for action in actions for each in (*action.requires, *action.starts_if)]
    preconditions += [each for declared in brain.inputs.values() for each in declared.where]
    for _, name, test in tests_in(preconditions):
        limits = [default_number(brain, limit) for limit in limits_of(test).values()]
        if is_flag(test) and name in brain.inputs:
            required.add(name)
        elif any(0 < limit < 1 and limit != 0.5 for limit in limits):
            graded.add(name)
    for _, part in (found for action in actions for each in action.consider for found in walk(each)):
        if isinstance(part, Consider) and (part.range or not isinstance(part.curve, Linear)):
            graded.add(part.input or "")
    return {name for name in required - graded if (brain.inputs[name].low, brain.inputs[name].high) == (0, 1)}


def flag_needs(scenario: Scenario) -> list[str]:
    """Return the needs that start at an end of their range, and that only ever move to an end."""
    return [name for name in scenario.needs if _is_flag(scenario, name)]


def _is_flag(scenario: Scenario, name: str) -> bool:
    need = scenario.needs[name]
    low, high = need.range
    starts = [agent.start.get(name, need.start) for agent in scenario.agents.values()]
    if any(own_rates(scenario, name)) or any(start not in (None, low, high) for start in starts):
        return False
    if need.effects or any(item.wear and item.gives.get(name) for item in scenario.items.values()):
        return False
    changes = [amount for effect in effects_on(scenario, name) for amount in effect.amounts]
    steps = [rate * scenario.step for rate in replaced_rates(scenario, name)]
    return all(abs(amount) >= high - low for amount in (*changes, *steps) if amount)
