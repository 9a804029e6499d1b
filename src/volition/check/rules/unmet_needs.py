"""`unmet-need`: needs that fall, with nothing that an agent can choose to restore them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from volition.check.finding import Finding, fix_cause_first, join_names, join_words
from volition.check.need_effects import Effect, drains_of, own_rates, restorers_of
from volition.world.definition.scenario import Scenario, chain_legs


def unmet_needs(scenario: Scenario, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """`earlier` say what can never be chosen or reached."""
    barred = {
        each.where: each
        for each in earlier
        if each.code == "never-wins" or (each.code == "unreachable-item" and each.details["all"])
    }
    for name in scenario.needs:
        rate, drains = min(own_rates(scenario, name)), drains_of(scenario, name)
        drains = [each for each in drains if _bar(scenario, each, barred) is None]
        if rate > 0 or (rate == 0 and not drains):
            continue
        restorers = {each: _bar(scenario, each, barred) for each in restorers_of(scenario, name)}
        if any(each.action and bar is None for each, bar in restorers.items()):
            continue
        bars = [bar for bar in restorers.values() if bar is not None]
        falls = (
            f"falls by {-rate:g} a second"
            if rate
            else f"is spent by {join_names(each.name for each in drains)}"
        )
        excuses = join_words(_excuse(each, bar) for each, bar in restorers.items())
        yield Finding(
            code="unmet-need",
            where=f"needs.{name}",
            message=f"{name!r} {falls}, and nothing restores it{': ' if excuses else ''}{excuses}.",
            fix=fix_cause_first(bars[0]) if bars else _fix(name, list(restorers)),
            proved=all(bar.proved for bar in bars),
            details={"restorers": [f"{each.key}.{each.name}" for each in restorers]},
            follows=bars[0] if bars else None,
            _path=("needs", name),
        )


def _bar(scenario: Scenario, effect: Effect, barred: Mapping[str, Finding]) -> Finding | None:
    """The finding that keeps agents from it, if there is one."""
    if effect.action is None:
        return None
    own = [barred.get(f"actions.{effect.action}"), barred.get(f"{effect.key}.{effect.name}")]
    legs = chain_legs(scenario)[effect.name] if effect.key == "chains" else []
    stations = (barred.get(f"items.{leg.item}") for leg in legs)
    return next(
        filter(None, [*own, *(each for each in stations if each and each.code != "never-wins")]), None
    )


def _excuse(effect: Effect, bar: Finding | None) -> str:
    if bar is None:
        return f"{effect.name!r} has no action, so it is not advertised"
    return f"{effect.name!r} can never be {'chosen' if bar.code == 'never-wins' else 'reached'}"


def _fix(need: str, unadvertised: Sequence[Effect]) -> str:
    if not unadvertised:
        return f"Add an item or an activity with 'gives: {{{need}: 50}}'."
    note = " In a chain, an item's own 'gives' plays no part." if unadvertised[0].key == "items" else ""
    return f"Give {unadvertised[0].name!r} an 'action'.{note}"
