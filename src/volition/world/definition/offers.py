"""The frozen things that advertise: items, chains of items, and what agents do together."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from volition.faults import Faults, finite, set_fields
from volition.formulas.parameters import Number, Parameter
from volition.model.preconditions import preconditions
from volition.model.table import Table, check_name, numbers_of
from volition.pickling import PickledByName, added_field, has_added_fields
from volition.world.definition.map import check_point
from volition.world.navigation.floor import Point

LIKING = Parameter(
    1.0, "Multiplies its advertisement. A param makes it a matter of taste.", at_least=0, at_most=10
)


@dataclass(frozen=True, kw_only=True)
class Offer(PickledByName):
    """Base of `Item`, `Chain` and `Social`. `advertises` defaults to the positive `gives`.

    Negative `gives` are hidden costs. A negative number in `advertises` is a cost that agents weigh.
    """

    gives: Mapping[str, float] = Table()
    advertises: Mapping[str, float] | None = None
    liking: Number = 1.0

    def _check(self, faults: Faults, *amounts: str) -> None:
        set_fields(
            self,
            gives=numbers_of(faults, "gives", self.gives),
            liking=LIKING.check(faults, "liking", self.liking),
        )
        if self.advertises is not None:
            set_fields(self, advertises=numbers_of(faults, "advertises", self.advertises))
        if (action := getattr(self, "action", None)) is not None:
            check_name(faults, ("action",), action)
        set_fields(self, **{key: faults.number(key, getattr(self, key), at_least=0) for key in amounts})


@has_added_fields
@dataclass(frozen=True, kw_only=True)
class Item(Offer):
    """A kind of thing to use, placed `at` one point or several. With no place, it is at hand everywhere.

    It is a target of `action`. Without one, it serves only in chains and orders.
    `rates` replace the needs' own during a use. It can be used while the preconditions in `requires` hold.
    Each placed one has `stock` uses, and regains one every `restocks` seconds. With a `size` it is solid.
    `model` and `facing` are how the view draws it, and no rule reads them.
    """

    action: str | None = None
    takes: float = 0.0
    at: Point | Sequence[Point] | None = None
    slots: int = 1
    reach: float = 1.0
    wear: tuple[float, float] | None = None
    recovers: float = 60.0
    model: str | None = None
    facing: float | None = None
    rates: Mapping[str, float] = added_field(Table())
    requires: Any = added_field(())
    stock: int | None = added_field(None)
    restocks: float | None = added_field(None)
    size: tuple[float, float] | None = added_field(None)

    def __post_init__(self) -> None:
        faults = Faults()
        self._check(faults, "takes", "reach", "recovers")
        set_fields(self, slots=faults.whole("slots", self.slots, at_least=1))
        if self.model is not None:
            faults.text("model", self.model)
        if self.facing is not None:
            set_fields(self, facing=faults.number("facing", self.facing))
        if self.wear is not None:
            wear = faults.range("wear", self.wear, may_be_point=True)
            set_fields(self, wear=wear)
            faults.number("wear", wear[0], at_least=0)
        if self.at is not None:
            given = list(self.at) if isinstance(self.at, Iterable) else [self.at]
            if all(isinstance(each, Iterable) and not isinstance(each, str) for each in given):
                points = tuple(check_point(faults, ("at", i), each) for i, each in enumerate(given))
                set_fields(self, at=points[0] if len(points) == 1 else points)
            else:
                set_fields(self, at=check_point(faults, "at", self.at))
        set_fields(
            self,
            rates=numbers_of(faults, "rates", self.rates),
            requires=preconditions(faults, "requires", self.requires),
        )
        if self.rates and self.takes == 0:
            faults.add("rates", "these apply while it is used, so say for how long, as in 'takes: 60'.")
        self._check_stock(faults)
        if self.size is not None:
            set_fields(self, size=faults.numbers("size", self.size, "[width, height]"))
            if self.size is not None and min(self.size) <= 0:
                faults.add("size", "its width and height must be above 0. Without a size, it is not solid.")
        faults.raise_any()

    def _check_stock(self, faults: Faults) -> None:
        if self.stock is not None and (finite(self.stock) or 0) < 0:
            fix = "Write 0 for an empty item, or leave the key out for no limit."
            faults.add("stock", f"counts the uses left, so it cannot be {self.stock:g}. {fix}")
        elif self.stock is not None:
            set_fields(self, stock=faults.whole("stock", self.stock, at_least=0))
        if self.restocks is not None:
            set_fields(self, restocks=faults.number("restocks", self.restocks, above=0))
            if self.stock is None:
                faults.add("restocks", "there is no stock to regain. Add one, as in 'stock: 5'.")

    @property
    def places(self) -> Sequence[Point | None]:
        """The position of each placed item. It is `[None]` for an item that is available everywhere."""
        several = self.at is not None and not (self.at and isinstance(self.at[0], float))
        return self.at if several else [self.at]  # type: ignore[return-value, list-item]


@dataclass(frozen=True)
class ChainStep(PickledByName):
    """Use an item, for its own time unless `takes` is set; or go through all of another chain."""

    use: str
    _: KW_ONLY
    takes: float | None = None
    gives: Mapping[str, float] = Table()

    def __post_init__(self) -> None:
        faults = Faults()
        faults.text("use", self.use)
        if self.takes is not None:
            set_fields(self, takes=faults.number("takes", self.takes, at_least=0))
        set_fields(self, gives=numbers_of(faults, "gives", self.gives))
        faults.raise_any()


@dataclass(frozen=True, kw_only=True)
class Chain(Offer):
    """Several steps at several items, advertised as a whole. `gives` comes after the last step."""

    steps: Sequence[ChainStep | str]
    action: str | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        self._check(faults)
        is_list = isinstance(self.steps, Iterable) and not isinstance(self.steps, str)
        steps = list(self.steps) if is_list else []
        if not steps:
            faults.add("steps", "must list at least one step, such as [fridge, stove, table].")
        checked = (
            each if isinstance(each, ChainStep) else ChainStep(faults.text(("steps", i), each))
            for i, each in enumerate(steps)
        )
        set_fields(self, steps=tuple(checked))
        faults.raise_any()


@dataclass(frozen=True, kw_only=True)
class Social(Offer):
    """Something that two agents do together, within `reach` of each other. Both receive `gives`."""

    takes: float = 0.0
    reach: float = 1.0

    def __post_init__(self) -> None:
        faults = Faults()
        self._check(faults, "takes", "reach")
        faults.raise_any()
