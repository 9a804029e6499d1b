"""Spare an idle agent the decisions that are sure to come to nothing.

An idle agent decides each step, which in a large world would be most of the work. So it first tries one
imagined offer for each action, at least as good as any real one. If none passes the threshold, none can.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from volition.model.inputs import Param
from volition.world.adverts import LIKED, Advert, Target, list_of
from volition.world.character import Character
from volition.world.market import liking_of, target_for
from volition.world.outlook import Surroundings, better_offers_always_win
from volition.world.stage import Stage


class Hope:
    def __init__(self, stage: Stage) -> None:
        self._stage, scenario = stage, stage.scenario
        brain, self._mind = scenario.full_brain, None
        self._params = {name: f"$param.{name}" for name in brain.params}
        self._likings = {
            list_of(action): [advert.liking for advert in adverts]
            for action, adverts in scenario._by_action.items()
            if any(advert.liking != 1 for advert in adverts)
        }
        follows_context = any(param.from_ for param in brain.params.values())
        if (
            scenario._by_action
            and better_offers_always_win(scenario)
            and not follows_context
            and not brain.fallback
        ):
            # One mind without memory serves every agent, since it reads their params from the context.
            self._mind = brain.replace(
                select="best",
                params={
                    name: Param(each.value, each.range, from_=self._params[name])
                    for name, each in brain.params.items()
                },
                actions={
                    name: each.replace(cooldown=0, hold=0, inertia=0) for name, each in brain.actions.items()
                },
            ).mind()

    def is_vain(self, character: Character) -> bool:
        if self._mind is None:
            return False
        around, param = Surroundings.of(self._stage, character), character.mind._param
        if around.hopes is None:
            by_action = self._stage.scenario._by_action
            around.hopes = {
                list_of(action): self._imagined(around, adverts) for action, adverts in by_action.items()
            }
        context: dict[str, Any] = self._stage.inputs | character.needs._context() | around.hopes
        for name, path in self._params.items():
            context[path] = param(name)
        for name, likings in self._likings.items():
            for target in context[name]:
                target[LIKED] = max(liking_of(each, param) for each in likings)
        vain = self._mind.decide(context).action is None
        self._mind.finish()
        return vain

    def _imagined(self, around: Surroundings, adverts: Iterable[Advert]) -> list[Target]:
        """For each need, the most that any offer could promise once its nearness is counted in."""
        scenario = self._stage.scenario
        gains: dict[str, float] = {}
        for advert in adverts:
            nearness = 1.0
            if advert is scenario._adverts["items"].get(advert.name):
                if not around.in_sight.get(advert.name):
                    continue
                if scenario.distance_penalty:
                    nearness /= 1.0 + scenario.distance_penalty * around.beeline(
                        around.nearest_first(advert.name)[0]
                    )
            gains |= {
                need: max(gains.get(need, 0.0), gain * nearness * (1 + 1e-9))
                for need, gain in advert.gains.items()
            }
        return [target_for(scenario, "hope", gains, free=True)] if gains else []
