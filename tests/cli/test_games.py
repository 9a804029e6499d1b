"""`volition tune --score` and `--gym`, and `volition new --gym`."""

import json
import sys
from pathlib import Path

import pytest

import volition

GAME = '''\
import random

import gymnasium
from gymnasium import spaces

calls = 0


def score(brain, seed):
    return brain.actions["patrol"].weight + random.Random(seed).random()


def crashes_later(brain, seed):
    global calls
    calls += 1
    return score(brain, seed) / (calls < 300)


def crashes(brain):
    return {}["hp"]


class Doors(gymnasium.Env):
    """One step. The second door pays when the lamp is lit, and the first when it is not."""

    observation_space = spaces.Dict(lamp=spaces.Discrete(2), noise=spaces.Box(-1e9, 1e9, (2,)))
    action_space = spaces.Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = {"lamp": self.np_random.integers(2), "noise": self.np_random.uniform(-1, 1, 2)}
        return self.seen, {}

    def step(self, action):
        return self.seen, float(action == 5 + self.seen["lamp"]), True, False, {}


if "Doors-v0" not in gymnasium.registry:
    gymnasium.register("Doors-v0", entry_point=Doors)
'''
QUICK = ("--only", "patrol", "--calls", 300)


@pytest.fixture(autouse=True)
def _game(command, monkeypatch):
    Path("my_game.py").write_text(GAME)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_game", None)


@pytest.mark.parametrize(("name", "workers"), [("my_game:score", 2), ("./my_game.py:score", 1)])
def test_a_function_of_the_users_is_the_goal(command, name, workers):
    status, out, _ = command(
        "tune", "guard", "-o", "out.yaml", "--score", name, "--workers", workers, "--json", *QUICK
    )

    weights = [volition.load(each).actions["patrol"].weight for each in ("guard", "out.yaml")]
    assert status == 0 and json.loads(out)["met"] and weights[1] > weights[0]


def test_a_crash_is_named_and_the_best_so_far_is_written(command):
    options = ("--score", "my_game:crashes_later", "--only", "patrol", "--workers", 1)

    status, _, err = command("tune", "guard", "-o", "out.yaml", *options)

    assert status == 2 and "ZeroDivisionError" in err and "my_game.py:16" in err and "Traceback" not in err
    assert volition.load("out.yaml") != volition.load("guard") and Path("out.yaml.checkpoint").exists()


def test_a_blank_brain_for_an_environment_grows_to_play_it(command):
    assert command("new", "--gym", "my_game:Doors-v0")[0] == 0
    blank = volition.load("doors-v0.yaml")

    options = ("--gym", "my_game:Doors-v0", "--grow", "--effort", 0.004, "--workers", 1, "--json")
    status, out, _ = command("tune", "doors-v0.yaml", "-o", "out.yaml", *options)

    assert list(blank.inputs) == ["lamp", "noise_0", "noise_1"] and 1 <= blank.inputs["noise_0"].high <= 2
    mind = volition.load("out.yaml").mind()
    chosen = [mind.decide({"lamp": lamp, "noise_0": 0, "noise_1": 0}).action for lamp in (False, True)]
    assert status == 0 and chosen == ["action_0", "action_1"] and "when lamp is true" in out
    assert Path("out.yaml").read_text().startswith("# A brain for") and Path("out.changes.svg").exists()


def test_an_observation_that_is_one_state_becomes_names(command):
    command("new", "--gym", "FrozenLake-v1", "lake.json")

    brain = volition.load("lake.json")
    assert len(brain.inputs["obs"].one_of) == 16 and len(brain.actions) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tune guard -o out.yaml --score my_game", "a colon and a function"),
        ("tune guard -o out.yaml --score my_game:scor", "Did you mean 'score'?"),
        ("tune guard -o out.yaml --score no_game:score", "No module named 'no_game'"),
        ("tune guard -o out.yaml --score none.py:score", "there is no file none.py"),
        ("tune guard -o out.yaml --score my_game:crashes --workers 1", "KeyError: 'hp'"),
        ("tune guard -o out.yaml --score my_game:score --gym CartPole-v1", "Give one of them"),
        ("tune life -o out.yaml --calls 5", "--calls counts the games"),
        ("tune life -o out.yaml --gym CartPole-v1", "takes a plain brain"),
        ("tune two.yaml -o out.yaml --gym CartPole-v1", "4 in all. This brain has 2."),
        (
            "tune two.yaml -o out.yaml --gym MountainCar-v0",
            "one action for each of its own, in order: 3 in all",
        ),
        ("new --gym Pendulum-v1", "a brain chooses one action from a list"),
        ("new --gym CartPol-v1", "Did you mean: `CartPole`?"),
        ("new guard --gym CartPole-v1", "takes the place of an example"),
        ("new --gym CartPole-v1 two.yaml", "already exists"),
        ("new", "name an example"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(command, arguments, message):
    Path("two.yaml").write_text("inputs: {x: , v: }\nactions: {left: , right: }\n")

    status, _, err = command(*arguments.split())

    assert status == 2 and message in err
    assert {each.name for each in Path().iterdir()} <= {"my_game.py", "two.yaml", "__pycache__"}
