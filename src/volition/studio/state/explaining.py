"""`Record.replay` for a drag: an action is scored again only when it, or an input of it, has changed."""

from __future__ import annotations

from copy import copy

from volition.decide import reference
from volition.decide.candidate import Candidate, place_of
from volition.explain.trace import Trace, explain
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import sources_of
from volition.recording.record import Record, grounds_of, situation_of, with_grounds


class Explainer:
    def __init__(self) -> None:
        self._last: tuple[object, Record, Brain, list[Candidate]] | None = None

    def trace(self, record: Record, brain: Brain) -> Trace:
        situation = situation_of(record, brain)
        lists = [(name, each.targets) for name, each in brain.actions.items()]
        rest = with_grounds(record, own=grounds_of(record).own._replace(inputs={}))
        grounds = (rest, brain.inputs, brain.params, brain.threshold, lists)
        if self._last is None or self._last[0] != grounds or record.choice.timed_out:
            examined = reference.examine(situation)
        else:
            _, was, old, before = self._last
            moved = {
                name
                for name in brain.inputs
                if grounds_of(was).own.inputs.get(name) != grounds_of(record).own.inputs.get(name)
            }

            def stands(name: str) -> bool:
                same = old.actions[name] is brain.actions[name]
                return same and (not moved or moved.isdisjoint(sources_of(brain, name)))

            examined = [
                each
                if each.verdict == "no_targets" or stands(each.action)
                else reference.examine(situation, [place_of(each)])[0]
                for each in before
            ]
        self._last = (grounds, record, brain, examined)
        return explain(situation, list(map(copy, examined)))  # It gives each a verdict.
