"""Elements as plain data, which `screen.js` draws. A string is always text, never markup."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from volition.studio.views.widgets.messages import in_studio_words

Element = list[Any]


@dataclass(frozen=True, slots=True)
class Handler:
    """`id` stays the same from one drawing to the next. `kind` names the events in `screen.js`."""

    id: Hashable
    kind: str
    call: Callable[..., object]
    label: str = ""


def on(kind: str, id: Hashable, call: Callable[..., object], label: str = "") -> Handler:
    return Handler(id, kind, call, label)


def h(tag: str, *children: Any, **attributes: Any) -> Element:
    """Build an element, as in `h("p.hint", "text")`. `is_open=True` adds the class `open`.

    A child may be any iterable of children. A child that is false is left out.
    """
    name, *classes = tag.split(".")
    classes += [
        key[3:].replace("_", "-") for key, value in attributes.items() if key.startswith("is_") and value
    ]
    own = {
        key.replace("_", "-"): value
        for key, value in attributes.items()
        if value is not None and not key.startswith("is_")
    }
    node: Element = [name or "div", own | {"class": " ".join(classes)} if classes else own]
    _append_children(node, children)
    return node


def _append_children(node: Element, children: Iterable[Any]) -> None:
    for child in children:
        is_element = isinstance(child, list) and len(child) > 1 and isinstance(child[1], dict)
        if is_element or (child and isinstance(child, str)):
            node.append(child)
        elif child:
            _append_children(node, child)


def refusal_area(tag: str, *children: Any, **attributes: Any) -> Element:
    """Return an element at whose end the errors of the controls inside it are shown."""
    return h(tag, *children, data_refusals="", **attributes)


def card(title: Any, *children: Any, tools: Any = None, classes: str = "") -> Element:
    head = refusal_area(".head", h("h2", title), tools)
    return h(f"section.card{classes}", head, children, aria_label=title if isinstance(title, str) else None)


def hint(*words: Any) -> Element:
    return h("p.hint", words)


def error_text(words: str) -> Element | None:
    return h("p.refusal", in_studio_words(words), role="alert") if words else None


def swatch(colour: str) -> Element:
    return h("span.swatch", style=f"background:{colour}")


def table(headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> Element:
    head = h("thead", h("tr", (h("th", each) for each in headings)))
    return h("table", head, h("tbody", (h("tr", (h("td", cell) for cell in row)) for row in rows)))
