"""Saving, and the JSON Schema."""

import os
import stat
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from strategies import brains
from support import FIXTURES, Ramp

import volition
from volition import Action, Brain, Consider, FileError, Input
from volition.examples import bundled
from volition.files.saving import to_data
from volition.files.schema import json_schema

SCHEMA = jsonschema.Draft7Validator(json_schema([Ramp]))
SAMPLES = [*bundled().values(), *sorted(FIXTURES.glob("*.yaml"))]


def round_trip(definition, path):
    volition.save(definition, path)
    return volition.load(path, curves=[Ramp])


@settings(max_examples=50)
@given(brains(with_functions=False), st.sampled_from(["b.yaml", "b.json"]))
def test_any_brain_comes_back_equal_and_fits_the_schema(tmp_path_factory, brain, name):
    assert round_trip(brain, tmp_path_factory.getbasetemp() / name) == brain
    SCHEMA.validate(to_data(brain))


AWKWARD = [
    "null",
    "~",
    "yes",
    "1",
    "<<",
    "a: b",
    "a:b",
    "#",
    " x ",
    "1,5",
    "*",
    "\u00a0x",
    "a\nb",
    "é😀",
    "?",
    "? x",
    "-",
    "a\x85",
]


@given(
    st.sampled_from(AWKWARD) | st.text(min_size=1).filter(lambda name: name.strip() and name[0] != "$"),
    st.sampled_from(["n.yaml", "n.json"]),
)
def test_any_name_comes_back_equal(tmp_path_factory, name, file):
    brain = Brain(
        inputs={name: Input(of=[name, "x"])},
        actions={name: Action(Consider(name), targets=name, requires=name)},
    )

    assert round_trip(brain, tmp_path_factory.getbasetemp() / file) == brain


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_examples_come_back_equal_and_fit_the_schema(tmp_path, sample):
    loaded = volition.load(sample, curves=[Ramp])

    assert round_trip(loaded, tmp_path / "a.yaml") == loaded == round_trip(loaded, tmp_path / "a.json")
    SCHEMA.validate(YAML(typ="safe").load(sample))


def test_a_saved_file_reads_as_a_person_would_write_it(tmp_path):
    heal = Action(Consider("health", volition.curves.Power(3), invert=True), cooldown=10)
    volition.save(Brain(inputs={"health": Input(0, 100)}, actions={"heal": heal}), tmp_path / "a.yaml")

    assert (tmp_path / "a.yaml").read_text().splitlines() == [
        "volition: 1",
        "inputs:",
        "  health: {range: [0, 100]}",
        "actions:",
        "  heal:",
        "    cooldown: 10",
        "    consider:",
        "      - {input: health, invert: true, curve: power, exponent: 3}",
    ]


@pytest.mark.parametrize(
    "part",
    [
        {"curve": "bell", "width": 0},
        {"midpoint": 1},
        {"curve": "constant"},
        {"combine": "avg"},
        {"curve": "ramp", "with": {"x": 1}},
    ],
)
def test_the_schema_rejects_a_wrong_consideration(part):
    jsonschema.Draft7Validator.check_schema(SCHEMA.schema)

    assert not SCHEMA.is_valid({"actions": {"a": {"consider": [part]}}})


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "a.yaml"
    path.write_text("actions: {old: {}}")

    def mood(context):
        return 1

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    with pytest.raises(FileError, match="the function 'mood'"):
        volition.save(Brain(actions={"a": Action(mood)}), path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match="No space left"):
        volition.save(Brain(), path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        ("a.yaml", "actions: {old: {}}")
    ]


@pytest.mark.skipif(os.name == "nt", reason="links and modes differ on Windows")
def test_saving_follows_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real.yaml", tmp_path / "link.yaml"
    real.touch(0o640)
    link.symlink_to(Path("real.yaml"))

    volition.save(Brain(), link)

    assert (
        link.is_symlink()
        and real.read_text() == "volition: 1\n"
        and stat.S_IMODE(real.stat().st_mode) == 0o640
    )
