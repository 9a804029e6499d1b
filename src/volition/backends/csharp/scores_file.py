"""Write Scores.cs: a method for each action's score, and one for its preconditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.backends.csharp.csharp_expressions import Emitter
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import literal, quoted
from volition.backends.csharp.source_file import SourceFile
from volition.backends.csharp.traced import Traced
from volition.formulas.graph import Graph
from volition.formulas.ops import normalise
from volition.model.actions import Action, Require
from volition.model.consideration_tree import reads
from volition.model.considerations import Consider, Consideration, Group


def scores_source(plan: CSharpNames, traced: Sequence[Traced]) -> SourceFile:
    source = SourceFile("System", "System.Runtime.CompilerServices")
    with source.member("public static partial class Brain"):
        for each in traced:
            if each.action.requires:
                _requires(source, plan, each.name, each.action)
            _score(source, plan, each)

        def cases(method: str, among: Sequence[Traced], more: str = "") -> dict[str, str]:
            return {
                plan.action(
                    e.name
                ): f"return {method}{plan.actions[e.name]}({_passed(plan, e.action)}{more});"
                for e in among
            }

        with source.member(
            "// NaN when an input is missing.",
            "internal static double Score(ActionId action, Inputs inputs, int row, double[] param)",
        ):
            source.switch("action", cases("Score", traced, ", param"), "return double.NaN;")
        with source.member("internal static Gate Requires(ActionId action, Inputs inputs, int row)"):
            guarded = [each for each in traced if each.action.requires]
            source.switch("action", cases("Requires", guarded), "return Gate.Open;")
        with source.member(
            "[MethodImpl(MethodImplOptions.AggressiveInlining)]",
            "internal static double Normalise(double value, double low, double high)",
        ):
            graph = Graph()
            share = normalise(graph, *map(graph.leaf, ("value", "low", "high")))  # type: ignore[arg-type]
            source.line(f"return {Emitter(source, share).expression(share)};")
    return source


def _passed(plan: CSharpNames, action: Action) -> str:
    return (
        "inputs" if action.targets is None else f"inputs, ref inputs.{plan.lists[action.targets].field}[row]"
    )


def _taken(plan: CSharpNames, action: Action) -> str:
    target = "" if action.targets is None else f", ref {plan.lists[action.targets].type} target"
    return f"Inputs inputs{target}"


def _requires(source: SourceFile, plan: CSharpNames, name: str, action: Action) -> None:
    with source.member(f"static Gate Requires{plan.actions[name]}({_taken(plan, action)})"):
        for each in action.requires:
            source.line(f"if ({' || '.join(_failures(plan, each))}) return Gate.Failed;")
        for each_input in dict.fromkeys(each.input for each in action.requires):
            source.line(f"if ({plan.reading(each_input)}.IsMissing) return Gate.Missing;")
        source.line("return Gate.Open;")


def _failures(plan: CSharpNames, require: Require) -> Iterator[str]:
    """Each is false for NaN, so a missing input does not fail."""
    value = f"{plan.reading(require.input)}.Value"
    if require.above is not None:
        yield f"{value} <= {literal(require.above)}"
    if require.below is not None:
        yield f"{value} >= {literal(require.below)}"
    if require.above is None and require.below is None:
        yield f"{value} == 0.0"


def _score(source: SourceFile, plan: CSharpNames, traced: Traced) -> None:
    action, emitter = traced.action, Emitter(source, traced.total)
    header = f"static double Score{plan.actions[traced.name]}({_taken(plan, action)}, double[] param)"
    with source.member(header):
        for name in reads(action.consider):
            source.line(f"if ({plan.reading(str(name))}.IsMissing) return double.NaN;")
        for name, leaf in traced.shares_in(traced.total).items():
            source.line(f"double {leaf.value} = {plan.share(name)};")
        for count, (part, node) in enumerate(zip(action.consider, traced.parts, strict=True), start=1):
            emitter.name(node, f"c{count}", _described(part))
        source.gap()
        if len(action.consider) > 1:
            source.line(f"// {action.combine} of {len(action.consider)}")
        source.line(f"return {emitter.expression(traced.total)};")


def _described(part: Consideration) -> str:
    if isinstance(part, Group):
        return f"{part.combine} of {', '.join(quoted(str(name)) for name in reads([part])) or 'constants'}"
    assert isinstance(part, Consider)
    words = [] if part.input is None else [quoted(part.input)]
    return ", ".join([*words, *["inverted"] * part.invert, quoted(str(part.curve.name))[1:-1]])
