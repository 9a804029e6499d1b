"""Copy a program's nodes into a graph whose leaves are the C# expressions that read each slot."""

from __future__ import annotations

from volition.backends.csharp.csharp_expressions import bool_leaf
from volition.backends.csharp.csharp_names import CSharpNames
from volition.compile.evaluation import Evaluation
from volition.compile.program import Slot, SlotKind
from volition.formulas.bounds import UNIT, UNKNOWN, Bounds
from volition.formulas.graph import Graph, Node


class SlotBinding:
    """Copies nodes of one action, for one C# method.

    With `last_params`, params are those of the mind's last decision, for a method that runs between two.
    """

    def __init__(self, names: CSharpNames, *, last_params: bool = False) -> None:
        self.graph = Graph()
        self.variables: set[str] = set()
        """The method's parameters that the copies read."""
        self._names = names
        self._last_params = last_params
        self._declarations: dict[str, str] = {}
        self._evaluation = Evaluation(self._read, self.graph.apply)

    def copy(self, node: Node) -> Node:
        """Return the node's copy."""
        return self.graph.node(self._evaluation(node))

    def assume(self, node: Node, variable: str) -> None:
        """Read a node's value from one of the method's parameters instead of computing it."""
        self._evaluation.assume(node, self._leaf(variable, variable))

    def declarations(self, root: Node) -> list[str]:
        """Return the statements that declare the locals which a copied node reads."""
        leaves = (node.value for node in root.nodes() if node.op == "leaf")
        return [self._declarations[leaf] for leaf in leaves if leaf in self._declarations]

    def _read(self, slot: Slot) -> Node | float:
        names = self._names
        match slot.kind:
            case SlotKind.VALUE:
                return self._leaf(names.owner(slot.name), f"{names.reading(slot.name)}.Value")
            case SlotKind.X:
                local = f"x{names.inputs[slot.name]}"
                self._declarations[local] = f"double {local} = {names.normalised(slot.name)};"
                return self._leaf(names.owner(slot.name), local, UNIT)
            case SlotKind.PRESENT:
                return self._all_present(slot.name)
            case SlotKind.PARAM:
                return self._param(slot.name)
            case SlotKind.FAVOURED:
                return 1.0  # The runtime asks for the boost of the favoured candidate alone.
            case SlotKind.NOW:
                return self._leaf("now", "now")
            case SlotKind.STARTED_AT:
                return self._leaf("state", "state.StartedAt")
            case SlotKind.TIMER:
                return self._leaf("state", f"state.Timers[(int)TimerId.{names.timers[slot.name]}]")

    def _all_present(self, inputs: tuple[str, ...]) -> Node:
        graph = self.graph
        present = graph.constant(1.0)
        for name in inputs:
            self.variables.add(self._names.owner(name))
            missing = bool_leaf(graph, f"{self._names.reading(name)}.IsMissing")
            present = graph.where(present, graph.where(missing, 0.0, 1.0), 0.0)
        return present

    def _param(self, name: str) -> Node:
        index, limits = f"(int)ParamId.{self._names.params[name]}", self._names.program.params[name]
        if self._last_params:
            return self._leaf("state", f"state.LastParam({index})", limits)
        return self._leaf("param", f"param[{index}]", limits)

    def _leaf(self, variable: str, expression: str, bounds: Bounds = UNKNOWN) -> Node:
        self.variables.add(variable)
        return self.graph.leaf(expression, bounds)
