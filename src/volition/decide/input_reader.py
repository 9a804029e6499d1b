"""Read a brain's plain inputs from a context, all at once, before any scoring.

`InputReader` knows where they are, and is shared by minds. `Readings` holds one decision's numbers,
and asks readers and functions for theirs only on demand.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from volition.decide.context import ABSENT, as_number, as_position, as_targets, follow, why_absent
from volition.decide.target_identity import NO_ROW
from volition.errors import InputError
from volition.formulas.ops import REAL
from volition.model.brain_definition import BrainDefinition, game_inputs, target_lists, warnings_given
from volition.model.considerations import Function
from volition.model.inputs import Reading

Ranges = dict[int, tuple[float, float]]
"""The ranges that `Reading`s brought, by column."""

# These are shared, to save a decision the time of making them. They are never written to.
NO_PARAMS: dict[str, float] = {}
_NO_LISTS: dict[str, Rows] = {}


class Measure(NamedTuple):
    """An input's value, NaN when it is missing, and the range that came with it, if one did."""

    value: float
    range: tuple[float, float] | None = None


class InputView(Protocol):
    """The inputs that the game gave a decision, live or recorded."""

    @property
    def params(self) -> Mapping[str, float]: ...
    def targets(self, name: str, /) -> Sequence[Any]: ...
    def is_on_demand(self, source: str | Function, /) -> bool: ...
    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure: ...


def measure(raw: object, name: str) -> Measure:
    what = f"the input {name!r}"
    if not isinstance(raw, Reading):
        return Measure(as_number(raw, what))
    value, low, high = (as_number(each, what) for each in raw)
    return Measure(value, (low, high)) if 0.0 < high - low < math.inf else Measure(math.nan)


class SourceReader:
    """The plain inputs of one source: the context, or each target of one list."""

    __slots__ = ("_getter", "_named", "_reader", "_source", "index", "names", "paths")

    def __init__(self, reader: InputReader, paths: Mapping[str, str], source: str) -> None:
        self.names = tuple(paths)
        self.index = {name: column for column, name in enumerate(paths)}
        self._reader, self._source = reader, source
        self._named = [(self.index[name], name) for name in paths if name in reader.positions]
        self.paths = keys = tuple(paths.values())
        self._getter: Callable[[Any], Sequence[Any]]
        self._getter = itemgetter(*keys) if len(keys) > 1 else lambda source: [source[key] for key in keys]

    def read(
        self, source: Any, strict: bool, raw: Sequence[Any] | None = None
    ) -> tuple[Sequence[float], Ranges | None]:
        """Return the values, and None in place of the ranges when every one is an ordinary number.

        `raw` is what each path leads to, if the caller has already followed them.
        """
        if raw is None and type(source) is dict:
            try:  # noqa: SIM105 - `suppress` would add a tenth to a decision's time.
                raw = self._getter(source)
            except KeyError:
                pass
        if raw is None:
            raw = [follow(source, path) for path in self.paths]
        if self._named:
            raw = list(raw)
            for column, name in self._named:
                raw[column] = as_position(raw[column], self._reader.positions[name], name)
        try:
            # One sum checks them all: None, text and NaN each spoil it.
            total = sum(raw, 0.0)
            if type(total) is float and total == total:
                return raw, None
        except (TypeError, ValueError, ArithmeticError):
            pass
        values, ranges = [], {}
        for column, each in enumerate(raw):
            value, own = measure(each, self.names[column])
            values.append(value)
            if value != value:
                absent = (source, self.paths[column], self._source) if each is ABSENT else None
                self._reader.report(f"the input {self.names[column]!r}", strict, absent)
            elif own is not None:
                ranges[column] = own
        return values, ranges


