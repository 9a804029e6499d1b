"""Copy a program's nodes into a graph whose leaves are the C# expressions that read each slot."""

from __future__ import annotations

from volition.backends.csharp.csharp_expressions import bool_leaf
from volition.backends.csharp.csharp_names import CSharpNames
from volition.compile.evaluation import Evaluation
from volition.compile.program import Slot, SlotKind
from volition.formulas.bounds import UNIT
from volition.formulas.graph import Graph, Node


class SlotBinding:
    """Copies the nodes of one action.

    With `last_params`, params are those of the mind's last decision, for a method that runs between two.
    """

    def __init__(self, names: CSharpNames, *, last_params: bool = False) -> None:
        self.graph = Graph()
        self._names = names
        self._last_params = last_params
        self._declarations: dict[str, str] = {}
        self._evaluation = Evaluation(self._read, self.graph.apply)

    def copy(self, node: Node) -> Node:
        """Return the node's copy."""
        return self.graph.node(self._evaluation(node))

    def assume(self, node: Node, expression: str) -> None:
        """Read a node's value from a C# expression instead of computing it."""
        self._evaluation.assume(node, self.graph.leaf(expression))

    def declarations(self, root: Node) -> list[str]:
        """Return the statements that declare the locals which a copied node reads."""
        leaves = (node.value for node in root.nodes() if node.op == "leaf")
        return [self._declarations[leaf] for leaf in leaves if leaf in self._declarations]

    def _read(self, slot: Slot) -> Node | float:
        graph, names = self.graph, self._names
        match slot.kind:
            case SlotKind.VALUE:
                return graph.leaf(f"{names.reading(slot.name)}.Value")
            case SlotKind.X:
                local = f"{'inverted' if slot.inverted else 'x'}{names.shared.inputs[slot.name]}"
                self._declarations[local] = f"double {local} = {names.normalised(slot.name, slot.inverted)};"
                return graph.leaf(local, UNIT)
            case SlotKind.PRESENT:
                present = graph.constant(1.0)
                for name in slot.name:
                    missing = bool_leaf(graph, f"{names.reading(name)}.IsMissing")
                    present = graph.where(present, graph.where(missing, 0.0, 1.0), 0.0)
                return present
            case SlotKind.PARAM:
                index = names.param_index(slot.name)
                expression = f"state.LastParam({index})" if self._last_params else f"param[{index}]"
                return graph.leaf(expression, names.program.params[slot.name])
            case SlotKind.FAVOURED:
                return 1.0  # The runtime asks for the boost of the favoured candidate alone.
            case SlotKind.NOW:
                return graph.leaf("now")
            case SlotKind.STARTED_AT:
                return graph.leaf("state.StartedAt")
            case SlotKind.TIMER:
                return graph.leaf(f"state.Timers[{names.timer_index(slot.name)}]")
            case _:
                raise NotImplementedError(slot.kind)
