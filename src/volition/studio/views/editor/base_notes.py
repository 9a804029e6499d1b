"""Show what a brain inherits through `extends`, and offer to go back to it."""

from __future__ import annotations

from functools import partial

from volition.studio.state.editing.edits import NOUNS
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area


def base_mark(session: Session, table: str, name: str) -> Element | None:
    """Return the outline's mark for an inherited part."""
    base = session.store.base
    if base is None or (changed := base.changed_keys(session.data, table, name)) is None:
        return None
    title = f"Inherited from {base.file}{', and changed here' if changed else ''}"
    return h("small.origin", "changed" if changed else "base", title=title, aria_hidden="true")


def base_note(session: Session, table: str, name: str) -> Element | None:
    """Return the note above an inherited part."""
    base = session.store.base
    if base is None or (changed := base.changed_keys(session.data, table, name)) is None:
        return None
    words = f"Changed here: {', '.join(changed)}." if changed else "An edit is saved in this brain only."
    reset = button("Reset to base", "reset to base", partial(_restore, session, table, name), ".small")
    return refusal_area(
        ".row.origin-note", h("span", f"Inherited from {base.file}. {words}"), changed and reset
    )


def base_card(session: Session) -> Element | None:
    """Return the settings' card that names the base, and the parts of it that were removed."""
    if (base := session.store.base) is None:
        return None

    def removed(table: str, name: str) -> Element:
        restore = partial(_restore, session, table, name)
        put_back = button(
            "Restore", ("restore", table, name), restore, ".small", aria_label=f"Restore {name}"
        )
        return refusal_area(".row", f"The {NOUNS[table]} {name} is removed.", put_back)

    note = hint(f"This brain extends {base.file}. Saving writes only the differences, and never that file.")
    return card("Base", note, (removed(*each) for each in base.removed(session.data)))


def _restore(session: Session, table: str, name: str) -> None:
    assert session.store.base is not None
    session.edit(session.store.base.restored(session.data, table, name))
