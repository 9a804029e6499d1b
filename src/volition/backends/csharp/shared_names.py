"""Name what a game sees of an export, which all its brains share: ids, inputs and lists of targets.

Brains share an action, a param, an input or a list when they give it the same name.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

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

_ID_TYPES = ("ActionId", "BrainId", "GroupId", "NeedId", "ParamId", "TagId", "TargetId")


class ExportedBrain(NamedTuple):
    """One brain of an export. `name` is None for a lone brain, whose export has no `BrainId`."""

    name: str | None
    definition: BrainDefinition
    program: Program
    tracked: Mapping[str, Any] | None
    """What each line of its traces holds under that key. None when it reads neither memory nor a team."""

    @property
    def counted_in_team(self) -> list[str]:
        """The actions and tags that it counts in its team."""
        return [] if self.tracked is None else [*self.tracked["team"], *self.tracked["target_team"]]


class InputField(NamedTuple):
    """A field of `Inputs` or of a target's struct."""

    identifier: str
    name: str | None
    """The input that it holds. None when only params read it."""
    path: str
    """Where Python finds it, in the context or in a target."""
    declarations: list[Input]
    """One from each brain that declares it."""

    @property
    def one_of(self) -> Sequence[str] | None:
        return self.declarations[0].one_of if self.declarations else None

    @property
    def reading(self) -> str:
        """The field that holds its `Reading`."""
        return reading_field(self.identifier, self.one_of)


class EnumNames(NamedTuple):
    """The enum of an input that is one of some names, and its member for each."""

    type: str
    members: dict[str, str]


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
        tags = _union(tags for each in programs for tags in each.tags.values())
        self.tags = IdentifierScope().add_all(tags, "Tag")
        counted = _union(brain.counted_in_team for brain in brains)
        self.groups = IdentifierScope().add_all(_union([self.actions, tags, counted]), "Group")
        """Each name that stands for some actions. Those of the actions themselves come first."""
        self.has_team = bool(counted or named)
        """Games often have a `Team` of their own, so a lone brain that counts none exports none."""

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
        self.enums = _enums(programs)

    def action(self, name: str | None) -> str:
        """Return an action's member of `ActionId`."""
        return "ActionId.None" if name is None else f"ActionId.{self.actions[name]}"

    def enum_of(self, field: InputField) -> EnumNames | None:
        """Return the enum that a field takes, or None if it takes a `Reading`."""
        return self.enums.get((field.name or "", tuple(field.one_of or ())))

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
    return lists | {name: [] for name in program.lists if name not in lists}


def reading_field(identifier: str, one_of: Sequence[str] | None) -> str:
    """Return the field of an input's `Reading`. That of an enum is internal, behind a property."""
    return identifier if one_of is None else f"reading{identifier}"


def _enums(programs: Iterable[Program]) -> dict[tuple[str, tuple[str, ...]], EnumNames]:
    """Name the enums, by input and values. Their suffix keeps them apart from the game's own types."""
    types, enums = IdentifierScope(_ID_TYPES), {}
    for program in programs:
        for name, declared in program.inputs.items():
            if declared.one_of and (key := (name, tuple(declared.one_of))) not in enums:
                members = IdentifierScope().add_all(declared.one_of, "Value")
                enums[key] = EnumNames(types.add(name, "Input", suffix="Id"), members)
    return enums


def _union(groups: Iterable[Iterable[str]]) -> list[str]:
    """Return each name once, in the order of first appearance."""
    return list(dict.fromkeys(name for group in groups for name in group))
