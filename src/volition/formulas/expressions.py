"""Parse the text of a formula input, and compute it on a graph. It is never run as Python."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from volition import limits
from volition.faults import fold, unknown
from volition.formulas.bounds import UNKNOWN
from volition.formulas.graph import Graph, Node

FUNCTIONS = {
    "min": (2, math.inf),
    "max": (2, math.inf),
    "abs": (1, 1),
    "sqrt": (1, 1),
    "hypot": (2, math.inf),
}
"""The fewest and the most arguments of each."""

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))"
    r"|(?P<name>\$?[\w.]+)"
    r"|(?P<symbol>\*\*|//|\S)"
)
_OPERATORS = {"+": "add", "-": "sub", "\u2212": "sub", "*": "mul", "/": "div"}
_ALLOWED = f"A formula has numbers, inputs, params, + - * / **, brackets, and {', '.join(FUNCTIONS)}."
_HINTS = {
    "^": "Write ** for a power.",
    "\u00d7": "Write * to multiply.",
    ",": "Decimals take a point, not a comma.",
    **dict.fromkeys("<>=!", "To compare, write a precondition on this input."),
}


class FormulaError(ValueError):
    """The text is no formula. The message says where and why."""


class PostfixStep(NamedTuple):
    """One step of a formula in postfix order."""

    op: str
    """`"number"`, `"name"`, an operation of the graph, or one of `FUNCTIONS`."""
    operands: int = 0
    number: float = 0.0
    name: str = ""


class _Token(NamedTuple):
    kind: str
    """`"number"`, `"name"`, `"symbol"` or `"end"`."""
    text: str
    position: int


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> tuple[PostfixStep, ...]:
    """Return a formula's steps. Raises `FormulaError` if the text is no formula, or past a limit."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise FormulaError(
            f"a formula may have at most {limits.FORMULA_CHARACTERS:,} characters. Make inputs of its parts."
        )
    return _Parser(text).formula()


def operand_names(text: str) -> tuple[str, ...]:
    """Return the inputs and params that a formula names, each once, in order."""
    return tuple(dict.fromkeys(each.name for each in parse_formula(text) if each.op == "name"))


def with_names_replaced(text: str, new_name: Callable[[str], str]) -> str:
    """Return the text with each input's or param's name replaced. All else stays as it was typed."""

    def replaced(match: re.Match[str]) -> str:
        is_operand = match.lastgroup == "name" and not text[match.end() :].lstrip().startswith("(")
        return new_name(match.group()) if is_operand else match.group()

    return _TOKEN.sub(replaced, text)


def compute_formula(graph: Graph, text: str, operand: Callable[[str], Node]) -> Node:
    """Return a formula's result. Any part of it that is NaN makes all of it NaN."""
    stack: list[Node] = []
    for op, count, number, name in parse_formula(text):
        if not count:
            stack.append(operand(name) if op == "name" else graph.constant(number))
        else:
            stack[-count:] = [_applied(graph, op, stack[-count:])]
    return stack[0]


def _applied(graph: Graph, op: str, operands: Sequence[Node]) -> Node:
    def keeping_nan(a: Node, b: Node) -> Node:
        """Left to themselves, min(NaN, 1) and NaN ** 0 are 1."""
        tests = [each <= each for each in (a, b) if each.bounds == UNKNOWN]
        are_numbers = reduce(Node.__mul__, tests, graph.constant(1.0))
        return graph.where(are_numbers, graph.apply(op, a, b), math.nan)

    if op == "sqrt":
        return graph.pow(operands[0], 0.5)
    if op == "hypot":
        return graph.pow(reduce(Node.__add__, (each * each for each in operands)), 0.5)
    if op in ("min", "max", "pow"):
        return reduce(keeping_nan, operands)
    return graph.apply(op, *operands)


class _Parser:
    """Recursive descent, with Python's precedence: `-a ** 2` is `-(a ** 2)`, and `**` groups to the right."""

    def __init__(self, text: str) -> None:
        found = [_Token(str(each.lastgroup), each.group(), each.start()) for each in _TOKEN.finditer(text)]
        self._tokens = iter([*found, _Token("end", "", len(text))])
        self._next = next(self._tokens)
        self._depth = 0
        self._output: list[PostfixStep] = []

    def formula(self) -> tuple[PostfixStep, ...]:
        self._sum()
        if self._next.kind != "end":
            raise self._unexpected("an operator")
        return tuple(self._output)

    def _sum(self) -> None:
        self._chain(self._product, ("add", "sub"))

    def _product(self) -> None:
        self._chain(self._signed, ("mul", "div"))

    def _chain(self, operand: Callable[[], None], operations: tuple[str, str]) -> None:
        operand()
        while _OPERATORS.get(self._next.text) in operations:
            op = _OPERATORS[self._take().text]
            operand()
            self._output.append(PostfixStep(op, 2))

    def _signed(self) -> None:
        if _OPERATORS.get(self._next.text) in ("add", "sub"):
            sign = _OPERATORS[self._take().text]
            self._nested(self._signed)
            if sign == "sub":
                self._output.append(PostfixStep("neg", 1))
            return
        self._operand()
        if self._next.text == "**":
            self._take()
            self._nested(self._signed)
            self._output.append(PostfixStep("pow", 2))

    def _operand(self) -> None:
        if self._next.kind == "number":
            text = self._take().text
            if not math.isfinite(float(text)):
                raise FormulaError(f"the number {text} is too large.")
            self._output.append(PostfixStep("number", number=float(text)))
        elif self._next.kind == "name":
            name = self._take().text
            if self._next.text == "(":
                self._call(name)
            else:
                self._output.append(PostfixStep("name", name=name))
        elif self._next.text == "(":
            opening = self._take()
            self._nested(self._sum)
            self._close(opening)
        else:
            raise self._unexpected("a number, a name or '('")

    def _call(self, name: str) -> None:
        if fold(name) not in FUNCTIONS:
            raise FormulaError(unknown("function", name, FUNCTIONS))
        opening, count = self._take(), 1
        self._nested(self._sum)
        while self._next.text == ",":
            self._take()
            self._nested(self._sum)
            count += 1
        self._close(opening)
        fewest, most = FUNCTIONS[fold(name)]
        if not fewest <= count <= most:
            wanted = "one number" if most == 1 else "two numbers or more"
            hint = " Over a list of targets, declare an input with min_of or max_of." if count == 1 else ""
            raise FormulaError(f"{name} takes {wanted}, not {count}.{hint}")
        self._output.append(PostfixStep(fold(name), count))

    def _nested(self, parse: Callable[[], None]) -> None:
        self._depth += 1
        if self._depth > limits.FORMULA_NESTING:
            raise FormulaError(
                f"a formula may nest at most {limits.FORMULA_NESTING} deep. Make inputs of its parts."
            )
        parse()
        self._depth -= 1

    def _close(self, opening: _Token) -> None:
        if self._next.kind == "end":
            hint = "If the formula has a comma and stands within { }, put it in quotes."
            raise FormulaError(f"the '(' at character {opening.position + 1} is never closed. {hint}")
        if self._next.text != ")":
            raise self._unexpected("an operator or ')'")
        self._take()

    def _take(self) -> _Token:
        taken, self._next = self._next, next(self._tokens)
        return taken

    def _unexpected(self, expected: str) -> FormulaError:
        kind, text, position = self._next
        if kind == "end":
            return FormulaError(f"the formula ends where {expected} should follow.")
        hint = _HINTS.get(text, _ALLOWED)
        return FormulaError(f"expected {expected} at character {position + 1}, not {text!r}. {hint}")
