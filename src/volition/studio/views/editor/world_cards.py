"""The cards of a need's effects, and of a scenario's clock."""

from __future__ import annotations

from functools import partial

from volition.errors import KeyPath
from volition.files.read import keys
from volition.studio.state.data_paths import get
from volition.studio.state.editing.mentions import mentions
from volition.studio.state.editing.removal import refuse_if_used
from volition.studio.state.session import Session
from volition.studio.views.editor.precondition_list import add_menu, precondition_rows
from volition.studio.views.widgets.form_controls import button, icon_button
from volition.studio.views.widgets.forms import form, key_field
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area
from volition.world.definition.time_of_day import DAY, HOUR

_NEW_EFFECT = {"rate": -0.1}
_NEW_CLOCK = {"starts": 8}


def effects_card(session: Session, need: KeyPath) -> Element:
    path = (*need, "effects")
    effects = get(session.data, path, ())
    add = button(
        "+ Add effect", (*path, "add"), partial(session.set, path, [*effects, _NEW_EFFECT]), ".small"
    )
    rows = tuple(_effect(session, (*path, i), f"effect {i + 1}") for i in range(len(effects)))
    return card("Effects", rows or hint(keys.NEED["effects"].help), tools=add)


def _effect(session: Session, path: KeyPath, name: str) -> Element:
    rate = key_field(session, (*path, "rate"), keys.EFFECT["rate"], label=f"rate of {name}")
    remove = icon_button("delete", f"Remove {name}", (*path, "remove"), partial(session.set, path, None))
    tools = h(".row.tight.tools", add_menu(session, f"Add condition to {name}", (*path, "when")), remove)
    conditions = precondition_rows(session, (*path, "when")) or hint("It always applies.")
    return h(".join", refusal_area(".row.require", rate, tools), conditions)


def clock_card(session: Session) -> Element:
    if "clock" not in session.data:
        add = button("Add a clock", "add clock", partial(session.set, ("clock",), _NEW_CLOCK), ".primary")
        return card("No clock", hint(keys.SCENARIO["clock"].help), refusal_area(".row", add))

    def remove() -> None:
        refuse_if_used(
            "the clock",
            (each.path for name in (HOUR, DAY) for each in mentions(session.data, "inputs", name)),
        )
        session.set(("clock",), None)
        session.notice = "Removed the clock. Undo brings it back."

    delete = icon_button("delete", "Remove clock", "remove clock", remove)
    return card("The clock", form(session, ("clock",), keys.CLOCK), tools=delete, classes=".explained")
