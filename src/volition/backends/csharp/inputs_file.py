"""Write Inputs.cs: the types that a game fills in.

Their internal members start in lower case, so that they cannot clash with the field of an input.
"""

from __future__ import annotations

from collections.abc import Sequence

from volition.backends.csharp.literals import quoted, summary
from volition.backends.csharp.shared_names import EnumNames, InputField, SharedNames, TargetListNames
from volition.backends.csharp.source_file import SourceFile
from volition.model.inputs import BOOL


def inputs_source(shared: SharedNames) -> SourceFile:
    source = SourceFile()
    comment = (
        "What a mind decides on. Make it once and refill it. It serves any mind, on one thread at a time."
    )
    with source.member(summary(comment), "public sealed class Inputs"):
        _write_fields(source, shared, shared.columns)
        for name, targets in shared.lists.items():
            source.gap()
            source.line(summary(quoted(name)), f"public readonly TargetList<{targets.type}> {targets.field};")
        source.gap()
        source.line("internal readonly Decision decision;", "internal readonly TargetList[] lists;")
        with source.member("public Inputs()"):
            source.line("decision = new Decision(this);", f"lists = new TargetList[{len(shared.lists)}];")
            for name, (position, field, kind, _) in shared.lists.items():
                users = _most_actions_on(shared, name)
                source.line(f"lists[{position}] = {field} = new TargetList<{kind}>(decision, {users});")
        _write_read(source, "internal Reading read(int column)", shared.columns)
    for name, targets in shared.lists.items():
        _write_target_struct(source, shared, name, targets)
    for (name, _), enum in shared.enums.items():
        source.enum(f"public enum {enum.type}", f"The values of {quoted(name)}.", enum.members)
    return source


def _most_actions_on(shared: SharedNames, targets: str) -> int:
    """Return the most candidates that one target of a list gives in any brain."""
    return max(
        sum(action.targets == targets for action in brain.program.actions.values()) for brain in shared.brains
    )


def _write_target_struct(
    source: SourceFile, shared: SharedNames, name: str, targets: TargetListNames
) -> None:
    with source.member(summary(f"One of {quoted(name)}."), f"public struct {targets.type} : IRow"):
        source.line(summary("What makes it the same target at the next decision."), "public TargetId Id;")
        _write_fields(source, shared, targets.columns)
        source.gap()
        source.line("TargetId IRow.Key() => Id;")
        with source.member("bool IRow.IsComplete()"):
            source.line(*(f"if ({each.reading}.IsMissing) return false;" for each in targets.columns))
            source.line("return true;")
        _write_read(source, "Reading IRow.Read(int column)", targets.columns)


def _write_fields(source: SourceFile, shared: SharedNames, fields: Sequence[InputField]) -> None:
    for field in fields:
        source.gap()
        if enum := shared.enum_of(field):
            _write_enum_property(source, field, enum)
        else:
            source.line(summary(_describe(field)), f"public Reading {field.identifier};")


def _write_enum_property(source: SourceFile, field: InputField, enum: EnumNames) -> None:
    name, reading, kind = quoted(field.name or ""), field.reading, enum.type
    with source.block(summary(f"{name}. Null is missing."), f"public {kind}? {field.identifier}"):
        source.line(
            f"get {{ return {reading}.IsMissing ? null : ({kind}?)({kind})(int){reading}.Value; }}",
            f"set {{ {reading} = Reading.OfPosition((int?)value, {len(enum.members)}, {name}); }}",
        )
    source.gap()
    source.line(f"internal Reading {reading};")


def _describe(field: InputField) -> str:
    if field.name is None:
        return (
            f"{quoted(field.path)}, from which a param is read. While it is missing, the mind's own is used."
        )
    if field.declarations[0].type == BOOL:
        return f"{quoted(field.name)}, true or false."
    ranges = dict.fromkeys(f"from {each.low:g} to {each.high:g}" for each in field.declarations)
    return f"{quoted(field.name)}, {' or '.join(ranges)}."


def _write_read(source: SourceFile, header: str, fields: Sequence[InputField]) -> None:
    with source.member(header):
        cases = {str(column): f"return {field.reading};" for column, field in enumerate(fields)}
        source.switch("column", cases, "return default(Reading);")
