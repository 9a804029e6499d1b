"""Rebuild a mind's state from a record, so that it speaks of the record's stand-ins for targets."""

from __future__ import annotations

import weakref
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from volition.compile.lowering import lower
from volition.decide.memory import NO_MEMORY, Memory, RememberedTarget
from volition.decide.mind_state import MindState
from volition.decide.target_identity import TargetKey, lookup_key
from volition.model.brain_definition import BrainDefinition
from volition.recording.grounds import Grounds, RecordedValues, reads_memory


class RecordedTeam:
    """The counts of its team that a decision saw."""

    def __init__(self, own: RecordedValues, targets: Iterable[tuple[object, RecordedValues]]) -> None:
        self._own = own.team
        self._by_target: Mapping[Hashable, Mapping[str, int]] = {
            lookup_key(TargetKey.of(target)): values.team for target, values in targets if values.team
        }

    def others(self, name: str, target: TargetKey | None = None, /) -> int:
        counts = self._own if target is None else self._by_target.get(lookup_key(target), {})
        return counts.get(name, 0)


class _KeyOfStandIns(TargetKey):
    """The key of a target with no id, which has a stand-in in each list that held it."""

    stand_ins: list[Any]

    def matches(self, target: object) -> bool:
        return any(target is each for each in self.stand_ins)


def state_for(grounds: Grounds, brain: BrainDefinition) -> MindState:
    """Return a copy of the recorded state, carried over to this brain."""
    state = grounds.state.copy()
    state.carry_over(lower(brain))
    if state.action is not None:
        state.target = _key_of_stand_in(grounds, brain, state.action, state.target)
    if state.lingering is not None:
        state.lingering = (state.lingering[0], _key_of_stand_in(grounds, brain, *state.lingering))
    if not reads_memory(brain):
        return state

    targets = [pair for rows in grounds.lists.values() for pair in zip(*rows, strict=True)]
    if state.team is None:  # A state that was set up by hand may bring its own counts.
        state.team = RecordedTeam(grounds.own, targets)
    if state.target is not None and (current := [target for target, each in targets if each.is_current]):
        state.target = _KeyOfStandIns(*state.target)
        state.target.stand_ins = current
    without_ids = {
        lookup_key(TargetKey.of(target)): RememberedTarget(None, each.memory, weakref.ref(target))
        for target, each in targets
        if each.memory
    }
    if without_ids and state.memory is not NO_MEMORY:
        state.memory = Memory(state.memory.cells, {**state.memory.targets, **without_ids})
    return state


def _key_of_stand_in(
    grounds: Grounds, brain: BrainDefinition, action: str, saved: TargetKey | None
) -> TargetKey | None:
    targets = grounds.lists.get(brain.actions[action].targets or "", ((), ()))[0]
    if saved is None or saved.id is not None or not 0 <= saved.row < len(targets):
        return saved
    return TargetKey.of(targets[saved.row], saved.row)  # It had no id, so only its place says which it was.
