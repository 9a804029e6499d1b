"""The statistics of a report, from which both the page and the CSV files are made."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from volition.printable import printable_lines
from volition.report.history import AgentLog, History, TimelineEntry
from volition.world.definition.scenario import adverts_by_section

_DECLINED = ("interrupted: declined", "interrupted: patience")
"""The outcomes of an invitation that was declined or not answered."""


class Share(NamedTuple):
    name: str
    times: int
    share: float
    """Of all the times in its table, from 0 to 1."""
    seconds: float = 0.0


class AgentTables(NamedTuple):
    """One agent's tables."""

    satisfied: list[Share]
    items: list[Share]
    actions: list[Share]
    timeline: list[TimelineEntry]
    unchosen_items: list[str]
    unchosen_actions: list[str]


def agent_tables(history: History, log: AgentLog) -> AgentTables:
    scenario, now = history.world.scenario, history.world.time
    timeline = [
        s if s.end is not None else TimelineEntry(s.action, s.start, s.target, now, "unfinished")
        for s in log.timeline
    ]
    actions: Counter[str] = Counter()
    seconds: dict[str, float] = {}
    for entry in timeline:
        is_declined = entry.action in scenario.socials and entry.outcome in _DECLINED
        name = f"{entry.action} (declined)" if is_declined else entry.action
        actions[name] += 1
        seconds[name] = seconds.get(name, 0.0) + (entry.end or 0.0) - entry.start
    chosen = {entry.action for entry in timeline}
    offered = [*scenario.items, *adverts_by_section(scenario)["chains"]]
    return AgentTables(
        satisfied=_shares({need: log.satisfied[need] for need in scenario.needs}),
        items=_shares(dict(log.items.most_common())),
        actions=[
            each._replace(seconds=round(seconds[each.name], 6))
            for each in _shares(dict(actions.most_common()))
        ],
        timeline=timeline,
        unchosen_items=[name for name in offered if name not in log.chosen],
        unchosen_actions=[name for name in scenario.full_brain.actions if name not in chosen],
    )


def _shares(counts: Mapping[str, int]) -> list[Share]:
    total = sum(counts.values()) or 1
    return [Share(name, times, times / total) for name, times in counts.items()]


def csv_files(history: History) -> Iterator[tuple[str, str]]:
    """Yield each file's name and text."""
    found = {name: agent_tables(history, log) for name, log in history.agents.items()}.items()
    needs = list(history.world.scenario.needs)
    satisfied = ((agent, *share[:3]) for agent, each in found for share in each.satisfied)
    yield "needs_satisfied.csv", _csv(["agent", "need", "times", "share"], satisfied)
    items = ((agent, *share[:3]) for agent, each in found for share in each.items)
    yield "items.csv", _csv(["agent", "item", "times", "share"], items)
    actions = ((agent, *share) for agent, each in found for share in each.actions)
    yield "actions.csv", _csv(["agent", "action", "times", "share", "seconds"], actions)
    levels = ((name, time, *values) for name in history.agents for time, values in history.samples(name))
    yield "needs.csv", _csv(["agent", "time", *needs], levels)
    timeline = ((n, s.start, s.end, s.action, s.target, s.outcome) for n, f in found for s in f.timeline)
    yield "timeline.csv", _csv(["agent", "start", "end", "action", "target", "outcome"], timeline)
    unchosen = [(n, "item", each) for n, f in found for each in f.unchosen_items]
    unchosen += [(n, "action", each) for n, f in found for each in f.unchosen_actions]
    yield "never_chosen.csv", _csv(["agent", "kind", "name"], unchosen)


def csv_mark(text: str) -> bytes:
    """Return a pattern for how this CSV file starts in any run. A spreadsheet would save it otherwise."""
    header = text.partition("\r\n")[0]
    through_time, has_needs, _ = header.partition('"time"')  # The columns after it depend on the scenario.
    start = through_time + has_needs if has_needs else header + "\r\n"
    return b"^" + re.escape(start.encode())


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()  # Excel takes the mark to mean UTF-8.


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    if not isinstance(value, str):
        return value
    # A spreadsheet would run a name that starts like a formula. An apostrophe keeps it text.
    like_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return printable_lines(f"'{value}" if like_formula else value)
