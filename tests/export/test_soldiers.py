"""The C# for kinds of input, memory, teams, tags and data, as a game calls it."""

import json
import random
import shutil
from pathlib import Path

import pytest

import volition
from volition import Action, Brain, Consider, Input

HERE = Path(__file__).parent
SOLDIER = volition.load(HERE / "soldier.yaml")


@pytest.fixture(scope="module")
def printed(tmp_path_factory, run_csharp):
    folder = tmp_path_factory.mktemp("soldiers")
    volition.export_csharp(SOLDIER, folder / "soldier")
    for name in ("Soldiers.cs", "UnityEngine.cs"):
        shutil.copy(HERE / name, folder)
    return dict(line.split(": ", 1) for line in run_csharp(folder, define="UNITY_5_3_OR_NEWER").splitlines())


def test_a_choice_has_its_actions_data(printed):
    assert printed["data"] == "swing True True 9"
    assert printed["keys"] == "animation,damage,loud,frames,note,none 2"
    assert printed["absent"] == "True True True True"
    assert json.loads(printed["json"])["note"] == 'a "b" é'


def test_a_named_input_is_an_enum_that_refuses_other_numbers(printed):
    assert printed["enums"] == "Standing Tank True"
    assert printed["bad enum"].startswith('The input "stance" cannot be 3')
    assert printed["null enum"] == 'The input "stance" is missing: it is null.'


def test_a_brain_that_reads_seconds_asks_for_the_time(printed):
    assert printed["no time"].startswith('"strike" reads $since.melee, so this brain needs the time.')


def test_a_place_in_a_team_is_taken_at_once_and_freed_by_leaving(printed):
    assert printed["places"] == "Strike Strike Wait"
    assert printed["running"] == "3 2 2 0"
    assert printed["after leaving"] == "2 Strike"


def test_a_mind_that_is_collected_leaves_its_team(printed):
    assert printed["dropped minds"] == "True True"


def test_an_object_is_remembered_without_being_kept_alive(printed):
    assert printed["dropped targets"] == "True True"
    assert printed["objects"] == "Wait Strike"


def test_only_the_latest_of_a_million_targets_are_remembered(printed):
    targets = json.loads(printed["after a million"])["memory"]["targets"]

    assert [each["id"] for each in targets] == [999_998, 999_999, 1_000_000]


def test_memory_teams_and_data_allocate_nothing(printed):
    assert printed["allocated"] == "0"


class Creature(dict):
    """A target with no id. Unlike a plain dict, it can be held weakly, as an object is in C#."""


CREATURES = {"orc": Creature(), "wolf": Creature()}


def scene(rng):
    def enemy(id):
        target = CREATURES.get(id, {"id": id})
        target["kind"] = rng.choice(["grunt", "medic", "medic", "tank", None])
        target["distance"] = rng.choice([None, *range(0, 30, 2)])
        return target

    return {
        "armed": rng.random() < 0.9,
        "stance": rng.choice(["standing", "crouched", "crouched", "prone", None]),
        "health": rng.uniform(0, 100),
        "enemies": [enemy(id) for id in rng.sample([1, 2, "elf", *CREATURES], rng.randint(0, 4))],
        "allies": [{"id": id} for id in range(rng.randint(0, 3))],
    }


