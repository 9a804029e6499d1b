"""Write a traced graph as C# statements. It knows operations, and nothing of curves or rules."""

from __future__ import annotations

from collections import ChainMap, Counter
from typing import NamedTuple

from volition.backends.csharp.literals import literal
from volition.backends.csharp.source_file import SourceFile
from volition.formulas.graph import Node

# How tightly an expression binds. Only a comparison is a bool; all else is a double.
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
_LONGEST = 80


class _Text(NamedTuple):
    text: str
    binds: int = _ATOM

    def number(self, at_least: int = _CHOICE) -> str:
        """As a double that binds at least so tightly."""
        text, binds = (f"{self.text} ? 1.0 : 0.0", _CHOICE) if self.binds == _COMPARISON else self
        return text if binds >= at_least else f"({text})"

    def condition(self) -> str:
        return self.text if self.binds == _COMPARISON else f"{self.number(_SUM)} != 0.0"


class Emitter:
    """Writes what one root is computed from. A leaf's key is the C# expression that gives it."""

    def __init__(self, source: SourceFile, root: Node, prefix: str = "t") -> None:
        self._source, self._prefix = source, prefix
        self._uses = Counter([root.index, *(arg.index for node in root.nodes() for arg in node.args)])
        self._known: ChainMap[int, _Text] = ChainMap()
        self._temporaries = 0

    def name(self, node: Node, name: str, comment: str) -> None:
        """Give a part of the root a local of its own, unless nothing is left to compute."""
        if node.args and self._uses[node.index] and node.index not in self._known:
            self._source.gap()
            self._source.line(f"// {comment}")
            self._write(node, name)

    def expression(self, node: Node) -> str:
        """C# for the node, after writing whatever statements it needs."""
        return self._write(node).number()

    def _write(self, root: Node, name: str | None = None) -> _Text:
        # Long sums and products lean left. Walking down that side in a loop keeps recursion shallow.
        spine, node = [], root
        while node.args and node.index not in self._known:
            spine.append(node)
            node = node.args[0]
        text = self._known[node.index] if node.args else _atom(node)
        for node in reversed(spine):
            wanted = name if node is root else None
            text = self._where(node, text, wanted) if node.op == "where" else self._operation(node, text)
            if wanted or self._uses[node.index] > 1 or (len(text.text) > _LONGEST and node is not root):
                text = self._stored(node, text, wanted)
        return text

    def _stored(self, node: Node, text: _Text, name: str | None = None) -> _Text:
        if node.args and node.index not in self._known:
            name = name or self._temporary()
            self._source.line(f"double {name} = {text.number()};")
            self._known[node.index] = _Text(name)
        return self._known.get(node.index, text)

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"{self._prefix}{self._temporaries}"

    def _operation(self, node: Node, first: _Text) -> _Text:
        op, (a, *rest) = node.op, node.args
        if op == "neg":
            return _Text(f"-{first.number(_ATOM)}", _NEGATION)
        if op == "pow" and rest[0].equals(2.0):
            base = self._stored(a, first).text
            return _Text(f"{base} * {base}", _PRODUCT)
        args = [first, *map(self._write, rest)]
        if op in _INFIX:
            sign, binds = _INFIX[op]
            # Floats do not associate, so the right side keeps its parentheses.
            left, right = first.number(max(binds, _SUM)), args[1].number(binds + 1)
            if binds == _COMPARISON and left == right:
                right += " + 0.0"  # Compilers warn of a variable that is compared with itself.
            return _Text(f"{left} {sign} {right}", binds)
        return _Text(f"{_CALLS[op]}({', '.join(each.number() for each in args)})")

    def _where(self, node: Node, condition: _Text, name: str | None) -> _Text:
        _, yes, no = node.args
        one, other = self._unknown_in(yes), self._unknown_in(no)
        if not one and not other:
            sides = [self._write(side).number(_SUM) for side in (yes, no)]
            return _Text(f"{condition.condition()} ? {sides[0]} : {sides[1]}", _CHOICE)
        for index in sorted(one.keys() & other.keys()):
            self._stored(one[index], self._write(one[index]))  # Both sides need it, so it goes before them.
        name = name or self._temporary()
        self._source.line(f"double {name};")
        self._branch(node, condition, name)
        self._known[node.index] = _Text(name)
        return _Text(name)

    def _branch(self, node: Node, condition: _Text, name: str) -> None:
        """Only the chosen side is computed."""
        for header, side in ((f"if ({condition.condition()})", node.args[1]), ("else", node.args[2])):
            self._known = self._known.new_child()
            with self._source.block(header):
                if side.op == "where" and side.index not in self._known and _is_apart(side, self._uses):
                    self._branch(side, self._write(side.args[0]), name)
                else:
                    self._source.line(f"{name} = {self.expression(side)};")
            self._known = self._known.parents

    def _unknown_in(self, root: Node) -> dict[int, Node]:
        found, nodes = {root.index: root}, root.nodes()
        for node in reversed(nodes):
            if node.index in found and node.index not in self._known:
                found |= {arg.index: arg for arg in node.args}
        return {index: node for index, node in found.items() if node.args and index not in self._known}


def _is_apart(where: Node, uses: Counter[int]) -> bool:
    """Whether nothing else uses it or its sides, so that it can assign its parent's local."""
    return all(uses[each.index] == 1 or not each.args for each in (where, *where.args[1:]))


def _atom(node: Node) -> _Text:
    text = literal(node.value) if node.op == "constant" else str(node.value)
    return _Text(text, _NEGATION if text.startswith("-") else _ATOM)
