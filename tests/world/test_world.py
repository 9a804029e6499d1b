"""The world's rules for needs, activities and death, and the life scenario."""

import json
import tracemalloc

import pytest
from support import FIXTURES

import volition
from volition import Action, Activity, Agent, Brain, Need, Scenario, UsageError, World


def run(scenario, seconds, seed=0):
    world, events = World(scenario, seed=seed), []
    world.subscribe(events.append)
    world.run(seconds)
    return world, events


def only_agent(world):
    (agent,) = world.summary()["agents"].values()
    return agent


def always(activity, **keys):
    """A scenario whose one agent does the same thing over and over."""
    return Scenario(brain=Brain(actions={"do": Action()}), activities={"do": activity}, **keys)


def test_life_goes_as_its_authors_library_had_it():
    world, events = run(volition.load("life"), 600)
    started = [(event.time, event.action) for event in events if event.kind == "started"]
    alex = world.summary()["agents"]["alex"]

    assert started[:9] == [
        *((0, "watch_tv"), (3, "watch_tv"), (6, "eat"), (11, "work"), (18, "eat")),
        *((23, "watch_tv"), (26, "work"), (33, "eat"), (38, "sleep")),
    ]
    assert len(started) == sum(alex["actions"].values()) == 52
    assert (world.time, alex["alive"], alex["died_at"], alex["cause"]) == (301, False, 301, "relax")
    assert alex["needs"] == {
        "fullness": 75,
        "awake": 73,
        "relax": 0,
        "clean": 89,
        "money": 100,
        "energy": 100,
    }
    assert (events[-1].kind, events[-1].action, events[-1].need) == ("died", "work", "relax")


@pytest.mark.parametrize(
    ("takes", "pause", "period"),
    [(0.3, 0, 0.3), (0.31, 0, 0.4), (0, 0, 0.1), (0.7, 0.05, 0.8), (1.1, 0, 1.1)],
)
def test_durations_round_up_to_whole_steps_and_an_action_lasts_at_least_one(takes, pause, period):
    _, events = run(always(Activity(takes=takes), needs={"n": Need()}, step=0.1, pause=pause), 3)

    assert [event.time for event in events if event.kind == "started"][:3] == pytest.approx(
        [0, period, 2 * period]
    )


def test_pausing_uses_the_needs_own_rates_and_acting_the_activitys():
    scenario = always(
        Activity(takes=3, rates={"a": 5}), needs={"a": Need(rate=-1, start=50), "b": Need(rate=-2)}, pause=2
    )

    assert only_agent(run(scenario, 5)[0])["needs"] == {"a": 50 - 2 + 15, "b": 90}


def test_a_step_applies_rates_then_gives_and_only_then_clamps():
    agent = only_agent(
        run(always(Activity(gives={"n": 6}), needs={"n": Need(rate=-5, start=1, fatal=True)}), 1)[0]
    )

    assert (agent["alive"], agent["needs"]) == (True, {"n": 2})


def test_death_comes_in_the_step_that_empties_a_fatal_need_and_the_first_is_the_cause():
    needs = {"harmless": Need(rate=-50), "b": Need(rate=-0.5, fatal=True), "a": Need(rate=-0.5, fatal=True)}
    agent = only_agent(run(Scenario(needs=needs, brain=Brain(), step=0.1), 600)[0])

    assert (agent["died_at"], agent["cause"], agent["actions"]) == (200, "b", {"idle": 1})


def test_the_dead_stay_as_they_were_while_the_rest_go_on():
    needs = {"n": Need(rate=-1, fatal=True), "m": Need(rate=-1)}
    world, _ = run(
        Scenario(needs=needs, brain=Brain(), agents={"weak": Agent(start={"n": 2}), "strong": Agent()}), 10
    )

    assert [each["needs"]["m"] for each in world.summary()["agents"].values()] == [98, 90]
    assert not world.over


def test_happiness_is_the_mean_of_scaled_needs_and_its_mean_is_over_the_steps_lived():
    needs = {"a": Need(range=(-1, 1), rate=-0.5, fatal=True), "b": Need(range=(0, 10), start=4)}
    agent = only_agent(run(Scenario(needs=needs, brain=Brain()), 99)[0])

    assert agent["happiness"] == pytest.approx((0 + 40) / 2)
    assert agent["mean_happiness"] == pytest.approx(((75 + 50 + 25 + 0) / 4 + 40) / 2)
    assert agent["lowest"] == {"a": -1, "b": 4}


def test_each_spell_of_idling_counts_once(load_text):
    scenario = load_text("""
needs: {n: {rate: -10}}
activities: {fill: {gives: {n: 100}}}
brain: {actions: {fill: {requires: [{input: n, below: 75}]}}}
""")

    assert only_agent(run(scenario, 12)[0])["actions"] == {"idle": 3, "fill": 3}


