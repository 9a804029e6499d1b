"""A crowd's state as named arrays, and back; and one agent's state and context, as a `Mind` has them."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Mapping
from typing import Any
from zipfile import BadZipFile

import numpy as np

from volition.crowd.columns import NONE, Array, Columns
from volition.crowd.crowd_memory import CrowdMemory
from volition.crowd.crowd_params import CrowdParams
from volition.crowd.crowd_state import FIELDS, MANNERS, CrowdState
from volition.decide.mind_state import MindState
from volition.decide.saved_state import state_to_json
from volition.decide.target_identity import TargetKey
from volition.errors import UsageError
from volition.faults import version_fault
from volition.model.brain_definition import BrainDefinition, game_inputs, target_lists
from volition.model.inputs import Reading
from volition.model.memory_inputs import Cell

CROWD_VERSION = 2
"""Version 2 adds the memory. A crowd whose brain reads none is still saved as version 1."""
_TABLES = ("cooldowns", "params", "context_params")


def saved(state: CrowdState, params: CrowdParams) -> dict[str, Array]:
    """Names stand in one JSON text, so that the keys are safe as the file names of an archive."""
    tables = dict(zip(_TABLES, (state.cooldowns, params._own(), params._from_context), strict=True))
    names = {"seed": state.seed, "born": state.born, "actions": list(state.brain.actions)}
    names |= {key: list(table) for key, table in tables.items()}
    memory = {}
    if state.remembers:
        cells, ids, target_cells = state.memory.cells, state.memory.target_ids, state.memory.target_cells
        names |= {"cells": [cell.key for cell in cells], "target_cells": [cell.key for cell in target_cells]}
        memory = {
            "cells": _stacked(cells, (state.size,)),
            "target_ids": ids.copy(),
            "target_cells": _stacked(target_cells, ids.shape),
        }
    return {
        "volition": np.array(CROWD_VERSION if state.remembers else 1),
        "names": np.array(json.dumps(names)),
        "now": state.times(),
        **{name: array.copy() for name, array in state.arrays().items()},
        **{key: _stacked(table, (state.size,)) for key, table in tables.items()},
        **memory,
    }


def _stacked(table: Mapping[Any, Array], shape: tuple[int, ...]) -> Array:
    return np.array([*table.values()]).reshape(len(table), *shape)


def restored(brain: BrainDefinition, data: Any) -> tuple[CrowdState, dict[str, Array], dict[str, Array]]:
    """Return the state, the agents' own params, and those from the last columns."""
    if not isinstance(data, Mapping) or not all(key in data for key in ("volition", "names")):
        raise UsageError(
            "this is not a saved crowd. Pass what crowd.state() gave, or numpy.load gives for it."
        )
    try:
        version = np.asarray(data["volition"]).item()
        if fault := version_fault("saved crowd", version, CROWD_VERSION):
            raise UsageError(fault)
        names, size = json.loads(str(data["names"])), len(data["birth"])
        arrays = {name: _array(data, name, kind, (size,)) for name, (kind, _) in FIELDS.items()}
        cooldowns, own, from_context = (
            dict(zip(names[key], _array(data, key, np.float64, (len(names[key]), size)), strict=True))
            for key in _TABLES
        )
        ends = {"action": len(names["actions"]), "lingering": len(names["actions"]), "manner": len(MANNERS)}
        for name, end in ends.items():
            if ((arrays[name] < FIELDS[name][1]) | (arrays[name] >= end)).any():
                raise ValueError(f"{name!r} holds a number out of range")
        counts = (arrays["birth"], arrays["draws"], arrays["rank"], np.array(names["born"], np.int64))
        if any((each < 0).any() or (each > 2**62).any() for each in counts) or any(
            np.isinf(e).any() for e in own.values()
        ):
            raise ValueError("a count or a param is out of range")
        state = CrowdState(brain, int(names["seed"]), 0)
        state.take(arrays, cooldowns, CrowdMemory.empty(size) if version == 1 else _memory(data, names, size))
        state.born, state.timed, state.ranked = int(names["born"]), True, True
        state.targeted = bool((arrays["target"] != NONE).any() or (arrays["lingering_target"] != NONE).any())
        state.any_forced = True
        # Release 0.1.0 saved no time, but it was at least that of the start.
        times = _array(data, "now", np.float64, (size,)) if "now" in data else arrays["started_at"]
        state.now = np.where(np.isfinite(times), times, -np.inf)
        state.adopt(brain, names["actions"])
    except UsageError:
        raise
    except (
        KeyError,
        TypeError,
        ValueError,
        OverflowError,
        OSError,
        EOFError,
        BadZipFile,
        zlib.error,
    ) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise UsageError(f"this saved crowd is damaged: {cause}.") from error
    return state, own, from_context


