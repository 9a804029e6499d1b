"""Write Brain.cs: the enums, and the constants and tables that the runtime reads."""

from __future__ import annotations

from collections.abc import Mapping

from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import INT_MAX, boolean, literal, quoted
from volition.backends.csharp.source_file import SourceFile
from volition.compile.program import ActionProgram, Slot, SlotKind
from volition.model.inputs import Param


def brain_source(names: CSharpNames, params: Mapping[str, Param]) -> SourceFile:
    source, selection, actions = SourceFile(), names.program.selection, names.program.actions.values()
    top = "int.MaxValue" if selection.top is None else min(selection.top, INT_MAX)
    timed = next((action.name for action in actions if Slot(SlotKind.NOW) in action.slots), None)
    source.enum("public enum ActionId", "The actions, in declared order.", names.actions, first="None = -1")
    source.enum("public enum ParamId", "The numbers that each mind may set for itself.", names.params)
    source.enum("internal enum TimerId", "The game times that each mind remembers.", names.timers)
    with source.member("public static partial class Brain"):
        source.line(
            f"internal const Selector Select = Selector.{selection.way.title()};",
            f"internal const int Top = {top};",
            f"internal static bool HasRanks => {boolean(any(action.top_rank for action in actions))};",
            f"internal const double Threshold = {literal(selection.threshold)};",
            f"internal static ActionId Fallback => {names.action(selection.fallback)};",
            f"internal static ActionId TimedAction => {names.action(timed)};",
        )
        source.table("ActionInfo[] Actions", (_action_info(names, action) for action in actions))
        source.table("ParamInfo[] Params", (_param_info(names, *each) for each in params.items()))
        source.table("string[] Timers", map(quoted, names.timers))
        source.table("string[] Columns", map(quoted, names.context_inputs))
        lists = (", ".join(map(quoted, (name, *each.inputs))) for name, each in names.lists.items())
        source.table("ListNames[] Lists", (f"new ListNames({arguments})" for arguments in lists))
    return source


def _action_info(names: CSharpNames, action: ActionProgram) -> str:
    arguments = [quoted(action.name)]
    if action.targets is not None:
        arguments.append(f"list: {names.lists[action.targets].position}")
    if action.top_rank:
        arguments.append(f"topRank: {action.top_rank}")
    if action.lingers:
        arguments.append("lingers: true")
    return f"new ActionInfo({', '.join(arguments)})"


def _param_info(names: CSharpNames, name: str, param: Param) -> str:
    low, high = names.program.params[name]
    arguments = [quoted(name), literal(param.value), f"low: {literal(low)}", f"high: {literal(high)}"]
    arguments.append(f"hasRange: {boolean(param.range is not None)}")
    if param.from_ is not None:
        arguments.append(f"column: {names.paths.index(param.from_)}")
    return f"new ParamInfo({', '.join(arguments)})"
