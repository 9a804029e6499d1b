"""Lay out the report's page. The template escapes every name, and the page has no script."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2

from volition.report.clock import clock
from volition.report.history import History, Spell, Story
from volition.report.palette import colours
from volition.report.tables import figures
from volition.world.definition.parts import GO, IDLE, USE
from volition.world.definition.scenario import adverts_by_action

_WIDTH, _HEIGHT = 1000, 150
_MOST_BARS = 1000
_GREY = "#c9ced4"
_TICKS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)


def page(history: History, title: str) -> str:
    world, scenario = history.world, history.world.scenario
    layout = _PageLayout(history)
    agents = [layout.agent(name, story) for name, story in history.stories.items()]
    nobody = {
        key: [
            name
            for name in getattr(agents[0]["figures"], key)
            if all(name in getattr(a["figures"], key) for a in agents)
        ]
        for key in (("unchosen_items", "unchosen_actions") if agents else ())
    }
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["clock"] = clock
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    return template.render(
        title=title,
        world=world,
        start=history.start,
        scenario=scenario,
        agents=agents,
        nobody=nobody,
        items=[each for each in world.snapshot().items.values() if each.at is not None],
        ticks=list(layout.ticks()),
        action_colours=layout.action_colours,
        need_colours=layout.need_colours,
        item_colours=layout.item_colours,
    )


class _PageLayout:
    def __init__(self, history: History) -> None:
        self._history, self._scenario = history, history.world.scenario
        self._span = max(history.world.time - history.start, self._scenario.step)
        self._summary = history.world.summary()["agents"]
        self.action_colours = {GO: "#444c55", USE: "#8a949e", IDLE: _GREY} | colours(
            self._scenario.full_brain.actions
        )
        actions = {name: each.action for name, each in self._scenario.items.items()}
        actions |= {name: each.action for name, each in self._scenario.chains.items()}
        self.item_colours = {name: self.action_colours[action or USE] for name, action in actions.items()}
        self.need_colours = self._need_colours()

    def _need_colours(self) -> dict[str, str]:
        """A need takes the colour of the action that does most for it, so that line and bar go together."""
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
        spare = colours(
            (need for need in scenario.needs if need not in found), skip=len(scenario.full_brain.actions)
        )
        return {need: found.get(need) or spare[need] for need in scenario.needs}

    def _x(self, time: float) -> float:
        return round((time - self._history.start) / self._span * _WIDTH, 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        gap = next((each for each in _TICKS if self._span / each <= 10), 3600 * math.ceil(self._span / 36000))
        for i in range(
            math.ceil(self._history.start / gap), math.floor((self._history.start + self._span) / gap) + 1
        ):
            yield self._x(i * gap), clock(i * gap)

    def agent(self, name: str, story: Story) -> dict[str, Any]:
        found, samples, lines = figures(self._history, story), self._history.samples(name), {}
        for i, (need, (low, high)) in enumerate(
            (key, each.range) for key, each in self._scenario.needs.items()
        ):
            points = (
                f"{self._x(time):g},{_HEIGHT * (high - values[i]) / (high - low):.1f}"
                for time, values in samples
            )
            lines[need] = " ".join(points)
        summary: Mapping[str, Any] | None = self._summary.get(name)
        return {
            "name": name,
            "story": story,
            "summary": summary,
            "figures": found,
            "lines": lines,
            "bars": list(self._bars(found.spells)),
        }

    def _bars(self, spells: Sequence[Spell]) -> Iterator[tuple[float, float, str, str]]:
        """Each bar's x, width, action and caption. Too many to see are merged: a column shows its longest."""
        if len(spells) <= _MOST_BARS:
            for each in spells:
                left, end = self._x(each.start), each.end or 0.0
                words = (f"{clock(each.start)} to {clock(end)}: {each.action}", each.target, each.outcome)
                yield left, round(self._x(end) - left, 1), each.action, ", ".join(filter(None, words))
            return
        for column, group in groupby(spells, key=lambda each: int(self._x(each.start))):
            inside = list(group)
            longest = max(inside, key=lambda each: (each.end or 0.0) - each.start)
            yield (
                column,
                max(round(self._x(inside[-1].end or 0.0) - column, 1), 1),
                longest.action,
                longest.action,
            )
