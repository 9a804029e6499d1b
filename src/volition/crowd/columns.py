"""Check a caller's columns, and hold them as arrays that the kernel can read where they lie."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.backends.llvm.launcher import KINDS
from volition.decide.context import ABSENT
from volition.errors import InputError
from volition.faults import nearest
from volition.model.action_reads import actions_meant, inputs_read_by, memory_read_by, sources_of
from volition.model.brain_definition import (
    BrainDefinition,
    game_inputs,
    named_inputs,
    once_per_brain,
    warnings_given,
)
from volition.model.inputs import Reading, aggregate_of

Array = NDArray[Any]
SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)
NONE = -1
"""No action, no target, or no name of a `one_of` input."""


def numbers_in(given: object, what: str) -> Array:
    """Return an array of numbers or bools. Masked values become NaN, and None is one."""
    if type(given) is np.ndarray and given.dtype in KINDS:
        return given
    try:
        array = np.asarray(np.nan if given is None else given)
    except (ValueError, TypeError, RuntimeError) as error:
        hint = " Pad short rows of targets with NaN." if "inhomogeneous" in str(error) else f" {error}"
        raise InputError(f"{what} must be an array of numbers.{hint}") from error
    if array.dtype.kind not in "fiub":
        hint = " Write NaN for a missing value." if array.dtype == object else ""
        raise InputError(f"{what} must hold numbers or bools, not {array.dtype}.{hint}")
    real = SINGLE if array.dtype.kind == "f" and array.itemsize <= 4 else DOUBLE
    if hasattr(given, "mask") and hasattr(given, "filled"):
        return np.where(given.mask, real.type(np.nan), array.astype(real))
    if array.dtype in KINDS:
        return array
    with np.errstate(over="ignore"):
        return array.astype(real if array.dtype.kind == "f" else array.dtype.newbyteorder("="))


def by_agent(given: object, what: str, size: int) -> Array:
    array = numbers_in(given, what)
    if array.shape not in ((size,), ()):
        raise InputError(
            f"{what} must be one number, or one for each of {size} agents, not of shape {array.shape}."
        )
    return array


class _Needs(NamedTuple):
    """The columns that a brain needs."""

    own: list[str]
    """The context's inputs that some action reads."""
    lists: dict[str, list[str]]
    """Every input of each list that an action, a count or an aggregate goes over."""
    names: dict[str, Sequence[str]]
    """Those of each `one_of` input."""
    with_ids: dict[str, str]
    """The lists whose targets must be known again in another list, each with the reason."""


@once_per_brain
def _needs(brain: BrainDefinition) -> _Needs:
    given, declared = game_inputs(brain), named_inputs(brain)
    used = {source for name in brain.actions for source in sources_of(brain, name)}
    read = (declared[each] for name in brain.actions for each in inputs_read_by(brain, name))
    lists = [action.targets for action in brain.actions.values() if action.targets]
    lists += [each.count_of or str(each.of) for each in read if aggregate_of(each)[0]]
    return _Needs(
        own=[name for name, each in given.items() if name in used and not each.lists],
        lists={among: [name for name, each in given.items() if among in each.lists] for among in lists},
        names={name: each.one_of for name, each in given.items() if each.one_of},
        with_ids=_lists_compared(brain),
    )


def _lists_compared(brain: BrainDefinition) -> dict[str, str]:
    found = {}
    for name, action in brain.actions.items():
        for read in (each for each in memory_read_by(brain, name) if each.of_target):
            others = {brain.actions[each].targets for each in actions_meant(brain, read, name)}
            for other in sorted(filter(None, others - {action.targets})):
                reason = f"{name!r} reads {read.name}, which compares {action.targets!r} with {other!r}"
                found[other] = found[str(action.targets)] = reason
    return found


