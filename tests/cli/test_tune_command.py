"""`volition tune` and `volition run --runs`."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import FIXTURES

import volition

QUICK = ("--effort", 0.05, "--workers", 1)
BRAIN = """\
# A sleepy brain.
actions:
  nap:
    consider: [{input: energy, invert: true}]   # the more tired, the more
  play: {weight: 1.5}
"""
SCENARIO = """\
# It plays until it drops.
needs:
  energy: {rate: -1, fatal: true}
activities:
  nap: {takes: 2, rates: {energy: 6}}
  play: {takes: 2}
brain: brain.yaml
goals: {alive: true}
"""


@pytest.fixture
def sleepy(command):
    Path("brain.yaml").write_text(BRAIN)
    Path("day.yaml").write_text(SCENARIO)


def test_out_is_the_input_with_its_comments_its_brain_inline_and_other_numbers(command, sleepy):
    status, out, _ = command(
        "tune", "day.yaml", "-o", "out.yaml", "--only", "play", "--effort", 0.3, "--workers", 1
    )

    text = Path("out.yaml").read_text()
    inline = "brain:\n" + "".join(f"  {line}\n" for line in BRAIN.splitlines())
    assert status == 0 and re.search(r"stay alive +0.0% +100.0% +met", out)
    assert re.sub(r"weight: [\d.]+", "weight: 1.5", text) == SCENARIO.replace("brain: brain.yaml\n", inline)
    assert json.loads(command("run", "out.yaml", "--json")[1])["agents"]["agent"]["alive"]
    assert Path("brain.yaml").read_text() == BRAIN and ">play<" in Path("out.changes.svg").read_text()
    assert not Path("out.yaml.checkpoint").exists()


def test_a_goal_that_is_not_met_is_said_plainly(command, sleepy):
    _, out, _ = command("tune", "day.yaml", "-o", "out.yaml", "--only", "nap.offset", *QUICK)

    assert "NOT MET" in out and "Not met: stay alive." in out


def test_examples_come_from_a_spreadsheet(command):
    Path("wishes.csv").write_bytes(
        "\ufeffGuard wishes;;\r\n;;\r\nHealth;potions;choose\r\n70,5;1;heal\r\n".encode()
    )

    status, out, _ = command("tune", "guard", "-o", "out.json", "--examples", "wishes.csv", "--json", *QUICK)

    assert status == 0 and json.loads(out)["met"] and json.loads(out)["outcomes"][0]["before"] == 0
    assert (
        volition.load("out.json").mind().decide({"health": 70.5, "potions": 1, "enemies": []}, 0).action
        == "heal"
    )


def test_a_stopped_run_leaves_the_file_that_it_was_to_replace(command, sleepy, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("volition.tune.search.searcher.Searcher.simplify", stop)

    status, _, _ = command("tune", "day.yaml", "-o", "day.yaml", *QUICK)

    assert status == 130 and Path("day.yaml").read_text() == SCENARIO and Path("day.tuned.yaml").exists()


def test_a_stopped_run_is_neither_lost_nor_resumed_unasked(command):
    shutil.copy(FIXTURES / "checkpoint-v1.json", "out.yaml.checkpoint")

    status, _, err = command("tune", "life", "-o", "out.yaml")

    assert status == 2 and "Go on with --resume" in err and not Path("out.yaml").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tune life", "say where the tuned file goes"),
        ("tune life -o out.txt", "must end in .yaml or .json"),
        ("tune life -o no/out.yaml", "its folder does not exist"),
        ("tune life -o out.yaml --picture out.gif", "End its name in .svg"),
        ("tune life -o out.yaml --resume", "there is no out.yaml.checkpoint"),
        ("tune life -o out.yaml --workers 0", "workers must be a whole number from 1"),
        ("tune guard -o out.yaml", "no goal to tune for"),
        ("tune guard -o out.yaml --examples none.csv", "no such file"),
        ("run life --runs 0", "runs must be a whole number from 1"),
        ("run life --runs 2 --trace t.jsonl", "none of --trace"),
        ("run life --workers 2", "Add --runs"),
    ],
)
def test_bad_usage_is_refused_before_any_work(command, arguments, message):
    status, _, err = command(*arguments.split())

    assert status == 2 and message in err and not list(Path().iterdir())


def test_many_runs_report_deaths_with_intervals(command):
    status, out, _ = command("run", "life", "--runs", 4, "--seed", 2, "--workers", 1, "--json")

    alex = json.loads(out)["agents"]["alex"]
    assert status == 0 and alex["died_at"] == {"mean": 301, "low": 301, "high": 301}
    assert (alex["causes"], alex["fatal_seeds"], alex["alive"]["mean"]) == ({"relax": 4}, [2, 3, 4, 5], 0)
