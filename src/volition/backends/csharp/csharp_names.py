"""Give one brain's generated code the C# for its actions, params, timers and inputs."""

from __future__ import annotations

from volition.backends.csharp.literals import IdentifierScope, literal
from volition.backends.csharp.shared_names import ExportedBrain, SharedNames


class CSharpNames:
    """One brain's identifiers. Its actions and params have indices of their own, in declared order."""

    def __init__(self, shared: SharedNames, brain: ExportedBrain) -> None:
        self.shared, self.brain, self.program = shared, brain, brain.program
        self.timers = IdentifierScope().add_all(self.program.timers, "Timer")
        self.context_inputs = [name for name, declared in self.program.inputs.items() if not declared.lists]
        """The inputs that are not read from targets."""

    @property
    def class_name(self) -> str:
        """The class that holds its generated methods."""
        name = self.brain.name
        return "BrainDefinition" if name is None else f"{self.shared.brain_ids[name]}Brain"

    @property
    def class_header(self) -> str:
        base = "" if self.brain.name is None else " : BrainDefinition"
        return f"internal sealed partial class {self.class_name}{base}"

    @property
    def method_modifiers(self) -> str:
        """What precedes a method that the runtime calls."""
        return "public" if self.brain.name is None else "public override"

    def action_index(self, name: str | None) -> str:
        """Return the expression for an action's index in this brain, which is -1 for None."""
        return "-1" if name is None else f"(int)ActionIndex.{self.shared.actions[name]}"

    def param_index(self, name: str) -> str:
        return f"(int)ParamIndex.{self.shared.params[name]}"

    def timer_index(self, name: str) -> str:
        return f"(int)TimerIndex.{self.timers[name]}"

    def reading(self, name: str) -> str:
        """Return the expression for an input's `Reading`, in a method that has `inputs` and `target`."""
        owner = "target" if self.program.inputs[name].lists else "inputs"
        return f"{owner}.{self.shared.inputs[name]}"

    def normalised(self, name: str, inverted: bool = False) -> str:
        """Return the expression for where an input lies in its range, from 0 to 1."""
        declared = self.program.inputs[name]
        method = "Inverted" if inverted else "Normalised"
        return f"{self.reading(name)}.{method}({literal(declared.low)}, {literal(declared.high)})"
