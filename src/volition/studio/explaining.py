"""`Record.replay` for a brain that is being dragged: only the actions that changed are scored again."""

from __future__ import annotations

from copy import copy

from volition.decide import reference
from volition.decide.brain import Brain
from volition.decide.record import Record
from volition.decide.trace import Candidate, Trace


class Explainer:
    def __init__(self) -> None:
        self._last: tuple[object, Brain, list[Candidate]] | None = None

    def trace(self, record: Record, brain: Brain) -> Trace:
        situation = record._situation(brain)
        lists = [(name, each.targets) for name, each in brain.actions.items()]
        grounds = (record, brain.inputs, brain.params, brain.threshold, lists)
        if self._last is None or self._last[0] != grounds or record.choice.timed_out:
            examined = reference.examine(situation)
        else:
            _, old, before = self._last
            examined = [
                each
                if each.verdict == "no_targets" or old.actions[each.action] is brain.actions[each.action]
                else reference.examine(situation, [each._place])[0]
                for each in before
            ]
        self._last = (grounds, brain, examined)
        return reference.explain(situation, list(map(copy, examined)))  # It gives each a verdict.
