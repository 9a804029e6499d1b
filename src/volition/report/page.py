"""Lay out the report's page. The template escapes every name, and the page has no script."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2

from volition.printable import printable_lines
from volition.report.clock import duration, moment, round_moments
from volition.report.days import MOST_DAYS, spans_by_day
from volition.report.history import AgentLog, History, TimelineEntry
from volition.report.palette import colours
from volition.report.tables import agent_tables
from volition.world.definition.parts import GO, IDLE, USE
from volition.world.definition.scenario import adverts_by_action
from volition.world.simulation.snapshots import ItemSnapshot

PAGE_MARK = b"""content="default-src 'none'; style-src 'unsafe-inline'">\n<title>"""
"""Near the start of every report, and tells it from other pages."""

_WIDTH, _HEIGHT = 1000, 150
_MOST_BARS, _MOST_LABELS = 1000, 60
_GREYS = {GO: "#444c55", USE: "#8a949e", IDLE: "#c9ced4"}
_TICKS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)


def page(history: History, title: str) -> str:
    world, scenario = history.world, history.world.scenario
    layout = _PageLayout(history)
    agents = [layout.agent(name, log) for name, log in history.agents.items()]
    nobody = {}
    if agents:
        for key in ("unchosen_items", "unchosen_actions"):
            lists = [getattr(agent["tables"], key) for agent in agents]
            nobody[key] = [name for name in lists[0] if all(name in each for each in lists)]
    items = [each for each in world.snapshot().items.values() if each.at is not None]
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["moment"] = partial(moment, world_clock=scenario.clock)
    environment.filters["duration"] = partial(duration, world_clock=scenario.clock)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    html = template.render(
        title=title,
        world=world,
        start=history.start,
        scenario=scenario,
        agents=agents,
        nobody=nobody,
        items=items,
        labelled=_labelled(items, scenario.map.size[0] / 6) if scenario.map else [],
        most_days=MOST_DAYS,
        ticks=layout.ticks(),
        action_colours=layout.action_colours,
        need_colours=layout.need_colours,
        item_colours=layout.item_colours,
    )
    return printable_lines(html)


def _labelled(items: Sequence[ItemSnapshot], spacing: float) -> list[ItemSnapshot]:
    """Return the items to name on the plan. Those of a kind within `spacing` metres share a label."""
    labelled: list[ItemSnapshot] = []
    for item in items if len(items) <= _MOST_LABELS else ():
        others = (each.at for each in labelled if each.name == item.name)
        if all(at and item.at and math.dist(at, item.at) >= spacing for at in others):
            labelled.append(item)
    return labelled


class _PageLayout:
    def __init__(self, history: History) -> None:
        self._history, self._scenario = history, history.world.scenario
        self._span = max(history.world.time - history.start, self._scenario.step)
        self._summary = history.world.summary()["agents"]
        self.action_colours = _GREYS | colours(self._scenario.full_brain.actions)
        actions = {name: each.action for name, each in self._scenario.items.items()}
        actions |= {name: each.action for name, each in self._scenario.chains.items()}
        self.item_colours = {name: self.action_colours[action or USE] for name, action in actions.items()}
        self.need_colours = self._need_colours()

    def _need_colours(self) -> dict[str, str]:
        """Give each need the colour of the action that raises it most, so that line and bar match."""
        scenario = self._scenario
        gains = [
            (gain, need, a.action)
            for each in adverts_by_action(scenario).values()
            for a in each
            for need, gain in a.gains.items()
        ]
        for action, each in scenario.activities.items():
            gains += [
                (each.gives.get(n, 0.0) + each.rates.get(n, 0.0) * each.takes, n, action)
                for n in scenario.needs
            ]
        found: dict[str, str] = {}
        for gain, need, action in sorted(gains, reverse=True):
            if gain > 0 and need not in found and self.action_colours[action] not in found.values():
                found[need] = self.action_colours[action]
        others = [need for need in scenario.needs if need not in found]
        spare = colours(others, skip=len(scenario.full_brain.actions))
        return {need: found.get(need) or spare[need] for need in scenario.needs}

    def _x(self, time: float) -> float:
        return round((time - self._history.start) / self._span * _WIDTH, 1)

    def _moment(self, time: float) -> str:
        return moment(time, self._scenario.clock)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self._x(time), self._moment(time)) for time in self._tick_times()]

    def _tick_times(self) -> list[float]:
        start, end = self._history.start, self._history.start + self._span
        if self._scenario.clock is not None:
            return round_moments(start, end, self._scenario.clock, most=10)
        gap = next((each for each in _TICKS if self._span / each <= 10), 3600 * math.ceil(self._span / 36000))
        return [i * gap for i in range(math.ceil(start / gap), math.floor(end / gap) + 1)]

    def agent(self, name: str, log: AgentLog) -> dict[str, Any]:
        found = agent_tables(self._history, log)
        samples = self._history.samples(name)
        lines = {}
        for i, (need, declared) in enumerate(self._scenario.needs.items()):
            low, high = declared.range
            points = ((time, _HEIGHT * (high - values[i]) / (high - low)) for time, values in samples)
            lines[need] = " ".join(f"{self._x(time):g},{y:.1f}" for time, y in points)
        return {
            "name": name,
            "log": log,
            "summary": self._summary.get(name),
            "tables": found,
            "lines": lines,
            "bars": list(self._bars(found.timeline)),
            "days": spans_by_day(found.timeline, self._scenario.clock) if self._scenario.clock else {},
        }

    def _bars(self, timeline: Sequence[TimelineEntry]) -> Iterator[tuple[float, float, str, str]]:
        """Yield each bar's x, width, action and caption. Of very many, a column shows only its longest."""
        if len(timeline) <= _MOST_BARS:
            for each in timeline:
                left, end = self._x(each.start), each.end or 0.0
                when = f"{self._moment(each.start)} to {self._moment(end)}"
                words = (f"{when}: {each.action}", each.target, each.outcome)
                yield left, round(self._x(end) - left, 1), each.action, ", ".join(filter(None, words))
            return
        for column, group in groupby(timeline, key=lambda each: int(self._x(each.start))):
            inside = list(group)
            longest = max(inside, key=lambda each: (each.end or 0.0) - each.start)
            width = max(round(self._x(inside[-1].end or 0.0) - column, 1), 1)
            yield column, width, longest.action, longest.action
