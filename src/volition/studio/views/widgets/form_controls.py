"""Buttons, boxes, lists and sliders. Each takes an `id` that is unique on the page, and a callback."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from volition.studio.views.widgets.markup import Element, h, on, refusal_area
from volition.studio.views.widgets.messages import without_brackets

OptionGroups = Mapping[str, Mapping[Any, str]]
"""The label of each value, under headings. Those under an empty heading stand in no group."""


def button(
    label: Any,
    id: Hashable,
    call: Callable[[], object],
    classes: str = "",
    *,
    repeats: bool = False,
    **attributes: Any,
) -> Element:
    """Return a button. A double-click presses it once, unless it `repeats`."""
    attributes["data_repeats"] = "" if repeats else None
    return h(f"button{classes}", label, type="button", on=on("click", id, call), **attributes)


def icon_button(
    icon: str, label: str, id: Hashable, call: Callable[[], object], **attributes: Any
) -> Element:
    """Return a button with one of the icons that NiceGUI brings."""
    picture = h("i.material-icons", icon, aria_hidden="true")
    return button(picture, id, call, ".tool", title=label, aria_label=label, **attributes)


def text_box(
    label: str,
    id: Hashable,
    value: str,
    call: Callable[[str], object],
    *,
    kind: str = "text",
    wraps: bool = False,
    **attributes: Any,
) -> Element:
    """Return a box. One of kind "text" is sent on Enter and on leaving it, an "entry" only on Enter."""
    attributes |= {"type": None if wraps else "text", "autocomplete": "off", "spellcheck": "false"}
    handler = on(kind, id, lambda typed: call(typed.strip()), label)
    return h("textarea" if wraps else "input", aria_label=label, value=value, on=handler, **attributes)


def checkbox(
    label: str, id: Hashable, value: bool, call: Callable[[bool], object], **attributes: Any
) -> Element:
    box = h("input", type="checkbox", checked=value, on=on("choice", id, call))
    return h("label.check", box, label, **attributes)


def select(
    label: str, id: Hashable, value: Any, options: Mapping[Any, str], call: Callable[[Any], object]
) -> Element:
    return grouped_select(label, id, value, {"": options}, call)


def grouped_select(
    label: str, id: Hashable, value: Any, groups: OptionGroups, call: Callable[[Any], object]
) -> Element:
    values: list[Any] = []
    labels = [label for options in groups.values() for label in options.values()]
    entries: list[Element] = []
    for heading, options in groups.items():
        group = [h("option", each, value=str(i)) for i, each in enumerate(options.values(), len(values))]
        entries += [h("optgroup", *group, label=heading)] if heading and group else group
        values += options
    return h(
        "select",
        *entries,
        aria_label=label,
        title=labels[values.index(value)] if value in values else None,
        value=str(values.index(value)) if value in values else "",
        on=on("choice", id, lambda i: call(values[int(i)])),
    )


def slider(
    label: str,
    id: Hashable,
    value: float,
    ends: tuple[float, float],
    call: Callable[[float], object],
    step: float = 0,
) -> Element:
    limits = {"min": ends[0], "max": ends[1], "step": step or round_step(ends[1] - ends[0])}
    return h("input", type="range", aria_label=label, **limits, value=value, on=on("slider", id, call))


def round_step(width: float) -> float:
    """Return the power of ten that divides `width` into 100 to 1,000 steps."""
    return float("1e" + f"{width / 100:e}".partition("e")[2])


def field(label: str, *controls: Any, help: str | None = None, wide: bool = False) -> Element:
    help = help and without_brackets(help)
    return refusal_area(
        ".field",
        h("span.name", label),
        h(".controls", controls),
        help and h("small.help", help),
        title=help,
        is_wide=wide,
    )
