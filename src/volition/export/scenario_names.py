"""The C# for a scenario's needs, kinds of item, numbers and time inputs."""

from __future__ import annotations

from volition.backends.csharp.literals import IdentifierScope, literal
from volition.backends.csharp.shared_names import SharedNames
from volition.formulas.parameters import Number
from volition.world.definition.scenario import Scenario
from volition.world.definition.time_of_day import DAY, HOUR, TIME

TIME_EXPRESSIONS = {TIME: "now", HOUR: "HourAt(now)", DAY: "DayAt(now)"}
"""For a method of the class `Scenario` that has `now`."""


class ScenarioNames:
    def __init__(self, shared: SharedNames, scenario: Scenario) -> None:
        self.shared, self.scenario = shared, scenario
        self.needs = IdentifierScope().add_all(scenario.needs, "Need")
        self.kinds = IdentifierScope().add_all(scenario.items, "Item")

    def need(self, name: str) -> str:
        return f"NeedId.{self.needs[name]}"

    def kind(self, name: str) -> str:
        return f"ItemKind.{self.kinds[name]}"

    def number(self, number: Number) -> str:
        """Return an expression of the type `Number`, for a constant or a param's name."""
        if isinstance(number, str):
            return f"Number.Of(ParamId.{self.shared.params[number]})"
        return literal(number)
