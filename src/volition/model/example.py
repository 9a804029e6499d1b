"""An example of behaviour: one context or a series of them, and what should be chosen in each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, set_fields
from volition.model.table import Table
from volition.pickling import PickledByName, added_field, has_added_fields

ENDINGS = ("finish", "fail")
"""The ways in which a step may end the action that it chose."""


@dataclass(frozen=True, slots=True)
class ExampleStep(PickledByName):
    """One decision of an example, `at` a game time in seconds. Without `at`, no time has passed.

    `when` holds only what differs from the step before. `team` carries over until a step gives another.
    `choose`, `avoid` and `target` are as in `Example`, but a step may expect nothing.
    `then` ends the chosen action: "finish" or "fail".
    """

    when: Mapping[str, Any] = Table()
    _: KW_ONLY
    at: float | None = None
    choose: str | None = None
    avoid: str | None = None
    target: str | None = None
    then: str | None = None
    team: Sequence[Mapping[str, str]] | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(
            self, when=_values(faults, ("when",), self.when, lists=True), team=_team(faults, self.team)
        )
        if self.at is not None:
            set_fields(self, at=faults.number("at", self.at))
        if self.choose is not None and self.avoid is not None:
            faults.add((), "a step has either 'choose' or 'avoid'. Give each a step of its own.")
        elif self.choose is None and self.avoid is None and self.target is not None:
            faults.add("target", "this needs 'choose' or 'avoid', with the name of an action.")
        _tidy_expectation(faults, self)
        if self.then is not None:
            set_fields(self, then=faults.keyword("then", self.then, ENDINGS))
        faults.raise_any()

    @property
    def action(self) -> str:
        """The action to choose or to avoid; "" if it expects nothing."""
        return self.choose or self.avoid or ""


@has_added_fields
@dataclass(frozen=True, slots=True)
class Example(PickledByName):
    """In this context it should `choose` an action, or `avoid` one; with `target`, for that target.

    `when` maps inputs and params, by name, to values in game units, and each list of targets to
    mappings of an `id` and the targets' inputs. An input that is left out is missing, and a `one_of`
    is given by name. `team` has a mapping for each team-mate: its running `action`, and any `target`'s id.

    In place of all those it may have `steps`, which one mind decides in order.
    """

    when: Mapping[str, Any] | None = None
    _: KW_ONLY
    choose: str | None = None
    avoid: str | None = None
    target: str | None = None
    place: str = field(default="", compare=False, repr=False)
    """The file and line that it came from."""
    name: str | None = added_field(None)
    steps: Sequence[ExampleStep] = added_field(())
    team: Sequence[Mapping[str, str]] | None = added_field(None)

    def __post_init__(self) -> None:
        faults = Faults()
        if self.name is not None:
            faults.text("name", self.name)
        if not isinstance(self.steps, (list, tuple)):
            faults.add("steps", f"must be a list of ExampleStep(...), not {self.steps!r}.")
        elif self.steps:
            self._check_steps(faults)
        elif self.when is None:
            faults.add((), "an example needs 'when', with the values of inputs, or a list of 'steps'.")
        else:
            set_fields(self, when=_values(faults, ("when",), self.when, lists=True))
            set_fields(self, team=_team(faults, self.team))
            if (self.choose is None) == (self.avoid is None):
                faults.add((), "an example has either 'choose' or 'avoid', with the name of an action.")
            _tidy_expectation(faults, self)
        faults.raise_any()
        set_fields(self, steps=tuple(self.steps))

    def _check_steps(self, faults: Faults) -> None:
        for key in ("when", "choose", "avoid", "target", "team"):
            if getattr(self, key) is not None:
                faults.add(key, f"an example with 'steps' has no {key!r} of its own. Move it into a step.")
        if len(self.steps) > limits.EXAMPLE_STEPS:
            faults.add(
                "steps", f"this is over the limit of {limits.EXAMPLE_STEPS:,} steps. Split the example."
            )
        before = None
        for i, step in enumerate(self.steps):
            if not isinstance(step, ExampleStep):
                faults.add(("steps", i), f"must be made with ExampleStep(...), not be {step!r}.")
                continue
            if before is not None and step.at is not None and step.at < before:
                message = f"time goes back from {before:g} to {step.at:g}. Count each 'at' from the start."
                faults.add(("steps", i, "at"), message)
            before = (before or 0.0) if step.at is None else step.at
        if not faults.found and not any(step.action for step in self.steps):
            faults.add("steps", "these test nothing. Give at least one step 'choose' or 'avoid'.")

    @property
    def action(self) -> str:
        """The action to choose or to avoid; "" if it has steps."""
        return self.choose or self.avoid or ""


def _tidy_expectation(faults: Faults, part: Example | ExampleStep) -> None:
    for key in ("choose", "avoid"):
        if getattr(part, key) is not None:
            faults.text(key, getattr(part, key))
    if part.target is not None:
        set_fields(part, target=str(part.target))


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
        elif isinstance(value, str) or (name == "id" and not lists):
            found[name] = str(value)
        else:
            found[name] = faults.number(here, value)
    return Table(found)


def _team(faults: Faults, given: object) -> tuple[Table[str], ...] | None:
    if given is None:
        return None
    mates = []
    for i, mate in enumerate(given if isinstance(given, (list, tuple)) else [given]):
        if not isinstance(mate, Mapping) or "action" not in mate or mate.keys() - {"action", "target"}:
            faults.add(("team", i), f"must be a mapping with 'action' and perhaps 'target', not {mate!r}.")
            continue
        target = {} if mate.get("target") is None else {"target": str(mate["target"])}
        mates.append(Table({"action": faults.text(("team", i, "action"), mate["action"]), **target}))
    return tuple(mates)


def whole_steps(example: Example) -> Iterator[ExampleStep]:
    """Yield each step with its time and all that carries over to it. An example without steps is one."""
    if example.when is not None:
        expected = {key: getattr(example, key) for key in ("choose", "avoid", "target")}
        yield ExampleStep(example.when, at=0.0, team=example.team, **expected)
    last = ExampleStep(at=0.0)
    for step in example.steps:
        carried = {key: getattr(last, key) for key in ("at", "team") if getattr(step, key) is None}
        last = replace(step, when={**last.when, **step.when}, **carried)
        yield last
