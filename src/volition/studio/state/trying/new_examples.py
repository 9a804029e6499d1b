"""Turn a decision that the designer is looking at into an example for the goals.

An example starts from a new mind. One that would be another decision than the one shown is never stored.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from volition.check.case_sources import cases_of_example
from volition.check.cases import Case
from volition.decide.candidate import Candidate
from volition.decide.target_identity import NO_ROW
from volition.errors import UsageError
from volition.model.brain_definition import default_number
from volition.model.example import Example, ExampleStep
from volition.recording.record import Record, grounds_of, situation_of, unforced
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.draft import Version
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.state.trying.mind_setup import TEAM, MindSetup, setup_of
from volition.studio.state.trying.try_inputs import context_of, record_for

_MOST_RUNS = 12
"""How many of a mind's earlier actions an example may replay to reach its state."""
_SET_UP_BY_HAND = (
    "These scores rest on what the mind runs or remembers, and an example starts from a new mind. "
    "Press Clear under Memory and team, or make the example in Run or Debug, which adds the steps "
    "that led here."
)
_OUT_OF_REACH = (
    f"An example would not be this decision. It rests on more than the mind's last {_MOST_RUNS} actions, "
    "or on something that the game passed to decide, such as among. Try from here, and set up a simpler case."
)
_NOT_AT_HAND = (
    "An example has every item at hand and free, and there it {} already. "
    "This decision rests on distances or on what is taken, so set a goal under Tune instead."
)


class NewExample(NamedTuple):
    data: Data
    number: int
    """Its place among the examples, from 1."""
    steps: int
    is_replacement: bool


def example_of_sliders(version: Version, context: Data, setup: MindSetup, candidate: Candidate) -> NewExample:
    """Return an example that chooses the candidate. Raises `UsageError` if the mind's state matters."""
    shown = record_for(version, context, setup)
    example = _step(version, shown, context) | _expectation(version, context, candidate)
    if _standings(version, _last_case(version, example).record) != _standings(version, shown):
        raise UsageError(_SET_UP_BY_HAND)
    return _stored(version, example)


def example_of_record(
    version: Version, log: DecisionLog, number: int, candidate: Candidate, name: str
) -> NewExample:
    """Return an example that chooses the candidate in a recorded decision.

    If the mind's state matters, it has steps: the fewest earlier actions that lead to that state.
    """
    brain, record = version.brain, unforced(log.record(number))
    context = context_of(brain, record)
    shown = (
        record_for(version, context, setup_of(situation_of(record, brain))) if version.scenario else record
    )
    last = _step(version, record, context) | _expectation(version, context, candidate)
    for example in _with_lead_ups(version, log, number, last):
        case = _last_case(version, example)
        if _standings(version, case.record) == _standings(version, shown):
            as_recorded = Case("", record, candidate.action, row=candidate.row)
            if case.holds(case.trace(brain)) and not as_recorded.holds(as_recorded.trace(brain)):
                raise UsageError(_NOT_AT_HAND.format(f"chooses {candidate.action}"))
            return _stored(version, {"name": name, **example})
    raise UsageError(_OUT_OF_REACH)


def _with_lead_ups(version: Version, log: DecisionLog, number: int, last: Data) -> Iterator[Data]:
    """Yield the example alone, and then with one more of the mind's earlier actions each time."""
    yield last
    steps = [_timed(last, log.record(number).now)]
    for earlier in islice(_earlier_runs(version, log, number), _MOST_RUNS):
        steps = [*earlier, *steps]
        yield {"steps": _without_repeats(steps)}


def _earlier_runs(version: Version, log: DecisionLog, number: int) -> Iterator[list[Data]]:
    """Yield the steps of each action that the mind ran before a decision, the latest first."""
    lane, switches = log.lanes[log.minds[number]], log.switches[log.minds[number]]
    while (place := bisect_left(lane, number)) > 0:
        following, last = log.record(number), log.record(lane[place - 1])
        number = lane[place - 1]
        if not last.choice.changed:  # The action began before, though perhaps after a run of the same.
            first_of_action = switches[bisect_right(switches, number) - 1]
            started_at = grounds_of(last).state.started_at
            at_start = 0 if started_at is None else bisect_left(lane, started_at, key=log.times.__getitem__)
            number = min(max(first_of_action, lane[min(at_start, place - 1)]), number)
        first = log.record(number)
        steps = [_timed(_chosen_step(version, first), first.now)]
        if last.choice.action is not None and grounds_of(following).state.action is None:
            then, time = _ending(version, last, following)
            if time != first.now:
                steps.append(_timed(_chosen_step(version, last), time))
            steps[-1]["then"] = then
        yield steps


