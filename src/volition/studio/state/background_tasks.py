"""Slow work that stays out of the way of the designer's hand."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any, Generic, TypeVar

from volition.errors import VolitionError

T = TypeVar("T")

_QUIET, _SLICE, _REDRAW = 0.25, 0.01, 0.4
"""Seconds: after an event before work goes on; of work without a break; between pictures of its progress."""


class Pace:
    """Counts changes, so that pages know when to draw, and holds work back while events come."""

    def __init__(self) -> None:
        self.revision = 0
        self._event = self._break = self._drawn = 0.0

    def touch(self) -> None:
        self.revision += 1
        self._drawn = monotonic()

    def note_event(self) -> None:
        self._event = monotonic()

    async def quiet(self) -> None:
        while (wait := self._event + _QUIET - monotonic()) > 0:
            await asyncio.sleep(wait)

    async def breathe(self) -> None:
        """Call this often in a long loop."""
        if monotonic() - self._break > _SLICE:
            if monotonic() - self._drawn > _REDRAW:
                self.touch()
            await asyncio.sleep(0.001)
            await self.quiet()
            self._break = monotonic()


class Later(Generic[T]):
    """The result of the latest work that a view asked for. It keeps the last until the next is ready."""

    def __init__(self, pace: Pace) -> None:
        self.value: T | None = None
        self.error = ""
        self._pace = pace
        self._key: object = None
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def want(self, key: object, work: Callable[[], Awaitable[T]], *, at_once: bool = False) -> T | None:
        if key != self._key:
            self.stop()
            self._key, self._task = key, asyncio.create_task(self._do(work, at_once))
        return self.value

    def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._key = self._task = None

    def forget(self) -> None:
        self.stop()
        self._key, self.value, self.error = None, None, ""

    async def _do(self, work: Callable[[], Awaitable[T]], at_once: bool) -> None:
        try:
            if not at_once:
                await self._pace.quiet()
            self.value, self.error = await work(), ""
        except Exception as error:
            self.value, self.error = None, explained(error)
        self._task = None
        self._pace.touch()


def explained(error: Exception) -> str:
    """For the page. What is not Volition's own error is a bug, so it also goes to the terminal."""
    if isinstance(error, VolitionError):
        return str(error)
    logging.getLogger("volition").exception("the studio met an unexpected error", exc_info=error)
    return f"Something went wrong: {type(error).__name__}: {error}"


class Memo:
    """Remembers the last result under each name."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[object, Any]] = {}

    def __call__(self, name: str, key: object, make: Callable[[], T]) -> T:
        if name not in self._last or self._last[name][0] != key:
            self._last[name] = (key, make())
        found: T = self._last[name][1]
        return found
