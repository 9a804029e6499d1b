"""Write Definition.cs: the tables of one brain that the runtime reads."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import INT_MAX, boolean, literal, quoted
from volition.backends.csharp.runtime_calls import SIGNATURES
from volition.backends.csharp.shared_names import InputField, SharedNames, inputs_by_list
from volition.backends.csharp.source_file import SourceFile
from volition.compile.program import ActionProgram
from volition.model.action_reads import timed_action, why_timed
from volition.model.inputs import Param
from volition.model.memory_inputs import Cell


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
        if program.cell_writes:
            _write_cells(source, names)
        _write_constructor(source, names, [declaration.split()[-1] for declaration in tables])
        with source.member(f"{names.method_modifiers} {SIGNATURES['HasEveryInput']}"):
            source.line(
                *(f"if ({names.reading(name)}.IsMissing) return false;" for name in names.context_inputs)
            )
            source.line("return true;")
    return source


def _write_cells(source: SourceFile, names: CSharpNames) -> None:
    def info(cell: Cell) -> str:
        arguments = [quoted(cell.key), names.action_index(cell.action or None), literal(cell.initial)]
        return f"new CellInfo({', '.join(arguments)}, isTime: {boolean(cell.is_time)})"

    source.enum("enum CellIndex", "The numbers that each mind remembers.", names.cells)
    source.enum("enum TargetCellIndex", "Those that it remembers of each target.", names.target_cells)
    source.table("CellInfo[] cells", map(info, names.program.cells), access="")
    source.table("CellInfo[] targetCells", map(info, names.program.target_cells), access="")


def _write_constructor(source: SourceFile, names: CSharpNames, tables: Iterable[str]) -> None:
    name, definition, program, tracked = names.brain
    selection = program.selection
    timed = timed_action(definition)
    arguments = {
        "name": "null" if name is None else quoted(name),
        "select": f"Selector.{selection.way.title()}",
        "top": "int.MaxValue" if selection.top is None else min(selection.top, INT_MAX),
        "threshold": literal(selection.threshold),
        "fallback": names.action_index(selection.fallback),
        "whyTimed": "null"
        if timed is None
        else quoted(f"{json.dumps(timed)} {why_timed(definition, timed)}"),
    }
    if program.cell_writes:
        arguments["memory"] = f"new MemoryLayout(cells, targetCells, {program.remembers})"
    if tracked is not None:
        arguments["tracked"] = _tracked_info(names.shared, tracked)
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
    if tags := names.program.tags[action.name]:
        arguments.append(f"tags: new[] {{ {', '.join(f'TagId.{names.shared.tags[tag]}' for tag in tags)} }}")
    if action.name in names.program.data:
        arguments.append(f"data: {quoted(json.dumps(names.program.data[action.name]))}")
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
    infos = []
    for name in inputs:
        arguments = [quoted(name), str(indices[name])]
        if one_of := fields[indices[name]].one_of:
            arguments.append(f"oneOf: new[] {{ {', '.join(map(quoted, one_of))} }}")
        infos.append(f"new ColumnInfo({', '.join(arguments)})")
    return infos


def _tracked_info(shared: SharedNames, tracked: Mapping[str, Any]) -> str:
    arguments = [quoted(json.dumps(tracked, separators=(",", ":")))]
    for key in ("team", "target_team"):
        groups = ", ".join(f"GroupId.{shared.groups[name]}" for name in tracked[key])
        arguments.append(f"new GroupId[] {{ {groups} }}")
    return f"new TrackedInfo({', '.join(arguments)})"


def _list_info(names: CSharpNames, name: str, inputs: Iterable[str]) -> str:
    targets = names.shared.lists[name]
    arguments = [quoted(name), str(targets.position), *_column_infos(inputs, targets.columns)]
    return f"new ListInfo({', '.join(arguments)})"
