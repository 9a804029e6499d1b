"""Several brains in one export: each decides as it does alone, on the inputs that they share."""

import random
import re
from pathlib import Path

import pytest

import volition
from volition import Action, Brain, Consider, Input, Param, export_csharp

SNIPER = Brain(
    inputs={"ammo": Input(0, 8), "hp": Input(0, 50, from_="body.hp"), "far": Input(0, 90, of="foes")},
    params={"patience": Param(0.5, (0, 1)), "nerve": Param(1, (0, 2), from_="nerve")},
    actions={
        "shoot": Action(Consider("far"), Consider("ammo"), targets="foes", weight="nerve", cooldown=2),
        "wait": Action(weight="patience"),
        "hide": Action(Consider("hp", invert=True), rank=1, rank_from=0.9),
    },
)
# The same names in another order, with other ranges, and with a param that reads the sniper's input.
MEDIC = Brain(
    inputs={"hurt": Input(of=("friends", "foes")), "far": Input(0, 20, of="foes")},
    params={"care": Param(1, (0, 50), from_="body.hp"), "patience": Param(0.25, (0, 1))},
    actions={
        "hide": Action(weight="patience", hold=1),
        "wait": Action(weight="patience"),
        "heal": Action(Consider("hurt"), targets="friends", weight="care", cooldown=1),
        "shoot": Action(Consider("far", invert=True), Consider("hurt"), targets="foes", weight=30),
        "taunt": Action(Consider("hurt"), targets="foes", weight=9),
    },
    select="weighted",
    threshold=0.1,
    fallback="wait",
)
BOTH = {"sniper": SNIPER, "field medic": MEDIC}


def context(rng):
    def targets():
        return [{"id": i, "far": rng.uniform(0, 60), "hurt": rng.random()} for i in range(rng.randint(0, 9))]

    own = {"ammo": rng.randint(0, 8), "nerve": rng.uniform(0, 2), "body": {"hp": rng.uniform(0, 50)}}
    return own | {"foes": targets(), "friends": targets()}


@pytest.fixture(scope="module")
def played(twin_of, play_in_csharp):
    rng, twins = random.Random(0), {name: twin_of(BOTH, seed=3, brain=name) for name in BOTH}
    for step in range(150):
        seen = context(rng)
        for twin in twins.values():
            twin.decide(seen, step / 2, **({"among": ["wait", "hide"]} if step % 7 == 0 else {}))
            if step % 11 == 0:
                twin.params["patience"] = rng.random()
            if step == 70:
                twin.force("hide", None, step / 2)
            if step == 73:
                twin.finish(step / 2)
    twins["field medic"].restore(twins["sniper"].state())
    twins["field medic"].state()

    strict = twins["strict"] = twin_of(BOTH, strict=True, brain="field medic")
    strict.decide({"foes": [{"id": 1, "far": 1, "hurt": 1}], "friends": []}, 0)
    mistaken = twins["mistaken"] = twin_of(BOTH, brain="sniper")
    mistaken.call("force", {"error": 'The brain "sniper" has no action Heal.'}, action=3, target=1, now=None)
    mistaken.call("reset", {"error": 'The brain "sniper" has no param Care.'}, param=2)
    play_in_csharp(*twins.values())
    return twins


@pytest.mark.parametrize("name", BOTH)
def test_each_brain_decides_records_and_saves_as_in_python(played, name):
    played[name].check()
    chosen = {each["choice"]["action"] for each in played[name].answers if "choice" in each}
    assert chosen == set(BOTH[name].actions)


def test_a_strict_mind_does_not_miss_the_inputs_of_another_brain(played):
    played["strict"].check()


def test_an_action_or_a_param_of_another_brain_is_refused(played):
    played["mistaken"].check()


def test_the_runtime_and_each_type_of_target_are_written_once(tmp_path):
    export_csharp(BOTH, tmp_path)
    code = "".join(each.read_text("utf-8") for each in (tmp_path / "Runtime").rglob("*.cs"))

    assert sorted(re.findall(r"(?:struct|class) (\w+Target)\b", code)) == ["FoesTarget", "FriendsTarget"]
    assert code.count("public MindState(") == code.count("class Inputs") == 1


def test_a_brain_that_is_left_out_of_a_later_export_leaves_no_file(tmp_path):
    export_csharp(BOTH, tmp_path)
    assert list(tmp_path.rglob("FieldMedic*"))

    export_csharp({"sniper": SNIPER}, tmp_path)

    assert not list(tmp_path.rglob("FieldMedic*"))


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("ammo: bool", "inputs.ammo: 'ammo' is a bool here, but a number in 'sniper'"),
        ("far: {of: foes, from: pos.d}", "inputs.far: 'far' of 'foes' is a number from 'pos.d' here"),
        ("foes: {range: [0, 9]}", "inputs.foes: 'foes' is a number here, but a list of targets in 'sniper'"),
    ],
)
def test_a_conflict_names_the_file_and_the_line_and_writes_nothing(command, declared, message):
    volition.save(SNIPER, "sniper.yaml")
    Path("other.yaml").write_text(f"actions: {{wait: {{}}}}\ninputs:\n  {declared}\n")

    status, _, err = command("export", "sniper.yaml", "other.yaml", "-o", "out")

    assert status == 2 and f"other.yaml:3: {message}" in err
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("declared", "meaning"),
    [(Input(one_of=["up", "down", "prone"]), "one of ['up', 'down', 'prone']"), (Input(), "a number")],
)
def test_a_named_input_must_have_the_same_names_in_each_brain(tmp_path, declared, meaning):
    first = Brain(inputs={"stance": Input(one_of=["up", "down"])})

    with pytest.raises(volition.DefinitionError) as raised:
        export_csharp({"a": first, "alike": first, "b": Brain(inputs={"stance": declared})}, tmp_path)

    (fault,) = raised.value.faults
    assert fault.file == "b"
    assert fault.message.startswith(f"'stance' is {meaning} here, but one of ['up', 'down'] in 'a'.")


def test_two_files_of_one_name_are_refused(command):
    volition.save(SNIPER, "guard.yaml")

    status, _, err = command("export", "guard", "guard.yaml", "-o", "out")

    assert status == 2 and "guard and guard.yaml would both be the brain 'guard'" in err


@pytest.mark.parametrize(
    ("brains", "message"),
    [
        ({}, "at least one brain"),
        ([SNIPER, MEDIC], "brains by name"),
        ({1: SNIPER}, "a brain's name must be a name"),
        ({"a": "sniper.yaml"}, "'a' must be a Brain"),
        ({"a": SNIPER, "house": volition.load("house")}, "'house' is a scenario"),
        ({"big_orc": SNIPER, "bigorc": MEDIC}, "would have one name in C#"),
        ({"a": SNIPER, "b": Brain(actions={"win": Action(rank=2**31)})}, "b: actions.win.rank"),
    ],
)
def test_what_cannot_be_exported_together_says_why(tmp_path, brains, message):
    with pytest.raises(volition.VolitionError, match=message):
        export_csharp(brains, tmp_path / "out")
    assert not (tmp_path / "out").exists()
