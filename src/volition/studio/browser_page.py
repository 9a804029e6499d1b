"""One open page: it draws the session into a NiceGUI element, and hands events to their handlers.

The views give the whole page anew each time, and the browser patches what differs. So focus, scrolling and
a drag in progress all outlast a change, which they would not if elements were rebuilt.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from nicegui import events, ui

from volition.errors import DefinitionError, Fault
from volition.studio.state.background_tasks import error_message
from volition.studio.state.session import Session
from volition.studio.views.frame import frame
from volition.studio.views.widgets.markup import Handler


def page(session: Session) -> None:
    ui.add_css(Path(__file__).with_name("studio.css").read_text(encoding="utf-8"))
    element = BrowserPage(session)
    ui.timer(0.05, element.refresh)


class BrowserPage(ui.element, component="screen.js"):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawn_revision = -1
        self._answered = 0
        self._handlers: dict[str, Handler] = {}
        self._refusals: dict[str, dict[str, Any]] = {}
        """By control: why its last event was refused, and any text that was typed."""
        self.on("act", self._call_handler)
        self.refresh()

    def refresh(self) -> None:
        if self._drawn_revision == self._session.pacer.revision:
            return
        self._drawn_revision = self._session.pacer.revision
        handlers: dict[str, Handler] = {}

        def collect(handler: Handler) -> list[str]:
            handlers[handler.id] = handler
            return [handler.id, handler.kind]

        tree = json.dumps(frame(self._session), default=collect, separators=(",", ":"), check_circular=False)
        self._handlers = handlers
        self._refusals = {id: each for id, each in self._refusals.items() if id in handlers}
        # As text, since NiceGUI would wrap each list of a tree to observe it.
        self.props.update(tree=tree, refusals=json.dumps(self._refusals), answered=self._answered)

    def _call_handler(self, event: events.GenericEventArguments) -> None:
        session = self._session
        self._answered, id, value, gesture = event.args
        self._refusals = {
            other: each for other, each in self._refusals.items() if other != id and each["typed"] is not None
        }
        session.notice = ""
        session.gesture = gesture and (self.client.id, gesture)
        if (handler := self._handlers.get(id)) is not None and value != {"escape": True}:
            try:
                arguments = [] if handler.kind == "click" else [value]
                handler.call(*arguments)
            except Exception as error:
                typed = value if handler.kind in ("text", "entry") else None
                self._refusals[id] = {"why": _refusal_text(error, session), "typed": typed}
        session.gesture = None
        session.pacer.request_redraw()
        self.refresh()
        session.pacer.note_event()


def _refusal_text(error: Exception, session: Session) -> str:
    """Return up to three faults as text. Of a path into the part on show, only the end is kept."""
    if not isinstance(error, DefinitionError):
        return error_message(error)

    def shortened(fault: Fault) -> Fault:
        path = fault.path[1:] if fault.path[:1] == ("brain",) else fault.path
        is_elsewhere = session.view.tab == "Edit" and path[:2] != session.view.part
        kept = 3 if len(path) > 2 and isinstance(path[-2], int) else 2
        return fault._replace(path=path if is_elsewhere else path[-kept:], line=None)

    faults = [each if each.file else shortened(each) for each in error.faults]
    text = "\n".join(map(str, faults[:3]))
    return f"{text}\nAnd {len(faults) - 3} more." if len(faults) > 3 else text
