"""Hot reload: watch a brain or a scenario on disk, and swap each good save into a running game."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from volition.decide.options import refuse_timed
from volition.errors import FileError, UsageError, VolitionError
from volition.faults import finite
from volition.files.read.linked_files import source_files
from volition.files.read.loading import locate, read_definition, refuse_world
from volition.files.read.read_brain import curves_by_name
from volition.files.syntax.disk import read_bytes
from volition.files.syntax.parsing import parse_file
from volition.formulas.curve import Curve
from volition.mind.brain_and_mind import Brain, Mind, core_of
from volition.world.definition.scenario import Scenario, brain_of
from volition.world.simulation.world import World, prepare_swap

if TYPE_CHECKING:
    from volition.crowd.crowd import Crowd

_WatchedContents = dict[Path, bytes | None]
"""None for a file that cannot be read. Bytes are compared, since two saves can share a time and a size."""


class Reloader:
    """Watches a brain or a scenario, with its brain file and its bases. Call `poll` from the game loop.

    It reads the files once in `interval` seconds of wall time, and loads a save when two reads in a row
    agree. Like `load`, it raises `FileError` if the file has faults at the start.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, curves: Iterable[type[Curve]] = (), interval: float = 0.25
    ) -> None:
        if (seconds := finite(interval)) is None or seconds < 0:
            raise UsageError(f"interval must be a number of seconds from 0, not {interval!r}.")
        self._interval = seconds
        self._curves = curves_by_name(curves)
        self._path = Path(locate(path)).absolute()
        self._attached: WeakKeyDictionary[Mind | Crowd | World, None] = WeakKeyDictionary()
        self._error: VolitionError | None = None
        self._last_loaded: _WatchedContents = {}
        self._current = self._load()
        self._last_polled = self._last_loaded
        self._next_poll = monotonic() + seconds

    @property
    def path(self) -> Path:
        """The file. For a bundled example, it is the one in the package."""
        return self._path

    @property
    def current(self) -> Brain | Scenario:
        """The last good version."""
        return self._current

    @property
    def error(self) -> VolitionError | None:
        """Why the latest save was refused; None when it was taken."""
        return self._error

    def attach(self, user: Mind | Crowd | World) -> None:
        """Swap the current version into a mind, crowd or world, and each later one. It is held weakly."""
        if not isinstance(user, (Mind, World)) and not _is_crowd(user):
            hint = " Attach its .mind." if isinstance(getattr(user, "mind", None), Mind) else ""
            raise UsageError(f"attach takes a Mind, a Crowd or a World, not {type(user).__name__}.{hint}")
        if isinstance(user, World) and not isinstance(self._current, Scenario):
            raise UsageError(f"{self._path.name} is a brain. For a world, watch the scenario that names it.")
        _swap_into(self._current, [user])
        self._attached[user] = None

    def detach(self, user: Mind | Crowd | World) -> None:
        """Stop updating a mind, crowd or world. It keeps the version that it has."""
        self._attached.pop(user, None)

    def poll(self) -> bool:
        """Check the files. True if a save was found: it is now `current`, or `error` says why not."""
        if (now := monotonic()) < self._next_poll:
            return False
        self._next_poll = now + self._interval
        before, self._last_polled = self._last_polled, _read_contents(self._last_loaded)
        if self._last_polled == self._last_loaded or self._last_polled != before:
            return False
        outcome: Brain | Scenario | VolitionError
        try:
            outcome = self._load()
        except VolitionError as error:
            outcome = error
        changed_before_load = any(before.get(path, read) != read for path, read in self._last_loaded.items())
        if changed_before_load or _read_contents(self._last_loaded) != self._last_loaded:
            # It was written again meanwhile, so what was read may be half of it.
            self._last_loaded = dict.fromkeys(self._last_loaded, b"\0")
            return False
        self._error = outcome if isinstance(outcome, VolitionError) else self._try_swap(outcome)
        return True

    def _load(self) -> Brain | Scenario:
        """Load the file, and note the bytes of each file that it is made from."""
        self._last_loaded = _read_contents(source_files(self._path))
        refuse_world(self._path)
        return read_definition(parse_file(self._path), self._curves)

    def _try_swap(self, new: Brain | Scenario) -> VolitionError | None:
        if isinstance(new, Brain) != isinstance(self._current, Brain):
            was, now = ("scenario", "brain") if isinstance(new, Brain) else ("brain", "scenario")
            return FileError.at(self._path, f"this was a {was} and is now a {now}. Undo that, or restart.")
        try:
            _swap_into(new, list(self._attached))
        except VolitionError as error:
            return error
        self._current = new
        return None


def _is_crowd(user: object) -> bool:
    try:
        from volition.crowd.crowd import Crowd
    except ImportError:  # Without the crowd's extra, nothing is a crowd.
        return False
    return isinstance(user, Crowd)


def _swap_into(new: Brain | Scenario, users: list[Mind | Crowd | World]) -> None:
    """Swap `new` into every user. If one cannot take it, raise and change none."""
    brain = brain_of(new)
    minds = [each for each in users if not isinstance(each, World)]
    for mind in minds:
        if isinstance(mind, Mind):
            if core_of(mind).clockless:
                refuse_timed(brain, "mind")
        else:
            from volition.crowd.crowd import check_swap  # It needs an extra, which a `Crowd` has loaded.

            check_swap(mind, brain)
    swaps = [
        prepare_swap(each, new) for each in users if isinstance(each, World) and isinstance(new, Scenario)
    ]
    for mind in minds:
        mind.brain = brain
    for swap in swaps:
        swap.apply()


def _read_contents(paths: Iterable[Path]) -> _WatchedContents:
    found: _WatchedContents = {}
    for path in paths:
        try:
            found[path] = read_bytes(path) if path.is_file() else None  # Reading a pipe could block.
        except (OSError, FileError):
            found[path] = None
    return found
