import dataclasses
import random

import pytest

import volition
from volition import Agent, Item, Map, Need, Scenario, UsageError, World

BED = Item(action="rest", gives={"energy": 50}, takes=10, at=(5, 1), wear=(20, 20))
ROOM = Scenario(
    needs={"energy": Need(rate=-1, start=40)},
    items={"bed": BED},
    agents={"ida": Agent(at=(1, 1), speed=1)},
    map=Map(size=(10, 6)),
)


def running(scenario=ROOM, seconds=5):
    world, events = World(scenario), []
    world.run(seconds)
    world.subscribe(events.append)
    return world, events


def with_bed(**changes):
    return ROOM.replace(items={"bed": dataclasses.replace(BED, **changes)})


@pytest.mark.parametrize("name", ["life", "house", "village"])
def test_swapping_in_an_equal_scenario_changes_nothing(name):
    left_alone, swapped = (World(volition.load(name), seed=3) for _ in range(2))
    for _ in range(8):
        for world in (left_alone, swapped):
            world.run(17)
        swapped.scenario = volition.load(name)

    assert (swapped.snapshot(), swapped.summary()) == (left_alone.snapshot(), left_alone.summary())


def test_no_rule_reads_the_looks():
    house = volition.load("house")
    plain = house.replace(
        items={name: dataclasses.replace(each, model="well", facing=9) for name, each in house.items.items()},
        map=Map(size=house.map.size, walls=house.map.walls, ground={"water": [(0, 0, 20, 14)]}),
    )
    worlds = World(house), World(plain)
    for world in worlds:
        world.run(60)
        world.scenario = house
        world.run(60)

    assert worlds[0].summary() == worlds[1].summary()


def test_the_looks_are_checked_and_saved(faults_of, tmp_path):
    text = "needs: {fun: {}}\nagents: {}\nmap:\n  size: [4, 4]\n  ground:\n    gras: [[0, 0, 1, 1]]\n"
    [(line, where, message)] = faults_of(text)
    assert (line, where, "'grass'" in message) == (6, "map.ground.gras", True)

    dressed = with_bed(model="sofa", facing=90).replace(map=Map(size=(9, 9), ground={"sand": [(0, 0, 2, 2)]}))
    volition.save(dressed, tmp_path / "out.yaml")
    assert volition.load(tmp_path / "out.yaml") == dressed


def test_needs_carry_over_by_name():
    world, _ = running()
    needs = world.needs("ida")

    world.scenario = ROOM.replace(needs={"fun": Need(start=7), "energy": Need(rate=-2, range=(0, 30))})
    assert dict(needs) == {"fun": 7, "energy": 30}
    world.run(2)
    assert dict(needs) == {"fun": 7, "energy": 26}


def test_a_use_goes_on_and_gives_the_new_amount():
    world, events = running()  # It walks for 3 s, and rests until 13 s.

    world.scenario = with_bed(gives={"energy": 60})
    world.run(8)

    assert [event.kind for event in events] == ["used", "finished"]
    assert world.needs("ida")["energy"] == 40 - 13 + 60
    world.scenario = with_bed(gives={"energy": 70})
    assert world.snapshot().items["bed"].gives == {"energy": 50}  # Its wear stays.


@pytest.mark.parametrize(
    "new",
    [
        with_bed(at=(9, 5)),
        with_bed(action="nap"),
        ROOM.replace(items={}),
        ROOM.replace(step=0.5),
        ROOM.replace(map=Map(size=(10, 6), walls=[(3, 0, 1.5, 3)])),
    ],
)
def test_a_use_that_no_longer_fits_is_interrupted_and_frees_its_slot(new):
    world, events = running()

    world.scenario = new

    assert [(event.kind, event.reason) for event in events] == [("interrupted", "changed")]
    assert not any(item.users for item in world.snapshot().items.values())
    assert (world.time, world.snapshot().agents["ida"].position) in [(5, (4, 1)), (5, (1, 1))]


def test_items_keep_their_ids_where_their_places_stay():
    world, _ = running(with_bed(at=[(5, 1), (7, 1), (9, 1)]))

    world.scenario = with_bed(at=[(9, 1), (5, 1)])

    assert {id: item.at for id, item in world.snapshot().items.items()} == {"bed#1": (5, 1), "bed#3": (9, 1)}


def test_agents_come_and_go_with_the_scenario_and_guests_stay():
    world, events = running()
    world.add_agent("guest", Agent(at=(8, 5)))

    world.scenario = ROOM.replace(agents={"bo": Agent(at=(2, 2))})

    assert list(world.snapshot().agents) == ["guest", "bo"]
    assert [(each.kind, each.agent) for each in events[-2:]] == [("removed", "ida"), ("added", "bo")]


def test_a_param_follows_the_file_only_where_the_file_changed():
    village = volition.load("village")
    world = World(village)
    world.mind("Zoë").params["bookish"] = 0.1
    zoe = dataclasses.replace(village.agents["Zoë"], params={"bookish": 1.8, "sociable": 2})

    world.scenario = village.replace(agents={**village.agents, "Zoë": zoe})

    assert dict(world.mind("Zoë").params) == {"appetite": 1, "sociable": 2, "bookish": 0.1, "outdoorsy": 1}


def test_a_refused_swap_changes_nothing():
    world, _ = running()
    world.add_agent("guest", Agent(at=(8, 5)))
    volition.Report(world)
    before = world.snapshot()

    for new, message in [
        (ROOM.replace(map=Map(size=(6, 3))), "no room for 'guest'"),
        (ROOM.replace(needs={**ROOM.needs, "fun": Need()}), "Report"),
        (ROOM.brain, "takes a Scenario"),
    ]:
        with pytest.raises(UsageError, match=message):
            world.scenario = new
    assert (world.snapshot(), world.scenario) == (before, ROOM)


def test_a_world_stays_sound_through_any_run_of_swaps(tmp_path):
    village = volition.load("village")
    scenarios = [
        *map(volition.load, ("life", "house")),
        village,
        village.replace(socials={"dance": village.socials["dance"]}, chains={}),
        village.replace(items={name: dataclasses.replace(e, slots=1) for name, e in village.items.items()}),
        village.replace(agents=dict(list(village.agents.items())[::2])),
        village.replace(sight=12, patience=2, pause=1),
    ]
    chance, world = random.Random(1), World(village)
    for turn in range(60):
        world.run(chance.uniform(0, 25))
        world.scenario = chance.choice(scenarios)
        snapshot = world.snapshot()
        held = {(user, id) for id, item in snapshot.items.items() for user in item.users}
        assert held == {(name, agent.item) for name, agent in snapshot.agents.items() if agent.item}
        if turn % 6 == 0:
            volition.save(world, tmp_path / "saved.json")
            assert volition.load_world(tmp_path / "saved.json").snapshot() == snapshot


def test_a_report_outlives_a_swap_that_drops_an_item(tmp_path):
    world = World(ROOM)
    report = volition.Report(world)
    world.run(20)
    world.scenario = ROOM.replace(items={"mat": dataclasses.replace(BED, action="doze")})
    world.run(20)

    report.write_html(tmp_path / "report.html")

    assert "doze" in (tmp_path / "report.html").read_text(encoding="utf-8")
