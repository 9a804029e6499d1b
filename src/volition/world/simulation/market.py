"""The placed items: what each advertises now, how worn it is, its stock, and who holds its slots.

It has no clock and no map, so a game with its own can use it as a `World` does.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from volition.errors import DefinitionError, UsageError
from volition.faults import Faults, finite, game_time, unknown
from volition.formulas.parameters import Number
from volition.formulas.random_draws import draw
from volition.world.definition.adverts import (
    FREE,
    LIKED,
    NEARNESS,
    OPEN,
    REACHABLE,
    STOCKED,
    TAKES,
    Advert,
    Target,
    cost_of,
    gain_of,
    list_of,
)
from volition.world.definition.forecast import Forecast, actions_that_look_ahead
from volition.world.definition.map import check_point, is_on_map
from volition.world.definition.offers import LIKING, Item
from volition.world.definition.scenario import (
    Scenario,
    adverts_by_action,
    adverts_by_section,
    conditions_of,
    expect_scenario,
    target_template,
)
from volition.world.navigation.floor import Goal, Point
from volition.world.navigation.grid import Grid
from volition.world.simulation.needs import Needs, param_lookup, shared_inputs
from volition.world.simulation.placed_item import PlacedItem as PlacedItem


class Market:
    """A scenario's items, placed. A `user` is any hashable name, and holds one slot at most."""

    def __init__(self, scenario: Scenario, *, seed: int = 0) -> None:
        expect_scenario(scenario)
        self._scenario, self._seed, self._draws = scenario, seed, 0
        self._counts: dict[str, int] = {}
        self._layout = 0  # It changes whenever an item comes, goes or moves.
        self._clear()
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
        looking_ahead, forecast = actions_that_look_ahead(scenario), None
        if looking_ahead:
            rates = needs._rates(param), needs._effect_rates(shared, param)
            forecast = Forecast(scenario, needs._values, *rates, in_steps=False)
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
        placed._changes += 1
        placed._target = None
        self._held[user] = placed
        return True

    def release(self, user: Hashable, now: float, *, used: bool = False) -> None:
        """Give up any slot that the user holds, with nothing gained. With `used`, the stock falls by 1."""
        now = game_time(now)
        if (placed := self._held.pop(user, None)) is not None:
            placed.users.remove(user)
            placed._changes += 1
            placed._target = None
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
        self._unindex(placed)
        self._by_kind[placed.name].remove(placed)
        del self._items[id]
        self._restocking.pop(id, None)

    def _clear(self) -> None:
        sight = self._scenario.sight
        self._items: dict[str, PlacedItem] = {}
        self._by_kind: dict[str, list[PlacedItem]] = {}
        self._held: dict[Hashable, PlacedItem] = {}
        self._grid: Grid[PlacedItem] | None = None if sight is None else Grid(sight)
        self._placeless: list[PlacedItem] = []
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

    def _target(
        self, placed: PlacedItem, advert: Advert, now: float, metres: float, liking: float, user: Hashable
    ) -> Target:
        """Return a placed item as a target. The dict may be shared between users, so do not change it."""
        if placed._worn and not placed._is_worn(now):
            placed._worn, placed._target = {}, None
        if (target := placed._target) is None:
            gains = _worn_gains(advert, placed._worn)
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


def _worn_gains(advert: Advert, worn: Mapping[str, float]) -> dict[str, float]:
    return {need: max(gain - worn.get(need, 0.0), 0.0) for need, gain in advert.gains.items()}


def gains_if_worn(placed: PlacedItem, advert: Advert, now: float) -> Target | None:
    """Return the `$gain` inputs of an item that is worn, and None for one that is not."""
    if not placed._is_worn(now):
        return None
    return {gain_of(need): gain for need, gain in _worn_gains(advert, placed._worn).items()}


def by_kind(items: Iterable[PlacedItem]) -> dict[str, list[PlacedItem]]:
    found: dict[str, list[PlacedItem]] = {}
    for placed in sorted(items, key=lambda each: each._order):
        found.setdefault(placed.name, []).append(placed)
    return found


def target_for(scenario: Scenario, id: str, gains: Mapping[str, float], *, free: bool) -> Target:
    """Return a new target with these gains, which is at hand, open and free of costs."""
    return (
        target_template(scenario) | {"id": id, FREE: free} | {gain_of(n): gain for n, gain in gains.items()}
    )


def advertised_target(
    scenario: Scenario, advert: Advert, id: str, gains: Mapping[str, float], *, free: bool
) -> Target:
    """Return a new target with an advert's costs and duration, and these gains, which may be worn."""
    target = target_for(scenario, id, gains, free=free)
    if TAKES in target:
        target[TAKES] = advert.takes
    for need, cost in advert.costs.items():
        target[cost_of(need)] = cost
    return target


def seen_from(scenario: Scenario, target: Target, metres: float, liking: float) -> Target:
    """Return `target` with one character's nearness and liking. Infinite `metres` means unreachable."""
    if metres == math.inf:
        return target | {REACHABLE: False, NEARNESS: 0.0, LIKED: liking}
    if liking == 1.0 and not scenario.distance_penalty:
        return target
    return target | {NEARNESS: 1.0 / (1.0 + scenario.distance_penalty * metres), LIKED: liking}


def liking_of(liking: Number, param: Callable[[str], float]) -> float:
    return min(max(param(liking), 0.0), LIKING.legal[1]) if isinstance(liking, str) else liking


def point_from(given: object) -> Point:
    faults = Faults()
    point = check_point(faults, "a point", given)
    if point is None:
        raise UsageError(f"a point {faults.found[0].message}")
    return point[0], point[1]
