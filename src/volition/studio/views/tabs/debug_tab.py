"""The Debug tab: a game's trace, as it was recorded or while it is being written."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from volition.errors import FileError
from volition.model.brain_definition import game_inputs
from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead, TimeWindow
from volition.studio.state.timelines.trace_follower import TraceFollower
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.state.trying.try_inputs import choices_of, position_of
from volition.studio.views.timelines.lane_bars import Lane
from volition.studio.views.timelines.level_strips import Level, LevelSamples, level_pictures, level_strips
from volition.studio.views.timelines.recorded_decisions import (
    change_stepper,
    change_tally,
    decision_at,
    memory_at,
    trace_summary,
)
from volition.studio.views.timelines.timeline import timeline
from volition.studio.views.timelines.trace_notes import trace_notes
from volition.studio.views.timelines.transport import transport_controls
from volition.studio.views.widgets.form_controls import checkbox, text_box
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, refusal_area

_MOST_POINTS, _MOST_INPUTS = 250, 24
_INK = "#44505c"
_RECIPE_HELP = "These lines in your game record its decisions, and give it each save that you make here."
_RECIPE = """\
recorder = volition.Recorder("trace.jsonl")
recorder.attach(mind, "guard")
reloader = volition.Reloader({file})
reloader.attach(mind)

# In the game loop:
reloader.poll()"""


def debug_tab(session: Session) -> Element:
    follower, head = session.follower, session.playheads["Debug"]

    def follow(typed: str) -> None:
        if typed:
            session.follow(Path(typed).expanduser())

    current = str(follower.path) if follower else ""
    path = text_box("Trace file", "trace", current, follow, placeholder="Its path, then Enter")
    opener = refusal_area(".row.opener", h("label", "Trace file", path), follower and _status(follower, head))
    if follower is None or not len(log := follower.log):
        recipe = h("pre", _RECIPE.format(file=json.dumps(session.store.path.name, ensure_ascii=False)))
        faults = follower and error_text(follower.error or follower.log.fault)
        return h(".columns", h("main", card("Debug a game", opener, faults, hint(_RECIPE_HELP), recipe)))
    start, end = log.span
    if head.following:
        head.go_to(log, log.lanes[head.mind_in(log)][-1])
    elif not start <= head.time <= end:
        head.seek(min(max(head.time, start), end))
        head.playing = False
    window = head.window(start, end)
    replayed = None if follower.loading else session.analyses.replayed(log)
    lanes = [Lane(log, mind, _end_of_lane(log, mind, window)) for mind in log.lanes]
    top = card(
        "Timeline",
        error_text(follower.error or (log.fault and f"Passed over {log.fault}")),
        transport_controls(session, head, log, end),
        timeline(session, head, lanes, TimeWindow(start, end), replayed),
        replayed and change_stepper(session, head, replayed, trace_summary(session, replayed)),
        trace_notes(session, head, log),
        _inputs(session, head, log, window),
        tools=opener,
    )
    changed = replayed and change_tally(session, head, replayed)
    return h(
        ".columns",
        h("main", h(".stack", top, memory_at(session, head, log), changed)),
        decision_at(session, head, log),
    )


def _end_of_lane(log: DecisionLog, mind: str, window: TimeWindow) -> float:
    """Return where a mind's last bar stops: after its mean time between decisions."""
    lane = log.lanes[mind]
    first, last = log.times[lane[0]], log.times[lane[-1]]
    return last + ((last - first) / len(lane) or window.width)


def _status(follower: TraceFollower, head: Playhead) -> Iterator[Element]:
    def follow(on: bool) -> None:
        head.following = on
        head.playing = False

    count = plural(len(follower.log), "decision")
    if follower.loading:
        count += "\u2026"
    waiting = "No decisions yet." if follower.path.exists() else "There is no such file yet. Waiting for it."
    yield h("span.hint", count if len(follower.log) else waiting, role="status")
    yield checkbox("Follow", "follow", head.following, follow, title="Keeps to the newest decision.")


def _inputs(session: Session, head: Playhead, log: DecisionLog, window: TimeWindow) -> Element:
    mind, inputs = head.mind_in(log), game_inputs(session.brain)
    own = {name: each for name, each in inputs.items() if not each.lists}
    levels = [Level(name, (each.low, each.high), _INK, choices_of(each)) for name, each in own.items()]
    levels = levels[:_MOST_INPUTS]

    def read(numbers: list[int]) -> LevelSamples:
        found = []
        for number in numbers:
            with suppress(FileError):
                values = log.inputs(number)
                positions = {name: position_of(each, values.get(name)) for name, each in own.items()}
                found.append((log.times[number], positions))
        return found

    def samples() -> LevelSamples:
        # The stride is a power of two, so that a growing trace keeps to records that are already cached.
        first, last = (max(log.index_at(mind, time), 0) for time in window)
        stride = 2 ** ((last - first) // _MOST_POINTS).bit_length()
        lane = log.lanes[mind]
        return read([*lane[first // stride * stride : last : stride], *lane[last : last + 2]])

    key = (log, len(log), log.new_names, mind, window, levels)
    drawn = session.memo("inputs", key, lambda: level_pictures(levels, window, samples()))
    here = read([head.number_in(log) or 0])
    return level_strips(head, Lane(log, mind, window.end), window, levels, drawn, here[0][1] if here else {})
