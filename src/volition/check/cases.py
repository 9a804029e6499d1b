"""Written examples and recorded play in one form: a recorded situation, and the choice wanted in it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from volition.decide.mind_state import FORCED
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.errors import FileError, UsageError
from volition.explain.trace import Trace, explain
from volition.faults import Faults, unknown
from volition.files.syntax.disk import read_start
from volition.files.trace_files import read_trace
from volition.mind.brain_and_mind import Brain
from volition.model.goals import Example, check_example
from volition.recording.record import Record, grounds_of, record_of_values, situation_of, with_grounds
from volition.world.definition.scenario import Scenario, brain_of
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs

ExampleSource = str | os.PathLike[str] | Example | Record
"""A path is that of a CSV file or of a trace."""


class Case(NamedTuple):
    where: str
    record: Record
    action: str | None
    """None for a recorded decision that chose nothing."""
    target: str | None = None
    row: int = NO_ROW
    """The wanted target's position in its list; `NO_ROW` when any will do."""
    avoid: bool = False
    recorded: bool = False
    """A mind made this choice by its scores."""
    values: Mapping[str, Any] | None = None
    """What a written example gives, by name. None for a recorded decision."""

    @property
    def wanted_text(self) -> str:
        target = "" if self.target is None else f" [{self.target}]"
        return f"{'avoid' if self.avoid else 'choose'} {self.action or 'nothing'}{target}"

    def situation(self, brain: Brain) -> Situation:
        """Return its situation for this brain. Only a recorded choice is drawn; any other must score best."""
        found = situation_of(self.record, brain)
        return found if self.recorded else found._replace(options=found.options._replace(select="best"))

    def trace(self, brain: Brain) -> Trace:
        return explain(self.situation(brain))

    def accepts(self, action: str | None, row: int) -> bool:
        """Whether choosing this candidate meets the case."""
        return (action == self.action and self.row in (NO_ROW, row)) != self.avoid

    def holds(self, trace: Trace) -> bool:
        """Whether the traced decision meets the case."""
        return self.accepts(trace.choice.action, NO_ROW if trace.chosen is None else trace.chosen.row)


def cases_of(
    definition: Brain | Scenario, examples: ExampleSource | Iterable[ExampleSource] = ()
) -> list[Case]:
    """Return the cases of the definition's own examples, and then of those given."""
    own = {"goals": definition.goals}
    if isinstance(definition, Scenario):
        own["brain.goals"] = definition.brain.goals
    cases = [
        _case_of_example(definition, f"{key}.examples[{i}]", example)
        for key, goals in own.items()
        for i, example in enumerate(goals.examples)
    ]
    several = isinstance(examples, Iterable) and not isinstance(examples, str)
    for i, source in enumerate(examples if several else [examples]):  # type: ignore[arg-type]
        if isinstance(source, (str, os.PathLike)):
            cases += _cases_in_file(definition, source)
        elif isinstance(source, Example):
            cases.append(_case_of_example(definition, source.place or f"examples[{i}]", source))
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
        wanted = [name for name, each in brain.inputs.items() if not each.lists]
        recorded = {name for case in cases for name in grounds_of(case.record).own.inputs}
        if cases and wanted and recorded.isdisjoint(wanted):
            raise FileError.at(path, f"this trace holds none of the brain's inputs, such as {wanted[0]!r}.")
    else:
        cases = [_case_of_example(definition, each.place, each) for each in read_examples(path, brain)]
    if not cases:
        raise FileError.at(path, "this file holds no example.")
    return cases


def _case_of_example(definition: Brain | Scenario, where: str, example: Example) -> Case:
    brain = brain_of(definition)
    faults = Faults()
    check_example(faults, (where,), example, brain.inputs, brain.params, brain.actions)
    faults.raise_any()
    values = dict(example.when)
    if isinstance(definition, Scenario):  # The other needs are as they start, and every item is at hand.
        params = {name: each for name, each in values.items() if name in brain.params and each is not None}
        values = Market(definition).context(Needs(definition), 0.0, params=params) | values
    row = NO_ROW
    if example.target is not None:
        ids = [each.get("id") for each in values[brain.actions[example.action].targets or ""]]
        if example.target not in ids:
            raise UsageError(f"{where}: {unknown(f'target of {example.action!r}', example.target, ids)}")
        row = ids.index(example.target)
    record = record_of_values(brain, values)
    return Case(
        where, record, example.action, example.target, row, avoid=example.choose is None, values=values
    )


def _cases_of_record(brain: Brain, where: str, record: Record) -> Iterator[Case]:
    """Yield a record's case, unless it timed out. A forced action is one for the brain to choose unforced."""
    action, target, *_ = record.choice
    state = grounds_of(record).state
    if record.choice.timed_out:
        return
    if action is not None and action not in brain.actions:
        raise UsageError(f"{where}: {unknown('action', action, brain.actions)}")
    forced = state.manner == FORCED
    if forced:
        state = state.copy()
        state.clear_running()
        state.cooldowns.pop(action or "", None)
        record = with_grounds(record, state=state)
    if target is None or brain.actions[action or ""].targets is None:
        yield Case(where, record, action, recorded=not forced)
    else:
        label = f"#{target.row}" if target.id is None else str(target.id)
        yield Case(where, record, action, label, target.row, recorded=not forced)
