"""Write Inputs.cs: the types that a game fills in. Members of our own are in lower case, as no field is."""

from __future__ import annotations

from collections.abc import Sequence

from volition.backends.csharp.csharp_names import CSharpNames, Targets
from volition.backends.csharp.literals import quoted, summary
from volition.backends.csharp.source_file import SourceFile


def inputs_source(plan: CSharpNames) -> SourceFile:
    source, brain = SourceFile(), plan.brain
    about = "What a mind decides on. Make it once and refill it. It serves any mind, on one thread at a time."
    with source.member(summary(about), "public sealed class Inputs"):
        _readings(source, plan, plan.own)
        for field, path in list(zip(plan.columns, plan.paths, strict=True))[len(plan.own) :]:
            source.gap()
            about = (
                f"{quoted(path)}, from which a param is read. While it is missing, the mind's own is used."
            )
            source.line(summary(about), f"public Reading {field};")
        for name, targets in plan.lists.items():
            source.gap()
            source.line(summary(quoted(name)), f"public readonly TargetList<{targets.type}> {targets.field};")
        source.gap()
        source.line("internal readonly Decision decision;", "internal readonly TargetList[] lists;")
        with source.member("public Inputs()"):
            source.line("decision = new Decision(this);", f"lists = new TargetList[{len(plan.lists)}];")
            for name, (position, field, kind, _) in plan.lists.items():
                users = sum(action.targets == name for action in brain.actions.values())
                source.line(f"lists[{position}] = {field} = new TargetList<{kind}>(decision, {users});")
        _complete(source, "internal bool isComplete()", plan.columns[: len(plan.own)])
        _read(source, "internal Reading read(int column)", plan.columns)
    for name, targets in plan.lists.items():
        _target(source, plan, name, targets)
    return source


def _target(source: SourceFile, plan: CSharpNames, name: str, targets: Targets) -> None:
    fields = [plan.inputs[each] for each in targets.inputs]
    with source.member(summary(f"One of {quoted(name)}."), f"public struct {targets.type} : IRow"):
        source.line(summary("What makes it the same target at the next decision."), "public TargetId Id;")
        _readings(source, plan, targets.inputs)
        source.gap()
        source.line("TargetId IRow.Key() => Id;")
        _complete(source, "bool IRow.IsComplete()", fields)
        _read(source, "Reading IRow.Read(int column)", fields)


def _readings(source: SourceFile, plan: CSharpNames, names: Sequence[str]) -> None:
    for name in names:
        declared = plan.brain.inputs[name]
        source.gap()
        source.line(summary(f"{quoted(name)}, from {declared.low:g} to {declared.high:g}."))
        source.line(f"public Reading {plan.inputs[name]};")


def _complete(source: SourceFile, header: str, fields: Sequence[str]) -> None:
    with source.member(header):
        source.line(*(f"if ({field}.IsMissing) return false;" for field in fields), "return true;")


def _read(source: SourceFile, header: str, fields: Sequence[str]) -> None:
    with source.member(header):
        cases = {str(column): f"return {field};" for column, field in enumerate(fields)}
        source.switch("column", cases, "return default(Reading);")
