"""The progress bar that every slow command shows on standard error."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

_DELAY = 0.5
_SECONDS_BETWEEN_LINES = 10.0


@contextmanager
def progress_bar(title: str, total: float | None, *, long_job: bool = False) -> Iterator[Callable[..., None]]:
    """Yield a function `show(done, note="")`. On a terminal, a bar appears after half a second.

    For a `long_job` it appears at once, and without a terminal a line is printed every ten seconds.
    """
    console = Console(stderr=True, highlight=False)
    timer = progress.TimeElapsedColumn() if long_job else progress.TimeRemainingColumn()
    columns = (title, progress.BarColumn(), progress.TaskProgressColumn(), timer, "{task.description}")
    bar = progress.Progress(*columns, console=console, transient=True)
    task = bar.add_task("", total=total)
    quiet_since = time.monotonic()

    def show(done: float, note: str = "") -> None:
        nonlocal quiet_since
        bar.update(task, completed=done, description=note)
        waited = time.monotonic() - quiet_since
        if console.is_terminal:
            if waited > _DELAY:
                bar.start()
        elif long_job and total and waited > _SECONDS_BETWEEN_LINES:
            quiet_since = time.monotonic()
            console.print(f"{title}: {done / total:.0%}, {note}")

    if long_job and console.is_terminal:
        bar.start()
    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
