"""Run slow work without delaying the page's answers to events."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any, Generic, TypeVar

import loky

from volition.errors import VolitionError
from volition.worker_process import initialize_worker

T = TypeVar("T")

# In seconds.
_IDLE_AFTER_EVENT = 0.25
_YIELD_EVERY = 0.01
_REDRAW_EVERY = 0.4
_WORKER_IDLE_TIMEOUT = 300
_WORKER_GRACE = 1.0  # Work that is no longer wanted may finish in this time, as a new process starts slowly.


class Pacer:
    """Counts changes, so that pages know when to redraw, and pauses background work while events arrive."""

    def __init__(self) -> None:
        self.revision = 0
        self._last_event = self._last_yield = self._last_redraw = 0.0

    def request_redraw(self) -> None:
        self.revision += 1
        self._last_redraw = monotonic()

    def note_event(self) -> None:
        self._last_event = monotonic()

    async def wait_for_idle(self) -> None:
        while (wait := self._last_event + _IDLE_AFTER_EVENT - monotonic()) > 0:
            await asyncio.sleep(wait)

    async def yield_to_events(self) -> None:
        """Let the event loop run now and then. Call this often in a long loop."""
        if monotonic() - self._last_yield > _YIELD_EVERY:
            if monotonic() - self._last_redraw > _REDRAW_EVERY:
                self.request_redraw()
            await asyncio.sleep(0.001)
            await self.wait_for_idle()
            self._last_yield = monotonic()


class BackgroundTask(Generic[T]):
    """Runs the latest work that a view requested. `value` holds the last result until the next is ready."""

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
        """Start `work` if `key` has changed, cancelling any earlier work. Return the last result."""
        if key != self._key:
            self.cancel()
            self._key = key
            self._task = asyncio.create_task(self._run(work, at_once))
        return self.value

    def cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._key = self._task = None

    def reset(self) -> None:
        self.cancel()
        self._key = None
        self.value = None
        self.error = ""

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
    """Return an error's text for the page. One that is not Volition's own is a bug, and is also logged."""
    if isinstance(error, VolitionError):
        return str(error)
    logging.getLogger("volition").exception("the studio met an unexpected error", exc_info=error)
    return f"Something went wrong: {type(error).__name__}: {error}"


class Memo:
    """Caches one result under each name, until it is asked for with a different key."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[object, Any]] = {}

    def __call__(self, name: str, key: object, make: Callable[[], T]) -> T:
        if name not in self._last or self._last[name][0] != key:
            self._last[name] = (key, make())
        found: T = self._last[name][1]
        return found


class Worker:
    """Runs functions in another process. A thread would hold the GIL, and so make drags stutter."""

    def __init__(self) -> None:
        self._pool: Any = None
        self._last: asyncio.Future[Any] | None = None

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        if self._last is not None and (await asyncio.wait([self._last], timeout=_WORKER_GRACE))[1]:
            self.close()
        if self._pool is None:
            self._pool = loky.ProcessPoolExecutor(1, initializer=_start_worker, timeout=_WORKER_IDLE_TIMEOUT)
        try:
            future: asyncio.Future[T] = asyncio.wrap_future(self._pool.submit(function, *arguments))
            future.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
            self._last = future
            return await asyncio.shield(future)
        except loky.BrokenProcessPool:
            self.close()
            raise

    def close(self, *, wait: bool = False) -> None:
        pool, self._pool, self._last = self._pool, None, None
        if pool is not None:
            pool.shutdown(wait=wait, kill_workers=True)


def _start_worker() -> None:
    initialize_worker()
    if hasattr(os, "nice"):
        os.nice(5)
