"""Sample a brain's considerations in game units, ready to draw."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from volition.formulas.graph import Graph
from volition.formulas.ops import REAL, normalise
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import default_number
from volition.model.consideration_tree import reads
from volition.model.considerations import Consider, Consideration, Function, Group, Sources, score
from volition.world.definition.scenario import Scenario, adverts_by_action

_SAMPLES = 400


class CurveSamples(NamedTuple):
    """One consideration's score over the range of its input. A constant has no input."""

    owner: str
    """The action, or the need whose urgency it is."""
    input: str | None
    curve: str
    values: list[float]
    scores: list[float]
    note: str


def sample_curves(definition: Brain | Scenario) -> Iterator[CurveSamples]:
    """Yield the samples of every curve, with params at the brain's own values."""
    written = definition if isinstance(definition, Brain) else definition.brain
    owners = {name: action.consider for name, action in written.actions.items()}
    brain = written
    if isinstance(definition, Scenario) and adverts_by_action(definition):
        brain = definition.full_brain
        owners |= {f"{name} urgency": (need.urgency_of(name),) for name, need in definition.needs.items()}
    for owner, parts in owners.items():
        for part in _curves(Group(*parts)):
            yield _sampled(brain, owner, part)


def _curves(part: Consideration) -> Iterator[Consider]:
    if isinstance(part, Group):
        for each in part.consider:
            yield from _curves(each)
    elif isinstance(part, Consider):
        yield part


def _sampled(brain: Brain, owner: str, part: Consider) -> CurveSamples:
    low, high = 0.0, 1.0
    if part.input is not None:
        low, high = brain.inputs[part.input].low, brain.inputs[part.input].high
    if part.range is not None:
        first, last = (default_number(brain, end) for end in part.range)
        low, high = min(low, first), max(high, last)
    values = [low + (high - low) * (i / _SAMPLES) for i in range(_SAMPLES + 1)]
    others = [
        each.name if isinstance(each, Function) else each for each in reads([part]) if each != part.input
    ]
    note = f"{', '.join(others)} at mid-range" if others else ""
    scores = [_score_at(brain, part, value) for value in values]
    return CurveSamples(owner, part.input, part.curve.name, values, scores, note)


def _score_at(brain: Brain, part: Consider, level: float) -> float:
    def value(name: str) -> float:
        return level if name == part.input else (brain.inputs[name].low + brain.inputs[name].high) / 2

    graph = Graph()  # It folds constants, and forgives a user's formula for dividing by zero.
    sources = Sources(
        x=lambda name, inverted: graph.constant(
            normalise(REAL, value(name), brain.inputs[name].low, brain.inputs[name].high, inverted)
        ),
        value=lambda name: graph.constant(value(name)),
        param=lambda name: graph.constant(brain.params[name].value),
        call=lambda _: graph.constant(0.5),
    )
    return float(score(graph, part, sources).value)
