"""Give one brain's generated code the C# for its actions, params, timers, folds, cells and inputs."""

from __future__ import annotations

from volition.backends.csharp.literals import IdentifierScope, literal
from volition.backends.csharp.shared_names import ExportedBrain, SharedNames, reading_field
from volition.model.memory_inputs import Cell


class CSharpNames:
    """One brain's identifiers. Its actions and params have indices of their own, in declared order."""

    def __init__(self, shared: SharedNames, brain: ExportedBrain) -> None:
        self.shared, self.brain, self.program = shared, brain, brain.program
        self.timers = IdentifierScope().add_all(self.program.timers, "Timer")
        self.folds = IdentifierScope().add_all(self.program.folds, "Fold")
        self.cells = IdentifierScope().add_all((cell.key for cell in self.program.cells), "Cell")
        self.target_cells = IdentifierScope().add_all(
            (cell.key for cell in self.program.target_cells), "Cell"
        )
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

    def fold_index(self, name: str) -> str:
        return f"(int)FoldIndex.{self.folds[name]}"

    def cell_index(self, cell: Cell, *, of_target: bool) -> str:
        if of_target:
            return f"(int)TargetCellIndex.{self.target_cells[cell.key]}"
        return f"(int)CellIndex.{self.cells[cell.key]}"

    def reading(self, name: str) -> str:
        """Return the expression for an input's `Reading`, in a method that has `inputs` and `target`."""
        declared = self.program.inputs[name]
        owner = "target" if declared.lists else "inputs"
        return f"{owner}.{reading_field(self.shared.inputs[name], declared.one_of)}"

    def normalised(self, name: str, inverted: bool = False) -> str:
        """Return the expression for where an input lies in its range, from 0 to 1."""
        declared = self.program.inputs[name]
        method = "Inverted" if inverted else "Normalised"
        return f"{self.reading(name)}.{method}({literal(declared.low)}, {literal(declared.high)})"
