"""What a designer wants of a character. The tuner works towards it, and deciding never reads it."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from volition.errors import KeyPath
from volition.faults import Faults, fold, set_fields, unknown
from volition.model.actions import Action
from volition.model.inputs import Input
from volition.model.table import Table, numbers_of
from volition.pickling import PickledByName

MAX = "max"
"""As a goal of happiness: as much as can be had."""

OUTCOMES = ("alive", "happiness", "above", "share", "switches")
"""The goals that are judged by running a scenario."""


@dataclass(frozen=True, slots=True)
class Example(PickledByName):
    """In this context it should `choose` an action, or `avoid` one; with `target`, for that target.

    `when` maps inputs and params, by name, to values in game units, and each list of targets to
    mappings of an `id` and the targets' inputs. An input that is left out is missing.
    """

    when: Mapping[str, Any]
    _: KW_ONLY
    choose: str | None = None
    avoid: str | None = None
    target: str | None = None
    place: str = field(default="", compare=False, repr=False)
    """The file and line that it came from."""

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(self, when=_values(faults, ("when",), self.when, lists=True))
        if (self.choose is None) == (self.avoid is None):
            faults.add((), "an example has either 'choose' or 'avoid', with the name of an action.")
        else:
            faults.text("avoid" if self.choose is None else "choose", self.action)
        if self.target is not None:
            set_fields(self, target=str(self.target))
        faults.raise_any()

    @property
    def action(self) -> str:
        return (self.avoid if self.choose is None else self.choose) or ""


def _values(faults: Faults, path: KeyPath, given: object, *, lists: bool) -> Table[Any]:
    if not isinstance(given, Mapping):
        faults.add(path, f"must map inputs to their values, not be {given!r}.")
        return Table()
    found: dict[str, Any] = {}
    for name, value in given.items():
        here = (*path, faults.text(path, name))
        if lists and isinstance(value, (list, tuple)):
            found[name] = tuple(_values(faults, (*here, i), t, lists=False) for i, t in enumerate(value))
        elif value is None or value != value:
            found[name] = None
        else:
            found[name] = str(value) if name == "id" and not lists else faults.number(here, value)
    return Table(found)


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
    """Check the examples against a brain. Gives the keys of the goals that need a scenario."""
    if not isinstance(goals, Goals):
        faults.add("goals", f"must be made with Goals(...), not be {goals!r}.")
        return []
    for i, example in enumerate(goals.examples):
        check_example(faults, ("goals", "examples", i), example, inputs, params, actions)
    outcomes = stated_outcomes(goals)
    return outcomes if goals.seconds is None else [*outcomes, "seconds"]


def check_example(
    faults: Faults,
    path: KeyPath,
    example: Example,
    inputs: Mapping[str, Input],
    params: Collection[str],
    actions: Mapping[str, Action],
) -> None:
    """Check that an example's names are those of a brain."""
    lists = {name for each in inputs.values() for name in each.lists}
    lists |= {each.targets for each in actions.values() if each.targets}
    for name, value in example.when.items():
        here = (*path, "when", name)
        if name in lists and (value is None or isinstance(value, tuple)):
            known = ["id", *(each for each, declared in inputs.items() if name in declared.lists)]
            for i, key in ((i, key) for i, target in enumerate(value or ()) for key in target):
                if key not in known:
                    faults.add((*here, i, key), unknown(f"input of {name!r}", key, known))
        elif isinstance(value, tuple):
            faults.add(here, unknown("list of targets", name, sorted(lists)))
        elif name in inputs and inputs[name].lists:
            among = inputs[name].lists[0]
            faults.add(here, f"this is read from targets. Write '{among}: [{{{name}: ...}}]'.")
        elif name not in inputs and name not in params:
            faults.add(here, unknown("input or param", name, [*inputs, *params]))
    if example.action not in actions:
        key = "avoid" if example.choose is None else "choose"
        faults.add((*path, key), unknown("action", example.action, actions))
    elif example.target is not None:
        if (targets := actions[example.action].targets) is None:
            faults.add((*path, "target"), f"{example.action!r} has no targets. Remove this key.")
        elif not targets.startswith("$"):
            listed = example.when.get(targets)
            ids = [each["id"] for each in listed if each.get("id")] if isinstance(listed, tuple) else []
            if example.target not in ids:
                faults.add((*path, "target"), unknown(f"target in {targets!r}", example.target, ids))
