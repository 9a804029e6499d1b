"""Which action scores best at each point of a grid over two inputs, for a mind that runs nothing.

The scores come from the library's formulas over arrays. A test holds the winners to the reference evaluator.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from volition.compile.arrays import ARRAYS
from volition.decide.candidate import LEFT_OUT, Candidate, place_of
from volition.decide.situation import Situation
from volition.explain.trace import Trace
from volition.formulas.combiners import combine
from volition.model.actions import Action
from volition.model.brain_definition import BrainDefinition, sources_of
from volition.model.considerations import score
from volition.studio.state.background_tasks import Memo
from volition.studio.state.sampling import sources_over
from volition.studio.state.try_inputs import InputRef

CELLS = 64
NOBODY = -1


def centres(brain: BrainDefinition, ref: InputRef) -> NDArray[np.float64]:
    declared = brain.inputs[ref.input]
    return declared.low + (declared.high - declared.low) * (np.arange(CELLS, dtype=np.float64) + 0.5) / CELLS


def winners(
    situation: Situation, trace: Trace, x_input: InputRef, y_input: InputRef | None, memo: Memo
) -> NDArray[np.intp]:
    """By row from the bottom and by column, the winner's place among the actions."""
    brain = situation.brain
    axes = {y_input: centres(brain, y_input)[:, None]} if y_input else {}
    axes[x_input] = centres(brain, x_input)[None, :]
    places = {name: place for place, name in enumerate(brain.actions)}
    best = np.full((CELLS, CELLS), places.get(brain.fallback or "", NOBODY))
    ranks, scores = np.full(best.shape, -1), np.zeros(best.shape)
    with np.errstate(all="ignore"):
        for candidate in (each for each in trace.candidates if each.verdict != "no_targets"):
            action = brain.actions[candidate.action]
            swept = {
                ref.input: values
                for ref, values in axes.items()
                if ref.list_name is None or (ref.list_name, ref.row) == (action.targets, candidate.row)
            }
            own = _scores(situation, candidate, swept, (x_input, y_input), memo)
            if not action.rank and not np.any(own > scores):
                continue
            rank = np.where(own >= situation.number(action.rank_from), action.rank, 0)
            ahead = (own > brain.threshold) & ((rank > ranks) | ((rank == ranks) & (own > scores)))
            for table, new in ((best, places[candidate.action]), (ranks, rank), (scores, own)):
                np.copyto(table, new, where=ahead)
    return best


def _scores(
    situation: Situation, candidate: Candidate, swept: Mapping[str, Any], axes: object, memo: Memo
) -> Any:
    """NaN where it is left out."""
    brain, action = situation.brain, situation.brain.actions[candidate.action]
    names = [str(each) for each in sources_of(brain, candidate.action)]
    if not swept.keys() & names:
        return np.nan if candidate.verdict in LEFT_OUT else candidate.score
    values = {name: situation.view.measure(name, action.targets, candidate.row).value for name in names}
    if any(value != value for name, value in values.items() if name not in swept):
        return np.nan
    numbers = [situation.number(name) for name in brain.params]
    grounds = (action, values | dict.fromkeys(swept), axes, numbers, brain.inputs)
    return memo(repr(place_of(candidate)), grounds, lambda: _swept(situation, action, values | dict(swept)))


def _swept(situation: Situation, action: Action, values: Mapping[str, Any]) -> Any:
    sources = sources_over(situation.brain, values.__getitem__, situation.number)
    parts = [score(ARRAYS, part, sources) for part in action.consider]
    found = situation.number(action.weight) * combine(ARRAYS, action.combine, parts)
    for each in action.requires:
        found = np.where(np.vectorize(each.holds, otypes=[bool])(values[each.input]), found, np.nan)
    return found
