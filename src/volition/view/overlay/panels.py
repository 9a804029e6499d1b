"""The panels beside a map: one for each character, and the selected one's reasons and plans."""

from __future__ import annotations

import math
from collections.abc import Iterator

from volition.decide.candidate import Candidate, target_name
from volition.model.offer_inputs import FREE, OPEN, REACHABLE, STOCKED
from volition.report.clock import moment
from volition.view import theme
from volition.view.overlay.cards import Card, PlacedCard, measure, wrapped
from volition.view.playback import Playback, ShownDecision
from volition.view.theme import FAINT, PANEL, RAISED, TEXT, Palette
from volition.world.navigation.floor import route_length
from volition.world.simulation.snapshots import AgentSnapshot

GAP = 8
_ROW, _MOST_ROWS, _NARROWEST = 16, 8, 196
_MOST_REASON_LINES = 3
_VERDICTS = {"cooling_down": "cooling", "requires": "barred", "missing": "no input", "outranked": "outranked"}
_UNAVAILABLE = {REACHABLE: "no way", OPEN: "closed", STOCKED: "empty", FREE: "busy"}


def characters(playback: Playback, palette: Palette, width: float, bottom: float) -> list[PlacedCard]:
    """Return a row of character panels. If not all fit, return the page that holds the selected one."""
    names, needs = list(playback.snapshot.agents), len(playback.world.scenario.needs)
    columns = 1 if needs <= _MOST_ROWS else 2
    fit = max(int((width - GAP) // (_NARROWEST * columns + GAP)), 1)
    first = names.index(playback.selected) // fit * fit if playback.selected else 0
    wide = min((width - GAP) // max(min(fit, len(names)), 1) - GAP, 330 * columns)
    shown = []
    for i, name in enumerate(names[first : first + fit]):
        card = _character(playback, palette, name, wide, columns)
        shown.append(PlacedCard(("panel", i), card, GAP + i * (wide + GAP), bottom - card.height, agent=name))
    return shown


def _character(playback: Playback, palette: Palette, name: str, width: float, columns: int) -> Card:
    agent = playback.snapshot.agents[name]
    rows = min(math.ceil(len(agent.needs) / columns), _MOST_ROWS)
    card = Card(width, 64 + rows * _ROW, palette.agents[name] if name == playback.selected else PANEL)
    card.box(2, 2, width - 4, card.height - 4, PANEL, 8)
    card.box(10, 8, 19, 19, palette.agents[name], 9.5)
    if (number := list(playback.snapshot.agents).index(name) + 1) < 10:
        card.text(19.5, 17, str(number), 12, theme.INK, bold=True, align=0.5)
    phase = "" if agent.phase in ("done", "idle", "dead") else agent.phase
    taken = card.text(width - 11, 17, phase, 12, FAINT, align=1)
    card.text(36, 17, name, 15, bold=True, room=width - 54 - taken)

    colour = palette.action(agent.action if agent.alive else None)
    card.box(10, 32, width - 20, 21, colour, 5)
    score = f"{agent.score:.3f}" if agent.action and agent.alive else ""
    ink = theme.ink_on(colour)
    taken = card.text(width - 17, 42, "ordered" if agent.orders else score, 13, ink, bold=True, align=1)
    card.text(17, 42, activity(agent), 13, ink, room=width - 42 - taken)

    wide, listed = (width - 10) / columns, list(agent.needs.items())
    if len(listed) > rows * columns:
        listed = listed[: rows * columns - 1]
        more = f"and {len(agent.needs) - len(listed)} more"
        card.text(width - 11, 50 + rows * _ROW, more, 12, FAINT, align=1)
    label = min(max(measure(need, 12) for need, _ in listed) + 8, wide * 0.42)
    for i, (need, level) in enumerate(listed):
        x = 11 + i // rows * wide
        y = 66 + i % rows * _ROW
        share = theme.fullness(level)
        card.text(x, y, need, 12, FAINT, room=label - 4)
        card.bar(x + label, y - 3, wide - label - 44, 7, share, theme.level_colour(share))
        card.text(x + wide - 12, y, theme.amount(level.value, level.range[1] - level.range[0]), 12, align=1)
    return card


def activity(agent: AgentSnapshot) -> str:
    action = (agent.action or "idle") if agent.alive else "dead"
    return " · ".join(filter(None, (action, agent.item or agent.partner)))


def inspector(playback: Playback, palette: Palette, name: str, width: float, max_height: float) -> Card:
    """Return a card, at most `max_height` high, with an agent's last decision and its plans."""
    agent = playback.snapshot.agents[name]
    decision = playback.decisions.get(name)
    plans = _plans(agent)
    lines = 5 if max_height > 330 else 2
    if len(plans) > lines:
        plans[lines - 1 :] = [("", f"and {len(plans) - lines + 1} more")]
    footer = 14 + 19 * len(plans) if plans else 0
    ranked = [] if decision is None else decision.trace.ranked()
    rows = [] if decision is None else list(_rows(decision, ranked, width - 36, max_height - 48 - footer))
    has_last_line = len(rows) < len(ranked) or not ranked
    body = sum(22 + _ROW * len(reason) for _, reason in rows) + (22 if has_last_line else 0)

    card = Card(width, 48 + body + footer, PANEL)
    card.box(12, 15, 10, 10, palette.agents[name], 5)
    when = f"decided at {moment(decision.time, playback.world.scenario.clock)}" if decision else ""
    taken = card.text(width - 12, 20, when, 12, FAINT, align=1)
    card.text(29, 20, name, 15, bold=True, room=width - 50 - taken)
    if not ranked:
        text = "Nothing is on offer." if decision else "Its next decision will show here."
        card.text(12, 50, text, 13, FAINT)
    best = max((each.score or 0.0 for each in ranked), default=0.0) or 1.0
    y = 40
    for candidate, reason in rows:
        _candidate(card, y, candidate, palette.action(candidate.action), best)
        y += 22
        for line in reason:
            card.text(20, y + 6, line, 12, FAINT, room=width - 36)
            y += _ROW
    if len(rows) < len(ranked):
        card.text(16, y + 10, f"and {len(ranked) - len(rows)} more", 12, FAINT)
    if plans:
        card.box(12, 46 + body, width - 24, 1, theme.TRACK)
    for i, (kind, text) in enumerate(plans):
        card.text(12, 64 + body + 19 * i, kind, 12, FAINT)
        card.text(62, 64 + body + 19 * i, text, room=width - 74)
    return card


def _rows(
    decision: ShownDecision, ranked: list[Candidate], width: float, height: float
) -> Iterator[tuple[Candidate, list[str]]]:
    """Yield the candidates that fit in `height` above "and 3 more", each with the lines that go under it.

    Those say what bars it, unless the same bars the same action in the row above.
    """
    above = None
    for candidate in ranked:
        is_barred = candidate.verdict == "requires" and not _unavailable(candidate)
        reason = f"until {' and '.join(decision.unmet(candidate))}" if is_barred else ""
        lines = wrapped(reason, 12, width) if reason and (candidate.action, reason) != above else []
        if len(lines) > _MOST_REASON_LINES:  # The card cuts the last line short.
            lines = [*lines[: _MOST_REASON_LINES - 1], " ".join(lines[_MOST_REASON_LINES - 1 :])]
        height -= 22 + _ROW * len(lines)
        if height < (0 if candidate is ranked[-1] else 22):
            return
        yield candidate, lines
        above = candidate.action, reason


def _unavailable(candidate: Candidate) -> str:
    """Return a word for why a barred candidate's item or partner cannot be had, or else an empty string."""
    if candidate.verdict != "requires" or not isinstance(candidate.target, dict):
        return ""
    return next((word for key, word in _UNAVAILABLE.items() if not candidate.target.get(key, 1)), "")


def _candidate(card: Card, y: float, candidate: Candidate, colour: str, best: float) -> None:
    chosen, width = candidate.verdict == "chosen", card.width - 20
    card.box(10, y, width, 20, colour if chosen else RAISED, 4)
    if not chosen:
        card.box(10, y, width * (candidate.score or 0.0) / best, 20, theme.mixed(RAISED, colour, 0.42), 4)
        card.box(10, y, 4, 20, colour, 2)
    ink = TEXT if candidate.chance or candidate.verdict == "outscored" else "#c2ccd9"
    if chosen:
        ink = theme.ink_on(colour)
    score = "-" if candidate.score is None else f"{candidate.score:.3f}"
    card.text(width + 4, y + 10, score, 13, ink, bold=chosen, align=1)
    note = f"{candidate.chance:.0%}" if candidate.chance else _VERDICTS.get(candidate.verdict, "")
    note = _unavailable(candidate) or note
    taken = card.text(width - 38, y + 10, note, 12, ink if chosen else FAINT, align=1)
    target = "" if candidate.target is None else target_name(candidate.target, candidate.row)
    label = " · ".join(filter(None, (candidate.action, target)))
    card.text(20, y + 10, label, 13, ink, bold=chosen, room=width - 62 - taken)


def _plans(agent: AgentSnapshot) -> list[tuple[str, str]]:
    plans = []
    if agent.position is not None and agent.path:
        goal = agent.item or agent.partner or "{:.1f}, {:.1f}".format(*agent.path[-1])
        plans.append(("Path", f"{route_length([agent.position, *agent.path]):.1f} m to {goal}"))
    if agent.steps_to_come:
        plans.append(("Then", ", ".join(agent.steps_to_come)))
    return plans + [(f"Order {i}", theme.order_text(each)) for i, each in enumerate(agent.orders, start=1)]
