"""The placed items: what each advertises now, how worn it is, its stock, and who holds its slots.

It has no clock and no map, so a game with its own can use it as a `World` does. Ids and look-ups
belong in `item_index`, and the arithmetic of a target in `definition.offer_targets`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from volition.errors import DefinitionError, UsageError
from volition.faults import Faults, finite, game_time, unknown
from volition.formulas.random_draws import draw
from volition.model.offer_inputs import FREE, OPEN, STOCKED
from volition.world.definition.adverts import Advert, Target, list_of
from volition.world.definition.forecast import actions_that_look_ahead
from volition.world.definition.map import check_point
from volition.world.definition.offer_targets import advertised_target, liking_of, seen_from
from volition.world.definition.offers import Item
from volition.world.definition.scenario import (
    Scenario,
    adverts_by_action,
    adverts_by_section,
    conditions_of,
    expect_scenario,
)
from volition.world.navigation.floor import Point
from volition.world.simulation.item_index import ItemIndex
from volition.world.simulation.needs import Needs, forecast_of, param_lookup, shared_inputs
from volition.world.simulation.placed_item import PlacedItem as PlacedItem
from volition.world.simulation.placed_item import worn_gains


class Market(ItemIndex):
    """A scenario's items, placed. A `user` is any hashable name, and holds one slot at most."""

    def __init__(self, scenario: Scenario, *, seed: int = 0) -> None:
        expect_scenario(scenario)
        super().__init__(scenario)
        self._seed, self._draws = seed, 0
        for name, item in scenario.items.items():
            self._place(name, item.places)

    @property
    def scenario(self) -> Scenario:
        """The scenario, with any kinds of item that were added since."""
        return self._scenario

    @property
    def items(self) -> Mapping[str, PlacedItem]:
        """By id: a kind's name, or `name#1`, `name#2` and so on when there are several."""
        return MappingProxyType(self._items)

    def context(
        self,
        needs: Needs,
        now: float,
        *,
        distance: Callable[[PlacedItem], float | None] | None = None,
        params: Mapping[str, float] | None = None,
        user: Hashable = None,
        speed: float = 1.4,
        inputs: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        """Return a context for a mind of the scenario's `full_brain`. Each target is a dict with an `id`.

        `distance` gives the metres to an item, or None when it cannot be reached. `params` are the
        character's, for its likings. The slot that `user` holds counts as free. `speed` is its metres a
        second, for `$trip` and `$after`. `inputs` are the brain's other inputs, which items may require.
        """
        if not isinstance(needs, Needs) or not (distance is None or callable(distance)):
            raise UsageError("context takes a character's Needs, and as `distance` a function of an item.")
        if (finite(speed) or 0) <= 0:
            raise UsageError(f"speed must be a number of metres a second above 0, not {speed!r}.")
        scenario, now = self._scenario, game_time(now)
        param, shared = param_lookup(scenario, params), shared_inputs(scenario, inputs, now)
        self._restock(now)
        looking_ahead = actions_that_look_ahead(scenario)
        forecast = forecast_of(needs, shared, param, in_steps=False) if looking_ahead else None
        context: dict[str, Any] = shared | needs._context()
        context |= {list_of(action): [] for action in adverts_by_action(self._scenario)}
        for name, advert in adverts_by_section(self._scenario)["items"].items():
            liking = liking_of(advert.liking, param)
            is_open = conditions_of(scenario).is_open(name, needs._values, shared, param)
            for placed in self._by_kind.get(name, ()):
                metres = 0.0 if distance is None else distance(placed)
                if metres is not None and metres != math.inf and (finite(metres) is None or metres < 0):
                    raise UsageError(
                        f"the distance to {placed.id!r} must be a number from 0, or None, not {metres!r}."
                    )
                metres = math.inf if metres is None else metres
                # Game time may have gone back, and no item rests for longer than it needs.
                placed._recovers_at = min(placed._recovers_at, now + placed.item.recovers)
                target = dict(self._target(placed, advert, now, metres, liking, user))
                if not is_open:
                    target[OPEN] = False
                if forecast is not None and advert.action in looking_ahead:
                    target |= forecast.of_item(metres / speed, placed.item, placed.gives(now))
                context[list_of(advert.action)].append(target)
        return context

    def reserve(self, id: str, user: Hashable, now: float) -> bool:
        """Take a slot of an item and one use of its stock, and give up any other item.

        If it is full, or has no use to spare, change nothing and return False.
        """
        placed = self._placed(id)
        if self._restocking:
            self._restock(game_time(now))
        if user in placed.users or not placed.free:
            return user in placed.users
        self.release(user, now)
        if not placed._is_worn(now):
            placed._worn = {}
        placed.users.append(user)
        placed._note_change()
        self._held[user] = placed
        return True

    def release(self, user: Hashable, now: float, *, used: bool = False) -> None:
        """Give up any slot that the user holds, with nothing gained. With `used`, the stock falls by 1."""
        now = game_time(now)
        if (placed := self._held.pop(user, None)) is not None:
            placed.users.remove(user)
            placed._note_change()
            placed._recovers_at = min(now + placed.item.recovers, 1e300)
            if used and placed.stock is not None:
                placed._update_stock(now)
                placed.stock -= 1
                self._watch_stock(placed, now)

    def finish(self, user: Hashable, now: float) -> dict[str, float]:
        """Free the user's slot, wear the item and lower its stock. Return its `gives`, if it held one."""
        if (placed := self._held.get(user)) is None:
            return {}
        gives = placed.gives(game_time(now))
        if placed.item.wear is not None:
            low, high = placed.item.wear
            wear = low + draw(self._seed, self._draws) * (high - low)
            self._draws += 1
            placed._worn = {
                need: placed._worn.get(need, 0.0) + wear for need, gain in gives.items() if gain - wear > 1e-9
            }
        self.release(user, now, used=True)
        return gives

    def add(self, name: str, item: Item | None = None, *, at: Point | None = None) -> list[str]:
        """Place a new kind of `item`, or one more of a known kind `at` a point. Return the new ids.

        A new kind can change `scenario.full_brain`, so assign that to each mind afterwards.
        """
        item, places = self._addition(name, item, at)
        if name not in self._scenario.items:
            self._scenario = _with_kind(self._scenario, name, item)
        return self._place(name, places)

    def _addition(
        self, name: str, item: Item | None, at: Point | None
    ) -> tuple[Item, Sequence[Point | None]]:
        """Check the arguments of `add`, and return the item with the places that it would get."""
        scenario = self._scenario
        if item is not None and not isinstance(item, Item):
            raise UsageError(f"the second argument is an Item, not {item!r}. For a place, write at=(x, y).")
        if item is None and name not in scenario.items:
            raise UsageError(f"{unknown('item', name, scenario.items)} For a new kind, pass an Item.")
        if item is not None and scenario.items.get(name, item) != item:
            raise UsageError(f"there is already another kind of item named {name!r}. Use another name.")
        if item is None and at is None and scenario.items[name].at is not None:
            raise UsageError(f"say where the new {name!r} goes, with at=(x, y).")
        item = scenario.items[name] if item is None else item
        return item, item.places if at is None else [point_from(at)]

    def move(self, id: str, to: Point) -> None:
        """Put an item elsewhere. It keeps its wear and its users."""
        placed, to = self._placed(id), point_from(to)
        self._unindex(placed)
        self._set_position(placed, to)

    def remove(self, id: str) -> None:
        """Take an item away. Its users lose their slots."""
        placed = self._placed(id)
        for user in list(placed.users):
            self.release(user, 0.0)
        self._unregister(placed)
        self._restocking.pop(id, None)

    def _clear(self) -> None:
        super()._clear()
        self._held: dict[Hashable, PlacedItem] = {}
        self._restocking: dict[str, PlacedItem] = {}
        self._quiet = (-math.inf, math.inf)
        """No item regains a use between these game times."""

    def _watch_stock(self, placed: PlacedItem, now: float) -> None:
        """Bring an item's stock up to `now`, and have `_restock` see to it for as long as it lacks a use."""
        placed._update_stock(now)
        if placed._restocks_at is None:
            self._restocking.pop(placed.id, None)
        else:
            self._restocking[placed.id] = placed
            self._quiet = (max(self._quiet[0], now), min(self._quiet[1], placed._restocks_at - 1e-9))

    def _restock(self, now: float) -> None:
        """Give every item the uses that it has regained by `now`."""
        if not self._quiet[0] <= now < self._quiet[1]:
            self._quiet = (-math.inf, math.inf)
            for placed in list(self._restocking.values()):
                self._watch_stock(placed, now)

    def _target(
        self, placed: PlacedItem, advert: Advert, now: float, metres: float, liking: float, user: Hashable
    ) -> Target:
        """Return a placed item as a target. The dict may be shared between users, so do not change it."""
        if placed._worn and not placed._is_worn(now):
            placed._worn, placed._target = {}, None
        if (target := placed._target) is None:
            gains = worn_gains(advert, placed._worn)
            target = advertised_target(self._scenario, advert, placed.id, gains, free=placed.free)
            if placed._spare_uses() <= 0:
                target[STOCKED] = False
            placed._target = target
        if user in placed.users:
            target = target | {name: True for name in (FREE, STOCKED) if name in target}
        return seen_from(self._scenario, target, metres, liking)


def _with_kind(scenario: Scenario, name: str, item: Item) -> Scenario:
    """Return the scenario with one more kind. A solid one that would not fit its start gets no places."""
    try:
        return scenario.replace(items={**scenario.items, name: item})
    except DefinitionError:
        if item.size is None:
            raise
    return scenario.replace(items={**scenario.items, name: replace(item, at=())})


def point_from(given: object) -> Point:
    faults = Faults()
    point = check_point(faults, "a point", given)
    if point is None:
        raise UsageError(f"a point {faults.found[0].message}")
    return point[0], point[1]
