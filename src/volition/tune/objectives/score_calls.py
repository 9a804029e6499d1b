"""Call a user's score function, and turn each way in which it can fail into a clear error."""

from __future__ import annotations

import inspect
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from volition.errors import UsageError
from volition.faults import finite
from volition.model.considerations import Function, accepts

_BLAME = "The score function raised this"


class _Hang(BaseException):
    """It is no `Exception`, so that the user's code does not catch it."""


class ScoreFunction:
    def __init__(self, function: Callable[..., float], timeout: float | None) -> None:
        if not callable(function) or not (accepts(function, 1) or accepts(function, 2)):
            raise UsageError(f"score must be a function of the brain, or of it and a seed, not {function!r}.")
        if timeout is not None and not 0 < (finite(timeout) or 0) <= 1e6:
            raise UsageError(
                f"timeout must be a number of seconds above 0, up to a million, not {timeout!r}."
            )
        self._function, self._timeout = function, timeout
        self.takes_seed = Function(function).takes_target or _names_a_seed(function)
        self.name = getattr(function, "__qualname__", None) or getattr(function, "env_id", "")
        """Tells one game from another in a checkpoint."""

    def __call__(self, definition: Any, seed: int) -> float:
        """Return the score. The function's own error passes through, with a note that names the seed."""
        arguments = (definition, seed) if self.takes_seed else (definition,)
        on_seed = f" on the seed {seed}" if self.takes_seed else ""
        try:
            given = _call_within(self._timeout, self._function, arguments)
        except _Hang:
            raise UsageError(
                f"score did not return within {self._timeout:g} s{on_seed}. Make sure that the game ends "
                "whatever the brain does. If it only needs longer, raise the timeout."
            ) from None
        except SystemExit as error:
            raise UsageError(f"score tried to end the program{on_seed}. It must return a number.") from error
        except Exception as error:
            error.add_note(f"{_BLAME}{on_seed}{_place_of(error)}.")
            raise
        if (number := finite(given)) is None:
            raise UsageError(
                f"score must give a finite number, higher for better, not {given!r:.80}{on_seed}."
            )
        return number


def blame_note(error: BaseException) -> str | None:
    """Return the note on an error that a score function raised, or None for any other error."""
    return next((note for note in getattr(error, "__notes__", ()) if note.startswith(_BLAME)), None)


def _place_of(error: Exception) -> str:
    """Return words for the innermost line of the score function's own file that the error came through."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [each for each in frames if each.filename != __file__]
    own = [each for each in theirs if each.filename == theirs[0].filename]
    return f", at {own[-1].filename}:{own[-1].lineno}" if own else ""


def _call_within(seconds: float | None, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Return what the function does, or raise `_Hang`. It stays on this thread if an alarm can stop it."""
    if seconds is None:
        return function(*arguments)
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not (is_main_thread and hasattr(signal, "setitimer")) or signal.getitimer(signal.ITIMER_REAL)[0]:
        return _call_on_a_thread(seconds, function, arguments)
    previous = signal.signal(signal.SIGALRM, _raise_hang)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _raise_hang(*_: object) -> None:
    raise _Hang


def _call_on_a_thread(seconds: float, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """A thread that hangs is left behind. It is a daemon, as an executor's would keep Python from ending."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if wait([future], seconds).not_done:
        raise _Hang
    return future.result()


def _names_a_seed(score: Callable[..., float]) -> bool:
    """Whether its second argument has a default, and is called `seed`."""
    try:
        return list(inspect.signature(score).parameters)[1:2] == ["seed"] and accepts(score, 2)
    except (TypeError, ValueError):
        return False
