"""Write Scenario.cs: needs, activities and items as tables, and how they reach a mind's inputs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from volition.backends.csharp.brain_file import MOST
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import Scope, literal, quoted
from volition.backends.csharp.source_file import SourceFile
from volition.world.definition.adverts import FREE, LIKED, NEARNESS, REACHABLE, gain_of, list_of
from volition.world.definition.offers import LIKING, Item
from volition.world.definition.parts import Need
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section, need_paths


def scenario_source(plan: CSharpNames, scenario: Scenario) -> SourceFile:
    return _ScenarioWriter(plan, scenario).source


class _ScenarioWriter:
    def __init__(self, plan: CSharpNames, scenario: Scenario) -> None:
        self.plan, self.scenario = plan, scenario
        needs, kinds = Scope(), Scope()
        self.needs = {name: needs.add(name, "Need") for name in scenario.needs}
        self.source = source = SourceFile("System.Collections.Generic")
        source.enum("NeedId", "The needs, in declared order.", self.needs)
        source.enum("ItemKind", "The kinds of item.", {n: kinds.add(n, "Item") for n in scenario.items})
        with source.member("public static partial class Scenario"):
            source.line(
                f"internal const double DistancePenalty = {literal(scenario.distance_penalty)};",
                f"internal const double MostLiking = {literal(LIKING.legal[1])};",
            )
            self._tables()
            self._reset()
            self._advertise()

    def _tables(self) -> None:
        source, scenario = self.source, self.scenario
        needs = (self._need(name, need) for name, need in scenario.needs.items())
        source.table("internal static readonly NeedRules[] Needs", needs)
        with source.member("internal static readonly Item[] Items =", end="};"):
            for name, item in scenario.items.items():
                source.line("new Item(", *(f"    {line}" for line in self._item(name, item)))
        taken = [name for name in (*scenario.items, *scenario.chains) if "#" in name]
        source.table("internal static readonly string[] TakenIds", map(quoted, taken))
        kind = "Dictionary<ActionId, Activity>"
        with source.member(f"static readonly {kind} activities = new {kind}", end="};"):
            for name, each in scenario.activities.items():
                source.line(
                    f"[{self.plan.action(name)}] = new Activity(",
                    f"    takes: {literal(each.takes)},",
                    f"    rates: {self._amounts(each.rates)},",
                    f"    gives: {self._amounts(each.gives)}),",
                )

    def _need(self, name: str, need: Need) -> str:
        start = need.range[1] if need.start is None else need.start
        ends = (*need.range, *(start if isinstance(start, tuple) else (start, start)))
        keys = ("low", "high", "startLow", "startHigh")
        arguments = [f"{key}: {literal(end)}" for key, end in zip(keys, ends, strict=True)]
        arguments += [
            f"rate: {self.plan.number(need.rate)}",
            f"rateScale: {self.plan.number(need.rate_scale)}",
        ]
        arguments += [] if need.critical is None else [f"critical: {literal(need.critical)}"]
        return f"new NeedRules({', '.join([quoted(name), *arguments, *['fatal: true'] * need.fatal])})"

    def _item(self, name: str, item: Item) -> list[str]:
        advert = adverts_by_section(self.scenario)["items"].get(name)
        places = (each for at in item.places for each in at or (math.nan, math.nan))
        return [
            f"{quoted(name)}, {self.plan.action(item.action)}, takes: {literal(item.takes)}, "
            f"reach: {literal(item.reach)}, recovers: {literal(item.recovers)},",
            f"slots: {min(item.slots, MOST)}, liking: {self.plan.number(item.liking)},",
            f"gives: {self._amounts(item.gives)},",
            f"advertises: {self._amounts(advert.gains if advert else {})},",
            f"places: {_array(places)}{'' if item.wear is None else f', wear: {_array(item.wear)}'}),",
        ]

    def _amounts(self, amounts: Mapping[str, float]) -> str:
        entries = ", ".join(
            f"[NeedId.{self.needs[need]}] = {literal(each)}" for need, each in amounts.items()
        )
        return f"new Dictionary<NeedId, double>{f' {{ {entries} }}' if entries else '()'}"

    def _reset(self) -> None:
        plan, scenario = self.plan, self.scenario
        by_path = {name: name for name in scenario.needs} | {
            path: name for name, path in need_paths(scenario)
        }
        with self.source.member("internal static void Reset(Inputs inputs, Needs needs)"):
            for field, path in zip(plan.columns, plan.paths, strict=True):
                if path in by_path:
                    self.source.line(f"inputs.{field} = needs[NeedId.{self.needs[by_path[path]]}];")
            for action in adverts_by_action(scenario):
                self.source.line(f"inputs.{plan.lists[list_of(action)].field}.Clear();")

    def _advertise(self) -> None:
        plan, source = self.plan, self.source
        seen = {FREE: "Free", REACHABLE: "Reachable", NEARNESS: "Nearness", LIKED: "Liking"}
        seen |= {gain_of(need): f"Gain(NeedId.{member})" for need, member in self.needs.items()}
        actions = dict.fromkeys(
            advert.action for advert in adverts_by_section(self.scenario)["items"].values()
        )
        with source.member("internal static void Advertise(Inputs inputs, Offer offer)"):
            for action in actions:
                targets = plan.lists[list_of(action)]
                with (
                    source.block(f"if (offer.Placed.Item.Action == {plan.action(action)})"),
                    source.block(f"inputs.{targets.field}.Add(new {targets.type}", end="});"),
                ):
                    source.line("Id = offer.Placed.Id,")
                    for name in filter(seen.__contains__, targets.inputs):
                        source.line(f"{plan.inputs[name]} = offer.{seen[name]},")


def _array(numbers: Iterable[float]) -> str:
    return f"new double[] {{ {', '.join(map(literal, numbers))} }}"