def _ending(version: Version, last: Record, following: Record) -> tuple[str, float | None]:
    """Return how and when the game ended an action between two decisions, as far as the records tell."""
    grounds, action = grounds_of(following), last.choice.action or ""
    if call := next((each for each in grounds.calls if each.call != "forget"), None):
        return call.call, following.now if call.now is None else call.now
    if action in grounds.state.cooldowns and action in version.brain.actions and following.now is not None:
        cooldown = default_number(version.brain, version.brain.actions[action].cooldown)
        return "finish", min(max(grounds.state.cooldowns[action] - cooldown, last.now or 0.0), following.now)
    return "finish", following.now


def _step(version: Version, record: Record, context: Data) -> Data:
    team = _team_mates(version, setup_of(situation_of(record, version.brain)))
    return {"when": context, **({"team": team} if team else {})}


def _chosen_step(version: Version, record: Record) -> Data:
    """Return a step that expects what a record chose, if the brain still has that."""
    context, (action, target, *_) = context_of(version.brain, record), record.choice
    step = _step(version, record, context)
    if action is None or action not in version.brain.actions:
        return step
    candidate = Candidate(action, target, NO_ROW if target is None else target.row)
    return step | _expectation(version, context, candidate)


def _expectation(version: Version, context: Data, candidate: Candidate) -> Data:
    targets = context.get(version.brain.actions[candidate.action].targets or "", ())
    if candidate.row != NO_ROW and len(targets) > 1:
        return {"choose": candidate.action, "target": targets[candidate.row]["id"]}
    return {"choose": candidate.action}


def _timed(step: Data, time: float | None) -> Data:
    return step if time is None else {"at": round(time, 6), **step}


def _without_repeats(steps: list[Data]) -> list[Data]:
    """Leave out of each step what carries over from the one before."""
    found = steps[:1]
    for before, step in pairwise(steps):
        old, new = before["when"], step["when"]
        when = {name: new.get(name) for name in {**old, **new} if old.get(name) != new.get(name)}
        team = None if step.get("team") == before.get("team") else step.get("team", [])
        found.append(put(put(step, ("when",), when or None), ("team",), team))
    return found


def _last_case(version: Version, example: Data) -> Case:
    steps = [ExampleStep(**step) for step in example.get("steps", ())]
    return cases_of_example(version.definition, "", Example(steps=steps) if steps else Example(**example))[-1]


def _standings(version: Version, record: Record) -> list[tuple[str, int, float | None, str]]:
    """Return each candidate's score with inertia and its verdict, where the best is chosen."""
    candidates = Case("", record, None).trace(version.brain).candidates
    return [
        (each.action, each.row, each.counted and round(each.counted, 6), each.verdict) for each in candidates
    ]


def _stored(version: Version, example: Data) -> NewExample:
    """Add an example, in place of any that chooses in the same situation."""

    def situation(each: Data) -> object:
        *lead_up, last = each.get("steps") or [each]
        return lead_up, last.get("at"), last.get("when"), last.get("team", []), "avoid" in last

    examples = get(version.data, ("goals", "examples"), [])
    others = [each for each in examples if situation(each) != situation(example)]
    data = put(version.data, ("goals", "examples"), [*others, example])
    return NewExample(
        data, len(others) + 1, len(example.get("steps", [example])), len(others) < len(examples)
    )


def _team_mates(version: Version, setup: MindSetup) -> list[Data]:
    """Return team-mates that give the counts. One on a target, or on an action of a tag, counts for both."""
    actions = version.brain.actions
    mates: list[Data] = []
    counts = [(fact, int(count)) for fact, count in setup.facts.items() if fact.field == TEAM]
    for fact, count in sorted(counts, key=lambda each: (not each[0].target, each[0].subject not in actions)):
        meant = {fact.subject, *(name for name, each in actions.items() if fact.subject in each.tags)}
        counted = sum(each["action"] in meant and fact.target in (None, each.get("target")) for each in mates)
        mate = {"action": fact.subject, **({"target": fact.target} if fact.target else {})}
        mates += [dict(mate) for _ in range(count - counted)]
    return mates
