"""Write formula graphs as a Python function. It knows operations, and nothing of slots or rules."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any

from volition.formulas.bounds import UNKNOWN
from volition.formulas.graph import Node, shared_operations
from volition.formulas.ops import REAL

_NAMESPACE: dict[str, Any] = {
    "inf": math.inf,
    "nan": math.nan,
    **{name: getattr(math, name) for name in ("exp", "log")},
    **{f"safe_{name}": getattr(REAL, name) for name in ("exp", "log", "pow", "div", "floor")},
    "abs": abs,
    "trunc": math.trunc,
    "__builtins__": {},
}
"""All that emitted expressions refer to. The safe versions never raise, and the bare ones are faster."""

_INFIX = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**", "lt": "<", "le": "<="}

# Python limits indentation and parentheses. Past these, both sides of a `where` are computed,
# and an expression gets a variable.
_DEEPEST_BRANCH = 40
_LONGEST_EXPRESSION = 160


class FunctionWriter:
    """Collects the lines of one function. A subclass says how to read a leaf.

    No name from a brain enters the source: any object other than a number is passed in with `constant`.
    """

    def __init__(self, arguments: str) -> None:
        self.lines = [f"def generated({arguments}):"]
        self._namespace = dict(_NAMESPACE)
        self._depth = 1
        self._known: ChainMap[Node, str] = ChainMap()
        """The variable that holds each node's value, at this point of the function."""
        self._temporaries = 0

    def read_leaf(self, leaf: Node) -> str:
        """Return Python for a leaf, after writing whatever statements it needs."""
        raise NotImplementedError

    def compiled(self) -> Callable[..., Any]:
        exec(_code_of("\n".join(self.lines)), self._namespace)
        function: Callable[..., Any] = self._namespace.pop("generated")
        return function

    def constant(self, value: object) -> str:
        """Return a global name that holds any object."""
        name = f"k{len(self._namespace)}"
        self._namespace[name] = value
        return name

    def assume(self, node: Node, text: str) -> None:
        """Use this name or literal for the node from here on."""
        self._known[node] = text

    def line(self, *lines: str) -> None:
        self.lines += ["    " * self._depth + text for text in lines]

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        """Write an indented block. What is computed inside it is not known after it."""
        self.line(header)
        self._depth += 1
        self._known, temporaries = self._known.new_child(), self._temporaries
        yield
        self._known, self._temporaries = self._known.parents, temporaries
        self._depth -= 1

    def variable(self, node: Node) -> str:
        """Return a name or literal that holds the node's value from here on."""
        text = self.expression(node)
        return text if node.op == "constant" or node in self._known else self._store(node, text)

    def expression(self, node: Node) -> str:
        """Return Python for the node, after writing whatever statements it needs."""
        # Long sums and products lean left. Walking down that side in a loop keeps recursion shallow.
        spine = []
        while node.args and node not in self._known:
            spine.append(node)
            node = node.args[0]
        text = self._start(node)
        for node in reversed(spine):
            text = self._operation(node, text)
            if node not in self._known and (node.uses > 1 or len(text) > _LONGEST_EXPRESSION):
                text = self._store(node, text)
        return text

    def _start(self, node: Node) -> str:
        """Return Python for a constant, a leaf, or a node that is known."""
        if node.op == "constant":
            return literal(node.value)
        if node in self._known:
            return self._known[node]
        text = self.read_leaf(node)
        if text.isidentifier():
            self._known[node] = text
        return self._store(node, text) if node.uses > 1 and node not in self._known else text

    def _store(self, node: Node, text: str) -> str:
        name = self._known[node] = self.temporary()
        self.line(f"{name} = {text}")
        return name

    def temporary(self) -> str:
        """Return a new variable's name."""
        self._temporaries += 1
        return f"t{self._temporaries}"

    def _operation(self, node: Node, first: str) -> str:
        op, (a, *rest) = node.op, node.args
        if op == "where":
            return self._where(node, first)
        if op == "clamp":
            name = self._store(node, first)
            if a.bounds[1] > 1.0:
                self.line(f"if {name} > 1.0: {name} = 1.0")
            if a.bounds[0] < 0.0:
                test = f"not {name} > 0.0" if a.bounds == UNKNOWN else f"{name} < 0.0"  # NaN becomes 0.
                self.line(f"if {test}: {name} = 0.0")
            return name
        if op in ("min", "max") or (op == "pow" and rest[0].equals(2.0)):
            left = first if a.op == "constant" or a in self._known else self._store(a, first)
            if op == "pow":
                return f"({left} * {left})"
            right = self.variable(rest[0])
            return f"({left} if {left} {'<' if op == 'min' else '>'} {right} else {right})"
        args = [first, *map(self.expression, rest)]
        if op == "floor" or (op in ("exp", "log", "pow", "div") and node.bounds == UNKNOWN):
            return f"safe_{op}({', '.join(args)})"
        if op in _INFIX:
            return f"({args[0]} {_INFIX[op]} {args[1]})"
        return f"(-{first})" if op == "neg" else f"{op}({first})"

    def _where(self, node: Node, condition: str) -> str:
        _, yes, no = node.args
        if self._depth > _DEEPEST_BRANCH:
            return f"({self.variable(yes)} if {condition} else {self.variable(no)})"
        for shared in shared_operations(yes, no, self._known):
            self.variable(shared)
        name = self.temporary()
        for header, side in ((f"if {condition}:", yes), ("else:", no)):
            with self.block(header):
                self.line(f"{name} = {self.expression(side)}")
        self._known[node] = name
        return name


@lru_cache(maxsize=16)
def _code_of(source: str) -> CodeType:
    """A source comes again when only the constants that it names have changed."""
    return compile(source, "<volition brain>", "exec")


def literal(number: float) -> str:
    return f"({float(number)!r})" if math.copysign(1.0, number) < 0 else repr(float(number))
