"""Judge a scenario's candidates by running them."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from volition.errors import UsageError
from volition.model.goals import MAX, Goals, stated_outcomes
from volition.tune.judge import REPORTING, KnobValues, Mark, Trial, seed_of, too_many_switches
from volition.tune.knobs import Knob, with_params
from volition.tune.objectives.goal_outcomes import SHARE_SLACK, outcomes_of
from volition.tune.objectives.playing import Play, play
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario, adverts_by_action
from volition.world.simulation.needs import Needs

_STEP, _SET_UP = 6e-6, 4e-4
"""Seconds of work for one agent's step, and for its birth."""
_DEATH, _LIMIT = 20.0, 4.0
"""Their weights in the loss, where happiness has 1."""
_SAFE = 0.15
"""Nearer its minimum than this share of its range, a fatal need counts a little towards a death."""


class _TrialRun(NamedTuple):
    seconds: float
    vary: bool = True
    brief: bool = False
    """It only tries whether a start can be lived through."""
    mortal: bool = True


def goals_of(scenario: Scenario, *, others: bool) -> Goals:
    """With no goal, and no `others` to judge by, it is to be happy. Staying alive always comes first."""
    goals = scenario.goals
    if not stated_outcomes(goals) and not others:
        goals = goals.replace(happiness=MAX)
    mortal = any(need.fatal for need in scenario.needs.values())
    return goals.replace(alive=mortal and goals.alive is not False)


