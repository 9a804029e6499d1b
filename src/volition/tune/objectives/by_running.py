"""The objective of a scenario's goals, measured by running it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from volition.check.need_effects import own_rate, seconds_to_drain_by_effects
from volition.errors import UsageError
from volition.model.goals import MAX, Goals, stated_outcomes
from volition.tune.objective import REPORTING, Fitness, KnobValues, Trial, derived_seed, excess_switches
from volition.tune.objectives.drift import Drift
from volition.tune.objectives.goal_outcomes import SHARE_SLACK, outcomes_of, side_effects_of
from volition.tune.objectives.measured_run import (
    MeasuredRun,
    immortal,
    lowest_level,
    mean_level,
    mean_share,
    measure_run,
)
from volition.tune.result import Outcome
from volition.tune.space import Space, start_values
from volition.world.definition.scenario import Scenario, adverts_by_action, run_steps

_STEP_WORK, _SET_UP_WORK = 6e-6, 4e-4
"""Seconds of work for one agent's step, and to set it up."""
_DEATH_WEIGHT, _SHORTFALL_WEIGHT = 20.0, 4.0
"""In the loss, where happiness has a weight of 1."""
_LONGEST_STEPS = 20_000
"""The most that a slow need, or a day, counts for in choosing the length of a run."""
_SAFE_MARGIN = 0.15
"""Nearer its minimum than this share of its range, a fatal need counts a little towards a death."""
_CENTRING_WEIGHT = 1.0
"""Draws a share to the one that is asked for, where drift would draw it to the edge of its slack."""
_BASELINE_RUNS = 2


class _TrialRun(NamedTuple):
    seconds: float
    vary: bool = True
    brief: bool = False
    """It only tries whether a start can be lived through."""
    mortal: bool = True


def effective_goals(scenario: Scenario, *, has_others: bool) -> Goals:
    """Return the goals to tune for. Happiness is the default, and staying alive is added to any."""
    goals = scenario.goals
    if not stated_outcomes(goals) and not has_others:
        goals = goals.replace(happiness=MAX)
    mortal = any(need.fatal for need in scenario.needs.values())
    return goals.replace(alive=mortal and goals.alive is not False)


