"""`never-wins`: actions, and offers of an action, that cannot be chosen. The proof is in `search`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.check.finding import Finding, listed, mend, named, pair, rough
from volition.check.prover.brain_graph import ActionGraph, Box, BrainGraph, Variable
from volition.check.prover.samples import Samples, generator, scatter
from volition.check.prover.win_search import Defeat, WinSearch
from volition.errors import KeyPath
from volition.world.definition.adverts import FREE, LIKED, NEARNESS, REACHABLE, Advert, gain_of
from volition.world.definition.offers import LIKING
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section

_SAMPLES, _OFFER_SAMPLES = 8192, 256
_WORK, _WORK_IN_ALL, _LEAST_WORK = 600_000, 3_000_000, 20_000
"""In nodes evaluated: for one action, for all that sampling leaves, and the least that each of those gets."""


def never_winning(
    scores: BrainGraph, scenario: Scenario | None, flat: Sequence[Finding], seed: int
) -> list[Finding]:
    """`flat` are the flat curves, one of which may be the cause."""
    defeats, findings = _defeats(scores, scenario, seed), []
    for name, entry in scores.entries.items():
        if scenario is None or name not in adverts_by_action(scenario):
            if (defeat := defeats.get((name, None))) and not _is_safety_net(scores, entry):
                findings.append(_finding(scores, entry, defeat, ("actions", name), [], flat))
        elif name in scenario.socials and len(scenario.agents) == 1:
            findings.append(_alone(name))
        else:
            findings += _of_offers(scores, scenario, entry, defeats, flat)
    return findings


def _defeats(
    scores: BrainGraph, scenario: Scenario | None, seed: int
) -> dict[tuple[str, str | None], Defeat]:
    """By action and offer."""
    rng, threshold, left = generator(seed), scores.brain.threshold, {}
    shared = Samples(scatter(scores.usual, _SAMPLES, rng), _SAMPLES, threshold)
    for name, entry in scores.entries.items():
        adverts: Sequence[Advert | None] = adverts_by_action(scenario).get(name, ()) if scenario else ()
        for advert in adverts or [None]:
            samples, narrowed = shared, {}
            if scenario is not None and advert is not None:
                narrowed = _offered(scores, scenario, advert)
                samples = Samples(
                    scatter(scores.usual | narrowed, _OFFER_SAMPLES, rng), _OFFER_SAMPLES, threshold
                )
            search = WinSearch(scores, entry, scores.box | narrowed)
            if not search.wins_among(samples):
                left[name, advert.name if advert else None] = search
    work = max(min(_WORK, _WORK_IN_ALL // max(len(left), 1)), _LEAST_WORK)
    return {key: defeat for key, search in left.items() if (defeat := search.defeat(work))}


def _offered(scores: BrainGraph, scenario: Scenario, advert: Advert) -> Box:
    """What the world can say of this offer while it is free and can be reached."""
    item = scenario.items.get(advert.name)
    low, high = (min(max(end, 0.0), LIKING.legal[1]) for end in scores.number(advert.liking).bounds)
    ranges = {FREE: (1.0, 1.0), REACHABLE: (1.0, 1.0), LIKED: (low, high)}
    ranges[NEARNESS] = (0.0 if scenario.distance_penalty else 1.0, 1.0)
    for need in scenario.needs:
        gain = advert.gains.get(need, 0.0)
        ranges[gain_of(need)] = (0.0 if item and item.wear else gain, gain)
    return {Variable("input", name): each for name, each in ranges.items() if name in scores.brain.inputs}


def _is_safety_net(scores: BrainGraph, entry: ActionGraph) -> bool:
    """A fallback that does not compete is there for timeouts and missing inputs."""
    return entry.name == scores.brain.fallback and entry.score.bounds[1] <= scores.brain.threshold


def _of_offers(
    scores: BrainGraph,
    scenario: Scenario,
    entry: ActionGraph,
    defeats: dict[tuple[str, str | None], Defeat],
    flat: Sequence[Finding],
) -> Iterator[Finding]:
    """One finding for the action when all its offers lose, else one for each that does."""
    adverts = adverts_by_action(scenario)[entry.name]
    lost = [(each, defeat) for each in adverts if (defeat := defeats.get((entry.name, each.name)))]

    def path(advert: Advert) -> KeyPath:
        return next(
            key for key, table in adverts_by_section(scenario).items() if table.get(advert.name) is advert
        ), advert.name

    if len(lost) < len(adverts):
        yield from (_finding(scores, entry, defeat, path(each), [each], flat) for each, defeat in lost)
        return
    whole = Defeat(all(each.proved for _, each in lost), most=max(each.most for _, each in lost))
    for _, each in lost:
        whole.reasons |= each.reasons
        whole.rivals |= each.rivals
    written = None if entry.name in scenario.brain.actions else path(adverts[0])
    yield _finding(scores, entry, whole, ("actions", entry.name), adverts, flat, written)


def _finding(
    scores: BrainGraph,
    entry: ActionGraph,
    defeat: Defeat,
    path: KeyPath,
    adverts: Sequence[Advert],
    flat: Sequence[Finding],
    written: KeyPath | None = None,
) -> Finding:
    why, fix = _explained(scores, entry, defeat, adverts)
    sources = [f"actions.{entry.name}", *(f"needs.{need}" for each in adverts for need in each.gains)]
    dead = (each for each in flat if each.where in sources and each.details["value"] == 0)
    cause = next(dead, None) if defeat.most < 1e-3 and defeat.reasons != {"requires"} else None
    verb = (
        "can never be chosen" if defeat.proved else "was never found to win, and can lead by a hair at most"
    )
    return Finding(
        code="never-wins",
        where=f"{path[0]}.{path[1]}",
        message=f"{path[1]!r} {verb}: {why}.",
        fix=mend(cause) if cause else fix,
        proved=defeat.proved,
        details={"rivals": list(defeat.rivals)},
        follows=cause,
        _path=written or path,
    )


def _explained(
    scores: BrainGraph, entry: ActionGraph, defeat: Defeat, adverts: Sequence[Advert]
) -> tuple[str, str]:
    """The cause, and the fix."""
    brain, action = scores.brain, entry.action
    if defeat.reasons == {"requires"}:
        for each in action.requires:
            if scores.holds(each).equals(0.0):
                within = pair(scores.box[Variable("input", each.input)])
                why = f"it requires {each}, and the range of {each.input} is {within}"
                return why, "Write the limit in the input's own units, or widen the input's range."
        own = [str(each) for each in action.requires if not adverts or each.input not in (FREE, REACHABLE)]
        return f"it requires {listed(own)}, and that is never so", "Remove or loosen one of its 'requires'."
    if adverts and not any(each.gains for each in adverts):
        return "it advertises no gain", "Give it a positive amount under 'gives' or 'advertises'."
    if adverts and all(scores.number(each.liking).bounds[1] <= 0 for each in adverts):
        return "its 'liking' is 0", "Raise that 'liking', which multiplies what it advertises."
    boost = "Raise its 'weight' or what it advertises" if adverts else "Raise its 'weight'"
    if not defeat.rivals:
        allowed = " where its 'requires' hold" if "requires" in defeat.reasons else ""
        if defeat.most < 1e-100:
            fix = "Look for a 'weight' of 0, or for two conditions that exclude each other."
            return f"its score is always 0{allowed}", fix
        why = f"its score{allowed} is at most {rough(defeat.most)}, and the threshold is {brain.threshold:g}"
        return why, f"{boost}, or lower the brain's 'threshold'."
    rivals = [scores.entries[name] for name in defeat.rivals]
    names, some = named(defeat.rivals, "or"), "whenever it is a candidate, "
    if "outscored" not in defeat.reasons:
        rank = max(each.action.rank for each in rivals)
        fix = f"Give it 'rank: {rank}', or give {named(defeat.rivals)} a higher 'rank_from'."
        return f"{some}{names} has a higher rank", fix
    fix = f"{boost}, give it a 'rank', or give {named(defeat.rivals)} a 'cooldown' or a 'requires'."
    if twin := next((each for each in rivals if each.score is entry.score and scores.places == 1), None):
        return f"it always scores the same as {twin.name!r}, and a tie goes to the earlier", fix
    if scores.places > 1:
        return (
            f"{named(defeat.rivals)} keep it out of the top {brain.top}",
            f"{boost}, or raise the brain's 'top'.",
        )
    ranks = ", or has a higher rank" if "outranked" in defeat.reasons else ""
    return f"{some}{names} scores at least as much{ranks}", fix


def _alone(name: str) -> Finding:
    return Finding(
        code="never-wins",
        where=f"actions.{name}",
        message=f"{name!r} can never be chosen: it takes two agents, and there is only one.",
        fix="Add another agent, or make it an activity.",
        proved=True,
        details={"rivals": []},
        _path=("socials", name),
    )
