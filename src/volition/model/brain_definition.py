"""What a brain is made of, and facts that follow from that alone.

The public `Brain` is this class with the methods that decide. They are in `mind`, above the evaluators.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from volition import limits
from volition.errors import KeyPath, UsageError
from volition.faults import Faults, set_fields, unknown
from volition.formulas.parameters import Number
from volition.model.actions import Action
from volition.model.consideration_tree import reads, replaced
from volition.model.considerations import Consideration, ConsiderationLike, Group, consideration
from volition.model.goals import NO_GOALS, Goals, check_goals
from volition.model.input_catalog import InputCatalog
from volition.model.inputs import Input, Param, inherits_range, is_derived
from volition.model.memory_inputs import memory_input
from volition.model.name_checks import ANY_TARGETS, NameChecker, unbound_reason
from volition.model.named_considerations import UseResolver
from volition.model.table import Table, check_name, table_of
from volition.pickling import PickledByName, added_field, field_names, has_added_fields

SELECTORS = ("best", "weighted", "random")
REMEMBERS = 16

P = ParamSpec("P")
V = TypeVar("V")


@has_added_fields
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
    considerations: Mapping[str, Consideration] = added_field(Table())
    """Those that a `Use` can name."""
    remembers: int = added_field(REMEMBERS)
    """How many targets a mind keeps a memory of."""
    _limits: Mapping[str, tuple[float, float]] = field(init=False, repr=False, compare=False)
    _catalog: InputCatalog = field(init=False, repr=False, compare=False)
    _resolved: Mapping[str, Action] = field(init=False, repr=False, compare=False)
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
        considerations: Mapping[str, ConsiderationLike] = Table(),
        remembers: int = REMEMBERS,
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
            considerations=_named_considerations(faults, considerations),
            remembers=faults.whole("remembers", remembers, at_least=1),
        )
        if self.remembers > limits.REMEMBERED_TARGETS:
            faults.add("remembers", f"a mind can remember at most {limits.REMEMBERED_TARGETS:,} targets.")
        self._resolve_names(faults)
        if self.fallback is not None and self.fallback not in self.actions:
            faults.add("fallback", unknown("action", self.fallback, self.actions))
        elif self.fallback is not None and self.actions[self.fallback].targets is not None:
            faults.add(
                "fallback", f"{self.fallback!r} has targets, and a fallback may not. Name another action."
            )
        for key in check_goals(faults, goals, named_inputs(self), self.params, self.actions):
            if key != "switches":
                faults.add(("goals", key), "this is judged by running, so it belongs in a scenario's goals.")
        faults.raise_any()

    def _resolve_names(self, faults: Faults) -> None:
        """Check that every name refers to something, and keep what it refers to."""
        catalog = InputCatalog(faults, self.inputs, self.params, self.actions)
        names, uses = NameChecker(faults, catalog, self.params), UseResolver(faults, self.considerations)
        names.check_param_names()
        names.check_tags(self.actions)
        names.check_filters(self.inputs)
        for name in self.considerations:
            before = len(faults.found)
            if (part := uses.named(name)) is not None:
                names.check_consideration(("considerations", name), part, ANY_TARGETS)
            if len(faults.found) > before:
                uses.discard(name)
        resolved = {name: uses.action(("actions", name), each) for name, each in self.actions.items()}
        for name, action in resolved.items():
            names.check_action(("actions", name), action)
        inputs = dict(self.inputs)
        for name, each in self.inputs.items():
            if inherits_range(each):
                found = catalog.inputs[name]
                inputs[name] = dataclasses.replace(each, low=found.low, high=found.high)
        set_fields(self, inputs=Table(inputs), _limits=names.limits, _catalog=catalog, _resolved=resolved)
        set_fields(self, _derived={})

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
            parts = self._resolved[action].consider
            found = [i for i, part in enumerate(parts) if which in reads([part])]
            if len(found) != 1 or isinstance(parts[found[0]], Group):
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
        return {**self.__dict__, "_derived": {}, "_catalog": None}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        """Load a pickle of release 0.1.0, or of a user's subclass."""
        self.__dict__.update(state)
        BrainDefinition.__init__(self, **{n: state[n] for n in field_names(BrainDefinition) if n in state})


