"""Numbers and plain data as text."""

from __future__ import annotations

from typing import Any


def as_text(value: Any) -> str:
    """Plain data as it is typed into a field."""
    if isinstance(value, (list, tuple)):
        return ", ".join(
            f"[{as_text(each)}]" if isinstance(each, (list, tuple)) else as_text(each) for each in value
        )
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_text(each)}" for key, each in value.items()) + "}"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


def short_number(value: float | None) -> str:
    return "missing" if value is None else f"{value:.4g}" if abs(value) < 1e4 else f"{value:,.0f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
