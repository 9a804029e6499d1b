"""The judges that a definition's goals call for, as one job that workers can do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from volition.check.cases import Case
from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain
from volition.model.goals import stated_outcomes
from volition.tune.judge import Judge, KnobValues, Mark, Trial
from volition.tune.knobs import Knob, with_values
from volition.tune.objectives.by_examples import ByExamples
from volition.tune.objectives.by_function import ByFunction
from volition.tune.objectives.by_replaying import ByReplaying
from volition.tune.objectives.by_running import ByRunning, goals_of
from volition.tune.objectives.gradient_fit import TOLL
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario


class Marking(NamedTuple):
    candidates: Sequence[KnobValues]
    trial: Trial


class Guessing(NamedTuple):
    seed: int
    part: int
    work: float


class Observing(NamedTuple):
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
        self._definition, self._knobs = definition, knobs
        self._judges: list[Judge] = []
        if isinstance(definition, Scenario):
            goals = goals_of(definition, others=bool(cases) or score is not None)
            if stated_outcomes(definition.goals) or (score is None and (goals.alive or not cases)):
                self._judges.append(ByRunning(definition, knobs, goals, effort))
        self._examples = ByExamples(definition, knobs, cases) if cases else None
        if self._examples is not None:
            self._judges.append(self._examples)
        if isinstance(definition, Brain) and definition.goals.switches is not None and (cases or not score):
            self._judges.append(ByReplaying(definition, knobs, cases, definition.goals.switches))
        if score is not None:
            self._judges.append(ByFunction(definition, knobs, score))
        if not self._judges:
            raise UsageError(
                "this brain has no goal to tune for. Write examples under 'goals', or give a CSV file or a "
                "trace with --examples; in Python, pass examples= or score=."
            )
        self.toll = TOLL if self._judges == [self._examples] else 0.0
        self.guesses = self._examples is not None
        self.work = sum(judge.work for judge in self._judges)
        thrifts = [judge.thrift for judge in self._judges if judge.thrift is not None]
        self.thrift = min(thrifts, default=None)

    def __call__(self, task: Marking | Guessing | Observing) -> Any:
        if isinstance(task, Guessing):
            assert self._examples is not None
            return self._examples.guess(*task)
        if isinstance(task, Observing):
            definition = with_values(self._definition, self._knobs, task.values)  # type: ignore[type-var]
            return [judge.observe(definition, task.seed, task.part) for judge in self._judges]
        by_judge = [judge.marks(*task) for judge in self._judges]
        return [together(marks) for marks in zip(*by_judge, strict=True)]

    def outcomes(self, before: Sequence[list[Any]], after: Sequence[list[Any]]) -> list[Outcome]:
        return [
            outcome
            for i, judge in enumerate(self._judges)
            for outcome in judge.outcomes([part[i] for part in before], [part[i] for part in after])
        ]


def together(marks: Sequence[Mark], share: float = 1.0) -> Mark:
    """Several marks of one candidate as one. Each loss counts by `share`."""
    losses, works, mets = zip(*marks, strict=True)
    return Mark(share * sum(losses), sum(works), all(mets))
