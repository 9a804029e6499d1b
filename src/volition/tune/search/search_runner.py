"""One search at work: it shares batches among workers, keeps the checkpoint, and reports progress."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from volition.files.syntax.disk import PathLike
from volition.tune.judge import PARTS, KnobValues, Mark, Trial
from volition.tune.knobs import Knob
from volition.tune.objectives.objective_set import Guessing, Marking, ObjectiveSet, together
from volition.tune.parallel.workers import Workers
from volition.tune.search.checkpoint import Checkpoint, digest_of
from volition.tune.search.cma_search import Search

_BUDGET = 80.0
"""Seconds of work on one core, at an effort of 1."""
_GUESS = 5.0
"""And for each first guess."""
_FEWEST, _MOST_A_KNOB = 300, 400
"""Candidates, at an effort of 1."""
_TASK = 0.04
"""Seconds of work that repay a trip to a worker."""
_SAVE_EVERY = 5.0


class _DivergedError(Exception):
    """The search asks for another batch than the checkpoint holds."""


class SearchRunner:
    def __init__(
        self,
        knobs: Sequence[Knob],
        panel: ObjectiveSet,
        workers: Workers,
        checkpoint: Checkpoint,
        *,
        path: PathLike | None,
        tell: Callable[[Search], object],
        cancel: threading.Event | None,
        subject: str,
    ) -> None:
        """`subject` stands for all that the marks rest on, besides the candidates and the trials."""
        self._knobs, self._panel, self._workers, self._checkpoint = knobs, panel, workers, checkpoint
        self._path, self._tell, self._cancel, self._subject = path, tell, cancel, subject
        self._batches, self._saved_at = 0, time.monotonic()
        self.search = self._new_search()

    def run(self) -> bool:
        """Search to the end, or until Ctrl-C or `cancel`, which give False."""
        try:
            try:
                self.search.run(self._guesses())
            except _DivergedError:
                start = self._checkpoint.best_of(self._knobs)
                self._checkpoint.batches, self._batches = [], 0
                self.search = self._new_search()
                self.search.run([start, *self._guesses()])
        except BaseException as error:
            self._workers.close()
            if self._batches:
                self._save()
            if isinstance(error, KeyboardInterrupt):
                return False
            raise
        self._save()
        return True

    def forget(self) -> None:
        if self._path is not None:
            with suppress(OSError):
                Path(self._path).unlink()

    def _guesses(self) -> list[KnobValues]:
        kept = self._checkpoint
        if not self._panel.guesses:
            return []
        self._tell(self.search)
        return list(self._workers.each([Guessing(kept.seed, i, _GUESS * kept.effort) for i in range(PARTS)]))

    def _new_search(self) -> Search:
        work, kept = self._panel.work, self._checkpoint
        most = _MOST_A_KNOB * len(self._knobs) / (3 if self._panel.guesses else 1)
        usual = max(min(_BUDGET, work * most), work * _FEWEST)
        budget = usual * kept.effort
        return Search(
            self._knobs,
            self._mark,
            seed=kept.seed,
            budget=budget,
            work=work,
            thrift=self._panel.thrift,
            toll=self._panel.toll,
        )

    def _mark(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[Mark]:
        digest, kept = digest_of(self._subject, candidates, trials), self._checkpoint
        if self._batches < len(kept.batches):
            if (marks := kept.marks(self._batches, digest)) is None or len(marks) != len(candidates):
                raise _DivergedError
        else:
            self._tell(self.search)
            if self._cancel is not None and self._cancel.is_set():
                raise KeyboardInterrupt
            if time.monotonic() - self._saved_at > _SAVE_EVERY:
                self._save()
            marks = self._work_out(candidates, trials)
            kept.batches.append((digest, list(marks)))
        self._batches += 1
        return marks

    def _work_out(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[Mark]:
        """The tasks are the same however many workers there are, so the arithmetic is too."""
        size = max(min(round(_TASK / self._panel.work), math.ceil(len(candidates) / 2)), 1)
        groups = [candidates[i : i + size] for i in range(0, len(candidates), size)]
        done = self._workers.each([Marking(group, trial) for trial in trials for group in groups])
        marks = [mark for group in done for mark in group]
        return [together(marks[i :: len(candidates)], 1 / len(trials)) for i in range(len(candidates))]

    def _save(self) -> None:
        if self._path is not None:
            if self._batches >= len(self._checkpoint.batches):
                self._checkpoint.best = dict(zip(self._checkpoint.before, self.search.best, strict=False))
            self._checkpoint.write(self._path)
        self._saved_at = time.monotonic()
