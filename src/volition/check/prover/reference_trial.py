"""Put one point to the reference evaluator, as the decision of a mind that is running nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from volition.check.prover.brain_graph import ActionGraph, SamplePoint, Variable
from volition.decide import reference
from volition.decide.candidate import Candidate
from volition.decide.input_reader import Measure
from volition.decide.mind_state import MindState
from volition.decide.options import PLAIN
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.mind.brain_and_mind import Brain
from volition.model.considerations import Function


def reference_verdicts(
    brain: Brain, point: SamplePoint, lists: Collection[str | None], entrants: Iterable[ActionGraph]
) -> dict[str, Candidate]:
    """Return each entrant's candidate in a decision among those alone.

    There is one target in each of `lists`. An entrant with another list has no candidate.
    """
    situation = Situation(brain, MindState(), _PointView(brain, point, lists), 0.0, PLAIN)
    places = [
        (each.name, NO_ROW if each.program.targets is None else 0)
        for each in sorted(set(entrants), key=lambda each: each.position)
        if each.program.targets is None or each.program.targets in lists
    ]
    candidates = reference.examine(situation, places)
    reference.settle(situation, candidates)
    return {each.action: each for each in candidates}


def has_chance(candidate: Candidate) -> bool:
    return candidate.verdict in ("chosen", "not_drawn")


class _PointView:
    """An `InputView` of one point."""

    def __init__(self, brain: Brain, point: SamplePoint, lists: Collection[str | None]) -> None:
        self._point = point
        self._lists = lists
        self.params = {name: point[Variable("param", name)] for name in brain.params}

    def targets(self, name: str, /) -> Sequence[str]:
        return ["target"] if name in self._lists else []

    def is_on_demand(self, source: str | Function, /) -> bool:
        return False

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        return Measure(self._point[Variable("function" if isinstance(source, Function) else "input", source)])
