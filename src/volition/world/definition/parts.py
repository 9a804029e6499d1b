"""Needs, activities and agents. Each checks its own fields, and `validation` checks them together."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from volition.errors import KeyPath
from volition.faults import Faults, set_fields
from volition.formulas.parameters import Number, Parameter
from volition.model.considerations import Consider, Consideration, Group, consideration
from volition.model.preconditions import preconditions
from volition.model.table import Table, numbers_of
from volition.pickling import PickledByName, added_field, has_added_fields
from volition.world.definition.map import check_point
from volition.world.navigation.floor import Point

NEED_NUMBERS = {
    "rate": Parameter(0.0, "How much it changes each second."),
    "rate_scale": Parameter(1.0, "Multiplies its rate. A param makes it a matter of personality."),
    "urgency_scale": Parameter(
        1.0, "Multiplies its urgency. A param makes it a matter of personality.", at_least=0
    ),
}
EFFECT_RATE = Parameter(None, "What it adds to the need's change each second.")
_LINEAR_URGENCY = Consider(invert=True)

IDLE, GO, USE = "idle", "go", "use"
"""The names reported for idling, and for orders that match no action of the brain."""

Start = float | tuple[float, float]
"""A need's first value, or the range to draw it from."""


def check_start(faults: Faults, path: KeyPath, start: object, within: tuple[float, float] | None) -> Start:
    """Return `start` as a number or a range. Add a fault if it is neither, or is not `within` the limits."""
    if isinstance(start, Iterable) and not isinstance(start, str):
        checked: Start = faults.range(path, start, may_be_point=True)
    else:
        checked = faults.number(path, start)
    low, high = checked if isinstance(checked, tuple) else (checked, checked)
    if within is not None and not (within[0] <= low and high <= within[1]):
        faults.add(path, f"must lie within the need's range, [{within[0]:g}, {within[1]:g}].")
    return checked


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect(PickledByName):
    """Adds `rate` to a need's change each second, while all the preconditions in `when` hold."""

    when: Any = ()
    rate: Number

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(
            self,
            when=preconditions(faults, "when", self.when),
            rate=EFFECT_RATE.check(faults, "rate", self.rate),
        )
        faults.raise_any()


@has_added_fields
@dataclass(frozen=True, slots=True, kw_only=True)
class Need(PickledByName):
    """A level that changes by `rate` each second. It starts full, and a `fatal` one kills at its minimum.

    `urgency` is a consideration without an input: how much the need matters at each level.
    Falling to `critical` interrupts what the agent is doing. `effects` add to its rate while they hold.
    """

    range: tuple[float, float] = (0.0, 100.0)
    rate: Number = 0.0
    start: Start | None = None
    fatal: bool = False
    urgency: Consideration = _LINEAR_URGENCY
    critical: float | None = None
    rate_scale: Number = 1.0
    urgency_scale: Number = 1.0
    effects: Sequence[Effect] = added_field(())

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(self, range=faults.range("range", self.range))
        if self.critical is not None:
            low, high = self.range
            set_fields(self, critical=faults.number("critical", self.critical))
            if not faults.found and not low <= self.critical < high:
                faults.add("critical", f"must be at least {low:g} and below {high:g}, the need's range.")
        if self.start is not None:
            within = None if faults.found else self.range
            set_fields(self, start=check_start(faults, ("start",), self.start, within))
        set_fields(
            self,
            **{key: each.check(faults, key, getattr(self, key)) for key, each in NEED_NUMBERS.items()},
            fatal=faults.flag("fatal", self.fatal),
            urgency=consideration(faults, ("urgency",), self.urgency),
            effects=tuple(self.effects) if isinstance(self.effects, (list, tuple)) else (self.effects,),
        )
        for i, effect in enumerate(self.effects):
            if not isinstance(effect, Effect):
                faults.add(("effects", i), f"must be made with Effect(...), not be {effect!r}.")
        faults.raise_any()

    def urgency_of(self, name: str) -> Consideration:
        """Return `urgency`, reading the input `name` wherever it names no input."""

        def bound(part: Consideration) -> Consideration:
            if isinstance(part, Group):
                return part.replace(consider=map(bound, part.consider))
            if isinstance(part, Consider) and not part.input:
                return dataclasses.replace(part, input=name)
            return part

        return bound(self.urgency)


@dataclass(frozen=True, slots=True, kw_only=True)
class Activity(PickledByName):
    """An action done on the spot: `rates` replace the needs' own for `takes` seconds, then it `gives`."""

    takes: float = 0.0
    rates: Mapping[str, float] = Table()
    gives: Mapping[str, float] = Table()

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(
            self,
            takes=faults.number("takes", self.takes, at_least=0),
            rates=numbers_of(faults, "rates", self.rates),
            gives=numbers_of(faults, "gives", self.gives),
        )
        faults.raise_any()


@dataclass(frozen=True, slots=True, kw_only=True)
class Agent(PickledByName):
    """One character: its place and body, its own `params`, and its own `start` for any need."""

    at: Point | None = None
    speed: float = 1.4
    radius: float = 0.3
    params: Mapping[str, float] = Table()
    start: Mapping[str, Start] = Table()

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(
            self,
            at=None if self.at is None else check_point(faults, "at", self.at),
            speed=faults.number("speed", self.speed, above=0),
            radius=faults.number("radius", self.radius, at_least=0),
            params=numbers_of(faults, "params", self.params),
        )
        if isinstance(self.start, Mapping):
            starts = {
                need: check_start(faults, ("start", need), each, None) for need, each in self.start.items()
            }
            set_fields(self, start=Table(starts))
        else:
            faults.add("start", f"must map needs to numbers, not be {self.start!r}.")
        faults.raise_any()
