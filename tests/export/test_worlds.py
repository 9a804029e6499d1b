"""Exported needs and markets against Python's, as a game with its own loop drives them."""

import random
from pathlib import Path

import pytest

import volition
from volition import Action, Activity, Brain, Consider, Input, Item, Market, Need, Needs, Param, Scenario

CORNERS = Scenario(
    needs={
        "thirst": Need(range=(-5, 5), rate="drain", start=(0, 4), critical=-1, fatal=True),
        "class": Need(rate=-3, rate_scale="taste", urgency_scale="taste", start=50),
    },
    brain=Brain(
        inputs={"thirst": Input(-5, 5, from_="body.thirst"), "echo": Input(0, 50, from_="class")},
        params={"drain": -0.2, "taste": Param(1, (0, 3)), "fear": Param(1, (0, 2), from_="thirst")},
        actions={
            "drink": Action(Consider("echo"), Consider("$target.since_finished", range=(0, 9)), inertia=0.2),
            "wait": Action(Consider("$team.drink", range=(0, 2), invert=True), weight="fear", cooldown=9),
        },
    ),
    activities={"wait": Activity(rates={"class": 2}, gives={"thirst": -0.5})},
    items={
        "cup": Item(action="drink", gives={"thirst": 4, "class": -5}, wear=(0.5, 3), recovers=20, slots=2),
        "cup#2": Item(
            action="drink", gives={"thirst": 1}, advertises={"thirst": 30, "class": 9}, wear=(0, 1)
        ),
        'tap "*/\n': Item(action="Scenario", gives={"class": 40}, liking="taste", at=[(0, 0), (1, 1)]),
        "prop": Item(at=(5, 5)),
    },
    distance_penalty=0.1,
)
PORT = volition.load(Path(__file__).with_name("port.yaml"))
NAMES = ["house", "village", "life", "corners", "port"]


def live(twin, seed):
    rng, scenario, mind, bits = random.Random(seed), twin.subject, twin.mind, twin.bits
    market, needs, now = Market(scenario, seed=seed), Needs(scenario, seed=seed), 0.0
    twin.call("open", seed=seed)
    weather = {}
    for _ in range(120):
        now += (seconds := rng.choice([0.1, 1, 8 * rng.random()]))
        activity, at = scenario.activities.get(mind.action), {"now": bits(now)}
        if "rain" in scenario.brain.inputs and (not weather or rng.random() < 0.2):
            weather = {"rain": rng.choice([None, 0.2, 0.9]), "wind": rng.choice(["calm", "gale"])}
            twin.call("set", fields={"Rain": bits(weather["rain"]), "Wind": weather["wind"].title()})
        held = next((each for each in market.items.values() if "me" in each.users), None)
        rates = held.item.rates if held else activity and activity.rates
        needs.advance(seconds, params=mind.params, rates=rates, now=now, inputs=weather)
        twin.call("advance", seconds=bits(seconds), id=held and held.id, **at)
        if rng.random() < 0.7:
            needs.give(gives := market.finish("me", now))
            twin.call("use", gives, user="me", **at)
            if activity:
                needs.give(activity.gives)
                twin.call("reward")
            twin.finish(now)

        metres = {id: rng.choice([None, 0, 3, 30 * rng.random()]) for id in market.items}
        ask = {"distance": lambda item, metres=metres: metres[item.id], "params": mind.params, "user": "me"}
        ask |= {"speed": 2.5, "inputs": weather}
        twin.call("fill", metres={id: bits(each) for id, each in metres.items()}, user="me", **at)
        if target := twin.decide(market.context(needs, now, **ask), now, is_set=True).target:
            twin.call("reserve", market.reserve(target["id"], "me", now), id=target["id"], user="me", **at)
        disturb(rng, twin, market, now)

        items = [
            [id, each.at and each.at[0], -1 if each.stock is None else each.stock, list(each.users)]
            for id, each in market.items.items()
        ]
        twin.call(
            "look", [dict(needs), pytest.approx(needs.happiness), needs.critical, needs.cause_of_death, items]
        )


def disturb(rng, twin, market, now):
    roll, user, at = rng.random(), rng.choice(["me", "ana", "ben"]), {"now": twin.bits(now)}
    id, kinds = rng.choice([*market.items] or [None]), list(market.scenario.items)
    if roll < 0.1 and twin.brain.params:
        name = rng.choice(list(twin.brain.params))
        twin.params[name] = twin.brain.params[name].value * rng.uniform(0.5, 2)
    elif id is None:
        return
    elif roll < 0.5:
        twin.call("reserve", market.reserve(id, user, now), id=id, user=user, **at)
    elif roll < 0.7:
        market.release(user, now, used=roll < 0.6)
        twin.call("release", user=user, used=roll < 0.6, **at)
    elif roll < 0.78:
        kind = rng.choice(kinds)
        twin.call("add", *market.add(kind, at=(1, 2)), kind=kinds.index(kind))
    elif roll < 0.81:
        market.move(id, (3, 4))
        twin.call("move", id=id)
    elif roll < 0.84:
        market.remove(id)
        twin.call("remove", id=id)


@pytest.fixture(scope="module")
def lived(twin_of, play_in_csharp):
    own = {"corners": CORNERS, "port": PORT}
    twins = {name: twin_of(own.get(name) or volition.load(name), seed=3) for name in NAMES}
    for twin in twins.values():
        for seed in (0, -7):
            live(twin, seed)
    play_in_csharp(*twins.values())
    return twins


@pytest.mark.parametrize("name", NAMES)
def test_needs_advertisements_wear_and_slots_follow_pythons(lived, name):
    lived[name].check()


def test_a_named_input_that_reads_a_need_is_refused(tmp_path):
    brain = Brain(inputs={"mood": Input(one_of=["calm", "cross"], from_="hunger")})

    with pytest.raises(volition.DefinitionError, match="mood: reads the need 'hunger'"):
        volition.export_csharp(Scenario(needs={"hunger": Need(rate=-1)}, brain=brain), tmp_path / "out")
    assert not (tmp_path / "out").exists()
