"""Write Definition.cs: the tables of one brain that the runtime reads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import INT_MAX, boolean, literal, quoted
from volition.backends.csharp.runtime_calls import SIGNATURES
from volition.backends.csharp.shared_names import InputField, inputs_by_list
from volition.backends.csharp.source_file import SourceFile
from volition.compile.program import ActionProgram, Slot, SlotKind
from volition.model.inputs import Param


def definition_source(names: CSharpNames) -> SourceFile:
    source, shared, program = SourceFile(), names.shared, names.program
    tables = {
        "ActionInfo[] actions": [_action_info(names, action) for action in program.actions.values()],
        "ParamInfo[] parameters": [
            _param_info(names, *each) for each in names.brain.definition.params.items()
        ],
        "string[] timers": list(map(quoted, names.timers)),
        "ColumnInfo[] columns": _column_infos(names.context_inputs, shared.columns),
        "ListInfo[] lists": [_list_info(names, *each) for each in inputs_by_list(program).items()],
    }
    with source.member(names.class_header):
        source.enum(
            "enum ActionIndex", "Its actions.", {name: shared.actions[name] for name in program.actions}
        )
        source.enum("enum ParamIndex", "Its params.", {name: shared.params[name] for name in program.params})
        source.enum("enum TimerIndex", "The game times that each mind remembers.", names.timers)
        for declaration, rows in tables.items():
            source.table(declaration, rows, access="")
        _write_constructor(source, names, [declaration.split()[-1] for declaration in tables])
        with source.member(f"{names.method_modifiers} {SIGNATURES['HasEveryInput']}"):
            source.line(
                *(f"if ({names.reading(name)}.IsMissing) return false;" for name in names.context_inputs)
            )
            source.line("return true;")
    return source


def _write_constructor(source: SourceFile, names: CSharpNames, tables: Iterable[str]) -> None:
    selection, actions, name = names.program.selection, names.program.actions.values(), names.brain.name
    timed = next((action.name for action in actions if Slot(SlotKind.NOW) in action.slots), None)
    arguments = {
        "name": "null" if name is None else quoted(name),
        "select": f"Selector.{selection.way.title()}",
        "top": "int.MaxValue" if selection.top is None else min(selection.top, INT_MAX),
        "threshold": literal(selection.threshold),
        "fallback": names.action_index(selection.fallback),
        "timedAction": names.action_index(timed),
    }
    source.gap()
    source.line(f"public {names.class_name}() : {'this' if name is None else 'base'}(")
    source.line(*(f"    {key}: {value}," for key, value in arguments.items()))
    source.line(f"    {', '.join(f'{table}: {table}' for table in tables)}) {{ }}")


def _action_info(names: CSharpNames, action: ActionProgram) -> str:
    arguments = [names.shared.action(action.name)]
    if action.targets is not None:
        arguments.append(f"list: {names.shared.lists[action.targets].position}")
    if action.top_rank:
        arguments.append(f"topRank: {action.top_rank}")
    if action.lingers:
        arguments.append("lingers: true")
    return f"new ActionInfo({', '.join(arguments)})"


def _param_info(names: CSharpNames, name: str, param: Param) -> str:
    low, high = names.program.params[name]
    arguments = [f"ParamId.{names.shared.params[name]}", literal(param.value)]
    arguments += [
        f"low: {literal(low)}",
        f"high: {literal(high)}",
        f"hasRange: {boolean(param.range is not None)}",
    ]
    if param.from_ is not None:
        arguments.append(f"column: {_column_of_path(names, param.from_)}")
    return f"new ParamInfo({', '.join(arguments)})"


def _column_of_path(names: CSharpNames, path: str) -> int:
    """Return the field that a param reads: that of this brain's first input of the path, or else any."""
    columns = {column.name: i for i, column in enumerate(names.shared.columns) if column.path == path}
    return next((columns[name] for name in names.context_inputs if name in columns), min(columns.values()))


def _column_infos(inputs: Iterable[str], fields: Sequence[InputField]) -> list[str]:
    indices = {field.name: i for i, field in enumerate(fields)}
    return [f"new ColumnInfo({quoted(name)}, {indices[name]})" for name in inputs]


def _list_info(names: CSharpNames, name: str, inputs: Iterable[str]) -> str:
    targets = names.shared.lists[name]
    arguments = [quoted(name), str(targets.position), *_column_infos(inputs, targets.columns)]
    return f"new ListInfo({', '.join(arguments)})"
