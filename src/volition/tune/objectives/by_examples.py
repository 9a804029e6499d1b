"""The objective of agreeing with examples and recorded play."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from volition.check.cases import Case
from volition.check.example_runs import by_example, first_failure, run_steps
from volition.mind.brain_and_mind import Brain
from volition.tune.intervals import ends_of, is_significant_gain, share_interval
from volition.tune.objective import GUESSING, PARTS, Fitness, KnobValues, Trial, derived_seed
from volition.tune.objectives.descent import Descent, Penalty
from volition.tune.objectives.example_batch import ExampleBatch
from volition.tune.objectives.gradient_fit import first_guess
from volition.tune.objectives.margins import Losses, Margins
from volition.tune.objectives.sparse_fit import SparseFit, prior_of
from volition.tune.result import Outcome
from volition.tune.search.points import values_at
from volition.tune.space import Space
from volition.world.definition.scenario import Scenario, brain_of

_Item = TypeVar("_Item")

AGREEMENT = 0.95
"""Recorded play is imitated when this share of decisions agree. Written examples must all hold."""
WRITTEN_TITLE, PLAYED_TITLE = "examples hold", "agrees with recorded play"

_HELD_BACK, _MOST_HELD_BACK = 10, 2000
"""One recorded decision in so many is kept from the search, for the report."""
_BATCH_SIZE, _MOST_BATCHES = 600, 8
_FALSE_ALARMS = 0.05
"""Few decisions are held back, so a stricter test would miss real gains."""
_STEP_WORK = 1e-4
"""About how many seconds it takes to run one step of an example."""
_FEWEST_TO_FIT, _FEWEST_FAILURES = 100, 10
"""A fit needs so many examples. Of so many written ones, the second number must fail as the brain is."""


class _Held(NamedTuple):
    """Whether each written example holds, and each recorded decision."""

    written: list[bool]
    played: list[bool]

    @staticmethod
    def joined(parts: Sequence[_Held]) -> _Held:
        return _Held(*(list(chain.from_iterable(each)) for each in zip(*parts, strict=True)))


class ExamplesObjective:
    def __init__(self, space: Space, cases: Sequence[Case]) -> None:
        definition, knobs = space.start, space.knobs
        self._may_differ = definition.goals.switches is not None  # That goal asks for other choices.
        with_knob_params, self._names = space.with_params()
        self._brain, self._written_brain = brain_of(with_knob_params), brain_of(definition)
        self._examples = by_example(case for case in cases if not case.record.mind)
        self._with_steps = [steps for steps in self._examples if steps[0].step is not None]
        written = [case for steps in self._examples for case in steps if case.expects]
        self._played = played = [case for case in cases if case.record.mind]
        self._holds_back = len(played) >= 20 * _HELD_BACK
        if self._holds_back:
            self._played = _spread(played[_HELD_BACK - 1 :: _HELD_BACK], _MOST_HELD_BACK)
            del played[_HELD_BACK - 1 :: _HELD_BACK]
        played = _spread(played, _BATCH_SIZE * _MOST_BATCHES)
        count = max(math.ceil(len(played) / _BATCH_SIZE), 1)
        groups = [written + played[i::count] for i in range(count)]
        self._margins = [self._margins_of(each) for each in groups]
        self._searched = written + played
        self._knobs = knobs
        self.work = 1e-4 + 1e-7 * self._margins[0].batch.size + 4e-6 * len(knobs)
        self.work += _STEP_WORK * sum(map(len, self._with_steps))
        self._written_count = len(written)
        self.move_cost = 0.3 / (len(written) + len(played) + 50)

    def guess(self, seed: int, part: int, work: float) -> KnobValues:
        """Return first values from a gradient fit.

        Recorded scores lead straight to the brain that made them and mislead any other, so the last
        part does without them.
        """
        with np.errstate(all="ignore"), threadpool_limits(1):  # More threads would round differently.
            penalty = Penalty(lasso=self.move_cost)
            descent = Descent(self._margins[0], self._knobs, self._names, penalty, part < PARTS - 1)
            point = first_guess(
                descent, derived_seed(seed, GUESSING, part), work, from_defaults=part % 2 == 1
            )
        return values_at(self._knobs, point)

    def is_sample(self, original: Brain) -> bool:
        """Return whether the examples are a sample of a way to play, which `fit` suits.

        A fit passes over a few that fail. Where only a few written ones do, those are the point of tuning.
        """
        if self._with_steps or len(self._searched) < _FEWEST_TO_FIT:
            return False
        if len(self._searched) > 2 * self._written_count:
            return True
        tried = _spread(self._examples, _FEWEST_TO_FIT)
        return sum(first_failure(each, original) is not None for each in tried) >= _FEWEST_FAILURES

    def fit(self, seed: int, part: int, work: float, is_draft: bool) -> tuple[float, KnobValues]:
        """Return the description length and the values of one sparse fit. The shortest is the best.

        With `is_draft`, the knobs' own values are a rough estimate rather than an author's choice.
        """
        with np.errstate(all="ignore"), threadpool_limits(1):
            fit = SparseFit(*self._sample_and_whole, self._knobs, self._names, prior_of(part, is_draft))
            length, point = fit.run(derived_seed(seed, GUESSING, part), work)
        return length, values_at(self._knobs, point)

    @cached_property
    def _sample_and_whole(self) -> tuple[Margins, Margins]:
        if len(self._searched) <= _BATCH_SIZE:
            return self._margins[0], self._margins[0]
        return self._margins_of(_spread(self._searched, _BATCH_SIZE)), self._margins_of(self._searched)

    def _margins_of(self, cases: Sequence[Case]) -> Margins:
        return Margins(ExampleBatch(self._brain, self._written_brain, self._names, cases))

    def evaluate(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Fitness]:
        values = np.array(candidates)
        knobs = {name: values[:, i : i + 1] for i, name in enumerate(self._names)}
        chosen = trial.share_of(self._margins)
        with np.errstate(all="ignore"):
            found = [each.losses(each.table(each.batch.scores(knobs, len(values)))) for each in chosen]
        mean = Losses(*np.mean(found, axis=0))
        losses = mean.smooth + mean.failed + mean.of_scores
        if self._with_steps:
            losses += [self._failed_steps(each) / self._written_count for each in candidates]
        return [Fitness(loss, self.work * len(chosen), False) for loss in losses.tolist()]

    def _failed_steps(self, values: KnobValues) -> int:
        """Return how many steps fail when they are run.

        The arrays hold each step in the state that the numbers as written lead to, and know of no hold.
        """
        params = dict(zip(self._names, values, strict=True))
        return sum(
            not holds for steps in self._with_steps for _, holds in run_steps(steps, self._brain, params)
        )

    def measure(self, definition: Brain | Scenario, trial: Trial) -> _Held:
        brain = brain_of(definition)
        groups = (self._examples[trial.part :: PARTS], by_example(self._played[trial.part :: PARTS]))
        return _Held(*([first_failure(steps, brain) is None for steps in examples] for examples in groups))

    def outcomes(self, before: Sequence[_Held], after: Sequence[_Held]) -> list[Outcome]:
        old, new = _Held.joined(before), _Held.joined(after)
        noun = "example" if len(new.written) == 1 else "examples"
        found = [_outcome(WRITTEN_TITLE, old.written, new.written, 1.0, noun)] if new.written else []
        if new.played:
            least = None if self._may_differ else AGREEMENT
            basis = "decisions that the search never saw" if self._holds_back else "recorded decisions"
            played = _outcome(PLAYED_TITLE, old.played, new.played, least, basis)
            found.append(_as_sampled(played, old.played, new.played) if self._holds_back else played)
        return found


def _outcome(goal: str, old: list[bool], new: list[bool], least: float | None, basis: str) -> Outcome:
    met, improved = (None, None) if least is None else (fmean(new) >= least, sum(new) > sum(old))
    return Outcome(
        goal, 100 * fmean(old), 100 * fmean(new), "%", met, f"{len(new):,} {basis}", improved=improved
    )


def _as_sampled(outcome: Outcome, old: list[bool], new: list[bool]) -> Outcome:
    """Return the outcome of decisions that stand for many more, and so leave room for chance."""
    before, after = (ends_of(share_interval(sum(each), len(each)), 100) for each in (old, new))
    is_newly_met = bool(outcome.met) and fmean(old) < AGREEMENT
    improved = outcome.improved and (is_newly_met or is_significant_gain(old, new, _FALSE_ALARMS))
    return replace(outcome, before_interval=before, after_interval=after, improved=improved)


def _spread(cases: list[_Item], most: int) -> list[_Item]:
    return cases if len(cases) <= most else [cases[i * len(cases) // most] for i in range(most)]