def _named_considerations(faults: Faults, given: object) -> Table[Consideration]:
    if not isinstance(given, Mapping):
        faults.add("considerations", f"must map names to considerations, not be {type(given).__name__}.")
        return Table()
    for name in given:
        check_name(faults, ("considerations", str(name)), name)
    return Table(
        (name, consideration(faults, ("considerations", name), each)) for name, each in given.items()
    )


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


def default_number(brain: BrainDefinition, number: Number) -> float:
    """Return a number, or the brain's own value of the param that it names."""
    return brain.params[number].value if isinstance(number, str) else number


def unbound_inputs(brain: BrainDefinition) -> Sequence[tuple[KeyPath, str]]:
    """Return the place and name of each use of a `$` input that needs a scenario's items."""
    return brain._catalog.unbound


def resolved_actions(brain: BrainDefinition) -> Mapping[str, Action]:
    """Return the actions as they are scored: with each `Use` replaced by what it stands for."""
    return brain._resolved


def named_inputs(brain: BrainDefinition) -> Mapping[str, Input]:
    """Return every input that is declared or read, those of the memory included.

    Here a formula's `lists` are those of its operands, and an aggregate's `of` is the list that it goes over.
    """
    return brain._catalog.inputs


@once_per_brain
def game_inputs(brain: BrainDefinition) -> Mapping[str, Input]:
    """Return the inputs that the game gives, in the context or through a reader."""
    return {name: each for name, each in brain.inputs.items() if not is_derived(each)}


def target_lists(brain: BrainDefinition) -> tuple[str, ...]:
    """Return the name of every list of targets that an action or an input names."""
    return brain._catalog.lists


def members(brain: BrainDefinition) -> Mapping[str, tuple[str, ...]]:
    """Return the actions that each action's name, and each tag, stands for."""
    return brain._catalog.members


def operands_of(brain: BrainDefinition, name: str) -> tuple[str, ...]:
    """Return the inputs that a count, an aggregate or a formula itself names. Any other input has none."""
    return brain._catalog.parts.get(name, ())


def inputs_under(brain: BrainDefinition, names: Iterable[str]) -> tuple[str, ...]:
    """Return these inputs, and all that the counts, aggregates and formulas among them rest on."""
    return brain._catalog.under(names)


@once_per_brain
def warnings_given(brain: BrainDefinition) -> set[str]:
    """Return the subjects that have been warned about, so that all minds of a brain warn once of each."""
    return set()


def action_named(brain: BrainDefinition, name: str) -> Action:
    """Return an action, or raise `UsageError` with the nearest name."""
    if not isinstance(name, str) or name not in brain.actions:
        raise UsageError(unknown("action", name, brain.actions))
    return brain.actions[name]


def actions_named(brain: BrainDefinition, name: str) -> tuple[str, ...]:
    """Return an action, or the actions of a tag. Raise `UsageError` for a name that is neither."""
    if not isinstance(name, str) or name not in members(brain):
        raise UsageError(unknown_action_or_tag(brain, name))
    return members(brain)[name]


def unknown_action_or_tag(brain: BrainDefinition, name: object) -> str:
    has_tags = len(members(brain)) > len(brain.actions)
    return unknown("action or tag" if has_tags else "action", name, members(brain))


def check_bound(brain: BrainDefinition) -> None:
    """Raise `UsageError` if the brain reads an input that only a scenario supplies."""
    for path, name in unbound_inputs(brain):
        if memory_input(name):
            raise UsageError(f"{path[1]}: {unbound_reason(name)} In a scenario, use its full_brain.")
        raise UsageError(f"this brain reads {name!r}, which only a scenario supplies. Use its full_brain.")


def check_target(brain: BrainDefinition, name: str, target: object) -> None:
    """Raise `UsageError` unless the action exists, and `target` is given exactly when it has targets."""
    targets = action_named(brain, name).targets
    if targets is not None and target is None:
        raise UsageError(f"{name!r} needs a target: pass one of the context's {targets!r}.")
    if targets is None and target is not None:
        raise UsageError(f"{name!r} has no targets, so it cannot be given one.")
