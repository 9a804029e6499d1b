"""The card of the numbers that a search may move. A click locks or frees one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from volition.errors import KeyPath
from volition.studio.state.data_paths import get, goal_paths
from volition.studio.state.locks import LockEdit, Locks, label_of
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import button, icon_button
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area
from volition.tune.knobs import Knob

_HELP = (
    "Click a number to lock or free it. Locks are saved in the file. Limits, cooldowns and the like move "
    "only if you free them, which lasts until the studio stops."
)


def locks_of(session: Session) -> Locks:
    key = (session.version, session.view.unlocked)
    return session.memo("locks", key, lambda: Locks(*key))


def locks_card(session: Session) -> Element:
    locks = locks_of(session)
    owners = list(locks.by_owner)
    opened = session.view.opened_locks or next(iter(owners), ())
    rows = (_owner(session, locks, each, each == opened) for each in owners)
    body = h(".locks", rows) if owners else hint("There are no numbers yet.")
    return card("What may move", hint(_HELP), body, refusal_area(".row", _stated_names(session)))


def _apply(session: Session, edit: LockEdit) -> None:
    session.edit(edit.data)
    session.view.unlocked = edit.unlocked


def _owner(session: Session, locks: Locks, owner: KeyPath, is_open: bool) -> Element:
    knobs: Sequence[Knob] = locks.by_owner[owner]
    name = f"{owner[1]} urgency" if owner[0] == "needs" else str(owner[1])
    moving = sum(knob.path in locks.moving for knob in knobs)

    def toggle_all() -> None:
        _apply(
            session, locks.locking(knobs, owner) if moving else locks.freeing(knobs, rare_too=len(knobs) == 1)
        )

    icon, label = ("lock_open", f"Lock all of {name}") if moving else ("lock", f"Free all of {name}")
    summary = button(
        (h("span", name), h("small", f"{moving} of {len(knobs)} may move")),
        ("numbers of", owner),
        session.navigator(opened_locks=("none",) if is_open else owner),
        ".link",
        aria_expanded=str(is_open).lower(),
        aria_label=f"Numbers of {name}",
    )
    numbers = is_open and h(".chips", (_number(session, locks, name, each) for each in knobs))
    return refusal_area(
        "div", h(".row.tight", icon_button(icon, label, ("lock all", owner), toggle_all), summary), numbers
    )


def _number(session: Session, locks: Locks, owner: str, knob: Knob) -> Element:
    is_locked = knob.path not in locks.moving

    def toggle() -> None:
        _apply(session, locks.freeing([knob], rare_too=True) if is_locked else locks.locking([knob]))

    icon = h("i.material-icons", "lock" if is_locked else "lock_open", aria_hidden="true")
    return button(
        (icon, label_of(knob), h("b", short_number(knob.value))),
        ("lock", knob.path),
        toggle,
        ".number",
        aria_label=f"Lock {owner} {label_of(knob)}",
        aria_pressed=str(is_locked).lower(),
    )


def _stated_names(session: Session) -> Iterator[Element]:
    """Yield a button that removes each name under `lock` and `only`."""
    for path in ((*goals, key) for goals in goal_paths(session.data) for key in ("lock", "only")):
        for i, name in enumerate(get(session.data, path, ())):
            remove = partial(session.set, (*path, i), None)
            label = f"{path[-1]}: {name}"
            yield button(f"{label} \u00d7", (*path, i), remove, ".small", aria_label=f"Remove {label}")
