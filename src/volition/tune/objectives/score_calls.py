"""Call a user's score function, and turn each way in which it can fail into a clear error."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from volition.errors import UsageError
from volition.faults import finite
from volition.model.considerations import Function, accepts
from volition.tune.objectives.time_limit import Hang, map_within

_BLAME = "The score function raised this"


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

    def scores(self, definition: Any, seeds: Sequence[int]) -> list[float]:
        """Return each seed's score. The function's own error passes through, with a note of the seed."""
        try:
            return map_within(self._timeout, partial(self._score, definition), seeds)
        except Hang as hang:
            raise UsageError(
                f"score did not return within {self._timeout:g} s{self._on_seed(hang.args[0])}. Make sure "
                "that the game ends whatever the brain does. If it only needs longer, raise the timeout."
            ) from None

    def _on_seed(self, seed: int) -> str:
        return f" on the seed {seed}" if self.takes_seed else ""

    def _score(self, definition: Any, seed: int) -> float:
        on_seed = self._on_seed(seed)
        try:
            given = self._function(definition, seed) if self.takes_seed else self._function(definition)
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
    theirs = frames[1:]  # The first is the call of the function.
    own = [each for each in theirs if each.filename == theirs[0].filename]
    return f", at {own[-1].filename}:{own[-1].lineno}" if own else ""


def _names_a_seed(score: Callable[..., float]) -> bool:
    """Whether its second argument has a default, and is called `seed`."""
    try:
        return list(inspect.signature(score).parameters)[1:2] == ["seed"] and accepts(score, 2)
    except (TypeError, ValueError):
        return False
