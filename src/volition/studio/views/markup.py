"""Elements and controls as plain data, which `screen.js` draws. A string is always text, never markup."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

Element = list[Any]


@dataclass(frozen=True, slots=True)
class Handler:
    """`id` stays the same from one drawing to the next. `kind` names the events in `screen.js`."""

    id: str
    kind: str
    call: Callable[..., object]


def on(kind: str, id: object, call: Callable[..., object]) -> Handler:
    return Handler(id if isinstance(id, str) else repr(id), kind, call)


def h(tag: str, *children: Any, **attributes: Any) -> Element:
    """`h("p.hint", "text")`. A child may be a tuple or a generator of children. What is false is left out."""
    name, *classes = tag.split(".")
    classes += [key[3:] for key, value in attributes.items() if key.startswith("is_") and value]
    own = {
        key.replace("_", "-"): value
        for key, value in attributes.items()
        if value is not None and not key.startswith("is_")
    }
    node: Element = [name or "div", own | {"class": " ".join(classes)} if classes else own]
    _gather(node, children)
    return node


def _gather(node: Element, children: Iterable[Any]) -> None:
    for child in children:
        if child and isinstance(child, (str, list)):
            node.append(child)
        elif child:
            _gather(node, child)


def telling(tag: str, *children: Any, **attributes: Any) -> Element:
    """An element at whose end its controls' refusals are shown."""
    return h(tag, *children, data_tells="", **attributes)


def button(label: Any, id: object, call: Callable[[], object], look: str = "", **attributes: Any) -> Element:
    return h(f"button{look}", label, type="button", on=on("click", id, call), **attributes)


def tool(icon: str, label: str, id: object, call: Callable[[], object], **attributes: Any) -> Element:
    """A button with one of the icons that NiceGUI brings."""
    picture = h("i.material-icons", icon, aria_hidden="true")
    return button(picture, id, call, ".tool", title=label, aria_label=label, **attributes)


def text(
    label: str,
    id: object,
    value: str,
    call: Callable[[str], object],
    *,
    kind: str = "text",
    wraps: bool = False,
    **attributes: Any,
) -> Element:
    """A "text" is sent on Enter and on leaving it, and an "entry" only on Enter."""
    attributes |= {"type": None if wraps else "text", "autocomplete": "off", "spellcheck": "false"}
    handler = on(kind, id, lambda typed: call(typed.strip()))
    return h("textarea" if wraps else "input", aria_label=label, value=value, on=handler, **attributes)


def checkbox(
    label: str, id: object, value: bool, call: Callable[[bool], object], **attributes: Any
) -> Element:
    box = h("input", type="checkbox", checked=value, on=on("choice", id, call))
    return h("label.check", box, label, **attributes)


def select(
    label: str, id: object, value: Any, options: Mapping[Any, str], call: Callable[[Any], object]
) -> Element:
    values = list(options)
    return h(
        "select",
        (h("option", each, value=str(i)) for i, each in enumerate(options.values())),
        aria_label=label,
        value=str(values.index(value)) if value in options else "",
        on=on("choice", id, lambda i: call(values[int(i)])),
    )


def slider(
    label: str,
    id: object,
    value: float,
    ends: tuple[float, float],
    call: Callable[[float], object],
    step: float = 0,
) -> Element:
    limits = {"min": ends[0], "max": ends[1], "step": step or round_step(ends[1] - ends[0])}
    return h("input", type="range", aria_label=label, **limits, value=value, on=on("slider", id, call))


def round_step(width: float) -> float:
    """The power of ten that gives from 100 to 1,000 steps."""
    return float("1e" + f"{width / 100:e}".partition("e")[2])


def field(label: str, *controls: Any, help: str | None = None, wide: bool = False) -> Element:
    return telling(
        ".field",
        h("span.name", label),
        h(".controls", controls),
        help and h("small.help", help),
        title=help,
        is_wide=wide,
    )


def card(title: Any, *children: Any, tools: Any = None, look: str = "") -> Element:
    head = telling(".head", h("h2", title), tools)
    return h(f"section.card{look}", head, children, aria_label=title if isinstance(title, str) else None)


def hint(*words: Any) -> Element:
    return h("p.hint", words)


def problem(words: str) -> Element | None:
    return h("p.refusal", words, role="alert") if words else None


def swatch(colour: str) -> Element:
    return h("span.swatch", style=f"background:{colour}")


def table(headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> Element:
    head = h("thead", h("tr", (h("th", each) for each in headings)))
    return h("table", head, h("tbody", (h("tr", (h("td", cell) for cell in row)) for row in rows)))


def shown(value: Any) -> str:
    """Plain data as it is typed into a field."""
    if isinstance(value, (list, tuple)):
        return ", ".join(
            f"[{shown(each)}]" if isinstance(each, (list, tuple)) else shown(each) for each in value
        )
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {shown(each)}" for key, each in value.items()) + "}"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


def brief(value: float | None) -> str:
    return "missing" if value is None else f"{value:.4g}" if abs(value) < 1e4 else f"{value:,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
