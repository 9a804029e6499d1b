"""Turn a decision that the designer is looking at into an example for the goals."""

from __future__ import annotations

from volition.decide.candidate import Candidate
from volition.decide.target_identity import NO_ROW
from volition.errors import UsageError
from volition.recording.record import Record, situation_of
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.draft import Version
from volition.studio.state.trying.mind_setup import TEAM, MindSetup, setup_of
from volition.studio.state.trying.try_inputs import record_for

_RESTS_ON_MEMORY = (
    "These scores rest on what the mind remembers or is running, and an example starts from a new mind. "
    "Clear the memory under Try, or write an example with steps in the file."
)


def with_example(version: Version, context: Data, setup: MindSetup, candidate: Candidate) -> Data:
    """Add an example that chooses the candidate, in place of any that chooses in the same situation.

    Raises `UsageError` if the memory matters to the scores, as the example would then say something else.
    """
    as_shown = record_for(version, context, setup)
    team = _team_mates(version, setup_of(situation_of(as_shown, version.brain)))  # Only what is still read.
    as_stored = record_for(version, context, team=team)
    if _scores(version, as_shown) != _scores(version, as_stored):
        raise UsageError(_RESTS_ON_MEMORY)
    example: Data = {"when": context, **({"team": team} if team else {}), "choose": candidate.action}
    targets = context.get(version.brain.actions[candidate.action].targets or "", ())
    if candidate.row != NO_ROW and len(targets) > 1:
        example["target"] = targets[candidate.row]["id"]
    others = [
        each
        for each in get(version.data, ("goals", "examples"), ())
        if "avoid" in each or (each.get("when"), each.get("team", [])) != (context, team)
    ]
    return dict(put(version.data, ("goals", "examples"), [*others, example]))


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


def _scores(version: Version, record: Record) -> list[tuple[float | None, bool]]:
    """Return each candidate's score without inertia, and whether a precondition leaves it out."""
    return [(each.score, each.verdict == "requires") for each in record.replay(version.brain).candidates]
