"""How an edited scenario differs from the saved one: in what a replay cannot show, and in their runs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from volition.studio.state.data_paths import get, put
from volition.studio.state.draft import Version
from volition.studio.state.editing.edits import NOUNS
from volition.studio.state.editing.mentions import mentions
from volition.studio.state.timelines.runs import StudioRun
from volition.world.simulation.snapshots import Event

_SEEN_BY_A_REPLAY = ("brain", "goals", "ignore")


def world_edits(saved: Version, edited: Version) -> list[str]:
    """Return the changed parts that a record has as they were, such as an item. A replay is blind to them."""

    def changed() -> Iterator[str]:
        for key in {**saved.data, **edited.data}:
            old, new = saved.data.get(key), edited.data.get(key)
            if key in _SEEN_BY_A_REPLAY or old == new:
                continue
            if key not in NOUNS:
                yield f"the {key.replace('_', ' ')}"
                continue
            for name in {**(old or {}), **(new or {})}:
                if put(get(old, (name,)), ("urgency",), None) != put(get(new, (name,)), ("urgency",), None):
                    yield name
        for name, param in edited.brain.params.items():
            if param != saved.brain.params.get(name, param):
                paths = (each.path for each in mentions(edited.data, "params", name))
                if any(
                    path[0] not in (*_SEEN_BY_A_REPLAY, "agents") and "urgency" not in path for path in paths
                ):
                    yield name

    return list(changed()) if saved.scenario and edited.scenario else []


class Parting(NamedTuple):
    """The first thing that an agent begins in one run and not in the other. None is nothing more."""

    time: float
    agent: str
    saved: Event | None
    edited: Event | None


def first_parting(saved: StudioRun, edited: StudioRun) -> Parting | None:
    """Return where two runs part, or None if all agents begin the same things at the same times."""

    def starts(run: StudioRun, agent: str) -> list[Event]:
        activity = run.observed.activities.get(agent)
        return [each.started for each in activity.attempts] if activity else []

    def key(event: Event | None) -> object:
        return event and (event.time, event.action, event.item, event.partner)

    partings = []
    for agent in {**saved.summaries, **edited.summaries}:
        pairs = zip_longest(starts(saved, agent), starts(edited, agent))
        if pair := next((each for each in pairs if key(each[0]) != key(each[1])), None):
            partings.append(Parting(min(each.time for each in pair if each), agent, *pair))
    return min(partings, key=lambda each: each.time, default=None)
