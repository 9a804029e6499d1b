"""Exported needs and markets against Python's, as a game with its own loop drives them."""

import json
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
    for step in range(120):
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
        if step % 7 == 3:
            twin.call("reload")  # C# goes on from its saved state, and Python just goes on.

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


SHOP = Scenario(
    needs={"food": Need(start=50), "fun": Need(start=70)},
    items={
        "stall": Item(action="eat", gives={"food": 40}, stock=3, at=(1, 2)),
        "bench": Item(action="sit", gives={"fun": 10}, at=(5, 6)),
    },
)
STALL = {"id": "stall", "kind": "stall", "x": 7.0, "y": 8.0, "worn": {"food": 2.5}, "recovers_at": 30.0}
STALL |= {"stock_used": 2, "restocks_at": None, "users": ["ana"]}
SAVED_MARKET = {"volition": 1, "seed": "-7", "draws": 4, "ids_used": {"stall": 1}, "items": [STALL]}
DAMAGED_MARKETS = [
    ([], "not a saved market"),
    (SAVED_MARKET | {"volition": 2}, "saved in a later format"),
    (SAVED_MARKET | {"seed": "x"}, '"seed" must be'),
    (SAVED_MARKET | {"ids_used": []}, '"ids_used" must be'),
    (SAVED_MARKET | {"items": {}}, '"items" must be'),
    (SAVED_MARKET | {"items": [3]}, '"items" must be'),
    (SAVED_MARKET | {"items": [STALL, STALL]}, '"id" must be'),
    (SAVED_MARKET | {"items": [STALL | {"y": None}]}, '"y" must be'),
    (SAVED_MARKET | {"items": [STALL | {"stock_used": -1}]}, '"stock_used" must be'),
    (SAVED_MARKET | {"items": [STALL | {"users": [1]}]}, '"users" must be'),
    (SAVED_MARKET | {"items": [STALL, STALL | {"id": "stall#2"}]}, '"users" must be'),
]


def restore_in_shop(twin):
    """Restore the save of a shop with a well and thirst, and no bench or fun. Then try damaged ones."""
    stall = STALL | {"worn": {"food": 2.5, "thirst": 1}, "users": ["ana", "ben"]}
    older = {"ids_used": {"stall": 1, "well": 1}, "items": [stall, STALL | {"id": "well", "kind": "well"}]}
    twin.call("open", seed=0)
    twin.call("restore_market", json=json.dumps(SAVED_MARKET | older))
    twin.call("restore_needs", json=json.dumps({"volition": 1, "levels": {"food": 120, "thirst": 5}}))
    twin.call("world_state")
    for state, _ in DAMAGED_MARKETS:
        twin.call("restore_market", json=json.dumps(state))
    twin.call("restore_needs", json=json.dumps({"levels": {"food": 1, "fun": "much"}}))
    twin.call("world_state")


@pytest.fixture(scope="module")
def lived(twin_of, play_in_csharp):
    own = {"corners": CORNERS, "port": PORT}
    twins = {name: twin_of(own.get(name) or volition.load(name), seed=3) for name in NAMES}
    for twin in twins.values():
        for seed in (0, -7):
            live(twin, seed)
    twins["shop"] = twin_of(SHOP)
    restore_in_shop(twins["shop"])
    play_in_csharp(*twins.values())
    return twins


@pytest.mark.parametrize("name", NAMES)
def test_needs_advertisements_wear_and_slots_follow_pythons(lived, name):
    lived[name].check()


def test_a_save_carries_over_by_name_to_a_changed_scenario(lived):
    market, needs = lived["shop"].answers[0]

    bench = {"id": "bench", "kind": "bench", "x": 5, "y": 6, "worn": {}, "recovers_at": 0}
    bench |= {"stock_used": 0, "restocks_at": None, "users": []}
    assert market == SAVED_MARKET | {"ids_used": {"stall": 1, "bench": 1}, "items": [STALL, bench]}
    assert needs == {"volition": 1, "levels": {"food": 100, "fun": 70}}


def test_a_damaged_save_is_refused_and_changes_nothing(lived):
    before, *refusals, after = lived["shop"].answers
    messages = [message for _, message in DAMAGED_MARKETS] + ['"fun" must be a finite number']

    for refusal, message in zip(refusals, messages, strict=True):
        assert message in refusal["error"]
    assert after == before


def test_a_named_input_that_reads_a_need_is_refused(tmp_path):
    brain = Brain(inputs={"mood": Input(one_of=["calm", "cross"], from_="hunger")})

    with pytest.raises(volition.DefinitionError, match="mood: reads the need 'hunger'"):
        volition.export_csharp(Scenario(needs={"hunger": Need(rate=-1)}, brain=brain), tmp_path / "out")
    assert not (tmp_path / "out").exists()