class ScenarioObjective:
    move_cost = 4e-4

    def __init__(self, space: Space, goals: Goals, effort: float, keeps_near: Scenario | None = None) -> None:
        """With `keeps_near`, drift from how that scenario runs is a loss."""
        scenario: Scenario = space.start
        if not scenario.agents:
            raise UsageError("this scenario has no agents, so running it shows nothing. Add one.")
        self._scenario: Scenario
        self._scenario, self._names = space.with_params()
        needs = self._scenario.needs
        self._fatal = {name: need.range for name, need in needs.items() if need.fatal and goals.alive}
        self._immortal_scenario = immortal(self._scenario) if goals.alive else self._scenario
        self._goals, self._keeps_near = goals, keeps_near
        self._timed = bool(goals.share) or goals.switches is not None or keeps_near is not None
        self._share_slack = SHARE_SLACK * (0.5 if keeps_near is None else 0.75)
        self._start_values = start_values(space)
        self._start_happiness: float | None = None

        drain = _seconds_to_empty(scenario)
        day = _day_seconds(scenario)
        natural = natural_seconds(scenario)
        self._seconds = goals.seconds or natural * (6 if goals.alive else 1)
        run_steps(scenario, self._seconds)  # Refuses a run that is too long, before any work.
        quick = min(natural, self._seconds)
        brief = _TrialRun(min(max(drain, quick / 6), quick), brief=True)
        briefs = [brief] * 3 if goals.alive and self._work(brief.seconds) < 2e-3 else []
        # The time of a death says little of what would prevent it, and the rest of the run says much.
        self._quick = [_TrialRun(quick, mortal=False), *briefs]
        self._rough = [_TrialRun(max(quick / 2, min(day, quick)), mortal=False)] if briefs else self._quick
        self._thorough = [_TrialRun(self._seconds), *briefs * 8]
        self.work = sum(self._work(run.seconds) for run in self._quick)
        self._report_runs = min(max(round(1.2 * min(effort, 1.0) / self._work(self._seconds)), 2), 50)

    def _work(self, seconds: float) -> float:
        scenario = self._scenario
        offers = 1.5 if adverts_by_action(scenario) else 1.0
        return len(scenario.agents) * (_SET_UP_WORK + offers * _STEP_WORK * seconds / scenario.step)

    def evaluate(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Fitness]:
        runs = self._thorough
        if trial.part is None:
            runs = self._rough if trial.rough else self._quick
        if trial.part == 0:  # The scenario as it is written must be among them.
            runs = [runs[0]._replace(vary=False), *runs[1:]]
        return [
            self._fitness(values, runs, derived_seed(trial.seed, trial.part or 0)) for values in candidates
        ]

    def _run(self, values: KnobValues, run: _TrialRun, seed: int) -> MeasuredRun:
        params = dict(zip(self._names, values, strict=True))
        timed = self._timed and not run.brief
        scenario = self._scenario if run.mortal else self._immortal_scenario
        return measure_run(scenario, seed, run.seconds, vary=run.vary, params=params, timed=timed)

    def _fitness(self, values: KnobValues, runs: Sequence[_TrialRun], seed: int) -> Fitness:
        whole = self._run(values, runs[0], seed)
        work = self._work(fmean(whole.lived))
        if dead := sum(self._margin(each) <= 0 for each in whole.lowest):
            lost = 1 + dead / len(whole.lived) - fmean(whole.lived) / whole.seconds / 2
            neglect = 1 - fmean(map(self._margin, whole.mean))
            return Fitness(_DEATH_WEIGHT * lost + neglect + 1 - whole.happiness / 100, work, False)
        briefs = [self._run(values, run, seed + i) for i, run in enumerate(runs[1:], start=1)]
        shortfall = sum(self._shortfalls(whole))
        side_loss = self._unhappiness(whole) if self._keeps_near is None else self._disturbance(whole)
        loss = _SHORTFALL_WEIGHT * shortfall + side_loss + self._death_risk(whole)
        if briefs:
            loss += fmean(map(self._death_risk, briefs)) / 4
        met = not shortfall and not any(any(each.died) for each in briefs) and self._goals.happiness != MAX
        return Fitness(loss, work + sum(self._work(each.seconds) for each in briefs), met)

    def _margin(self, levels: Mapping[str, float]) -> float:
        """Return how far the worst fatal need is from its minimum, as a share of its range."""
        return min(
            ((levels[name] - low) / (high - low) for name, (low, high) in self._fatal.items()), default=1
        )

    def _death_risk(self, run: MeasuredRun) -> float:
        margin = min(map(self._margin, run.lowest))
        nearness = max(1 - margin / _SAFE_MARGIN, 0.0) ** 2 / 10
        return _DEATH_WEIGHT + nearness if margin <= 0 else nearness

    def _unhappiness(self, run: MeasuredRun) -> float:
        """Return the loss for happiness: all that it lacks if it is the goal, else a little for any drop."""
        if self._goals.happiness == MAX:
            return 1 - run.happiness / 100
        if self._start_happiness is None:
            self._start_happiness = self._run(self._start_values, self._quick[0], 0).happiness
        return max(self._start_happiness - run.happiness, 0.0) / 400

    def _disturbance(self, run: MeasuredRun) -> float:
        """Return the loss that tells apart the candidates which meet the goals."""
        off_centre = sum(abs(mean_share(name, [run]) - share) for name, share in self._goals.share.items())
        return self._drift.loss(run) + _CENTRING_WEIGHT * off_centre

    @cached_property
    def _drift(self) -> Drift:
        assert self._keeps_near is not None
        written = immortal(self._keeps_near) if self._goals.alive else self._keeps_near
        seconds = self._quick[0].seconds
        runs = [measure_run(written, i, seconds, vary=True) for i in range(_BASELINE_RUNS)]
        return Drift(written, self._goals, runs)

    def _shortfalls(self, run: MeasuredRun) -> Iterator[float]:
        """Yield how far each limit is missed. They are drawn a little tight, so that fresh runs meet them."""
        goals = self._goals
        if isinstance(goals.happiness, float):
            yield max(goals.happiness + 0.3 - run.happiness, 0.0) / 100
        for name, level in goals.above.items():
            low, high = self._scenario.needs[name].range
            lowest, mean = lowest_level(name, [run]), mean_level(name, [run])
            short = max(level + 0.08 * (high - level) - lowest, 0.0) / (high - low)
            yield short * (1 + (high - mean) / (high - low))  # The mean still tells at the floor.
        for name, share in goals.share.items():
            yield max(abs(mean_share(name, [run]) - share) - self._share_slack, 0.0)
        if goals.switches is not None:
            yield excess_switches(run.switches, goals.switches) / 2

    def measure(self, definition: Scenario, trial: Trial) -> list[MeasuredRun]:
        seeds = (derived_seed(trial.seed, REPORTING, trial.part or 0, i) for i in range(self._report_runs))
        return [measure_run(definition, each, self._seconds, vary=True) for each in seeds]

    def outcomes(
        self, before: Sequence[list[MeasuredRun]], after: Sequence[list[MeasuredRun]]
    ) -> list[Outcome]:
        return list(outcomes_of(self._scenario, self._goals, _joined(before), _joined(after)))

    def side_effects(
        self, before: Sequence[list[MeasuredRun]], after: Sequence[list[MeasuredRun]]
    ) -> list[Outcome]:
        return list(side_effects_of(self._scenario, self._goals, _joined(before), _joined(after)))


def _joined(parts: Sequence[list[MeasuredRun]]) -> list[MeasuredRun]:
    return [run for part in parts for run in part]


def natural_seconds(scenario: Scenario) -> float:
    """Return the length of a run that shows how the scenario goes."""
    drain, affordable = _seconds_to_empty(scenario), 12_000 * scenario.step / len(scenario.agents)
    long_enough = min(6 * drain, max(2 * drain, affordable))
    return _round_up(max(long_enough, 200 * scenario.step, _day_seconds(scenario)))


def _day_seconds(scenario: Scenario) -> float:
    return min(scenario.clock.day, _LONGEST_STEPS * scenario.step) if scenario.clock else 0.0


def _seconds_to_empty(scenario: Scenario) -> float:
    """Return the seconds that the slowest need takes to empty: of the fatal ones, if any of those falls."""
    falling = {}
    for name, need in scenario.needs.items():
        if (rate := own_rate(scenario, name, {})) < 0:
            falling[name] = (need.range[0] - need.range[1]) / rate
        elif seconds := seconds_to_drain_by_effects(scenario, name):
            falling[name] = seconds
    watched = [seconds for name, seconds in falling.items() if scenario.needs[name].fatal] or falling.values()
    return min(max(watched, default=100.0), _LONGEST_STEPS * scenario.step)


def _round_up(seconds: float) -> float:
    """Round up to whole minutes when it is long, and to one digit when it is short."""
    unit = 60.0 if seconds > 60 else 10.0 ** math.floor(math.log10(seconds))
    return math.ceil(seconds / unit - 1e-9) * unit
