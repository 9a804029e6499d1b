"""What each part of a brain is called in C#, and where its numbers are."""

from __future__ import annotations

from typing import NamedTuple

from volition.backends.csharp.literals import Scope, literal
from volition.decide.input_reader import InputReader
from volition.formulas.parameters import Number
from volition.model.brain_definition import BrainDefinition

_OF_OBJECT = (
    "Equals",
    "Finalize",
    "GetHashCode",
    "GetType",
    "MemberwiseClone",
    "ReferenceEquals",
    "ToString",
)


class Targets(NamedTuple):
    """One list of targets."""

    position: int
    field: str
    type: str
    inputs: tuple[str, ...]


class CSharpNames:
    def __init__(self, brain: BrainDefinition) -> None:
        self.brain = brain
        actions, params, fields = Scope(["None"]), Scope(), Scope(["Inputs", "Id", *_OF_OBJECT])
        self.actions = {name: actions.add(name, "Action") for name in brain.actions}
        self.params = {name: params.add(name, "Param") for name in brain.params}

        senses = InputReader(brain)
        self.own = senses.own.names
        """The inputs of the context itself."""
        self.lists: dict[str, Targets] = {}
        for position, (name, columns) in enumerate(senses.lists.items()):
            field = fields.add(name, "List")
            self.lists[name] = Targets(position, field, f"{field}Target", columns.names)
            fields.taken.add(f"{field}Target")
        self.inputs = {name: fields.add(name, "Input") for name in brain.inputs}

        self.columns = [self.inputs[name] for name in self.own]
        """The fields of `Inputs` that hold a number: its inputs, and then its params."""
        self.paths = [brain.inputs[name].from_ or name for name in self.own]
        """Where Python's context has each. A param that reads the same place shares the field."""
        for name, path in senses.params.items():
            if path not in self.paths:
                self.paths.append(path)
                self.columns.append(fields.add(name, "Param"))

    def action(self, name: str | None) -> str:
        return f"ActionId.{'None' if name is None else self.actions[name]}"

    def number(self, number: Number) -> str:
        """A C# `Number`."""
        return f"Number.Of(ParamId.{self.params[number]})" if isinstance(number, str) else literal(number)

    def reading(self, name: str) -> str:
        """An input's `Reading`, in a method that has `inputs` and `target`."""
        return f"{'target' if self.brain.inputs[name].lists else 'inputs'}.{self.inputs[name]}"

    def share(self, name: str) -> str:
        """Where an input lies in its range."""
        declared = self.brain.inputs[name]
        return f"{self.reading(name)}.Share({literal(declared.low)}, {literal(declared.high)})"
