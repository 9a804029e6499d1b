"""The objectives that a definition's goals call for, as one job that workers can do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from volition.check.cases import Case
from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain
from volition.model.goals import stated_outcomes
from volition.tune.knobs import Knob, with_values
from volition.tune.objective import Fitness, KnobValues, Objective, Trial
from volition.tune.objectives.by_examples import ExamplesObjective
from volition.tune.objectives.by_function import FunctionObjective
from volition.tune.objectives.by_replaying import ReplayObjective
from volition.tune.objectives.by_running import ScenarioObjective, effective_goals
from volition.tune.objectives.gradient_fit import CHANGE_COST
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario


class EvaluateTask(NamedTuple):
    candidates: Sequence[KnobValues]
    trial: Trial


class GuessTask(NamedTuple):
    seed: int
    part: int
    work: float


class MeasureTask(NamedTuple):
    values: KnobValues
    seed: int
    part: int


class ObjectiveSet:
    """Losses add up. A user's function stands in for the default goal, and joins any that are stated."""

    def __init__(
        self,
        definition: Brain | Scenario,
        knobs: Sequence[Knob],
        cases: Sequence[Case],
        score: Callable[..., float] | None,
        effort: float,
    ) -> None:
        self._definition = definition
        self._knobs = knobs
        self._objectives: list[Objective] = []
        if isinstance(definition, Scenario):
            goals = effective_goals(definition, has_others=bool(cases) or score is not None)
            if stated_outcomes(definition.goals) or (score is None and (goals.alive or not cases)):
                self._objectives.append(ScenarioObjective(definition, knobs, goals, effort))
        self._examples = ExamplesObjective(definition, knobs, cases) if cases else None
        if self._examples is not None:
            self._objectives.append(self._examples)
        if isinstance(definition, Brain) and definition.goals.switches is not None and (cases or not score):
            self._objectives.append(ReplayObjective(definition, knobs, cases, definition.goals.switches))
        if score is not None:
            self._objectives.append(FunctionObjective(definition, knobs, score))
        if not self._objectives:
            raise UsageError(
                "this brain has no goal to tune for. Write examples under 'goals', or give a CSV file or a "
                "trace with --examples; in Python, pass examples= or score=."
            )
        self.change_cost = CHANGE_COST if self._objectives == [self._examples] else 0.0
        self.can_guess = self._examples is not None
        self.work = sum(objective.work for objective in self._objectives)
        move_costs = (each.move_cost for each in self._objectives)
        self.move_cost = min((cost for cost in move_costs if cost is not None), default=None)

    def __call__(self, task: EvaluateTask | GuessTask | MeasureTask) -> Any:
        if isinstance(task, GuessTask):
            assert self._examples is not None
            return self._examples.guess(*task)
        if isinstance(task, MeasureTask):
            definition = with_values(self._definition, self._knobs, task.values)  # type: ignore[type-var]
            return [objective.measure(definition, task.seed, task.part) for objective in self._objectives]
        by_objective = [objective.evaluate(*task) for objective in self._objectives]
        return [combined_fitness(fitnesses) for fitnesses in zip(*by_objective, strict=True)]

    def outcomes(self, before: Sequence[list[Any]], after: Sequence[list[Any]]) -> list[Outcome]:
        return [
            outcome
            for i, objective in enumerate(self._objectives)
            for outcome in objective.outcomes([part[i] for part in before], [part[i] for part in after])
        ]


def combined_fitness(fitnesses: Sequence[Fitness], share: float = 1.0) -> Fitness:
    """Return several fitnesses of one candidate as one. Each loss counts by `share`."""
    losses, works, mets = zip(*fitnesses, strict=True)
    return Fitness(share * sum(losses), sum(works), all(mets))
