"""One open page: it draws the session into a NiceGUI element, and hands events to their handlers.

The views give the whole page anew each time, and the browser patches what differs. So focus, scrolling and
a drag in progress all outlast a change, which they would not if elements were rebuilt.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from nicegui import events, ui

from volition.errors import DefinitionError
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
        self._session, self._drawn_revision, self._answered = session, -1, 0
        self._handlers: dict[str, Handler] = {}
        self._refusals: dict[str, dict[str, Any]] = {}
        """By control: why its last event was refused, and any text that was typed."""
        self.on("act", self._call_handler)
        self.refresh()

    def refresh(self) -> None:
        if self._drawn_revision == self._session.pacer.revision:
            return
        self._drawn_revision, handlers = self._session.pacer.revision, dict[str, Handler]()

        def named(handler: Handler) -> list[str]:
            handlers[handler.id] = handler
            return [handler.id, handler.kind]

        tree = json.dumps(frame(self._session), default=named, separators=(",", ":"), check_circular=False)
        self._handlers = handlers
        self._refusals = {id: each for id, each in self._refusals.items() if id in handlers}
        # As text, since NiceGUI would wrap each list of a tree to observe it.
        self.props.update(tree=tree, refusals=json.dumps(self._refusals), answered=self._answered)

    def _call_handler(self, event: events.GenericEventArguments) -> None:
        session, (self._answered, id, value, gesture) = self._session, event.args
        self._refusals = {
            other: each for other, each in self._refusals.items() if other != id and each["typed"] is not None
        }
        session.notice, session.gesture = "", gesture and (self.client.id, gesture)
        if (handler := self._handlers.get(id)) is not None and value != {"escape": True}:
            try:
                handler.call(*[] if handler.kind == "click" else [value])
            except Exception as error:
                typed = value if handler.kind in ("text", "entry") else None
                self._refusals[id] = {"why": _refusal_text(error), "typed": typed}
        session.gesture = None
        session.pacer.request_redraw()
        self.refresh()
        session.pacer.note_event()


def _refusal_text(error: Exception) -> str:
    """The control says where it is, so a fault keeps only the end of its path."""
    if not isinstance(error, DefinitionError):
        return error_message(error)
    told = [
        str(each if each.file else each._replace(path=each.path[-2:], line=None)) for each in error.faults
    ]
    return "\n".join([*told[:3], *[f"And {len(told) - 3} more."] * (len(told) > 3)])
