"""The sliders that set up a situation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count

from volition.errors import UsageError
from volition.files.syntax.scalars import parse_input_value
from volition.studio.state.data_paths import get, put
from volition.studio.state.session import Session
from volition.studio.state.try_inputs import Dial, dials_of, lists_of, turned
from volition.studio.views.markup import Element, button, h, hint, shown, slider, telling, text, tool


def dial_row(session: Session, dial: Dial, name: str = "") -> Element:
    declared = session.version.brain.inputs[dial.input]
    return _row(
        session, dial, name or dial.input, get(session.when, dial.path), (declared.low, declared.high)
    )


def all_dials(session: Session) -> Iterator[Element]:
    brain, when = session.version.brain, session.when
    dials = dials_of(brain, when)
    own = (dial_row(session, each) for each in dials if each.among is None)
    yield h("section", h("h2", "Inputs"), own, hint("An empty box makes an input missing."))
    for among in lists_of(brain):
        targets = (
            h(
                ".target",
                h(".row", h("b", target["id"]), _remover(session, among, row, target["id"])),
                (dial_row(session, each) for each in dials if (each.among, each.row) == (among, row)),
            )
            for row, target in enumerate(when[among])
        )
        adder = button(f"+ Add to {among}", ("add target", among), partial(_add_target, session, among))
        yield h("section", h("h2", among), targets, adder)
    params = [
        _row(
            session,
            Dial(name),
            name,
            when.get(name, each.value),
            each.range or (min(each.value, 0), max(each.value, 1)),
        )
        for name, each in brain.params.items()
        if name not in brain.inputs and name not in lists_of(brain)
    ]
    if params:
        yield h(
            "section",
            h("h2", "This character's params"),
            *params,
            hint("An empty box restores the brain's own."),
        )


def _row(session: Session, dial: Dial, name: str, value: float | None, ends: tuple[float, float]) -> Element:
    def turn(value: float | None) -> None:
        if dial.among is None and dial.input not in session.version.brain.inputs:
            session.given = put(session.when, dial.path, value)
        else:
            session.given = turned(session.when, dial, value)

    def typed(words: str) -> None:
        try:
            turn(parse_input_value(words or None))
        except ValueError as error:
            raise UsageError(f"{dial.input}: {error}") from error

    return telling(
        ".dial",
        h("span.name", name, title=name),
        slider(dial.label, ("dial", dial.path), ends[0] if value is None else value, ends, turn),
        text(f"{dial.label} value", ("typed", dial.path), shown(value), typed, placeholder="missing"),
    )


def _remover(session: Session, among: str, row: int, name: str) -> Element:
    def remove() -> None:
        session.given = put(session.when, (among, row), None)

    return tool("close", f"Remove {name}", ("remove target", among, row), remove)


def _add_target(session: Session, among: str) -> None:
    targets = session.when[among]
    id = next(f"{among} {i}" for i in count(1) if all(each["id"] != f"{among} {i}" for each in targets))
    session.given = put(session.when, (among,), [*targets, {"id": id}])
