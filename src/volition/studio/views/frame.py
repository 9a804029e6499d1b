"""The whole page: its header, any notice, and the chosen tab."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from volition.errors import FileError
from volition.model.brain_definition import members
from volition.studio.state.background_tasks import error_message
from volition.studio.state.session import Session
from volition.studio.state.trying.try_inputs import given_lists
from volition.studio.views.tabs.debug_tab import debug_tab
from volition.studio.views.tabs.edit_tab import edit_tab
from volition.studio.views.tabs.run_tab import run_tab
from volition.studio.views.tabs.try_tab import try_tab
from volition.studio.views.tabs.tune_tab import tune_tab
from volition.studio.views.widgets.form_controls import button, icon_button
from volition.studio.views.widgets.markup import Element, error_text, h, refusal_area

_TABS: dict[str, Callable[[Session], Element]] = {
    "Edit": edit_tab,
    "Try": try_tab,
    "Run": run_tab,
    "Debug": debug_tab,
    "Tune": tune_tab,
}


def frame(session: Session) -> Element:
    if session.view.tab == "Run" and session.version.scenario is None:
        session.view.tab = "Edit"
    try:
        body = _TABS[session.view.tab](session)
    except Exception as error:  # The header must outlast it, so that edits can still be saved.
        body = h(".columns", h("main", error_text(error_message(error))))
    top = refusal_area(".top", _header(session), h(".notices", _notices(session)))
    return h(".frame", top, refusal_area(".body", body, key=session.view.tab), _suggestions(session))


def _suggestions(session: Session) -> Iterator[Element]:
    """Yield the lists of names that text boxes offer."""
    brain = session.brain
    lists = {"params": brain.params, "lists": given_lists(brain), "subjects": members(brain)}
    for id, names in lists.items():
        yield h("datalist", (h("option", value=name) for name in names), id=id)


def _header(session: Session) -> Element:
    draft, store = session.draft, session.store

    def tab(name: str) -> Element:
        current = "page" if name == session.view.tab else None
        return button(name, ("tab", name), session.navigator(tab=name), aria_current=current)

    tabs = (tab(name) for name in _TABS if name != "Run" or session.version.scenario)
    state = "Not saved yet" if store.is_new else "Saved"
    is_copy = store.is_new and store.example is not None
    file = f"A copy of the example, as {store.path.name}" if is_copy else store.path.name
    return h(
        "header",
        h("h1", "Volition studio"),
        h("nav", tabs, aria_label="Views"),
        h("span.file", file, title=str(store.path)),
        h("span.state", "Unsaved edits" if draft.unsaved else state, role="status", is_unsaved=draft.unsaved),
        icon_button("undo", "Undo (Ctrl+Z)", "undo", draft.undo, disabled=not draft.undo_stack),
        icon_button("redo", "Redo (Ctrl+Y)", "redo", draft.redo, disabled=not draft.redo_stack),
        button("Save", "save", lambda: _save(session), ".primary", title="Ctrl+S"),
    )


def _save(session: Session) -> None:
    try:
        session.save()
    except FileError:
        if not session.conflict:
            raise
        session.notice = "Not saved. Choose which version to keep."


def _notices(session: Session) -> Iterator[Element]:
    if session.conflict:
        yield h(
            ".notice.conflict",
            h("span", session.conflict),
            button("Load it from disk", "load", session.load, title="Undo brings your edits back."),
            button("Overwrite it with mine", "overwrite", lambda: session.save(overwrite=True)),
            role="alert",
        )
    if session.notice:
        yield h(".notice", session.notice, role="status")
