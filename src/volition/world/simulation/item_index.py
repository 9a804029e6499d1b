"""Keep placed items by id, by kind and by position. Slots, wear and stock belong to `Market`."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence

from volition.errors import UsageError
from volition.faults import unknown
from volition.world.definition.map import is_on_map
from volition.world.definition.scenario import (
    Scenario,
)
from volition.world.navigation.floor import Goal, Point
from volition.world.navigation.grid import Grid
from volition.world.simulation.placed_item import PlacedItem


class ItemIndex:
    """The part of a `Market` that names its items and finds them."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._counts: dict[str, int] = {}
        self._layout = 0  # It changes whenever an item comes, goes or moves.
        self._clear()

    def _clear(self) -> None:
        sight = self._scenario.sight
        self._items: dict[str, PlacedItem] = {}
        self._by_kind: dict[str, list[PlacedItem]] = {}
        self._grid: Grid[PlacedItem] | None = None if sight is None else Grid(sight)
        self._placeless: list[PlacedItem] = []

    def _placed(self, id: str) -> PlacedItem:
        if not isinstance(id, str) or id not in self._items:
            raise UsageError(unknown("placed item", id, self._items))
        return self._items[id]

    def _place(self, name: str, places: Sequence[Point | None]) -> list[str]:
        ids = []
        for at in places:
            ids.append(self._new_id(name, is_alone=len(places) == 1))
            item = self._scenario.items[name]
            self._register(PlacedItem(ids[-1], name, item, at, stock=item.stock))
        return ids

    def _new_id(self, name: str, *, is_alone: bool) -> str:
        """Return an id that no placed item, chain or other kind of item has."""
        while True:
            count = self._counts[name] = self._counts.get(name, 0) + 1
            id = name if count == 1 and is_alone else f"{name}#{count}"
            names_other_kind = id != name and id in self._scenario.items
            if not (id in self._items or id in self._scenario.chains or names_other_kind):
                return id

    def _register(self, placed: PlacedItem) -> None:
        placed._order = self._layout
        self._items[placed.id] = placed
        self._by_kind.setdefault(placed.name, []).append(placed)
        self._set_position(placed, placed.at)

    def _unregister(self, placed: PlacedItem) -> None:
        self._unindex(placed)
        self._by_kind[placed.name].remove(placed)
        del self._items[placed.id]

    def _set_position(self, placed: PlacedItem, at: Point | None) -> None:
        placed.at = at
        placed._goal = None if at is None else Goal(at, placed.item.reach, size=placed.item.size)
        self._layout += 1
        if at is not None and (plan := self._scenario.map) is not None and not is_on_map(plan, at):
            logging.getLogger("volition").warning("the item %r is off the map, at [%g, %g].", placed.id, *at)
        if at is None:
            self._placeless.append(placed)
        elif self._grid is not None:
            self._grid.add(at, placed)

    def _unindex(self, placed: PlacedItem) -> None:
        self._layout += 1
        if placed.at is None:
            self._placeless.remove(placed)
        elif self._grid is not None:
            self._grid.remove(placed.at, placed)

    def _in_sight(self, point: Point) -> Mapping[str, list[PlacedItem]]:
        """Return the items in sight of `point` by kind, each list in the order placed."""
        return self._by_kind if self._grid is None else by_kind([*self._grid.near(point), *self._placeless])


def by_kind(items: Iterable[PlacedItem]) -> dict[str, list[PlacedItem]]:
    found: dict[str, list[PlacedItem]] = {}
    for placed in sorted(items, key=lambda each: each._order):
        found.setdefault(placed.name, []).append(placed)
    return found