def test_a_team_of_two_brains_fights_as_in_python(twin_of, play_in_csharp):
    # The brawler's action has the name of the soldier's tag, and a team counts the two together.
    brawler = Brain(actions={"melee": Action(targets="enemies", cooldown=3)})
    brains, rng = {"brawler": brawler, "soldier": SOLDIER}, random.Random(0)
    first = twin_of(brains, brain="soldier")
    twins = [
        first,
        *(twin_of(brains, brain=name, beside=first) for name in ("soldier", "soldier", "brawler")),
    ]
    for twin in twins:
        twin.set_team(True)
    for step in range(800):
        if step % 6 == 0:
            seen = scene(rng)
        twin, now = rng.choice(twins), step / 4 % 90
        twin.decide(seen, now, **({"among": ["melee"]} if rng.random() < 0.1 else {}))
        match rng.randrange(30):
            case 0 | 1 | 2:
                twin.finish(now)
            case 3 | 4 | 5:
                twin.fail(now)
            case 6:
                twin.forget(rng.choice([None, "melee", *twin.brain.actions]))
            case 7:
                twin.restore(rng.choice(twins).state())
            case 8:
                twin.set_team(rng.random() < 0.8)
            case 9 | 10:
                twin.cooldown_left(rng.choice(list(twin.brain.actions)), now + rng.uniform(-1, 1))

    play_in_csharp(first)

    first.check()
    lines = [each for each in first.answers if isinstance(each, dict) and "choice" in each]
    assert {each["choice"]["action"] for each in lines} == {None, "melee", *SOLDIER.actions}
    assert max(len(each["state"].get("memory", {}).get("targets", ())) for each in lines) == 3
    enemies = [enemy for each in lines for enemy in each["targets"]["enemies"]]
    assert {key for enemy in enemies for key in enemy} == {"id", "inputs", "team", "memory", "current"}
    assert {call["call"] for each in lines for call in each.get("calls", ())} == {"finish", "fail", "forget"}


def test_a_damaged_memory_is_refused_and_changes_nothing(twin_of, play_in_csharp):
    by_damaged_key = {"memory": [1], "stops:": {"cells": {"stops:": "1"}}, "targets": {"targets": [{}]}}
    twin = twin_of(SOLDIER)
    twin.decide(scene(random.Random(1)), 0)
    twin.fail(1)
    for memory in by_damaged_key.values():
        twin.call("restore", json=json.dumps({"seed": 5, "draws": 0, "memory": memory}))
    state = twin.state()

    play_in_csharp(twin)

    _, *errors, after = twin.answers
    for key, answer in zip(by_damaged_key, errors, strict=True):
        assert answer["error"].startswith(f'This saved mind is damaged: "{key}" must be')
    assert after == state


def test_names_of_values_tags_and_counts_may_be_anything(twin_of, play_in_csharp):
    names = [
        "None",
        "a b",
        "a_b",
        "1st",
        "class",
        'say "hi"\n',
        "*/",
        "体力",
        "😀",
        "value__",
        "Kind",
        "KindId",
    ]
    named = ["kind", "kind id", "action", "tag", "group", "target", "reading kind"]
    brain = Brain(
        inputs={name: Input(one_of=names, of="remembered" if i % 2 else None) for i, name in enumerate(named)}
        | {f"#{name}": Input(0, 2, count_of="remembered") for name in names},
        actions={
            f"do {name}": Action(
                Consider(named[i % len(named)], scores={name: 1, names[i - 1]: 0.5}),
                Consider(f"#{name}"),
                Consider(f"$target.count.{name}", range=(0, 3), invert=True),
                Consider(f"$team.{name}", range=(0, 3), invert=True),
                targets="remembered",
                tags=[name],
                data={name: name},
            )
            for i, name in enumerate(names)
        },
    )
    twin, rng = twin_of(brain), random.Random(0)
    for step in range(30):
        values = {name: rng.choice(names) for name in named}
        twin.decide(values | {"remembered": [values | {"id": rng.choice(names)}]}, step)
        twin.forget(rng.choice(names))
        twin.restore(twin.state())

    play_in_csharp(twin)

    twin.check()
    assert len({each["choice"]["action"] for each in twin.answers if "choice" in each}) > 5


def test_a_lone_brain_that_counts_no_team_leaves_that_name_to_the_game(tmp_path):
    volition.export_csharp(volition.load("guard"), tmp_path)

    assert not any("class Team" in each.read_text("utf-8") for each in tmp_path.rglob("*.cs"))
