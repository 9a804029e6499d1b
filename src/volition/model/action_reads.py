"""What each action of a brain reads: inputs, functions, the memory and the game time."""

from __future__ import annotations

from volition.model.brain_definition import (
    BrainDefinition,
    inputs_under,
    members,
    named_inputs,
    once_per_brain,
    resolved_actions,
)
from volition.model.consideration_tree import reads
from volition.model.considerations import Function
from volition.model.inputs import Input, is_derived
from volition.model.memory_inputs import Cell, MemoryInput, memory_input
from volition.model.preconditions import inputs_tested


@once_per_brain
def named_by(brain: BrainDefinition, name: str) -> tuple[str | Function, ...]:
    """Return every input and function that an action itself names, those of its preconditions first."""
    action = resolved_actions(brain)[name]
    return tuple(dict.fromkeys([*inputs_tested(action.requires + action.starts_if), *reads(action.consider)]))


@once_per_brain
def inputs_read_by(brain: BrainDefinition, name: str) -> tuple[str, ...]:
    """Return every input that an action reads, itself or through a count, an aggregate or a formula."""
    return inputs_under(brain, (each for each in named_by(brain, name) if isinstance(each, str)))


@once_per_brain
def sources_of(brain: BrainDefinition, name: str) -> tuple[str | Function, ...]:
    """Return all that an action may ask of the game: `game_inputs` and functions, preconditions' first.

    Under a count or an aggregate, an input may belong to another list than the action's own targets.
    """
    found: list[str | Function] = []
    for source in named_by(brain, name):
        under = [source] if isinstance(source, Function) else inputs_under(brain, [source])
        found += [each for each in under if isinstance(each, Function) or _is_from_game(brain, each)]
    return tuple(dict.fromkeys(found))


def _is_from_game(brain: BrainDefinition, name: str) -> bool:
    return not is_derived(named_inputs(brain).get(name, Input())) and memory_input(name) is None


@once_per_brain
def memory_read_by(brain: BrainDefinition, name: str) -> tuple[MemoryInput, ...]:
    """Return what an action reads of the memory and the team."""
    return tuple(filter(None, map(memory_input, inputs_read_by(brain, name))))


def actions_meant(brain: BrainDefinition, read: MemoryInput, reader: str) -> tuple[str, ...]:
    """Return the actions that a memory input speaks of, when the action `reader` reads it."""
    if read.subject is None:
        return tuple(brain.actions) if read.kind == "current" else (reader,)
    return members(brain).get(read.subject, ())


@once_per_brain
def remembered_cells(brain: BrainDefinition, of_target: bool) -> tuple[Cell, ...]:
    """Return the cells that any action reads: those of each target, or the mind's own."""
    cells = (
        cell
        for name in brain.actions
        for read in memory_read_by(brain, name)
        if read.of_target == of_target
        for cell in read.cells(actions_meant(brain, read, name))
    )
    return tuple(dict.fromkeys(cells))


@once_per_brain
def timed_action(brain: BrainDefinition) -> str | None:
    """Return the name of the first action that needs the game time, if there is one."""
    return next((name for name in brain.actions if why_timed(brain, name)), None)


def why_timed(brain: BrainDefinition, name: str) -> str:
    """Return what makes an action need the game time, such as "reads $since". It is empty if nothing does."""
    if brain.actions[name].needs_clock:
        return "has a cooldown or a timed hold"
    return next((f"reads {read.name}" for read in memory_read_by(brain, name) if read.is_seconds), "")
