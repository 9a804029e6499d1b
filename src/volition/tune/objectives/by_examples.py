"""Judge candidates by how well they agree with examples and recorded play."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from volition.check.cases import Case
from volition.mind.brain_and_mind import Brain
from volition.tune.judge import GUESSING, PARTS, KnobValues, Mark, Trial, seed_of
from volition.tune.knobs import Knob, with_params
from volition.tune.objectives.example_batch import ExampleBatch
from volition.tune.objectives.gradient_fit import Fit
from volition.tune.objectives.margins import HINT, Margins
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario, brain_of

AGREEMENT = 0.95
"""Recorded play is imitated when this share of decisions agree. Written examples must all hold."""

_HELD_BACK, _MOST_HELD_BACK = 10, 2000
"""One recorded decision in so many is kept from the search, for the report."""
_SHEET, _MOST_SHEETS = 600, 8
_MISLED = 0.02
"""Scores that are further off than this came from another kind of brain, and count no more."""


class ByExamples:
    def __init__(self, definition: Brain | Scenario, knobs: Sequence[Knob], cases: Sequence[Case]) -> None:
        self._departs = definition.goals.switches is not None  # Then it is asked to differ from the record.
        lifted, self._names = with_params(definition, knobs)  # type: ignore[type-var]
        self._written = [case for case in cases if not case.record.mind]
        played = [case for case in cases if case.record.mind]
        self._fresh = len(played) >= 20 * _HELD_BACK
        self._played = (
            _spread(played[_HELD_BACK - 1 :: _HELD_BACK], _MOST_HELD_BACK) if self._fresh else played
        )
        if self._fresh:
            del played[_HELD_BACK - 1 :: _HELD_BACK]
        played = _spread(played, _SHEET * _MOST_SHEETS)
        count = max(-(-len(played) // _SHEET), 1)
        brain = brain_of(definition)
        self._sheets = [
            Margins(
                ExampleBatch(brain_of(lifted), brain, self._names, self._written + played[i::count]), brain
            )
            for i in range(count)
        ]
        self._knobs = knobs
        self.work = 1e-4 + 1e-7 * self._sheets[0].sheet.size + 4e-6 * len(knobs)
        self.thrift = 0.3 / (len(self._written) + len(played) + 50)

    def guess(self, seed: int, part: int, work: float) -> KnobValues:
        """Recorded scores lead straight to the brain that made them, and mislead any other: one part in
        four does without."""
        with np.errstate(all="ignore"), threadpool_limits(1):  # More threads would round differently.
            fit = Fit(self._sheets[0], self._knobs, self._names, thrift=self.thrift, hinted=part < PARTS - 1)
            point = fit.best(seed_of(seed, GUESSING, part), work, afresh=part % 2 == 1)
        return [knob.moved(share) for knob, share in zip(self._knobs, point.tolist(), strict=True)]

    def marks(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Mark]:
        values = np.array(candidates)
        knobs = {name: values[:, i : i + 1] for i, name in enumerate(self._names)}
        first = (trial.seed if trial.part is None else trial.part) % len(self._sheets)
        sheets = self._sheets[first::PARTS][: 1 if trial.part is None else None]
        with np.errstate(all="ignore"):
            found = [each.losses(each.contest(each.sheet.scores(knobs, len(values)))) for each in sheets]
        wrong, doubt, slip = np.mean(found, axis=0)
        losses = doubt + wrong + HINT * np.minimum(slip, _MISLED)
        return [Mark(loss, self.work * len(sheets), False) for loss in losses.tolist()]

    def observe(self, definition: Brain | Scenario, seed: int, part: int) -> list[int]:
        """How many hold, by the rules themselves."""
        brain, groups = brain_of(definition), (self._written, self._played)
        return [sum(case.holds(case.trace(brain)) for case in cases[part::PARTS]) for cases in groups]

    def outcomes(self, before: Sequence[list[int]], after: Sequence[list[int]]) -> list[Outcome]:
        kept = "decisions that the search never saw" if self._fresh else "recorded decisions"
        goals = [
            ("examples hold", self._written, 1.0, "examples"),
            ("agrees with recorded play", self._played, None if self._departs else AGREEMENT, kept),
        ]
        found = []
        for i, (goal, cases, least, what) in enumerate(goals):
            if cases:
                old, new = (sum(part[i] for part in each) / len(cases) for each in (before, after))
                met = None if least is None else new >= least
                found.append(Outcome(goal, 100 * old, 100 * new, "%", met, f"{len(cases):,} {what}"))
        return found


def _spread(cases: list[Case], most: int) -> list[Case]:
    return cases if len(cases) <= most else [cases[i * len(cases) // most] for i in range(most)]
