"""Decide for one mind with generated Python: the selection procedure that `compile.program` states."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from volition.backends.python.compiled_program import CompiledProgram
from volition.backends.python.scan_writer import Leader
from volition.backends.python.shortlist import Shortlist
from volition.compile.evaluation import Evaluation
from volition.decide.evaluator import Evaluator
from volition.decide.input_reader import Readings
from volition.decide.mind_state import CHOSEN, FORCED, Decision, DecisionFields, MindState
from volition.decide.options import PLAIN, Options
from volition.decide.situation import Place, Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.formulas.graph import Node
from volition.model.brain_definition import BrainDefinition


class CompiledEvaluator(Evaluator):
    backend = "python"

    def __init__(self, brain: BrainDefinition, on_demand: frozenset[str]) -> None:
        super().__init__(brain, on_demand)
        program = self.program
        self.compiled = compiled = CompiledProgram(self.slot_layout)
        self._threshold = program.selection.threshold
        self._wins_tie = compiled.wins_tie
        self._ranked = [each for each in program.actions.values() if each.top_rank]
        self._quick = [
            name
            for name, each in program.actions.items()
            if each.targets is None and not any(map(program.is_on_demand, each.sources))
        ]
        """The actions that need no target and no reader, and so can be scored after a timeout."""
        self._unheld: dict[str | None, Place | None] = {}
        """The running actions, with their places, after which a decision may need only a scan."""
        if program.selection.way == "best":
            self._unheld[None] = None
            for name, action in program.actions.items():
                if action.targets is None and name not in compiled.holds:
                    self._unheld[name] = (name, NO_ROW)

    def choose(
        self,
        state: MindState,
        readings: Readings,
        now: float | None,
        options: Options,
        params: Sequence[float],
    ) -> DecisionFields:
        """Usually nothing is forced, held or drawn, and no target is sought. That case is done here, in two
        thirds of the time that `_choose_fully` would take.
        """
        if (
            state.action not in self._unheld
            or options is not PLAIN
            or state.manner == FORCED
            or state.target is not None
            or state.lingering is not None
            or readings.params
        ):
            return self._choose_fully(Situation(self.brain, state, readings, now, options), params)
        running, compiled = self._unheld[state.action], self.compiled
        _, rank, _, winner, score = compiled.scan(
            readings, params, state, now, running, running, None, None, None,
            self._threshold, self._wins_tie, compiled.no_leader,
        )  # fmt: skip
        if winner is None:
            return Situation(self.brain, state, readings, now, options).nothing_left()
        return winner[0], winner[1], score + 0.0, int(rank), CHOSEN, False, False

    def _choose_fully(self, situation: Situation, params: Sequence[float]) -> Decision:
        _, state, readings, now, options = situation
        compiled, selection = self.compiled, self.program.selection
        running = situation.locate(state.action, state.target)
        if running is not None and state.manner == FORCED:
            forced_score = self.program.actions[running[0]].forced_score
            return Decision(*running, _value(forced_score, situation, running), manner=FORCED)

        if readings.params:
            params = [situation.number(name) for name in self.program.params]
        favoured = situation.favoured(running)
        expired = None if options.deadline is None else options.expired

        def scan(
            among: Collection[str] | None,
            shortlist: Shortlist | None,
            expired: Callable[[], bool] | None = expired,
        ) -> Leader:
            leader: Leader = compiled.scan(
                readings, params, state, now, running, favoured, among, expired, shortlist,
                self._threshold, self._wins_tie, compiled.no_leader,
            )  # fmt: skip
            return leader

        held = None
        if running is not None and state.manner == CHOSEN and running[0] in compiled.holds:
            name, row = running
            held = options.allows(name) and compiled.holds[name](
                readings, params, state, now, row, running == favoured
            )
            if held:
                own_rank, score = held
                rank = max(state.rank, own_rank)
                rivals = {
                    each.name for each in self._ranked if each.top_rank > rank and options.allows(each.name)
                }
                rivals.discard(name)
                is_outranked = bool(rivals) and scan(rivals, None)[1] > rank
                if not is_outranked and not options.expired():
                    return Decision(name, row, score + 0.0, int(own_rank))

        way, shortlist = options.select or selection.way, None
        if way != "best":
            shortlist = Shortlist(compiled.positions, self._threshold, options.top or selection.top, running)
        _, rank, _, winner, score = scan(options.among, shortlist)
        if options.expired():

            def last_resorts() -> list[tuple[str, int]]:
                passing = Shortlist(compiled.positions, self._threshold, None, running)
                scan(set(filter(options.allows, self._quick)), passing, expired=None)
                return passing.actions()

            is_kept = bool(held) or (running is not None and self._passes(situation, running, favoured))
            return situation.out_of_time(running if is_kept else None, last_resorts)
        if shortlist:
            winner, score = shortlist.pick(way, situation.draw())
        if winner is None:
            return situation.nothing_left()
        return Decision(*winner, score + 0.0, int(rank), drew=shortlist is not None)

    def _passes(self, situation: Situation, place: Place, favoured: Place | None) -> bool:
        """Return whether a candidate is allowed, and counts for more than the threshold."""
        counted = self.program.actions[place[0]].counted
        return (
            situation.options.allows(place[0])
            and _value(counted, situation, place, favoured) > self._threshold
        )


def _value(node: Node, situation: Situation, place: Place, favoured: Place | None = None) -> float:
    """Interpret a node that is needed too seldom to be worth compiling."""
    return float(Evaluation(SlotValues(situation, place, favoured))(node)) + 0.0
