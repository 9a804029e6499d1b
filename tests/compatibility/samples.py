"""The definitions and scenes that each release stores, and that later releases build again to compare.

Stored files depend on these, so add new samples and leave the existing ones as they are.
"""

import numpy as np

from volition import (
    Action,
    Activity,
    Agent,
    Brain,
    Chain,
    ChainStep,
    Consider,
    Crowd,
    Example,
    Goals,
    Group,
    Input,
    Item,
    Map,
    Need,
    Param,
    Require,
    Scenario,
    Social,
    World,
    curves,
)


class Ramp(curves.Curve):
    """A user's curve: 0 up to `start`, then a straight line up to 1."""

    start: curves.Number = curves.parameter(
        0.2, at_least=0, at_most=0.9, tune=(0, 0.9), help="Where it rises."
    )

    def formula(self, ops, x, start):
        return ops.max(x - start, 0.0) / (1.0 - start)


def half_of_health(context):
    """A user's function as a consideration."""
    return context["stats"]["hp"] / 200


def brain():
    """Return a brain that uses every curve and every part that a file can hold."""
    every_curve = Group(
        Consider("distance", curves.Bell(center=0.2, width=0.3)),
        Consider("health", curves.Logit(level=0.4, steepness=6)),
        Consider("health", curves.Exponential(steepness=-2)),
        Consider("armed", curves.Step(at=0.4)),
        Consider("health", curves.Keyframes([(0, 0), (0.5, 0.8), (1, 1)])),
        Consider("health", curves.Keyframes([(0, 0, 0, 2), (1, 1, 0, 0)])),
        Consider("health", Ramp(start=0.3)),
        combine="mean",
    )
    two_pieces = curves.Piecewise([(curves.Constant(0.1), 0.3), curves.Linear(scale=0.8)])
    orc = [{"id": "orc", "distance": 6}]
    return Brain(
        inputs={
            "health": Input(0, 100, from_="stats.hp"),
            "armed": Input(),
            "distance": Input(0, 30, of=["enemies", "friends"]),
        },
        params={"panic": Param(0.7, (0.4, 0.9)), "rest": Param(5, from_="stats.rest"), "zeal": 1.5},
        actions={
            "patrol": Action(weight=0.25),
            "chase": Action(
                Consider("distance", curves.Power(exponent=1.5, shift=0.1), invert=True),
                Consider("health", curves.Linear(scale=0.9, offset=0.1), range=(20, 60)),
                combine="compensated",
                weight="zeal",
                targets="enemies",
                requires=["armed", Require("distance", above=1, below=25)],
                inertia=0.25,
                linger=True,
                hold=3,
            ),
            "flee": Action(
                Consider("health", curves.Logistic(midpoint="panic", steepness=12), invert=True),
                rank=1,
                rank_from=0.8,
                cooldown="rest",
            ),
            "greet": Action(
                every_curve, Consider("health", two_pieces), targets="friends", hold="until_finished"
            ),
        },
        select="weighted",
        top=2,
        threshold=0.05,
        fallback="patrol",
        goals=Goals(
            examples=[
                Example({"health": 90, "armed": 1, "enemies": orc}, choose="chase", target="orc"),
                Example({"health": 90}, avoid="flee"),
            ],
            lock=["greet"],
            only=["weight"],
        ),
    )


def brain_with_function():
    """Return a brain that holds a Python function, which only a pickle can store."""
    return brain().with_action("rest", Action(half_of_health))


def scenario():
    """Return a scenario that uses every part that a file can hold."""
    hunger = Consider(curve=curves.Exponential(steepness=2), invert=True)
    return Scenario(
        needs={
            "hunger": Need(
                rate=-1, start=(40, 70), fatal=True, critical=10, urgency=hunger, rate_scale="greed"
            ),
            "fun": Need(range=(0, 50), rate=-0.75, start=20, urgency_scale=0.9),
        },
        activities={"doze": Activity(takes=2, rates={"fun": 0.5}, gives={"hunger": -1})},
        items={
            "stove": Item(takes=2, at=(1, 1), model="stove", facing=90),
            "table": Item(takes=2, at=(3, 5), slots=2, reach=1.5),
            "drums": Item(
                action="play",
                gives={"fun": 15, "hunger": -2},
                advertises={"fun": 20},
                liking="musical",
                takes=3,
                wear=(1, 4),
                recovers=20,
                at=[(9, 1), (8, 5)],
            ),
        },
        chains={
            "dinner": Chain(
                action="eat",
                gives={"hunger": 40},
                steps=[ChainStep("stove", takes=1, gives={"fun": 1}), "table"],
            )
        },
        socials={"chat": Social(gives={"fun": 14}, takes=2, reach=1.2)},
        agents={
            "ida": Agent(at=(2, 4), speed=2, params={"musical": 1.5}),
            "joe": Agent(at=(7, 3), radius=0.25, start={"hunger": 30}),
        },
        map=Map(size=(10, 6), walls=[(5, 0, 0.2, 4)], ground={"grass": [(6, 0, 4, 6)]}),
        brain=Brain(
            params={"greed": 1.25, "musical": Param(1, (0, 2))},
            actions={"doze": Action(weight=0.1), "play": Action(cooldown=6)},
            threshold=0.02,
        ),
        step=0.5,
        pause=0.5,
        distance_penalty=0.02,
        sight=20,
        patience=6,
        goals=Goals(
            alive=True, happiness=60, above={"hunger": 5}, share={"play": 0.3}, switches=9, seconds=60
        ),
    )


