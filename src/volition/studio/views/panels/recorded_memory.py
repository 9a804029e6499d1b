"""What a recorded decision saw of its memory and its team, whatever the edited brain reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from volition.decide import wording
from volition.decide.candidate import target_name
from volition.decide.memory import Cells
from volition.decide.target_identity import TargetKey
from volition.model.memory_inputs import TIME_FIELDS, MemoryInput
from volition.recording.grounds import NOTHING_TRACKED, RecordedCall
from volition.recording.record import Record, grounds_of
from volition.studio.state.session import Session
from volition.studio.state.trying.mind_setup import (
    TEAM,
    depends_on_the_past,
    last_stopped,
    seconds_between,
)
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.markup import Element, card, h, hint

_KINDS_BY_FIELD = {field: kind for kind, field in TIME_FIELDS.items()} | {"count": "count"}


def memory_card(session: Session, record: Record) -> Element | None:
    """Return the card, unless neither the recorded brain nor the edited one depends on the past."""
    grounds = grounds_of(record)
    if (grounds.tracked or NOTHING_TRACKED) == NOTHING_TRACKED and not depends_on_the_past(session.brain):
        return None
    lines = [*_running_lines(record), *_cooldown_lines(record)]
    lines += _lines(grounds.state.memory.cells, grounds.own.team, record.now)
    if last := last_stopped(grounds.state.memory.cells):
        lines.append(wording.remembered(MemoryInput("last", last, False), last, 1.0))
    for name, (cells, team) in _targets(record).items():
        if about := "; ".join(_lines(cells, team, record.now)):
            lines.append(f"{name}: {about}")
    body = h("ul.memory", (h("li", each) for each in lines)) if lines else hint("It remembered nothing.")
    return card("Memory and team", body)


def _running_lines(record: Record) -> Iterator[str]:
    grounds = grounds_of(record)
    yield from map(_call_line, grounds.calls)
    state = grounds.state
    if state.active is not None:
        target = "" if state.target is None else f" [{target_name(state.target, state.target.row)}]"
        if record.now is None or state.started_at is None:
            yield f"{state.active}{target} is running"
        else:
            elapsed = seconds_between(state.started_at, record.now)
            yield wording.remembered(MemoryInput("elapsed", None, False), state.active + target, elapsed)


def _cooldown_lines(record: Record) -> Iterator[str]:
    state = grounds_of(record).state
    if state.lingering is not None:
        yield f"{state.lingering[0]} has finished, and keeps its inertia"
    for action, end in state.cooldowns.items():
        if state.is_cooling(action, record.now):
            yield f"{action} cools down for {short_number(end - (record.now or 0.0))} s more"


def _call_line(call: RecordedCall) -> str:
    when = "" if call.now is None else f" at {short_number(call.now)} s"
    return f"the game called {call.call}({call.name or ''}){when}"


def _targets(record: Record) -> dict[str, tuple[Cells, Mapping[str, int]]]:
    """Return the cells and the team's counts of each target that is listed or only remembered."""
    grounds = grounds_of(record)
    memory = grounds.state.memory
    found: dict[str, tuple[Cells, Mapping[str, int]]] = {
        str(each.id): (each.cells, {}) for each in memory.targets.values()
    }
    for list_name, (targets, rows) in grounds.lists.items():
        for target, values in zip(targets, rows, strict=True):
            if target.id is None:
                found[f"{list_name} #{target.row}"] = (values.memory, values.team)
            else:
                found[str(target.id)] = (memory.of_target(TargetKey.of(target)), values.team)
    return found


def _lines(cells: Cells, team: Mapping[str, int], now: float | None) -> Iterator[str]:
    for cell, value in cells.items():
        if kind := _KINDS_BY_FIELD.get(cell.field):
            amount = seconds_between(value, now or 0.0) if cell.is_time else value
            yield wording.remembered(MemoryInput(kind, None, False), cell.action, amount)
    for name, count in team.items():
        if count:
            yield wording.remembered(MemoryInput(TEAM, None, False), name, count)
