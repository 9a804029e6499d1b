"""The public `Brain` and `Mind`. They share a module because each refers to the other.

The work is done in `mind_core`. It is imported on first use, as the evaluators are two fifths of the time
that `import volition` would take.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, cast

from volition.errors import UsageError
from volition.model.brain_definition import BrainDefinition, action_named, check_bound, check_target
from volition.pickling import reduced

if TYPE_CHECKING:
    from volition.decide.mind_state import Choice
    from volition.explain.trace import Trace
    from volition.explain.why_not import WhyNot
    from volition.mind.mind_core import MindCore


class Brain(BrainDefinition):
    """Inputs, params, actions and the way to select. Frozen and picklable.

    `top` keeps only the highest candidates before `select` ("best", "weighted" or "random")
    picks one. A candidate must score above `threshold`; with none left, `fallback` is chosen.
    """

    def mind(
        self,
        *,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        readers: Mapping[str, Callable[..., Any]] | None = None,
        strict: bool = False,
    ) -> Mind:
        """Return a new character with this brain.

        `readers` maps an input's name to a function of the context (and of the target, for a
        target's input). Under `strict`, a missing input raises instead of leaving actions out.
        """
        return Mind(self, seed=seed, params=params, readers=readers, strict=strict)

    def score(self, action: str, context: object, target: object = None) -> float | None:
        """Return one action's score, whatever its state and preconditions; None when an input is missing."""
        from volition.decide.reference import score_alone

        check_bound(self)
        check_target(self, action, target)
        return score_alone(self, action, context, target)


class Mind:
    """One character's running action, cooldowns, params and random counter. Make it with `brain.mind()`."""

    __slots__ = ("__weakref__", "_core")

    def __init__(
        self,
        brain: Brain,
        *,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        readers: Mapping[str, Callable[..., Any]] | None = None,
        strict: bool = False,
    ) -> None:
        from volition.mind.mind_core import MindCore

        self._core = MindCore(brain, seed, readers or {}, strict)
        self.params.update(params or {})

    @property
    def brain(self) -> Brain:
        """Assign another brain at any time. State carries over by name."""
        return cast(Brain, self._core.brain)

    @brain.setter
    def brain(self, brain: Brain) -> None:
        if not isinstance(brain, Brain):
            hint = " Use its .full_brain." if hasattr(brain, "brain") else ""
            raise UsageError(f"a mind's brain must be a Brain, not a {type(brain).__name__}.{hint}")
        self._core.swap_brain(brain)

    @property
    def params(self) -> MutableMapping[str, float]:
        """This mind's params. Assign to change one, and delete to follow the brain's value again."""
        return self._core.params()

    @property
    def action(self) -> str | None:
        """The running action."""
        return self._core.state.action

    def decide(
        self,
        context: object,
        now: float | None = None,
        *,
        among: Iterable[str] | None = None,
        budget: float | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> Choice:
        """Choose, and make that the running action.

        `now` is game time in seconds. `among` limits the actions, `budget` is seconds of wall
        time, `inertia=False` sets inertia aside, and `select` and `top` replace the brain's.
        """
        return self._core.decide(context, now, among, budget, inertia, select, top)

    def explain(
        self,
        context: object,
        now: float | None = None,
        *,
        among: Iterable[str] | None = None,
        budget: float | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> Trace:
        """Return what `decide` would do, and why, for every candidate. It changes nothing."""
        from volition.explain.trace import explain

        return explain(self._core.situation(context, now, among, budget, inertia, select, top))

    def why_not(
        self,
        action: str,
        context: object,
        now: float | None = None,
        *,
        target: object = None,
        among: Iterable[str] | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> WhyNot:
        """Return what holds an action back, and the smallest changes of one input that make it win.

        `target` is one of the action's targets, or its id; without it, any will do. It changes nothing.
        """
        from volition.explain.why_not import why_not

        action_named(self.brain, action)
        return why_not(self._core.situation(context, now, among, None, inertia, select, top), action, target)

    def finish(self, now: float | None = None) -> None:
        """Say that the running action has ended. Harmless when none runs."""
        self._core.finish(now)

    def force(self, action: str, target: object = None, now: float | None = None) -> None:
        """Run this action until `finish` or the next `force`, whatever the scores."""
        self._core.force(action, target, now)

    def state(self) -> dict[str, Any]:
        """Return everything that this mind remembers, as plain JSON data for a save game."""
        return self._core.saved_state()

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state. If the brain has changed since, state carries over by name."""
        self._core.restore(state)

    def __reduce__(self) -> tuple[Any, ...]:
        core = self._core
        state = (core.brain, core.state.copy(), core.readers, core.strict, core.clockless)
        if type(self) is Mind:
            return *reduced("Mind", core.brain), state
        return object.__new__, (type(self),), state

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        brain, state, readers, strict, clockless = pickled
        Mind.__init__(self, brain, strict=strict)
        self._core.readers, self._core.state, self._core.clockless = readers, state, clockless
        self._core.adopt(brain)

    def __repr__(self) -> str:
        return f"<Mind running {self.action!r}>"


def core_of(mind: Mind) -> MindCore:
    """Return a mind's workings, for the parts of Volition that drive or watch it."""
    return mind._core
