"""Write Brain.cs: the enums, and each action's rules as a table for the runtime."""

from __future__ import annotations

from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import literal, quoted
from volition.backends.csharp.source_file import SourceFile
from volition.model.actions import UNTIL_FINISHED, Action
from volition.model.brain_definition import param_limits, timed_action

MOST = 2**31 - 1
"""The largest `int`."""


def brain_source(plan: CSharpNames) -> SourceFile:
    source, brain = SourceFile(), plan.brain
    source.enum("ActionId", "The actions, in declared order.", plan.actions, first="None = -1")
    source.enum("ParamId", "The numbers that each mind may set for itself.", plan.params)
    with source.member("public static partial class Brain"):
        source.line(
            f"internal const Selector Select = Selector.{brain.select.title()};",
            f"internal const int Top = {'int.MaxValue' if brain.top is None else min(brain.top, MOST)};",
            f"internal static bool HasRanks => {str(any(a.rank for a in brain.actions.values())).lower()};",
            f"internal const double Threshold = {literal(brain.threshold)};",
            f"internal static ActionId Fallback => {plan.action(brain.fallback)};",
            f"internal static ActionId TimedAction => {plan.action(timed_action(brain))};",
        )
        actions = (_action(plan, name, action) for name, action in brain.actions.items())
        source.table("internal static readonly ActionRules[] Actions", actions)
        source.table("internal static readonly ParamRules[] Params", (_param(plan, n) for n in brain.params))
        source.table("internal static readonly string[] Columns", map(quoted, plan.own))
        lists = (", ".join(map(quoted, (name, *each.inputs))) for name, each in plan.lists.items())
        source.table("internal static readonly ListNames[] Lists", (f"new ListNames({e})" for e in lists))
    return source


def _action(plan: CSharpNames, name: str, action: Action) -> str:
    endless = action.hold == UNTIL_FINISHED
    numbers = {
        "rankFrom": action.rank_from,
        "inertia": action.inertia,
        "hold": 0.0 if endless else action.hold,
        "cooldown": action.cooldown,
    }
    arguments = [quoted(name)]
    arguments += [] if action.targets is None else [f"list: {plan.lists[action.targets].position}"]
    arguments += [f"rank: {action.rank}"] * bool(action.rank)
    arguments += [f"{key}: {plan.number(number)}" for key, number in numbers.items() if number != 0]
    arguments += ["untilFinished: true"] * endless + ["linger: true"] * action.linger
    return f"new ActionRules({', '.join(arguments)})"


def _param(plan: CSharpNames, name: str) -> str:
    param, (low, high) = plan.brain.params[name], param_limits(plan.brain)[name]
    arguments = [quoted(name), literal(param.value), f"low: {literal(low)}", f"high: {literal(high)}"]
    arguments += [f"hasRange: {'false' if param.range is None else 'true'}"]
    arguments += [] if param.from_ is None else [f"column: {plan.paths.index(param.from_)}"]
    return f"new ParamRules({', '.join(arguments)})"
