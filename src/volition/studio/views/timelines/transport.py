"""The controls that move a timeline's playhead."""

from __future__ import annotations

from functools import partial

from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.views.timelines.time_labels import playhead_label
from volition.studio.views.widgets.form_controls import button, icon_button, select
from volition.studio.views.widgets.markup import Element, h

_SPEEDS = {1.0: "1\u00d7", 5.0: "5\u00d7", 20.0: "20\u00d7", 100.0: "100\u00d7"}
_stepper = partial(icon_button, repeats=True)


def transport_controls(session: Session, head: Playhead, log: DecisionLog, end: float) -> Element:
    def switches(here: int, there: int) -> bool:
        return log.actions[here] != log.actions[there]

    def play() -> None:
        if head.time >= end:
            head.seek(log.span[0])
        head.playing = not head.playing
        head.following = False

    minds = {each: each for each in log.lanes}
    mind_menu = select("Character", "mind", head.mind_in(log), minds, partial(head.seek, head.time))
    zoom_out, zoom_in = partial(head.zoom_by, 1 / 4), partial(head.zoom_by, 4)
    return h(
        ".row.transport",
        _stepper("first_page", "Previous action", "back far", partial(head.step, log, -1, switches)),
        _stepper("chevron_left", "Previous decision", "back", partial(head.step, log, -1)),
        icon_button(*("pause", "Pause") if head.playing else ("play_arrow", "Play"), "play", play),
        _stepper("chevron_right", "Next decision", "on", partial(head.step, log, 1)),
        _stepper("last_page", "Next action", "on far", partial(head.step, log, 1, switches)),
        select("Speed", "speed", head.speed, _SPEEDS, partial(setattr, head, "speed")),
        h("span.clock", playhead_label(session, log, round(head.time, 2))),
        len(minds) > 1 and mind_menu,
        _stepper("zoom_out", "Zoom out", "zoom out", zoom_out, disabled=head.zoom == 1),
        _stepper("zoom_in", "Zoom in", "zoom in", zoom_in),
        _choice_finder(session, head, log),
    )


def _choice_finder(session: Session, head: Playhead, log: DecisionLog) -> Element:
    """Return the controls that go to the previous or the next time that the mind chose one action."""
    mind = head.mind_in(log)
    switches = log.switches[mind]
    key = (log, mind, len(switches), log.new_names)
    chosen = session.memo("chosen actions", key, lambda: {log.actions[each] for each in switches})
    options = {each: each or "nothing" for each in sorted(chosen, key=lambda each: (each is None, each))}
    sought = head.sought if head.sought in options else next(iter(options))

    def go(by: int) -> None:
        if not head.go_to_choice(log, sought, by):
            session.notice = (
                f"{mind} does not switch to {options[sought]} {'later' if by > 0 else 'earlier'}."
            )

    return h(
        ".row.tight.finder",
        button(
            "Previous",
            "previous choice",
            partial(go, -1),
            ".small",
            repeats=True,
            aria_label="Previous time it chose",
        ),
        button("Next time it chose", "next choice", partial(go, 1), ".small", repeats=True),
        select("Action to find", "sought", sought, options, partial(setattr, head, "sought")),
    )
