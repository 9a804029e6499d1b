"""The sliders that set up a context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from typing import Any

from volition.errors import UsageError
from volition.files.syntax.scalars import parse_input_value
from volition.studio.state.data_paths import get, put
from volition.studio.state.session import Session
from volition.studio.state.trying.try_inputs import InputRef, choices_of, given_lists, input_refs, with_value
from volition.studio.views.panels.memory_fields import memory_fields
from volition.studio.views.widgets.form_controls import button, icon_button, select, slider, text_box
from volition.studio.views.widgets.formatting import as_text, choice_label, short_number
from volition.studio.views.widgets.markup import Element, h, hint, refusal_area
from volition.studio.views.widgets.typed_values import with_decimal_point
from volition.world.definition.time_of_day import DAY, HOUR

_STEPS = {HOUR: 0.25, DAY: 1}


def input_slider(session: Session, ref: InputRef, name: str = "") -> Element:
    declared = session.brain.inputs[ref.input]
    value = get(session.context, ref.path)
    if not (choices := choices_of(declared)):
        return _slider_row(session, ref, name or ref.input, value, (declared.low, declared.high))

    def change(value: float | str | None) -> None:
        session.slider_values = with_value(session.context, ref, value)

    options: dict[Any, str] = {each: choice_label(each) for each in choices}
    menu = select(ref.label, ("choice", ref.path), value, options | {None: "(missing)"}, change)
    return h(".input-slider", h("span.name", name or ref.input, title=ref.input), menu)


def derived_rows(session: Session, names: Iterable[str]) -> Iterator[Element]:
    """Yield the values of those of these inputs that are counts, aggregates or formulas."""
    values = session.derived_values()
    for name in names:
        for label, value in values.get(name, ()):
            yield h(".fact", h("span", label), h("b", short_number(value)))


def all_sliders(session: Session) -> Iterator[Element]:
    brain, context = session.brain, session.context
    refs = input_refs(brain, context)
    own = (input_slider(session, each) for each in refs if each.list_name is None)
    yield h("section", h("h2", "Inputs"), own, hint("An empty box makes an input missing."))
    for name in given_lists(brain):
        targets = (_target(session, name, row, refs) for row in range(len(context[name])))
        add = button(
            f"+ Add to {name}", ("add target", name), partial(_add_target, session, name), repeats=True
        )
        yield h("section", h("h2", name), targets, add)
    if derived := tuple(derived_rows(session, brain.inputs)):
        yield h("section", h("h2", "Worked out"), derived, aria_label="Worked out")
    if memory := memory_fields(session):
        yield memory
    params = []
    for name, param in brain.params.items():
        if name not in brain.inputs and name not in given_lists(brain):
            ends = param.range or (min(param.value, 0), max(param.value, 1))
            params.append(_slider_row(session, InputRef(name), name, context.get(name, param.value), ends))
    if params:
        note = hint("An empty box restores the brain's own.")
        yield h("section", h("h2", "This character's params"), *params, note)


def _slider_row(
    session: Session, ref: InputRef, name: str, value: float | None, ends: tuple[float, float]
) -> Element:
    def change(value: float | None) -> None:
        if ref.list_name is None and ref.input not in session.brain.inputs:
            session.slider_values = put(session.context, ref.path, value)
        else:
            session.slider_values = with_value(session.context, ref, value)

    def typed(words: str) -> None:
        try:
            change(parse_input_value(with_decimal_point(words) or None))
        except ValueError as error:
            raise UsageError(f"{ref.input}: {error}") from error

    step = _STEPS.get(ref.input, 0)
    return refusal_area(
        ".input-slider",
        h("span.name", name, title=name),
        slider(ref.label, ("slider", ref.path), ends[0] if value is None else value, ends, change, step),
        text_box(f"{ref.label} value", ("typed", ref.path), as_text(value), typed, placeholder="missing"),
    )


def _target(session: Session, list_name: str, row: int, refs: list[InputRef]) -> Element:
    def remove() -> None:
        session.slider_values = put(session.context, (list_name, row), None)

    id = session.context[list_name][row]["id"]
    remove_button = icon_button("close", f"Remove {id}", ("remove target", list_name, row), remove)
    sliders = (input_slider(session, each) for each in refs if (each.list_name, each.row) == (list_name, row))
    return h(".target", h(".row", h("b", id), remove_button), sliders)


def _add_target(session: Session, list_name: str) -> None:
    targets = session.context[list_name]
    taken = [each["id"] for each in targets]
    id = next(f"{list_name} {i}" for i in count(1) if f"{list_name} {i}" not in taken)
    session.slider_values = put(session.context, (list_name,), [*targets, {"id": id}])
