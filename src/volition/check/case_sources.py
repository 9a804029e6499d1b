"""Turn examples, CSV files and traces into cases."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from volition.check.cases import Case
from volition.check.example_runs import run_steps
from volition.check.finding import join_names
from volition.check.offers_at_hand import OffersAtHand
from volition.decide.mind_state import FORCED
from volition.decide.target_identity import NO_ROW
from volition.errors import FileError, UsageError
from volition.faults import Faults, unknown
from volition.files.syntax.disk import read_start
from volition.files.trace_files import read_trace
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import game_inputs, named_inputs
from volition.model.example import Example, ExampleStep, whole_steps
from volition.model.example_checks import ExampleChecker
from volition.recording.gaps import unrecorded_memory
from volition.recording.record import (
    Record,
    grounds_of,
    record_of_values,
    unforced,
)
from volition.world.definition.scenario import Scenario, brain_of

ExampleSource = str | os.PathLike[str] | Example | Record
"""A path is that of a CSV file or of a trace."""


def cases_of(
    definition: Brain | Scenario, examples: ExampleSource | Iterable[ExampleSource] = ()
) -> list[Case]:
    """Return the cases of the definition's own examples, and then of those given.

    Each step is a case, in the state that it has when the steps before it choose as they should.
    """
    own = {"goals": definition.goals}
    if isinstance(definition, Scenario):
        own["brain.goals"] = definition.brain.goals
    cases = [
        case
        for key, goals in own.items()
        for i, example in enumerate(goals.examples)
        for case in cases_of_example(definition, f"{key}.examples[{i}]", example)
    ]
    several = isinstance(examples, Iterable) and not isinstance(examples, str)
    for i, source in enumerate(examples if several else [examples]):  # type: ignore[arg-type]
        if isinstance(source, (str, os.PathLike)):
            cases += _cases_in_file(definition, source)
        elif isinstance(source, Example):
            cases += cases_of_example(definition, source.place or f"examples[{i}]", source)
        elif isinstance(source, Record):
            cases += _cases_of_record(brain_of(definition), f"examples[{i}]", source)
        else:
            raise UsageError(
                f"examples are Examples, Records, or paths of CSV or trace files, not {source!r}."
            )
    return cases


def _cases_in_file(definition: Brain | Scenario, path: str | os.PathLike[str]) -> list[Case]:
    from volition.files.csv.read_examples import read_examples

    brain = brain_of(definition)
    if Path(path).suffix.lower() == ".jsonl" or read_start(path).lstrip().startswith("{"):
        records = enumerate(read_trace(path), start=1)
        cases = [
            case for i, each in records for case in _cases_of_record(brain, f"{os.fspath(path)}:{i}", each)
        ]
        wanted = [name for name, each in game_inputs(brain).items() if not each.lists]
        recorded = {name for case in cases for name in grounds_of(case.record).own.inputs}
        if cases and wanted and recorded.isdisjoint(wanted):
            raise FileError.at(path, f"this trace holds none of the brain's inputs, such as {wanted[0]!r}.")
    else:
        cases = [
            case
            for each in read_examples(path, brain)
            for case in cases_of_example(definition, each.place, each)
        ]
    if not cases:
        raise FileError.at(path, "this file holds no example.")
    return cases


def cases_of_example(definition: Brain | Scenario, where: str, example: Example) -> list[Case]:
    """Return a case for each step of an example. `where` is its place, for messages."""
    brain = brain_of(definition)
    faults = Faults()
    ExampleChecker(faults, named_inputs(brain), brain.params, brain.actions).check((where,), example)
    faults.raise_any()
    if not example.steps:
        return [_case_of_step(definition, where, next(whole_steps(example)))._replace(name=example.name)]
    steps = [
        _case_of_step(definition, where, _with_ids(step))._replace(name=example.name, step=number)
        for number, step in enumerate(whole_steps(example), start=1)
    ]
    return [case for case, _ in run_steps(steps, brain)]


def _with_ids(step: ExampleStep) -> ExampleStep:
    """Give each target that has no id one from its list and place, by which the next step knows it again."""
    lists = {
        name: [{**each, "id": each.get("id") or f"{name}#{row}"} for row, each in enumerate(targets)]
        for name, targets in step.when.items()
        if isinstance(targets, tuple)
    }
    return replace(step, when={**step.when, **lists})


def _case_of_step(definition: Brain | Scenario, where: str, step: ExampleStep) -> Case:
    brain, values, now = brain_of(definition), dict(step.when), step.at or 0.0
    if isinstance(definition, Scenario):  # The other needs are as they start, and every item is at hand.
        values = OffersAtHand(definition).context(values, now)
    ids = [each.get("id") for rows in values.values() if isinstance(rows, (list, tuple)) for each in rows]
    for mate in step.team or ():
        if "target" in mate and mate["target"] not in ids and isinstance(definition, Scenario):
            raise UsageError(f"{where}: team: {unknown('target', mate['target'], filter(None, ids))}")
    row = NO_ROW
    if step.target is not None:
        ids = [each.get("id") for each in values[brain.actions[step.action].targets or ""]]
        if step.target not in ids:
            raise UsageError(f"{where}: {unknown(f'target of {step.action!r}', step.target, ids)}")
        row = ids.index(step.target)
    return Case(
        where,
        record_of_values(brain, values, now, step.team or ()),
        step.action or None,
        step.target,
        row,
        avoid=step.avoid is not None,
        values=values,
        then=step.then,
        expects=bool(step.action),
    )


def _cases_of_record(brain: Brain, where: str, record: Record) -> Iterator[Case]:
    """Yield a record's case, unless it timed out. A forced action is one for the brain to choose unforced."""
    action, target, *_ = record.choice
    if record.choice.timed_out:
        return
    if lacked := unrecorded_memory(grounds_of(record), brain):
        raise UsageError(
            f"{where}: this trace lacks {join_names(lacked)}, which the brain reads, so its decisions "
            "cannot be judged. Record it again with this brain."
        )
    if action is not None and action not in brain.actions:
        raise UsageError(f"{where}: {unknown('action', action, brain.actions)}")
    forced = grounds_of(record).state.manner == FORCED
    record = unforced(record)
    if target is None or brain.actions[action or ""].targets is None:
        yield Case(where, record, action, recorded=not forced)
    else:
        label = f"#{target.row}" if target.id is None else str(target.id)
        yield Case(where, record, action, label, target.row, recorded=not forced)
