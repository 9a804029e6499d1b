"""Importing curves from Unity and Godot."""

import json
import math
import pickle
import random
import re
import subprocess
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, program

from volition import FileError, import_curves

SAMPLES = FIXTURES / "importing"
PREFAB, SCENE = SAMPLES / "guard.prefab", SAMPLES / "guard4.tscn"
FIELDS = ("time", "value", "inSlope", "outSlope", "weightedMode", "inWeight", "outWeight")
UNITY = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def unity(*keys, wrap=2, kind=114):
    listed = "".join(
        "\n    - " + "\n      ".join(f"{name}: {each}" for name, each in zip(FIELDS, key, strict=False))
        for key in keys
    )
    return (
        f"--- !u!{kind} &1\nMonoBehaviour:\n  m_Name: A\n  c:\n    m_Curve:{listed or ' []'}\n"
        f"    m_PreInfinity: {wrap}\n    m_PostInfinity: {wrap}\n"
    )


def godot(data):
    return f'[gd_resource type="Curve" format=3]\n\n[resource]\n_data = [{data}]\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("curves") / "drawn"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_curves(path, **options)

    return read


@pytest.mark.parametrize("path", [PREFAB, SCENE], ids=["unity", "godot"])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_curves_are_named_after_their_owner_and_field(read, path, encoding, newline):
    (name, fear), (other, sense) = read(
        path.read_text("utf-8").replace("\n", newline).encode(encoding)
    ).items()

    assert (name, other.rpartition(".")[0]) == ("Gardé.fear", "Gardé.senses[0]")
    assert [fear.curve(x) for x in (0.25, 0.5)] == [0.4375, 0.75]  # It is 2x - x².
    assert sense.curve(0.499) <= 0.25 and sense.curve(0.5) == 1
    assert (fear.line, fear.error, fear.notes) == (16 if path == PREFAB else 12, 0, ())


def test_a_godot_resource_is_named_by_itself_or_else_by_its_file(read):
    assert list(import_curves(SAMPLES / "fear3.tres")) == ["fear3"]
    assert list(read(godot("Vector2(0, 1), 0.0, 0.0, 0, 0") + 'resource_name = "a \\"b\\""')) == ['a "b"']


def test_curves_of_one_name_are_all_kept(read):
    curves = read(UNITY + "".join(unity((0, y, 0, 0)) for y in (0.1, 0.2, 0.3)))

    assert {name: each.curve(0) for name, each in curves.items()} == {"A.c": 0.1, "A.c#2": 0.2, "A.c#3": 0.3}


def preset_library(*names):
    """A Unity preset library whose curves are flat, at 0.1, 0.2 and so on."""
    presets = "".join(
        f"  - m_Name: {name}\n    m_Curve:\n      m_Curve:\n"
        f"      - {{time: 0, value: 0.{i}, inSlope: 0, outSlope: 0}}\n      m_PreInfinity: 2\n"
        for i, name in enumerate(names, 1)
    )
    return f"{UNITY}--- !u!114 &1\nMonoBehaviour:\n  m_Name: Easing\n  m_Presets:\n{presets}"


def heights(curves, names=None):
    return {name: curves[name].curve(0) for name in names or curves}


def test_a_unity_preset_is_named_by_its_m_name(read):
    curves = read(preset_library("Slow start", "", "Dip", "Dip"))

    assert heights(curves) == {
        "Easing.Slow start": 0.1,
        "Easing.m_Presets[1].m_Curve": 0.2,
        "Easing.Dip": 0.3,
        "Easing.Dip#2": 0.4,
    }


def godot_scene(*nodes, resource=""):
    """A scene whose root is Level. Each node is a parent and a name. Their curves are flat, at 0.1, 0.2..."""
    curves = holders = ""
    for i, (parent, name) in enumerate(nodes, 1):
        curves += f'[sub_resource type="Curve" id={i}]\n{resource}_data = [Vector2(0, 0.{i}), 0, 0, 0, 0]\n'
        holders += f'[node name="{name}" parent="{parent}"]\nc = SubResource({i})\n'
    return f'[gd_scene format=2]\n{curves}[node name="Level" type="Node"]\n{holders}'


