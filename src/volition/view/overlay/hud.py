"""Arrange all the panels in the window, with the bar of keys, the help and any notices."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from volition.report.clock import moment
from volition.view import theme
from volition.view.overlay import dashboard, panels
from volition.view.overlay.cards import Card, PlacedCard, measure, wrapped
from volition.view.overlay.panels import GAP
from volition.view.playback import Playback
from volition.view.scene.daylight import darkness
from volition.view.theme import FAINT, PANEL, Palette
from volition.world.definition.map import Area
from volition.world.navigation.floor import Point
from volition.world.simulation.world import state_of

_BAR_HEIGHT, _SIDE_WIDTH = 36, 290
_MOON = "#cdd8f5"
KEYS = (
    ("Click", "select a character, then order"),
    ("", "it to an item or the floor"),
    ("C", "cancel its orders"),
    ("Tab", "select the next"),
    ("Esc", "select nobody"),
    ("1 to 9", "follow a character"),
    ("F", "follow the selected one"),
    ("0", "overview"),
    ("Drag", "orbit (or the arrow keys)"),
    ("Right drag", "pan"),
    ("Wheel", "zoom (or Z and X)"),
    ("Space", "pause"),
    (".", "single step"),
    ("+  -", "faster, slower"),
    ("L", "label every item"),
    ("R", "restart"),
    ("H", "this help"),
    ("Q", "quit"),
)
_HINTS = (
    ("Space", "pause"),
    (".", "step"),
    ("+  -", "speed"),
    ("1 to 9", "follow"),
    ("0", "overview"),
    ("H", "help"),
)


class Notice(NamedTuple):
    heading: str
    lines: tuple[str, ...] = ()
    colour: str = theme.ALARM


class Hud:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self.title, self.help = playback.reloader.path.stem, False
        self.draft: str | None = None
        """The run's name while it is being typed."""
        self.name_field: Area | None = None
        self._last: tuple[object, object, tuple[list[PlacedCard], Area]] | None = None

    def arrange(
        self, size: Point, palette: Palette, following: str | None, notices: list[Notice]
    ) -> tuple[list[PlacedCard], Area]:
        """Return the cards, and the area that they leave for the scene. Both are cached between frames."""
        playback = self._playback
        state = (playback.selected, playback.paused, playback.speed, self.title, self.draft, self.help)
        inputs = (size, palette, following, notices, state)
        if self._last is None or self._last[0] is not playback.snapshot or self._last[1] != inputs:
            self._last = playback.snapshot, inputs, self._arrange(size, palette, following, notices)
        return self._last[2]

    def _arrange(
        self, size: Point, palette: Palette, following: str | None, notices: list[Notice]
    ) -> tuple[list[PlacedCard], Area]:
        playback, (width, height), top = self._playback, size, _BAR_HEIGHT + GAP
        agents = playback.snapshot.agents
        mapless = playback.world.scenario.map is None
        is_solo = mapless and len(agents) == 1
        row = [] if is_solo else panels.characters(playback, palette, width, height - GAP)
        shown = [PlacedCard("bar", self._bar(width, following, len(agents) - len(row) if row else 0), 0, 0)]
        bottom, side = (row[0].y if row else height) - GAP, width - _SIDE_WIDTH - GAP
        self.name_field = None
        keys = PlacedCard("help", _help(bottom - top), side, top)
        if mapless and agents:
            wide = max(round(width * 0.55), 620)
            shown += self._dashboard(playback.selected or next(iter(agents)), palette, wide, bottom)
            room = (wide + 3 * GAP, top, width - wide - 4 * GAP, bottom - top)
            if self.help:
                shown.append(keys)
        else:
            room = (GAP, top, side - 2 * GAP, bottom - top)
            if playback.selected is None or self.help:
                shown.append(keys)
            else:
                card = panels.inspector(playback, palette, playback.selected, _SIDE_WIDTH, bottom - top)
                shown.append(PlacedCard("inspector", card, side, top))
        y = float(top)
        notice_width = room[2] - (_SIDE_WIDTH + GAP) if mapless and self.help else room[2]
        for i, notice in enumerate([*notices, *self._deaths()]):
            card = _notice(notice, notice_width)
            if y + card.height <= bottom:
                shown.append(PlacedCard(("notice", i), card, room[0], y))
                y += card.height + GAP
        return shown + row, room

    def _dashboard(self, name: str, palette: Palette, width: float, bottom: float) -> list[PlacedCard]:
        playback, top = self._playback, _BAR_HEIGHT + GAP
        agent = playback.snapshot.agents[name]
        editing = self.draft is not None
        title = self.title if self.draft is None else self.draft
        header = dashboard.header(title, editing, agent, playback.snapshot, palette, width)
        shown = [PlacedCard("header", header, GAP, top)]
        self.name_field = (GAP + 12, top + 32, dashboard.name_room(width), 34)
        top += dashboard.HEADER + GAP
        cause = state_of(playback.world).characters[name].state.cause
        shown += dashboard.needs(agent, cause, top, width, max((bottom - top) * 0.62, 160))
        y = shown[-1].y + shown[-1].card.height + GAP
        if bottom - y >= 92:
            card = panels.inspector(playback, palette, name, width, bottom - y)
            shown.append(PlacedCard("inspector", card, GAP, y))
        return shown

    def _bar(self, width: float, following: str | None, unlisted: int) -> Card:
        playback = self._playback
        card = Card(width, _BAR_HEIGHT, PANEL, 0)
        x = 14 + card.text(14, 18, self.title, 16, bold=True, room=150) + 16
        time = moment(playback.snapshot.time, playback.world.scenario.clock).capitalize()
        if playback.snapshot.hour is not None:
            x += _sun_or_moon(card, x, playback.snapshot.hour) + 8
        card.text(x, 18, time, 16)
        x += 9 * len(time) + 12
        state = "paused" if playback.paused else ""
        if playback.world.over:
            state = "ended"
        pace = f"{state}  {playback.speed:g}\N{MULTIPLICATION SIGN}".strip()
        x += card.text(x, 18, pace, 14, theme.WARN if state else theme.GOOD, bold=True) + 16
        x += card.text(x, 18, f"following {following}" if following else "overview", 13, FAINT, room=150) + 16
        if unlisted:
            x += card.text(x, 18, f"Tab for {unlisted} more", 13, FAINT)
        right = width - 14
        for key, does in reversed(_HINTS):
            if right - measure(does, 12) - measure(key, 12, True) - 30 > x:
                right -= card.text(right, 18, does, 12, FAINT, align=1) + 6
                right -= _key(card, right, 18, key) + 14
        return card

    def _deaths(self) -> list[Notice]:
        world = self._playback.world
        dead = [each.state for each in state_of(world).characters.values() if each.state.died_at is not None]
        lines = [
            f"{agent.name} died of {agent.cause} at {moment(agent.died_at or 0, world.scenario.clock)}"
            + (f", during {agent.last_action}." if agent.last_action else ".")
            for agent in sorted(dead, key=lambda agent: -(agent.died_at or 0))
        ]
        advice = ["Press R to start again, with any changes that you have saved."] if world.over else []
        return [Notice(lines[0], (*lines[1:3], *advice))] if lines else []


