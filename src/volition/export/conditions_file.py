"""Write Conditions.cs: the effects of a scenario's needs, and the `requires` of its items."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from volition.backends.csharp.csharp_expressions import CSharpFormulaWriter
from volition.backends.csharp.literals import IdentifierScope, quoted
from volition.backends.csharp.shared_names import SharedNames
from volition.backends.csharp.source_file import SourceFile
from volition.compile.evaluation import Evaluation
from volition.compile.input_lowering import InputLowering
from volition.compile.program import Slot, SlotKind
from volition.export.scenario_names import TIME_EXPRESSIONS, ScenarioNames
from volition.formulas.graph import Graph, Node
from volition.model.preconditions import Require
from volition.world.definition.scenario import Scenario

_PARAMETERS = "Needs needs, double now, Params character, Inputs inputs"
_ARGUMENTS = "needs, now, character, inputs"


def conditions_source(shared: SharedNames, scenario: Scenario) -> SourceFile:
    source, names = SourceFile("System"), ScenarioNames(shared, scenario)
    tests: dict[str, Sequence[Require]] = {}
    methods = IdentifierScope()
    with source.member("public static partial class Scenario"):
        with source.member(f"internal static void AddEffects(double[] rates, {_PARAMETERS})"):
            for name, need in scenario.needs.items():
                for effect in need.effects:
                    tests[method := methods.add(name, "Need", suffix="EffectHolds")] = effect.when
                    rate = f"ValueFor(character, {names.number(effect.rate)})"
                    source.line(f"if ({method}({_ARGUMENTS})) rates[(int){names.need(name)}] += {rate};")
        with source.member(f"static bool Allows(ItemKind kind, {_PARAMETERS})"):
            cases = {}
            for name, item in scenario.items.items():
                if item.requires:
                    tests[method := methods.add(name, "Item", suffix="IsOpen")] = item.requires
                    cases[names.kind(name)] = f"return {method}({_ARGUMENTS});"
            source.switch("kind", cases, "return true;")
        _write_tests(source, names, tests)
    return source


def _write_tests(source: SourceFile, names: ScenarioNames, tests: Mapping[str, Sequence[Require]]) -> None:
    for method, requires in tests.items():
        comment = f"// {quoted(' and '.join(map(str, requires)) or 'always')}"
        with source.member(comment, f"static bool {method}({_PARAMETERS})"):
            truth = _truth_of(names, requires)
            if truth.equals(0.0):
                source.line("return false;")
            else:
                CSharpFormulaWriter(source, truth).return_truth(truth)


def _truth_of(names: ScenarioNames, requires: Sequence[Require]) -> Node:
    """Return whether all of `requires` hold, in a graph whose leaves are C# expressions."""
    lowering, graph = InputLowering(names.scenario.full_brain, "", frozenset()), Graph()
    truth = lowering.all([lowering.is_true(each) for each in requires])
    return graph.node(Evaluation(lambda slot: graph.leaf(_expression(names, slot)), graph.apply)(truth))


def _expression(names: ScenarioNames, slot: Slot) -> str:
    if slot.kind is SlotKind.PARAM:
        return f"ValueFor(character, {names.number(slot.name)})"
    if slot.name in names.scenario.needs:
        return f"needs[{names.need(slot.name)}]"
    if slot.name in TIME_EXPRESSIONS:
        return TIME_EXPRESSIONS[slot.name]
    field = next(each for each in names.shared.columns if each.name == slot.name)
    return f"(inputs == null ? double.NaN : inputs.{field.reading}.Value)"
