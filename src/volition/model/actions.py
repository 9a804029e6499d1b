"""Something to do: its considerations, its preconditions, and its rules of commitment."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from volition.faults import Faults, fold, set_fields
from volition.formulas.combiners import COMBINERS
from volition.formulas.parameters import Number, Parameter
from volition.model.considerations import Consideration, ConsiderationLike, considerations
from volition.pickling import PickledByName

UNTIL_FINISHED = "until_finished"

ACTION_NUMBERS = {
    "weight": Parameter(1.0, "Multiplies the score.", tune=(0, 2), at_least=0),
    "inertia": Parameter(0.0, "While it runs, its score counts 1 + inertia times.", tune=(0, 1)),
    "hold": Parameter(0.0, "Seconds for which it is kept once started, or until_finished.", (0, 10), 0),
    "cooldown": Parameter(0.0, "Seconds after it stops before it can start again.", (0, 30), 0),
    "rank_from": Parameter(0.0, "The score from which it has its rank.", tune=(0, 1)),
}


@dataclass(frozen=True, slots=True)
class Require(PickledByName):
    """A precondition in game units. With neither limit, the input must be true (not 0)."""

    input: str
    _: KW_ONLY
    above: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        faults.text("input", self.input)
        for key in ("above", "below"):
            if getattr(self, key) is not None:
                set_fields(self, **{key: faults.number(key, getattr(self, key))})
        if (
            not faults.found
            and self.above is not None
            and self.below is not None
            and self.above >= self.below
        ):
            faults.add("below", f"nothing is both above {self.above:g} and below {self.below:g}.")
        faults.raise_any()

    def holds(self, value: float) -> bool:
        if self.above is None and self.below is None:
            return value != 0
        return (self.above is None or value > self.above) and (self.below is None or value < self.below)

    def __str__(self) -> str:
        limits = [(word, getattr(self, word)) for word in ("above", "below")]
        words = " and ".join(f"{word} {limit:g}" for word, limit in limits if limit is not None)
        return f"{self.input} {words}".rstrip()


@dataclass(frozen=True, slots=True, init=False)
class Action(PickledByName):
    """Something to do. Its score is `weight * combine(considerations)`.

    With `targets`, it is scored once for each item of that list in the context.
    A param's name may stand for `weight`, `inertia`, `hold`, `cooldown` or `rank_from`.
    """

    consider: tuple[Consideration, ...]
    combine: str
    weight: Number
    targets: str | None
    requires: tuple[Require, ...]
    rank: int
    rank_from: Number
    inertia: Number
    linger: bool
    hold: Number
    cooldown: Number

    def __init__(
        self,
        *consider: ConsiderationLike,
        combine: str = "product",
        weight: Number = 1.0,
        targets: str | None = None,
        requires: Iterable[Require | str] | Require | str = (),
        rank: int = 0,
        rank_from: Number = 0.0,
        inertia: Number = 0.0,
        linger: bool = False,
        hold: Number = 0.0,
        cooldown: Number = 0.0,
    ) -> None:
        faults = Faults()
        if isinstance(hold, str) and fold(hold) == UNTIL_FINISHED:
            hold = UNTIL_FINISHED
        numbers = {
            "weight": weight,
            "inertia": inertia,
            "hold": hold,
            "cooldown": cooldown,
            "rank_from": rank_from,
        }
        listed = requires if isinstance(requires, Iterable) and not isinstance(requires, str) else [requires]
        set_fields(
            self,
            consider=considerations(faults, consider),
            combine=faults.keyword("combine", combine, COMBINERS),
            targets=None if targets is None else faults.text("targets", targets),
            requires=tuple(
                each if isinstance(each, Require) else Require(faults.text(("requires", i), each))
                for i, each in enumerate(listed)
            ),
            rank=faults.whole("rank", rank, at_least=0),
            linger=faults.flag("linger", linger),
            **{key: ACTION_NUMBERS[key].check(faults, key, value) for key, value in numbers.items()},
        )
        faults.raise_any()

    @property
    def needs_clock(self) -> bool:
        """Whether it has a cooldown or a timed hold."""
        return self.cooldown != 0 or self.hold not in (0, UNTIL_FINISHED)

    def replace(self, **changes: Any) -> Action:
        """Return a copy with some fields changed, as in `action.replace(weight=0.5)`."""
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)} | changes
        return Action(*fields.pop("consider"), **fields)

    __replace__ = replace
