"""The reference evaluator's memory: what a stop writes, and what a candidate sees. It reads the model."""

from __future__ import annotations

from volition.decide.memory import Write
from volition.decide.mind_state import CommitRules, MindState
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import TargetKey
from volition.model.action_reads import actions_meant, remembered_cells
from volition.model.brain_definition import BrainDefinition, once_per_brain
from volition.model.memory_inputs import ENDINGS, STOPS, Ending, MemoryInput


@once_per_brain
def commit_rules(brain: BrainDefinition) -> CommitRules:
    """Return what is written when an action stops."""

    def timer_writes(state: MindState, name: str, now: float) -> list[tuple[str, float]]:
        cooldown = state.number(brain, brain.actions[name].cooldown, state.context_params)
        return [(name, now + cooldown)] if cooldown else []

    def cell_writes(state: MindState, name: str, ending: Ending, now: float | None) -> list[Write]:
        writes: list[Write] = []
        for of_target in (False, True):
            before = state.memory.of_target(state.target) if of_target else state.memory.cells
            for cell in remembered_cells(brain, of_target):
                if (cell.action != name and cell != STOPS) or ENDINGS.get(cell.field, ending) != ending:
                    continue
                if not cell.is_time:
                    counter = STOPS if cell.field == "order" else cell
                    writes.append((cell, of_target, before.get(counter, 0.0) + 1.0))
                elif now is not None:
                    writes.append((cell, of_target, now))
        return writes

    data = {name: action.data for name, action in brain.actions.items() if action.data is not None}
    return CommitRules(timer_writes, cell_writes, brain.remembers, data)


def recalled(situation: Situation, read: MemoryInput, place: Place) -> float:
    """Return an input of the memory or the team, for one candidate."""
    brain, state, now = situation.brain, situation.state, situation.now or 0.0
    target = situation.target(*place)
    key = TargetKey.of(target) if read.of_target else None
    if read.kind == "team":
        return float(state.team.others(read.subject or place[0], key)) if state.team else 0.0

    actions = actions_meant(brain, read, place[0])
    on_this_target = state.target is not None and state.target.matches(target)
    is_running = state.active is not None and situation.locate(state.action, state.target) == place
    if read.kind == "current":
        return float(state.active in actions and on_this_target)
    if read.kind == "elapsed":
        runs = is_running if read.subject is None else state.active in actions
        return now - state.started_at if runs and state.started_at is not None else 0.0

    # The past as it would stand if this candidate were chosen now.
    cells = dict(state.memory.of_target(key) if read.of_target else state.memory.cells)
    if state.active is not None and not is_running and (on_this_target or not read.of_target):
        writes = commit_rules(brain).cell_writes(state, state.active, Ending.INTERRUPTED, now)
        cells |= {cell: value for cell, of_target, value in writes if of_target == read.of_target}
    values = [cells.get(cell, cell.initial) for cell in read.cells(actions)]
    if read.kind == "count":
        return sum(values)
    if read.kind == "last":
        stops, *orders = values
        return float(stops > 0 and stops in orders)
    return now - max(values)
