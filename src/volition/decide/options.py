"""The keyword arguments of one decision, checked."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from typing import NamedTuple

from volition.errors import UsageError
from volition.faults import Faults, game_time
from volition.model.action_reads import timed_action, why_timed
from volition.model.brain_definition import (
    SELECTORS,
    BrainDefinition,
    members,
    unknown_action_or_tag,
    warnings_given,
)


class Options(NamedTuple):
    """`select` and `top` are None where the brain's own apply."""

    among: frozenset[str] | None = None
    deadline: float | None = None
    inertia: bool = True
    select: str | None = None
    top: int | None = None
    kept_on_timeout: bool = False
    """A record says that the time ran out and the running action stayed, so a replay keeps it too."""

    def expired(self) -> bool:
        return self.deadline is not None and time.perf_counter() >= self.deadline

    def allows(self, action: str) -> bool:
        return self.among is None or action in self.among


PLAIN = Options()


def options_for(
    brain: BrainDefinition,
    among: Iterable[str] | None,
    budget: float | None,
    inertia: bool,
    select: str | None,
    top: int | None,
) -> Options:
    if type(among) in (list, tuple, set, frozenset) and budget is None and select is None and top is None:
        try:  # Behaviour trees pass a plain list of actions at every tick, which this checks quickly.
            if (allowed := frozenset(among or ())) <= brain.actions.keys():
                return Options(allowed, None, bool(inertia))
        except TypeError:
            pass
    faults = Faults()
    deadline = names = None
    if budget is not None and budget != math.inf:
        # A frame that is already late leaves a negative budget, which is simply spent.
        deadline = time.perf_counter() + faults.number("budget", budget)
    if among is not None:
        listed = among if isinstance(among, Iterable) and not isinstance(among, str) else [among]
        names = frozenset(each if isinstance(each, str) else repr(each) for each in listed)
        if not brain.actions.keys() >= names:
            known = members(brain)
            for name in sorted(names.difference(known)):
                faults.add("among", unknown_action_or_tag(brain, name))
            names = frozenset(action for name in names for action in known.get(name, ()))
    if select is not None:
        select = faults.keyword("select", select, SELECTORS)
    if top is not None:
        top = faults.whole("top", top, at_least=1)
    if faults.found:
        raise UsageError("\n".join(map(str, faults.found)))
    return Options(names, deadline, bool(inertia), select, top)


def time_for(brain: BrainDefinition, now: float | None) -> float | None:
    """Return the checked game time, or None if the brain can do without it."""
    if now is not None:
        return game_time(now)
    if timed := timed_action(brain):
        raise UsageError(
            f"{timed!r} {why_timed(brain, timed)}, so this brain needs the time. "
            "Pass now=<game time in seconds>."
        )
    return None


def warn_of_step_back(brain: BrainDefinition, before: float, now: float) -> None:
    """Log, once for each brain, that the game time has gone back."""
    if "time" not in warnings_given(brain):
        import logging

        warnings_given(brain).add("time")
        logging.getLogger("volition").warning(
            "the game time went back from %.12g s to %.12g s. That counts as no time passing: "
            "holds and cooldowns keep what was left of them.",
            before,
            now,
        )


def refuse_timed(brain: BrainDefinition, taker: str) -> None:
    """Raise `UsageError` if a brain needs the time. `taker` is the mind or crowd that is given none."""
    if timed := timed_action(brain):
        raise UsageError(
            f"the new brain's {timed!r} {why_timed(brain, timed)}, but this {taker} is driven "
            "without `now`. Pass now=<game time in seconds> to decide before you swap it in."
        )
