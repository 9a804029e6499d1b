"""Small worlds to test rules in, and random ones to test invariants in."""

import contextlib
import dataclasses
import random
import tempfile
from pathlib import Path

import volition
from volition import (
    Action,
    Activity,
    Agent,
    Brain,
    Chain,
    ChainStep,
    Clock,
    Consider,
    DefinitionError,
    Effect,
    Input,
    Item,
    Map,
    Need,
    Param,
    Require,
    Scenario,
    Social,
    UsageError,
    Use,
    World,
    curves,
)


def watched(scenario, seed=0):
    world, events = World(scenario, seed=seed), []
    world.subscribe(events.append)
    return world, events


def scenario_from(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(text)
        return volition.load(path)


def endings(events, agent="agent"):
    """The time of each end of an action, with "finished" or the reason for the interruption."""
    ends = (e for e in events if e.agent == agent and e.kind in ("finished", "interrupted"))
    return [(e.time, e.reason or e.kind) for e in ends]


def plan(picture):
    """A map from a picture with a metre to a character, and the point of each letter. `#` is wall."""
    rows = picture.split()[::-1]
    cells = [(x, y, mark) for y, row in enumerate(rows) for x, mark in enumerate(row)]
    walls = [(x, y, 1, 1) for x, y, mark in cells if mark == "#"]
    return Map(size=(len(rows[0]), len(rows)), walls=walls), {
        m: (x + 0.5, y + 0.5) for x, y, m in cells if m.isalpha()
    }


def random_map(rng, size=12, most=9):
    """Half of them lie on a grid, where walls touch, line up and leave gaps of exactly an agent's width."""
    snap = (lambda value: round(value * 5) / 5) if rng.random() < 0.5 else float
    walls = []
    for _ in range(rng.randint(1, most)):
        sides = [snap(rng.uniform(0.2, 0.8)), snap(rng.uniform(1, 8))]
        rng.shuffle(sides)
        walls.append((snap(rng.uniform(-1, size)), snap(rng.uniform(-1, size)), *sides))
    return Map(size=(size, size), walls=walls)


def spot(rng, size=12):
    return rng.uniform(0, size), rng.uniform(0, size)


def random_item(rng, action):
    gives = {need: rng.choice([-10, 20, 20, 60, 150]) for need in rng.sample("abc", rng.randint(1, 2))}
    return Item(
        action=action,
        gives=gives,
        advertises=rng.choice([None, None, {"a": 50}]),
        takes=rng.choice([0, 1, 3.3]),
        at=rng.choice([None, *([spot(rng) for _ in range(n)] for n in (1, 1, 2, 5, 12))]),
        slots=rng.choice([1, 1, 2]),
        reach=rng.choice([0.5, 1, 2]),
        wear=rng.choice([None, (5, 70)]),
        recovers=rng.choice([3, 20]),
        liking=rng.choice([1, 1, "taste"]),
    )


def random_agent(rng):
    return Agent(
        at=spot(rng),
        speed=rng.uniform(1, 3),
        radius=rng.choice([0.2, 0.3]),
        params={"taste": rng.uniform(0, 3)},
    )


def random_scenario(rng):
    needs = {
        name: Need(
            rate=-rng.uniform(0.3, 3),
            start=(40, 100),
            fatal=rng.random() < 0.2,
            critical=rng.choice([None, 35]),
            urgency=Consider(curve=curves.Power(rng.choice([1, 2])), invert=True),
            rate_scale=rng.choice([1, "taste"]),
        )
        for name in "abc"
    }
    items = {f"item{i}": random_item(rng, action) for i, action in enumerate(["x", "x", "y", None])}
    rules = [{}, {}, {"cooldown": 4}, {"rank": 1, "rank_from": 0.3}, {"weight": 0.5}]
    scenario = Scenario(
        needs=needs,
        items=items,
        chains={
            "part": Chain(steps=["item3", ChainStep("item0", takes=1, gives={"b": -5})]),
            "meal": Chain(action="y", steps=["part", "item2"], gives={"a": 70}),
        },
        socials={"chat": Social(gives={"c": 60}, takes=2)},
        activities={"nap": Activity(takes=2, rates={"b": 4})},
        brain=Brain(
            params={"taste": Param(1, (0, 3))},
            actions={
                "x": Action(**rng.choice(rules)),
                "y": Action(**rng.choice(rules)),
                "nap": Action(weight=rng.choice([0, 0.12])),
            },
            select=rng.choice(["best", "weighted", "random"]),
            top=rng.choice([None, 2, 3]),
            threshold=rng.choice([0.05, 0.1, 0.3]),
        ),
        map=random_map(rng),
        agents={},
        step=rng.choice([0.3, 0.5]),
        pause=rng.choice([0, 0.6]),
        patience=rng.choice([0, 3, 6]),
        distance_penalty=rng.choice([0, 0.2]),
        sight=rng.choice([None, 6]),
    )
    for i in range(5):
        with contextlib.suppress(DefinitionError):  # It landed in a wall.
            scenario = scenario.replace(agents={**scenario.agents, f"agent{i}": random_agent(rng)})
    return scenario


def with_more_language(rng, scenario):
    """Give the brain formulas, named considerations and full preconditions, and half the time a memory."""
    extras = [
        {"consider": [Use("low", invert=False)]},
        {"consider": [Consider("lack")]},
        {"requires": [Require(any=[Require("a", below=60), Require(not_=Require("lack", at_most=0.4))])]},
        {"starts_if": [Require("lack", at_least=0.2)]},
    ]
    inputs = {"lack": Input(formula="1 - (a + b * taste) / 400")}
    if rng.random() < 0.5:
        inputs["fit"] = Input(formula="$gain.a * $nearness / (20 + 20 * $target.count)")
        inputs["spare"] = Input(0, 9, count_of="$offers.x", where=["$free"])
        extras = [
            {"consider": [Consider("fit")]},
            {"consider": [Consider("spare")]},
            {"consider": [Consider("$since.busy", range=(-3, 6))]},
            {"requires": [Require("$target.since_failed", at_least=9)]},
            {"requires": [Require("$target.since_finished.x", at_least=9)]},
            {"requires": [Require("$team.busy", below=2), Require("$target.team", below=1)]},
            {"starts_if": [Require(any=["$last.nap", Require("$since_interrupted", below=9)])]},
        ]
    actions = {**scenario.brain.actions, "chat": Action()}
    for name in ("x", "y", "chat"):
        actions[name] = actions[name].replace(tags=["busy"], **rng.choice(extras))
    brain = scenario.brain.replace(
        inputs={**scenario.brain.inputs, **inputs},
        considerations={"low": Consider("c", invert=True)},
        actions=actions,
    )
    return scenario.replace(brain=brain)


def with_days_and_stock(rng, scenario):
    """Give it a clock, effects, and items that close, run out, cost something or give by the second."""
    extras = [
        {},
        {"stock": rng.randint(0, 3), "restocks": rng.choice([None, 2, 7.7]), "slots": 3},
        {"stock": rng.randint(1, 2), "restocks": 5, "rates": {"b": 9, "c": -1}, "takes": 3.3},
        {"requires": [Require("$hour", at_least=6, below=18)]},
        {"requires": [Require("c", above=30)], "stock": 2},
        {"advertises": {"a": 60, "b": -30}},
    ]
    items = {name: dataclasses.replace(item, **rng.choice(extras)) for name, item in scenario.items.items()}
    effects = [
        Effect(when=[Require("a", below=50)], rate=-1),
        Effect(when=Require("$day", is_=2), rate="taste"),
    ]
    needs = {**scenario.needs, "b": dataclasses.replace(scenario.needs["b"], effects=effects)}
    foresight = rng.choice([[], [], [Require("$after.a", above=15)], [Require("$trip", below=3)]])
    brain = scenario.brain.with_action("y", scenario.brain.actions["y"].replace(requires=foresight))
    return scenario.replace(clock=Clock(day=30, starts=5), items=items, needs=needs, brain=brain)


def any_scenario(rng):
    scenario = random_scenario(rng)
    if rng.random() < 0.5:
        scenario = with_days_and_stock(rng, scenario)
    return with_more_language(rng, scenario) if rng.random() < 0.6 else scenario


def disturb(rng, world):
    """Now and then, do one of the things that a game or a player can do."""
    if rng.random() > 0.15:
        return
    seen, tag = world.snapshot(), f"new{world.time}"
    agent = rng.choice(list(seen.agents) or ["nobody"])
    busy = [id for id, each in seen.items.items() if each.users]
    item, orders = (
        rng.choice(busy or list(seen.items) or ["nothing"]),
        seen.agents[agent].orders if seen.agents else (),
    )
    changes = [
        lambda: world.remove_item(item),
        lambda: world.move_item(item, spot(rng)),
        lambda: world.add_item("item1", at=spot(rng)),
        lambda: world.add_item(tag, random_item(rng, rng.choice(["x", "z"]))),
        lambda: world.remove_agent(agent),
        lambda: world.add_agent(tag, random_agent(rng)),
        lambda: world.add_agent(tag, random_agent(rng)),
        lambda: world.move_agent(agent, spot(rng)),
        lambda: world.order(agent, use=rng.choice([item, "item0", "item3", "meal"])),
        lambda: world.order(agent, use=item),
        lambda: world.order(agent, go=spot(rng)),
        lambda: world.cancel(agent, rng.choice([None, *orders])),
        lambda: world.set_free_will(agent, rng.random() < 0.7),
        lambda: world.mind(agent).params.update(taste=rng.uniform(0, 3)),
        lambda: world.needs(agent).give({"a": rng.uniform(-40, 40)}),
    ]
    with contextlib.suppress(UsageError, DefinitionError):  # In a wall, dead, or gone.
        rng.choice(changes)()


def played(seed, steps=200):
    rng = random.Random(seed)
    world = World(any_scenario(rng), seed=seed)
    for _ in range(steps):
        disturb(rng, world)
        world.step()
    return world
