"""The errors that Volition raises. Helpers that find faults belong in `faults`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Self

from volition.printable import printable, printable_lines

KeyPath = tuple[str | int, ...]
"""A place in a definition, in the file's own keys: `("actions", "flee", "consider", 0)`."""

_EXTRAS_OF_SOME_PLATFORMS = ("cluster", "crowd", "studio", "view")
"""The extras that have an environment marker in `all`, in pyproject.toml."""


class Fault(NamedTuple):
    """One thing wrong with a definition. `file` and `line` are known when it came from a file."""

    path: KeyPath
    message: str
    file: str | None = None
    line: int | None = None

    @property
    def where(self) -> str:
        """The path as text, such as `actions.flee.consider[0]`."""
        steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.path)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        parts = (printable(place or ""), printable(self.where), printable_lines(self.message))
        return ": ".join(filter(None, parts))


class VolitionError(Exception):
    """The base of every error that Volition raises."""


class DefinitionError(VolitionError, ValueError):
    """A curve, action, brain or scenario is not well formed. `faults` lists all that is wrong."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class FileError(DefinitionError):
    """A file cannot be read or written. Each fault names the file and, where it can, the line."""

    @classmethod
    def at(cls, file: object, message: str, line: int | None = None) -> Self:
        """Return an error with a single fault."""
        return cls([Fault((), message, str(file), line)])


class InputError(VolitionError, ValueError):
    """The context holds something that is no number or, under `strict`, lacks an input."""


class UsageError(VolitionError, ValueError):
    """A call's arguments make no sense: an unknown action, say, or no `now` where time matters."""


class MissingExtraError(VolitionError, ImportError):
    """A feature needs an optional package. The message says how to install it."""

    @classmethod
    def of(cls, extra: str, package: str) -> MissingExtraError:
        message = (
            f"this needs {package}, which comes with the '{extra}' extra. "
            f'In the folder of Volition\'s source, run: pip install ".[{extra}]"'
        )
        if extra in _EXTRAS_OF_SOME_PLATFORMS:
            message += (
                "\nThis extra has no build for some systems and Python versions, where 'all' leaves it out. "
                "docs/platforms.md lists them."
            )
        return cls(message)
