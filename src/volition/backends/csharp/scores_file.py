"""Write Scores.cs: a method for each node of each action, and a switch by which the runtime calls them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from volition.backends.csharp.csharp_expressions import CSharpFormulaWriter
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import boolean, literal
from volition.backends.csharp.runtime_calls import DISPATCHERS, SIGNATURES
from volition.backends.csharp.slot_binding import SlotBinding
from volition.backends.csharp.source_file import SourceFile
from volition.compile.program import ActionProgram, CellWrite
from volition.formulas.graph import Node


def scores_source(names: CSharpNames, term_comments: Mapping[str, Sequence[str]]) -> SourceFile:
    """Return the file. `term_comments` has, by action, a comment to put above each term of its score."""
    source = SourceFile("System")
    cases: dict[str, dict[str, str]] = {method: {} for method in DISPATCHERS}
    with source.member(names.class_header):
        for name, action in names.program.actions.items():
            statements = _ActionMethods(source, names, action).write(term_comments[name])
            for method, statement in statements.items():
                if statement != DISPATCHERS[method].default:
                    cases[method][names.action_index(name)] = statement
        for method, dispatcher in DISPATCHERS.items():
            with source.member(f"{names.method_modifiers} {SIGNATURES[method]}"):
                source.switch("action", cases[method], dispatcher.default)
    return source


class _ActionMethods:
    """Writes the methods of one action. A node that is constant needs none."""

    def __init__(self, source: SourceFile, names: CSharpNames, action: ActionProgram) -> None:
        self._source, self._names, self._action = source, names, action
        self._statements: dict[str, str] = {}

    def write(self, term_comments: Sequence[str]) -> dict[str, str]:
        """Write the methods, and return the statement for this action's case in each dispatcher."""
        action = self._action
        binding = SlotBinding(self._names, action.name, action.targets)
        given_counted = SlotBinding(self._names, action.name, action.targets)
        given_counted.assume(action.counted, "counted")
        self._condition("Ready", action.ready, binding)
        self._condition("MayStart", action.eligible, binding)
        self._condition("MayContinue", action.may_continue, binding)
        self._condition("InHold", action.in_hold, binding)
        self._condition("IsComplete", action.complete, binding)
        self._number("RawScore", action.raw_score, binding, term_comments)
        self._number("Boost", action.boost, binding)
        self._number("Rank", action.rank, given_counted)
        if action.on_stop:
            self._on_stop(SlotBinding(self._names, at_stop=True))
        if writes := self._names.program.cell_writes.get(action.name):
            self._write_cells(writes)
        return self._statements

    def _condition(self, method: str, node: Node, binding: SlotBinding) -> None:
        root = binding.copy(node)
        if root.op == "constant":
            self._statements[method] = f"return {boolean(root.value)};"
            return
        with self._method(method):
            self._source.line(*binding.declarations(root))
            CSharpFormulaWriter(self._source, root).return_truth(root)

    def _number(self, method: str, node: Node, binding: SlotBinding, comments: Sequence[str] = ()) -> None:
        source, action, root = self._source, self._action, binding.copy(node)
        if root.op == "constant":
            self._statements[method] = f"return {literal(root.value)};"
            return
        writer = CSharpFormulaWriter(source, root)
        with self._method(method):
            source.line(*binding.declarations(root))
            for i, comment in enumerate(comments):
                writer.declare(binding.copy(action.terms[i].value), f"c{i + 1}", comment)
            source.gap()
            if len(comments) > 1:
                source.line(f"// {action.combine} of {len(comments)}")
            source.line(f"return {writer.expression(root)};")

    def _on_stop(self, binding: SlotBinding) -> None:
        source = self._source
        with self._method("OnStop"):
            for i, write in enumerate(self._action.on_stop):
                when, value = binding.copy(write.when), binding.copy(write.value)
                if when.equals(0.0):
                    continue
                time = CSharpFormulaWriter(source, value, f"v{i}t").expression(value)
                statement = f"state.WriteTimer({self._names.timer_index(write.timer)}, {time}, now);"
                condition = CSharpFormulaWriter(source, when, f"w{i}t").condition(when)
                source.line(statement if when.op == "constant" else f"if ({condition}) {statement}")

    def _write_cells(self, writes: Sequence[CellWrite]) -> None:
        """Write the method for the end of a run. It computes every value before it stores any."""
        source, binding = self._source, SlotBinding(self._names, at_stop=True)
        copies = [(write, binding.copy(write.when), binding.copy(write.value)) for write in writes]
        statements = []
        with self._method("WriteCells"):
            source.line(*binding.declarations(*(node for _, *nodes in copies for node in nodes)))
            for i, (write, when, value) in enumerate(copies):
                source.line(
                    f"double v{i} = {CSharpFormulaWriter(source, value, f'v{i}t').expression(value)};"
                )
                cell = self._names.cell_index(write.cell, of_target=write.of_target)
                store = f"state.Cells.Own[{cell}] = v{i};"
                if write.of_target:
                    store = f"state.Cells.Write(state.Running.Target, {cell}, v{i});"
                if not when.equals(1.0):
                    source.line(f"bool w{i} = {CSharpFormulaWriter(source, when, f'w{i}t').condition(when)};")
                    store = f"if (w{i}) {store}"
                statements.append(store)
            source.line(*statements)

    def _method(self, method: str) -> AbstractContextManager[None]:
        """Open a method, and keep the statement that calls it."""
        returns, parameters, _ = DISPATCHERS[method]
        name = method + self._names.shared.actions[self._action.name]
        call = f"{name}({', '.join(each.split()[-1] for each in parameters)})"
        self._statements[method] = f"{call}; break;" if returns == "void" else f"return {call};"
        return self._source.member(f"static {returns} {name}({', '.join(parameters)})")
