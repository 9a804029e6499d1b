"""Variables for proofs: the memory, the running action, the team and each fold may be all that they can be.

They vary independently, so they cover every real situation and some that cannot arise. What holds for all
of them holds in play. A point among them shows nothing about play.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import reduce

from volition.check.prover.finite_graph import LARGEST, finite_range
from volition.check.prover.variables import Box, UnknownSlotError, Variable, Variables
from volition.compile.evaluation import Evaluation
from volition.compile.memory_lowering import COUNT_BOUNDS
from volition.compile.program import Fold, Slot, SlotKind
from volition.formulas.bounds import FALSE, TRUE, UNIT, UNKNOWN, Bounds
from volition.formulas.graph import Node
from volition.mind.brain_and_mind import Brain
from volition.model.memory_inputs import Cell
from volition.world.definition.scenario import Scenario

_USUAL_COUNT = 10.0
_AGES, _USUAL_AGES = (0.0, 2.0**53), (0.0, 60.0)
"""In seconds."""
_USUAL_SIZE = 1e6
"""Of a fold whose range is wider than this, only so much is sampled."""
_ROUNDING = 1e-7
"""More than a mean of a hundred million numbers is off by, as a share."""

_NOW, _SO_FAR = Variable("now", None), Variable("so far", None)
"""These have no range, and are gone from a finished copy."""


class AnyState(Variables):
    """A time is counted from now, so it is minus its age."""

    def __init__(self, definition: Brain | Scenario) -> None:
        super().__init__(definition)
        self._addends: dict[Hashable, Bounds] = {}
        """For the variable of each fold that only adds: the range of what it adds."""

    def never_ran(self, actions: Collection[str]) -> Box:
        """Return the narrower ranges that say that these actions have never run."""
        return {variable: FALSE for variable in self.box if _action_of(variable) in actions}

    def all_present(self) -> Box:
        """Return the narrower ranges that say that no fold is missing."""
        return {each: TRUE for each in self.box if isinstance(each, Variable) and each.kind == "present"}

    def apply(self, op: str, *values: Node | float) -> Node:
        now = self.graph.leaf(_NOW)
        if op == "sub" and values[0] is now:
            return self.graph.apply("neg", values[1])
        if any(each is now for each in values):
            raise UnknownSlotError
        if op == "div" and (mean := self._mean(*map(self.graph.node, values))) is not None:
            return mean
        return self.graph.apply(op, *values)

    def _mean(self, total: Node, count: Node) -> Node | None:
        """Return a variable for `total / count`, if those are the sum and the count of one aggregate."""
        if total.value not in self._addends or count.value not in self._addends:
            return None
        name = total.value.source.removeprefix("sum:")
        if count.value.source != f"count:{name}" or total.bounds[0] <= -LARGEST or total.bounds[1] >= LARGEST:
            return None
        low, high = self._addends[total.value]
        mean = self.declare(
            Variable("mean", name), (low - abs(low) * _ROUNDING, high + abs(high) * _ROUNDING)
        )
        return self.graph.where(count > 0.0, mean, math.nan)

    def read_other(self, action: str, slot: Slot) -> Node | float:
        variable = Variable(slot.kind, slot.name)
        match slot.kind:
            case SlotKind.FOLD:
                return self._fold(action, slot.name)
            case SlotKind.NOW:
                return self.graph.leaf(_NOW)
            case SlotKind.STARTED_AT:
                return -self.declare(variable, _AGES, _USUAL_AGES)
            case SlotKind.CELL | SlotKind.TARGET_CELL if slot.name.is_time:
                return self._time_cell(variable, slot.name)
            case SlotKind.CELL | SlotKind.TARGET_CELL | SlotKind.TEAM | SlotKind.TARGET_TEAM:
                return self.declare(variable, COUNT_BOUNDS, (0.0, _USUAL_COUNT), discrete=True)
            case SlotKind.RUNNING_ACTION:
                return self._any_runs(slot.name or self.program.actions)
            case SlotKind.RUNNING_TARGET:
                targeted = (name for name, each in self.program.actions.items() if each.targets)
                return self.graph.where(self._flag("same target"), self._any_runs(targeted), 0.0)
            case SlotKind.RUNNING if self.program.actions[action].targets:
                # Two rows of a list may have one id, and only one of them is the running candidate.
                is_here = self.graph.where(self._flag("same target"), self._flag("same row"), 0.0)
                return self.graph.where(self._flag("runs", action), is_here, 0.0)
            case SlotKind.RUNNING:
                return self._flag("runs", action)
        raise UnknownSlotError

    def _flag(self, kind: str, source: Hashable = None) -> Node:
        return self.declare(Variable(kind, source), UNIT, discrete=True)

    def _any_runs(self, actions: Iterable[str]) -> Node:
        flags = [self._flag("runs", name) for name in actions]
        return reduce(lambda found, flag: self.graph.where(found, 1.0, flag), flags)

    def _time_cell(self, variable: Variable, cell: Cell) -> Node:
        age = self.declare(variable, _AGES, _USUAL_AGES)
        return self.graph.where(self._flag("written", variable), -age, cell.initial)

    def _fold(self, action: str, fold: Fold) -> Node | float:
        """Return a variable whose range holds the fold's result over any number of targets."""

        def read(slot: Slot) -> Node | float:
            return self.graph.leaf(_SO_FAR) if slot.kind is SlotKind.SO_FAR else self.read(action, slot)

        copy = Evaluation(read, self.apply)
        taken, added = [self.graph.constant(fold.start)], []
        for outcome in self._outcomes(fold.step, copy):
            if outcome.op == "add" and _is_so_far(outcome.args[0]):
                added.append(self.graph.node(copy(outcome.args[1])))
            elif not _is_so_far(outcome):
                taken.append(self.graph.node(copy(outcome)))
        if not any(map(finite_range, taken)):
            return fold.start

        bounds, usual = (_total(taken, added, count) for count in (COUNT_BOUNDS[1], _USUAL_COUNT))
        if usual[0] < _USUAL_SIZE and usual[1] > -_USUAL_SIZE:
            usual = max(usual[0], -_USUAL_SIZE), min(usual[1], _USUAL_SIZE)
        variable, value = Variable("fold", fold.name), self.graph.constant(bounds[0])
        if bounds[0] < bounds[1]:
            is_count = all(each.op == "constant" and each.value % 1.0 == 0.0 for each in (*taken, *added))
            value = self.declare(variable, bounds, usual if usual[0] < usual[1] else None, discrete=is_count)
            if addends := [end for each in added for end in finite_range(each) or ()]:
                self._addends[variable] = (min(addends), max(addends))
        if any(each.bounds == UNKNOWN for each in (*taken, *added)):
            return self.graph.where(self._flag("present", variable), value, math.nan)
        return value

    def _outcomes(self, step: Node, copy: Evaluation) -> Iterator[Node]:
        """Yield each node that a step may choose as its result, through every `where`."""
        stack, seen = [step], set()
        while stack:
            node = stack.pop()
            if node.op != "where":
                yield node
            elif node.index not in seen:
                seen.add(node.index)
                condition, yes, no = self.graph.node(copy(node.args[0])), *node.args[1:]
                stack += [yes] if condition.equals(1.0) else [no] if condition.equals(0.0) else [yes, no]


def _action_of(variable: Hashable) -> str | None:
    """Return the action, if there is one, until whose first run a variable is 0."""
    match variable:
        case Variable("runs", str(action)):
            return action
        case Variable("written", Variable(_, Cell(_, action))):
            return action
        case Variable(_, Cell() as cell) if not cell.is_time:
            return cell.action
    return None


def _is_so_far(node: Node) -> bool:
    return node.op == "leaf" and node.value.kind is SlotKind.SO_FAR


def _total(taken: Iterable[Node], added: Iterable[Node], count: float) -> Bounds:
    """Return the finite range of one of `taken` plus up to `count` of `added`."""
    starts = [end for each in taken for end in finite_range(each) or ()]
    steps = [0.0, *(end for each in added for end in finite_range(each) or ())]
    return max(min(starts) + count * min(steps), -LARGEST), min(max(starts) + count * max(steps), LARGEST)
