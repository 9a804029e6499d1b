"""Run a scenario in fixed steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from volition.decide.mind import Mind
from volition.errors import UsageError
from volition.faults import finite, unknown
from volition.formulas.chance import draw, splitmix64
from volition.model.table import Table
from volition.world.needs import Levels
from volition.world.parts import Agent
from volition.world.scenario import Scenario
from volition.world.views import AgentSnapshot, Event, NeedSnapshot, Snapshot

if TYPE_CHECKING:
    from volition.decide.recorder import Recorder


class _Character:
    def __init__(self, name: str, mind: Mind, levels: Levels) -> None:
        self.name, self.mind, self.levels = name, mind, levels
        self.phase = "done"
        self.action: str | None = None
        self.score = 0.0
        self.steps_left = self.steps_in_phase = 0
        self.changes = [0.0] * len(levels.values)
        self.died_at: float | None = None
        self.cause: str | None = None
        self.started: Counter[str] = Counter()


class World:
    """A running scenario. The same scenario and seed give the same run."""

    def __init__(self, scenario: Scenario, *, seed: int = 0) -> None:
        self.scenario = scenario
        self._steps = 0
        self._listeners: list[Callable[[Event], object]] = []
        self._characters = {
            name: self._born(name, agent, splitmix64(seed, i))
            for i, (name, agent) in enumerate(scenario.agents.items())
        }
        self._living = list(self._characters.values())

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return round(self._steps * self.scenario.step, 9)

    @property
    def over(self) -> bool:
        """Whether there are agents, and all are dead."""
        return bool(self._characters) and not self._living

    def mind(self, agent: str) -> Mind:
        """An agent's mind, to explain a choice or to change a param."""
        if agent not in self._characters:
            raise UsageError(unknown("agent", agent, self._characters))
        return self._characters[agent].mind

    def record(self, recorder: Recorder) -> None:
        """Record every agent's decisions, under its name."""
        for name, character in self._characters.items():
            recorder.attach(character.mind, name)

    def subscribe(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Call `listener` with each event. Gives a function that ends this."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def run(self, seconds: float) -> None:
        if (length := finite(seconds)) is None or length < 0:
            raise UsageError(f"seconds must be a finite number from 0, not {seconds!r}.")
        self.step(self.scenario.steps_in(length))

    def step(self, count: int = 1) -> None:
        """Advance by whole steps."""
        for _ in range(count):
            if self.over:
                return
            for character in self._living:
                if character.phase in ("done", "idle"):
                    self._decide(character)
            self._steps += 1
            for character in self._living:
                self._advance(character)

    def _born(self, name: str, agent: Agent, seed: int) -> _Character:
        values = []
        for i, (key, need) in enumerate(self.scenario.needs.items()):
            start = agent.start.get(key, need.range[1] if need.start is None else need.start)
            values.append(
                start[0] + draw(~seed, i) * (start[1] - start[0]) if isinstance(start, tuple) else start
            )
        return _Character(
            name,
            self.scenario.brain.mind(seed=seed, params=agent.params),
            Levels(self.scenario.needs, values),
        )

    def _decide(self, character: _Character) -> None:
        context = character.levels.by_name(character.levels.values)
        for name, declared in self.scenario.brain.inputs.items():
            if declared.from_ and name in context:
                context[declared.from_] = context[name]
        choice = character.mind.decide(context, self.time)
        character.action, character.score = choice.action, choice.score
        if choice.action is None:
            if character.phase != "idle":
                character.started["idle"] += 1
                self._tell("idled", character)
            self._enter(character, "idle", 0)
            return
        character.started[choice.action] += 1
        self._tell("started", character)
        if pause := self.scenario.steps_in(self.scenario.pause):
            self._enter(character, "pausing", pause)
        else:
            self._act(character)

    def _act(self, character: _Character) -> None:
        activity = self.scenario.activities[character.action or ""]
        self._enter(character, "acting", max(self.scenario.steps_in(activity.takes), 1), activity.rates)

    def _enter(
        self, character: _Character, phase: str, steps: int, rates: Mapping[str, float] = Table()
    ) -> None:
        character.phase, character.steps_left, character.steps_in_phase = phase, steps, steps
        own = {name: rates.get(name, need.rate) for name, need in self.scenario.needs.items()}
        params, step = character.mind.params, self.scenario.step
        character.changes = [
            (params[rate] if isinstance(rate, str) else rate) * step for rate in own.values()
        ]

    def _advance(self, character: _Character) -> None:
        character.steps_left -= 1
        changes = character.changes
        finished = character.steps_left == 0 and character.phase == "acting"
        if finished:
            gives = self.scenario.activities[character.action or ""].gives
            changes = [
                each + gives.get(name, 0.0)
                for name, each in zip(character.levels.names, changes, strict=True)
            ]
        emptied = character.levels.step(changes)
        if finished:
            character.mind.finish(self.time - self.scenario.step * 1e-6)
            character.phase = "done"
            self._tell("finished", character)
        elif character.steps_left == 0:
            self._act(character)
        if emptied and (cause := character.levels.cause_of_death()):
            character.phase, character.died_at, character.cause = "dead", self.time, cause
            self._living = [each for each in self._living if each is not character]
            self._tell("died", character)

    def _tell(self, kind: str, character: _Character) -> None:
        for listener in list(self._listeners):
            listener(
                Event(
                    time=self.time,
                    kind=kind,
                    agent=character.name,
                    action=character.action,
                    need=character.cause,
                )
            )

    def snapshot(self) -> Snapshot:
        return Snapshot(
            time=self.time, agents=Table((n, self._seen(each)) for n, each in self._characters.items())
        )

    def _seen(self, character: _Character) -> AgentSnapshot:
        levels = character.levels
        needs = {
            name: NeedSnapshot(
                value=levels.values[i],
                rate=character.changes[i] / self.scenario.step,
                lowest=levels.lowest[i],
                highest=levels.highest[i],
                range=need.range,
            )
            for i, (name, need) in enumerate(levels.needs.items())
        }
        progress = 1.0 - character.steps_left / character.steps_in_phase if character.steps_in_phase else 0.0
        return AgentSnapshot(
            alive=character.died_at is None,
            phase=character.phase,
            action=character.action,
            score=character.score,
            progress=progress,
            happiness=levels.happiness,
            needs=Table(needs),
        )

    def summary(self) -> dict[str, Any]:
        agents = {
            name: {
                "alive": each.died_at is None,
                "died_at": each.died_at,
                "cause": each.cause,
                "happiness": each.levels.happiness,
                "mean_happiness": each.levels.mean_happiness,
                "needs": each.levels.by_name(each.levels.values),
                "lowest": each.levels.by_name(each.levels.lowest),
                "actions": dict(each.started),
                "items": {},
                "position": None,
                "walked": 0.0,
            }
            for name, each in self._characters.items()
        }
        return {"seconds": self.time, "agents": agents}
