"""Apply the rules around a compiled scan: what is left out, force, hold, and the draw."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from volition.decide.generated.code import Mode
from volition.decide.generated.scan import compile_scan
from volition.decide.generated.shortlist import Shortlist
from volition.decide.input_reader import InputReader, Readings
from volition.decide.mind_state import CHOSEN, FORCED, Decision, MindState, OutcomeFields
from volition.decide.options import PLAIN, Options
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.formulas.ops import REAL
from volition.model.actions import Require
from volition.model.brain_definition import BrainDefinition, once_per_brain, sources_of, timed_action

_NOWHERE = (-1, NO_ROW)


class Evaluator:
    """Shared by the minds of one brain that have readers for the same inputs."""

    def __init__(self, brain: BrainDefinition, costly: frozenset[str]) -> None:
        self.brain = brain
        self.timed = timed_action(brain)
        self.senses = InputReader(brain, costly)
        self.names = tuple(brain.actions)
        self.index = {name: i for i, name in enumerate(self.names)}
        self.everything: Sequence[bool] = (True,) * len(self.names)
        self._users: list[list[int]] = [[] for _ in self.senses.own.names]
        for i, name in enumerate(self.names):
            for source in sources_of(brain, name):
                if isinstance(source, str) and source in self.senses.own.index:
                    self._users[self.senses.own.index[source]].append(i)
        self._scans: dict[tuple[Mode, bool, str | None], Callable[..., Any]] = {}
        # Compiled now, rather than in the game's first frame.
        self._first_scan = self.scan("best" if brain.select == "best" else "shortlist")
        self._unheld: dict[str | None, int] = {}
        if brain.select == "best":
            plain = [
                name for name, action in brain.actions.items() if action.hold == 0 and action.targets is None
            ]
            self._unheld = {None: -1} | {name: self.index[name] for name in plain}

    @classmethod
    def of(cls, brain: BrainDefinition, costly: frozenset[str]) -> Evaluator:
        return once_per_brain(cls)(brain, costly)

    def scan(self, mode: Mode, timed: bool = False, only: str | None = None) -> Callable[..., Any]:
        key = (mode, timed, only)
        if key not in self._scans:
            self._scans[key] = compile_scan(self.senses, mode, timed, only)
        return self._scans[key]

    def choose(
        self,
        state: MindState,
        readings: Readings,
        now: float | None,
        options: Options,
        params: Sequence[float],
    ) -> OutcomeFields:
        """Most decisions need only one scan: nothing is forced, held or drawn, and no target is sought."""
        running = self._unheld.get(state.action)
        if (
            running is None
            or options is not PLAIN
            or state.manner == FORCED
            or state.lingering
            or readings.params
        ):
            return self._choose_fully(Situation(self.brain, state, readings, now, options), readings, params)
        ranges, allowed = readings.ranges, self.everything
        if state.cooldowns or ranges is not None:
            allowed = self._allowed(state, readings, now, None)
        if state.target is not None:
            running = -1  # A new brain has taken the action's targets away.
        index, row, score, rank = self._first_scan(
            readings.values, ranges, readings, params, allowed, running, -1, running, -1, None, None
        )
        if index < 0:
            return Situation(self.brain, state, readings, now, options).nothing_left()
        return self.names[index], row, score, rank, CHOSEN, False, False

    def _choose_fully(self, situation: Situation, readings: Readings, params: Sequence[float]) -> Decision:
        brain, state, _, now, options = situation
        if readings.params:
            params = [situation.number(name) for name in brain.params]
        running = situation.locate(state.action, state.target)
        if running is not None and state.manner == FORCED:
            return Decision(*running, self._score(readings, params, running) or 0.0, manner=FORCED)

        favoured = situation.favoured(running)
        places = (*self._numbered(running), *self._numbered(favoured))
        allowed = self._allowed(state, readings, now, options.among)
        timed = options.deadline is not None
        known = (readings.values, readings.ranges, readings, params)

        if running is not None and (held := self._held(situation, readings, params, running, favoured)):
            rank = max(state.rank, held.rank)
            rivals = [
                ok and action.rank > rank and name != running[0]
                for ok, (name, action) in zip(allowed, brain.actions.items(), strict=True)
            ]
            found = (0, 0, 0.0, 0)
            if any(rivals):
                found = self.scan("best", timed)(*known, rivals, *places, options.deadline, None)
            if found is None or options.expired():
                return situation.out_of_time(running)
            if found[3] <= rank:
                return held

        select = options.select or brain.select
        shortlist = (
            None if select == "best" else Shortlist(brain.threshold, options.top or brain.top, places[:2])
        )
        scan = self.scan("best" if shortlist is None else "shortlist", timed)
        found = scan(*known, allowed, *places, options.deadline, shortlist)
        if found is None:
            return situation.out_of_time(running)
        index, row, score, rank = shortlist.pick(select, situation.draw()) if shortlist else found
        if index < 0:
            return situation.nothing_left()
        return Decision(self.names[index], row, score, rank, drew=shortlist is not None)

    def _numbered(self, place: Place | None) -> tuple[int, int]:
        return _NOWHERE if place is None else (self.index[place[0]], place[1])

    def _allowed(
        self, state: MindState, readings: Readings, now: float | None, among: Collection[str] | None
    ) -> Sequence[bool]:
        """For each action, whether `among`, cooldowns and the context's own inputs leave it in."""
        if among is None and not state.cooldowns and readings.ranges is None:
            return self.everything
        allowed = list(self.everything) if among is None else [name in among for name in self.names]
        for name in state.cooldowns:
            if state.is_cooling(name, now):
                allowed[self.index[name]] = False
        if readings.ranges is not None:
            for value, users in zip(readings.values, self._users, strict=True):
                for index in users if value != value else ():
                    allowed[index] = False
        return allowed

    def _held(
        self,
        situation: Situation,
        readings: Readings,
        params: Sequence[float],
        running: Place,
        favoured: Place | None,
    ) -> Decision | None:
        """The running candidate with its present score and rank, if only a higher rank can displace it."""
        name = running[0]
        action = situation.brain.actions[name]
        if not situation.within_hold(action) or not situation.options.allows(name):
            return None
        obstacle = situation.obstacle(*running, running=True) if action.requires else None
        if isinstance(obstacle, Require) or situation.state.is_cooling(name, situation.now):
            return None
        counted = score = (self._score(readings, params, running) if obstacle is None else None) or 0.0
        if running == favoured:
            counted *= 1.0 + REAL.clamp(situation.number(action.inertia))
        return Decision(*running, score, action.rank if counted >= situation.number(action.rank_from) else 0)

    def _score(self, readings: Readings, params: Sequence[float], place: Place) -> float | None:
        """One candidate's score, whatever the others score. None when an input is missing."""
        name, row = place
        scan = self.scan("one", only=name)
        score: float | None = scan(readings.values, readings.ranges, readings, params, row)
        return score
