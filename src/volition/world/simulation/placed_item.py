"""One placed item: its users, its wear and its stock. A `Market` holds them, and is what changes them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from volition.world.definition.adverts import Advert, Target, gain_of
from volition.world.definition.offers import Item
from volition.world.navigation.floor import Goal, Point


class ItemWatcher(Protocol):
    def on_item_change(self) -> None: ...


@dataclass(eq=False, slots=True)
class PlacedItem:
    """One item in the world. Read it freely, and change it only through its `Market`."""

    id: str
    name: str
    """Its kind, among the scenario's items."""
    item: Item = field(repr=False)
    at: Point | None
    users: list[Hashable] = field(default_factory=list)
    _order: int = field(default=0, repr=False)
    _worn: dict[str, float] = field(default_factory=dict, repr=False)
    _recovers_at: float = field(default=0.0, repr=False)
    _changes: int = field(default=0, repr=False)
    _goal: Goal | None = field(default=None, repr=False)
    _target: Target | None = field(default=None, repr=False)
    stock: int | None = field(default=None, repr=False)
    """The uses left, reserved ones included. None when there is no limit."""
    _restocks_at: float | None = field(default=None, repr=False)
    _watchers: dict[str, ItemWatcher] = field(default_factory=dict, repr=False)
    """By agent. Each is told of the next change only."""

    @property
    def free(self) -> bool:
        """Whether one more user can reserve it: it has a slot, and a use that nobody has reserved."""
        taken = len(self.users)
        return taken < self.item.slots and (self.stock is None or taken < self.stock)

    def gives(self, now: float) -> dict[str, float]:
        """Return the gains by need at the end of one use at `now`, after wear."""
        worn = self._worn if self._is_worn(now) else {}
        return {need: amount - worn.get(need, 0.0) for need, amount in self.item.gives.items()}

    def _note_change(self) -> None:
        """Call it after any change to its users, its wear or its stock."""
        self._changes += 1
        self._target = None
        while self._watchers:
            self._watchers.popitem()[1].on_item_change()

    def _is_worn(self, now: float) -> bool:
        return bool(self._worn) and (bool(self.users) or now < self._recovers_at - 1e-9)

    def _spare_uses(self) -> float:
        return math.inf if self.stock is None else self.stock - len(self.users)

    def _stock_as(self, item: Item) -> int | None:
        """Return its stock if its kind became `item`. It lacks as many uses as it does now."""
        if item.stock is None or self.stock is None or self.item.stock is None:
            return item.stock
        return max(item.stock - (self.item.stock - self.stock), 0)

    def _update_stock(self, now: float) -> None:
        """Add the uses that are due by `now`, and note when the next one is, if it lacks any."""
        full, interval, due = self.item.stock, self.item.restocks, self._restocks_at
        if self.stock is None or full is None or interval is None:
            self._restocks_at = None
            return
        # The time may have gone back, or the interval been shortened.
        due = min(now + interval, 1e300 if due is None else due)
        if now >= due - 1e-9:
            regained = int(min((now - due + 1e-9) / interval, full)) + 1
            self.stock, due = min(self.stock + regained, full), due + regained * interval
            self._note_change()
        self._restocks_at = due if self.stock < full else None


def worn_gains(advert: Advert, worn: Mapping[str, float]) -> dict[str, float]:
    return {need: max(gain - worn.get(need, 0.0), 0.0) for need, gain in advert.gains.items()}


def gains_if_worn(placed: PlacedItem, advert: Advert, now: float) -> Target | None:
    """Return the `$gain` inputs of an item that is worn, and None for one that is not."""
    if not placed._is_worn(now):
        return None
    return {gain_of(need): gain for need, gain in worn_gains(advert, placed._worn).items()}
