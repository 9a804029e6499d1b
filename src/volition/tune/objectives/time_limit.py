"""Call a function on many items, and give up on a call that takes too long."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from time import monotonic
from typing import TypeVar

_Argument = TypeVar("_Argument")
_Result = TypeVar("_Result")

_POLL_SECONDS = 0.05
"""On Windows, Ctrl-C does not end a wait for a thread, so each wait is short."""


class Hang(BaseException):
    """Its argument is the item. It is no `Exception`, so that the user's code does not catch it."""


def map_within(
    seconds: float | None, function: Callable[[_Argument], _Result], items: Sequence[_Argument]
) -> list[_Result]:
    """Return each item's result, or raise `Hang`. The calls stay on this thread if an alarm can stop them."""
    if seconds is None:
        return list(map(function, items))
    is_main_thread = threading.current_thread() is threading.main_thread()
    if is_main_thread and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]:
        return [_call_with_an_alarm(seconds, function, item) for item in items]
    return _map_on_a_thread(seconds, function, items)


def _call_with_an_alarm(seconds: float, function: Callable[[_Argument], _Result], item: _Argument) -> _Result:
    def raise_hang(*_: object) -> None:
        raise Hang(item)

    previous = signal.signal(signal.SIGALRM, raise_hang)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return function(item)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _map_on_a_thread(
    seconds: float, function: Callable[[_Argument], _Result], items: Sequence[_Argument]
) -> list[_Result]:
    """One thread makes all the calls, as starting one can take longer than a call.

    A thread that hangs is left behind. It is a daemon, as an executor's would keep Python from ending.
    """
    future: Future[list[_Result]] = Future()
    deadline: tuple[float, _Argument] | None = None
    is_wanted = True

    def timed_call(item: _Argument) -> _Result:
        nonlocal deadline
        deadline = monotonic() + seconds, item
        return function(item)

    def run() -> None:
        try:
            future.set_result([timed_call(item) for item in items if is_wanted])
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while wait([future], _POLL_SECONDS).not_done:
            if (running := deadline) is not None and monotonic() > running[0]:
                raise Hang(running[1])
    finally:
        is_wanted = False
    return future.result()
