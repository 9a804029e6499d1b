"""One decision of a crowd: gather what the kernel needs, run it, and commit what it chose."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from volition.backends.llvm import launcher
from volition.backends.llvm.table_writer import Variant, table_of
from volition.crowd.columns import Array, Columns
from volition.crowd.crowd_params import CrowdParams
from volition.crowd.crowd_state import BY_CHOICE, BY_FALLBACK, BY_FORCE, NONE, CrowdState
from volition.decide.options import Options
from volition.errors import InputError
from volition.formulas.parameters import Number

_MOST_PLACES = 2**22
"""Targets times actions. Beyond this, float32 cannot number the candidates."""
_MOST_KEPT = 2**14
"""Candidates of one agent under a random selector, which keeps 8 kB a thread for each."""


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


def decide(
    state: CrowdState,
    params: CrowdParams,
    columns: Columns,
    now: float | None,
    options: Options,
    threads: int,
) -> Choices:
    """Nothing is changed until the kernel has run."""
    brain, size, varied = state.brain, state.size, params._varied(columns.params)

    def numbers(number: Number, agents: Array) -> Any:
        return params._at(number, varied, agents)

    counts: dict[Hashable, int]
    select, top, counts = options.select or brain.select, options.top or brain.top, {}
    candidates = (
        0 if select == "best" else sum(columns.widths.get(a.targets or "", 1) for a in brain.actions.values())
    )
    for among, width in columns.widths.items():
        counts["targets", among] = width
        if width * len(brain.actions) > _MOST_PLACES or candidates > _MOST_KEPT:
            raise InputError(
                f"{width:,} targets in {among!r} are more than a crowd can tell apart. Pass fewer."
            )
    if top is not None and top < candidates:
        counts["top"] = top
    running = state.running(columns)
    forced = (state.manner == BY_FORCE) & (running != NONE) if state.any_forced else None
    flags = ("top" in counts, options.among is not None, forced is not None)
    names = (frozenset(varied), frozenset(columns.ranged), frozenset(columns.ids))
    table = table_of(brain, Variant(columns.real, select, *flags, *names))

    arrays: dict[Hashable, Any] = {
        **columns.arrays,
        **{(..., "param", name): each for name, each in varied.items()},
    }
    arrays |= {"running": running, "action": state.action, "started_rank": state.rank, "forced": forced}
    # In one piece, the allocator uses the same memory again in the next frame, rather than fresh pages.
    results = np.empty((len(table.stored), size), columns.real)
    for name, row in zip(table.stored, results, strict=True):
        arrays[name] = row if name == "score" else row.view(np.int32)[:size]
    if "favoured" in table.columns:
        arrays["favoured"] = state.favoured(columns, running) if options.inertia else np.array(NONE)
    if "within_hold" in table.columns:
        arrays["within_hold"] = state.within_hold(now, numbers)
    if "draw" in table.columns:
        arrays["draw"] = state.drawn()
    for name in brain.actions if options.among is not None else state.cooldowns:
        cooling = name in state.cooldowns and options.allows(name)
        arrays[..., "barred", name] = (
            now < state.cooldowns[name] if cooling else np.array(not options.allows(name))
        )
    launcher.run(table, arrays, counts, size=size, kept=candidates, threads=threads)

    action, manner = arrays["chosen"], np.int8(BY_CHOICE)
    if select != "best":
        state.draws += (action != NONE) & (arrays.get("kept", 0) == 0)
    if forced is not None:
        manner, state.any_forced = forced * np.int8(BY_FORCE), bool(forced.any())
    if brain.fallback is not None:
        nothing = action == NONE
        manner = manner + nothing * np.int8(BY_FALLBACK)
        action += nothing * np.int32(state.index[brain.fallback] - NONE)
    row, target = _targets(state, columns, action, arrays.get("row"))
    changed = state.commit(action, target, row, arrays.get("rank", 0), manner, now, numbers)
    params._from_context = {
        name: np.array(np.broadcast_to(each, size), float) for name, each in columns.params.items()
    }
    return Choices(action, row, arrays["score"], changed)


def _targets(state: CrowdState, columns: Columns, action: Array, rows: Array | None) -> tuple[Array, Any]:
    """The column of each chosen target, and its id."""
    if rows is None:
        return state.no_targets, NONE
    lists = state.list_of[action]
    rows = rows - (lists == NONE)
    ids = rows.astype(np.int64)
    for among, given in columns.ids.items():
        agents = np.flatnonzero(lists == state.lists.index(among))
        ids[agents] = given[agents if len(given) > 1 else 0, rows[agents]]
    return rows, ids
