"""Put points of `NewMind` to the reference evaluator, as the decisions of a mind that starts new."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from volition.check.prover.brain_graph import ActionGraph
from volition.check.prover.new_mind import length_of
from volition.check.prover.variables import SamplePoint, Variable
from volition.decide import reference
from volition.decide.candidate import Candidate, place_of
from volition.decide.input_reader import Measure
from volition.decide.memory import Memory
from volition.decide.mind_state import Decision, MindState
from volition.decide.options import PLAIN
from volition.decide.reference_memory import commit_rules
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.mind.brain_and_mind import Brain
from volition.model.considerations import Function

_DECISIONS, _SECONDS_APART = 16, 0.01
"""Of a trial of two candidates taking turns."""


class PointView:
    """An `InputView` of one point. `first` has the values in which the first target of a list differs."""

    def __init__(self, brain: Brain, point: SamplePoint, first: SamplePoint | None = None) -> None:
        self._point = point
        self._first = point | (first or {})
        self.params = {name: point[Variable("param", name)] for name in brain.params}

    def targets(self, name: str, /) -> Sequence[str]:
        return [f"{name} {row}" for row in range(int(self._point[length_of(name)]))]

    def is_on_demand(self, source: str | Function, /) -> bool:
        return False

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        values = self._first if row == 0 else self._point
        return Measure(values[Variable("function" if isinstance(source, Function) else "input", source)])


def first_place(action: ActionGraph) -> Place:
    """Return the place of an action's first candidate."""
    return action.name, NO_ROW if action.program.targets is None else 0


def first_verdicts(brain: Brain, view: PointView, entrants: Iterable[ActionGraph]) -> dict[Place, Candidate]:
    """Return the candidates of a new mind's decision among the entrants alone."""
    return _decide(Situation(brain, MindState(), view, 0.0, PLAIN), entrants)[1]


def can_take_turns(
    brain: Brain, turns: Sequence[tuple[Place, PointView]], entrants: Collection[ActionGraph]
) -> bool:
    """Return whether a mind can choose each candidate in its situation, in turn, decision after decision.

    The decisions are among the entrants alone.
    """
    state = MindState(memory=Memory({}, {}))
    for step in range(_DECISIONS):
        (place, view), now = turns[step % len(turns)], step * _SECONDS_APART
        state.set_time(now)
        situation = Situation(brain, state, view, now, PLAIN)
        outcome, candidates = _decide(situation, entrants)
        if candidates[place].verdict == "not_drawn":
            outcome = Decision(*place, rank=candidates[place].rank)
        if (outcome.action, outcome.row) != place:
            return False
        state.commit(brain, outcome, view, now, commit_rules(brain))
    return True


def _decide(situation: Situation, entrants: Iterable[ActionGraph]) -> tuple[Decision, dict[Place, Candidate]]:
    places: list[Place] = []
    for action in sorted(set(entrants), key=lambda each: each.position):
        among = action.program.targets
        rows = [NO_ROW] if among is None else range(len(situation.view.targets(among)))
        places += [(action.name, row) for row in rows]
    candidates = reference.examine(situation, places)
    return reference.settle(situation, candidates), {place_of(each): each for each in candidates}
