"""The commands, as a user types them."""

import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest

import volition


def svg_text(path):
    return [each.text.strip() for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_run_shows_how_life_went(command):
    status, out, err = command("run", "life")

    assert (status, err) == (0, "")
    assert "died at 5:01 (301 s) of relax, during work" in out
    assert "fullness  " + "█" * 18 + "░" * 6 + "   75" in out


def test_run_prints_json_alone_and_records_a_trace(command):
    _, out, _ = command("run", "life", "--json", "--trace", "t.jsonl")
    result = json.loads(out)

    assert result["seconds"] == 301
    assert list(result["agents"]["alex"]) == [
        *("alive", "died_at", "cause", "happiness", "mean_happiness", "needs"),
        *("lowest", "actions", "items", "position", "walked", "declined"),
    ]
    assert [each.mind for each in volition.read_trace("t.jsonl")] == ["alex"] * 52


def test_run_stops_at_the_seconds_given(command):
    assert json.loads(command("run", "life", "--seconds", 10, "--json")[1])["seconds"] == 10


@pytest.mark.parametrize("agents", [1, 12])
def test_names_in_a_summary_are_not_markup(command, agents):
    people = {f"[bold]{i}[/x]": {} for i in range(agents)}
    Path("s.json").write_text(json.dumps({"needs": {"[/red]": {}}, "agents": people, "brain": {}}))

    assert "[bold]0[/x]" in command("run", "s.json")[1]


def test_ctrl_c_ends_a_run_with_what_there_is(command, monkeypatch):
    step = volition.World.step
    monkeypatch.setattr(
        volition.World, "step", lambda *arguments: (step(*arguments), signal.raise_signal(signal.SIGINT))
    )

    status, out, err = command("run", "life", "--json")

    assert (status, json.loads(out)["seconds"], err) == (130, 1, "Stopped at 0:01.\n")


def test_decide_takes_inputs_and_params_over_a_context(command):
    Path("c.json").write_text(
        json.dumps({"health": 100, "potions": 0, "enemies": [{"id": "orc", "distance": 6}]}), "utf-16"
    )
    calls = [[], ["Health=40"], ["health=40", "panic=0.4"]]

    results = [
        json.loads(command("decide", "guard", *each, "--context", "c.json", "--json")[1]) for each in calls
    ]

    assert [(each["action"], each["target"]) for each in results] == [
        ("chase", "orc"),
        ("chase", "orc"),
        ("flee", "orc"),
    ]
    assert results[0]["score"] == pytest.approx(0.8 * 24 / 30)


def test_decide_explains_and_warns_of_what_was_not_given(command):
    status, out, err = command("decide", "guard", "health=20")

    assert status == 0 and "Chose patrol" in out and "potions is missing" in out
    assert err.startswith("warning: the input 'potions' is missing")


def test_decide_on_a_scenario_takes_other_needs_as_full(command):
    assert command("decide", "life", "clean=5")[1].startswith("Chose shower")


def test_decide_and_plot_know_a_scenarios_items_and_urgencies(command):
    assert command("decide", "village", "hunger=5", "outdoorsy=0", "--agent", "Bao")[1].startswith(
        "Chose eat"
    )
    command("plot", "house", "-o", "h.svg", "--overlay")
    assert "hunger urgency" in svg_text("h.svg")


def test_plot_draws_each_curve_in_game_units(command):
    assert command("plot", "guard", "-o", "g.svg")[0] == 0
    assert {"heal (power)", "health", "100", "distance", "30"} <= set(svg_text("g.svg"))


def test_plot_overlays_and_keeps_names_as_text(command):
    name = "_<b>$x^$ & 漢"
    actions = {each: {"consider": [{"input": "x"}]} for each in (name, "other", "hidden")}
    Path("b.json").write_text(json.dumps({"inputs": {"x": {}}, "actions": actions}))

    command("plot", "b.json", "-o", "b.svg", "--overlay", "--action", name, "--action", "other")

    assert [text for text in svg_text("b.svg") if text in actions] == [name, "other"]


def test_a_missing_extra_says_how_to_install_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)

    status, _, err = command("plot", "life", "-o", "a.svg")

    assert status == 2 and 'pip install ".[plot]"' in err


def test_new_copies_an_example_and_never_overwrites(command):
    assert [command("new", "life")[0], command("new", "life", "l.json")[0]] == [0, 0]
    assert (
        volition.load("life.yaml") == volition.load("l.json") and "Romagosa" in Path("life.yaml").read_text()
    )
    Path("life.yaml").write_text("mine")

    assert command("new", "life")[0] == 2 and Path("life.yaml").read_text() == "mine"


@pytest.mark.parametrize("module", ["own_curves", "own_curves.py"])
def test_curves_come_from_a_module_or_a_file(command, module):
    Path("own_curves.py").write_text(
        "from volition.curves import *\nclass Half(Curve):\n    def formula(self, ops, x): return x / 2\n"
    )
    Path("b.yaml").write_text("inputs: {x: }\nactions: {a: {consider: [{input: x, curve: half}]}}")

    assert json.loads(command("decide", "b.yaml", "x=0.5", "--curves", module, "--json")[1])["score"] == 0.25
    assert "with_half" in json.loads(command("schema", "--curves", module)[1])["definitions"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run guard", "volition decide guard"),
        ("run lief", "examples are"),
        ("run bad.yaml", "bad.yaml:2: actoins: this key is unknown here. Did you mean 'actions'?"),
        ("run life --seconds nan", "finite"),
        ("run life --trace bad.yaml", "would overwrite"),
        ("run life --save bad.yaml", "would overwrite"),
        ("schema -o brain.json", "would overwrite"),
        ("run life --report nowhere/r.html", "folder does not exist"),
        ("run life --report x --trace x", "different path"),
        ("decide house --agent anna", "Did you mean 'ana'"),
        ("run life --trace nowhere/t.jsonl", "cannot be written"),
        ("run life --curves nothing_here", "No module named"),
        ("decide guard helth=1", "Did you mean 'health'"),
        ("decide guard health", "NAME=VALUE"),
        ("decide guard health=0,5", "with a point"),
        ("decide guard health=low", "must be a number"),
        ("decide guard distance=3", "--context"),
        ("decide guard --context bad.yaml", "bad.yaml:1: this is not valid JSON"),
        ("plot guard -o a.gif", ".svg, .png or .pdf"),
        ("plot guard -o a.svg --action hael", "Did you mean 'heal'"),
        ("plot guard -o a.svg --action patrol", "no curves"),
        ("new gaurd", "Did you mean 'guard'"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(command, arguments, message):
    Path("bad.yaml").write_text("volition: 1\nactoins: {}")
    Path("brain.json").write_text("{}")

    status, out, err = command(*arguments.split())

    assert (status, out) == (2, "") and message in err


def test_it_runs_as_a_module_on_a_console_without_unicode():
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, "-m", "volition", "run", "life"], capture_output=True, env=env, check=True
    )

    assert b"fullness  ##################......" in done.stdout


def test_the_version_is_the_packages(command):
    assert command("--version")[1].strip() == version("volition")
