"""The house and the village, and the files that describe and save such worlds."""

import json
from collections import Counter

import pytest
from support import FIXTURES
from worlds import watched

import volition
from volition import Chain, ChainStep, FileError, Item, Need, Social

GAINS = {
    ("hunger", "eat"): {"fridge": 80, "kitchen": 60, "food": 20},
    ("energy", "rest"): {"bed": 100, "sofa": 60, "mini_sofa": 30, "beach_chair": 20},
    ("fun", "have_fun"): {"arcade": 80, "tv": 60, "watering_can": 40, "chess": 30, "laptop": 30},
    ("hygiene", "clean"): {"bath": 100, "well": 70, "toilet_sink": 30},
    ("bladder", "empty_bladder"): {"toilet": 100},
}


def test_the_house_has_its_authors_items():
    house = volition.load("house")

    assert {name: (item.action, item.gives, item.wear) for name, item in house.items.items()} == {
        name: (action, {need: gain}, (10, 100))
        for (need, action), items in GAINS.items()
        for name, gain in items.items()
    }
    assert (len(house.items["toilet"].at), len(house.agents), house.brain.select, house.brain.top) == (
        2,
        4,
        "random",
        3,
    )


@pytest.mark.parametrize("seed", range(4))
def test_ten_minutes_in_the_house(seed):
    world, events = watched(volition.load("house"), seed)
    world.run(600)
    agents = world.summary()["agents"]
    used = [frozenset(agent["items"].items()) for agent in agents.values()]

    for name, agent in agents.items():
        assert {need for event in events if event.agent == name for need in event.satisfied} == {
            need for need, _ in GAINS
        }
        assert (
            agent["lowest"]["hunger"] > 0 and agent["lowest"]["energy"] > 0 and agent["actions"]["idle"] > 0
        )
    assert len({item for each in used for item, _ in each}) >= 12 and len(set(used)) == 4


def test_the_village_shows_chains_socials_personalities_and_interrupts():
    world, events = watched(volition.load("village"))
    world.run(1800)
    agents = world.summary()["agents"]
    finished = Counter(event.item or event.action for event in events if event.kind == "finished")

    assert all(agent["alive"] for agent in agents.values())
    assert all(finished[name] for name in ("dinner", "grilled_fish", "chat", "dance"))
    assert "critical" in {event.reason for event in events}
    # Both partners count a social action that is accepted, and each has a "finished" event.
    accepted = (
        sum(agent["actions"].get(name, 0) for agent in agents.values() for name in ("chat", "dance")) / 2
    )
    declined = sum(sum(agent["declined"].values()) for agent in agents.values())
    assert finished["chat"] + finished["dance"] >= max(48, 2 * 0.7 * (accepted + declined))
    assert agents["Zoë"]["items"]["bookshelf"] > agents["Kofi"]["items"].get("bookshelf", 0)


def test_all_of_a_houses_faults_come_together_with_their_lines(faults_of):
    faults = faults_of("""\
needs:
  hunger: {critical: 100}
items:
  fridge: {action: eat, gives: {hungr: 80}}
  stove: {takes: -5, slots: 0, wear: [9, 1]}
chains:
  cook:
    steps:
      - fridge
      - meal
  meal: {action: eat, steps: [cook, tabel]}
map:
  size: [10, 10]
  walls:
    - [4, 0, 1, 8]
agents:
  ana: {at: [4.5, 3]}
  ben: {at: [11, 3]}
  cleo: {speed: 0}
  dev: {at: [1]}
brain:
  actions:
    eat: {consider: [{input: $neerness}]}
""")

    expected = [
        (2, "needs.hunger.critical", "below 100"),
        (4, "items.fridge.gives.hungr", "Did you mean 'hunger'"),
        (5, "items.stove.takes", "at least 0"),
        (5, "items.stove.slots", "from 1"),
        (5, "items.stove.wear", "is empty"),
        (11, "chains.meal.steps[0]", "cook -> meal -> cook"),
        (11, "chains.meal.steps[1]", "no item or chain named 'tabel'"),
        (17, "agents.ana.at", "inside the wall [4, 0, 1, 8]"),
        (18, "agents.ben.at", "off the map"),
        (19, "agents.cleo.speed", "above 0"),
        (19, "agents.cleo", "needs a place"),
        (20, "agents.dev.at", "two numbers"),
        (23, "brain.actions.eat.consider[0].input", "Did you mean '$nearness'"),
    ]
    assert [fault[:2] for fault in faults] == [each[:2] for each in expected]
    assert [each[2] for fault, each in zip(faults, expected, strict=True) if each[2] not in fault[2]] == []


