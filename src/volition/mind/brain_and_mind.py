"""The public `Brain` and `Mind`. They share a module because each refers to the other.

The work is done in `mind_core`. It is imported on first use, as the evaluators are two fifths of the time
that `import volition` would take.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, cast

from volition.errors import UsageError
from volition.model.brain_definition import BrainDefinition, action_named, check_bound, check_target
from volition.model.memory_inputs import Ending
from volition.pickling import reduced

if TYPE_CHECKING:
    from volition.decide.mind_state import Choice
    from volition.decide.team import Team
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
        team: Team | None = None,
        backend: str | None = None,
    ) -> Mind:
        """Return a new character with this brain.

        `readers` maps an input's name to a function of the context (and of the target, for a
        target's input). Under `strict`, a missing input raises instead of leaving actions out.
        `team` holds the minds that its `$team` inputs count. `backend` is "native" or "python"; they
        decide alike, and the default is the native one where it is installed.
        """
        return Mind(
            self, seed=seed, params=params, readers=readers, strict=strict, team=team, backend=backend
        )

    def score(self, action: str, context: object, target: object = None) -> float | None:
        """Return an action's score for a new mind, whatever its preconditions; None if it lacks an input."""
        from volition.decide.reference import score_alone

        check_bound(self)
        check_target(self, action, target)
        return score_alone(self, action, context, target)


class Mind:
    """One character's running action, cooldowns, memory, params and draws. Make it with `brain.mind()`."""

    __slots__ = ("__weakref__", "_core")

    def __init__(
        self,
        brain: Brain,
        *,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        readers: Mapping[str, Callable[..., Any]] | None = None,
        strict: bool = False,
        team: Team | None = None,
        backend: str | None = None,
    ) -> None:
        from volition.mind.mind_core import MindCore

        self._core = MindCore(brain, seed, readers or {}, strict, backend)
        self.params.update(params or {})
        self.team = team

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
    def backend(self) -> str:
        """What decides for it: "native", the C runtime, or "python"."""
        return self._core.evaluator.backend

    @property
    def team(self) -> Team | None:
        """The team that it is in. Assign another, or None to leave."""
        return None if self._core.membership is None else self._core.membership.seat.team

    @team.setter
    def team(self, team: Team | None) -> None:
        self._core.join(team)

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

        `now` is game time in seconds. `among` limits it to some actions or tags, `budget` is seconds of
        wall time, `inertia=False` sets inertia aside, and `select` and `top` replace the brain's.
        """
        core = self._core
        # Calling the attribute at once would look for a method first, which is slower.
        decider = core.decider
        return decider(core, context, now, among, budget, inertia, select, top)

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

    def fail(self, now: float | None = None) -> None:
        """End the running action as `finish` does, and remember that it failed. Harmless when none runs."""
        self._core.finish(now, ending=Ending.FAILED)

    def forget(self, name: str | None = None) -> None:
        """Clear the memory and the cooldown of one action or tag, or of all. The running action runs on."""
        self._core.forget(name)

    def cooldown_left(self, action: str, now: float) -> float:
        """Return the seconds until an action's `cooldown` is over, or 0. It changes nothing."""
        return self._core.cooldown_left(action, now)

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
        own = dataclasses.replace(core.state.copy(), team=None)
        state = (core.brain, own, core.readers, core.strict, core.clockless, self.team, core.backend)
        if type(self) is Mind:
            return *reduced("Mind", core.brain), state
        return object.__new__, (type(self),), state

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        brain, state, readers, strict, clockless, *added = pickled
        team, backend = added or (None, None)  # Release 0.1.0 has neither.
        # The machine that loads it may have no native backend.
        Mind.__init__(self, brain, strict=strict, backend=None if backend == "native" else backend)
        self._core.readers, self._core.state, self._core.clockless = readers, state, clockless
        self._core.adopt(brain)
        self.team = team

    def __repr__(self) -> str:
        return f"<Mind running {self.action!r}>"


def core_of(mind: Mind) -> MindCore:
    """Return a mind's workings, for the parts of Volition that drive or watch it."""
    return mind._core
