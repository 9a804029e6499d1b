"""`run_examples`: run a definition's examples as tests, and say why each failure failed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from volition.check.case_sources import ExampleSource, cases_of
from volition.check.cases import Case
from volition.check.example_runs import by_example, first_failure
from volition.check.finding import example_location
from volition.check.rules.failed_examples import describe_failure
from volition.check.source_locator import SourceLocator
from volition.errors import UsageError
from volition.explain.trace import Trace
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.printable import printable
from volition.world.definition.scenario import Scenario, brain_of


@dataclass(frozen=True, kw_only=True)
class ExampleResult:
    """Whether one example holds. Print it to read it."""

    name: str
    """The example's own, or else its `where`."""
    where: str
    file: str | None = None
    line: int | None = None
    """That of the step that failed, or else of the example."""
    step: int | None = None
    """The step that failed, counted from 1."""
    message: str = ""
    """What it should have chosen, what won, and why."""
    trace: Trace | None = None
    """The decision that failed."""

    @property
    def passed(self) -> bool:
        return self.trace is None

    def to_dict(self) -> dict[str, Any]:
        """Return plain JSON data."""
        keys = ("name", "where", "passed", "file", "line", "step", "message")
        return {key: getattr(self, key) for key in keys} | {"trace": self.trace and self.trace.to_dict()}

    def __str__(self) -> str:
        if self.passed:
            return printable(f"pass  {self.name}")
        place = f"{self.file}:{self.line}: " if self.file else ""
        return "\n".join(map(printable, [f"FAIL  {self.name}", f"      {place}{self.message}"]))


def run_examples(
    definition: Brain | Scenario,
    *,
    examples: ExampleSource | Iterable[ExampleSource] = (),
    file: str | os.PathLike[str] | None = None,
) -> list[ExampleResult]:
    """Run the definition's own examples and then those given, each on a new mind, up to its first failure.

    With the `file` that the definition was loaded from, each result has its line.
    Raises `UsageError` if there is no example at all.
    """
    if not isinstance(definition, (Brain, Scenario)):
        kind = type(definition).__name__
        raise UsageError(f"this takes a Brain or a Scenario, not a {kind}. For a file, pass load(path).")
    brain = brain_of(definition)
    check_bound(brain)
    if not (cases := cases_of(definition, examples)):
        place = "" if file is None else f"{os.fspath(file)}: "
        raise UsageError(f"{place}there are no examples to test. Write some under 'goals', as 'examples'.")
    locator = None if file is None else SourceLocator(file)
    return [_result(steps, brain, locator) for steps in by_example(cases)]


def _result(steps: Sequence[Case], brain: Brain, locator: SourceLocator | None) -> ExampleResult:
    failed, where = first_failure(steps, brain), steps[0].where
    step = None if failed is None else failed.step
    path, file, line = example_location(where, step)
    if path and locator is not None:
        file, line = locator.locate(path)
    trace = None if failed is None else failed.trace(brain)
    message = "" if failed is None or trace is None else describe_failure(failed, trace).message
    return ExampleResult(
        name=steps[0].name or where,
        where=where,
        file=file,
        line=line,
        step=step,
        message=message,
        trace=trace,
    )
