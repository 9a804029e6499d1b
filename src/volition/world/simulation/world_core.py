"""The working parts of a world, and how agents enter and leave it. `World` checks its arguments first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from volition.formulas.random_draws import splitmix64
from volition.mind.brain_and_mind import Mind
from volition.world.definition.furnished_map import floor_of
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario
from volition.world.simulation.character import AgentState, Character
from volition.world.simulation.market import Market
from volition.world.simulation.need_rates import LiveRates, set_rates
from volition.world.simulation.needs import Needs
from volition.world.simulation.task_selection import TaskSelector
from volition.world.simulation.tasks import Tasks
from volition.world.simulation.world_state import WorldState

if TYPE_CHECKING:
    from volition.recording.recorder import Recorder


class WorldCore:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.seed = seed
        self.state = WorldState(Market(scenario, seed=splitmix64(seed, -1)))
        self.adopt_scenario()
        self.spawn_count = 0
        self.order_count = 0
        self.recorder: Recorder | None = None
        for name, agent in scenario.agents.items():
            self._spawn(name, agent)
        self.state.refresh_living()

    def adopt_scenario(self) -> None:
        """Make the parts that follow from the state's scenario. Call it whenever that is replaced."""
        state = self.state
        self.tasks = Tasks(state)
        self.selector = TaskSelector(state, self.tasks)
        self.live_rates = LiveRates(state)
        has_critical_needs = any(need.critical is not None for need in state.scenario.needs.values())
        self.optional_work = (bool(state.scenario.items), has_critical_needs, self.live_rates.is_needed)
        """Whether a step must see to items, to critical needs and to live rates."""

    def add_agent(self, name: str, agent: Agent) -> None:
        """Spawn an agent in the running world, and queue its "added" event."""
        character = self._spawn(name, agent)
        self.state.refresh_living()
        if self.recorder is not None and not self.recorder.closed:
            self.recorder.attach(character.mind, name)
        self.state.emit("added", character)

    def remove_agent(self, character: Character) -> None:
        """End an agent's task and orders, remove it, and queue its "removed" event."""
        self.tasks.end_everything(character, "removed")
        self.state.emit("removed", character)
        del self.state.characters[character.state.name]
        self.state.refresh_living()

    def add_character(self, state: AgentState, mind: Mind, needs: Needs) -> Character:
        """Register a character made of these parts. It queues no event."""
        floor = floor_of(self.state.floor_plan, state.radius)
        character = Character(state, mind, needs, floor, self.state.scenario.step)
        self.state.characters[state.name] = character
        if state.died_at is None:
            mind.team = self.state.team
        set_rates(self.state, character, reread_params=True)
        return character

    def _spawn(self, name: str, agent: Agent) -> Character:
        scenario = self.state.scenario
        seed = splitmix64(self.seed, self.spawn_count) >> 11  # Any JSON reader holds 53 bits.
        mind = scenario.full_brain.mind(seed=seed, params=agent.params)
        needs = Needs(scenario, start=agent.start, seed=seed)
        at = floor_of(self.state.floor_plan, agent.radius).nearest_walkable(agent.at or (0.0, 0.0))
        assert at is not None
        self.spawn_count += 1
        state = AgentState(
            name=name, at=at, placed=agent.at is not None, speed=agent.speed, radius=agent.radius
        )
        state.critical = needs.critical
        return self.add_character(state, mind, needs)
