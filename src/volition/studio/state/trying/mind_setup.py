"""What the mind of the Try tab is running, what it remembers, and what its team is doing."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from volition.decide.memory import Cells, Memory, RememberedTarget
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW, TargetKey, id_of, lookup_key
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import actions_meant, memory_read_by
from volition.model.brain_definition import BrainDefinition, once_per_brain
from volition.model.memory_inputs import ENDINGS, STOPS, Cell
from volition.recording.grounds import RecordedValues
from volition.recording.record import Record, grounds_of, situation_of, with_grounds

TEAM = "team"
STOPPED = "stopped"


class Fact(NamedTuple):
    """One number of the memory or the team: seconds since a time in a `Cell`, or a count."""

    field: str
    """That of a `Cell`, or `TEAM`."""
    subject: str
    """An action. For the team, it may be a tag."""
    target: str | None = None
    """A target's label, as `target_labels` gives it."""

    @property
    def cell(self) -> Cell:
        return Cell(self.field, self.subject)


@dataclass(frozen=True)
class MindSetup:
    """The default is a new mind with no team."""

    running: tuple[str, str | None] | None = None
    """An action, and its target's label."""
    elapsed: float = 0.0
    last: str | None = None
    """The action that stopped most recently."""
    facts: Mapping[Fact, float] = field(default_factory=dict)
    """A time that is left out is never, and a count 0."""
    cooldowns: Mapping[str, float] = field(default_factory=dict)
    """The seconds that are left, by action."""
    lingering: tuple[str, str | None] | None = None
    """The action that has finished and keeps its inertia, and its target's label."""
    rank: int = 0
    """That of the running action when it started."""

    def with_fact(self, fact: Fact, value: float | None) -> MindSetup:
        facts = {key: each for key, each in self.facts.items() if key != fact}
        return dataclasses.replace(self, facts=facts if value is None else {**facts, fact: value})

    def value_of(self, fact: Fact) -> float | None:
        """Return a fact's number, or None if it has none. Each way of ending is a stop too."""
        fields = (STOPPED, *ENDINGS) if fact.field == STOPPED else (fact.field,)
        given = (self.facts.get(fact._replace(field=each)) for each in fields)
        return min((each for each in given if each is not None), default=None)


@once_per_brain
def depends_on_the_past(brain: BrainDefinition) -> bool:
    """Return whether what a mind has done, or its team is doing, can change what it chooses."""
    return any(
        action.starts_if or action.inertia or action.hold or action.cooldown or memory_read_by(brain, name)
        for name, action in brain.actions.items()
    )


def reads_last(brain: BrainDefinition) -> bool:
    return any(read.kind == "last" for name in brain.actions for read in memory_read_by(brain, name))


def default_label(list_name: str, row: int) -> str:
    """Return what the studio calls a target that has no id."""
    return f"{list_name} {row + 1}"


def target_label(situation: Situation, list_name: str, row: int) -> str:
    id = id_of(situation.view.targets(list_name)[row])
    return default_label(list_name, row) if id is None else str(id)


def target_labels(situation: Situation, action: str) -> Mapping[str | None, TargetKey | None]:
    """Return the key of each of an action's targets, by its label. An action without has only None."""
    among = situation.brain.actions[action].targets
    if among is None:
        return {None: None}
    rows = enumerate(situation.view.targets(among))
    return {target_label(situation, among, row): TargetKey.of(each, row) for row, each in rows}


def facts_read(situation: Situation) -> dict[Fact, TargetKey | None]:
    """Return each fact that the brain reads in a situation, with the key of its target."""
    brain = situation.brain

    def found() -> Iterator[tuple[Fact, TargetKey | None]]:
        for name in brain.actions:
            for read in memory_read_by(brain, name):
                cells = [] if read.kind == "last" else read.cells(actions_meant(brain, read, name))
                subjects = [(TEAM, read.subject or name)] if read.kind == TEAM else cells
                targets = target_labels(situation, name) if read.of_target else {None: None}
                for label, key in targets.items():
                    yield from ((Fact(*each, label), key) for each in subjects)

    return dict(found())


