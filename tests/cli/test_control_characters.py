"""A name with control characters is shown escaped, wherever it goes."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import volition

ODD = "\x1b[2J\x00\x9b\r\u202e\uffff"
SHOWN = r"\x1b[2J\x00\x9b\r\u202e\uffff"
NEED, NAP, PLAY, NEVER = (f"{word}{ODD}" for word in ("need", "nap", "play", "never"))


def scenario(agents=1, play=1.5):
    actions = {NAP: {"consider": [{"input": NEED, "invert": True}]}, PLAY: {"weight": play}}
    return {
        "needs": {NEED: {"rate": -5, "fatal": True}},
        "activities": {NAP: {"takes": 2, "rates": {NEED: 20}}, PLAY: {"takes": 2}, NEVER: {}},
        "agents": {f"{i}{ODD}": {} for i in range(agents)},
        "brain": {"actions": actions | {NEVER: {"weight": 0}}},
        "goals": {"alive": True, "share": {NAP: 0.3}},
    }


def assert_escaped(text):
    assert not re.search("[\x00\x1b\x9b\r\u202e\uffff]", text) and SHOWN in text


@pytest.fixture(autouse=True)
def files(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    Path("s.json").write_text(json.dumps(scenario()))
    Path("many.json").write_text(json.dumps(scenario(agents=9, play=0)))
    Path("bad.json").write_text(json.dumps({"actions": {NAP: {ODD: 1}}}))
    command("run", "s.json", "--trace", "t.jsonl")


@pytest.mark.parametrize(
    "arguments",
    [
        "run s.json",
        "run many.json",
        "run s.json --runs 1 --workers 1",
        "run bad.json",
        "decide s.json",
        f"decide s.json --why-not {NAP}",
        "decide s.json --agent nobody",
        "check s.json",
        "replay many.json t.jsonl",
        "tune s.json --list",
        "tune s.json -o out.json --effort 0.02 --workers 1",
    ],
    ids=ascii,
)
def test_in_the_terminal(command, arguments):
    _, out, err = command(*arguments.split(" "))

    assert_escaped(out + err)


def test_in_pictures_pages_and_tables(command):
    command("plot", "s.json", "-o", "a.svg")
    command("run", "s.json", "--report", "a.html", "--csv", ".")

    assert_escaped("".join(ElementTree.parse("a.svg").getroot().itertext()))
    assert_escaped(Path("a.html").read_bytes().decode())
    assert_escaped(Path("timeline.csv").read_bytes().decode().replace("\r\n", "\n"))


def test_in_what_python_prints():
    world = volition.World(volition.load("s.json"))
    mind, context = world.mind(f"0{ODD}"), world.context(f"0{ODD}")
    with pytest.raises(volition.FileError) as refusal:
        volition.load("bad.json")

    for each in (mind.explain(context, now=0), mind.why_not(NAP, context, now=0), refusal.value):
        assert_escaped(str(each))


@pytest.mark.parametrize("name", ["again.yaml", "again.json"])
def test_a_saved_file_keeps_the_name_itself(name):
    volition.save(volition.load("s.json"), name)

    assert volition.load(name) == volition.load("s.json")
