"""Write a formula graph as C# statements. It knows operations, and nothing of curves or rules."""

from __future__ import annotations

from collections import ChainMap, Counter
from typing import NamedTuple

from volition.backends.csharp.literals import literal
from volition.backends.csharp.source_file import SourceFile
from volition.formulas.bounds import UNIT
from volition.formulas.graph import Graph, Node

# The precedence of an expression, lowest first. Only a comparison is a bool; all else is a double.
_CHOICE, _COMPARISON, _SUM, _PRODUCT, _NEGATION, _ATOM = range(6)
_INFIX = {
    "lt": ("<", _COMPARISON),
    "le": ("<=", _COMPARISON),
    "add": ("+", _SUM),
    "sub": ("-", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
}
_CALLS = {op: f"Math.{op.title()}" for op in ("exp", "log", "abs", "floor")}
_CALLS |= {op: f"Ops.{op.title()}" for op in ("pow", "min", "max", "clamp")}
_LONGEST_EXPRESSION = 80


class _CSharpText(NamedTuple):
    text: str
    precedence: int = _ATOM

    def number(self, at_least: int = _CHOICE) -> str:
        """Return it as a double, in parentheses if its precedence is below `at_least`."""
        text, precedence = self
        if precedence == _COMPARISON:
            text, precedence = f"{text} ? 1.0 : 0.0", _CHOICE
        return text if precedence >= at_least else f"({text})"

    def condition(self) -> str:
        """Return it as a bool."""
        return self.text if self.precedence == _COMPARISON else f"{self.number(_SUM)} != 0.0"


def bool_leaf(graph: Graph, expression: str) -> Node:
    """Return a leaf for a C# expression of type bool. Other leaves are doubles."""
    return graph.leaf(_CSharpText(expression, _COMPARISON), UNIT)


class CSharpFormulaWriter:
    """Writes the nodes under one root. A leaf's key is the C# that reads it. Locals start with `prefix`."""

    def __init__(self, source: SourceFile, root: Node, prefix: str = "t") -> None:
        self._source, self._prefix = source, prefix
        self._uses = Counter([root.index, *(arg.index for node in root.nodes() for arg in node.args)])
        self._locals: ChainMap[int, _CSharpText] = ChainMap()
        self._temporaries = 0

    def declare(self, node: Node, name: str, comment: str) -> None:
        """Write a commented local for a node under the root, unless nothing is left to compute."""
        if node.args and self._uses[node.index] and node.index not in self._locals:
            self._source.gap()
            self._source.line(f"// {comment}")
            self._write(node, name)

    def expression(self, node: Node) -> str:
        """Write the statements that a node needs, and return its expression as a double."""
        return self._write(node).number()

    def condition(self, node: Node) -> str:
        """Write the statements that a node needs, and return its expression as a bool."""
        return self._write(node).condition()

    def return_truth(self, root: Node) -> None:
        """Write statements that return whether a node is true, with a line for each part of an "and"."""
        stack = [root]
        while stack:
            node = stack.pop()
            if node.op == "where" and node.args[2].equals(0.0):
                stack += [node.args[1], node.args[0]]
            elif node.op == "where" and node.args[1].equals(0.0) and node.args[2].equals(1.0):
                self._source.line(f"if ({self.condition(node.args[0])}) return false;")
            elif node.op != "constant":  # A false constant would have made the root one.
                self._source.line(f"if (!({self.condition(node)})) return false;")
        self._source.line("return true;")

    def _write(self, root: Node, name: str | None = None) -> _CSharpText:
        # Long sums and products lean left. Walking down that side in a loop keeps recursion shallow.
        spine, node = [], root
        while node.args and node.index not in self._locals:
            spine.append(node)
            node = node.args[0]
        text = self._locals[node.index] if node.args else _atom(node)
        for node in reversed(spine):
            wanted = name if node is root else None
            text = self._where(node, text, wanted) if node.op == "where" else self._operation(node, text)
            too_long = len(text.text) > _LONGEST_EXPRESSION and node is not root
            if wanted or too_long or self._uses[node.index] > 1:
                text = self._in_local(node, text, wanted)
        return text

    def _in_local(self, node: Node, text: _CSharpText, name: str | None = None) -> _CSharpText:
        if node.args and node.index not in self._locals:
            name = name or self._temporary()
            self._source.line(f"double {name} = {text.number()};")
            self._locals[node.index] = _CSharpText(name)
        return self._locals.get(node.index, text)

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"{self._prefix}{self._temporaries}"

    def _operation(self, node: Node, first: _CSharpText) -> _CSharpText:
        op, (a, *rest) = node.op, node.args
        if op == "neg":
            return _CSharpText(f"-{first.number(_ATOM)}", _NEGATION)
        if op == "pow" and rest[0].equals(2.0):
            base = self._in_local(a, first).text
            return _CSharpText(f"{base} * {base}", _PRODUCT)
        args = [first, *map(self._write, rest)]
        if op in _INFIX:
            sign, precedence = _INFIX[op]
            # Floats do not associate, so the right side keeps its parentheses.
            left, right = first.number(max(precedence, _SUM)), args[1].number(precedence + 1)
            if precedence == _COMPARISON and left == right:
                right += " + 0.0"  # Compilers warn of a variable that is compared with itself.
            return _CSharpText(f"{left} {sign} {right}", precedence)
        return _CSharpText(f"{_CALLS[op]}({', '.join(each.number() for each in args)})")

    def _where(self, node: Node, condition: _CSharpText, name: str | None) -> _CSharpText:
        _, yes, no = node.args
        for_yes, for_no = self._unwritten_under(yes), self._unwritten_under(no)
        if not for_yes and not for_no:
            sides = [self._write(side).number(_SUM) for side in (yes, no)]
            return _CSharpText(f"{condition.condition()} ? {sides[0]} : {sides[1]}", _CHOICE)
        for index in sorted(for_yes.keys() & for_no.keys()):  # Both sides need it, so it goes before them.
            self._in_local(for_yes[index], self._write(for_yes[index]))
        name = name or self._temporary()
        self._source.line(f"double {name};")
        self._branch(node, condition, name)
        self._locals[node.index] = _CSharpText(name)
        return _CSharpText(name)

    def _branch(self, node: Node, condition: _CSharpText, name: str) -> None:
        """Write a `where` as an `if` that assigns the local `name`, so that only one side is computed."""
        for header, side in ((f"if ({condition.condition()})", node.args[1]), ("else", node.args[2])):
            self._locals = self._locals.new_child()
            with self._source.block(header):
                if side.op == "where" and side.index not in self._locals and _is_unshared(side, self._uses):
                    self._branch(side, self._write(side.args[0]), name)
                else:
                    self._source.line(f"{name} = {self.expression(side)};")
            self._locals = self._locals.parents

    def _unwritten_under(self, root: Node) -> dict[int, Node]:
        """Return, by index, the operations that `root` needs and no local holds yet."""
        found, nodes = {root.index: root}, root.nodes()
        for node in reversed(nodes):
            if node.index in found and node.index not in self._locals:
                found |= {arg.index: arg for arg in node.args}
        return {index: node for index, node in found.items() if node.args and index not in self._locals}


def _is_unshared(where: Node, uses: Counter[int]) -> bool:
    """Return whether nothing else uses a `where` or its sides, so that it can assign its parent's local."""
    return all(uses[each.index] == 1 or not each.args for each in (where, *where.args[1:]))


def _atom(node: Node) -> _CSharpText:
    if isinstance(node.value, _CSharpText):
        return node.value
    text = literal(node.value) if node.op == "constant" else str(node.value)
    return _CSharpText(text, _NEGATION if text.startswith("-") else _ATOM)
