"""Turn formula graphs into instructions. It knows operations and slots, and no rule of the language."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import Any

from volition.backends.c.instructions import WORDS, CodeBlock, Opcode, Reference
from volition.compile.program import Slot, SlotKind
from volition.formulas.graph import REAL_OPERATIONS, Node, shared_operations

RESULT = 0
"""The register that holds a block's main result."""


class Origin(Enum):
    """Where an input's value comes from, with the opcodes that read its value and its x."""

    CONTEXT = (Opcode.VALUE, Opcode.X)
    TARGET = (Opcode.TARGET_VALUE, Opcode.TARGET_X)
    READER = (Opcode.READER_VALUE, Opcode.READER_X)


_OPCODES = {name: Opcode[name.upper()] for name in REAL_OPERATIONS}
_NAMED_SLOTS = (
    SlotKind.PARAM,
    SlotKind.FOLD,
    SlotKind.RUNNING_ACTION,
    SlotKind.TIMER,
    SlotKind.CELL,
    SlotKind.TARGET_CELL,
    SlotKind.TEAM,
    SlotKind.TARGET_TEAM,
)


class BlockAssembler:
    """Collects the instructions of one block. Each value gets a register of its own."""

    def __init__(self, targets: str | None, origin_of: Callable[[Any], Origin]) -> None:
        self.block = CodeBlock(targets, [0.0], [], [])
        self._origin_of = origin_of
        self._known: dict[Node, int] = {}
        """The register that holds each node's value, at this point of the code."""

    @property
    def position(self) -> int:
        """That of the next instruction."""
        return len(self.block.code) // WORDS

    def emit(self, opcode: Opcode, out: int = 0, a: int = 0, b: int = 0, c: int = 0) -> int:
        """Add an instruction, and return `out`."""
        self.block.code.extend((opcode, out, a, b, c))
        return out

    def assume(self, node: Node, register: int) -> None:
        """Read a node from this register from here on. A constant keeps its own."""
        if node.op != "constant":
            self._known[node] = register

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Add code that may not have run when the code after it does."""
        count = len(self._known)
        yield
        while len(self._known) > count:
            self._known.popitem()

    def require(self, conditions: Iterable[Node]) -> None:
        """Add code that tests conditions in order, and makes the routine fail at the first that is false."""
        for each in conditions:
            if each.op in ("lt", "le") and each not in self._known:
                opcode = Opcode.REQUIRE_LT if each.op == "lt" else Opcode.REQUIRE_LE
                self.emit(opcode, 0, *map(self.register, each.args))
            elif isinstance(each.value, Slot) and each.value.kind is SlotKind.PRESENT:
                for source in each.value.name:
                    self._require_present(source)
            elif not each.equals(1.0):
                self.emit(Opcode.REQUIRE, 0, self.register(each))

    def compute_into(self, out: int, node: Node) -> None:
        """Add code that leaves a node's value in the register `out`. Only its last step writes there."""
        if node.args and node not in self._known:
            opcode, operands = self._instruction_for(node)
            self._emit_operation(node, opcode, out, [self.register(each) for each in operands])
        else:
            self.emit(Opcode.MOVE, out, self.register(node))

    def register(self, root: Node) -> int:
        """Return the register that holds a node's value, after adding whatever code it needs."""
        known = self._known
        stack = [root]  # A long product is deeper than Python may recurse.
        while stack:
            node = stack.pop()
            if node in known:
                continue
            if not node.args:
                known[node] = self._read_leaf(node.value) if node.op == "leaf" else self._new(node.value)
                continue
            opcode, operands = self._instruction_for(node)
            if waiting := [each for each in reversed(operands) if each not in known]:
                stack += node, *waiting
            else:
                known[node] = self._emit_operation(node, opcode, self._new(), [known[x] for x in operands])
        return known[root]

    def _new(self, initial: float = 0.0) -> int:
        self.block.registers.append(initial)
        return len(self.block.registers) - 1

    # Operations.

    def _instruction_for(self, node: Node) -> tuple[Opcode, Sequence[Node]]:
        """Return an operation's opcode and operands. It takes over an inner one that nothing else uses."""
        op, args = node.op, node.args
        if op == "where":
            condition = args[0]
            if all(side.op == "constant" or side in self._known for side in args[1:]):
                return Opcode.WHERE, args
            if condition.op == "lt" and condition not in self._known:
                return Opcode.JUMP_UNLESS_LT, condition.args
            return Opcode.JUMP_UNLESS, [condition]
        if op == "add" or op == "mul":
            fused, inner_op = (Opcode.MUL_ADD, "mul") if op == "add" else (Opcode.SUB_MUL, "sub")
            for inner, other in (args, args[::-1]):
                if self._is_private(inner, inner_op):
                    return fused, (*inner.args, other)
        elif op == "div" and self._is_private(args[0], "sub"):
            return Opcode.SUB_DIV, (*args[0].args, args[1])
        return _OPCODES[op], args

    def _is_private(self, node: Node, op: str) -> bool:
        return node.op == op and node.uses == 1 and node not in self._known

    def _emit_operation(self, node: Node, opcode: Opcode, out: int, operands: Sequence[int]) -> int:
        if opcode is not Opcode.JUMP_UNLESS and opcode is not Opcode.JUMP_UNLESS_LT:
            return self.emit(opcode, out, *operands)
        _, yes, no = node.args
        for shared in shared_operations(yes, no, self._known):
            self.register(shared)
        to_no = self._jump(opcode, *operands)
        with self.scope():
            self.compute_into(out, yes)
        to_end = self._jump(Opcode.JUMP)
        self._land(to_no)
        with self.scope():
            self.compute_into(out, no)
        self._land(to_end)
        return out

    def _jump(self, opcode: Opcode, *operands: int) -> int:
        """Add a jump that has yet to land, and return its position."""
        self.emit(opcode, 0, *operands)
        return self.position - 1

    def _land(self, jump: int) -> None:
        self.block.code[jump * WORDS + 1] = self.position - jump - 1

    # Slots.

    def _read_leaf(self, slot: Slot | Node) -> int:
        if isinstance(slot, Node):  # A ceiling's graph has nodes of the program as its leaves.
            return self.register(slot)
        if slot.kind is SlotKind.SO_FAR:
            return RESULT
        if slot.kind is SlotKind.PRESENT:
            return self._read_present(slot.name)
        if slot.kind is SlotKind.VALUE:
            return self._read_value(slot.name)
        if slot.kind is SlotKind.X:
            return self._emit_named(
                self._origin_of(slot.name).value[1], self._new(), slot.name, slot.inverted
            )
        opcode = Opcode[slot.kind.name]
        if slot.kind in _NAMED_SLOTS:
            return self._emit_named(opcode, self._new(), slot.name)
        return self.emit(opcode, self._new())

    def _emit_named(self, opcode: Opcode, out: int, name: Any, b: int = 0) -> int:
        self.block.references.append(Reference(len(self.block.code) + 2, opcode, name))
        return self.emit(opcode, out, 0, b)

    def _read_value(self, source: Any) -> int:
        return self._emit_named(self._origin_of(source).value[0], self._new(), source)

    def _require_present(self, source: Any) -> None:
        if self._origin_of(source) is Origin.CONTEXT:
            self._emit_named(Opcode.REQUIRE_PRESENT, 0, source)
        else:
            value = self._read_value(source)
            self.emit(Opcode.REQUIRE_LE, 0, value, value)  # No comparison holds of NaN.

    def _read_present(self, sources: Iterable[Any]) -> int:
        out, jumps = self._new(), []
        for source in sources:
            value = self._read_value(source)
            self.emit(Opcode.LE, out, value, value)
            jumps.append(self._jump(Opcode.JUMP_UNLESS, out))
        for jump in jumps:
            self._land(jump)
        return out
