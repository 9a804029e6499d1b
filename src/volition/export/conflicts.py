"""Find what keeps several brains from sharing one `Inputs` and one type for each list of targets.

Ranges may differ, as each brain applies its own to the game's value.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.backends.csharp.shared_names import ExportedBrain, inputs_by_list
from volition.errors import Fault, KeyPath
from volition.model.inputs import BOOL, Input


def conflicts(brains: Sequence[ExportedBrain]) -> list[Fault]:
    """Return a fault for each name that an earlier brain uses otherwise. Its file is the brain's name."""
    first: dict[tuple[str | None, str], tuple[str | None, str]] = {}
    faults = []
    for brain in brains:
        for owner, name, path, meaning in _fields(brain):
            other, other_meaning = first.setdefault((owner, name), (brain.name, meaning))
            if other != brain.name and other_meaning != meaning:
                field = repr(name) if owner is None else f"{name!r} of {owner!r}"
                message = (
                    f"{field} is {meaning} here, but {other_meaning} in {other!r}. Brains of one export "
                    "share their inputs by name. Declare it alike in both, or rename one."
                )
                faults.append(Fault(path, message, brain.name))
    return faults


def _fields(brain: ExportedBrain) -> Iterator[tuple[str | None, str, KeyPath, str]]:
    """Yield the list (None for the context), name, place and meaning of all that a game gives a brain."""
    inputs, actions = brain.program.inputs, brain.program.actions
    for name, declared in inputs.items():
        for owner in declared.lists or (None,):
            yield owner, name, ("inputs", name), _meaning(name, declared)
    for name, columns in inputs_by_list(brain.program).items():
        users: list[KeyPath] = [
            ("actions", each, "targets") for each in actions if actions[each].targets == name
        ]
        users += [("inputs", each, "of") for each in columns]
        users += [
            ("inputs", each)
            for each, declared in brain.definition.inputs.items()
            if declared.count_of == name
        ]
        if name not in inputs or inputs[name].lists:
            yield None, name, users[0], "a list of targets"


def _meaning(name: str, declared: Input) -> str:
    kind = "a bool" if declared.type == BOOL else "a number"
    if declared.one_of:
        kind = f"one of {list(declared.one_of)}"
    return kind if declared.from_ in (None, name) else f"{kind} from {declared.from_!r}"