def test_names_in_another_case_find_their_needs_actions_and_items(load_text):
    scenario = load_text("""
Needs: {hunger: {}}
Items:
  pie: {Action: eat, Gives: {HUNGER: '5'}}
  tart: {action: Eat}
chains: {both: {action: EAT, steps: [Pie, {use: TART}]}}
""")

    assert list(scenario.full_brain.actions) == ["eat"] and scenario.items["pie"].gives == {"hunger": 5}
    assert scenario.chains["both"].steps == (ChainStep("pie"), ChainStep("tart"))


def test_format_version_1_of_a_scenario_with_a_map_opens_whole():
    scenario = volition.load(FIXTURES / "scenario-map-v1.yaml")

    assert (scenario.distance_penalty, scenario.sight, scenario.patience, scenario.map.walls) == (
        0.1,
        30,
        6,
        ((5, 0, 0.2, 6),),
    )
    assert scenario.needs["food"] == Need(
        rate=-1, start=60, critical=20, rate_scale="greed", urgency_scale=1.5
    )
    assert scenario.items["pie"] == Item(
        action="eat",
        gives={"food": 30, "fun": -2},
        advertises={"food": 40},
        liking="greed",
        takes=3,
        at=[(1, 1), (9, 1)],
        slots=2,
        reach=0.8,
        wear=(5, 10),
        recovers=20,
    )
    assert scenario.chains["meal"] == Chain(
        action="eat", gives={"food": 70}, steps=[ChainStep("stove", takes=4, gives={"fun": 1}), "pie"]
    )
    assert scenario.socials["chat"] == Social(gives={"fun": 40}, takes=5, reach=1.5)


class TestSavedWorlds:
    SAVED = FIXTURES / "world-v1.json"

    def test_format_version_1_opens_whole_and_goes_on(self, tmp_path):
        world = volition.load_world(self.SAVED)
        volition.save(world, tmp_path / "again.json")
        events = []
        world.subscribe(events.append)

        assert json.loads((tmp_path / "again.json").read_text()) == json.loads(self.SAVED.read_text())
        assert world.scenario == volition.load(FIXTURES / "scenario-map-v1.yaml")
        world.run(60)
        finished = [(e.action, e.item) for e in events if (e.agent, e.kind) == ("lee", "finished")]
        assert finished[:2] == [("go", None), ("eat", "meal")]  # The orders that it was saved with.

    @pytest.mark.parametrize(
        ("damage", "message"),
        [
            (lambda data: data.update(volition=4), "version 4.*Upgrade"),
            (lambda data: data.pop("state"), "not a saved world"),
            (lambda data: data["scenario"].update(step=-1), "scenario.step"),
            (lambda data: data["state"].update(steps="many"), "state.steps"),
            (lambda data: data["state"]["agents"][0]["life"].update(mood=1), "life.mood"),
            (lambda data: data["state"]["agents"][0]["life"].update(at=[5.1, 1]), "the place of 'kim'"),
            (lambda data: data["state"]["agents"][0]["needs"].pop("fun"), "the needs of 'kim'"),
            (lambda data: data["state"]["items"][0]["users"].append("ghost"), "slots|users"),
        ],
    )
    def test_a_damaged_one_is_refused_with_the_cause(self, tmp_path, damage, message):
        data = json.loads(self.SAVED.read_text())
        damage(data)
        (tmp_path / "w.json").write_text(json.dumps(data))

        with pytest.raises(FileError, match=message):
            volition.load_world(tmp_path / "w.json")

    def test_each_loader_points_to_the_other(self):
        with pytest.raises(FileError, match="load_world"):
            volition.load(self.SAVED)
        with pytest.raises(FileError, match=r"World\(load"):
            volition.load_world(FIXTURES / "scenario-v1.yaml")
