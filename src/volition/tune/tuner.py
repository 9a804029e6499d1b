"""`tune`: from a definition and its goals to a better one, with a report."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from volition.check.cases import ExampleSource, cases_of
from volition.errors import UsageError
from volition.faults import finite, whole_seed
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.model.goals import Goals
from volition.tune.judge import PARTS
from volition.tune.knobs import D, Knob, knobs_of, with_values
from volition.tune.objectives.objective_set import ObjectiveSet, Observing
from volition.tune.parallel.workers import workers_for
from volition.tune.picking import pick
from volition.tune.result import Move, Progress, Tuning
from volition.tune.search.checkpoint import Checkpoint, digest_of, read_checkpoint
from volition.tune.search.cma_search import Search
from volition.tune.search.search_runner import SearchRunner
from volition.world.definition.scenario import Scenario

KnobPatterns = str | Iterable[str]


def movable(definition: Brain | Scenario, *, lock: KnobPatterns = (), only: KnobPatterns = ()) -> list[Knob]:
    """The knobs that tuning would move. `lock` adds to the file's, and `only` replaces the file's."""
    if not isinstance(definition, (Brain, Scenario)):
        raise UsageError(
            f"this takes a Brain or a Scenario, not {definition!r}. `load` gives one from a file."
        )
    # An agent decides only when its action has finished, so a hold has no part in a scenario.
    damping = ("inertia", "hold") if isinstance(definition, Brain) else ("inertia",)
    given = Goals(lock=lock, only=only)  # type: ignore[arg-type]
    stated = [
        given,
        definition.goals,
        *([definition.brain.goals] if isinstance(definition, Scenario) else []),
    ]
    return pick(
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
    if finite(effort) is None or not 0 < effort <= 1e6:
        raise UsageError(f"effort must be a number above 0, not {effort!r}.")
    if isinstance(definition, Brain):
        check_bound(definition)
    cases, seed = cases_of(definition, examples), whole_seed(seed)
    panel = ObjectiveSet(definition, knobs, cases, score, effort)
    before = {knob.where: knob.value for knob in knobs}
    kept = (
        read_checkpoint(checkpoint, knobs) if checkpoint is not None and Path(checkpoint).exists() else None
    )
    kept = Checkpoint(
        seed=seed,
        effort=effort,
        before=before,
        best=before if kept is None else kept.best,
        batches=[] if kept is None else kept.batches,
    )

    with workers_for(panel, workers, cluster) as pool, threadpool_limits(1):
        subject = digest_of(
            _outline(definition), float(effort), [(case.wish, case.record.inputs) for case in cases]
        )
        tell = _teller(definition, knobs, progress)
        session = SearchRunner(
            knobs, panel, pool, kept, path=checkpoint, tell=tell, cancel=cancel, subject=subject
        )
        finished = session.run()
        best = session.search.best
        tasks = [
            Observing(each, seed, part) for each in (list(before.values()), best) for part in range(PARTS)
        ]
        try:
            seen = list(pool.each(tasks))
        except KeyboardInterrupt:  # The numbers are kept, though nothing is known of how they do.
            seen, finished = [], False
    if finished:
        session.forget()
    return Tuning(
        definition,
        with_values(definition, knobs, best),
        tuple(Move(k.where, k.value, v) for k, v in zip(knobs, best, strict=True) if v != k.value),
        tuple(panel.outcomes(seen[:PARTS], seen[PARTS:]) if seen else ()),
        session.search.candidates,
        interrupted=not finished,
    )


def _outline(definition: Brain | Scenario) -> str:
    """The definition as text that is the same in every process."""
    return re.sub(r" at 0x[0-9a-f]+", "", repr(definition))


def _teller(
    definition: D, knobs: Sequence[Knob], progress: Callable[[Progress], object] | None
) -> Callable[[Search], None]:
    last = ([knob.value for knob in knobs], definition)

    def tell(search: Search) -> None:
        nonlocal last
        if progress is not None:
            if search.best != last[0]:
                last = (search.best, with_values(definition, knobs, search.best))
            progress(Progress(search.done, search.candidates, last[1]))

    return tell
