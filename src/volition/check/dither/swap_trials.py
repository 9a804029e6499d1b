"""Try a suspected dithering on the reference evaluator, where memory or a `starts_if` may damp it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from volition.check.prover.brain_graph import ActionGraph, BrainGraph
from volition.check.prover.leaderboard import Leaderboard
from volition.check.prover.new_mind import NewMind, length_of
from volition.check.prover.reference_trial import PointView, can_take_turns, first_place
from volition.check.prover.variables import SamplePoint, Variable
from volition.compile.program import SlotKind, slots_in

_INPUT_KINDS = (SlotKind.VALUE, SlotKind.X, SlotKind.PRESENT, SlotKind.PARAM)

_WAVER = 1e-4
"""How far a target's input wavers, as a share of its range."""


class SwapTrials:
    """Each trial is among the `ready` actions, which are those with no cooldown."""

    def __init__(self, graph: BrainGraph[NewMind], ready: Sequence[ActionGraph]) -> None:
        self._graph = graph
        self._ready = ready
        self._recalled = {each: graph.actions_recalled_by(each.name) for each in ready}
        self.doubtful = [each for each in graph.actions.values() if _reads_more_than_inputs(each)]
        """The actions of which one decision of a new mind, with one target, does not tell all."""

    def actions_swap(
        self, turns: Sequence[tuple[ActionGraph, SamplePoint]], boards: Iterable[Leaderboard], column: int
    ) -> bool:
        """Return whether each action can be chosen at its point, in turn.

        `column` of the `boards` has a new mind's order at those points. Of the rivals that read nothing
        of the turns, only the best can matter.
        """
        brain, top = self._graph.brain, self._graph.top
        names = {action.name for action, _ in turns}
        entrants = {
            each for each in self._ready if each.name in names or not names.isdisjoint(self._recalled[each])
        }
        count = len(entrants) + (int(top) if top < len(self._ready) else 1)
        entrants.update(each for board in boards for each in board.leaders(column, count))
        views = [(first_place(action), PointView(brain, point)) for action, point in turns]
        return can_take_turns(brain, views, entrants)

    def targets_are_redrawn(self, action: ActionGraph, point: SamplePoint) -> bool:
        """Return whether two targets that are alike can be drawn in turn."""
        view = PointView(self._graph.brain, _with_two_targets(action, point))
        return can_take_turns(self._graph.brain, [((action.name, row), view) for row in (0, 1)], self._ready)

    def targets_swap(self, action: ActionGraph, name: str, point: SamplePoint) -> bool:
        """Return whether two targets are chosen in turn while the input `name` of one passes the other's."""
        brain, variable = self._graph.brain, Variable("input", name)
        low, high = self._graph.variables.box[variable]
        values = [point[variable] + sign * _WAVER * (high - low) for sign in (1, -1)]
        if not all(low <= value <= high for value in values):
            return False
        views = [PointView(brain, _with_two_targets(action, point), {variable: value}) for value in values]
        places = [(action.name, 0), (action.name, 1)]
        return any(
            can_take_turns(brain, list(zip(places, order, strict=True)), self._ready)
            for order in (views, views[::-1])
        )


def _reads_more_than_inputs(action: ActionGraph) -> bool:
    program = action.program
    conditions = [each for each in program.start_conditions if each is not program.ready]
    return any(slot.kind not in _INPUT_KINDS for slot in slots_in([program.raw_score, *conditions]))


def _with_two_targets(action: ActionGraph, point: SamplePoint) -> SamplePoint:
    length = length_of(str(action.program.targets))
    return point | {length: max(point[length], 2.0)}
