"""The whole page: its header, any notice or question, and the chosen tab."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from volition.model.brain_definition import members
from volition.studio.state.background_tasks import error_message
from volition.studio.state.session import Session
from volition.studio.state.trying.try_inputs import given_lists
from volition.studio.views.panels.notices import notices, question_dialog
from volition.studio.views.tabs.debug_tab import debug_tab
from volition.studio.views.tabs.edit_tab import edit_tab
from volition.studio.views.tabs.map_tab import map_tab
from volition.studio.views.tabs.run_tab import run_tab
from volition.studio.views.tabs.try_tab import try_tab
from volition.studio.views.tabs.tune_tab import tune_tab
from volition.studio.views.widgets.form_controls import button, icon_button
from volition.studio.views.widgets.markup import Element, error_text, h, refusal_area
from volition.world.definition.scenario import adverts_by_action

_TABS: dict[str, Callable[[Session], Element]] = {
    "Edit": edit_tab,
    "Map": map_tab,
    "Try": try_tab,
    "Run": run_tab,
    "Debug": debug_tab,
    "Tune": tune_tab,
}
_SCENARIO_TABS = ("Map", "Run")


def frame(session: Session) -> Element:
    tabs = [name for name in _TABS if session.version.scenario or name not in _SCENARIO_TABS]
    if session.view.tab not in tabs:
        session.view.tab = "Edit"
    try:
        content = _TABS[session.view.tab](session)
    except Exception as error:  # The header must outlast it, so that edits can still be saved.
        content = h(".columns", h("main", error_text(error_message(error))))
    top = refusal_area(".top", _header(session, tabs), h(".notices", notices(session)))
    body = refusal_area(".body", content, key=session.view.tab)
    return h(".frame", top, body, h(".suggestions", _suggestions(session)), question_dialog(session))


def _suggestions(session: Session) -> Iterator[Element]:
    """Yield the lists of names that text boxes offer."""
    brain, scenario = session.brain, session.version.scenario
    advertised = (
        [name for name in adverts_by_action(scenario) if name not in scenario.socials] if scenario else []
    )
    lists = {
        "params": brain.params,
        "lists": given_lists(brain),
        "subjects": members(brain),
        "offered": advertised,
    }
    for id, names in lists.items():
        yield h("datalist", (h("option", value=name) for name in names), id=id)


def _header(session: Session, tabs: list[str]) -> Element:
    draft, store = session.draft, session.store

    def tab(name: str) -> Element:
        current = "page" if name == session.view.tab else None
        return button(name, ("tab", name), session.navigator(tab=name), aria_current=current)

    is_unsaved = draft.unsaved
    state = "Unsaved edits" if is_unsaved else "Not saved yet" if store.is_new else "Saved"
    is_copy = store.is_new and store.example is not None
    file = f"A copy of the example, as {store.path.name}" if is_copy else store.path.name
    return h(
        "header",
        h("h1", "Volition studio"),
        h("nav", map(tab, tabs), aria_label="Views"),
        h("span.file", file, title=str(store.path)),
        h(
            "span.state",
            "Saving\u2026" if session.disk.is_saving else state,
            role="status",
            is_unsaved=is_unsaved,
        ),
        icon_button("undo", "Undo (Ctrl+Z)", "undo", draft.undo, repeats=True, disabled=not draft.undo_stack),
        icon_button("redo", "Redo (Ctrl+Y)", "redo", draft.redo, repeats=True, disabled=not draft.redo_stack),
        button("Save", "save", lambda: _save(session), ".primary", title="Ctrl+S"),
    )


def _save(session: Session) -> None:
    session.disk.save_in_background()
    if left_out := [each for each in session.refusals.values() if each.typed is not None]:
        session.notice = (
            f"The file will not have {left_out[0].typed!r} for {left_out[0].label}, which was refused."
        )
