"""`tune`: from a definition and its goals to a better one, with a report."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from volition import limits
from volition.check.case_sources import ExampleSource, cases_of
from volition.errors import FileError, UsageError
from volition.faults import finite, whole_seed
from volition.files.syntax.disk import PathLike
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.tune.growth.growing_space import GrowingSpace, growing_space
from volition.tune.growth.grown_space import GrownSpace
from volition.tune.growth.sites import GROWN
from volition.tune.growth.steps import GROWTH_SHARE, Grower
from volition.tune.knob_selection import KnobPatterns, damping_kinds, knob_names, select_knobs
from volition.tune.knobs import D, Knob, knobs_of
from volition.tune.objective import KnobValues
from volition.tune.objectives.objective_set import ObjectiveSet, Problem
from volition.tune.objectives.score_calls import ScoreFunction
from volition.tune.parallel.workers import workers_for
from volition.tune.reporting.blockers import with_blockers
from volition.tune.reporting.verdict import judged
from volition.tune.result import ConsiderationChange, Move, Progress, Tuning
from volition.tune.search.batch_runner import BatchRunner, DivergedError
from volition.tune.search.checkpoint import Checkpoint, digest_of, read_checkpoint
from volition.tune.search.searcher import BUDGET, Searcher
from volition.tune.space import NumberSpace, start_values
from volition.world.definition.scenario import Scenario


def movable(
    definition: Brain | Scenario,
    *,
    lock: KnobPatterns = (),
    only: KnobPatterns = (),
    unlock: KnobPatterns = (),
) -> list[Knob]:
    """Return the knobs that tuning would move.

    `lock` adds to the file's, and `only` replaces the file's. `unlock` adds to what moves anyway.
    """
    return _selected(definition, (), lock, only, unlock)


def growable(
    definition: Brain | Scenario,
    *,
    examples: ExampleSource | Iterable[ExampleSource] = (),
    lock: KnobPatterns = (),
    only: KnobPatterns = (),
    unlock: KnobPatterns = (),
) -> GrowingSpace:
    """Return the knobs that growing would move, and the sites at which it could add or reshape a curve."""
    select = partial(_selected, definition, lock=lock, only=only, unlock=unlock)
    return growing_space(definition, select, cases_of(definition, examples))


def _selected(
    definition: Brain | Scenario,
    more: Sequence[Knob],
    lock: KnobPatterns,
    only: KnobPatterns,
    unlock: KnobPatterns,
) -> list[Knob]:
    """Return those that may move, of the definition's knobs and `more`."""
    _check_kind(definition)
    names = knob_names(definition, lock, only, unlock)
    return select_knobs([*knobs_of(definition), *more], names, also=damping_kinds(definition))


def _check_kind(definition: object) -> None:
    if not isinstance(definition, (Brain, Scenario)):
        raise UsageError(
            f"this takes a Brain or a Scenario, not {definition!r}. `load` gives one from a file."
        )


def tune(
    definition: D,
    *,
    examples: ExampleSource | Iterable[ExampleSource] = (),
    score: Callable[..., float] | None = None,
    lock: KnobPatterns = (),
    only: KnobPatterns = (),
    unlock: KnobPatterns = (),
    seed: int = 0,
    effort: float = 1.0,
    workers: int | None = None,
    cluster: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    grow: bool = False,
    calls: int | None = None,
    timeout: float | None = limits.SCORE_SECONDS,
) -> Tuning[D]:
    """Find numbers that meet the definition's goals, more `examples`, or your own `score`.

    With `grow`, considerations may also be added, removed and reshaped. `unlock` names more numbers to
    move, such as the limits in `flee.requires`.

    `score` takes a candidate, and may also take a seed; higher is better. It gets about so many `calls`, each
    of at most `timeout` seconds. A result that is no better on fresh runs is not taken.

    Ctrl-C or `cancel` ends the search with the best so far. With a `checkpoint` file, it can then go on where
    it stopped. An error that ends the search has the best so far as its attribute `tuning`.
    """
    _check_kind(definition)
    if finite(effort) is None or not 0 < effort <= limits.TUNING_EFFORT:
        raise UsageError(f"effort must be a number above 0, up to {limits.TUNING_EFFORT:,}, not {effort!r}.")
    if isinstance(definition, Brain):
        check_bound(definition)
    cases = cases_of(definition, examples)
    seed = whole_seed(seed)
    select = partial(_selected, definition, lock=lock, only=only, unlock=unlock)
    space = growing_space(definition, select, cases) if grow else NumberSpace(definition, select(()))
    if not space.knobs:
        raise UsageError("there is no number to tune: `lock` and `only`, here and in the file, leave none.")
    function = None if score is None else ScoreFunction(score, timeout)
    problem = Problem(
        definition, cases, function, effort, _call_work(calls, effort * (GROWTH_SHARE if grow else 1))
    )
    objectives = ObjectiveSet(problem, space)
    runner = BatchRunner(
        partial(workers_for, count=workers, cluster=cluster),
        _opened_checkpoint(checkpoint, space.knobs, seed, effort),
        checkpoint,
        progress,
        cancel,
        _digest_of(problem),
    )
    with closing(runner), threadpool_limits(1):
        tuning = _run(runner, objectives)
    return with_blockers(tuning, cases, space.knobs, knob_names(definition, lock, only, unlock))


