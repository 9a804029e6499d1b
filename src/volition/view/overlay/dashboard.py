"""The screen of a scenario with no map: a header for the run, and a panel for each need."""

from __future__ import annotations

import math

from volition.report.clock import clock, time_of_day
from volition.view import theme
from volition.view.overlay.cards import Card, PlacedCard, measure
from volition.view.overlay.panels import GAP, activity
from volition.view.theme import FAINT, PANEL, RAISED, Palette
from volition.world.simulation.snapshots import AgentSnapshot, NeedSnapshot, Snapshot

HEADER = 76
_TALLEST, _LOWEST = 160, 70


def header(
    title: str, editing: bool, agent: AgentSnapshot, now: Snapshot, palette: Palette, width: float
) -> Card:
    card, name_width = Card(width, HEADER, PANEL), name_room(width)
    card.text(16, 18, "Type a name, then press Enter" if editing else "Run (click to rename)", 12, FAINT)
    card.box(12, 32, name_width, 34, theme.TEXT if editing else theme.TRACK, 7)
    card.box(13, 33, name_width - 2, 32, RAISED, 6)
    while editing and measure(title, 18, True) > name_width - 24:
        title = title[1:]
    taken = card.text(22, 49, title, 18, bold=True, room=name_width - 20)
    if editing:
        card.box(24 + taken, 39, 2, 20, theme.TEXT)

    x = name_width + 34
    card.text(x, 18, "Happiness", 12, FAINT)
    mood = theme.level_colour(agent.happiness / 100)
    taken = card.text(x, 49, f"{agent.happiness:.0f}", 26, mood, bold=True)
    card.text(x + taken + 5, 53, "/ 100", 14, FAINT)
    card.text(x + 112, 18, "Time" if now.day is None else f"Day {now.day}", 12, FAINT)
    card.text(
        x + 112, 49, clock(now.time) if now.hour is None else time_of_day(now.hour), 26, bold=True, room=100
    )

    x = x + 216
    colour = palette.action(agent.action if agent.alive else None)
    wide = width - x - 12
    card.text(x, 18, "Activity", 12, FAINT)
    card.box(x, 32, wide, 34, colour, 7)
    if agent.phase == "acting":
        card.box(x + 8, 60, (wide - 16) * agent.progress, 3, theme.ink_on(colour), 1)
    score = f"{agent.score:.3f}" if agent.alive and agent.action else ""
    taken = card.text(x + wide - 10, 48, score, 14, theme.ink_on(colour), align=1)
    card.text(x + 10, 48, activity(agent), 17, theme.ink_on(colour), bold=True, room=wide - 28 - taken)
    return card


def name_room(width: float) -> float:
    """Return the width of the field for the run's name, which starts 12 pixels in."""
    return round(width * 0.29)


def needs(agent: AgentSnapshot, cause: str | None, top: float, width: float, room: float) -> list[PlacedCard]:
    """Return a panel for each need, three to a row, within the height `room`."""
    listed, wide = list(agent.needs.items()), (width - 2 * GAP) // 3
    rows = min(math.ceil(len(listed) / 3), max(int(room // (_LOWEST + GAP)), 1))
    height = max(min(room // rows - GAP, _TALLEST), _LOWEST)
    cards = [_need(name, need, name == cause, wide, height) for name, need in listed[: rows * 3]]
    if len(cards) < len(listed):
        cards[-1] = Card(wide, height, PANEL)
        cards[-1].text(wide / 2, height / 2, f"and {len(listed) - len(cards) + 1} more", 14, FAINT, align=0.5)
    return [
        PlacedCard(("need", i), card, GAP + i % 3 * (wide + GAP), top + i // 3 * (height + GAP))
        for i, card in enumerate(cards)
    ]


def _need(name: str, need: NeedSnapshot, fatal: bool, width: float, height: float) -> Card:
    card = Card(width, height, theme.ALARM if fatal else PANEL)
    span = need.range[1] - need.range[0]
    share = theme.fullness(need)
    rate = f"{need.rate:+.3g} / s" if need.rate else "0 / s"
    tall = height >= 110
    colour = FAINT
    if need.rate:
        colour = theme.GOOD if need.rate > 0 else theme.BAD
    value = theme.amount(need.value, span)
    y = height * 0.44 if tall else 18
    taken = card.text(width - 14, y + 3 if tall else y, rate, 15, colour, bold=True, align=1)
    if tall:
        card.text(14, 21, name, 15, bold=True, room=width - 28)
        card.text(14, y, value, 32, bold=True, room=width - 36 - taken)
    else:
        taken += card.text(width - 24 - taken, y, value, 18, bold=True, align=1)
        card.text(14, y, name, 14, bold=True, room=width - 46 - taken)
    y = height - (44 if tall else 36)
    card.bar(14, y, width - 28, 10, share, theme.level_colour(share))
    for x, word, extreme, align in ((14, "min", need.lowest, 0), (width - 14, "max", need.highest, 1)):
        card.box(14 + (width - 30) * (extreme - need.range[0]) / span, y - 3, 2, 16, theme.TEXT)
        text = f"{word} {theme.amount(extreme, span)}"
        card.text(x, y + (26 if tall else 23), text, 13, FAINT, align=align)
    return card
