"""Decide for one mind with the C runtime. `backends/c/extension/` holds the other half of this."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from volition.backends.c import extension_module
from volition.backends.c.brain_bytes import SELECTIONS, BrainExtras, brain_bytes
from volition.backends.c.brain_tables import BrainTables
from volition.decide.context import ABSENT, follow
from volition.decide.evaluator import Evaluator
from volition.decide.input_reader import NO_PARAMS, Readings, SourceReader
from volition.decide.mind_state import (
    CHOSEN,
    FALLBACK,
    FORCED,
    Choice,
    ChoiceWithData,
    DecisionFields,
    MindState,
)
from volition.decide.options import PLAIN, Options, options_for
from volition.decide.target_identity import TargetKey, id_of
from volition.model.brain_definition import BrainDefinition
from volition.model.memory_inputs import Cell

PathSteps = tuple[str, ...]
"""A dotted path. For each step it has what is left of the path, and then that step: `a.b, a, b, b`."""


class SourceBinding(NamedTuple):
    """How to read the context, or one list of targets."""

    name: str
    path: PathSteps
    input_paths: tuple[PathSteps, ...]
    positions: tuple[Mapping[str, int] | None, ...]
    """For each input, the position of each of its names if it is a `one_of`."""
    read: Callable[..., Any]


class Bindings(NamedTuple):
    """The Python objects that the extension uses. It takes them in this order, and trusts their types."""

    action_names: tuple[str, ...]
    action_indexes: dict[str, int]
    data: tuple[Any, ...]
    sources: tuple[SourceBinding, ...]
    """The context, and then each list."""
    readers: tuple[tuple[Any, Callable[..., Any] | None], ...]
    """An input's name and None, or a `Function` and what it calls."""
    param_names: tuple[str, ...]
    team_names: tuple[str, ...]

    timers: tuple[str, ...]
    cells: tuple[Cell, ...]
    target_cells: tuple[Cell, ...]

    targets_in: Callable[..., Any]
    params_in: Callable[..., Any] | None
    """None if the context supplies no param."""
    answer: Callable[..., Any]
    options_for: Callable[..., Options]
    follow: Callable[..., Any] = follow
    id_of: Callable[..., Any] = id_of

    absent: object = ABSENT
    no_params: Mapping[str, float] = NO_PARAMS
    plain_options: Options = PLAIN
    manners: tuple[str, ...] = (CHOSEN, FALLBACK, FORCED)
    selections: tuple[str, ...] = SELECTIONS

    state_type: type = MindState
    key_type: type = TargetKey
    choice_type: type = Choice
    choice_with_data_type: type = ChoiceWithData


class NativeEvaluator(Evaluator):
    backend = "native"

    def __init__(self, brain: BrainDefinition, on_demand: frozenset[str]) -> None:
        super().__init__(brain, on_demand)
        tables = BrainTables(self.program, self.reader.layout())
        extras = BrainExtras(brain.params, self.needs_time, data={}, signature=0)
        self._runtime = extension_module.Runtime(brain_bytes(tables, extras), self._bindings(tables))
        self._code = tables.code  # While it lives, an edited brain takes its unchanged actions from it.
        self.decide = self._runtime.decide

    def choose(
        self,
        state: MindState,
        readings: Readings,
        now: float | None,
        options: Options,
        params: Sequence[float],
    ) -> DecisionFields:
        return self._runtime.choose(state, readings, now, options, params)

    def _bindings(self, tables: BrainTables) -> Bindings:
        program, reader = self.program, self.reader

        def source(name: str, columns: SourceReader) -> SourceBinding:
            positions = tuple(map(reader.positions.get, columns.names))
            return SourceBinding(
                name, _steps(name), tuple(map(_steps, columns.paths)), positions, columns.read
            )

        return Bindings(
            action_names=tuple(program.actions),
            action_indexes=tables.actions,
            data=tuple(map(program.data.get, program.actions)),
            sources=(source("", reader.own), *(source(name, reader.lists[name]) for name in tables.lists)),
            readers=tuple(
                (each, None if isinstance(each, str) else each.function) for each in tables.readers
            ),
            param_names=tuple(program.params),
            team_names=tuple(tables.names),
            timers=program.timers,
            cells=program.cells,
            target_cells=program.target_cells,
            targets_in=reader.targets_in,
            params_in=reader.params_in if reader.params else None,
            answer=reader.answer,
            options_for=partial(options_for, self.brain),
        )


def _steps(path: str) -> PathSteps:
    """The texts are interned, as attributes and the keys of dict literals are, so that look-ups are quick."""
    parts = path.split(".")
    return tuple(sys.intern(text) for i, part in enumerate(parts) for text in (".".join(parts[i:]), part))
