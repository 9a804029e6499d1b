"""Name what a game sees of an export, which all its brains share: ids, inputs and lists of targets.

Brains share an action, a param, an input or a list when they give it the same name.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from volition.backends.csharp.literals import IdentifierScope
from volition.compile.program import Program
from volition.model.brain_definition import BrainDefinition
from volition.model.inputs import Input

_OBJECT_MEMBERS = (
    "Equals",
    "Finalize",
    "GetHashCode",
    "GetType",
    "MemberwiseClone",
    "ReferenceEquals",
    "ToString",
)


class ExportedBrain(NamedTuple):
    """One brain of an export. `name` is None for a lone brain, whose export has no `BrainId`."""

    name: str | None
    definition: BrainDefinition
    program: Program


class InputField(NamedTuple):
    """A field of `Inputs` or of a target's struct."""

    identifier: str
    name: str | None
    """The input that it holds. None when only params read it."""
    path: str
    """Where Python finds it, in the context or in a target."""
    declarations: list[Input]
    """One from each brain that declares it."""


class TargetListNames(NamedTuple):
    """One list of targets: its index in `Inputs.lists`, its field, its items' struct, and their fields."""

    position: int
    field: str
    type: str
    columns: list[InputField]


class SharedNames:
    """The public identifiers of one export, each by its name in the brains."""

    def __init__(self, brains: Sequence[ExportedBrain]) -> None:
        self.brains = brains
        programs = [brain.program for brain in brains]
        named = [brain.name for brain in brains if brain.name is not None]
        self.brain_ids = IdentifierScope().add_all(named, "Brain")
        self.actions = IdentifierScope(["None"]).add_all(_union(each.actions for each in programs), "Action")
        self.params = IdentifierScope().add_all(_union(each.params for each in programs), "Param")

        fields = IdentifierScope(["Inputs", "Id", *_OBJECT_MEMBERS])
        self.lists: dict[str, TargetListNames] = {}
        for position, name in enumerate(_union(map(inputs_by_list, programs))):
            field = fields.add(name, "List")
            self.lists[name] = TargetListNames(position, field, f"{field}Target", [])
            fields.taken.add(f"{field}Target")
        self.inputs = fields.add_all(_union(each.inputs for each in programs), "Input")

        self.columns: list[InputField] = []
        """The fields of `Inputs` that hold a value: those of inputs, and then those of params."""
        self._add_input_fields(programs)
        self._add_param_fields(fields)

    def action(self, name: str | None) -> str:
        """Return an action's member of `ActionId`."""
        return "ActionId.None" if name is None else f"ActionId.{self.actions[name]}"

    def _add_input_fields(self, programs: Iterable[Program]) -> None:
        found: dict[tuple[str | None, str], InputField] = {}
        for program in programs:
            for name, declared in program.inputs.items():
                for owner in declared.lists or (None,):
                    if (owner, name) not in found:
                        found[owner, name] = InputField(self.inputs[name], name, declared.from_ or name, [])
                        columns = self.columns if owner is None else self.lists[owner].columns
                        columns.append(found[owner, name])
                    found[owner, name].declarations.append(declared)

    def _add_param_fields(self, fields: IdentifierScope) -> None:
        """Add a field for each path that only params read."""
        paths = {column.path for column in self.columns}
        for brain in self.brains:
            for name, param in brain.definition.params.items():
                if param.from_ is not None and param.from_ not in paths:
                    paths.add(param.from_)
                    self.columns.append(InputField(fields.add(name, "Param"), None, param.from_, []))


def inputs_by_list(program: Program) -> dict[str, list[str]]:
    """Return the inputs of each list of targets. The lists that actions use come first."""
    lists: dict[str, list[str]] = {}
    for action in program.actions.values():
        if action.targets is not None:
            lists[action.targets] = []
    for name, declared in program.inputs.items():
        for targets in declared.lists:
            lists.setdefault(targets, []).append(name)
    return lists


def _union(groups: Iterable[Iterable[str]]) -> list[str]:
    """Return each name once, in the order of first appearance."""
    return list(dict.fromkeys(name for group in groups for name in group))
