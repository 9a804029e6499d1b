"""The figures of a report, from which both the page and the CSV files are made."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from volition.report.history import History, Spell, Story
from volition.world.definition.scenario import adverts_by_section


class Share(NamedTuple):
    name: str
    times: int
    share: float
    """Of all the times in its table, from 0 to 1."""
    seconds: float = 0.0


class Figures(NamedTuple):
    """One agent's."""

    satisfied: list[Share]
    items: list[Share]
    actions: list[Share]
    spells: list[Spell]
    unchosen_items: list[str]
    unchosen_actions: list[str]


def figures(history: History, story: Story) -> Figures:
    scenario, now = history.world.scenario, history.world.time
    spells = [
        s if s.end is not None else Spell(s.action, s.start, s.target, now, "unfinished")
        for s in story.spells
    ]
    seconds: dict[str, float] = {}
    for spell in spells:
        seconds[spell.action] = seconds.get(spell.action, 0.0) + (spell.end or 0.0) - spell.start
    actions = Counter(spell.action for spell in spells)
    return Figures(
        satisfied=_shares({need: story.satisfied[need] for need in scenario.needs}),
        items=_shares(dict(story.items.most_common())),
        actions=[
            each._replace(seconds=round(seconds[each.name], 6))
            for each in _shares(dict(actions.most_common()))
        ],
        spells=spells,
        unchosen_items=[
            name
            for name in (*scenario.items, *adverts_by_section(scenario)["chains"])
            if name not in story.chosen
        ],
        unchosen_actions=[name for name in scenario.full_brain.actions if name not in actions],
    )


def _shares(counts: Mapping[str, int]) -> list[Share]:
    total = sum(counts.values()) or 1
    return [Share(name, times, times / total) for name, times in counts.items()]


def csv_files(history: History) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    found = {name: figures(history, story) for name, story in history.stories.items()}.items()
    needs = list(history.world.scenario.needs)
    yield (
        "needs_satisfied.csv",
        _csv(["agent", "need", "times", "share"], ((n, *s[:3]) for n, f in found for s in f.satisfied)),
    )
    yield (
        "items.csv",
        _csv(["agent", "item", "times", "share"], ((n, *s[:3]) for n, f in found for s in f.items)),
    )
    yield (
        "actions.csv",
        _csv(
            ["agent", "action", "times", "share", "seconds"], ((n, *s) for n, f in found for s in f.actions)
        ),
    )
    levels = ((name, time, *values) for name in history.stories for time, values in history.samples(name))
    yield "needs.csv", _csv(["agent", "time", *needs], levels)
    spells = ((n, s.start, s.end, s.action, s.target, s.outcome) for n, f in found for s in f.spells)
    yield "timeline.csv", _csv(["agent", "start", "end", "action", "target", "outcome"], spells)
    unchosen = [(n, "item", each) for n, f in found for each in f.unchosen_items]
    unchosen += [(n, "action", each) for n, f in found for each in f.unchosen_actions]
    yield "never_chosen.csv", _csv(["agent", "kind", "name"], unchosen)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()  # Excel takes the mark to mean UTF-8.


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    # A spreadsheet would run a name that starts like a formula. An apostrophe keeps it text.
    return (
        f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
    )