def _memory(data: Mapping[str, Any], names: Mapping[str, Any], size: int) -> CrowdMemory:
    ids = _array(data, "target_ids", np.int64, (len(data["target_ids"]), size))
    in_order = np.sort(ids, axis=0)
    if (ids < NONE).any() or ((in_order[1:] == in_order[:-1]) & (in_order[1:] != NONE)).any():
        raise ValueError("'target_ids' holds an id below -1, or one id twice for an agent")

    def cells(key: str, shape: tuple[int, ...]) -> dict[Cell, Array]:
        arrays = _array(data, key, np.float64, (len(names[key]), *shape))
        found = {Cell.from_key(str(name)): array for name, array in zip(names[key], arrays, strict=True)}
        if not all(((array >= cell.initial) & (array < np.inf)).all() for cell, array in found.items()):
            raise ValueError(f"{key!r} holds a number out of range")
        return found

    target_cells = cells("target_cells", ids.shape)
    if any((array[ids == NONE] != cell.initial).any() for cell, array in target_cells.items()):
        raise ValueError("'target_cells' holds a number for a target that 'target_ids' lacks")
    return CrowdMemory(cells("cells", (size,)), ids, target_cells)


def _array(data: Mapping[str, Any], name: str, kind: type, shape: tuple[int, ...]) -> Array:
    array = np.asarray(data[name])
    if array.shape != shape:
        raise ValueError(f"{name!r} has the shape {array.shape}, not {shape}")
    return array.astype(kind, casting="same_kind")


def state_of_one(state: CrowdState, params: CrowdParams, agent: int) -> dict[str, Any]:
    """Return what `mind.state()` would give."""
    own = {name: array[agent].item() for name, array in state.arrays().items()}
    names = list(state.brain.actions)

    def numbers(table: Mapping[str, Array]) -> dict[str, float]:
        return {name: value for name, each in table.items() if (value := each[agent].item()) > -math.inf}

    def key(target: int, row: int) -> TargetKey | None:
        return None if target == NONE else TargetKey(target, row=row)

    found = MindState(state.seed + own["birth"], own["draws"], announce=own["announce"])
    found.params, found.context_params = numbers(params._own()), numbers(params._from_context)
    found.cooldowns = numbers(state.cooldowns)
    found.now = float(np.broadcast_to(state.now, state.size)[agent])
    if state.remembers:
        found.memory = state.memory.of_agent(agent)
    if own["action"] != NONE:
        found.action, found.target = names[own["action"]], key(own["target"], own["row"])
        found.started_at = None if math.isnan(own["started_at"]) else own["started_at"]
        found.rank, found.manner = own["rank"], MANNERS[own["manner"]]
    if own["lingering"] != NONE:
        found.lingering = (names[own["lingering"]], key(own["lingering_target"], own["lingering_row"]))
    return state_to_json(found)


def context_of_one(brain: BrainDefinition, columns: Columns, agent: int) -> dict[str, Any]:
    """Each target has its `id` and its `$column`. Empty cells are left out."""

    def cell(array: Array, column: int) -> float:
        if not array.ndim:
            return float(array)
        own = array[agent if len(array) > 1 else 0]
        return float(own if array.ndim == 1 else own[column])

    def inputs(among: str | None, names: list[str], column: int = 0) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name in names:
            value: Any = cell(columns.arrays[among, name], column)
            if one_of := brain.inputs[name].one_of:
                value = one_of[int(value)] if value >= 0 else None
            elif (among, name) in columns.ranged:
                value = Reading(
                    value, *(cell(columns.arrays[among, name, end], column) for end in ("low", "high"))
                )
            found[brain.inputs[name].from_ or name] = value
        return found

    context: dict[str, Any] = {
        each.from_ or name: None for name, each in game_inputs(brain).items() if not each.lists
    }
    context |= {each.from_: None for each in brain.params.values() if each.from_}
    context |= {among: [] for among in target_lists(brain)}
    context |= inputs(None, columns.own)
    context |= {brain.params[name].from_ or name: cell(each, 0) for name, each in columns.params.items()}
    for among, names in columns.lists.items():
        ids = enumerate(columns.ids_at(among, agent).tolist())
        context[among] = [{"$column": i, **inputs(among, names, i), "id": id} for i, id in ids if id >= 0]
    return context
