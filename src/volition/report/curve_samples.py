"""Sample a brain's considerations in game units, ready to draw."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from volition.decide import wording
from volition.formulas.builtin_curves import Linear
from volition.formulas.graph import Graph
from volition.formulas.ops import REAL, normalise
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import default_number, named_inputs, resolved_actions
from volition.model.consideration_tree import reads
from volition.model.considerations import Consider, Consideration, Function, Group, Sources, Use, score
from volition.model.inputs import Input, value_names
from volition.model.memory_inputs import TIME_FIELDS, memory_input
from volition.model.named_considerations import written_branch
from volition.world.definition.scenario import Scenario, adverts_by_action

_SAMPLES = 400
_MOST_DOTS = 40
_UNIT_INPUT = Input()
_COMBINED = "$combined"
"""Stands in as an input for a group's combined score."""


class CurveSamples(NamedTuple):
    """One consideration's score over the range of its input. A constant has no input."""

    owner: str
    """The action, or the need whose urgency it is."""
    input: str | None
    """For a group's curve: what is combined, as in "mean of fear, pain"."""
    curve: str
    values: list[float]
    scores: list[float]
    note: str
    use: str | None = None
    """The named consideration that it is, or is in."""
    meaning: str = ""
    """What a memory input measures."""
    labels: tuple[str, ...] = ()
    """The name of each value, for a `one_of` or a bool."""
    dots: tuple[tuple[float, float], ...] = ()
    """For a count: each whole value and its score."""
    combines: tuple[str, ...] = ()
    """For a group's curve: the inputs and functions in the group."""


def sample_curves(definition: Brain | Scenario, steps: int = _SAMPLES) -> Iterator[CurveSamples]:
    """Yield the samples of every curve, in so many steps, with params at the brain's own values."""
    written = definition if isinstance(definition, Brain) else definition.brain
    resolved = resolved_actions(written)
    owners = {name: (each.consider, resolved[name].consider) for name, each in written.actions.items()}
    brain = written
    if isinstance(definition, Scenario) and adverts_by_action(definition):
        brain = definition.full_brain
        for name, need in definition.needs.items():
            urgency = (need.urgency_of(name),)
            owners[f"{name} urgency"] = urgency, urgency
    for owner, parts in owners.items():
        for part, use in _curves(written, *parts, None):
            if isinstance(part, Group):
                yield _of_group(brain, owner, part, steps)._replace(use=use)
            else:
                yield _of_input(brain, owner, part, steps)._replace(use=use)


def _curves(
    brain: Brain, written: Sequence[Consideration], resolved: Sequence[Consideration], outer: str | None
) -> Iterator[tuple[Consider | Group, str | None]]:
    """Yield each resolved part that has a curve, with the name of the nearest `Use` that it came from."""
    for source, part in zip(written, resolved, strict=True):
        use = source.use if isinstance(source, Use) else outer
        if isinstance(part, Group):
            yield from _curves(
                brain, written_branch(brain.considerations, source, "consider"), part.consider, use
            )
        if isinstance(part, Consider) or (isinstance(part, Group) and (part.curve or part.invert)):
            yield part, use


def _of_group(brain: Brain, owner: str, group: Group, steps: int) -> CurveSamples:
    part = Consider(_COMBINED, group.curve or Linear(), invert=group.invert)
    combines = tuple(each.name if isinstance(each, Function) else each for each in reads(group.consider))
    subject = f"{group.combine} of {', '.join(combines) or len(group.consider)}"
    return _of_input(brain, owner, part, steps)._replace(input=subject, combines=combines)


def _of_input(brain: Brain, owner: str, part: Consider, steps: int) -> CurveSamples:
    declared, read = _declared(brain, part.input), memory_input(part.input or "")
    labels = value_names(declared)
    low, high = _span(brain, part)
    values = [low + (high - low) * (i / steps) for i in range(steps + 1)]
    if labels:
        values = [float(i) for i in range(len(labels))]
    is_count = declared.count_of is not None or (read is not None and read.kind in ("count", "team"))
    whole = range(math.ceil(low), math.floor(high) + 1) if is_count and high - low <= _MOST_DOTS else ()
    meaning = "" if read is None else wording.measured(read, owner, "this target")
    if read is not None and read.is_seconds:
        meaning += ", in s" + (" (never is far right)" if read.kind in TIME_FIELDS else "")
    return CurveSamples(
        owner,
        part.input,
        "scores" if part.scores is not None else part.curve.name,
        values,
        [_score_at(brain, part, value) for value in values],
        _note(brain, part),
        meaning=meaning,
        labels=labels,
        dots=tuple((float(value), _score_at(brain, part, value)) for value in whole),
    )


def _declared(brain: Brain, name: str | None) -> Input:
    return named_inputs(brain).get(name or "", _UNIT_INPUT)


def _span(brain: Brain, part: Consider) -> tuple[float, float]:
    """Return the values to draw over: the input's range and the consideration's own. Memory starts at 0."""
    declared = _declared(brain, part.input)
    if part.range is None:
        return declared.low, declared.high
    first, last = (default_number(brain, end) for end in part.range)
    if last <= first:  # Params have made it a step, whose far side is to be seen too.
        last = first + max(abs(first), 1.0) / 2
    has_own_top = memory_input(part.input or "") is None
    return min(declared.low, first), max(declared.high, last) if has_own_top or last <= 0 else last


def _resting_value(brain: Brain, name: str) -> float:
    """Return where an input stays while another is drawn: mid-range, or 0 for the memory and for names."""
    declared = _declared(brain, name)
    return 0.0 if memory_input(name) or value_names(declared) else (declared.low + declared.high) / 2


def _note(brain: Brain, part: Consider) -> str:
    """Say where the other inputs of a piecewise curve stay."""
    at_middle, notes = [], []
    for other in (each for each in reads([part]) if each != part.input):
        if isinstance(other, Function):
            at_middle.append(other.name)
        elif (labels := value_names(_declared(brain, other))) or memory_input(other):
            notes.append(f"{other} at {labels[0] if labels else 0}")
        else:
            at_middle.append(other)
    return ", ".join([f"{', '.join(at_middle)} at mid-range", *notes] if at_middle else notes)


def _score_at(brain: Brain, part: Consider, level: float) -> float:
    def value(name: str) -> float:
        return level if name == part.input else _resting_value(brain, name)

    def x(name: str, inverted: bool) -> float:
        declared = _declared(brain, name)
        return normalise(REAL, value(name), declared.low, declared.high, inverted)

    graph = Graph()  # It folds constants, and forgives a user's formula for dividing by zero.
    sources = Sources(
        x=lambda name, inverted: graph.constant(x(name, inverted)),
        value=lambda name: graph.constant(value(name)),
        param=lambda name: graph.constant(brain.params[name].value),
        call=lambda _: graph.constant(0.5),
        names=lambda name: value_names(_declared(brain, name)),
    )
    return float(score(graph, part, sources).value)