def test_godot_nodes_of_one_name_are_told_apart_by_their_paths(read):
    curves = read(godot_scene(("Archer/Head", "Eye"), (".", "Eye"), (".", "Ear")))

    assert heights(curves) == {"Level/Archer/Head/Eye.c": 0.1, "Level/Eye.c": 0.2, "Ear.c": 0.3}
    assert heights(curves, ["Eye.c", "Eye.c#2"]) == {"Eye.c": 0.1, "Eye.c#2": 0.2}


def test_godot_resources_of_one_name_are_told_apart_by_their_nodes(read):
    curves = read(godot_scene((".", "Eye"), (".", "Ear"), resource='resource_name = "Falloff"\n'))

    assert heights(curves) == {"Level/Eye.c": 0.1, "Level/Ear.c": 0.2}
    assert heights(curves, ["Falloff", "Falloff#2"]) == {"Falloff": 0.1, "Falloff#2": 0.2}


def game_object(number, name, parent, height=None):
    text = (
        f"--- !u!1 &{number}\nGameObject:\n  m_Name: {name}\n--- !u!4 &{number}0\nTransform:\n"
        f"  m_GameObject: {{fileID: {number}}}\n  m_Father: {{fileID: {parent * 10}}}\n"
    )
    script = unity((0, height, 0, 0)).replace("&1", f"&{number}00")
    return text + script.replace("m_Name: A", f"m_GameObject: {{fileID: {number}}}") if height else text


@pytest.mark.parametrize(
    ("archer", "path"),
    [(("Archer", 1), "Level/Archer"), (("not: valid", 1), "Level"), (("Archer", 2), "Archer")],
    ids=["nested", "a faulty ancestor", "its own parent"],
)
def test_unity_game_objects_of_one_name_are_told_apart_by_their_paths(read, archer, path):
    scene = game_object(1, "Level", 0) + game_object(2, *archer) + game_object(5, "Scout", 0)
    curves = read(UNITY + scene + game_object(3, "Eye", 2, 0.1) + game_object(4, "Eye", 5, 0.2))

    assert heights(curves) == {f"{path}/Eye.c": 0.1, "Scout/Eye.c": 0.2}
    assert heights(curves, ["Eye.c", "Eye.c#2"]) == {"Eye.c": 0.1, "Eye.c#2": 0.2}


def test_a_positional_name_finds_its_curve_in_python_and_in_json(read, command, tmp_path):
    (tmp_path / "a.curves").write_text(text := preset_library("Slow", "Fast"))
    curves, name = pickle.loads(pickle.dumps(read(text))), "Easing.m_Presets[1].m_Curve"
    printed = json.loads(command("import", "a.curves", "--json")[1])

    assert name in curves and curves[name] is curves.get(name) is curves["Easing.Fast"]
    assert printed[name] == printed["Easing.Fast"] == {"curve": "keyframes", "points": [[0, 0.2, 0, 0]]}
    assert "other" not in curves and curves.get("other") is None
    with pytest.raises(KeyError, match="other"):
        curves["other"]


def test_a_presets_name_never_takes_anothers_positional_name(read):
    curves = read(preset_library("m_Presets[1].m_Curve", "Fast"))

    assert (len(curves), curves["Easing.m_Presets[1].m_Curve"].curve(0)) == (2, 0.2)


@pytest.mark.parametrize(
    ("leaving", "arriving"), [("Infinity", 1), (1, "Infinity"), ("-Infinity", "-Infinity")]
)
def test_an_infinite_slope_on_either_side_holds_until_the_next_key(read, leaving, arriving):
    curve = read(unity((0, 0.2, 0, leaving), (0.5, 0.5, arriving, 1), (1, 1, 1, 0)))["A.c"].curve

    assert [curve(x) for x in (0, 0.25, 0.4999, 0.5, 0.75)] == [0.2, 0.2, 0.2, 0.5, 0.75]


