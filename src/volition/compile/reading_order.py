"""The order in which a back end examines a candidate, so that a reader is called only if it can still win."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from volition.compile.program import ActionProgram, Program
from volition.formulas.graph import Node

MOST_CHECKS = 12
"""A bound takes longer to work out the more terms it has, so an action is checked at most this often."""


class ReadingStep(NamedTuple):
    """Leave the candidate if a bound on its score is too low. Else test conditions that may call readers."""

    known_terms: Sequence[int] | None
    """The positions of the terms that the bound may compute, or None for no bound."""
    conditions: Sequence[Node]


class ReadingOrder(NamedTuple):
    """A candidate is `eligible` when it passes `conditions` and then those of each step."""

    conditions: Sequence[Node]
    """These call no reader."""
    plain_terms: Sequence[int]
    """The positions of the terms that call none."""
    steps: Sequence[ReadingStep]


def reading_order(program: Program, action: ActionProgram) -> ReadingOrder:
    """Return the order for one action. It has no steps if the action reads nothing on demand."""
    conditions, terms = action.start_conditions, action.terms
    split = next((i for i, each in enumerate(conditions) if program.reads_on_demand(each)), len(conditions))
    plain = [i for i, term in enumerate(terms) if term.available.equals(1.0)]
    on_demand = [i for i, term in enumerate(terms) if not term.available.equals(1.0)]
    steps = [ReadingStep(plain, conditions[split:])] if on_demand or conditions[split:] else []
    for count, position in enumerate(on_demand):
        known = plain + on_demand[:count] if 0 < count < MOST_CHECKS else None
        steps.append(ReadingStep(known, [terms[position].available]))
    return ReadingOrder(conditions[:split], plain, steps)
