"""One search at work: it shares batches among workers, keeps the checkpoint, and reports progress."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from volition.files.syntax.disk import PathLike
from volition.tune.knobs import Knob
from volition.tune.objective import PARTS, Fitness, KnobValues, Trial
from volition.tune.objectives.objective_set import EvaluateTask, GuessTask, ObjectiveSet, combined_fitness
from volition.tune.parallel.workers import Workers
from volition.tune.search.checkpoint import Checkpoint, digest_of
from volition.tune.search.cma_search import CmaSearch

_BUDGET = 80.0
"""Seconds of work on one core, at an effort of 1."""
_GUESS_BUDGET = 5.0
"""And for each first guess."""
_FEWEST_CANDIDATES, _CANDIDATES_PER_KNOB = 300, 400
"""Candidates, at an effort of 1."""
_TASK_WORK = 0.04
"""Seconds of work that repay a trip to a worker."""
_SAVE_EVERY = 5.0


class _DivergedError(Exception):
    """The search asks for another batch than the checkpoint holds."""


@dataclass
class SearchRunner:
    knobs: Sequence[Knob]
    objectives: ObjectiveSet
    workers: Workers
    checkpoint: Checkpoint
    path: PathLike | None
    """Where the checkpoint is saved."""
    report: Callable[[CmaSearch], object]
    cancel: threading.Event | None
    problem_digest: str
    """Stands for all that a fitness rests on, besides the candidates and the trials."""

    def __post_init__(self) -> None:
        self._batches_done = 0
        self._saved_at = time.monotonic()
        self.search = self._new_search()

    def run(self) -> bool:
        """Search, and return True at the end, or False after Ctrl-C or `cancel`."""
        try:
            try:
                self.search.run(self._guesses())
            except _DivergedError:
                start = self.checkpoint.best_of(self.knobs)
                self.checkpoint.batches, self._batches_done = [], 0
                self.search = self._new_search()
                self.search.run([start, *self._guesses()])
        except BaseException as error:
            self.workers.close()
            if self._batches_done:
                self._save()
            if isinstance(error, KeyboardInterrupt):
                return False
            raise
        self._save()
        return True

    def delete_checkpoint(self) -> None:
        if self.path is not None:
            with suppress(OSError):
                Path(self.path).unlink()

    def _guesses(self) -> list[KnobValues]:
        if not self.objectives.can_guess:
            return []
        self.report(self.search)
        work = _GUESS_BUDGET * self.checkpoint.effort
        return list(self.workers.each([GuessTask(self.checkpoint.seed, i, work) for i in range(PARTS)]))

    def _new_search(self) -> CmaSearch:
        work = self.objectives.work
        most = _CANDIDATES_PER_KNOB * len(self.knobs) / (3 if self.objectives.can_guess else 1)
        usual = max(min(_BUDGET, work * most), work * _FEWEST_CANDIDATES)
        return CmaSearch(
            self.knobs,
            self._evaluate,
            seed=self.checkpoint.seed,
            budget=usual * self.checkpoint.effort,
            work=work,
            move_cost=self.objectives.move_cost,
            change_cost=self.objectives.change_cost,
        )

    def _evaluate(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[Fitness]:
        """Return the checkpoint's fitnesses while it has any left, and after that new ones."""
        checkpoint = self.checkpoint
        digest = digest_of(self.problem_digest, candidates, trials)
        if self._batches_done < len(checkpoint.batches):
            fitnesses = checkpoint.fitnesses(self._batches_done, digest)
            if fitnesses is None or len(fitnesses) != len(candidates):
                raise _DivergedError
        else:
            self.report(self.search)
            if self.cancel is not None and self.cancel.is_set():
                raise KeyboardInterrupt
            if time.monotonic() - self._saved_at > _SAVE_EVERY:
                self._save()
            fitnesses = self._evaluate_on_workers(candidates, trials)
            checkpoint.batches.append((digest, list(fitnesses)))
        self._batches_done += 1
        return fitnesses

    def _evaluate_on_workers(
        self, candidates: Sequence[KnobValues], trials: Sequence[Trial]
    ) -> list[Fitness]:
        """The tasks are the same however many workers there are, so the arithmetic is too."""
        size = max(min(round(_TASK_WORK / self.objectives.work), math.ceil(len(candidates) / 2)), 1)
        groups = [candidates[i : i + size] for i in range(0, len(candidates), size)]
        done = self.workers.each([EvaluateTask(group, trial) for trial in trials for group in groups])
        fitnesses = [fitness for group in done for fitness in group]
        return [
            combined_fitness(fitnesses[i :: len(candidates)], 1 / len(trials)) for i in range(len(candidates))
        ]

    def _save(self) -> None:
        if self.path is not None:
            if self._batches_done >= len(self.checkpoint.batches):
                self.checkpoint.best = dict(zip(self.checkpoint.before, self.search.best, strict=False))
            self.checkpoint.write(self.path)
        self._saved_at = time.monotonic()
