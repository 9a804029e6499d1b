"""An action's `data` keeps its types through every way of saving."""

import json

import pytest

import volition
from volition import Action, Brain

VALUES = [
    1,
    1.0,
    True,
    "1",
    "true",
    "null",
    "1e3",
    "",
    1e20,
    [],
    [0, False, "0", None],
    [[1]],
    {"a": 1, "A": "1"},
    {"a": True, "none": None},
]


def data_in(path):
    return json.dumps(volition.load(path).actions["wave"].data)


def with_data(brain, data):
    return brain.with_action("wave", brain.actions["wave"].replace(data=data))


@pytest.mark.parametrize("old", VALUES, ids=json.dumps)
@pytest.mark.parametrize("syntax", ["yaml", "json"])
def test_an_edit_in_place_keeps_the_type_of_each_value(tmp_path, syntax, old):
    source, path = tmp_path / f"old.{syntax}", tmp_path / f"new.{syntax}"
    volition.save(brain := Brain(actions={"wave": Action(data=old)}), source)
    assert data_in(source) == json.dumps(old)

    for new in VALUES:
        volition.save(with_data(brain, new), path, like=source)
        assert data_in(path) == json.dumps(new)


@pytest.mark.parametrize("old", ["1", "'1'", "True", "{a: 1, A: '1'}"])
def test_data_that_differs_from_the_base_only_in_type_is_a_difference(tmp_path, old):
    (tmp_path / "base.yaml").write_text(f"actions:\n  wave:\n    data: {old}\n")
    (source := tmp_path / "own.yaml").write_text("extends: base.yaml\n")
    brain, inherited = volition.load(source), data_in(source)

    for new in VALUES:
        volition.save(with_data(brain, new), path := tmp_path / "new.yaml", like=source)
        assert data_in(path) == json.dumps(new)
        assert ("data" in path.read_text()) == (json.dumps(new) != inherited)


def test_only_the_value_that_changed_is_written_anew(tmp_path):
    text = "actions:\n  wave:\n    data:\n      code: '7'  # of the clip\n      loops: True\n      far: 1e3\n"
    (path := tmp_path / "mine.yaml").write_text(text)

    volition.save(
        with_data(volition.load(path), {"code": 777, "loops": True, "far": 1000.0}), path, like=path
    )

    assert path.read_text() == text.replace("'7'", "777")