def with_setup(record: Record, brain: Brain, setup: MindSetup) -> Record:
    """Return the record of a new mind, with that mind set up. What the brain does not read is passed over."""
    situation, grounds = situation_of(record, brain), grounds_of(record)
    given = {fact: key for fact, key in facts_read(situation).items() if setup.value_of(fact) is not None}

    def with_team(values: RecordedValues, id: object) -> RecordedValues:
        facts = (fact for fact, key in given.items() if fact.field == TEAM and (key and key.id) == id)
        return values._replace(team={fact.subject: int(setup.facts[fact]) for fact in facts})

    lists = {
        name: (targets, [with_team(values, target.id) for target, values in zip(targets, rows, strict=True)])
        for name, (targets, rows) in grounds.lists.items()
    }
    state, now = grounds.state.copy(), record.now or 0.0
    state.memory = _memory(setup, given, now)
    state.cooldowns = {name: now + left for name, left in setup.cooldowns.items() if name in brain.actions}
    if (running := _with_key(situation, setup.running)) is not None:
        (state.action, state.target), state.started_at, state.rank = running, now - setup.elapsed, setup.rank
    state.lingering = _with_key(situation, setup.lingering)
    return with_grounds(record, own=with_team(grounds.own, None), lists=lists, state=state)


def _with_key(
    situation: Situation, candidate: tuple[str, str | None] | None
) -> tuple[str, TargetKey | None] | None:
    """Return an action and its target's key, if the situation has the candidate of that label."""
    if candidate is None or candidate[0] not in situation.brain.actions:
        return None
    action, label = candidate
    targets = target_labels(situation, action)
    return (action, targets[label]) if label in targets else None


def _with_label(
    situation: Situation, action: str | None, key: TargetKey | None
) -> tuple[str, str | None] | None:
    if (place := situation.locate(action, key)) is None:
        return None
    labels = target_labels(situation, place[0]).items()
    return place[0], next((each for each, key in labels if (key.row if key else NO_ROW) == place[1]), None)


def _memory(setup: MindSetup, facts: Mapping[Fact, TargetKey | None], now: float) -> Memory:
    own = {} if setup.last is None else {STOPS: 1.0, Cell("order", setup.last): 1.0}
    of_targets: dict[object, dict[Cell, float]] = {}
    for fact, key in facts.items():
        if fact.field != TEAM and (value := setup.value_of(fact)) is not None:
            cells = own if key is None else of_targets.setdefault(key.id, {})
            cells[fact.cell] = now - value if fact.cell.is_time else value

    def latest(id: object) -> float:
        return max((value for cell, value in of_targets[id].items() if cell.is_time), default=-math.inf)

    remembered = (RememberedTarget(id, of_targets[id]) for id in sorted(of_targets, key=latest))
    return Memory(own, {lookup_key(TargetKey(each.id)): each for each in remembered})


def seconds_between(earlier: float, later: float) -> float:
    """Return the difference of two game times, which is never below 0."""
    return max(later - earlier, 0.0)


def last_stopped(cells: Cells) -> str | None:
    """Return the action that stopped most recently, if a mind's cells tell."""
    orders = ((cell.action, value) for cell, value in cells.items() if cell.field == "order")
    return next((action for action, value in orders if value == cells.get(STOPS)), None)


def setup_of(situation: Situation) -> MindSetup:
    """Return what the situation's mind runs, its cooldowns, and what its brain reads of memory and team."""
    state, now = situation.state, situation.now or 0.0
    facts = {}
    for fact, key in facts_read(situation).items():
        cells = state.memory.cells if key is None else state.memory.of_target(key)
        if fact.field == TEAM:
            if count := state.team and state.team.others(fact.subject, key):
                facts[fact] = float(count)
        elif fact.cell in cells:
            facts[fact] = seconds_between(cells[fact.cell], now) if fact.cell.is_time else cells[fact.cell]
    running = _with_label(situation, state.active, state.target)
    return MindSetup(
        running=running,
        elapsed=seconds_between(state.started_at, now) if running and state.started_at is not None else 0.0,
        last=last_stopped(state.memory.cells),
        facts=facts,
        cooldowns={name: end - now for name, end in state.cooldowns.items() if state.is_cooling(name, now)},
        lingering=state.lingering and _with_label(situation, *state.lingering),
        rank=state.rank if running else 0,
    )
