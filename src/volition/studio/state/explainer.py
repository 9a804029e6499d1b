"""Replay a record quickly enough for a drag, by scoring only the actions that a change affects."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy

from volition.decide import reference
from volition.decide.candidate import Candidate, place_of
from volition.explain.trace import Trace, explain
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import sources_of
from volition.model.brain_definition import resolved_actions
from volition.recording.record import Record, grounds_of, situation_of, with_grounds


class Explainer:
    def __init__(self) -> None:
        self._last: tuple[object, Mapping[str, object], Brain, list[Candidate]] | None = None

    def trace(self, record: Record, brain: Brain) -> Trace:
        """Return what `record.replay(brain)` does."""
        situation = situation_of(record, brain)
        values = grounds_of(record).own
        without_inputs = with_grounds(record, own=values._replace(inputs={}))
        lists = [(name, each.targets, each.tags) for name, each in brain.actions.items()]
        key = (without_inputs, brain.inputs, brain.params, brain.threshold, brain.remembers, lists)
        if self._last is None or self._last[0] != key or record.choice.timed_out:
            candidates = reference.examine(situation)
        else:
            _, old_inputs, old_brain, old_candidates = self._last
            candidates = list(old_candidates)
            changed = {name for name in brain.inputs if old_inputs.get(name) != values.inputs.get(name)}
            for i, each in enumerate(candidates):
                edited = _is_edited(old_brain, brain, each.action)
                affected = edited or (changed and not changed.isdisjoint(sources_of(brain, each.action)))
                if affected and each.verdict != "no_targets":
                    candidates[i] = reference.examine(situation, [place_of(each)])[0]
        self._last = (key, values.inputs, brain, candidates)
        return explain(situation, list(map(copy, candidates)))  # It writes a verdict into each.


def _is_edited(old_brain: Brain, brain: Brain, action: str) -> bool:
    """Return whether an action has changed, itself or through a named consideration."""
    old, new = resolved_actions(old_brain)[action], resolved_actions(brain)[action]
    return old is not new and old != new