@pytest.mark.parametrize(("first", "second"), [(0, 0), (1, 2)])
def test_weights_count_only_on_the_sides_that_the_mode_names(read, first, second):
    imported = read(unity((0, 0, 0, 0, first, 0.9, 0.9), (1, 1, 0, 0, second, 0.1, 0.1)))["A.c"]

    assert (imported.curve.points, imported.error) == (((0, 0, 0, 0), (1, 1, 0, 0)), 0)


WEIGHTS = st.sampled_from([0, 0.05, 0.5, 0.8, 1]) | st.floats(0, 1, width=32)


@given(WEIGHTS, WEIGHTS, st.integers(-8, 8), st.integers(-8, 8), st.sampled_from([(2, 1), (3, 0), (0, 3)]))
def test_weighted_keys_are_followed_to_within_the_stated_error(read, out, into, leaving, arriving, modes):
    keys = (0.1, 0.3, 0, leaving / 4, modes[0], 0.7, out), (0.9, 0.6, arriving / 4, 0, modes[1], into, 0.7)
    imported = read(unity(*keys))["A.c"]

    out, into = 0.8 * (out if modes[0] else 1 / 3), 0.8 * (into if modes[1] else 1 / 3)
    corners = [
        (0.1, 0.3),
        (0.1 + out, 0.3 + out * leaving / 4),
        (0.9 - into, 0.6 - into * arriving / 4),
        (0.9, 0.6),
    ]
    hull, u = np.array(corners)[:, None], np.linspace(0, 1, 62)[:, None]
    while len(hull) > 1:  # De Casteljau's construction.
        hull = hull[:-1] * (1 - u) + hull[1:] * u
    assert max(abs(imported.curve(x) - min(max(y, 0), 1)) for x, y in hull[0]) <= imported.error + 1e-7
    assert imported.error <= 0.001
    assert not imported.error or f"to within {imported.error:g}." in imported.notes[-1]


def test_a_curve_of_vectors_gives_one_for_each_axis(read):
    curves = read(unity((0, "{x: 0.25, y: 0.5}", "{x: 0, y: 0}", "{x: 0, y: 0}")))

    assert {name: each.curve(0) for name, each in curves.items()} == {"A.c.x": 0.25, "A.c.y": 0.5}


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (unity((0, 0, 0, 0), (100, 1, 0, 0)), "outside 0..1: x runs from 0 to 100"),
        (godot("Vector2(0, -1), 0.0, 0.0, 0, 0, Vector2(1, 3), 0.0, 0.0, 0, 0"), "y runs from -1 to 3"),
        (unity((0, 0, 0, 6), (1, 0, -6, 0)), "y runs from 0 to 1.5"),  # Between the keys: 6x(1 - x).
        (unity((0, 0, 0, 0), (0.5, 1, 0, 0), wrap=1), "Unity repeats it"),
        (PREFAB.read_text("utf-8").partition("    - serializedVersion: 3\n      time: 1")[0], "cut short"),
    ],
)
def test_what_will_act_differently_is_reported(read, content, note):
    [imported] = read(content).values()

    assert len(imported.notes) == 1 and note in imported.notes[0]


def test_fit_squeezes_a_curve_in_and_says_what_range_to_give(read):
    imported = read(unity((0, 0, 0, 0.2), (100, 10, 0, 0)), fit=True)["A.c"]

    assert imported.curve(0.25) == 0.4375
    assert "range [0, 100]" in imported.notes[0] and "10 is 1" in imported.notes[1]


