"""`never-wins`: actions, and offers of an action, that cannot be chosen. The proof is in `prover`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from volition.check.finding import Finding, finding_at, format_rough, join_names, join_words
from volition.check.prover.any_state import AnyState
from volition.check.prover.brain_graph import ActionGraph, BrainGraph
from volition.check.prover.defeats import Defeats, Entrant, find_defeats
from volition.check.prover.win_search import Defeat
from volition.check.rules.impossible_preconditions import explain_ineligible
from volition.errors import KeyPath
from volition.model.action_reads import actions_meant, memory_read_by
from volition.world.definition.adverts import Advert
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section


def never_winning(
    graph: BrainGraph[AnyState],
    scenario: Scenario | None,
    flat: Sequence[Finding],
    started_by_game: Collection[str],
    seed: int,
) -> Iterator[Finding]:
    """Yield the findings and the notes. `flat` are the flat curves, one of which may be the cause.

    The actions in `started_by_game` may run without winning.
    """
    defeats = find_defeats(graph, scenario, started_by_game, seed)
    for name, action in graph.actions.items():
        if scenario is None or name not in adverts_by_action(scenario):
            if (defeat := defeats.lost.get(Entrant(name))) and not _is_safety_net(graph, action):
                yield _finding(graph, action, defeat, ("actions", name), [], flat)
        elif name in scenario.socials and len(scenario.agents) == 1:
            yield _lone_agent_finding(name)
        else:
            yield from _offer_findings(graph, scenario, action, defeats, flat)
    for name, offer in defeats.unknown:
        if name not in graph.actions or not _is_safety_net(graph, graph.actions[name]):
            yield _unknown_note(name, offer)


def _is_safety_net(graph: BrainGraph[AnyState], action: ActionGraph) -> bool:
    """Whether it is a fallback that does not compete, and so is there for timeouts and missing inputs."""
    return action.name == graph.selection.fallback and action.score.bounds[1] <= graph.selection.threshold


def _offer_findings(
    graph: BrainGraph[AnyState],
    scenario: Scenario,
    action: ActionGraph,
    defeats: Defeats,
    flat: Sequence[Finding],
) -> Iterator[Finding]:
    """Yield one finding for the action when all its offers lose, else one for each that does."""
    adverts = adverts_by_action(scenario)[action.name]
    lost = [
        (each, defeat) for each in adverts if (defeat := defeats.lost.get(Entrant(action.name, each.name)))
    ]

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
        whole.awaited = list(dict.fromkeys([*whole.awaited, *each.awaited]))
        whole.highest_score = max(whole.highest_score, each.highest_score)
    written_at = None if action.name in scenario.brain.actions else path(adverts[0])
    yield _finding(graph, action, whole, ("actions", action.name), adverts, flat, written_at)


def _finding(
    graph: BrainGraph[AnyState],
    action: ActionGraph,
    defeat: Defeat,
    path: KeyPath,
    adverts: Sequence[Advert],
    flat: Sequence[Finding],
    written_at: KeyPath | None = None,
) -> Finding:
    cause = None
    if defeat.reasons == {"requires"}:
        never_run = [action.name, *defeat.awaited]
        why, fix = explain_ineligible(graph.variables, action.name, never_run, has_offers=bool(adverts))
    else:
        why, fix = _explain_score(graph, action, defeat, adverts)
        if defeat.highest_score < 1e-3:
            sources = [f"actions.{action.name}", *(f"needs.{need}" for ad in adverts for need in ad.gains)]
            cause = next(
                (each for each in flat if each.where in sources and each.details["value"] == 0), None
            )
    if defeat.awaited:
        runs = "runs" if len(defeat.awaited) == 1 else "run"
        why += f". It waits for {join_names(defeat.awaited)}, which never {runs}"
        awaited = join_names(defeat.awaited, "or")
        fix = f"Give {awaited} a way to start. If the game starts it, add its never-wins to 'ignore'."
    elif cause is None and (hint := _own_past_hint(graph, action.name)):
        fix += hint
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
        details={"rivals": list(defeat.rivals)}
        | ({"awaits": list(defeat.awaited)} if defeat.awaited else {}),
        follows=cause,
    )


def _own_past_hint(graph: BrainGraph[AnyState], name: str) -> str:
    """Return a sentence, with a space before it, on what an action reads of its own runs before the first."""
    values = {
        read.name: "infinite" if read.is_seconds and read.kind != "elapsed" else "0"
        for read in memory_read_by(graph.brain, name)
        if read.kind != "team" and actions_meant(graph.brain, read, name) == (name,)
    }
    facts = join_words(f"{read} is {value}" for read, value in values.items())
    return f" Until it has run, {facts}." if facts else ""


def _explain_score(
    graph: BrainGraph[AnyState], action: ActionGraph, defeat: Defeat, adverts: Sequence[Advert]
) -> tuple[str, str]:
    """Return the cause and the fix, for an action that loses on its score or its rank."""
    if adverts and not any(each.gains for each in adverts):
        return "it advertises no gain", "Give it a positive amount under 'gives' or 'advertises'."
    if adverts and all(graph.variables.number(each.liking).bounds[1] <= 0 for each in adverts):
        return "its 'liking' is 0", "Raise that 'liking', which multiplies what it advertises."
    boost = "Raise its 'weight' or what it advertises" if adverts else "Raise its 'weight'"
    if not defeat.rivals:
        allowed = ""
        if "requires" in defeat.reasons:
            is_plain = (
                graph.brain.actions[action.name].requires and not graph.brain.actions[action.name].starts_if
            )
            allowed = " where its 'requires' hold" if is_plain else " where it may start"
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


def _unknown_note(name: str, offer: str | None) -> Finding:
    which = f"{name!r}" if offer is None else f"{name!r} on {offer!r}"
    message = f"no win was found for {which}, and no proof that it has none."
    fix = f"If you have seen it win, add never-wins:actions.{name} to 'ignore'."
    return finding_at(("actions", name), "never-wins", message, fix, proved=False, is_note=True)


def _lone_agent_finding(name: str) -> Finding:
    message = f"{name!r} can never be chosen: it takes two agents, and there is only one."
    fix = "Add another agent, or make it an activity."
    path, where = ("socials", name), f"actions.{name}"
    return finding_at(path, "never-wins", message, fix, where=where, proved=True, details={"rivals": []})
