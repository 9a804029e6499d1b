"""`unused-input` and `unused-consideration`: what is declared, and named by nothing.

What only an unused part names is not reported, as it cannot be removed before that part is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from volition.check.finding import Finding, finding_at
from volition.check.source_locator import SourceLocator
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import inputs_read_by
from volition.model.brain_definition import inputs_under
from volition.model.consideration_tree import reads, walk
from volition.model.considerations import Consider, Consideration, Group, Use
from volition.model.inputs import Input
from volition.model.preconditions import inputs_tested
from volition.world.definition.condition_checks import conditions_in
from volition.world.definition.scenario import Scenario


def unused_inputs(
    brain: Brain, scenario: Scenario | None, locator: SourceLocator | None
) -> Iterator[Finding]:
    """Yield the findings. A need's own input counts only if the file also lists it."""
    read: set[object] = {each for name in brain.actions for each in inputs_read_by(brain, name)}
    read.update(each for name in brain.inputs for each in inputs_under(brain, [name])[1:])
    for part in _parts_in(brain.considerations.values()):
        read.add(part.changes.get("input") if isinstance(part, Use) else getattr(part, "input", None))
    needs = scenario.needs if scenario else {}
    read.update(reads(need.urgency for need in needs.values()))
    for _, requires in conditions_in(scenario) if scenario else ():
        read.update(inputs_tested(requires))
    for name, declared in brain.inputs.items():
        is_listed = locator is not None and locator.declares(name)
        supplied = name in needs and not is_listed and declared == Input(*needs[name].range)
        if name not in read and not supplied:
            message = f"nothing reads the input {name!r}."
            fix = f"Use it in a consideration or a 'requires', or {_removal('inputs', name, locator)}."
            yield finding_at(("inputs", name), "unused-input", message, fix, proved=True)


def unused_considerations(brain: Brain, locator: SourceLocator | None) -> Iterator[Finding]:
    written = [
        *brain.considerations.values(),
        *(part for each in brain.actions.values() for part in each.consider),
    ]
    used = {part.use for part in _parts_in(written) if isinstance(part, Use)}
    for name in brain.considerations:
        if name not in used:
            message = f"nothing uses the consideration {name!r}."
            removal = _removal("considerations", name, locator)
            fix = f"Add {{use: {name}}} to an action's 'consider', or {removal}."
            yield finding_at(("considerations", name), "unused-consideration", message, fix, proved=True)


def _removal(table: str, name: str, locator: SourceLocator | None) -> str:
    """Return how to remove a part. Other brains may need one that is written in a base."""
    if locator is not None and locator.is_inherited((table, name)):
        return f"write '{name}: null' under {table!r} in the brain that extends this base"
    return f"remove it from {table!r}"


def _parts_in(values: Iterable[object]) -> Iterator[Consideration]:
    """Yield every consideration within some values, those in the keys that a `Use` replaces included."""
    for value in values:
        if isinstance(value, tuple):
            yield from _parts_in(value)
        elif isinstance(value, (Consider, Group, Use)):
            for _, part in walk(value):
                yield part
                if isinstance(part, Use):
                    yield from _parts_in(part.changes.values())
