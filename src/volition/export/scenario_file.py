"""Write Scenario.cs: needs, activities and items as tables, and how they reach a mind's inputs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from volition.backends.csharp.literals import INT_MAX, boolean, literal, quoted
from volition.backends.csharp.shared_names import SharedNames
from volition.backends.csharp.source_file import SourceFile
from volition.errors import DefinitionError, Fault
from volition.export.scenario_names import TIME_EXPRESSIONS, ScenarioNames
from volition.model import offer_inputs
from volition.world.definition import adverts
from volition.world.definition.adverts import list_of
from volition.world.definition.forecast import needs_to_fill
from volition.world.definition.offers import LIKING, Item
from volition.world.definition.parts import Need
from volition.world.definition.scenario import (
    Scenario,
    adverts_by_action,
    adverts_by_section,
    conditions_of,
    need_paths,
)

_OFFER_MEMBERS = {
    offer_inputs.FREE: "Free",
    offer_inputs.REACHABLE: "Reachable",
    offer_inputs.OPEN: "Open",
    offer_inputs.STOCKED: "Stocked",
    offer_inputs.NEARNESS: "Nearness",
    offer_inputs.LIKED: "Liking",
    offer_inputs.TRIP: "Trip",
    offer_inputs.TAKES: "Takes",
}
_OFFER_METHODS = {"Gain": adverts.gain_of, "Cost": adverts.cost_of, "After": adverts.after_of}
"""The members of the struct `Offer` that give each input of an offer."""


def scenario_source(names: SharedNames, scenario: Scenario) -> SourceFile:
    return _ScenarioWriter(names, scenario).source


class _ScenarioWriter:
    def __init__(self, names: SharedNames, scenario: Scenario) -> None:
        self.names, self.scenario = names, scenario
        self.parts = ScenarioNames(names, scenario)
        clock, effects_read_time = scenario.clock, conditions_of(scenario).effects_read_time
        self.source = source = SourceFile("System.Collections.Generic")
        source.enum("public enum NeedId", "The needs, in declared order.", self.parts.needs)
        source.enum("public enum ItemKind", "The kinds of item.", self.parts.kinds)
        with source.member("public static partial class Scenario"):
            source.line(
                f"internal const double DistancePenalty = {literal(scenario.distance_penalty)};",
                f"internal const double MostLiking = {literal(LIKING.legal[1])};",
                f"internal const double DaySeconds = {literal(clock.day if clock else math.nan)};",
                f"internal const double StartHour = {literal(clock.starts if clock else 0.0)};",
                f"internal static readonly bool EffectsReadTime = {boolean(effects_read_time)};",
            )
            self._write_tables()
            self._write_reset()
            self._write_advertise()

    def _write_tables(self) -> None:
        source, scenario = self.source, self.scenario
        needs = (self._need_info(name, need) for name, need in scenario.needs.items())
        source.table("NeedInfo[] Needs", needs)
        with source.member("internal static readonly Item[] Items =", end="};"):
            for name, item in scenario.items.items():
                source.line("new Item(", *(f"    {line}" for line in self._item_arguments(name, item)))
        taken = [name for name in (*scenario.items, *scenario.chains) if "#" in name]
        source.table("string[] TakenIds", map(quoted, taken))
        kind = "Dictionary<ActionId, Activity>"
        with source.member(f"static readonly {kind} activities = new {kind}", end="};"):
            for name, each in scenario.activities.items():
                source.line(
                    f"[{self.names.action(name)}] = new Activity(",
                    f"    takes: {literal(each.takes)},",
                    f"    rates: {self._amounts(each.rates)},",
                    f"    gives: {self._amounts(each.gives)}),",
                )

    def _need_info(self, name: str, need: Need) -> str:
        start = need.range[1] if need.start is None else need.start
        ends = (*need.range, *(start if isinstance(start, tuple) else (start, start)))
        keys = ("low", "high", "startLow", "startHigh")
        arguments = [quoted(name), *(f"{key}: {literal(end)}" for key, end in zip(keys, ends, strict=True))]
        arguments += [
            f"rate: {self.parts.number(need.rate)}",
            f"rateScale: {self.parts.number(need.rate_scale)}",
        ]
        if need.critical is not None:
            arguments.append(f"critical: {literal(need.critical)}")
        if need.fatal:
            arguments.append("fatal: true")
        return f"new NeedInfo({', '.join(arguments)})"

    def _item_arguments(self, name: str, item: Item) -> list[str]:
        """Return the lines that follow `new Item(`."""
        advert = adverts_by_section(self.scenario)["items"].get(name)
        coordinates = [each for place in item.places for each in place or (math.nan, math.nan)]
        arguments = [f"places: {_array(coordinates)}"]
        if item.wear is not None:
            arguments.append(f"wear: {_array(item.wear)}")
        if item.stock is not None:
            arguments.append(f"stock: {min(item.stock, INT_MAX)}")
        if item.restocks is not None:
            arguments.append(f"restocks: {literal(item.restocks)}")
        if item.size is not None:
            arguments.append(f"width: {literal(item.size[0])}, height: {literal(item.size[1])}")
        return [
            f"{quoted(name)}, {self.names.action(item.action)}, takes: {literal(item.takes)}, "
            f"reach: {literal(item.reach)}, recovers: {literal(item.recovers)},",
            f"slots: {min(item.slots, INT_MAX)}, liking: {self.parts.number(item.liking)},",
            f"gives: {self._amounts(item.gives)},",
            f"rates: {self._amounts(item.rates)},",
            f"advertises: {self._amounts(advert.gains if advert else {})},",
            f"costs: {self._amounts(advert.costs if advert else {})},",
            f"needsToFill: new NeedId[] {{ {', '.join(map(self.parts.need, needs_to_fill(item)))} }},",
            f"{', '.join(arguments)}),",
        ]

    def _amounts(self, amounts: Mapping[str, float]) -> str:
        if not amounts:
            return "new Dictionary<NeedId, double>()"
        entries = (f"[{self.parts.need(need)}] = {literal(amount)}" for need, amount in amounts.items())
        return f"new Dictionary<NeedId, double> {{ {', '.join(entries)} }}"

    def _write_reset(self) -> None:
        names, scenario = self.names, self.scenario
        by_path = {name: name for name in scenario.needs}
        by_path |= {path: name for name, path in need_paths(scenario)}
        with self.source.member("internal static void Reset(Inputs inputs, Needs needs, double now)"):
            for column in names.columns:
                if column.name in TIME_EXPRESSIONS:
                    self.source.line(f"inputs.{column.identifier} = {TIME_EXPRESSIONS[column.name]};")
                if (need := by_path.get(column.path)) is None:
                    continue
                if column.one_of:
                    message = f"reads the need {need!r}, a number. Give it a range, not 'one_of'."
                    raise DefinitionError([Fault(("brain", "inputs", str(column.name)), message)])
                self.source.line(f"inputs.{column.identifier} = needs[{self.parts.need(need)}];")
            for action in adverts_by_action(scenario):
                self.source.line(f"inputs.{names.lists[list_of(action)].field}.Clear();")

    def _write_advertise(self) -> None:
        names, source = self.names, self.source
        offer_members = _OFFER_MEMBERS | {
            name_of(need): f"{method}({self.parts.need(need)})"
            for method, name_of in _OFFER_METHODS.items()
            for need in self.scenario.needs
        }
        actions = dict.fromkeys(
            advert.action for advert in adverts_by_section(self.scenario)["items"].values()
        )
        with source.member("internal static void Advertise(Inputs inputs, Offer offer)"):
            for action in actions:
                targets = names.lists[list_of(action)]
                with (
                    source.block(f"if (offer.Placed.Item.Action == {names.action(action)})"),
                    source.block(f"inputs.{targets.field}.Add(new {targets.type}", end="});"),
                ):
                    source.line("Id = offer.Placed.Id,")
                    for field, name, _, _ in targets.columns:
                        if name in offer_members:
                            source.line(f"{field} = offer.{offer_members[name]},")


def _array(numbers: Iterable[float]) -> str:
    return f"new double[] {{ {', '.join(map(literal, numbers))} }}"
