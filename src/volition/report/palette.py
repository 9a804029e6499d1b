"""One colour an action, the same in every picture."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import cycle, islice

_COLOURS = (
    *("#2a6fb0", "#e07b1a", "#2f9461", "#c8403f", "#8659b5", "#1d9fb3"),
    *("#d160a5", "#8c6239", "#9a9a1c", "#4d5bd1", "#6f7f8a", "#e3b505"),
)


def colours(names: Iterable[str], skip: int = 0) -> dict[str, str]:
    return dict(zip(names, islice(cycle(_COLOURS), skip, None), strict=False))
