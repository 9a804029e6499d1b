"""Say what the export of a scenario leaves to the game, and what the inputs that a world supplies mean."""

from __future__ import annotations

from volition.model import offer_inputs
from volition.world.definition import adverts
from volition.world.definition.forecast import needs_to_fill
from volition.world.definition.scenario import Scenario
from volition.world.definition.time_of_day import DAY, HOUR, TIME


def left_by_c(scenario: Scenario) -> list[str]:
    """Return the parts of this scenario that a C export does not run."""
    items = scenario.items.values()
    parts = {
        "the needs' levels": True,
        "the needs' effects": any(need.effects for need in scenario.needs.values()),
        "the clock": scenario.clock is not None,
        "what activities do": scenario.activities,
        "what items offer and give": scenario.items,
        "items' preconditions": any(item.requires for item in items),
        "stock": any(item.stock is not None for item in items),
        "chains": scenario.chains,
        "social actions": scenario.socials,
    }
    return [*(words for words, is_used in parts.items() if is_used), *left_by_csharp(scenario)]


def left_by_csharp(scenario: Scenario) -> list[str]:
    """Return the parts of this scenario that a C# export does not run, besides chains and social actions."""
    needs, items = scenario.needs.values(), scenario.items.values()
    parts = {
        "movement": scenario.map is not None or any(item.at is not None for item in items),
        "keeping out of furniture": any(item.size for item in items),
        "sight": scenario.sight is not None,
        "interrupting for a critical need": any(need.critical is not None for need in needs),
        "timing each action": True,
        "ending a use early when it has filled its needs": any(map(needs_to_fill, items)),
        "turning back from an item that has closed": any(item.requires for item in items),
    }
    return [words for words, is_used in parts.items() if is_used]


def input_meanings(scenario: Scenario) -> dict[str, str]:
    """Return the value to give each input that a world supplies, in words that hold no user's text."""
    meanings = {
        TIME: "the game time in seconds",
        offer_inputs.FREE: "1 if it has a slot and a use to spare, or else 0",
        offer_inputs.REACHABLE: "1 if there is a way to it, or else 0",
        offer_inputs.OPEN: "1 if the item's own preconditions hold, or else 0",
        offer_inputs.STOCKED: "1 if it has a use that nobody has reserved, or else 0",
        offer_inputs.NEARNESS: f"1 / (1 + {scenario.distance_penalty!r} * metres of the path to it)",
        offer_inputs.LIKED: "its liking, from 0 to 10",
        offer_inputs.TRIP: "the seconds of walking to it",
        offer_inputs.TAKES: "the seconds that a use takes",
    }
    if (clock := scenario.clock) is not None:
        hours = f"{clock.starts!r} + now * 24 / {clock.day!r}"
        meanings |= {HOUR: f"fmod({hours}, 24)", DAY: f"floor(({hours}) / 24) + 1"}
    for name in scenario.needs:
        meanings[adverts.gain_of(name)] = "the gain that it advertises in this need, after wear, or 0"
        meanings[adverts.cost_of(name)] = "the cost that it advertises in this need, from 0 up"
        meanings[adverts.after_of(name)] = "this need's level when the use would end"
    return meanings
