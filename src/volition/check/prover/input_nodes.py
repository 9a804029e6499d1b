"""Any input or precondition of one action, as a node over the prover's variables."""

from __future__ import annotations

from volition.check.prover.variables import Variables
from volition.compile.input_lowering import InputLowering
from volition.formulas.graph import Node
from volition.model.considerations import Function, Sources
from volition.model.preconditions import Require


class InputNodes:
    """`action` is the one that a bare `$since` and its like speak of."""

    def __init__(self, variables: Variables, action: str) -> None:
        self._graph = variables.graph
        self._lowering = InputLowering(variables.brain, action, frozenset())
        self._copier = variables.copier(action)
        self.sources = Sources(self.x, self.value, variables.number, self.x, self._lowering.names)
        """For `score`."""

    def value(self, name: str) -> Node:
        """Return an input in game units."""
        return self._copy(self._lowering.value(name))

    def x(self, source: str | Function, inverted: bool = False) -> Node:
        """Return where an input lies in its range, or a function's result."""
        return self._copy(self._lowering.x(source, inverted))

    def is_present(self, name: str) -> Node:
        return self._copy(self._lowering.present([name]))

    def is_true(self, require: Require) -> Node:
        return self._copy(self._lowering.is_true(require))

    def _copy(self, node: Node) -> Node:
        return self._graph.node(self._copier(node))
