"""What each agent of a run was doing from moment to moment, and how each thing that it began ended."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from volition.world.definition.scenario import Scenario, chain_legs
from volition.world.simulation.snapshots import AgentSnapshot, Event

_BUSY_PHASES = ("waiting", "walking", "pausing", "acting")
_ENDINGS = {
    "declined": "{partner} declined the invitation.",
    "patience": "It gave up waiting.",
    "critical": "It was interrupted, as {need} had become critical.",
    "unreachable": "It found no way there.",
    "closed": "It was closed on arrival.",
    "partner": "{partner} broke it off.",
    "died": "It died meanwhile.",
}


@dataclass(eq=False)
class Attempt:
    """One action of an agent, from its choice to its end."""

    started: Event
    ended: Event | None = None
    is_declined: bool = False
    """It was an invitation, which was declined or never answered."""

    @property
    def outcome_text(self) -> str:
        if self.ended is None:
            return "It had not ended when the run did."
        if self.ended.kind == "finished":
            return f"It finished after {self.ended.time - self.started.time:.4g} s."
        if self.is_declined and self.ended.reason == "patience":
            return f"{self.ended.partner} never answered the invitation."
        words = _ENDINGS.get(self.ended.reason or "", "It was interrupted.")
        return words.format(partner=self.ended.partner, need=self.ended.need)


class Doing(NamedTuple):
    attempt: Attempt | None = None
    """None while it is idle or dead."""
    phase: str = "idle"
    item: str | None = None
    chain_step: tuple[int, int] | None = None
    """Which step of a chain it is at, from 1, and of how many."""

    @property
    def text(self) -> str:
        if self.attempt is None:
            return self.phase
        started = self.attempt.started
        subject = self.item or started.partner
        if self.attempt.is_declined:
            return f"inviting {subject} to {started.action}, in vain"
        verbs = {
            "walking": "walking to",
            "waiting": "waiting for",
            "pausing": "about to use",
            "acting": "using",
        }
        if started.partner:
            verbs |= {"pausing": "about to begin with", "acting": "with"}
        words = f"{started.action}: {verbs[self.phase]} {subject}" if subject else started.action or ""
        if not subject and self.phase != "acting":
            words += f": {self.phase}"
        if self.chain_step is not None:
            words += f", step {self.chain_step[0]} of {self.chain_step[1]} of {started.item}"
        return words


@dataclass
class AgentActivity:
    attempts: list[Attempt] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    doings: list[Doing] = field(default_factory=list)
    """Each lasts from its time in `times` to the next."""

    def doing_at(self, time: float) -> Doing:
        return self.doings[max(bisect_right(self.times, time) - 1, 0)] if self.doings else Doing()

    def attempt_at(self, time: float, action: str | None) -> Attempt | None:
        """Return the attempt at an action that began at this very time, if any did."""
        first = bisect_left(self.attempts, time, key=lambda each: each.started.time)
        last = bisect_right(self.attempts, time, key=lambda each: each.started.time)
        return next((each for each in self.attempts[first:last] if each.started.action == action), None)

    def note_event(self, scenario: Scenario, event: Event) -> None:
        if event.kind == "started":
            self.attempts.append(Attempt(event))
        elif event.kind in ("finished", "interrupted") and self.attempts:
            last = self.attempts[-1]
            last.ended = event
            last.is_declined = event.action in scenario.socials and event.reason in ("declined", "patience")

    def note_step(self, scenario: Scenario, time: float, before: AgentSnapshot, after: AgentSnapshot) -> None:
        """Note what it did in the step from `time`, whose events have been noted."""
        attempt = self.attempts[-1] if self.attempts else None
        has_begun = attempt is not None and attempt.started.time == time
        state = after if has_begun else before
        if attempt is None or not (has_begun or state.phase in _BUSY_PHASES):
            doing = Doing(phase="idle" if before.alive else "dead")
        elif state.phase not in _BUSY_PHASES:  # It began and ended within the step.
            has_finished = attempt.ended is not None and attempt.ended.kind == "finished"
            doing = Doing(attempt, "acting" if has_finished else "waiting", attempt.started.item)
        else:
            doing = Doing(attempt, state.phase, state.item)
            if legs := chain_legs(scenario).get(attempt.started.item or ""):
                step = len(legs) - len(state.steps_to_come) + (state.item is None)
                doing = doing._replace(item=state.item or legs[step - 1].item, chain_step=(step, len(legs)))
        if not self.doings or doing != self.doings[-1]:
            self.times.append(time)
            self.doings.append(doing)
