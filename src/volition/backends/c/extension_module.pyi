"""The compiled module. Its source is in `extension/`."""

from collections.abc import Sequence
from typing import Any

class Runtime:
    def __init__(self, brain_bytes: bytes, bindings: tuple[Any, ...], /) -> None: ...
    def decide(self, core: Any, /, *arguments: Any) -> Any: ...
    def choose(
        self, state: Any, readings: Any, now: float | None, options: Any, params: Sequence[float], /
    ) -> tuple[str | None, int, float, int, str, bool, bool]: ...
