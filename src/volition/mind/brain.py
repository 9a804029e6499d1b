"""The frozen definition that any number of minds share."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from volition.decide.options import SELECTORS
from volition.errors import KeyPath, UsageError
from volition.faults import Faults, settle, unknown
from volition.model.actions import Action
from volition.model.considerations import ConsiderationLike, Group, consideration, reads, replaced
from volition.model.goals import NO_GOALS, Goals, check_goals
from volition.model.inputs import Input, Param
from volition.model.name_checks import Links
from volition.model.table import Table, table_of

if TYPE_CHECKING:
    from volition.mind.mind import Mind

V = TypeVar("V")


@dataclass(frozen=True, init=False)
class Brain:
    """Inputs, params, actions and the way to select. Frozen and picklable.

    `top` keeps only the highest candidates before `select` ("best", "weighted" or "random")
    picks one. A candidate must score above `threshold`; with none left, `fallback` is chosen.
    """

    inputs: Mapping[str, Input]
    params: Mapping[str, Param]
    actions: Mapping[str, Action]
    select: str
    top: int | None
    threshold: float
    fallback: str | None
    goals: Goals
    _limits: Mapping[str, tuple[float, float]] = field(init=False, repr=False, compare=False)
    _unbound: Sequence[tuple[KeyPath, str]] = field(init=False, repr=False, compare=False)
    _cache: dict[Hashable, Any] = field(init=False, repr=False, compare=False)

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
    ) -> None:
        faults = Faults()
        if isinstance(params, Mapping):
            params = {
                name: each if isinstance(each, Param) else Param(faults.number(("params", name), each))
                for name, each in params.items()
            }
        settle(
            self,
            inputs=table_of(faults, "inputs", inputs, Input),
            params=table_of(faults, "params", params, Param),
            actions=table_of(faults, "actions", actions, Action),
            select=faults.keyword("select", select, SELECTORS),
            top=None if top is None else faults.whole("top", top, at_least=1),
            threshold=faults.number("threshold", threshold, at_least=0),
            fallback=None if fallback is None else faults.text("fallback", fallback),
            goals=goals,
        )
        links = Links(faults, self.inputs, self.params)
        links.check_param_names()
        for name, action in self.actions.items():
            links.check_action(("actions", name), action)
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
        settle(self, _limits=links.limits, _unbound=links.unbound, _cache={})

    def mind(
        self,
        *,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        readers: Mapping[str, Callable[..., Any]] | None = None,
        strict: bool = False,
    ) -> Mind:
        """A new character with this brain.

        `readers` maps an input's name to a function of the context (and of the target, for a
        target's input). Under `strict`, a missing input raises instead of leaving actions out.
        """
        from volition.mind.mind import Mind  # The evaluators are two fifths of the time of an import.

        return Mind(self, seed=seed, params=params, readers=readers, strict=strict)

    def score(self, action: str, context: object, target: object = None) -> float | None:
        """One action's score, with no state and no veto from `requires`. None when an input is missing."""
        from volition.decide.reference import score_alone

        self._check_bound()
        self._check_target(action, target)
        return score_alone(self, action, context, target)

    def replace(self, **changes: Any) -> Brain:
        """A copy with some fields changed, as in `brain.replace(select="weighted")`."""
        return dataclasses.replace(self, **changes)

    def with_action(self, name: str, action: Action) -> Brain:
        """A copy with this action in place of the one of that name, or added at the end."""
        return self.replace(actions={**self.actions, name: action})

    def without_action(self, name: str) -> Brain:
        """A copy that lacks this action."""
        self._action(name)
        return self.replace(actions={key: each for key, each in self.actions.items() if key != name})

    def with_consideration(
        self, action: str, which: str | int | Sequence[int], new: ConsiderationLike
    ) -> Brain:
        """A copy with one consideration of an action replaced.

        `which` is the name of the input that it reads, its position, or a list of positions
        that leads down through groups and pieces.
        """
        old = self._action(action)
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

    def _action(self, name: str) -> Action:
        if not isinstance(name, str) or name not in self.actions:
            raise UsageError(unknown("action", name, self.actions))
        return self.actions[name]

    def _check_bound(self) -> None:
        if self._unbound:
            name = self._unbound[0][1]
            raise UsageError(
                f"this brain reads {name!r}, which only a scenario supplies. Use its full_brain."
            )

    def _check_target(self, name: str, target: object) -> None:
        targets = self._action(name).targets
        if targets is not None and target is None:
            raise UsageError(f"{name!r} needs a target: pass one of the context's {targets!r}.")
        if targets is None and target is not None:
            raise UsageError(f"{name!r} has no targets, so it cannot be given one.")

    def _cached(self, key: Hashable, make: Callable[[], V]) -> V:
        """Something derived from this brain, made once for all its minds and never pickled."""
        if key not in self._cache:
            self._cache.setdefault(key, make())
        found: V = self._cache[key]
        return found

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_cache": {}}
