"""Write Brain.cs: the public enums, their names, and the way to make a mind of each brain."""

from __future__ import annotations

from collections.abc import Sequence

from volition.backends.csharp.csharp_expressions import CSharpFormulaWriter
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import quoted, summary
from volition.backends.csharp.runtime_calls import SIGNATURES
from volition.backends.csharp.shared_names import SharedNames
from volition.backends.csharp.source_file import SourceFile
from volition.formulas.graph import Graph
from volition.formulas.ops import normalise


def brain_source(shared: SharedNames, brains: Sequence[CSharpNames]) -> SourceFile:
    source = SourceFile("System", "System.Runtime.CompilerServices")
    if shared.brain_ids:
        source.enum("public enum BrainId", "The brains of this export.", shared.brain_ids)
    source.enum("public enum ActionId", "The actions, in declared order.", shared.actions, first="None = -1")
    source.enum("public enum ParamId", "The numbers that each mind may set for itself.", shared.params)
    source.enum("public enum TagId", "The tags of the actions.", shared.tags)
    source.enum("internal enum GroupId", "Each name that stands for some actions.", shared.groups)
    with source.member("public static partial class Brain"):
        source.line(f"internal const int ActionCount = {len(shared.actions)};")
        source.line(f"internal const int MostFolds = {max(len(each.folds) for each in brains)};")
        source.table("string[] groupNames", map(quoted, shared.groups), access="")
        source.table(
            "GroupId[] tagGroups", (f"GroupId.{shared.groups[tag]}" for tag in shared.tags), access=""
        )
        source.table("string[] paramNames", map(quoted, shared.params), access="")
        source.table("BrainDefinition[] Definitions", (f"new {each.class_name}()" for each in brains))
        _write_normalising(source)
    if shared.brain_ids:
        _write_choice_of_brain(source)
    else:
        with source.member("public sealed partial class Mind"):
            source.line("public Mind(long seed = 0) : this(Brain.Definitions[0], seed) { }")
    return source


def _write_normalising(source: SourceFile) -> None:
    for method, inverted in (("Normalise", False), ("Invert", True)):
        with source.member(
            "[MethodImpl(MethodImplOptions.AggressiveInlining)]",
            f"internal static double {method}(double value, double low, double high)",
        ):
            graph = Graph()
            value, low, high = map(graph.leaf, ("value", "low", "high"))
            x = normalise(graph, value, low, high, inverted)
            source.line(f"return {CSharpFormulaWriter(source, x).expression(x)};")


def _write_choice_of_brain(source: SourceFile) -> None:
    """Write the members that take or give a `BrainId`, and the methods that each brain overrides."""
    with source.member("public static partial class Brain"):
        for comment, member in {
            "The name that the brain was exported under.": "string NameOf(BrainId brain) => Of(brain).Name",
            "Whether the brain has the action.": "bool Has(BrainId brain, ActionId id) => Of(brain).Has(id)",
            "Whether the brain has the param.": "bool Has(BrainId brain, ParamId id) => Of(brain).Has(id)",
            "Whether the brain has the tag.": "bool Has(BrainId brain, TagId id) => Of(brain).Has(id)",
        }.items():
            source.gap()
            source.line(summary(comment), f"public static {member};")
        with source.member("internal static BrainDefinition Of(BrainId brain)"):
            source.line(
                "if (brain >= 0 && (int)brain < Definitions.Length) return Definitions[(int)brain];",
                'throw new ArgumentException("This export has no brain " + brain + ".");',
            )
    with source.member("public sealed partial class Mind"):
        source.line("public Mind(BrainId brain, long seed = 0) : this(Brain.Of(brain), seed) { }")
        source.gap()
        source.line("public BrainId BrainId => (BrainId)Array.IndexOf(Brain.Definitions, Memory.Brain);")
    with source.member("internal abstract partial class BrainDefinition"):
        source.line(*(f"public abstract {signature};" for signature in SIGNATURES.values()))
