"""Read a game's records under the names that their parts have been given since."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Mapping
from typing import NamedTuple, TypeVar

from volition.decide.memory import Cells, Memory
from volition.decide.mind_state import MindState
from volition.model.brain_definition import members, target_lists
from volition.model.memory_inputs import Cell
from volition.recording.grounds import RecordedValues, Tracked
from volition.recording.record import Record, grounds_of, with_grounds
from volition.studio.state.draft import Version
from volition.studio.state.editing.mentions import LISTS, values_table
from volition.studio.state.editing.rename_history import latest_names
from volition.world.definition.adverts import after_of, cost_of, gain_of, list_of

T = TypeVar("T")


class NewNames(NamedTuple):
    """Each maps an earlier name to the present one."""

    actions: Mapping[str, str] = {}
    """Tags too."""
    inputs: Mapping[str, str] = {}
    params: Mapping[str, str] = {}
    lists: Mapping[str, str] = {}
    values: Mapping[tuple[str, str], str] = {}
    """By the present name of a `one_of` input, and the earlier name of one of its values."""

    @classmethod
    def of(cls, version: Version) -> NewNames:
        """Return the names that a version's renames have changed, but for any that is in use again."""
        if not version.renames:
            return cls()
        brain = version.brain

        def changed(in_use: Collection[str], *tables: str) -> dict[str, str]:
            return {
                old: new for old, new in latest_names(version.renames, *tables).items() if old not in in_use
            }

        actions, needs = changed(members(brain), "actions", "socials", "tags"), changed(brain.inputs, "needs")
        inputs = changed(brain.inputs, "inputs", "needs")
        of_offers = {of(old): of(new) for of in (gain_of, cost_of, after_of) for old, new in needs.items()}
        values: dict[tuple[str, str], str] = {}
        for name, declared in brain.inputs.items():
            tables = map(values_table, [name, *(old for old, new in inputs.items() if new == name)])
            values |= {(name, old): new for old, new in changed(declared.one_of or (), *tables).items()}
        offer_lists = {list_of(old): list_of(new) for old, new in actions.items()}
        lists = changed(target_lists(brain), LISTS) | offer_lists
        return cls(actions, inputs | of_offers, changed(brain.params, "params"), lists, values)

    def action(self, name: str | None) -> str | None:
        return name and self.actions.get(name, name)

    def record(self, record: Record) -> Record:
        if not any(self):
            return record
        grounds = grounds_of(record)
        lists = {
            name: (targets, list(map(self._values, rows))) for name, (targets, rows) in grounds.lists.items()
        }
        among = grounds.options.among and frozenset(self._actions(grounds.options.among))
        record = with_grounds(
            record,
            own=self._values(grounds.own),
            lists=_renamed(lists, self.lists),
            params=_renamed(grounds.params, self.params),
            readers=frozenset(self.inputs.get(each, each) for each in grounds.readers),
            options=grounds.options._replace(among=among),
            state=self._state(grounds.state),
            tracked=grounds.tracked and self._tracked(grounds.tracked),
        )
        return dataclasses.replace(
            record, choice=record.choice._replace(action=self.action(record.choice.action))
        )

    def _values(self, values: RecordedValues) -> RecordedValues:
        names = _renamed(values.names, self.inputs)
        return values._replace(
            inputs=_renamed(values.inputs, self.inputs),
            names={input: self.values.get((input, name), name) for input, name in names.items()},
            team=_renamed(values.team, self.actions),
            memory=self._cells(values.memory),
        )

    def _state(self, state: MindState) -> MindState:
        targets = {
            key: each._replace(cells=self._cells(each.cells)) for key, each in state.memory.targets.items()
        }
        lingering = state.lingering
        return dataclasses.replace(
            state,
            params=_renamed(state.params, self.params),
            context_params=_renamed(state.context_params, self.params),
            cooldowns=_renamed(state.cooldowns, self.actions),
            action=self.action(state.action),
            lingering=lingering and (self.actions.get(lingering[0], lingering[0]), lingering[1]),
            memory=Memory(self._cells(state.memory.cells), targets),
        )

    def _tracked(self, tracked: Tracked) -> Tracked:
        return tracked._replace(
            cells=tuple(map(self._cell, tracked.cells)),
            target_cells=tuple(map(self._cell, tracked.target_cells)),
            team=self._actions(tracked.team),
            target_team=self._actions(tracked.target_team),
        )

    def _actions(self, names: Collection[str]) -> tuple[str, ...]:
        return tuple(self.actions.get(name, name) for name in names)

    def _cell(self, cell: Cell) -> Cell:
        return cell._replace(action=self.actions.get(cell.action, cell.action))

    def _cells(self, cells: Cells) -> Cells:
        return {self._cell(cell): value for cell, value in cells.items()}


def _renamed(entries: Mapping[str, T], names: Mapping[str, str]) -> dict[str, T]:
    return {names.get(name, name): value for name, value in entries.items()}
