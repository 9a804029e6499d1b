"""Numbers and plain data as text."""

from __future__ import annotations

from typing import Any


def as_text(value: Any) -> str:
    """Return plain data as it is typed into a field."""
    if isinstance(value, (list, tuple)):
        items = (f"[{as_text(each)}]" if isinstance(each, (list, tuple)) else as_text(each) for each in value)
        return ", ".join(items)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_text(each)}" for key, each in value.items()) + "}"
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def short_number(value: float | None) -> str:
    if value is None:
        return "missing"
    return f"{value:.4g}" if abs(value) < 1e4 else f"{value:,.0f}"


def choice_label(value: float | str) -> str:
    """Return the name of a `one_of` input as it is, and the value of a bool as a word."""
    return value if isinstance(value, str) else "true" if value else "false"


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