def context(health):
    """Return a context for `brain`."""
    return {
        "stats": {"hp": health, "rest": 8},
        "armed": 1,
        "enemies": [{"id": 7, "distance": 20}, {"id": 8, "distance": 4}],
        "friends": [{"id": 9, "distance": 12}],
    }


def columns(*healths):
    """Return `context` as a crowd's columns, with one agent for each health."""
    return {
        "health": np.array(healths, float),
        "rest": 8,
        "armed": 1,
        "enemies.id": np.array([[7, 8]]),
        "enemies.distance": np.array([[20.0, 4.0]]),
        "friends.id": np.array([[9]]),
        "friends.distance": np.array([[12.0]]),
    }


def busy_mind():
    """Return a mind at 1 s. It has begun a held chase of a target, and `flee` is cooling down."""
    mind = brain().mind(seed=5, params={"panic": 0.5})
    mind.decide(context(5), 0.0)
    mind.finish(0.5)
    mind.decide(context(90), 1.0, among=["chase"])
    return mind


def busy_crowd():
    """Return a crowd of three at 1 s, each as `busy_mind` is, apart from its seed and its `panic`."""
    crowd = Crowd(brain(), 3, seed=5, threads=1)
    crowd.params["panic"][:2] = [0.5, 0.6]
    crowd.decide(columns(5, 5, 5), 0.0)
    crowd.finish([0, 1, 2], 0.5)
    crowd.decide(columns(90, 90, 90), 1.0, among=["chase"])
    return crowd


def busy_world():
    """Return a world at 21 s, in which one agent has orders to carry out."""
    world = World(scenario(), seed=3)
    world.run(20)
    world.order("joe", go=(2, 2))
    world.order("joe", use="dinner")
    world.run(1)
    return world


HEALTHS = (5, 35, 90, 60, 5, 70, 5, 5, 45, 80, 95, 30, 55, 75, 15, 100)
"""The health at 2 s, 3 s and so on. It is low during the cooldown of `flee`, and again after it."""


def next_choices(mind):
    """Decide once a second from 2 s, and return each choice as JSON data. Every fourth action finishes."""
    choices = []
    for now, health in enumerate(HEALTHS, start=2):
        choice = mind.decide(context(health), now)
        target = choice.target and choice.target["id"]
        choices.append([choice.action, target, round(choice.score, 6), choice.changed])
        if now % 4 == 0:
            mind.finish(now)
    return choices


def next_crowd_choices(crowd):
    """Do as `next_choices` does for a crowd of three, and return each decision's actions and targets."""
    choices = []
    for now, health in enumerate(HEALTHS, start=2):
        chosen = crowd.decide(columns(health, health, 100 - health), now)
        choices.append([chosen.action.tolist(), chosen.target.tolist()])
        if now % 4 == 0:
            crowd.finish([0, 1, 2], now)
    return choices


def next_events(world):
    """Run for a minute, and return each event and then each agent's needs, as JSON data."""
    events = []
    world.subscribe(lambda e: events.append([e.time, e.kind, e.agent, e.action, e.item, e.partner]))
    world.run(60)
    needs = {name: world.needs(name) for name in world.scenario.agents}
    levels = {name: {need: round(level, 6) for need, level in each.items()} for name, each in needs.items()}
    return {"events": events, "needs": levels}


def patrol_weight(candidate):
    """A tuner's score that rises with one weight, so that a search finds a better brain on any seed."""
    return candidate.actions["patrol"].weight
