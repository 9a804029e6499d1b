"""`dies`: who died in the runs and of what, with the decisions that led there.

A run replays exactly, so the one with the earliest death is made again to record those decisions.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from volition.check.finding import Finding, finding_at, format_rough, join_names, join_words, label_with_score
from volition.check.need_effects import effect_rates, restorers_of
from volition.check.scenario_runs import CheckedRun, quiet_world
from volition.decide.candidate import Candidate
from volition.decide.input_reader import Readings
from volition.decide.mind_state import Choice
from volition.decide.situation import Situation
from volition.explain.trace import explain
from volition.mind.brain_and_mind import core_of
from volition.report.clock import exact_moment
from volition.world.definition.scenario import Scenario
from volition.world.simulation.snapshots import Event
from volition.world.simulation.world import state_of

_DECISIONS = 5

_FIXES = {
    "chosen": "Have {action} chosen earlier or restore more, or let {need} fall more slowly.",
    "threshold": "Raise the score of {action} when {need} is low, or lower the brain's 'threshold'.",
    "cooling_down": "Shorten the 'cooldown' of {action}, or let it restore more.",
    "requires": "Loosen the 'requires' of {action}, "
    "or see that what it uses is free, open, in stock and can be reached.",
    "no_targets": "Put something that restores {need} where agents can see it, or raise 'sight'.",
    "missing": "A run supplies only needs, and {action} reads another input. Make that a need, or drop it.",
    "outranked": "Give {action} a 'rank' as high as its rivals', with a 'rank_from' that it reaches in time.",
}
_OUTSCORED = "Raise the score of {action} when {need} is low, or give it a 'rank' with a 'rank_from'."


class _LateDecision(NamedTuple):
    time: float
    level: float
    chosen: Candidate | None
    remedy: Candidate | None
    """The candidate that restores the need and came nearest to being chosen."""


def deaths(scenario: Scenario, runs: Sequence[CheckedRun], earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yield one finding for each need that killed."""
    by_need: dict[str, list[tuple[CheckedRun, Event]]] = {}
    seen = [(run, death) for run in runs for death in run.deaths]
    for run, death in sorted(seen, key=lambda each: each[1].time):
        by_need.setdefault(death.need or "", []).append((run, death))
    for need, occurrences in by_need.items():
        run, death = occurrences[0]
        cause = next((e for e in earlier if (e.code, e.where) == ("unmet-need", f"needs.{need}")), None)
        decisions = _last_decisions(scenario, run, death)
        agents = list(dict.fromkeys(each.agent for _, each in occurrences))
        message = f"{death.agent!r} dies of {need!r} at {exact_moment(death.time, scenario.clock)}"
        if len(runs) > 1:
            message += f" on seed {run.seed}"
        if len(occurrences) > 1:
            lives = len(runs) * len(scenario.agents)
            message += f". It kills {join_names(agents)}: {len(occurrences)} of {lives} lives"
        yield finding_at(
            ("agents", death.agent),
            "dies",
            f"{message}.",
            _fix(need, decisions) + _effects_hint(scenario, need),
            proved=False,
            evidence=tuple(_describe(scenario, need, each) for each in decisions),
            details={"need": need, "died_at": death.time, "seed": run.seed, "agents": agents},
            follows=cause,
        )


def _last_decisions(scenario: Scenario, run: CheckedRun, death: Event) -> list[_LateDecision]:
    """Return the last few decisions that started something, and the very last, which may have idled."""
    need = death.need or ""
    times = [each.time for each in run.starts[death.agent][-_DECISIONS:]]
    world = quiet_world(scenario, run.seed)
    recorded: list[tuple[Situation, float]] = []

    def listen(situation: Situation, readings: Readings, choice: Choice, row: int) -> None:
        if recorded and recorded[-1][0].now not in times:
            recorded.pop()
        recorded.append((situation, world.needs(death.agent)[need]))

    world.step(round(times[0] / scenario.step))
    core_of(world.mind(death.agent)).listener = listen
    world.step(round((death.time - world.time) / scenario.step))
    restorers = restorers_of(scenario, need)
    offers = {each.name for each in restorers if each.section in ("items", "chains")}
    actions = {each.action for each in restorers if each.action}

    def restores(candidate: Candidate) -> bool:
        if candidate.action not in actions:
            return False
        if candidate.target is None or candidate.action in scenario.socials:
            return True
        placed = state_of(world).market.items.get(candidate.target["id"])
        return (candidate.target["id"] if placed is None else placed.name) in offers

    decisions = []
    for situation, level in recorded[-_DECISIONS:]:
        trace = explain(situation)
        remedy = next(filter(restores, trace.ranked()), None)
        decisions.append(_LateDecision(trace.now or 0.0, level, trace.chosen, remedy))
    return decisions


def _describe(scenario: Scenario, need: str, decision: _LateDecision) -> str:
    time, level, chosen, remedy = decision
    did = "idled" if chosen is None else f"chose {label_with_score(chosen)}"
    if remedy is not None:
        did += (
            ", which restores it" if remedy is chosen else f"; {label_with_score(remedy)} lost: {remedy.why}"
        )
    return f"at {exact_moment(time, scenario.clock)}, {need} {format_rough(level)}: {did}"


def _effects_hint(scenario: Scenario, need: str) -> str:
    """Return a sentence, with a space before it, on when effects lower the need, if any do."""
    conditional = [each for each in scenario.needs[need].effects if each.when]
    rates = zip(conditional, effect_rates(scenario, need, {}), strict=True)
    causes = [" and ".join(map(str, each.when)) for each, rate in rates if rate < 0]
    return f" Its effects lower it while {join_words(causes, 'or')}." if causes else ""


def _fix(need: str, decisions: Collection[_LateDecision]) -> str:
    """Return a fix for the last decision, unless that chose the remedy and most before it did not."""
    remedies = [each.remedy for each in decisions if each.remedy is not None]
    if not remedies:
        return f"Let {need!r} start higher or be spent more slowly, or add something that restores it."
    lost = [each for each in remedies if each.verdict != "chosen"]
    last = lost[-1] if 2 * len(lost) > len(remedies) else remedies[-1]
    return _FIXES.get(last.verdict, _OUTSCORED).format(action=repr(last.action), need=repr(need))
