"""Run `check` in a process of its own, so that it can be stopped and never holds up the page."""

from __future__ import annotations

import asyncio
import os
import signal
from typing import Any

import loky

from volition.check import Finding, check
from volition.decide.brain import Brain
from volition.world.scenario import Scenario

_IDLE = 120
"""Seconds after which an unused process ends."""


class Checker:
    def __init__(self) -> None:
        self._pool: Any = None

    async def findings(self, definition: Brain | Scenario) -> list[Finding]:
        if self._pool is None:
            self._pool = loky.ProcessPoolExecutor(1, initializer=_stand_back, timeout=_IDLE)
        pool = self._pool
        future: asyncio.Future[list[Finding]] = asyncio.wrap_future(pool.submit(check, definition))
        try:
            return await asyncio.shield(future)
        except (asyncio.CancelledError, loky.BrokenProcessPool):
            future.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
            if pool is self._pool:
                self.close()
            raise

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(wait=False, kill_workers=True)


def _stand_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)


def concerns(finding: Finding) -> tuple[str, str] | None:
    """The table and the name of the part that it is about."""
    path = finding._path[finding._path[:1] == ("brain",) :]
    if len(path) < 2 or path[0] == "goals":
        return None
    return "actions" if path[0] == "activities" else str(path[0]), str(path[1])
