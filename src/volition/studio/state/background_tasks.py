"""Slow work that stays out of the way of the designer's hand."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any, Generic, TypeVar

from volition.errors import VolitionError

T = TypeVar("T")

_IDLE_AFTER, _YIELD_EVERY, _REDRAW_EVERY = 0.25, 0.01, 0.4
"""Seconds: after an event before work goes on; of work without a break; between pictures of its progress."""


class Pacer:
    """Counts changes, so that pages know when to draw, and holds work back while events come."""

    def __init__(self) -> None:
        self.revision = 0
        self._last_event = self._last_yield = self._last_redraw = 0.0

    def request_redraw(self) -> None:
        self.revision += 1
        self._last_redraw = monotonic()

    def note_event(self) -> None:
        self._last_event = monotonic()

    async def wait_for_idle(self) -> None:
        while (wait := self._last_event + _IDLE_AFTER - monotonic()) > 0:
            await asyncio.sleep(wait)

    async def yield_to_events(self) -> None:
        """Call this often in a long loop."""
        if monotonic() - self._last_yield > _YIELD_EVERY:
            if monotonic() - self._last_redraw > _REDRAW_EVERY:
                self.request_redraw()
            await asyncio.sleep(0.001)
            await self.wait_for_idle()
            self._last_yield = monotonic()


class BackgroundTask(Generic[T]):
    """The result of the latest work that a view asked for. It keeps the last until the next is ready."""

    def __init__(self, pacer: Pacer) -> None:
        self.value: T | None = None
        self.error = ""
        self._pacer = pacer
        self._key: object = None
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    def request(self, key: object, work: Callable[[], Awaitable[T]], *, at_once: bool = False) -> T | None:
        if key != self._key:
            self.cancel()
            self._key, self._task = key, asyncio.create_task(self._run(work, at_once))
        return self.value

    def cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._key = self._task = None

    def reset(self) -> None:
        self.cancel()
        self._key, self.value, self.error = None, None, ""

    async def _run(self, work: Callable[[], Awaitable[T]], at_once: bool) -> None:
        try:
            if not at_once:
                await self._pacer.wait_for_idle()
            self.value, self.error = await work(), ""
        except Exception as error:
            self.value, self.error = None, error_message(error)
        self._task = None
        self._pacer.request_redraw()


def error_message(error: Exception) -> str:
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
