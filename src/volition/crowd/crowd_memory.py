"""What every agent remembers of its past runs, as arrays. It mirrors `decide.memory`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from volition.compile.program import CellWrite, Program
from volition.crowd.columns import NONE, Array
from volition.decide.memory import Memory, saved_memory
from volition.model.memory_inputs import Cell

_CELLS_AT_ONCE = 32_768  # So many ids stay in the cache while they are compared with each remembered one.


class CrowdMemory:
    """The last axis of each array is the agents. A cell that has not been written holds its initial value.

    `target_ids` and each of `target_cells` have a row for each position in an agent's list of remembered
    targets, the most recent first. An id of -1 is an unused position. Rows are added as agents need them.
    """

    def __init__(self, cells: dict[Cell, Array], target_ids: Array, target_cells: dict[Cell, Array]) -> None:
        self.cells = cells
        self.target_ids = target_ids
        self.target_cells = target_cells

    @classmethod
    def empty(cls, size: int) -> CrowdMemory:
        return cls({}, np.full((0, size), NONE, np.int64), {})

    def resized(self, resized: Callable[[Array, Any], Array]) -> CrowdMemory:
        """Return the memory of other agents. `resized` takes an array, and its value for a new agent."""
        return CrowdMemory(
            {cell: resized(array, cell.initial) for cell, array in self.cells.items()},
            resized(self.target_ids, NONE),
            {cell: resized(array, cell.initial) for cell, array in self.target_cells.items()},
        )

    def carry_over(self, program: Program) -> None:
        """Keep the cells that a program has, and as many targets as it remembers."""

        def kept(old: Mapping[Cell, Array], cells: Iterable[Cell], shape: Any) -> dict[Cell, Array]:
            return {cell: old[cell] if cell in old else np.full(shape, cell.initial) for cell in cells}

        self.cells = kept(self.cells, program.cells, self.target_ids.shape[1])
        self.target_cells = kept(self.target_cells, program.target_cells, self.target_ids.shape)
        if len(self.target_ids):
            self._drop_blank_targets(np.arange(self.target_ids.shape[1]))
            in_use = int((self.target_ids != NONE).any(axis=1).sum())
            self._set_rows(min(in_use, program.remembers))

    def times(self) -> Iterator[Array]:
        """Yield the arrays that hold game times."""
        return (array for cell, array in self._all_cells() if cell.is_time)

    def store(
        self,
        agents: Array,
        ids: Array,
        positions: Array | None,
        results: Sequence[tuple[CellWrite, Array, Array]],
        most_targets: int,
    ) -> None:
        """Store the writes of one stop, each with its `when` and its `value` for these agents.

        `ids` are those of the runs' targets. `positions` are theirs too, if any write is of a target.
        """
        made = [
            (write, (when != 0) & (ids != NONE) if write.of_target else when != 0, value)
            for write, when, value in results
        ]
        if positions is not None:
            touched = np.logical_or.reduce([when for write, when, _ in made if write.of_target])
            if touched.any():
                self._make_most_recent(agents[touched], ids[touched], positions[touched], most_targets)
        for write, when, value in made:
            if when.any():
                array = self.target_cells[write.cell][0] if write.of_target else self.cells[write.cell]
                array[agents[when]] = value[when]

    def forget(self, agents: Array, actions: Collection[str] | None) -> None:
        """Clear these agents' cells of some actions, or all their cells."""
        for cell, array in self._all_cells():
            if actions is None or cell.action in actions:
                array[..., agents] = cell.initial
        self._drop_blank_targets(agents)

    def of_agent(self, agent: int) -> Memory:
        """Return one agent's memory, as a `Mind` has it."""

        def written(cells: Mapping[Cell, Array], at: Any) -> dict[str, float]:
            return {cell.key: array[at].item() for cell, array in cells.items() if array[at] != cell.initial}

        ids = enumerate(self.target_ids[:, agent].tolist())
        targets = [(id, written(self.target_cells, (position, agent))) for position, id in ids if id != NONE]
        return saved_memory(written(self.cells, agent), reversed(targets))

    # Targets.

    def positions(self, agents: Array, ids: Array) -> Array:
        """Return where each of these agents remembers the target with its id, or -1."""
        found = np.full(len(agents), NONE)
        for position, remembered in enumerate(self.target_ids):
            found[remembered[agents] == ids] = position
        return np.where(ids == NONE, NONE, found)

    def find(self, ids: Array) -> tuple[Array, Array, Array]:
        """Return the column, the agent and the position of each remembered one among a list's targets.

        `ids` has the shape (targets, agents).
        """
        width, size = ids.shape
        numbers = np.zeros((width, size), np.int16)  # One more than the position.
        step = max(_CELLS_AT_ONCE // max(width, 1), 256)
        for start in range(0, size if len(self.target_ids) else 0, step):
            some = slice(start, start + step)
            wanted = np.ascontiguousarray(ids[:, some], np.int64)
            found = np.zeros(wanted.shape, np.int16)
            for number, remembered in enumerate(self.target_ids[:, some], 1):
                found += (wanted == remembered) * np.int16(number)
            numbers[:, some] = found * (wanted >= 0)
        places = np.flatnonzero(numbers > 0)
        columns = places // max(size, 1)
        return columns, places - columns * size, numbers.take(places).astype(np.int64) - 1

    def target_cell(self, cell: Cell, agents: Any, positions: Array | None) -> Any:
        """Return a cell of the target at each agent's position. With no positions, of a new target."""
        if positions is None or not len(self.target_ids):
            return np.float64(cell.initial)
        array = self.target_cells[cell]
        values = array.take(positions * array.shape[1] + agents)  # Quicker than array[positions, agents].
        values[positions == NONE] = cell.initial
        return values

    def _make_most_recent(self, agents: Array, ids: Array, positions: Array, most_targets: int) -> None:
        """Move each agent's target from its position to the first. A new one drops the last, if it must."""
        is_new, rows = positions == NONE, len(self.target_ids)
        if rows < most_targets and (rows == 0 or (self.target_ids[-1, agents[is_new]] != NONE).any()):
            self._set_rows(min(rows + rows // 2 + 1, most_targets))
        vacated = np.where(is_new, len(self.target_ids) - 1, positions)
        firsts = [(self.target_ids, ids)]
        firsts += [
            (array, self.target_cell(cell, agents, positions)) for cell, array in self.target_cells.items()
        ]
        for position in range(int(vacated.max()), 0, -1):
            moving = agents[vacated >= position]
            for array, _ in firsts:
                array[position][moving] = array[position - 1].take(moving)
        for array, first in firsts:
            array[0][agents] = first

    def _drop_blank_targets(self, agents: Array) -> None:
        """Close up the positions of targets that have no written cell left."""
        ids = self.target_ids[:, agents]
        is_blank = np.ones(ids.shape, bool)
        for cell, array in self.target_cells.items():
            is_blank &= array[:, agents] == cell.initial
        order = np.argsort(is_blank, axis=0, kind="stable")
        self.target_ids[:, agents] = np.take_along_axis(np.where(is_blank, NONE, ids), order, axis=0)
        for array in self.target_cells.values():
            array[:, agents] = array[order, agents]

    def _set_rows(self, rows: int) -> None:
        def with_rows(array: Array, unused: float) -> Array:
            more = np.full((max(rows - len(array), 0), array.shape[1]), unused, array.dtype)
            return np.concatenate([array[:rows], more])

        self.target_ids = with_rows(self.target_ids, NONE)
        self.target_cells = {
            cell: with_rows(array, cell.initial) for cell, array in self.target_cells.items()
        }

    def _all_cells(self) -> list[tuple[Cell, Array]]:
        return [*self.cells.items(), *self.target_cells.items()]
