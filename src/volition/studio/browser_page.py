"""One open page: it draws the session into a NiceGUI element, and hands events to their handlers.

The views give the whole page anew each time, and the browser patches what differs. So focus, scrolling and
a drag in progress all outlast a change, which they would not if elements were rebuilt.
"""

from __future__ import annotations

import json
from pathlib import Path

from nicegui import events, ui

from volition.studio.state.editing.rename_history import lasting_id
from volition.studio.state.page_state import Refusal
from volition.studio.state.session import Session
from volition.studio.views.frame import frame
from volition.studio.views.widgets.markup import Handler
from volition.studio.views.widgets.messages import refusal_text

_ESCAPE = {"escape": True}


def page(session: Session) -> None:
    folder = Path(__file__).parent
    ui.add_css((folder / "studio.css").read_text(encoding="utf-8"))
    ui.add_head_html(f"<script>{(folder / 'plan_elements.js').read_text(encoding='utf-8')}</script>")
    element = BrowserPage(session)
    ui.timer(0.05, element.refresh)


class BrowserPage(ui.element, component="screen.js"):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawn_revision = -1
        self._answered = 0
        self._handlers: dict[str, Handler] = {}
        self.on("act", self._call_handler)
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        if self._drawn_revision == session.pacer.revision:
            return
        self._drawn_revision = session.pacer.revision
        handlers: dict[str, Handler] = {}

        def collect(handler: Handler) -> list[str]:
            id = str(lasting_id(handler.id, session.version.renames))
            handlers[id] = handler
            return [id, handler.kind]

        tree = json.dumps(frame(session), default=collect, separators=(",", ":"), check_circular=False)
        self._handlers = handlers
        session.refusals = {
            id: each
            for id, each in session.refusals.items()
            if id in handlers or each.place != session.view.place
        }
        here = {id: each for id, each in session.refusals.items() if id in handlers}
        refusals = json.dumps({id: {"why": each.why, "typed": each.typed} for id, each in here.items()})
        # As text, since NiceGUI would wrap each list of a tree to observe it.
        self.props.update(
            tree=tree, refusals=refusals, answered=self._answered, saving=session.disk.is_saving
        )

    def _call_handler(self, event: events.GenericEventArguments) -> None:
        session = self._session
        self._answered, id, value, gesture = event.args
        session.refusals = {
            other: each for other, each in session.refusals.items() if other != id and each.typed is not None
        }
        session.notice, session.question = "", None
        session.gesture = gesture and (self.client.id, gesture)
        if (handler := self._handlers.get(id)) is not None and value != _ESCAPE:
            try:
                arguments = [] if handler.kind == "click" else [value]
                handler.call(*arguments)
            except Exception as error:
                typed = value if handler.kind in ("text", "entry") else None
                why = refusal_text(error, session.view)
                session.refusals[id] = Refusal(why, typed, handler.label, session.view.place)
        session.gesture = None
        session.pacer.request_redraw()
        self.refresh()
        session.pacer.note_event()
