"""The steps that tuning is made of, on one space: search over some of its knobs, and simplify.

It picks the search and the judge that suit the objectives, and shares out the budget.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean

from volition.tune.objective import CHOOSING, PARTS, Fitness, KnobValues, Trial, derived_seed
from volition.tune.objectives.objective_set import FitTask, GuessTask, NoiseTask, ObjectiveSet
from volition.tune.reversals import reversals
from volition.tune.search.batch_runner import BatchRunner
from volition.tune.search.cma_search import CmaSearch
from volition.tune.search.forward_selection import ForwardSelection, scan_size
from volition.tune.search.noisy_search import NoisySearch
from volition.tune.search.paired_trials import PairedJudge, PairedTrials
from volition.tune.search.simplifying import Judge, KnobEdit, ThoroughJudge, setting, simplified
from volition.tune.space import Space, start_values

BUDGET = 80.0
"""Seconds of work on one core, at an effort of 1."""
_GUESS_BUDGET = 5.0
"""And for each first guess."""
_FIT_BUDGET = 2.0
"""And for each fit to explore."""
_FEWEST_CANDIDATES, _CANDIDATES_PER_KNOB = 300, 400
"""Candidates, at an effort of 1."""
_REPORT_SHARE, _FEWEST_REPORT_CALLS, _MOST_REPORT_CALLS = 0.15, 6, 25_000
"""The share of a plain budget for the calls of a noisy score's report, and their count for each part."""
_TAKE_BACK_SHARE = 0.12


