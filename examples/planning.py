"""A mind picks the goal, a GOAP planner finds the steps, and an actor carries them out.

Needs: pip install goap-ai
"""

import logging
from functools import partial
from types import SimpleNamespace

import goap.action
from goap.algo.astar import PathNotFoundException
from goap.planner import RegressivePlanner

from volition import Action, Actor, Brain, Consider, Input, curves

logging.getLogger("volition").setLevel(logging.WARNING)  # Importing goap silences all warnings.


class Step(goap.action.Action):
    def __init__(self, name, seconds, needs, gives, possible=True):
        self.name, self.cost, self.preconditions, self.effects = name, seconds, needs, gives
        self.possible = possible

    def check_procedural_precondition(self, services, is_planning):
        return self.possible


def all_steps(facts):
    return [
        Step("fetch the axe", 2, {}, {"axe": True}, possible=facts["shed_open"]),
        Step("chop wood", 2, {"axe": True}, {"wood": True}),
        Step("gather sticks", 7, {}, {"wood": True}),
        Step("light a fire", 1, {"wood": True}, {"fire": True, "wood": False}),
        Step("warm up", 2, {"fire": True}, {"warm": True}),
        Step("catch a fish", 4, {}, {"fish": True}, possible=facts["thaw"]),
        Step("cook and eat", 2, {"fish": True, "fire": True}, {"fed": True, "fish": False}),
    ]


GOALS = {
    "eat": ("fed", "hunger"),
    "get_warm": ("warm", "cold"),
}  # The fact to bring about, and what it cures.
WEATHER = {
    9: ("a bear takes the axe and blocks the shed", {"axe": False, "shed_open": False}),
    21: ("rain puts the fire out", {"fire": False}),
    40: ("the lake freezes", {"thaw": False}),
    75: ("the lake thaws", {"thaw": True}),
}

BRAIN = Brain(
    inputs={"hunger": Input(0, 100), "cold": Input(0, 100)},
    actions={
        "rest": Action(weight=0.25),
        # Inertia sees a plan through. The cooldown gives other goals a turn when there is no plan.
        "eat": Action(Consider("hunger", curves.Power(2)), inertia=0.5, cooldown=10),
        "get_warm": Action(Consider("cold", curves.Power(2)), inertia=0.5, cooldown=10),
    },
)


def plan(facts, goal):
    """The steps that make the fact `goal` true, or None."""
    try:
        found = RegressivePlanner(facts | {goal: False}, all_steps(facts)).find_plan({goal: True})
    except PathNotFoundException:
        return None
    return [each.action for each in found]


def pursue(goal, need, actor):
    camp = actor.context
    while steps := plan(camp.facts, goal):
        camp.say(f"{actor.action}: {', '.join(step.name for step in steps)}")
        for step in steps:
            yield from actor.wait(step.cost)
            if not step.preconditions.items() <= camp.facts.items():
                camp.say(f"cannot {step.name}")
                break  # The world has changed, so plan again.
            camp.facts |= step.effects
        else:
            setattr(camp, need, 0)
            camp.say(goal)
            return
    camp.say(f"{actor.action}: no plan")


def main():
    facts = {"axe": False, "wood": False, "fire": False, "fish": False, "shed_open": True, "thaw": True}
    camp = SimpleNamespace(hunger=20, cold=38, facts=facts, say=lambda text: print(f"{now:3} s  {text}"))
    behaviours = {name: partial(pursue, *goal) for name, goal in GOALS.items()}
    actor = Actor(BRAIN.mind(), behaviours | {"rest": lambda actor: None})
    for now in range(90):
        camp.hunger, camp.cold = camp.hunger + 1.5, camp.cold + 2
        if now in WEATHER:
            camp.say(WEATHER[now][0])
            camp.facts |= WEATHER[now][1]
        actor.update(camp, now)


if __name__ == "__main__":
    main()
