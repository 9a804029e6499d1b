"""`volition check`: statuses, lines and JSON."""

import json
from pathlib import Path

import pytest

BRAIN = """\
inputs:
  age: {}
actions:
  "[red]nap": {weight: 0}
"""
WORLD = """\
needs: {age: {}, height: {}}
activities: {"[red]nap": {takes: 5}}
brain: brain.yaml
"""


@pytest.mark.parametrize("example", ["guard", "house", "town", "village"])
def test_a_clean_example_has_status_0(command, example):
    status, out, err = command("check", example, "--json")

    assert (status, json.loads(out), err) == (0, {"findings": [], "ignored": []}, "")


def test_findings_have_status_1_and_the_lines_of_the_brain_file(command):
    Path("brain.yaml").write_text(BRAIN)
    Path("world.yaml").write_text(WORLD)

    status, out, _ = command("check", "world.yaml")
    unused, never = json.loads(command("check", "world.yaml", "--json")[1])["findings"]

    assert status == 1
    assert "brain.yaml:4: actions.[red]nap: never-wins (proved)" in out
    assert (unused["code"], unused["where"], unused["line"]) == ("unused-input", "inputs.age", 2)
    assert never["proved"] is True and "weight" in never["fix"] and "always 0" in never["message"]


def test_examples_come_from_a_trace(command):
    command("run", "life", "--seconds", 30, "--trace", "life.jsonl")
    command("new", "life", "lazy.yaml")
    Path("lazy.yaml").write_text(Path("lazy.yaml").read_text().replace("value: 0.3", "value: 0.9"))

    assert command("check", "life", "--seconds", 30, "--examples", "life.jsonl")[0] == 0
    assert "failed-example" in command("check", "lazy.yaml", "--examples", "life.jsonl")[1]


@pytest.mark.parametrize(
    "arguments", [["no.yaml"], ["life", "--seconds", "nan"], ["life", "--examples", "no.csv"]]
)
def test_bad_input_has_status_2(command, arguments):
    status, out, err = command("check", *arguments)

    assert (status, out) == (2, "")
    assert arguments[-1] in err
