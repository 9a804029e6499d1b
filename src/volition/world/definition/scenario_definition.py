"""The fields of a scenario. The public `Scenario` is this class with validation and derived tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from volition.mind.brain_and_mind import Brain
from volition.model.goals import NO_GOALS, Goals
from volition.model.table import Table
from volition.pickling import PickledByName, added_field
from volition.world.definition.map import Map
from volition.world.definition.offers import Chain, Item, Social
from volition.world.definition.parts import Activity, Agent, Need
from volition.world.definition.time_of_day import Clock

_NO_ACTIONS = Brain()
_ONE_AGENT = Table({"agent": Agent()})


@dataclass(frozen=True, kw_only=True)
class ScenarioDefinition(PickledByName):
    needs: Mapping[str, Need]
    brain: Brain = _NO_ACTIONS
    activities: Mapping[str, Activity] = Table()
    items: Mapping[str, Item] = Table()
    chains: Mapping[str, Chain] = Table()
    socials: Mapping[str, Social] = Table()
    agents: Mapping[str, Agent] = _ONE_AGENT
    map: Map | None = None
    step: float = 1.0
    pause: float = 0.0
    distance_penalty: float = 0.0
    sight: float | None = None
    patience: float = 10.0
    goals: Goals = NO_GOALS
    ignore: Sequence[str] = field(default=(), repr=False)  # A tuner's checkpoint holds a digest of the repr.
    clock: Clock | None = added_field(None)

    full_brain: Brain = field(init=False, repr=False, compare=False)
