"""The objectives that a definition's goals call for, as one job that workers can do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from volition.check.cases import Case
from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain
from volition.model.goals import MAX, stated_outcomes
from volition.tune.objective import KnobValues, Objective, Trial, combined_fitness
from volition.tune.objectives.by_examples import ExamplesObjective
from volition.tune.objectives.by_function import FunctionObjective
from volition.tune.objectives.by_replaying import ReplayObjective
from volition.tune.objectives.by_running import ScenarioObjective, effective_goals
from volition.tune.objectives.gradient_fit import CHANGE_COST
from volition.tune.objectives.score_calls import ScoreFunction
from volition.tune.result import Outcome
from volition.tune.space import Space
from volition.world.definition.scenario import Scenario, brain_of


class Problem(NamedTuple):
    """What the user has asked for."""

    definition: Brain | Scenario
    cases: Sequence[Case]
    score: ScoreFunction | None
    effort: float
    call_work: float | None = None
    """The work of one call of `score`, if the user has said how many to make."""

    @property
    def asks_only_for_levels(self) -> bool:
        """Whether all goals are a scenario's, and have levels that can be met."""
        goals = self.definition.goals
        is_scenario_alone = isinstance(self.definition, Scenario) and not self.cases and self.score is None
        return is_scenario_alone and bool(stated_outcomes(goals)) and goals.happiness != MAX

    @property
    def counts_drift(self) -> bool:
        """Whether what no goal mentions is to stay as it is. The ways of a character that dies need not."""
        return self.asks_only_for_levels and stated_outcomes(self.definition.goals) != ["alive"]


class EvaluateTask(NamedTuple):
    """Gives the fitnesses by candidate and trial."""

    candidates: Sequence[KnobValues]
    trials: Sequence[Trial]


class GuessTask(NamedTuple):
    seed: int
    part: int
    work: float


class FitTask(NamedTuple):
    """Gives a description length, and the values that have it."""

    seed: int
    part: int
    work: float
    is_draft: bool


class NoiseTask(NamedTuple):
    """Gives whether the score function shows noise."""

    seed: int
    part: int


class MeasureTask(NamedTuple):
    values: KnobValues | None
    """None for the user's own definition."""
    trial: Trial


class ObjectiveSet:
    """Losses add up. A user's function stands in for the default goal, and joins any that are stated."""

    def __init__(self, problem: Problem, space: Space) -> None:
        self.problem, self.space = problem, space
        definition, cases, score, effort, call_work = problem
        self._objectives: list[Objective] = []
        self.is_open_ended = score is not None or any(case.record.mind for case in cases)
        """Whether the goals speak of all that the brain does, rather than of a few choices or levels."""
        if isinstance(definition, Scenario):
            goals = effective_goals(definition, has_others=bool(cases) or score is not None)
            self.is_open_ended |= goals.happiness == MAX
            if stated_outcomes(definition.goals) or (score is None and (goals.alive or not cases)):
                keeps_near = definition if problem.counts_drift else None
                self._objectives.append(ScenarioObjective(space, goals, effort, keeps_near))
        self._examples = ExamplesObjective(space, cases) if cases else None
        if self._examples is not None:
            self._objectives.append(self._examples)
        if isinstance(definition, Brain) and definition.goals.switches is not None and (cases or not score):
            self._objectives.append(ReplayObjective(space, cases, definition.goals.switches))
        self._function = None if score is None else FunctionObjective(space, score, call_work)
        if self._function is not None:
            self._objectives.append(self._function)
        if not self._objectives:
            raise UsageError(
                "this brain has no goal to tune for. Write examples under 'goals', give a CSV file or a "
                "trace with --examples, or name a game with --score or --gym; "
                "in Python, pass examples= or score=."
            )
        self.change_cost = CHANGE_COST if self._objectives == [self._examples] else 0.0
        self.can_guess = self._examples is not None
        alone = self._examples if len(self._objectives) == 1 else None
        self.can_fit = alone is not None and alone.is_sample(brain_of(definition))
        self.work = sum(objective.work for objective in self._objectives)
        move_costs = (each.move_cost for each in self._objectives)
        self.move_cost = min((cost for cost in move_costs if cost is not None), default=None)

    def __call__(self, task: EvaluateTask | GuessTask | FitTask | NoiseTask | MeasureTask) -> Any:
        if isinstance(task, GuessTask):
            assert self._examples is not None
            return self._examples.guess(*task)
        if isinstance(task, FitTask):
            assert self._examples is not None
            return self._examples.fit(*task)
        if isinstance(task, NoiseTask):
            return self._function is not None and self._function.shows_noise(*task)
        if isinstance(task, MeasureTask):
            definition = self.problem.definition if task.values is None else self.space.at(task.values)
            return [objective.measure(definition, task.trial) for objective in self._objectives]
        by_trial = []
        for trial in task.trials:
            by_objective = [objective.evaluate(task.candidates, trial) for objective in self._objectives]
            by_trial.append([combined_fitness(fitnesses) for fitnesses in zip(*by_objective, strict=True)])
        return list(zip(*by_trial, strict=True))

    def outcomes(self, before: Sequence[list[Any]], after: Sequence[list[Any]]) -> list[Outcome]:
        return [
            outcome
            for i, objective in enumerate(self._objectives)
            for outcome in objective.outcomes([part[i] for part in before], [part[i] for part in after])
        ]

    def side_effects(self, before: Sequence[list[Any]], after: Sequence[list[Any]]) -> list[Outcome]:
        """Return the figures of a scenario's runs that no goal mentions, and that have suffered."""
        first = self._objectives[0]
        if not isinstance(first, ScenarioObjective):
            return []
        return first.side_effects([part[0] for part in before], [part[0] for part in after])
