"""Share a search's batches among workers, keep the checkpoint, and report progress."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from volition.errors import FileError
from volition.files.syntax.disk import PathLike
from volition.tune.objective import Fitness, KnobValues, Trial, combined_fitness
from volition.tune.objectives.objective_set import EvaluateTask, ObjectiveSet
from volition.tune.parallel.workers import Workers
from volition.tune.result import Progress
from volition.tune.search.checkpoint import Checkpoint, digest_of, discard_checkpoint
from volition.tune.space import start_values

_TASK_WORK = 0.04
"""Seconds of work that repay a trip to a worker."""
_FEWEST_TASKS = 8
"""A batch of a noisy search is cut into at least so many, where it can be."""
_SAVE_EVERY = 5.0


class DivergedError(Exception):
    """The search asks for another batch than the checkpoint holds."""


@dataclass
class BatchRunner:
    """Call `use` first, and `close` last."""

    workers_for: Callable[[ObjectiveSet], Workers]
    checkpoint: Checkpoint
    path: PathLike | None
    """Where the checkpoint is saved."""
    progress: Callable[[Progress], object] | None
    cancel: threading.Event | None
    problem_digest: str
    """Stands for all that a fitness rests on, besides the candidates and the trials."""

    def __post_init__(self) -> None:
        self._workers: Workers | None = None
        self._saved_at = time.monotonic()
        self._warned_of_saving = False
        self._batches_done = self.candidates = 0
        self.spent, self.budget = 0.0, math.inf
        """Work, for the share of it that is done."""

    def use(self, objectives: ObjectiveSet) -> None:
        """Evaluate with these objectives from now on. The start of their space is the best so far."""
        self.close()
        self.objectives, self._workers = objectives, self.workers_for(objectives)
        self.best = start_values(objectives.space)
        self._best_definition: Any = None

    def close(self) -> None:
        """Drop whatever the workers are doing. More batches may follow."""
        if self._workers is not None:
            self._workers.close()

    def start_afresh(self, objectives: ObjectiveSet) -> None:
        """Forget the checkpoint's batches, and all that was found over them."""
        self.use(objectives)
        self.checkpoint.batches = []
        self._batches_done, self.candidates, self.spent = 0, 0, 0.0

    def set_best(self, values: KnobValues) -> None:
        if list(values) != self.best:
            self.best, self._best_definition = list(values), None
        paths = [knob.where for knob in self.objectives.space.knobs]
        if self._batches_done >= len(self.checkpoint.batches) and paths == list(self.checkpoint.before):
            self.checkpoint.best = dict(zip(paths, values, strict=True))

    def best_definition(self) -> Any:
        if self._best_definition is None:
            self._best_definition = self.objectives.space.at(self.best)
        return self._best_definition

    def each(self, tasks: Sequence[Any]) -> list[Any]:
        """Return the result of each task. The checkpoint holds none of these."""
        assert self._workers is not None
        return list(self._workers.each(tasks))

    def evaluate(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[list[Fitness]]:
        """Return fitnesses by candidate and trial: the checkpoint's while it has any, and then new ones.

        The parts of a thorough trial come as one.
        """
        checkpoint, is_noisy = self.checkpoint, trials[0].repeats is not None
        width = len(trials) if is_noisy else 1
        digest = digest_of(self.problem_digest, candidates, trials)
        if self._batches_done < len(checkpoint.batches):
            fitnesses = checkpoint.fitnesses(self._batches_done, digest)
            if fitnesses is None or len(fitnesses) != len(candidates) * width:
                raise DivergedError
        else:
            self.report()
            if time.monotonic() - self._saved_at > _SAVE_EVERY:
                self.save()
            table = self._evaluate_on_workers(candidates, trials, is_noisy)
            rows = table if is_noisy else [[combined_fitness(row, 1 / len(row))] for row in table]
            fitnesses = [fitness for row in rows for fitness in row]
            checkpoint.batches.append((digest, list(fitnesses)))
        self._batches_done += 1
        self.spent += sum(fitness.work for fitness in fitnesses)
        return [fitnesses[i : i + width] for i in range(0, len(fitnesses), width)]

    def report(self) -> None:
        """Tell the user of the progress, and raise `KeyboardInterrupt` if they have cancelled."""
        if self.progress is not None:
            self.progress(
                Progress(min(self.spent / self.budget, 1.0), self.candidates, self.best_definition())
            )
        if self.cancel is not None and self.cancel.is_set():
            raise KeyboardInterrupt

    def _evaluate_on_workers(
        self, candidates: Sequence[KnobValues], trials: Sequence[Trial], is_noisy: bool
    ) -> list[list[Fitness]]:
        """The tasks are the same however many workers there are, so the arithmetic is too."""
        if is_noisy:  # A candidate's trials stay together where they can, as it is compiled for each task.
            size, length = 1, math.ceil(len(trials) / math.ceil(_FEWEST_TASKS / len(candidates)))
        else:
            size = max(min(round(_TASK_WORK / self.objectives.work), math.ceil(len(candidates) / 2)), 1)
            length = 1
        places = [(i, j) for j in range(0, len(trials), length) for i in range(0, len(candidates), size)]
        tasks = [EvaluateTask(candidates[i : i + size], trials[j : j + length]) for i, j in places]
        table: list[list[Fitness]] = [[] for _ in candidates]
        for (first, _), rows in zip(places, self.each(tasks), strict=True):
            for i, row in enumerate(rows, start=first):
                table[i] += row
        return table

    def save(self) -> None:
        """Write the checkpoint. The first failure is logged as a warning, and none ends the search."""
        if self.path is not None and self._batches_done:
            try:
                self.checkpoint.write(self.path)
            except FileError as error:
                if not self._warned_of_saving:
                    logging.getLogger("volition").warning("%s Tuning needs it only to resume.", error)
                self._warned_of_saving = True
        self._saved_at = time.monotonic()

    def delete_checkpoint(self) -> None:
        if self.path is not None:
            discard_checkpoint(self.path)
