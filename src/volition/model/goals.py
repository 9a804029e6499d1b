"""What a designer wants of a character. The tuner works towards it, and deciding never reads it."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from volition.faults import Faults, fold, set_fields
from volition.model.actions import Action
from volition.model.example import Example
from volition.model.example_checks import ExampleChecker
from volition.model.inputs import Input
from volition.model.table import Table, numbers_of
from volition.pickling import PickledByName

MAX = "max"
"""As a goal of happiness: as much as can be had."""

OUTCOMES = ("alive", "happiness", "above", "share", "switches")
"""The goals that are judged by running a scenario."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Goals(PickledByName):
    """What the tuner aims at, and which numbers it may move.

    A scenario may ask to stay `alive`, for a mean `happiness`, to keep needs `above` levels, for a `share`
    of time on actions, and for at most so many `switches` a minute, over runs of `seconds`.
    """

    alive: bool | None = None
    happiness: float | str | None = None
    above: Mapping[str, float] = Table()
    share: Mapping[str, float] = Table()
    switches: float | None = None
    seconds: float | None = None
    examples: Sequence[Example] = ()
    lock: Sequence[str] = ()
    only: Sequence[str] = ()

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(self, **{key: numbers_of(faults, key, getattr(self, key)) for key in ("above", "share")})
        if self.alive is not None:
            set_fields(self, alive=faults.flag("alive", self.alive))
        if isinstance(self.happiness, str):
            if fold(self.happiness) != MAX:
                faults.add("happiness", f"must be a number from 0 to 100 or max, not {self.happiness!r}.")
            set_fields(self, happiness=MAX)
        elif self.happiness is not None:
            set_fields(self, happiness=(level := faults.number("happiness", self.happiness, at_least=0)))
            if level > 100:
                faults.add("happiness", f"must be at most 100, not {level:g}.")
        for name, share in self.share.items():
            if not 0 <= share <= 1:
                faults.add(("share", name), f"must lie in 0..1, not be {share:g}. For 30%, write 0.3.")
        if not faults.found and sum(self.share.values()) > 1 + 1e-9:
            faults.add("share", "these add up to more than all of the time.")
        if self.switches is not None:
            set_fields(self, switches=faults.number("switches", self.switches, at_least=0))
        if self.seconds is not None:
            set_fields(self, seconds=faults.number("seconds", self.seconds, above=0))
        set_fields(self, lock=faults.texts("lock", self.lock), only=faults.texts("only", self.only))
        set_fields(self, examples=_listed(self.examples))
        for i, example in enumerate(self.examples):
            if not isinstance(example, Example):
                faults.add(("examples", i), f"must be made with Example(...), not be {example!r}.")
        faults.raise_any()

    def replace(self, **changes: Any) -> Goals:
        """Return a copy with some fields changed."""
        return dataclasses.replace(self, **changes)


def stated_outcomes(goals: Goals) -> list[str]:
    """Return the keys of `OUTCOMES` that these goals state."""
    return [key for key in OUTCOMES if getattr(goals, key) not in (None, {})]


def _listed(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


NO_GOALS = Goals()


def check_goals(
    faults: Faults,
    goals: object,
    inputs: Mapping[str, Input],
    params: Collection[str],
    actions: Mapping[str, Action],
) -> list[str]:
    """Check the examples, and return the keys of goals that need a scenario. Pass `named_inputs`."""
    if not isinstance(goals, Goals):
        faults.add("goals", f"must be made with Goals(...), not be {goals!r}.")
        return []
    if goals.examples:
        checker = ExampleChecker(faults, inputs, params, actions)
        for i, example in enumerate(goals.examples):
            checker.check(("goals", "examples", i), example)
    outcomes = stated_outcomes(goals)
    return outcomes if goals.seconds is None else [*outcomes, "seconds"]
