"""What a brain is made of, and facts that follow from that alone.

The public `Brain` is this class with the methods that decide. They are in `mind`, above the evaluators.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from volition.errors import KeyPath, UsageError
from volition.faults import Faults, set_fields, unknown
from volition.model.actions import Action
from volition.model.consideration_tree import reads, replaced
from volition.model.considerations import ConsiderationLike, Function, Group, consideration
from volition.model.goals import NO_GOALS, Goals, check_goals
from volition.model.inputs import Input, Param
from volition.model.name_checks import NameChecker
from volition.model.table import Table, table_of
from volition.pickling import PickledByName, field_names

SELECTORS = ("best", "weighted", "random")

P = ParamSpec("P")
V = TypeVar("V")


@dataclass(frozen=True, init=False)
class BrainDefinition(PickledByName):
    """Inputs, params, actions and the way to select, checked against each other."""

    inputs: Mapping[str, Input]
    params: Mapping[str, Param]
    actions: Mapping[str, Action]
    select: str
    top: int | None
    threshold: float
    fallback: str | None
    goals: Goals
    ignore: Sequence[str] = field(default=(), repr=False)  # A tuner's checkpoint holds a digest of the repr.
    """The findings that `check` leaves out, each as `CODE` or `CODE:WHERE`."""
    _limits: Mapping[str, tuple[float, float]] = field(init=False, repr=False, compare=False)
    _unbound: Sequence[tuple[KeyPath, str]] = field(init=False, repr=False, compare=False)
    _derived: dict[Hashable, Any] = field(init=False, repr=False, compare=False)
    """The results of `once_per_brain` functions."""

    def __init__(
        self,
        *,
        inputs: Mapping[str, Input] = Table(),
        params: Mapping[str, Param | float] = Table(),
        actions: Mapping[str, Action] = Table(),
        select: str = "best",
        top: int | None = None,
        threshold: float = 0.0,
        fallback: str | None = None,
        goals: Goals = NO_GOALS,
        ignore: Sequence[str] = (),
    ) -> None:
        faults = Faults()
        if isinstance(params, Mapping):
            params = {
                name: each if isinstance(each, Param) else Param(faults.number(("params", name), each))
                for name, each in params.items()
            }
        set_fields(
            self,
            inputs=table_of(faults, "inputs", inputs, Input),
            params=table_of(faults, "params", params, Param),
            actions=table_of(faults, "actions", actions, Action),
            select=faults.keyword("select", select, SELECTORS),
            top=None if top is None else faults.whole("top", top, at_least=1),
            threshold=faults.number("threshold", threshold, at_least=0),
            fallback=None if fallback is None else faults.text("fallback", fallback),
            goals=goals,
            ignore=faults.texts("ignore", ignore),
        )
        names = NameChecker(faults, self.inputs, self.params)
        names.check_param_names()
        for name, action in self.actions.items():
            names.check_action(("actions", name), action)
        if self.fallback is not None and self.fallback not in self.actions:
            faults.add("fallback", unknown("action", self.fallback, self.actions))
        elif self.fallback is not None and self.actions[self.fallback].targets is not None:
            faults.add(
                "fallback", f"{self.fallback!r} has targets, and a fallback may not. Name another action."
            )
        for key in check_goals(faults, goals, self.inputs, self.params, self.actions):
            if key != "switches":
                faults.add(("goals", key), "this is judged by running, so it belongs in a scenario's goals.")
        faults.raise_any()
        set_fields(self, _limits=names.limits, _unbound=names.unbound, _derived={})

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed, as in `brain.replace(select="weighted")`."""
        return dataclasses.replace(self, **changes)

    def with_action(self, name: str, action: Action) -> Self:
        """Return a copy with this action in place of the one of that name, or added at the end."""
        return self.replace(actions={**self.actions, name: action})

    def without_action(self, name: str) -> Self:
        """Return a copy that lacks this action."""
        action_named(self, name)
        return self.replace(actions={key: each for key, each in self.actions.items() if key != name})

    def with_consideration(
        self, action: str, which: str | int | Sequence[int], new: ConsiderationLike
    ) -> Self:
        """Return a copy with one consideration of an action replaced.

        `which` is the name of the input that it reads, its position, or a list of positions
        that leads down through groups and pieces.
        """
        old = action_named(self, action)
        if isinstance(which, str):
            found = [i for i, part in enumerate(old.consider) if which in reads([part])]
            if len(found) != 1 or isinstance(old.consider[found[0]], Group):
                count = f"{len(found)} of its considerations read {which!r}"
                problem = count if len(found) != 1 else f"it reads {which!r} inside a group"
                raise UsageError(f"cannot tell what to replace in {action!r}: {problem}. Give a position.")
            which = found[0]
        faults = Faults()
        part = consideration(faults, (), new)
        faults.raise_any()
        whole = replaced(Group(*old.consider), list(which) if isinstance(which, Iterable) else [which], part)
        return self.with_action(
            action, old.replace(consider=whole.consider if isinstance(whole, Group) else [whole])
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_derived": {}}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        """Load a pickle of release 0.1.0, or of a user's subclass."""
        self.__dict__.update(state)
        BrainDefinition.__init__(self, **{n: state[n] for n in field_names(BrainDefinition) if n in state})


def once_per_brain(
    function: Callable[Concatenate[BrainDefinition, P], V],
) -> Callable[Concatenate[BrainDefinition, P], V]:
    """Cache a function of a brain and of hashable positional arguments, for as long as that brain lives.

    `functools.cache` would hash the whole brain at each call, and keep it alive.
    """

    @functools.wraps(function)
    def cached(brain: BrainDefinition, /, *args: P.args, **keywords: P.kwargs) -> V:
        key = (function, *args, *keywords.items())
        if key not in brain._derived:
            brain._derived.setdefault(key, function(brain, *args, **keywords))
        result: V = brain._derived[key]
        return result

    return cached


def param_limits(brain: BrainDefinition) -> Mapping[str, tuple[float, float]]:
    """Return the lowest and highest value of each param: its range, or all that is legal where it is used."""
    return brain._limits


def unbound_inputs(brain: BrainDefinition) -> Sequence[tuple[KeyPath, str]]:
    """Return the place and name of each use of a `$` input that a scenario has yet to supply."""
    return brain._unbound


@once_per_brain
def sources_of(brain: BrainDefinition, name: str) -> tuple[str | Function, ...]:
    """Return every input and function that an action names, those of its preconditions first."""
    action = brain.actions[name]
    return tuple(dict.fromkeys([*(each.input for each in action.requires), *reads(action.consider)]))


@once_per_brain
def timed_action(brain: BrainDefinition) -> str | None:
    """Return the name of the first action that needs the game time, if there is one."""
    return next((name for name, action in brain.actions.items() if action.needs_clock), None)


@once_per_brain
def warnings_given(brain: BrainDefinition) -> set[str]:
    """Return the subjects that have been warned about, so that all minds of a brain warn once of each."""
    return set()


def action_named(brain: BrainDefinition, name: str) -> Action:
    """Return an action, or raise `UsageError` with the nearest name."""
    if not isinstance(name, str) or name not in brain.actions:
        raise UsageError(unknown("action", name, brain.actions))
    return brain.actions[name]


def check_bound(brain: BrainDefinition) -> None:
    """Raise `UsageError` if the brain reads an input that only a scenario supplies."""
    if brain._unbound:
        name = brain._unbound[0][1]
        raise UsageError(f"this brain reads {name!r}, which only a scenario supplies. Use its full_brain.")


def check_target(brain: BrainDefinition, name: str, target: object) -> None:
    """Raise `UsageError` unless the action exists, and `target` is given exactly when it has targets."""
    targets = action_named(brain, name).targets
    if targets is not None and target is None:
        raise UsageError(f"{name!r} needs a target: pass one of the context's {targets!r}.")
    if targets is None and target is not None:
        raise UsageError(f"{name!r} has no targets, so it cannot be given one.")
