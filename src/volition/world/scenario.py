"""A frozen world: needs, activities, agents and their brain. Running one belongs to `World`."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from volition.decide.brain import Brain
from volition.faults import Faults, settle, unknown
from volition.model.inputs import Input
from volition.model.links import Links
from volition.model.table import Table, table_of
from volition.world.parts import RATE, Activity, Agent, Need, check_start


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """All that a `World` starts from. Each need is an input of the brain.

    `step` is seconds a step, and `pause` the seconds spent before each action starts.
    """

    needs: Mapping[str, Need]
    brain: Brain
    activities: Mapping[str, Activity] = Table()
    agents: Mapping[str, Agent] = Table({"agent": Agent()})
    step: float = 1.0
    pause: float = 0.0

    def __post_init__(self) -> None:
        faults = Faults()
        settle(
            self,
            needs=table_of(faults, "needs", self.needs, Need),
            activities=table_of(faults, "activities", self.activities, Activity),
            agents=table_of(faults, "agents", self.agents, Agent),
            step=faults.number("step", self.step, at_least=1e-6),
            pause=faults.number("pause", self.pause, at_least=0),
        )
        if not self.needs and not faults.found:
            faults.add("needs", "a scenario must have at least one need, such as 'hunger: {rate: -1}'.")
        if isinstance(self.brain, Brain):
            self._join_brain(faults)
            self._check_names(faults)
        else:
            faults.add("brain", f"must be a Brain, not {self.brain!r}.")
        faults.raise_any()

    def replace(self, **changes: Any) -> Scenario:
        """A copy with some fields changed, as in `scenario.replace(brain=other)`."""
        return dataclasses.replace(self, **changes)

    def steps_in(self, seconds: float) -> int:
        """A duration in whole steps, rounded up."""
        return math.ceil(min(seconds / self.step, 1e18) - 1e-9)

    def _join_brain(self, faults: Faults) -> None:
        inputs = dict(self.brain.inputs)
        for name, need in self.needs.items():
            if name not in inputs and not name.startswith("$"):
                inputs[name] = Input(*need.range)
            elif name in inputs and inputs[name].of:
                faults.add(
                    ("brain", "inputs", name, "of"), f"{name!r} is a need, so it is not read from targets."
                )
        if len(inputs) > len(self.brain.inputs):
            settle(self, brain=self.brain.replace(inputs=inputs))

    def _check_names(self, faults: Faults) -> None:
        brain = self.brain
        links = Links(faults, brain.inputs, brain.params)
        for name, need in self.needs.items():
            links.check_number(("needs", name, "rate"), need.rate, RATE)
            if name in brain.inputs:
                links.check_consideration(("needs", name, "urgency"), need.urgency_of(name), None)
        for name, activity in self.activities.items():
            if name not in brain.actions:
                faults.add(("activities", name), unknown("action", name, brain.actions))
            for key in ("rates", "gives"):
                self._check_needs(faults, ("activities", name, key), getattr(activity, key))
        for name in brain.actions:
            if name not in self.activities:
                message = f"nothing says what this action does. Add '{name}: {{takes: 1}}' under activities."
                faults.add(("brain", "actions", name), message)
        for name, agent in self.agents.items():
            self._check_needs(faults, ("agents", name, "start"), agent.start)
            for key, start in agent.start.items():
                if key in self.needs:
                    check_start(faults, ("agents", name, "start", key), start, self.needs[key].range)
            for param, value in agent.params.items():
                path = ("agents", name, "params", param)
                if param not in brain.params:
                    faults.add(path, unknown("param", param, brain.params))
                elif not (limits := brain._limits[param])[0] <= value <= limits[1]:
                    faults.add(path, f"{value:g} lies outside what this param may be.")

    def _check_needs(self, faults: Faults, path: tuple[str, ...], by_need: Mapping[str, object]) -> None:
        for need in by_need:
            if need not in self.needs:
                faults.add((*path, need), unknown("need", need, self.needs))