class Searcher:
    """Each step starts from `best` and changes it. A `share` is of the budget of plain tuning."""

    def __init__(self, runner: BatchRunner) -> None:
        self._runner, self._seed, objectives = runner, runner.checkpoint.seed, runner.objectives
        self._effort = objectives.problem.effort
        self.is_noisy = False
        self._budget = self._effort * _usual_budget(objectives)
        self._move_cost = objectives.move_cost
        self._repeats, self._steps = 1, 0
        self._first_space, self._gain = objectives.space, 0.0
        self._call_work = objectives.work

    @property
    def space(self) -> Space:
        return self._runner.objectives.space

    @property
    def best(self) -> list[float]:
        return self._runner.best

    @property
    def can_guess(self) -> bool:
        return self._runner.objectives.can_guess

    @property
    def can_fit(self) -> bool:
        """Whether many examples are the only goal, so that `fit` does better than a search."""
        return self._runner.objectives.can_fit

    def begin(self, share: float) -> None:
        """Find out whether the score is noisy. `share` is what all the steps will take, for the progress."""
        runner = self._runner
        if (score := runner.objectives.problem.score) is not None:
            tasks = [NoiseTask(self._seed, part) for part in range(PARTS)]
            self.is_noisy = score.takes_seed or any(runner.each(tasks))
        if self.is_noisy or runner.objectives.problem.call_work:
            self._budget = self._effort * BUDGET
        runner.budget = share * self._budget
        if self.is_noisy:  # This shows what a call costs.
            self._paired_trials().losses([self.best], 4)

    def set_best(self, values: KnobValues) -> None:
        self._runner.set_best(values)

    def move_to(self, space: Space) -> None:
        """Go on in another space, from its start."""
        self._runner.use(ObjectiveSet(self._runner.objectives.problem, space))

    def tune(self, earlier_best: Sequence[KnobValues] = ()) -> None:
        """Search over every knob, and then take back the changes that do not pay."""
        self.begin(1.0)
        if self.can_fit:
            self.fit(1.0)
            return
        self.search(range(len(self.best)), 1 - _TAKE_BACK_SHARE, [*earlier_best, *self.guesses()])
        self.simplify(self.take_backs(range(len(self.best))), 1.5 * _TAKE_BACK_SHARE)

    def guesses(self) -> list[KnobValues]:
        """Return values for all the knobs from a gradient fit, if the objectives have one."""
        if not self.can_guess:
            return []
        self._runner.report()
        work = _GUESS_BUDGET * self._effort
        return self._runner.each([GuessTask(self._seed, i, work) for i in range(PARTS)])

    def fit(self, share: float, *, is_draft: bool = False) -> None:
        """Take the best of some fits to the examples. `is_draft` says that no author chose the start."""
        runner, work = self._runner, _FIT_BUDGET * self._effort
        runner.report()
        fits = runner.each([FitTask(self._seed, i, work, is_draft) for i in range(PARTS)])
        self.set_best(min(fits)[1])
        runner.spent += share * self._budget
        runner.candidates += len(fits)
        runner.report()

    def search(
        self,
        positions: Sequence[int],
        share: float,
        guesses: Sequence[KnobValues] = (),
        *,
        nearby: bool = False,
    ) -> None:
        """Look for better values of the knobs at these positions. `guesses` have values for all knobs."""
        if not positions:
            return
        runner, start, seed = self._runner, self.best, self._next_seed()
        knobs = [self.space.knobs[i]._replace(value=start[i]) for i in positions]
        counted = runner.candidates

        def whole(values: KnobValues) -> list[float]:
            return setting(dict(zip(positions, values, strict=True)))(start)

        def evaluate(candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[list[Fitness]]:
            runner.candidates = counted + search.candidates
            return self._evaluate(list(map(whole, candidates)), trials)

        def on_best(values: KnobValues) -> None:
            self.set_best(whole(values))

        def reverses(values: KnobValues) -> bool:
            return bool(reversals(objectives.problem.definition, self.space.at(whole(values))))

        search: ForwardSelection | NoisySearch | CmaSearch
        budget, objectives, to_beat = share * self._budget, runner.objectives, []
        can_scan = scan_size(len(knobs)) * objectives.work < budget
        if objectives.problem.asks_only_for_levels and can_scan and not (guesses or nearby):
            search = ForwardSelection(
                knobs, evaluate, seed, budget, self._move_cost or 0.0, reverses, on_best
            )
            search.run()
            runner.candidates = counted = counted + search.candidates
            if search.is_met:
                return
            budget, to_beat = max(budget - search.spent, budget / 2), [search.best]
        if self.is_noisy:
            search = NoisySearch(
                knobs,
                evaluate,
                seed,
                budget,
                math.ceil(self._effort),
                self._call_work,
                self._repeats,
                on_best,
            )
        else:
            costs = self._move_cost, objectives.change_cost
            search = CmaSearch(knobs, evaluate, seed, budget, objectives.work, *costs, on_best, to_beat)
        search.run([[guess[i] for i in positions] for guess in guesses], nearby=nearby)
        runner.candidates = counted + search.candidates
        if isinstance(search, NoisySearch):
            self._repeats = search.repeats
        else:
            self._move_cost = search.move_cost

    def take_backs(self, positions: Sequence[int]) -> list[KnobEdit]:
        """Return the edits that put each of these knobs back as it was, the least moved first."""
        knobs, best = self.space.knobs, self.best
        ordered = sorted(
            positions, key=lambda i: abs(best[i] - knobs[i].value) / (knobs[i].high - knobs[i].low)
        )
        return [setting({i: knobs[i].value}) for i in ordered]

    def judge(self) -> Judge:
        """Return a judge whose reference is the present best."""
        if self.is_noisy:
            trials = self._paired_trials()
            if self.space is self._first_space:  # No later one holds the user's own definition.
                self._gain = trials.gain(self.best, start_values(self.space))
            return PairedJudge(trials, self.best, self._gain)
        return ThoroughJudge(self._evaluate, self._seed, self.best, 4 * (self._move_cost or 0.0))

    def simplify(self, edits: Sequence[KnobEdit], share: float, judge: Judge | None = None) -> None:
        """Make those of the edits that do no harm."""
        if any(edit(self.best) != self.best for edit in edits):
            limit = self._runner.spent + share * self._budget
            simplified(
                self.best,
                edits,
                judge or self.judge(),
                is_over=lambda: self._runner.spent >= limit,
                on_accept=self.set_best,
            )

    def report_trials(self) -> list[Trial]:
        """Return the trials of the final report. A noisy score gets as many calls as can be afforded."""
        repeats = None
        if self.is_noisy:
            affordable = round(_REPORT_SHARE * self._budget / self._call_work / (2 * PARTS))
            repeats = min(max(affordable, _FEWEST_REPORT_CALLS), _MOST_REPORT_CALLS)
        return [Trial(self._seed, part, repeats=repeats) for part in range(PARTS)]

    def _evaluate(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[list[Fitness]]:
        table = self._runner.evaluate(candidates, trials)
        if trials[0].repeats and trials[0].part is not None:  # A race, whose candidates are near the best.
            self._call_work = fmean(fitness.work for row in table for fitness in row) / trials[0].repeats
        return table

    def _paired_trials(self) -> PairedTrials:
        return PairedTrials(self._evaluate, derived_seed(self._next_seed(), CHOOSING), self._repeats)

    def _next_seed(self) -> int:
        """Return a seed for the next step. Without noise all share one, and so the same thorough trials."""
        self._steps += 1
        return derived_seed(self._seed, CHOOSING, self._steps) if self.is_noisy else self._seed


def _usual_budget(objectives: ObjectiveSet) -> float:
    work = objectives.work
    most = _CANDIDATES_PER_KNOB * len(objectives.space.knobs) / (3 if objectives.can_guess else 1)
    return max(min(BUDGET, work * most), work * _FEWEST_CANDIDATES)
