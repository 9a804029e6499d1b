"""`unused-input`: inputs that are declared, and read by nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from volition.check.finding import Finding, finding_at
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import sources_of
from volition.model.consideration_tree import reads
from volition.model.inputs import Input
from volition.world.definition.scenario import Scenario


def unused_inputs(brain: Brain, scenario: Scenario | None, written: Collection[str]) -> Iterator[Finding]:
    """Yield the findings. `written` are the inputs that the file lists, as against a need's own."""
    read = {source for name in brain.actions for source in sources_of(brain, name)}
    needs = scenario.needs if scenario else {}
    read.update(reads(need.urgency for need in needs.values()))
    for name, declared in brain.inputs.items():
        supplied = name in needs and name not in written and declared == Input(*needs[name].range)
        if name not in read and not supplied:
            message = f"nothing reads the input {name!r}."
            fix = "Use it in a consideration or a 'requires', or remove it from 'inputs'."
            yield finding_at(("inputs", name), "unused-input", message, fix, proved=True)