@pytest.mark.parametrize(("bottom", "top"), [(0, 2.5), (0.5, 10), (-1, 3), (-0.5, 1), (-2, 0.5)])
def test_the_note_of_fit_gives_the_numbers_that_restore_the_drawn_scores(read, load_text, bottom, top):
    rise = top - bottom
    imported = read(unity((0, bottom, 0, rise), (1, top, rise, 0)), fit=True)["A.c"]
    numbers = dict(re.findall(r"(weight|scale|offset)(?: by)? (-?\d+(?:\.\d+)?)", imported.notes[0]))
    action = {"weight": numbers.pop("weight", 1), "consider": {"input": "x", **imported.to_dict(), **numbers}}
    brain = load_text(json.dumps({"inputs": {"x": {}}, "actions": {"a": action}}))

    for x in (0, 0.25, 0.9, 1):
        assert brain.score("a", {"x": x}) == pytest.approx(max(bottom + rise * x, 0), abs=1e-4)


OVERRIDE = "--- !u!1001 &5\nPrefabInstance:\n  m:\n  - propertyPath: fear.m_Curve.Array.data[1].value\n"


def test_what_is_passed_over_is_said(read, caplog):
    curves = read(UNITY + unity() + unity((0, 0, 0, 0), kind=198) + OVERRIDE + unity((0, 1, 0, 0)))

    assert [each.curve(0) for each in curves.values()] == [1]
    for said in ("particle systems", "overrides keys of 'fear'", "'A.c' has no keys"):
        assert said in caplog.text


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        (b"\0\0\0\0\0\0\0\0\0\0\0\x16\0\0\0\x002022.3\xff", None, "binary file.*Force Text"),
        (b"RSRC\0\0\0\0", None, "binary Godot file"),
        ("", None, "no curve"),
        ("actions: {}", None, "neither a Unity"),
        (UNITY + "--- !u!1 &1\nGameObject:\n  m_Name: A\n", None, "no curve"),
        (UNITY + OVERRIDE, None, "no curve.*Apply the overrides"),
        ('[gd_scene format=3]\n[ext_resource type="Curve" path="res://a.tres" id="1"]', None, "res://a.tres"),
        ('[gd_resource type="Curve" format=3]\n[resource]\n', None, "has no keys"),
        ("version https://git-lfs.github.com/spec/v1\n", None, "git lfs pull"),
        (UNITY + "<<<<<<< ours\n=======\n>>>>>>> theirs\n", 3, "merge conflict"),
        (UNITY + unity((0, "0,5", 0, 0)), 9, "value must be a number such as 0.5, not '0,5'"),
        (UNITY + unity((0, "Infinity", 0, 0)), 9, "value must be a number"),
        (UNITY + unity((0, 0, "NaN", 0)), 10, "inSlope must be a number"),
        (UNITY + unity((0, 0)), 8, "no 'inSlope'"),
        (UNITY + unity((1, 0, 0, 0), (0, 0, 0, 0)), 8, "x 0 comes after x 1"),
        (UNITY + unity((0, "a: b", 0, 0)), 9, "not valid YAML"),
        (godot("Vector2(0, 0), 0.0, 0.0, 0"), 4, "point 0 is not"),
        (godot("Vector2(0, 0), 0.0, inf, 0, 0, Vector2(1, 1), 0.0, 0.0, 0, 0"), 4, "not finite"),
        (godot("Vector2(0, 0"), 4, "brackets"),
    ],
)
def test_a_file_that_cannot_be_imported_says_why(read, content, line, message):
    with pytest.raises(FileError, match=message) as caught:
        read(content)

    assert caught.value.faults[0].line == line


@given(
    st.sampled_from([PREFAB, SCENE]),
    st.integers(0, 1100),
    st.integers(0, 40),
    st.sampled_from(["", "\n", '"', "]", "1e38", "-", "&a [*a]", ": ", "\t", "\x1b"]),
)
def test_a_damaged_file_gives_sound_curves_or_a_file_error(read, path, at, length, patch):
    text = path.read_text("utf-8")

    with suppress(FileError):
        curves = read(text[:at] + patch + text[at + length :])
        assert all(0 <= each.curve(0.3) <= 1 for each in curves.values())


