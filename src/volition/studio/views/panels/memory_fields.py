"""The fields of the Try tab that set what the mind runs, what it remembers, and what its team does."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from volition.model.memory_inputs import TIME_FIELDS
from volition.studio.state.session import Session
from volition.studio.state.trying.mind_setup import (
    TEAM,
    Fact,
    MindSetup,
    depends_on_the_past,
    facts_read,
    reads_last,
    target_labels,
)
from volition.studio.views.widgets.form_controls import button, select, text_box
from volition.studio.views.widgets.formatting import as_text
from volition.studio.views.widgets.markup import Element, h, refusal_area
from volition.studio.views.widgets.typed_values import typed_number


def memory_fields(session: Session) -> Element | None:
    """Return a field for all of a mind's state and its team that can change a choice, if anything can."""
    if not depends_on_the_past(session.brain) and session.mind_setup == MindSetup():
        return None
    facts = facts_read(session.slider_situation())
    order = list(dict.fromkeys([None, *(fact.target for fact in facts)]))
    rows: list[Element] = []
    for target, group in groupby(
        sorted(facts, key=lambda each: order.index(each.target)), lambda each: each.target
    ):
        if target is not None:
            rows.append(h("b.subhead", f"On {target}"))
        rows += (_fact_row(session, fact) for fact in group)
    clear = partial(setattr, session, "mind_setup", MindSetup())
    is_clear = session.mind_setup == MindSetup()
    head = h(
        ".head", h("h2", "Memory and team"), button("Clear", "clear mind", clear, ".small", disabled=is_clear)
    )
    return h(
        "section", head, _running_rows(session), _cooldown_rows(session), *rows, aria_label="Memory and team"
    )


def _row(label: str, control: Element, unit: str = "") -> Element:
    return refusal_area(".fact", h("span", label), control, unit and h("small", unit))


def _running_rows(session: Session) -> Iterator[Element]:
    setup, situation = session.mind_setup, session.slider_situation()

    def setter(key: str) -> Callable[[Any], None]:
        return lambda value: setattr(session, "mind_setup", dataclasses.replace(setup, **{key: value}))

    options: dict[Any, str] = {None: "nothing"}
    for action in session.brain.actions:
        for label in target_labels(situation, action):
            options[action, label] = action if label is None else f"{action} [{label}]"
    running = setup.running if setup.running in options else None
    yield _row("running", select("running", "running", running, options, setter("running")))
    if running is not None:

        def set_elapsed(typed: str) -> None:
            setter("elapsed")(typed_number("seconds", typed or "0", at_least=0))

        yield _row("running for", text_box("running for", "elapsed", _shown(setup.elapsed), set_elapsed), "s")
    lingering = {
        key: label for key, label in options.items() if key is None or session.brain.actions[key[0]].linger
    }
    if len(lingering) > 1:
        chosen = setup.lingering if setup.lingering in lingering else None
        yield _row("lingering", select("lingering", "lingering", chosen, lingering, setter("lingering")))
    if reads_last(session.brain):
        actions: dict[Any, str] = {None: "none", **{name: name for name in session.brain.actions}}
        last = setup.last if setup.last in actions else None
        yield _row("last to stop", select("last to stop", "last", last, actions, setter("last")))


def _cooldown_rows(session: Session) -> Iterator[Element]:
    setup = session.mind_setup

    def change(action: str, typed: str) -> None:
        others = {name: left for name, left in setup.cooldowns.items() if name != action}
        own = {action: typed_number("seconds", typed, at_least=0)} if typed else {}
        session.mind_setup = dataclasses.replace(setup, cooldowns=others | own)

    for name, action in session.brain.actions.items():
        if action.cooldown or name in setup.cooldowns:
            label, left = f"{name} cools down", _shown(setup.cooldowns.get(name))
            yield _row(
                label,
                text_box(label, ("cooling", "actions", name), left, partial(change, name), placeholder="0"),
                "s",
            )


def _fact_row(session: Session, fact: Fact) -> Element:
    is_time = fact.field in TIME_FIELDS.values()
    counts = {TEAM: f"others running {fact.subject}", "count": f"runs of {fact.subject}"}
    label = f"{fact.subject} {fact.field}" if is_time else counts[fact.field]

    def change(typed: str) -> None:
        value = typed_number(label, typed, at_least=0, whole=not is_time) if typed else None
        session.mind_setup = session.mind_setup.with_fact(fact, value)

    implied = session.mind_setup.value_of(fact)
    box = text_box(
        label if fact.target is None else f"{label} on {fact.target}",
        ("fact", *fact),
        _shown(session.mind_setup.facts.get(fact)),
        change,
        placeholder=_shown(implied) or ("never" if is_time else "0"),
    )
    return _row(label, box, "s ago" if is_time else "")


def _shown(number: float | None) -> str:
    return "" if number is None else as_text(round(float(number), 6))