class InputReader:
    """Where a brain's plain inputs are. Those in `on_demand` have readers; `only` limits the rest."""

    def __init__(
        self, brain: BrainDefinition, on_demand: Collection[str] = (), only: Collection[object] | None = None
    ) -> None:
        self.brain = brain
        self.on_demand = frozenset(on_demand)
        self._warned = warnings_given(brain)
        paths: dict[str | None, dict[str, str]] = {None: {}}
        paths |= {name: {} for name in target_lists(brain)}
        self.positions: dict[str, dict[str, int]] = {}
        """Of the names of each `one_of` input."""
        for name, declared in game_inputs(brain).items():
            if declared.one_of is not None:
                self.positions[name] = {each: i for i, each in enumerate(declared.one_of)}
            for source in declared.lists or (None,):
                found = paths.setdefault(source, {})
                if name not in self.on_demand and (only is None or name in only):
                    found[name] = declared.from_ or name
        self.own = SourceReader(self, paths[None], "the context")
        self.lists = {
            name: SourceReader(self, found, f"a target in {name!r}")
            for name, found in paths.items()
            if name is not None
        }
        self.params = {name: param.from_ for name, param in brain.params.items() if param.from_ is not None}

    def layout(self) -> dict[str | None, dict[str, int]]:
        """Return the column of each plain input, for the context (under None) and for each list."""
        return {None: self.own.index} | {name: each.index for name, each in self.lists.items()}

    def targets_in(self, context: object, name: str, found: object, strict: bool) -> Sequence[Any]:
        """Return the targets of a list, given what its name has led to."""
        if found is ABSENT or found is None:
            absent = (context, name, "the context") if found is ABSENT else None
            self.report(f"the list of targets {name!r}", strict, absent)
            return ()
        return as_targets(found, name)

    def params_in(self, context: object, warn: bool = True) -> dict[str, float]:
        """Return the params that a context supplies."""
        params = {}
        for name, path in self.params.items():
            raw, what = follow(context, path), f"the param {name!r}"
            if (value := as_number(raw.value if isinstance(raw, Reading) else raw, what)) == value:
                params[name] = value
            elif raw is ABSENT and warn:
                self.report(what, False, (context, path, "the context"), "Its own value is used.")
        return params

    def answer(self, source: str | Function, raw: object, strict: bool) -> Measure:
        """Return what a reader or a function has given, once it is checked."""
        if isinstance(source, Function):
            what = f"the result of the function {source.name!r}"
            value = as_number(raw, what)
            found = Measure(REAL.clamp(value) if value == value else value)
        else:
            what = f"the input {source!r}"
            if source in self.positions:
                raw = as_position(raw, self.positions[source], source)
            found = measure(raw, source)
        if found.value != found.value:
            self.report(what, strict)
        return found

    def report(
        self,
        what: str,
        strict: bool,
        absent: tuple[object, str, str] | None = None,
        effect: str = "Actions that need it are left out.",
    ) -> None:
        """Raise for something missing under `strict`. Otherwise warn, once, if it is absent altogether."""
        if not strict and (absent is None or what in self._warned):
            return
        cause = "it is None or NaN, or its range is empty." if absent is None else why_absent(*absent)
        if strict:
            raise InputError(f"{what} is missing: {cause}")
        import logging

        self._warned.add(what)
        logging.getLogger("volition").warning("%s is missing: %s %s", what, cause, effect)


class Rows(NamedTuple):
    """One list of targets, with each one's plain values, and the ranges of the rows that have any."""

    targets: Sequence[Any]
    values: Sequence[Sequence[float]]
    ranges: dict[int, Ranges]


class Readings:
    """What one decision knows of the context. Each input is read once, or once a target."""

    __slots__ = (
        "asked",
        "context",
        "folds",
        "lists",
        "params",
        "ranges",
        "reader",
        "readers",
        "strict",
        "values",
    )

    def __init__(
        self,
        reader: InputReader,
        context: object,
        readers: Mapping[str, Callable[..., Any]],
        strict: bool,
        lists: Mapping[str, Sequence[object]] | None = None,
    ) -> None:
        self.reader, self.context, self.readers, self.strict = reader, context, readers, strict
        self.values, self.ranges = reader.own.read(context, strict)
        self.asked: dict[tuple[object, str | None, int], Measure] | None = None
        self.lists: dict[str, Rows] = _NO_LISTS
        self.params: dict[str, float] = NO_PARAMS
        """The params that the context supplies."""
        if reader.lists:
            self.lists = {}
            self.folds: dict[str, float] = {}
            """The results so far, by name. Only a brain with lists has this."""
            for name in reader.lists if lists is None else lists:
                self._read_list(name, follow(context, name) if lists is None else lists[name])
        if reader.params:
            self.params = reader.params_in(context, warn=lists is None)

    def _read_list(self, name: str, found: object) -> None:
        read, strict = self.reader.lists[name].read, self.strict
        targets = self.reader.targets_in(self.context, name, found, strict)
        rows: list[Sequence[float]] = []
        ranges = {}
        for target in targets:
            values, own = read(target, strict)
            if own:
                ranges[len(rows)] = own
            rows.append(values)
        self.lists[name] = Rows(targets, rows, ranges)

    def targets(self, name: str) -> Sequence[Any]:
        return self.lists[name].targets

    def is_on_demand(self, source: str | Function) -> bool:
        return isinstance(source, Function) or source in self.reader.on_demand

    def measure(self, source: str | Function, among: str | None = None, row: int = NO_ROW) -> Measure:
        """Return an input or a function's result, for the candidate at `row` of the list `among`."""
        if not (source.takes_target if isinstance(source, Function) else self.reader.brain.inputs[source].of):
            among, row = None, NO_ROW
        if isinstance(source, Function) or source in self.reader.on_demand:
            key = (source, among, row)
            if self.asked is None:
                self.asked = {}
            if key not in self.asked:
                self.asked[key] = self._ask(source, () if among is None else (self.targets(among)[row],))
            return self.asked[key]
        if among is None:
            column, values, ranges = self.reader.own.index[source], self.values, self.ranges
        else:
            rows = self.lists[among]
            column = self.reader.lists[among].index[source]
            values, ranges = rows.values[row], rows.ranges.get(row)
        return Measure(float(values[column]), ranges.get(column) if ranges else None)

    def _ask(self, source: str | Function, target: tuple[object, ...]) -> Measure:
        function = source.function if isinstance(source, Function) else self.readers[source]
        return self.reader.answer(source, function(self.context, *target), self.strict)
