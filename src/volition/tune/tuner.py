"""`tune`: from a definition and its goals to a better one, with a report."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from volition import limits
from volition.check.case_sources import ExampleSource, cases_of
from volition.errors import UsageError
from volition.faults import finite, whole_seed
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.model.goals import Goals
from volition.tune.knob_selection import select_knobs
from volition.tune.knobs import D, Knob, knobs_of, with_values
from volition.tune.objective import PARTS
from volition.tune.objectives.objective_set import MeasureTask, ObjectiveSet
from volition.tune.parallel.workers import workers_for
from volition.tune.result import Move, Progress, Tuning
from volition.tune.search.checkpoint import Checkpoint, digest_of, read_checkpoint
from volition.tune.search.cma_search import CmaSearch
from volition.tune.search.search_runner import SearchRunner
from volition.world.definition.scenario import Scenario

KnobPatterns = str | Iterable[str]


def movable(definition: Brain | Scenario, *, lock: KnobPatterns = (), only: KnobPatterns = ()) -> list[Knob]:
    """Return the knobs that tuning would move. `lock` adds to the file's, and `only` replaces the file's."""
    if not isinstance(definition, (Brain, Scenario)):
        raise UsageError(
            f"this takes a Brain or a Scenario, not {definition!r}. `load` gives one from a file."
        )
    # An agent decides only when its action has finished, so a hold has no part in a scenario.
    damping = ("inertia", "hold") if isinstance(definition, Brain) else ("inertia",)
    given = Goals(lock=lock, only=only)  # type: ignore[arg-type]
    stated = [given, definition.goals]
    if isinstance(definition, Scenario):
        stated.append(definition.brain.goals)
    return select_knobs(
        knobs_of(definition),
        lock=[name for goals in stated for name in goals.lock],
        only=next((goals.only for goals in stated if goals.only), ()),
        also=() if definition.goals.switches is None else damping,
    )


def tune(
    definition: D,
    *,
    examples: ExampleSource | Iterable[ExampleSource] = (),
    score: Callable[..., float] | None = None,
    lock: KnobPatterns = (),
    only: KnobPatterns = (),
    seed: int = 0,
    effort: float = 1.0,
    workers: int | None = None,
    cluster: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
) -> Tuning[D]:
    """Find numbers that meet the definition's goals, more `examples`, or your own `score`.

    `score` takes a candidate, and may also take a seed; higher is better. Ctrl-C or `cancel` ends the
    search with the best so far. With a `checkpoint` file, it can then go on where it stopped.
    """
    knobs = movable(definition, lock=lock, only=only)
    if not knobs:
        raise UsageError("there is no number to tune: `lock` and `only`, here and in the file, leave none.")
    if finite(effort) is None or not 0 < effort <= limits.TUNING_EFFORT:
        raise UsageError(f"effort must be a number above 0, up to {limits.TUNING_EFFORT:,}, not {effort!r}.")
    if isinstance(definition, Brain):
        check_bound(definition)
    cases = cases_of(definition, examples)
    seed = whole_seed(seed)
    objectives = ObjectiveSet(definition, knobs, cases, score, effort)
    before = {knob.where: knob.value for knob in knobs}
    state = Checkpoint(seed=seed, effort=effort, before=before, best=before)
    if checkpoint is not None and Path(checkpoint).exists():
        saved = read_checkpoint(checkpoint, knobs)
        state.best, state.batches = saved.best, saved.batches

    with workers_for(objectives, workers, cluster) as pool, threadpool_limits(1):
        wanted = [(case.wanted_text, case.record.inputs) for case in cases]
        problem_digest = digest_of(_stable_repr(definition), float(effort), wanted)
        report = _progress_reporter(definition, knobs, progress)
        runner = SearchRunner(knobs, objectives, pool, state, checkpoint, report, cancel, problem_digest)
        finished = runner.run()
        best = runner.search.best
        start = [knob.value for knob in knobs]
        tasks = [MeasureTask(values, seed, part) for values in (start, best) for part in range(PARTS)]
        try:
            measured = list(pool.each(tasks))
        except KeyboardInterrupt:  # The numbers are kept, though nothing is known of how they do.
            measured, finished = [], False
    if finished:
        runner.delete_checkpoint()
    return Tuning(
        definition,
        with_values(definition, knobs, best),
        tuple(Move(k.where, k.value, v) for k, v in zip(knobs, best, strict=True) if v != k.value),
        tuple(objectives.outcomes(measured[:PARTS], measured[PARTS:]) if measured else ()),
        runner.search.candidates,
        interrupted=not finished,
    )


def _stable_repr(definition: Brain | Scenario) -> str:
    """Return the definition as text that is the same in every process."""
    return re.sub(r" at 0x[0-9a-f]+", "", repr(definition))


def _progress_reporter(
    definition: D, knobs: Sequence[Knob], progress: Callable[[Progress], object] | None
) -> Callable[[CmaSearch], None]:
    best_values = [knob.value for knob in knobs]
    best = definition

    def report(search: CmaSearch) -> None:
        nonlocal best_values, best
        if progress is not None:
            if search.best != best_values:
                best_values = search.best
                best = with_values(definition, knobs, best_values)
            progress(Progress(search.done, search.candidates, best))

    return report