class Columns:
    """One decision's inputs.

    In `arrays`, an input's key is its list (or None) and its name. Other keys that hold a name start with
    `...`, which no list is called.
    """

    def __init__(self, brain: BrainDefinition, given: Any, size: int) -> None:
        if not (hasattr(given, "keys") or getattr(given, "dtype", SINGLE).names):
            raise InputError(
                f"columns must map each input's name to an array, not be a {type(given).__name__}."
            )
        self._brain, self._given, self._size = brain, given, size
        self.arrays: dict[Hashable, Array] = {}
        self.ranged: set[tuple[str | None, str]] = set()
        self.ids: dict[str, Array] = {}
        self.widths: dict[str, int] = {}
        self.own, self.lists, self._names, self._with_ids = _needs(brain)
        plain, shape = given if type(given) is dict else {}, (size,)
        for name in self.own:
            if type(array := plain.get(name)) is np.ndarray and array.shape == shape and array.dtype in KINDS:
                self.arrays[None, name] = array  # As the lines below would, in a tenth of the time.
                continue
            for key, what, part in self._parts(None, name):
                self.arrays[key] = by_agent(part, what, size)
        for among, names in self.lists.items():
            self._read_list(among, names)
        self._check_names()
        self.params: dict[str, Array] = {}
        for name, param in brain.params.items():
            if param.from_ is not None:
                self._read_param(name, param.from_)
        floats = {each.dtype for each in (*self.arrays.values(), *self.params.values()) if each.ndim}
        self.real = SINGLE if SINGLE in floats and DOUBLE not in floats else DOUBLE

    def _check_names(self) -> None:
        for name, names in self._names.items():
            for among in self._brain.inputs[name].lists or (None,):
                if (among, name) in self.arrays:
                    _check_indices(self.arrays[among, name], name, names)

    def _first(self, keys: Iterable[str | None]) -> Any:
        for key in keys:
            try:
                if key is not None and (not isinstance(self._given, Mapping) or key in self._given):
                    return self._given[key]
            except (LookupError, ValueError):
                continue
        return ABSENT

    def _read_param(self, name: str, path: str) -> None:
        """One that follows an input's path takes that input's column."""
        inputs = game_inputs(self._brain)
        twin = next((n for n, each in inputs.items() if (each.from_ or n) == path and not each.lists), None)
        found = self._first([twin, *(key for key in (path, name) if key not in inputs)])
        if found is not ABSENT:
            value = found.value if isinstance(found, Reading) else found
            self.params[name] = by_agent(value, f"the column {name!r}", self._size)
        elif (what := f"the param {name!r}") not in (warned := warnings_given(self._brain)):
            warned.add(what)
            logging.getLogger("volition").warning("%s has no column %r. Its own value is used.", what, path)

    def _parts(self, among: str | None, name: str) -> list[tuple[Hashable, str, object]]:
        """Return an input's array, or the three of a `Reading`, each with its key and a name for errors."""
        path = self._brain.inputs[name].from_ or name
        keys = [f"{among}.{name}", f"{among}.{path}"] if among else []
        keys += (
            [name] if path in game_inputs(self._brain) else [name, path]
        )  # A name is its own input's alone.
        if (found := self._first(keys)) is ABSENT:
            known = self._given.keys() if hasattr(self._given, "keys") else self._given.dtype.names
            close = nearest(name, map(str, known))
            missing = "-1" if name in self._names else "NaN"
            hint = f"There is {close!r}." if close else f"Give {missing} for an input that is missing."
            raise InputError(f"there is no column {name!r}. {hint}")
        if name in self._names and _is_no_index(found):
            raise InputError(f"the column {name!r} must hold indices: {_legend(self._names[name])}.")
        if not isinstance(found, Reading):
            return [((among, name), f"the column {name!r}", found)]
        self.ranged.add((among, name))
        ends = [
            ((among, name, end), f"the {end} end of {name!r}", getattr(found, end)) for end in ("low", "high")
        ]
        return [((among, name), f"the column {name!r}", found.value), *ends]

    def _read_list(self, among: str, names: list[str]) -> None:
        parts = [part for name in names for part in self._parts(among, name)]
        if (ids := self._first([f"{among}.id"])) is not ABSENT:
            parts.append((None, f"the column '{among}.id'", ids))
        elif among in self._with_ids:
            raise InputError(f"there is no column '{among}.id'. Give ids, as {self._with_ids[among]}.")
        widths = {}
        for key, what, part in parts:
            array = numbers_in(part, what)
            if (
                array.ndim not in (0, 2)
                or array.shape[:1] not in ((), (1,), (self._size,))
                or not (key or array.ndim)
            ):
                shapes = f"({self._size}, targets), or (1, targets) when all agents share it"
                raise InputError(
                    f"{what} is read from {among!r}, so its shape must be {shapes}, not {array.shape}."
                )
            if array.ndim:
                widths[array.shape[1]] = what
            if key is None:
                self.ids[among] = self.arrays[..., "ids", among] = _whole(array, what)
            else:
                self.arrays[key] = array
        if not widths:
            raise InputError(f"nothing says how many {among!r} there are. Give their ids, as '{among}.id'.")
        if len(widths) > 1:
            counts = ", and ".join(f"{what} has {width}" for width, what in widths.items())
            raise InputError(f"the columns of {among!r} must have as many targets each: {counts}.")
        (self.widths[among],) = widths

    def given_ids(self, among: str) -> Array:
        """Return the id in each cell, empty or not. A target with no id goes by its column."""
        width = self.widths[among]
        return np.broadcast_to(self.ids.get(among, np.arange(width)), (self._size, width))

    def ids_at(self, among: str, at: Any) -> Array:
        """Return the ids of some cells, and -1 where one is empty."""
        ids: Array = self.given_ids(among)[at].astype(np.int64)
        if self.lists[among]:
            ids[np.logical_and.reduce([self._is_missing(among, name, at) for name in self.lists[among]])] = -1
        return ids

    def _is_missing(self, among: str, name: str, at: Any) -> Any:
        def cells(*end: str) -> Any:
            return np.broadcast_to(self.arrays[among, name, *end], (self._size, self.widths[among]))[at]

        if name in self._names:
            return ~(cells() >= 0)
        if (among, name) not in self.ranged:
            return np.isnan(cells())
        with np.errstate(all="ignore"):
            width = cells("high").astype(self.real) - cells("low").astype(self.real)
        return np.isnan(cells()) | ~((width > 0) & (width < np.inf))


