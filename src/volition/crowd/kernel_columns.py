"""The kernel's columns that are made of a crowd's state: all that needs times, ids or 64-bit draws."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from volition.compile.program import Slot, SlotKind
from volition.crowd.columns import NONE, Array, Columns
from volition.crowd.crowd_state import BY_CHOICE, EVERYONE, CrowdState, ParamSource
from volition.crowd.state_formulas import state_formulas
from volition.formulas.random_draws import draw

_AT_ONCE = 8192  # Arrays of this length stay in the cache through the many passes of a draw.


def running_places(state: CrowdState, columns: Columns) -> Array:
    """Return the place of each running candidate: -1 when there is none, or its target is gone."""
    return _locate(state, columns, state.action, state.target, state.row)


def favoured_places(state: CrowdState, columns: Columns, running: Array) -> Array:
    if not state.any_lingers:
        return running
    lingering = _locate(state, columns, state.lingering, state.lingering_target, state.lingering_row)
    return np.where(state.lingering == NONE, running, lingering)


def _locate(state: CrowdState, columns: Columns, action: Array, target: Array, row: Array) -> Array:
    if not state.targeted:
        return action
    lists, has_target = state.list_of[action], target != NONE
    place = np.where((lists == NONE) & ~has_target, action, NONE)
    for number, among in enumerate(state.lists):
        if not (width := columns.widths[among]):
            continue
        agents = np.flatnonzero((lists == number) & has_target)
        wanted, rows = target[agents], row[agents].clip(0, width - 1)
        moved = np.flatnonzero((columns.ids_at(among, (agents, rows)) != wanted) | (rows != row[agents]))
        matches = columns.ids_at(among, agents[moved]) == wanted[moved, None]
        rows[moved] = np.where(matches.any(axis=1), matches.argmax(axis=1), NONE)
        place[agents] = np.where(rows == NONE, NONE, rows * len(state.index) + action[agents])
    return place


def in_hold(state: CrowdState, now: float | None, params: ParamSource) -> Array:
    """Return which agents run an action that was chosen on its score, and is `in_hold`."""
    formula = state_formulas(state.brain).in_hold
    found: Array = state.manner == BY_CHOICE
    with np.errstate(all="ignore"):
        for start in range(0, state.size, 4 * _AT_ONCE):
            some = slice(start, start + 4 * _AT_ONCE)
            found[some] &= formula(state.action[some], state.slots(some, now, params))
    return found


def next_draws(state: CrowdState) -> Array:
    """Return each agent's next draw, by the very function that a `Mind` uses."""
    found, seed = np.empty(state.size), np.uint64(state.seed % 2**64)
    for start in range(0, state.size, _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        found[some] = draw(state.birth[some].view(np.uint64) + seed, state.draws[some].view(np.uint64))  # type: ignore[arg-type]
    return found


def state_column_values(
    state: CrowdState, columns: Columns, now: float | None, params: ParamSource
) -> dict[Hashable, Array]:
    """Return the values of each `StateColumn`, by its name."""
    found: dict[Hashable, Array] = {}
    for targets, formulas in state_formulas(state.brain).columns.items():
        with np.errstate(all="ignore"):
            if targets is None:
                read = state.slots(EVERYONE, now, params)
                found |= {name: np.asarray(formula(read)[0]) for name, formula in formulas.items()}
            else:
                found.update(_target_columns(state, targets, columns.given_ids(targets).T, now, params))
    return found


def _target_columns(
    state: CrowdState, targets: str, ids: Array, now: float | None, params: ParamSource
) -> Iterator[tuple[Hashable, Array]]:
    """Yield the columns of one list. Like `ids`, they lie as (targets, agents), which loads fastest."""
    columns, agents, positions = state.memory.find(ids)
    of_new_target = state.slots(EVERYONE, now, params)
    of_remembered = state.slots(agents, now, params, positions=positions)
    for name, formula in state_formulas(state.brain).columns[targets].items():
        if Slot(SlotKind.RUNNING_TARGET) in formula.leaves:
            values = np.equal(ids, state.target, order="C")
        else:
            values = np.full(ids.shape, formula(of_new_target)[0])
            values[columns, agents] = formula(of_remembered)[0]
        yield name, values.T
