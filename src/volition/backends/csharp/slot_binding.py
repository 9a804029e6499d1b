"""Copy a program's nodes into a graph whose leaves are the C# expressions that read each slot."""

from __future__ import annotations

from volition.backends.csharp.csharp_expressions import bool_leaf
from volition.backends.csharp.csharp_names import CSharpNames
from volition.compile.evaluation import Evaluation
from volition.compile.program import Slot, SlotKind
from volition.formulas.bounds import UNIT
from volition.formulas.graph import Graph, Node


class SlotBinding:
    """Copies the nodes of one graph, for a method that may have `inputs`, `row`, `param`, `state` and `now`.

    `row` is a place in the list `targets`, and `action` names the candidate's action. With `at_stop`, the
    method runs between two decisions: params are those of the last, and the target is the running one.
    """

    def __init__(
        self,
        names: CSharpNames,
        action: str | None = None,
        targets: str | None = None,
        *,
        at_stop: bool = False,
    ) -> None:
        self.graph = Graph()
        self._names, self._action, self._targets, self._at_stop = names, action, targets, at_stop
        self._declarations: dict[int, list[str]] = {}
        self._evaluation = Evaluation(self._read, self.graph.apply)

    def copy(self, node: Node) -> Node:
        """Return the node's copy."""
        return self.graph.node(self._evaluation(node))

    def assume(self, node: Node, expression: str) -> None:
        """Read a node's value from a C# expression instead of computing it."""
        self._evaluation.assume(node, self.graph.leaf(expression))

    def declarations(self, *roots: Node) -> list[str]:
        """Return the statements that declare the locals which some copied nodes read."""
        needed = (self._declarations.get(node.index, ()) for root in roots for node in root.nodes())
        return list(dict.fromkeys(statement for statements in needed for statement in statements))

    def _needing(self, statements: list[str], leaf: Node) -> Node:
        self._declarations[leaf.index] = statements
        return leaf

    def _target(self) -> list[str]:
        """Return the statement that declares `target`."""
        targets = self._names.shared.lists[self._targets or ""]
        return [f"ref {targets.type} target = ref inputs.{targets.field}[row];"]

    def _owner_of(self, name: str) -> list[str]:
        """Return the statements that an input's `Reading` needs."""
        return self._target() if self._names.program.inputs[name].lists else []

    def _read(self, slot: Slot) -> Node | float:
        graph, names = self.graph, self._names
        match slot.kind:
            case SlotKind.VALUE:
                return self._needing(
                    self._owner_of(slot.name), graph.leaf(f"{names.reading(slot.name)}.Value")
                )
            case SlotKind.X:
                local = f"{'inverted' if slot.inverted else 'x'}{names.shared.inputs[slot.name]}"
                statement = f"double {local} = {names.normalised(slot.name, slot.inverted)};"
                return self._needing([*self._owner_of(slot.name), statement], graph.leaf(local, UNIT))
            case SlotKind.PRESENT:
                present = graph.constant(1.0)
                for name in slot.name:
                    missing = self._needing(
                        self._owner_of(name), bool_leaf(graph, f"{names.reading(name)}.IsMissing")
                    )
                    present = graph.where(present, graph.where(missing, 0.0, 1.0), 0.0)
                return present
            case SlotKind.PARAM:
                index = names.param_index(slot.name)
                expression = f"state.LastParam({index})" if self._at_stop else f"param[{index}]"
                return graph.leaf(expression, names.program.params[slot.name])
            case SlotKind.FAVOURED:
                return 1.0  # The runtime asks for the boost of the favoured candidate alone.
            case SlotKind.NOW:
                return graph.leaf("now")
            case SlotKind.STARTED_AT:
                return graph.leaf("state.StartedAt")
            case SlotKind.TIMER:
                return graph.leaf(f"state.Timers[{names.timer_index(slot.name)}]")
            case SlotKind.FOLD:
                return graph.leaf(f"inputs.decision.Folds[{names.fold_index(slot.name.name)}]")
            case SlotKind.SO_FAR:
                return graph.leaf("soFar")
            case SlotKind.RUNNING:
                return bool_leaf(graph, f"inputs.decision.IsRunning({names.action_index(self._action)}, row)")
            case SlotKind.RUNNING_ACTION if slot.name is None:
                return bool_leaf(graph, "state.Active >= 0")
            case SlotKind.RUNNING_ACTION:
                tests = (f"state.Active == {names.action_index(name)}" for name in slot.name)
                return bool_leaf(graph, " || ".join(tests))
            case SlotKind.RUNNING_TARGET:
                return self._needing(self._target(), bool_leaf(graph, "target.Id == state.Running.Target"))
            case SlotKind.CELL:
                return graph.leaf(f"state.Cells.Own[{names.cell_index(slot.name, of_target=False)}]")
            case SlotKind.TARGET_CELL:
                before, target = (
                    ([], "state.Running.Target") if self._at_stop else (self._target(), "target.Id")
                )
                cell = graph.leaf(f"remembered[{names.cell_index(slot.name, of_target=True)}]")
                return self._needing([*before, f"double[] remembered = state.Cells.Of({target});"], cell)
            case SlotKind.ENDING:
                return graph.leaf("ending")
            case SlotKind.TEAM:
                return graph.leaf(f"state.Others(GroupId.{names.shared.groups[slot.name]})")
            case SlotKind.TARGET_TEAM:
                count = graph.leaf(f"state.Others(GroupId.{names.shared.groups[slot.name]}, target.Id)")
                return self._needing(self._target(), count)
