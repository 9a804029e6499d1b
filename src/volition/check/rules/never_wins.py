"""`never-wins`: actions, and offers of an action, that cannot be chosen. The proof is in `prover`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.check.finding import Finding, finding_at, format_pair, format_rough, join_names, join_words
from volition.check.prover.brain_graph import ActionGraph, Box, BrainGraph, Variable
from volition.check.prover.hill_climbing import climb_to_wins
from volition.check.prover.samples import scatter, seeded_generator
from volition.check.prover.win_search import Defeat, WinSearch
from volition.errors import KeyPath
from volition.model.preconditions import Require
from volition.world.definition.adverts import FREE, LIKED, NEARNESS, REACHABLE, Advert, gain_of
from volition.world.definition.offers import LIKING
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section

_SAMPLES, _OFFER_SAMPLES = 8192, 256
_WORK, _WORK_IN_ALL, _LEAST_WORK = 600_000, 3_000_000, 20_000
"""In nodes evaluated: for one action, for all that sampling leaves, and the least that each of those gets."""

_Defeats = dict[tuple[str, str | None], Defeat]
"""By the names of an action and of its offer, if it has offers."""


def never_winning(
    graph: BrainGraph, scenario: Scenario | None, flat: Sequence[Finding], seed: int
) -> Iterator[Finding]:
    """Yield the findings. `flat` are the flat curves, one of which may be the cause."""
    defeats = _defeats(graph, scenario, seed)
    for name, action in graph.actions.items():
        if scenario is None or name not in adverts_by_action(scenario):
            if (defeat := defeats.get((name, None))) and not _is_safety_net(graph, action):
                yield _finding(graph, action, defeat, ("actions", name), [], flat)
        elif name in scenario.socials and len(scenario.agents) == 1:
            yield _lone_agent_finding(name)
        else:
            yield from _offer_findings(graph, scenario, action, defeats, flat)


def _defeats(graph: BrainGraph, scenario: Scenario | None, seed: int) -> _Defeats:
    rng = seeded_generator(seed)
    shared = scatter(graph.usual, graph.flags, _SAMPLES, rng)
    undecided = {}
    for name, action in graph.actions.items():
        adverts: Sequence[Advert | None] = adverts_by_action(scenario).get(name, ()) if scenario else ()
        for advert in adverts or [None]:
            samples, narrowed = shared, {}
            if scenario is not None and advert is not None:
                narrowed = _offer_ranges(graph, scenario, advert)
                samples = scatter(graph.usual | narrowed, graph.flags, _OFFER_SAMPLES, rng)
            search = WinSearch(graph, action, graph.box | narrowed)
            if not search.wins_among(samples):
                search.start_against_commonest_rivals(samples)
                undecided[name, advert.name if advert else None] = search
    without_offers = [search for (_, offer), search in undecided.items() if offer is None]
    won = climb_to_wins(graph, without_offers, shared, rng)
    undecided = {key: search for key, search in undecided.items() if search not in won}
    work = max(min(_WORK, _WORK_IN_ALL // max(len(undecided), 1)), _LEAST_WORK)
    return {key: defeat for key, search in undecided.items() if (defeat := search.defeat(work))}


def _offer_ranges(graph: BrainGraph, scenario: Scenario, advert: Advert) -> Box:
    """Return the ranges of the inputs that describe an offer, while it is free and can be reached."""
    item = scenario.items.get(advert.name)
    low, high = (min(max(end, 0.0), LIKING.legal[1]) for end in graph.number(advert.liking).bounds)
    ranges = {FREE: (1.0, 1.0), REACHABLE: (1.0, 1.0), LIKED: (low, high)}
    ranges[NEARNESS] = (0.0 if scenario.distance_penalty else 1.0, 1.0)
    for need in scenario.needs:
        gain = advert.gains.get(need, 0.0)
        ranges[gain_of(need)] = (0.0 if item and item.wear else gain, gain)
    return {Variable("input", name): each for name, each in ranges.items() if name in graph.brain.inputs}


def _is_safety_net(graph: BrainGraph, action: ActionGraph) -> bool:
    """Whether it is a fallback that does not compete, and so is there for timeouts and missing inputs."""
    return action.name == graph.selection.fallback and action.score.bounds[1] <= graph.selection.threshold


def _offer_findings(
    graph: BrainGraph, scenario: Scenario, action: ActionGraph, defeats: _Defeats, flat: Sequence[Finding]
) -> Iterator[Finding]:
    """Yield one finding for the action when all its offers lose, else one for each that does."""
    adverts = adverts_by_action(scenario)[action.name]
    lost = [(each, defeat) for each in adverts if (defeat := defeats.get((action.name, each.name)))]

    def path(advert: Advert) -> KeyPath:
        sections = adverts_by_section(scenario)
        section = next(key for key, table in sections.items() if table.get(advert.name) is advert)
        return section, advert.name

    if len(lost) < len(adverts):
        yield from (_finding(graph, action, defeat, path(each), [each], flat) for each, defeat in lost)
        return
    whole = Defeat()
    for _, each in lost:
        whole.proved &= each.proved
        whole.reasons |= each.reasons
        whole.rivals |= each.rivals
        whole.highest_score = max(whole.highest_score, each.highest_score)
    written_at = None if action.name in scenario.brain.actions else path(adverts[0])
    yield _finding(graph, action, whole, ("actions", action.name), adverts, flat, written_at)


def _finding(
    graph: BrainGraph,
    action: ActionGraph,
    defeat: Defeat,
    path: KeyPath,
    adverts: Sequence[Advert],
    flat: Sequence[Finding],
    written_at: KeyPath | None = None,
) -> Finding:
    cause = None
    if defeat.reasons == {"requires"}:
        why, fix = _explain_requires(graph, graph.brain.actions[action.name].requires, adverts)
    else:
        why, fix = _explain_score(graph, action, defeat, adverts)
        if defeat.highest_score < 1e-3:
            sources = [f"actions.{action.name}", *(f"needs.{need}" for ad in adverts for need in ad.gains)]
            cause = next(
                (each for each in flat if each.where in sources and each.details["value"] == 0), None
            )
    verb = "can never be chosen"
    if not defeat.proved:
        verb = "was never found to win, and can lead by a hair at most"
    return finding_at(
        written_at or path,
        "never-wins",
        f"{path[1]!r} {verb}: {why}.",
        fix,
        where=f"{path[0]}.{path[1]}",
        proved=defeat.proved,
        details={"rivals": list(defeat.rivals)},
        follows=cause,
    )


def _explain_requires(
    graph: BrainGraph, requires: Sequence[Require], adverts: Sequence[Advert]
) -> tuple[str, str]:
    """Return the cause and the fix, for an action that is never eligible."""
    for each in requires:
        if each.input is None or Variable("input", each.input) not in graph.box:
            continue
        low, high = graph.box[Variable("input", each.input)]
        if (isinstance(each.above, float) and each.above >= high) or (
            isinstance(each.below, float) and each.below <= low
        ):
            why = f"it requires {each}, and the range of {each.input} is {format_pair((low, high))}"
            return why, "Write the limit in the input's own units, or widen the input's range."
    own = [str(each) for each in requires if not adverts or each.input not in (FREE, REACHABLE)]
    return f"it requires {join_words(own)}, and that is never so", "Remove or loosen one of its 'requires'."


def _explain_score(
    graph: BrainGraph, action: ActionGraph, defeat: Defeat, adverts: Sequence[Advert]
) -> tuple[str, str]:
    """Return the cause and the fix, for an action that loses on its score or its rank."""
    if adverts and not any(each.gains for each in adverts):
        return "it advertises no gain", "Give it a positive amount under 'gives' or 'advertises'."
    if adverts and all(graph.number(each.liking).bounds[1] <= 0 for each in adverts):
        return "its 'liking' is 0", "Raise that 'liking', which multiplies what it advertises."
    boost = "Raise its 'weight' or what it advertises" if adverts else "Raise its 'weight'"
    if not defeat.rivals:
        allowed = " where its 'requires' hold" if "requires" in defeat.reasons else ""
        if defeat.highest_score < 1e-100:
            fix = "Look for a 'weight' of 0, or for two conditions that exclude each other."
            return f"its score is always 0{allowed}", fix
        most = format_rough(defeat.highest_score)
        why = f"its score{allowed} is at most {most}, and the threshold is {graph.selection.threshold:g}"
        return why, f"{boost}, or lower the brain's 'threshold'."
    rivals = [graph.actions[name] for name in defeat.rivals]
    all_rivals = join_names(defeat.rivals)
    some_rival = f"whenever it is a candidate, {join_names(defeat.rivals, 'or')}"
    if "outscored" not in defeat.reasons:
        rank = max(each.program.top_rank for each in rivals)
        fix = f"Give it 'rank: {rank}', or give {all_rivals} a higher 'rank_from'."
        return f"{some_rival} has a higher rank", fix
    if graph.top > 1:
        why = f"{all_rivals} keep it out of the top {graph.selection.top}"
        return why, f"{boost}, or raise the brain's 'top'."
    fix = f"{boost}, give it a 'rank', or give {all_rivals} a 'cooldown' or a 'requires'."
    if twin := next((each for each in rivals if each.score is action.score), None):
        return f"it always scores the same as {twin.name!r}, and a tie goes to the earlier", fix
    ranks = ", or has a higher rank" if "outranked" in defeat.reasons else ""
    return f"{some_rival} scores at least as much{ranks}", fix


def _lone_agent_finding(name: str) -> Finding:
    message = f"{name!r} can never be chosen: it takes two agents, and there is only one."
    fix = "Add another agent, or make it an activity."
    path, where = ("socials", name), f"actions.{name}"
    return finding_at(path, "never-wins", message, fix, where=where, proved=True, details={"rivals": []})