def _run(runner: BatchRunner, objectives: ObjectiveSet) -> Tuning[Any]:
    """Search and judge. Whatever stops that, the checkpoint is saved and the best so far is kept."""
    runner.use(objectives)
    searcher, interrupted = Searcher(runner), False
    try:
        try:
            try:
                _search(searcher, objectives)
            except DivergedError:
                earlier_best = runner.checkpoint.best_of(objectives.space.knobs)
                runner.start_afresh(objectives)
                searcher = Searcher(runner)
                _search(searcher, objectives, [earlier_best])
        except KeyboardInterrupt:
            runner.close()
            interrupted = True
        finally:
            runner.save()
        tuning = judged(_best_so_far(runner, interrupted), runner, searcher.report_trials())
    except KeyboardInterrupt:  # The numbers are kept, though nothing is known of how they do.
        return _best_so_far(runner, interrupted=True)
    except Exception as error:
        vars(error)["tuning"] = _best_so_far(runner, interrupted=True)
        raise
    if not interrupted:
        runner.delete_checkpoint()
    return tuning


def _search(searcher: Searcher, objectives: ObjectiveSet, earlier_best: Sequence[KnobValues] = ()) -> None:
    if isinstance(objectives.space, GrowingSpace):
        Grower(searcher, objectives.space, removes_own=objectives.is_open_ended).run(earlier_best)
    else:
        searcher.tune(earlier_best)


def _best_so_far(runner: BatchRunner, interrupted: bool) -> Tuning[Any]:
    """Return the result, with no outcomes."""
    before, after = runner.objectives.problem.definition, runner.best_definition()
    space, values, changes = runner.objectives.space, runner.best, list[ConsiderationChange]()
    if isinstance(space, GrowingSpace) and after is not before:
        space = space.grown(values)
        values = start_values(space)
    if isinstance(space, GrownSpace):
        changes, moves = space.changes_and_moves(values)
    else:
        moves = [Move(k.where, k.value, v) for k, v in zip(space.knobs, values, strict=True) if v != k.value]
    return Tuning(before, after, tuple(moves), (), runner.candidates, interrupted, tuple(changes))


def _call_work(calls: int | None, effort: float) -> float | None:
    if calls is not None and (not isinstance(calls, int) or not 1 <= calls <= limits.SCORE_CALLS):
        raise UsageError(f"calls must be a whole number from 1 to {limits.SCORE_CALLS:,}, not {calls!r}.")
    return None if calls is None else BUDGET * effort / calls


def _opened_checkpoint(path: PathLike | None, knobs: Sequence[Knob], seed: int, effort: float) -> Checkpoint:
    before = {knob.where: knob.value for knob in knobs}
    state = Checkpoint(seed=seed, effort=effort, before=before, best=before)
    if path is not None and Path(path).exists():
        saved = read_checkpoint(path, knobs)
        if any(f".{GROWN}." in where and where not in before for where in saved.before) and not any(
            GROWN in k.path for k in knobs
        ):
            raise FileError.at(
                path, "this checkpoint is of a brain that was growing. Go on with grow, or remove it."
            )
        state.best, state.batches = saved.best, saved.batches
    return state


def _digest_of(problem: Problem) -> str:
    wanted = [(case.wanted_text, case.record.inputs) for case in problem.cases]
    game = [problem.score.name, problem.call_work] if problem.score and problem.score.takes_seed else []
    loss = ["with drift"] if problem.counts_drift else []
    return digest_of(_stable_repr(problem.definition), float(problem.effort), wanted, *game, *loss)


def _stable_repr(definition: Brain | Scenario) -> str:
    """Return the definition as text that is the same in every process."""
    return re.sub(r" at 0x[0-9a-f]+", "", repr(definition))
