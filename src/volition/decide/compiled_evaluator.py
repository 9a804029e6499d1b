"""Decide for one mind with generated Python: the selection procedure that `compile.program` states."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from volition.backends.python.frame import Frame
from volition.backends.python.scan import CompiledProgram, Scan
from volition.compile.lowering import lower
from volition.decide.input_reader import InputReader, Readings
from volition.decide.mind_state import CHOSEN, FORCED, Decision, DecisionFields, MindState
from volition.decide.options import Options
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.model.brain_definition import BrainDefinition, once_per_brain, timed_action


@once_per_brain
def evaluator_of(brain: BrainDefinition, on_demand: frozenset[str]) -> CompiledEvaluator:
    """Return the evaluator that is shared by the minds of a brain that have readers for these inputs."""
    return CompiledEvaluator(brain, on_demand)


class CompiledEvaluator:
    """All is compiled when this is made, so that no decision waits for the compiler."""

    def __init__(self, brain: BrainDefinition, on_demand: frozenset[str]) -> None:
        self.brain = brain
        self.needs_time = timed_action(brain) is not None
        self.reader = InputReader(brain, on_demand)
        self.program = lower(brain, on_demand)
        self.compiled = CompiledProgram(self.program, self.reader.layout())
        actions = self.program.actions
        self._may_hold = {name for name, each in actions.items() if not each.in_hold.equals(0.0)}
        self._places = {name: (name, NO_ROW) for name, each in actions.items() if each.targets is None}

    def choose(
        self,
        state: MindState,
        readings: Readings,
        now: float | None,
        options: Options,
        params: Sequence[float],
    ) -> DecisionFields:
        """Return the decision, and change nothing. `params` are the mind's own, in the brain's order."""
        compiled = self.compiled
        if readings.params:
            params = [state.param(self.brain, name, readings.params) for name in self.brain.params]
        frame = Frame(params, state, now)
        frame.inputs = readings
        frame.xs, keys = compiled.order.prepare(readings.values, readings.ranges)

        # A `Situation` takes a tenth of a usual decision's time to make, so it is made only when needed.
        running: Place | None
        if state.target is None and state.lingering is None:
            running = self._places.get(state.action or "")
            favoured = running if options.inertia else None
        else:
            situation = Situation(self.brain, state, readings, now, options)
            running = situation.locate(state.action, state.target)
            favoured = situation.favoured(running)
        if running is not None and state.manner == FORCED:
            found = compiled.actions[running[0]].examine(frame, running[1], False, -math.inf, True)
            return Decision(*running, 0.0 if found is None else found[2] + 0.0, manner=FORCED)

        among, deadline, _, way, top = options
        expired = None if deadline is None else options.expired
        if running is not None and running[0] in self._may_hold and state.manner == CHOSEN:
            held = self._held(Scan(compiled, frame, running, favoured, among, expired, 1), running, state)
            if held is not None and not options.expired():
                return held

        selection = self.program.selection
        way = way or selection.way
        places = 1 if way == "best" else top or selection.top or math.inf
        scan = Scan(compiled, frame, running, favoured, among, expired, places)
        scan.examine_all(keys)
        is_late = expired is not None and expired()
        if scan.kept and way == "best" and not is_late:
            action, row, score = scan.best()
            return action, row, score, int(scan.rank), CHOSEN, False, False

        situation = Situation(self.brain, state, readings, now, options)
        if is_late:
            return situation.out_of_time(running, lambda name: compiled.actions[name].is_ready(frame, NO_ROW))
        if not scan.kept:
            return situation.nothing_left()
        return Decision(*scan.drawn(way, situation.draw()), int(scan.rank), drew=True)

    def _held(self, rivals: Scan, running: Place, state: MindState) -> Decision | None:
        """Return the running candidate with its present score and rank, if its hold keeps it."""
        (name, row), frame = running, rivals.frame
        action = self.compiled.actions[name]
        if (rivals.among is not None and name not in rivals.among) or not action.is_holding(frame, row):
            return None
        found = action.examine(frame, row, running == rivals.favoured, -math.inf, False)
        _, rank, score = found or (0.0, *action.rank_if_left_out(frame, row), 0.0)
        if rivals.finds_rank_above(max(state.rank, rank), other_than=name):
            return None
        return Decision(name, row, score + 0.0, int(rank))

    def timer_writes(self, state: MindState, name: str, now: float) -> Iterator[tuple[str, float]]:
        """Yield the timers, with their new values, that are written when an action stops."""
        action = self.compiled.actions[name]
        if action.program.on_stop:
            params = [state.param(self.brain, each, state.context_params) for each in self.brain.params]
            values = action.on_stop(Frame(params, state, now), NO_ROW)
            for write, when, value in zip(action.program.on_stop, values[::2], values[1::2], strict=True):
                if when:
                    yield write.timer, value