def test_cooldowns_run_on_the_worlds_clock():
    brain = Brain(actions={"do": Action(cooldown=0.2)})
    _, events = run(always(Activity(takes=0.1), needs={"n": Need()}, step=0.1).replace(brain=brain), 3)

    assert [event.time for event in events if event.kind == "started"] == pytest.approx(
        [0.3 * i for i in range(10)]
    )


def test_scenario_format_version_1_opens_whole_and_each_agent_has_its_own_numbers():
    scenario = volition.load(FIXTURES / "scenario-v1.yaml")
    starts = [World(scenario, seed=seed).snapshot().agents for seed in (1, 1, 2)]
    kim, lee = run(scenario, 0.5, seed=1)[0].snapshot().agents.values()

    assert scenario.activities["eat"] == Activity(takes=2, rates={"fun": 0}, gives={"food": 8})
    assert starts[0] == starts[1] != starts[2]
    assert all(
        0 <= each["lee"].needs["food"].value <= 5 and 60 <= each["kim"].needs["fun"].value <= 70
        for each in starts
    )
    assert (kim.needs["food"].value, kim.needs["food"].rate, lee.needs["food"].rate) == (2, -2, -1)


def test_a_snapshot_shows_the_moment_and_stays_as_it_was():
    world, _ = run(volition.load("life"), 9)
    alex = world.snapshot().agents["alex"]
    world.run(50)

    assert (alex.action, alex.phase, alex.progress) == ("eat", "acting", 0.5)
    fullness = alex.needs["fullness"]
    assert (fullness.value, fullness.rate, fullness.lowest, fullness.highest) == (99, 10, 79, 100)


def test_stepping_and_running_give_the_same_world():
    scenario = volition.load(FIXTURES / "scenario-v1.yaml")
    stepped = World(scenario, seed=4)
    for _ in range(100):
        stepped.step()

    assert json.dumps(stepped.summary()) == json.dumps(run(scenario, 50, seed=4)[0].summary())


def test_memory_does_not_grow_with_the_run():
    life = volition.load("life")
    world = World(life.replace(needs={name: Need(rate=need.rate) for name, need in life.needs.items()}))
    world.run(1000)
    tracemalloc.start()
    world.run(20_000)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert world.time == 21_000 and kept < 20_000


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf"), "9"])
def test_a_wrong_length_of_run_is_an_error(seconds):
    with pytest.raises(UsageError, match="seconds"):
        World(volition.load("life")).run(seconds)


class TestScenarioFiles:
    def test_all_faults_come_together(self, faults_of):
        faults = faults_of("""\
step: 0
needs:
  food: {rate: apetite, start: 200}
  fun: {urgency: {curve: bel}}
activities:
  eat: {takes: -1, gives: {fod: 5}}
  slep: {}
agents:
  kim: {params: {appetite: 5}, start: {fun: [-1, 5]}}
select: best
brain:
  params: {appetite: {value: -1, range: [-3, 0]}}
  actions:
    eat: {consider: [{input: hunger}]}
    sleep: {}
""")

        assert sorted(fault[:2] for fault in faults) == [
            *((1, "step"), (3, "needs.food.rate"), (3, "needs.food.start"), (4, "needs.fun.urgency.curve")),
            *((6, "activities.eat.gives.fod"), (6, "activities.eat.takes"), (7, "activities.slep")),
            *((9, "agents.kim.params.appetite"), (9, "agents.kim.start.fun"), (10, "select")),
            *((14, "brain.actions.eat.consider[0].input"), (15, "brain.actions.sleep")),
        ]

    def test_a_brain_by_path_is_found_beside_the_scenario_and_has_its_own_lines(self, tmp_path, load_text):
        scenario = "needs: {food: {range: [0, 10], start: 4}}\nactivities: {EAT: {}}\nbrain: mind.yaml"
        brain = "inputs: {Food: {from: stats.food}}\nactions:\n  eat: {consider: [{input: food}]}\n"
        (tmp_path / "mind.yaml").write_text(brain)

        assert run(load_text(scenario), 1)[0].snapshot().agents["agent"].score == 0.4
        (tmp_path / "mind.yaml").write_text(brain + "  nap: {}\n")
        with pytest.raises(volition.FileError, match=r"mind\.yaml:4: actions\.nap: nothing says"):
            load_text(scenario)

    @pytest.mark.parametrize(
        ("brain", "cause"), [("gone.yaml", "no such file"), ("brain.yaml", "is a scenario")]
    )
    def test_a_wrong_path_is_a_fault_on_its_line(self, faults_of, brain, cause):
        ((line, where, message),) = faults_of(f"needs: {{n: }}\nbrain: {brain}")

        assert (line, where) == (2, "brain") and cause in message
