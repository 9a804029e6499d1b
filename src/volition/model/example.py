"""An example of behaviour: one context or a series of them, and what should be chosen in each."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, set_fields, unknown
from volition.model.actions import Action
from volition.model.inputs import Input
from volition.model.table import Table
from volition.pickling import PickledByName

ENDINGS = ("finish", "fail")
"""The ways in which a step may end the action that it chose."""


@dataclass(frozen=True, slots=True)
class ExampleStep(PickledByName):
    """One decision of an example, `at` a game time in seconds. Without `at`, no time has passed.

    `when` holds only what differs from the step before. `choose`, `avoid` and `target` are as in
    `Example`, but a step may expect nothing. `then` ends the chosen action: "finish" or "fail".
    """

    when: Mapping[str, Any] = Table()
    _: KW_ONLY
    at: float | None = None
    choose: str | None = None
    avoid: str | None = None
    target: str | None = None
    then: str | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(self, when=_values(faults, ("when",), self.when, lists=True))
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


@dataclass(frozen=True)  # With slots, Python before 3.11.4 would replace `__setstate__`.
class Example(PickledByName):
    """In this context it should `choose` an action, or `avoid` one; with `target`, for that target.

    `when` maps inputs and params, by name, to values in game units, and each list of targets to
    mappings of an `id` and the targets' inputs. An input that is left out is missing.

    In place of all those it may have `steps`, which one mind decides in order.
    """

    when: Mapping[str, Any] | None = None
    _: KW_ONLY
    choose: str | None = None
    avoid: str | None = None
    target: str | None = None
    place: str = field(default="", compare=False, repr=False)
    """The file and line that it came from."""
    name: str | None = None
    steps: Sequence[ExampleStep] = ()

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
            if (self.choose is None) == (self.avoid is None):
                faults.add((), "an example has either 'choose' or 'avoid', with the name of an action.")
            _tidy_expectation(faults, self)
        faults.raise_any()
        set_fields(self, steps=tuple(self.steps))

    def __setstate__(self, state: list[Any]) -> None:
        """Load a pickle of release 0.1.0, which has no `name` and no `steps`."""
        set_fields(self, **dict(zip(("when", "choose", "avoid", "target", "place"), state, strict=True)))

    def _check_steps(self, faults: Faults) -> None:
        for key in ("when", "choose", "avoid", "target"):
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
        else:
            found[name] = str(value) if name == "id" and not lists else faults.number(here, value)
    return Table(found)


def whole_steps(example: Example) -> Iterator[ExampleStep]:
    """Yield each step with its time and all that carries over to it. An example without steps is one."""
    if example.when is not None:
        yield ExampleStep(
            example.when, at=0.0, choose=example.choose, avoid=example.avoid, target=example.target
        )
    last = ExampleStep(at=0.0)
    for step in example.steps:
        last = replace(step, when={**last.when, **step.when}, at=last.at if step.at is None else step.at)
        yield last


def check_example(
    faults: Faults,
    path: KeyPath,
    example: Example,
    inputs: Mapping[str, Input],
    params: Collection[str],
    actions: Mapping[str, Action],
) -> None:
    """Check that an example's names are those of a brain."""
    for i, step in enumerate(whole_steps(example)):
        here = (*path, "steps", i) if example.steps else path
        written = example.steps[i].when if example.steps else step.when
        _check_values(faults, (*here, "when"), written, inputs, params, actions)
        if step.action:
            _check_expectation(faults, here, step, actions)


def _check_values(
    faults: Faults,
    path: KeyPath,
    values: Mapping[str, Any],
    inputs: Mapping[str, Input],
    params: Collection[str],
    actions: Mapping[str, Action],
) -> None:
    lists = {name for each in inputs.values() for name in each.lists}
    lists |= {each.targets for each in actions.values() if each.targets}
    for name, value in values.items():
        here = (*path, name)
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


def _check_expectation(
    faults: Faults, path: KeyPath, step: ExampleStep, actions: Mapping[str, Action]
) -> None:
    if step.action not in actions:
        key = "avoid" if step.choose is None else "choose"
        faults.add((*path, key), unknown("action", step.action, actions))
    elif step.target is not None:
        if (targets := actions[step.action].targets) is None:
            faults.add((*path, "target"), f"{step.action!r} has no targets. Remove this key.")
        elif not targets.startswith("$"):
            listed = step.when.get(targets)
            ids = [each["id"] for each in listed if each.get("id")] if isinstance(listed, tuple) else []
            if step.target not in ids:
                faults.add((*path, "target"), unknown(f"target in {targets!r}", step.target, ids))