def _sun_or_moon(card: Card, x: float, hour: float) -> float:
    """Draw a disc by day and a crescent at night, and return its width."""
    is_night = darkness(hour) > 0.5
    card.box(x, 10, 16, 16, _MOON if is_night else theme.WARN, 8)
    if is_night:
        card.box(x + 5, 8, 14, 14, PANEL, 7)
    return 16


def _key(card: Card, right: float, y: float, key: str) -> float:
    width = max(measure(key, 12, True) + 12, 20)
    card.box(right - width, y - 9, width, 18, theme.TRACK, 4)
    card.text(right - width / 2, y, key, 12, bold=True, align=0.5)
    return width


@cache
def _help(limit: float) -> Card:
    row = max(min((limit - 74) // len(KEYS), 23), 18)
    card = Card(_SIDE_WIDTH, min(74 + row * len(KEYS), limit), PANEL)
    card.text(14, 20, "Controls", 15, bold=True)
    for i, (key, does) in enumerate(KEYS):
        if (y := 48 + row * i) + 12 < card.height:
            card.text(96, y, does, 13, "#c2ccd9")
            if key:
                _key(card, 86, y, key)
    if card.height >= 74 + row * len(KEYS):
        card.text(14, card.height - 18, "Save the file to change the running game.", 13, theme.GOOD)
    return card


def _notice(notice: Notice, limit: float) -> Card:
    lines = [each for line in notice.lines for each in wrapped(line, 14, limit - 28)]
    if len(lines) > 7:
        lines[6:] = ["…"]
    width = max([measure(notice.heading, 15, True), *(measure(line, 14) for line in lines)]) + 29
    card = Card(min(width, limit), 38 + 20 * len(lines), notice.colour, 8)
    card.text(14, 19, notice.heading, 15, bold=True, room=card.width - 27)
    for i, line in enumerate(lines):
        card.text(14, 41 + 20 * i, line, 14, room=card.width - 27)
    return card
