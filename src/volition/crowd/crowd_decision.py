"""One decision of a crowd: gather what the kernel needs, run it, and commit what it chose."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from volition import limits
from volition.backends.llvm import launcher
from volition.backends.llvm.instruction_table import PackedTable
from volition.backends.llvm.table_writer import TableVariant, TableWriter
from volition.compile.lowering import lower
from volition.compile.program import Program
from volition.crowd import kernel_columns
from volition.crowd.columns import NONE, Array, Columns
from volition.crowd.crowd_params import CrowdParams
from volition.crowd.crowd_state import BY_CHOICE, BY_FALLBACK, BY_FORCE, CrowdState
from volition.decide.options import Options
from volition.errors import InputError
from volition.model.brain_definition import BrainDefinition, once_per_brain


class Choices(NamedTuple):
    """What a crowd decided, as arrays with an entry for each agent. Later decisions leave them alone."""

    action: Array
    """Its index among the brain's actions; -1 for none."""
    target: Array
    """Its column among the action's targets; -1 without one."""
    score: Array
    """Without inertia; 0 for no action, a fallback or a missing input."""
    changed: Array
    """Whether the action or the target differs from what ran before."""

    @property
    def data(self) -> Array:
        """The `data` of each agent's action, or None, as an array of objects. Do not change them."""
        return np.broadcast_to(np.array(None), self.action.shape)


class _ChoicesWithData(Choices):
    """Unlike a named tuple, it can hold more than its four fields."""

    _data_by_action: Array

    @cached_property
    def data(self) -> Array:
        found: Array = self._data_by_action[self.action]
        return found

    def __repr__(self) -> str:
        return repr(Choices(*self))


def decide(
    state: CrowdState,
    params: CrowdParams,
    columns: Columns,
    now: float | None,
    options: Options,
    threads: int,
) -> Choices:
    """Choose for every agent, and commit the choices. Bad columns change nothing."""
    brain, size = state.brain, state.size
    program, varied = lower(brain), params._varied(columns.params)
    param_source = params._source(varied)
    way = options.select or program.selection.way
    counts, candidates = _loop_counts(program, columns, way, options.top or program.selection.top)
    running = kernel_columns.running_places(state, columns)
    forced = (state.manner == BY_FORCE) & (running != NONE) if state.any_forced else None
    variant = TableVariant(
        real=columns.real,
        way=way,
        has_top="top" in counts,
        has_among=options.among is not None,
        any_forced=forced is not None,
        fixed_params=frozenset(
            (name, each.value) for name, each in brain.params.items() if name not in varied
        ),
        ranged=frozenset(columns.ranged),
        with_ids=frozenset(columns.ids),
    )
    table = _table_of(brain, variant)
    state.set_time(now)

    arrays: dict[Hashable, Any] = columns.arrays | kernel_columns.state_column_values(
        state, columns, now, param_source
    )
    arrays |= {(..., "param", name): each for name, each in varied.items()}
    arrays |= {"running": running, "action": state.action, "started_rank": state.rank, "forced": forced}
    # In one piece, the allocator uses the same memory again in the next frame, rather than fresh pages.
    results = np.empty((len(table.stored), size), columns.real)
    for name, row in zip(table.stored, results, strict=True):
        arrays[name] = row if name == "score" else row.view(np.int32)[:size]
    if "favoured" in table.columns:
        arrays["favoured"] = (
            kernel_columns.favoured_places(state, columns, running) if options.inertia else np.array(NONE)
        )
    if "is_fallback" in table.columns:
        arrays["is_fallback"] = state.manner == BY_FALLBACK
    if "in_hold" in table.columns:
        arrays["in_hold"] = kernel_columns.in_hold(state, now, param_source)
    if "draw" in table.columns:
        arrays["draw"] = kernel_columns.next_draws(state)
    if options.among is not None:
        arrays |= {(..., "allowed", name): np.array(name in options.among) for name in program.actions}
    launcher.run(table, arrays, counts, size=size, kept=candidates, threads=threads)

    action, manner = arrays["chosen"], np.int8(BY_CHOICE)
    if way != "best":
        state.draws += (action != NONE) & (arrays.get("kept", 0) == 0)
    if forced is not None:
        manner, state.any_forced = forced * np.int8(BY_FORCE), bool(forced.any())
    if program.selection.fallback is not None:
        nothing = action == NONE
        manner = manner + nothing * np.int8(BY_FALLBACK)
        action += nothing * np.int32(state.index[program.selection.fallback] - NONE)
    row, target = _targets(state, columns, action, arrays.get("row"))
    changed = state.commit(action, target, row, arrays.get("rank", 0), manner, now, param_source)
    params._from_context = {
        name: np.array(np.broadcast_to(each, size), float) for name, each in columns.params.items()
    }
    if not program.data:
        return Choices(action, row, arrays["score"], changed)
    choices = _ChoicesWithData(action, row, arrays["score"], changed)
    choices._data_by_action = _data_by_action(brain)
    return choices


@once_per_brain
def _data_by_action(brain: BrainDefinition) -> Array:
    """Return each action's data. The last entry, at -1, is for no action."""
    program = lower(brain)
    return np.fromiter([*map(program.data.get, program.actions), None], object)


@once_per_brain
def _table_of(brain: BrainDefinition, variant: TableVariant) -> PackedTable:
    return TableWriter(lower(brain), variant).packed()


def _loop_counts(
    program: Program, columns: Columns, way: str, top: int | None
) -> tuple[dict[Hashable, int], int]:
    """Return how often each of the kernel's loops runs, and how many candidates it keeps for a draw."""
    candidates = 0
    if way != "best":
        candidates = sum(columns.widths.get(each.targets or "", 1) for each in program.actions.values())
    counts: dict[Hashable, int] = {}
    for targets, width in columns.widths.items():
        counts["targets", targets] = width
        if (
            width * len(program.actions) > limits.CROWD_CANDIDATES
            or candidates > limits.CROWD_DRAWN_CANDIDATES
        ):
            raise InputError(
                f"{width:,} targets in {targets!r} are more than a crowd can tell apart. Pass fewer."
            )
    if top is not None and top < candidates:
        counts["top"] = top
    return counts, candidates


def _targets(state: CrowdState, columns: Columns, action: Array, rows: Array | None) -> tuple[Array, Any]:
    """Return the column of each chosen target, and its id."""
    if rows is None:
        return state.no_targets, NONE
    lists = state.list_of[action]
    rows = rows - (lists == NONE)
    ids = rows.astype(np.int64)
    for number, among in enumerate(state.lists):
        if (given := columns.ids.get(among)) is None:
            continue
        agents = np.flatnonzero(lists == number)
        ids[agents] = given[agents if len(given) > 1 else 0, rows[agents]]
    return rows, ids
