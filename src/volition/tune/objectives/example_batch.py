"""Examples as arrays, to score many candidates on all of them at once.

What no knob can change, such as a precondition or a cooldown, is settled here by the rules' own code.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.cases import Case
from volition.compile.arrays import ARRAYS
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.formulas.combiners import combine
from volition.formulas.ops import REAL, normalise
from volition.formulas.parameters import Number
from volition.mind.brain_and_mind import Brain
from volition.model.consideration_tree import reads
from volition.model.considerations import Function, Sources, score

Floats = NDArray[np.float64]


class BatchScores(NamedTuple):
    """By candidate, option and example. Option 0 is to choose nothing, which scores the threshold."""

    plain: Floats
    counted: Floats
    rank_from: Floats


@dataclass
class _ActionRows:
    """One action's options over all the examples."""

    option: Any = field(default_factory=list)
    example: Any = field(default_factory=list)
    favoured: Any = field(default_factory=list)
    values: dict[str | Function, Any] = field(default_factory=dict)
    xs: dict[str | Function, Any] = field(default_factory=dict)


class ExampleBatch:
    def __init__(self, brain: Brain, written: Brain, tuned: Collection[str], cases: Sequence[Case]) -> None:
        """`brain` is `written` with a param for each knob, and `tuned` are their names."""
        self._brain, self._tuned = brain, frozenset(tuned)
        self.rows = {name: _ActionRows() for name in brain.actions}
        self._reads = {name: reads(action.consider) for name, action in written.actions.items()}
        situations = [(case, case.situation(written)) for case in cases]
        situations = [each for each in situations if not _is_held(*each)]
        options = [self._options(i, *each) for i, each in enumerate(situations)]
        for rows in self.rows.values():
            rows.option, rows.example = np.array(rows.option, int), np.array(rows.example, int)
            rows.favoured = np.array(rows.favoured, float)
            rows.values, rows.xs = ({k: np.array(v) for k, v in d.items()} for d in (rows.values, rows.xs))

        self.cases = [case for case, _ in situations]
        shape = (max(map(len, options), default=1), len(options))
        self.wished, self.unwished, self.ranks = np.zeros(shape, bool), np.zeros(shape, bool), np.zeros(shape)
        for example, each in enumerate(options):
            for option, (wished, rank) in enumerate(each):
                (self.wished if wished else self.unwished)[option, example] = True
                self.ranks[option, example] = rank
        self._own_params = {
            name: np.array(
                [
                    s.number(name) if name in s.state.params or name in s.view.params else math.nan
                    for _, s in situations
                ]
            )
            for name in written.params
        }

    def _options(self, example: int, case: Case, situation: Situation) -> list[tuple[bool, int]]:
        """Note the example's options. Gives whether each is wished for, and its action's rank."""
        brain, state, view = situation.brain, situation.state, situation.view
        favoured = situation.favoured(situation.locate(state.action, state.target))
        options = [((case.action == brain.fallback) != case.avoid, 0)]
        for name, action in brain.actions.items():
            if not situation.options.allows(name) or state.is_cooling(name, situation.now):
                continue
            sources, rows = self._reads[name], self.rows[name]
            for row in [NO_ROW] if action.targets is None else range(len(view.targets(action.targets))):
                measures = [view.measure(source, action.targets, row) for source in sources]
                if situation.obstacle(name, row, running=False) or any(math.isnan(m.value) for m in measures):
                    continue
                rows.option.append(len(options))
                rows.example.append(example)
                rows.favoured.append((name, row) == favoured)
                for source, (value, own) in zip(sources, measures, strict=True):
                    rows.values.setdefault(source, []).append(value)
                    if isinstance(source, str):
                        ends = own or (brain.inputs[source].low, brain.inputs[source].high)
                        rows.xs.setdefault(source, []).append(normalise(REAL, value, *ends))
                options.append(
                    ((name == case.action and case.row in (NO_ROW, row)) != case.avoid, action.rank)
                )
        return options

    @property
    def size(self) -> int:
        """How many considerations one candidate takes."""
        return sum(len(rows.option) * (1 + len(rows.values)) for rows in self.rows.values())

    def params_of(self, name: str) -> list[str]:
        """The params that an action's scores rest on."""
        asked: dict[str, Any] = defaultdict(lambda: np.float64(0.5))
        if len(self.rows[name].option):
            self.scores_of(name, asked, 1)
        return list(asked)

    def scores(self, knobs: Mapping[str, Any], count: int) -> BatchScores:
        """`knobs` holds each knob's param: one value, or a column of one for each of `count` candidates."""
        found = BatchScores(*(np.zeros((count, *self.wished.shape)) for _ in BatchScores._fields))
        found.counted[:, 0] = self._brain.threshold
        for name, rows in self.rows.items():
            for table, own in zip(
                found, self.scores_of(name, knobs, count) if len(rows.option) else (), strict=False
            ):
                table[:, rows.option, rows.example] = own
        return found

    def scores_of(self, name: str, knobs: Mapping[str, Any], count: int) -> BatchScores:
        """One action's, by candidate and row."""
        action, rows = self._brain.actions[name], self.rows[name]
        number = self._numbers(knobs, rows)
        sources = Sources(rows.xs.__getitem__, rows.values.__getitem__, number, rows.values.__getitem__)
        parts = [score(ARRAYS, part, sources) for part in action.consider]
        counted = plain = number(action.weight) * combine(ARRAYS, action.combine, parts)
        if action.inertia != 0:
            counted = plain * (1.0 + rows.favoured * ARRAYS.clamp(number(action.inertia)))
        found = (plain, counted, number(action.rank_from))
        return BatchScores(*(np.broadcast_to(each, (count, len(rows.option))) for each in found))

    def _numbers(self, knobs: Mapping[str, Any], rows: _ActionRows) -> Callable[[Number], Any]:
        def number(given: Number) -> Any:
            if not isinstance(given, str):
                return given
            if given not in self._own_params:
                return knobs[given]
            shared = knobs[given] if given in self._tuned else np.float64(self._brain.params[given].value)
            own = self._own_params[given][rows.example]
            return np.where(np.isnan(own), shared, own)

        return number


def _is_held(case: Case, situation: Situation) -> bool:
    """A choice that a hold made says nothing of the scores."""
    running = situation.locate(situation.state.action, situation.state.target)
    if running is None or running != (case.action, case.row):
        return False
    return situation.within_hold(situation.brain.actions[running[0]])
