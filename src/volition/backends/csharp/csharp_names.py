"""Give each action, param, timer, input and list of targets its identifier in C#."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from volition.backends.csharp.literals import IdentifierScope, literal
from volition.compile.program import Program
from volition.model.inputs import Param

_OBJECT_MEMBERS = (
    "Equals",
    "Finalize",
    "GetHashCode",
    "GetType",
    "MemberwiseClone",
    "ReferenceEquals",
    "ToString",
)


class TargetListNames(NamedTuple):
    """One list of targets: its index in `Inputs.lists`, its field, its items' struct, and their inputs."""

    position: int
    field: str
    type: str
    inputs: tuple[str, ...]


class CSharpNames:
    """The identifiers of one export, each by its name in the brain."""

    def __init__(self, program: Program, params: Mapping[str, Param]) -> None:
        self.program = program
        self.actions = IdentifierScope(["None"]).add_all(program.actions, "Action")
        self.params = IdentifierScope().add_all(params, "Param")
        self.timers = IdentifierScope().add_all(program.timers, "Timer")

        fields = IdentifierScope(["Inputs", "Id", *_OBJECT_MEMBERS])
        self.lists: dict[str, TargetListNames] = {}
        for position, (name, inputs) in enumerate(_inputs_by_list(program).items()):
            field = fields.add(name, "List")
            self.lists[name] = TargetListNames(position, field, f"{field}Target", tuple(inputs))
            fields.taken.add(f"{field}Target")
        self.inputs = fields.add_all(program.inputs, "Input")

        self.context_inputs = [name for name, declared in program.inputs.items() if not declared.lists]
        """The inputs that are not read from targets."""
        self.columns = [self.inputs[name] for name in self.context_inputs]
        """The fields of `Inputs` that hold a number: its inputs, and then its params."""
        self.paths = [program.inputs[name].from_ or name for name in self.context_inputs]
        """The path of each column in Python's context. A param that reads the same path shares the field."""
        for name, param in params.items():
            if param.from_ is not None and param.from_ not in self.paths:
                self.paths.append(param.from_)
                self.columns.append(fields.add(name, "Param"))

    def action(self, name: str | None) -> str:
        """Return an action's member of `ActionId`."""
        return "ActionId.None" if name is None else f"ActionId.{self.actions[name]}"

    def reading(self, name: str) -> str:
        """Return the expression for an input's `Reading`, in a method that has `inputs` and `target`."""
        owner = "target" if self.program.inputs[name].lists else "inputs"
        return f"{owner}.{self.inputs[name]}"

    def normalised(self, name: str, inverted: bool = False) -> str:
        """Return the expression for where an input lies in its range, from 0 to 1."""
        declared = self.program.inputs[name]
        method = "Inverted" if inverted else "Normalised"
        return f"{self.reading(name)}.{method}({literal(declared.low)}, {literal(declared.high)})"


def _inputs_by_list(program: Program) -> dict[str, list[str]]:
    """Return the inputs of each list of targets. The lists that actions use come first."""
    lists: dict[str, list[str]] = {}
    for action in program.actions.values():
        if action.targets is not None:
            lists[action.targets] = []
    for name, declared in program.inputs.items():
        for targets in declared.lists:
            lists.setdefault(targets, []).append(name)
    return lists
