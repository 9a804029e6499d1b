"""A process for slow work. A thread would share the interpreter's lock, and so make drags stutter."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable
from typing import Any, TypeVar

import loky

T = TypeVar("T")

_IDLE = 300
"""Seconds after which an unused process ends."""
_GRACE = 1.0
"""Seconds that work which is no longer wanted gets to finish, since a new process takes time to start."""


class Worker:
    def __init__(self) -> None:
        self._pool: Any = None
        self._last: asyncio.Future[Any] | None = None

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        if self._last is not None and (await asyncio.wait([self._last], timeout=_GRACE))[1]:
            self.close()
        if self._pool is None:
            self._pool = loky.ProcessPoolExecutor(1, initializer=_lower_priority, timeout=_IDLE)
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


def _lower_priority() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