def _is_no_index(given: Any) -> bool:
    """Return whether a `one_of` input was given as text or with a range, which needs a hint of its own."""
    if isinstance(given, np.ndarray):
        return given.dtype.kind in "OSUT"  # Objects, or any of NumPy's kinds of text.
    if type(given) in (list, tuple):
        return any(map(_is_no_index, given[:1]))
    return isinstance(given, (Reading, str, Enum)) and not isinstance(given, int)


def _check_indices(array: Array, name: str, names: Sequence[str]) -> None:
    """Raise `InputError` unless each value is the index of one of the names, or -1 or NaN for missing."""
    if array.dtype.kind != "f" and NONE <= int(array.min(initial=0)) <= int(array.max(initial=0)) < len(
        names
    ):
        return
    is_wrong = (array < NONE) | (array >= len(names)) | (np.floor(array) < array)
    if is_wrong.any():
        place = np.argwhere(is_wrong)[0].tolist()
        at = f" at {place}" if place else ""
        raise InputError(
            f"the column {name!r} has {array[tuple(place)]}{at}. Give indices: {_legend(names)}."
        )


def _legend(names: Sequence[str]) -> str:
    listed = [f"{index} for {name!r}" for index, name in enumerate(names)]
    shown = listed if len(listed) <= 6 else [*listed[:3], "...", listed[-1]]
    return f"{', '.join(shown)}, or -1 for missing"


def _whole(ids: Array, what: str) -> Array:
    if ids.dtype.kind == "f":
        ids = np.where(np.isnan(ids), -1, ids)
        if not ((np.abs(ids) <= 2**53) & (ids == np.floor(ids))).all():
            raise InputError(f"{what} must hold whole numbers.")
        return ids.astype(np.int64)
    if ids.dtype == np.uint64 and ids.max(initial=0) >= 2**63:
        raise InputError(f"{what} must hold numbers below 2 ** 63.")
    return ids
