"""Remove a part, after saying what goes with it."""

from __future__ import annotations

from volition.studio.state.editing import removal
from volition.studio.state.editing.edits import NOUNS
from volition.studio.state.session import Session


def remove_part(session: Session, table: str, name: str, *, always_asks: bool = False) -> None:
    data, losses = removal.remove_part(session.version, table, name)
    if always_asks:
        losses = [f"its page under {table.capitalize()}, with all its settings", *losses]
    session.edit_if_agreed(f"Remove the {NOUNS[table]} {name}? With it go:", losses, "Remove", data)
    if not losses:
        session.notice = f"Removed the {NOUNS[table]} {name}. Undo brings it back."
