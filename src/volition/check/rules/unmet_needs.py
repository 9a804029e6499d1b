"""`unmet-need`: needs that fall, with nothing that an agent can choose to restore them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from volition.check.finding import Finding, finding_at, join_names, join_words
from volition.check.need_effects import (
    NeedChange,
    drains_of,
    effect_rates,
    own_rate,
    replaced_rates,
    restorers_of,
)
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario, chain_legs

_BLOCKED = {"never-wins": "chosen", "unreachable-item": "reached", "unusable-item": "used"}


def unmet_needs(scenario: Scenario, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yield the findings. `earlier` say what can never be chosen or reached."""
    blocked = {
        each.where: each for each in earlier if each.code in _BLOCKED and each.details.get("all", True)
    }
    for name in scenario.needs:
        rate = min(
            _highest_rate(scenario, name, each.params) for each in scenario.agents.values() or [Agent()]
        )
        drains = [each for each in drains_of(scenario, name) if _blocker(scenario, each, blocked) is None]
        if rate > 0 or (rate == 0 and not drains):
            continue
        restorers = {each: _blocker(scenario, each, blocked) for each in restorers_of(scenario, name)}
        if any(each.action and blocker is None for each, blocker in restorers.items()):
            continue
        blockers = [blocker for blocker in restorers.values() if blocker is not None]
        spenders = join_names(each.name for each in drains)
        at_least = "at least " if scenario.needs[name].effects else ""
        falls = f"falls by {at_least}{-rate:g} a second" if rate else f"is spent by {spenders}"
        reasons = join_words(_why_unused(each, blocker) for each, blocker in restorers.items())
        yield finding_at(
            ("needs", name),
            "unmet-need",
            f"{name!r} {falls}, and nothing restores it{': ' if reasons else ''}{reasons}.",
            _fix(name, list(restorers)),
            proved=all(blocker.proved for blocker in blockers),
            details={"restorers": [f"{each.section}.{each.name}" for each in restorers]},
            follows=blockers[0] if blockers else None,
        )


def _highest_rate(scenario: Scenario, need: str, params: Mapping[str, float]) -> float:
    """Return the need's own rate with every effect that raises it. Above 0, it may need nothing."""
    if scenario.needs[need].effects and any(rate <= 0 for rate in replaced_rates(scenario, need)):
        return math.inf  # An effect may outweigh the rate during a use, though not the need's own.
    raised = sum(max(rate, 0.0) for rate in effect_rates(scenario, need, params))
    return own_rate(scenario, need, params) + raised


def _blocker(scenario: Scenario, effect: NeedChange, blocked: Mapping[str, Finding]) -> Finding | None:
    """Return the finding that keeps agents from it, if there is one."""
    if effect.action is None:
        return None
    if own := blocked.get(f"actions.{effect.action}") or blocked.get(f"{effect.section}.{effect.name}"):
        return own
    legs = chain_legs(scenario)[effect.name] if effect.section == "chains" else []
    stations = (blocked.get(f"items.{leg.item}") for leg in legs)
    return next((each for each in stations if each and each.code != "never-wins"), None)


def _why_unused(effect: NeedChange, blocker: Finding | None) -> str:
    if blocker is None:
        return f"{effect.name!r} has no action, so it is not advertised"
    return f"{effect.name!r} can never be {_BLOCKED[blocker.code]}"


def _fix(need: str, unadvertised: Sequence[NeedChange]) -> str:
    if not unadvertised:
        return f"Add an item or an activity with 'gives: {{{need}: 50}}'."
    note = " In a chain, an item's own 'gives' plays no part." if unadvertised[0].section == "items" else ""
    return f"Give {unadvertised[0].name!r} an 'action'.{note}"
