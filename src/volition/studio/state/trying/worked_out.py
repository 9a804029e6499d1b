"""The values that counts, aggregates and formulas have in a situation."""

from __future__ import annotations

import math
from collections.abc import Iterator

from volition.decide.reference_inputs import CandidateInputs
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.model.action_reads import inputs_read_by
from volition.model.brain_definition import inputs_under, named_inputs
from volition.model.inputs import is_derived
from volition.model.memory_inputs import memory_input
from volition.studio.state.trying.mind_setup import target_label


def derived_values(situation: Situation) -> dict[str, list[tuple[str, float | None]]]:
    """Return each derived input's values, each with words that tell it from the others. None is missing."""
    aggregates: dict[str, float] = {}
    names = (name for name, each in situation.brain.inputs.items() if is_derived(each))
    return {name: list(_values(situation, name, aggregates)) for name in names}


def _values(
    situation: Situation, name: str, aggregates: dict[str, float]
) -> Iterator[tuple[str, float | None]]:
    brain = situation.brain
    lists = named_inputs(brain)[name].lists
    readers: list[tuple[str, str | None]] = [("", each) for each in lists] or [("", None)]
    if any(map(memory_input, inputs_under(brain, [name]))):  # Each action sees the memory in its own way.
        actions = (action for action in brain.actions if name in inputs_read_by(brain, action))
        readers = [(action, brain.actions[action].targets) for action in actions]
    for action, among in readers:
        rows = [NO_ROW] if among is None else range(len(situation.view.targets(among)))
        values = {row: CandidateInputs(situation, action, among, row, aggregates).value(name) for row in rows}
        if not lists and len(set(values.values())) == 1:  # It is no target's, and the same for them all.
            among, values = None, {NO_ROW: values[rows[0]]}
        for row, value in values.items():
            of_target = "" if among is None else f" of {target_label(situation, among, row)}"
            for_action = f" for {action}" if action else ""
            yield f"{name}{of_target}{for_action}", None if math.isnan(value) else value
