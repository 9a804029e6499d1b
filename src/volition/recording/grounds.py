"""What a recorded decision went by, as data that belongs to no brain."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from volition.decide.input_reader import Measure
from volition.decide.memory import Cells
from volition.decide.mind_state import MindState
from volition.decide.options import Options
from volition.model.action_reads import memory_read_by, remembered_cells
from volition.model.brain_definition import BrainDefinition, once_per_brain
from volition.model.memory_inputs import Cell
from volition.model.table import Table

MISSING = Measure(math.nan)


@dataclass(frozen=True)
class RecordedTarget:
    """Stands in for one of the game's targets: its id, if it had one, and its place in its list."""

    id: Any
    row: int


class RecordedValues(NamedTuple):
    """What was read from the context, or from one target."""

    inputs: Mapping[str, Measure]
    functions: Mapping[str, Measure]
    names: Mapping[str, str] = Table()
    """The values of `one_of` inputs. In `inputs` they are missing, as their positions depend on the brain."""
    team: Mapping[str, int] = Table()
    """By action or tag, how many other minds were running it, on this target if it is one."""
    memory: Cells = {}  # noqa: RUF012 - Nothing writes to it.
    """The cells of a target with no id. Those of the others are in the mind's state."""
    is_current: bool = False
    """It is a target with no id, and that of the running action."""


class Tracked(NamedTuple):
    """What a brain keeps track of. In its records, such a cell or count that is absent was never written."""

    cells: Sequence[Cell] = ()
    target_cells: Sequence[Cell] = ()
    team: Sequence[str] = ()
    target_team: Sequence[str] = ()
    remembers: int = 0


NOTHING_TRACKED = Tracked()


class RecordedCall(NamedTuple):
    """A call of the game's since the decision before: `finish` or `fail` at `now`, or `forget` of `name`."""

    call: str
    now: float | None = None
    name: str | None = None


class Grounds(NamedTuple):
    """All that a recorded decision went by, other than the time."""

    own: RecordedValues
    lists: Mapping[str, tuple[Sequence[RecordedTarget], Sequence[RecordedValues]]]
    params: Mapping[str, float]
    """Those that the context supplied."""
    readers: frozenset[str]
    options: Options
    state: MindState
    """The mind's state before the decision."""
    tracked: Tracked | None = None
    """None for a situation that was written rather than recorded, and so lacks nothing."""
    calls: Sequence[RecordedCall] = ()


@once_per_brain
def reads_memory(brain: BrainDefinition) -> bool:
    """Return whether a brain reads any input of the memory or the team."""
    return any(memory_read_by(brain, action) for action in brain.actions)


@once_per_brain
def tracked_by(brain: BrainDefinition) -> Tracked:
    """Return the cells and the team's counts that a brain reads."""
    counted = [
        (read.subject or action, read.of_target)
        for action in brain.actions
        for read in memory_read_by(brain, action)
        if read.kind == "team"
    ]
    target_cells = remembered_cells(brain, True)
    return Tracked(
        cells=remembered_cells(brain, False),
        target_cells=target_cells,
        team=tuple(dict.fromkeys(name for name, of_target in counted if not of_target)),
        target_team=tuple(dict.fromkeys(name for name, of_target in counted if of_target)),
        remembers=brain.remembers if target_cells else 0,
    )
