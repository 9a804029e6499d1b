"""A mind's state as plain JSON data, and back."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from volition.decide.memory import NO_MEMORY, Cells, Memory, saved_memory
from volition.decide.mind_state import CHOSEN, FALLBACK, FORCED, MindState
from volition.decide.target_identity import NO_ROW, TargetKey, plain_id
from volition.errors import UsageError
from volition.faults import Faults
from volition.model.table import numbers_of

STATE_VERSION = 2
"""Version 2 adds `memory`. A mind whose brain reads none is still saved as version 1."""
_LATEST = 1.7976931348623157e308


def state_to_json(state: MindState) -> dict[str, Any]:
    running = lingering = None
    if state.action is not None:
        running = _candidate_json(state.action, state.target)
        running |= {"started_at": state.started_at, "rank": state.rank, "manner": state.manner}
    if state.lingering is not None:
        lingering = _candidate_json(*state.lingering)
    saved = {
        "volition": 1 if state.memory is NO_MEMORY else STATE_VERSION,
        "seed": state.seed,
        "draws": state.draws,
        "params": dict(state.params),
        "context_params": {name: max(min(v, _LATEST), -_LATEST) for name, v in state.context_params.items()},
        "cooldowns": {name: min(end, _LATEST) for name, end in state.cooldowns.items()},
        "running": running,
        "lingering": lingering,
        "announce": state.announce,
    }
    if math.isfinite(state.now) and (running is None or state.now != state.started_at):
        saved["now"] = state.now
    if state.memory is not NO_MEMORY:
        saved["memory"] = _memory_json(state.memory)
    return saved


def _memory_json(memory: Memory) -> dict[str, Any]:
    """A target that is known only as an object is left out."""

    def by_key(cells: Cells) -> dict[str, float]:
        return {cell.key: max(min(value, _LATEST), -_LATEST) for cell, value in cells.items()}

    with_ids = [each for each in memory.targets.values() if each.id is not None]
    targets = [{"id": plain_id(each.id), "cells": by_key(each.cells)} for each in with_ids]
    return {"cells": by_key(memory.cells), "targets": targets}


def _candidate_json(action: str, key: TargetKey | None) -> dict[str, Any]:
    return {
        "action": action,
        "targeted": key is not None,
        "target": None if key is None else plain_id(key.id),
        "row": None if key is None or key.row < 0 else key.row,
    }


def state_from_json(data: Any) -> MindState:
    """Return the state that `data` describes. It raises `UsageError` naming all that is wrong with it."""
    if not isinstance(data, Mapping) or not {"seed", "draws"} <= data.keys():
        raise UsageError("this is not a saved mind. Pass what mind.state() gave, parsed if it is JSON text.")
    faults = Faults()
    if faults.whole("volition", data.get("volition", 1), at_least=1) > STATE_VERSION:
        version = f"format version {data['volition']}, and this Volition reads up to {STATE_VERSION}"
        raise UsageError(f"this mind was saved in {version}. Upgrade Volition.")
    seed = data["seed"]
    if isinstance(seed, float) and seed.is_integer() and abs(seed) <= 2**53:
        seed = int(seed)  # Some engines read every JSON number as a float.
    if not isinstance(seed, int):
        faults.add("seed", f"must be a whole number, not {seed!r}.")
    state = MindState(
        seed=seed,
        draws=faults.whole("draws", data["draws"], at_least=0),
        announce=faults.flag("announce", data.get("announce", False)),
    )
    for key in ("params", "context_params", "cooldowns"):
        setattr(state, key, dict(numbers_of(faults, key, data.get(key, {}))))
    state.lingering = _candidate(faults, "lingering", data.get("lingering"))
    if found := _candidate(faults, "running", running := data.get("running", {})):
        state.action, state.target = found
        if running.get("started_at") is not None:
            state.started_at = faults.number(("running", "started_at"), running["started_at"])
        state.rank = faults.whole(("running", "rank"), running.get("rank", 0), at_least=0)
        manners = (CHOSEN, FALLBACK, FORCED)
        state.manner = faults.keyword(("running", "manner"), running.get("manner", CHOSEN), manners)
    if data.get("now") is not None:
        state.now = faults.number("now", data["now"])
    elif state.started_at is not None:  # The key is left out when it would repeat this.
        state.now = state.started_at
    if data.get("memory") is not None:
        state.memory = _memory(faults, data["memory"])
    if faults.found:
        raise UsageError("this saved mind is damaged:\n" + "\n".join(map(str, faults.found)))
    return state


def _memory(faults: Faults, data: object) -> Memory:
    targets = data.get("targets", []) if isinstance(data, Mapping) else None
    if not isinstance(data, Mapping) or not isinstance(targets, (list, tuple)):
        faults.add("memory", f"must be a mapping with 'cells' and a list of 'targets', not {data!r}.")
        return NO_MEMORY
    remembered = []
    for i, each in enumerate(targets):
        if isinstance(each, Mapping) and each.get("id") is not None:
            remembered.append((each["id"], numbers_of(faults, f"memory.targets[{i}]", each.get("cells"))))
        else:
            faults.add(("memory", "targets", i), f"must be a mapping with 'id' and 'cells', not {each!r}.")
    return saved_memory(numbers_of(faults, "memory.cells", data.get("cells", {})), remembered)


def _candidate(faults: Faults, key: str, data: object) -> tuple[str, TargetKey | None] | None:
    if not isinstance(data, Mapping) or not data:
        if data:
            faults.add(key, f"must be a mapping or null, not {data!r}.")
        return None
    row = NO_ROW if data.get("row") is None else faults.whole((key, "row"), data["row"], at_least=0)
    target = TargetKey(data.get("target"), restored=True, row=row) if data.get("targeted") else None
    return faults.text((key, "action"), data.get("action")), target