class ByRunning:
    thrift = 4e-4

    def __init__(self, scenario: Scenario, knobs: Sequence[Knob], goals: Goals, effort: float) -> None:
        if not scenario.agents:
            raise UsageError("this scenario has no agents, so running it shows nothing. Add one.")
        self._scenario, self._names = with_params(scenario, knobs)
        needs = self._scenario.needs
        self._fatal = {name: need.range for name, need in needs.items() if need.fatal and goals.alive}
        spared = {name: dataclasses.replace(needs[name], fatal=False) for name in self._fatal}
        self._immortal = self._scenario.replace(needs={**needs, **spared})
        self._goals, self._timed = goals, bool(goals.share) or goals.switches is not None
        self._origin = [knob.value for knob in knobs]
        self._happy_before: float | None = None

        drain = _drain(scenario)
        affordable = 12_000 * scenario.step / len(scenario.agents)
        natural = _round(max(min(6 * drain, max(2 * drain, affordable)), 200 * scenario.step))
        self._seconds = goals.seconds or natural * (6 if goals.alive else 1)
        quick = min(natural, self._seconds)
        brief = _TrialRun(min(max(drain, quick / 6), quick), brief=True)
        briefs = [brief] * (3 if goals.alive and self._work(brief.seconds) < 2e-3 else 0)
        # The time of a death says little of what would prevent it, and the rest of the run says much.
        self._quick = [_TrialRun(quick, mortal=False), *briefs]
        self._rough = [_TrialRun(quick / 2, mortal=False)] if briefs else self._quick
        self._thorough = [_TrialRun(self._seconds), *briefs * 8]
        self.work = sum(self._work(run.seconds) for run in self._quick)
        self._reports = min(max(round(1.2 * min(effort, 1.0) / self._work(self._seconds)), 2), 50)

    def _work(self, seconds: float) -> float:
        scenario = self._scenario
        offers = 1.5 if adverts_by_action(scenario) else 1.0
        return len(scenario.agents) * (_SET_UP + offers * _STEP * seconds / scenario.step)

    def marks(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Mark]:
        runs = self._thorough if trial.part is not None else self._rough if trial.rough else self._quick
        if trial.part == 0:  # The scenario as it is written must be among them.
            runs = [runs[0]._replace(vary=False), *runs[1:]]
        return [self._mark(values, runs, seed_of(trial.seed, trial.part or 0)) for values in candidates]

    def _play(self, values: KnobValues, run: _TrialRun, seed: int) -> Play:
        params, timed = dict(zip(self._names, values, strict=True)), self._timed and not run.brief
        scenario = self._scenario if run.mortal else self._immortal
        return play(scenario, seed, run.seconds, vary=run.vary, params=params, timed=timed)

    def _mark(self, values: KnobValues, runs: Sequence[_TrialRun], seed: int) -> Mark:
        whole = self._play(values, runs[0], seed)
        work = self._work(fmean(whole.lived))
        if dead := sum(self._margin(each) <= 0 for each in whole.lowest):
            lost = 1 + dead / len(whole.lived) - fmean(whole.lived) / whole.seconds / 2
            neglect = 1 - fmean(map(self._margin, whole.mean))
            return Mark(_DEATH * lost + neglect + 1 - whole.happiness / 100, work, False)
        briefs = [self._play(values, run, seed + i) for i, run in enumerate(runs[1:], start=1)]
        shortfall = sum(self._shortfalls(whole))
        loss = _LIMIT * shortfall + self._unhappiness(whole) + self._peril(whole)
        loss += fmean(map(self._peril, briefs)) / 4 if briefs else 0.0
        met = not shortfall and not any(any(each.died) for each in briefs) and self._goals.happiness != MAX
        return Mark(loss, work + sum(self._work(each.seconds) for each in briefs), met)

    def _margin(self, levels: Mapping[str, float]) -> float:
        """How far the worst fatal need is from its minimum, as a share of its range."""
        return min(
            ((levels[name] - low) / (high - low) for name, (low, high) in self._fatal.items()), default=1
        )

    def _peril(self, run: Play) -> float:
        margin = min(map(self._margin, run.lowest))
        return _DEATH * (margin <= 0) + max(1 - margin / _SAFE, 0.0) ** 2 / 10

    def _unhappiness(self, run: Play) -> float:
        """Unless it is to be as happy as can be, it is only not to lose happiness for nothing."""
        if self._goals.happiness == MAX:
            return 1 - run.happiness / 100
        if self._happy_before is None:
            self._happy_before = self._play(self._origin, self._quick[0], 0).happiness
        return max(self._happy_before - run.happiness, 0.0) / 400

    def _shortfalls(self, run: Play) -> Iterator[float]:
        """Each limit is drawn a little tighter than it is stated, so that fresh runs meet it too."""
        goals = self._goals
        if isinstance(goals.happiness, float):
            yield max(goals.happiness + 0.3 - run.happiness, 0.0) / 100
        for name, level in goals.above.items():
            low, high = self._scenario.needs[name].range
            short = max(level + 0.08 * (high - level) - min(each[name] for each in run.lowest), 0.0) / (
                high - low
            )
            mean = fmean(each[name] for each in run.mean)
            yield short * (1 + (high - mean) / (high - low))  # The mean still tells at the floor.
        for name, share in goals.share.items():
            yield max(abs(fmean(each.get(name, 0.0) for each in run.shares) - share) - SHARE_SLACK / 2, 0.0)
        if goals.switches is not None:
            yield too_many_switches(run.switches, goals.switches) / 2

    def observe(self, definition: Scenario, seed: int, part: int) -> list[Play]:
        seeds = (seed_of(seed, REPORTING, part, i) for i in range(self._reports))
        return [play(definition, each, self._seconds, vary=True) for each in seeds]

    def outcomes(self, before: Sequence[list[Play]], after: Sequence[list[Play]]) -> list[Outcome]:
        old, new = ([run for part in each for run in part] for each in (before, after))
        return list(outcomes_of(self._scenario, self._goals, old, new))


def _drain(scenario: Scenario) -> float:
    """Seconds for the slowest need to empty when left alone: of the fatal ones, if any of those falls."""
    rates = Needs(scenario)._rates(lambda name: scenario.brain.params[name].value)
    falling = [(need, rate) for need, rate in zip(scenario.needs.values(), rates, strict=True) if rate < 0]
    watched = [each for each in falling if each[0].fatal] or falling
    slowest = max(((need.range[0] - need.range[1]) / rate for need, rate in watched), default=100.0)
    return min(slowest, 20_000 * scenario.step)


def _round(seconds: float) -> float:
    """Up, to whole minutes when it is long and to one digit when it is short."""
    unit = 60.0 if seconds > 60 else 10.0 ** math.floor(math.log10(seconds))
    return math.ceil(seconds / unit - 1e-9) * unit