SAMPLER = """extends SceneTree
func _init():
    var holder = load("res://drawn.tscn").instance()
    var heights = {}
    for node in holder.get_children():
        node.width_curve = node.width_curve.duplicate()
        heights[node.name] = []
        for i in range(257):
            heights[node.name].append("%.9f" % node.width_curve.interpolate(i / 256.0))
    var packed = PackedScene.new()
    packed.pack(holder)
    ResourceSaver.save("res://saved.tscn", packed)
    holder.free()
    print("HEIGHTS ", JSON.print(heights))
    quit()
"""


def test_godot_curves_match_what_godot_computes(tmp_path):
    """Godot samples 200 curves and saves them anew. Both files are imported. Many curves have jumps."""
    dice, resources, nodes = random.Random(1), "", '[node name="Root" type="Node"]\n'
    for i in range(1, 201):
        xs = sorted(dice.randint(0, 8) / 8 if i % 2 else round(dice.random(), 2) for _ in range(1 + i % 9))
        data = ", ".join(
            f"Vector2( {x}, {dice.random():.5f} ), {dice.uniform(-3, 3):.4f}, {dice.uniform(-3, 3):.4f}, "
            f"{dice.randint(0, 1)}, {dice.randint(0, 1)}"
            for x in xs
        )
        resources += f'[sub_resource type="Curve" id={i}]\n_data = [ {data} ]\n'
        nodes += f'[node name="n{i}" type="Line2D" parent="."]\nwidth_curve = SubResource( {i} )\n'
    (tmp_path / "drawn.tscn").write_text(f"[gd_scene format=2]\n{resources}{nodes}")
    (tmp_path / "project.godot").write_text("config_version=4\n")
    (tmp_path / "sample.gd").write_text(SAMPLER)
    ran = subprocess.run(
        [program("godot3-server"), "--path", tmp_path, "-s", "sample.gd"],
        env={"HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "HEIGHTS " in ran.stdout, ran.stdout + ran.stderr
    expected = json.loads(ran.stdout.split("HEIGHTS ")[1].splitlines()[0])

    worst = 0
    for file in ("drawn.tscn", "saved.tscn"):
        curves = import_curves(tmp_path / file)
        assert len(curves) == len(expected) == 200
        for name, heights in expected.items():
            curve = curves[f"{name}.width_curve"].curve
            gaps = (abs(curve(i / 256) - min(max(float(y), 0), 1)) for i, y in enumerate(heights))
            worst = max(worst, *gaps)
    print(f"largest difference from Godot: {worst:.1e}")
    assert worst <= 1e-5


def test_the_command_prints_json_alone_and_its_notes_apart(command, tmp_path):
    (tmp_path / "a.asset").write_text(unity((0, 0, 0, 0), (2, 1, 0, 0)))
    status, out, err = command("import", "a.asset", "--json")

    assert (status, json.loads(out)) == (
        0,
        {"A.c": {"curve": "keyframes", "points": [[0] * 4, [2, 1, 0, 0]]}},
    )
    assert "A.c: It is drawn outside 0..1" in err


def test_what_the_command_prints_can_be_pasted_whatever_the_name(command, load_text, tmp_path):
    text = unity((0, 0, 0, 0, 2, 0, 0.9), (1, 1, 1e-7, 0)).replace("m_Name: A", 'm_Name: "a\\nb: \\e[2J"')
    (tmp_path / "a.asset").write_text(text)
    _, out, _ = command("import", "a.asset")
    pasted = "".join(f"        {line}\n" for line in out.splitlines())
    brain = load_text("inputs: {x: {}}\nactions:\n  a:\n    consider:\n      - input: x\n" + pasted)

    [imported] = import_curves(tmp_path / "a.asset").values()
    assert "\x1b" not in out
    assert math.isclose(brain.score("a", {"x": 0.6}), imported.curve(0.6))


def test_the_command_ends_with_status_2_on_a_bad_file(command):
    assert command("import", "nowhere.tres") == (2, "", "nowhere.tres: there is no such file.\n")
