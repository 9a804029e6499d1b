"""`volition test`, and `volition replay --fail-on-change`: what a team runs in CI."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import volition

BRAIN = """\
inputs: {fear: [0, 10]}
actions:
  wait: {weight: 0.5}
  dash: {cooldown: 5, consider: [{input: fear}]}
"""
EXAMPLES = """\
goals:
  examples:
    - {when: {fear: 1}, choose: wait}
    - name: rests
      steps:
        - {when: {fear: 9}, choose: dash, then: finish}
        - {at: 4, choose: wait}
"""


@pytest.fixture(autouse=True)
def files(command):
    Path("bare.yaml").write_text(BRAIN)
    Path("good.yaml").write_text(BRAIN + EXAMPLES)
    Path("bad.yaml").write_text(BRAIN.replace("cooldown: 5", "cooldown: 3") + EXAMPLES)


def test_passing_examples_exit_with_0(command):
    shown = "good.yaml\npass  goals.examples[0]\npass  rests\n\n2 passed, 0 failed.\n"

    assert command("test", "good.yaml") == (0, shown, "")


def test_a_failure_exits_with_1_and_says_where(command):
    status, out, _ = command("test", "bad.yaml", "good.yaml")

    assert status == 1
    assert (
        "FAIL  rests\n      bad.yaml:11: in step 2, at 4 s, it should choose wait, but it chooses dash" in out
    )
    assert out.endswith("3 passed, 1 failed.\n")


@pytest.mark.parametrize(("file", "cause"), [("bare.yaml", "no examples to test"), ("gone.yaml", "no such")])
def test_a_file_that_cannot_be_tested_exits_with_2_after_the_others_ran(command, file, cause):
    status, out, err = command("test", file, "good.yaml")

    assert status == 2
    assert err.startswith(f"{file}: ")
    assert cause in err
    assert out.endswith("2 passed, 0 failed, and 1 file not tested.\n")


def test_json_has_every_result(command):
    data = json.loads(command("test", "bad.yaml", "bare.yaml", "--json")[1])
    passed, failed = data["files"][0]["examples"]

    assert (data["passed"], data["failed"], data["errors"]) == (1, 1, 1)
    assert (passed["passed"], passed["line"], passed["trace"]) == (True, 7, None)
    assert (failed["name"], failed["step"], failed["trace"]["action"]) == ("rests", 2, "dash")
    assert "no examples" in data["files"][1]["error"]


def test_junit_has_failures_and_errors_and_keeps_names_as_text(command):
    Path("odd.yaml").write_text(Path("bad.yaml").read_text().replace("rests", r'"<a> & \e[2J"'))

    _, out, _ = command("test", "odd.yaml", "bare.yaml", "--junit", "out.xml")
    root = ElementTree.parse("out.xml").getroot()
    passed, failed, untested = root.iter("testcase")

    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert list(passed) == []
    assert (failed.get("name"), failed.get("line")) == (r"<a> & \x1b[2J", "11")
    assert failed.find("failure").text.startswith("Chose dash")
    assert "no examples" in untested.find("error").get("message")
    assert "\x1b" not in out


def test_junit_replaces_only_its_own_results(command):
    Path("out.xml").write_text("<mine/>")

    command("test", "bad.yaml", "--junit", "out.xml")
    command("test", "good.yaml", "--junit", "out.xml")

    assert [each.read_text() for each in Path().glob("*.bak")] == ["<mine/>"]
    assert command("test", "good.yaml", "--junit", "bad.yaml")[0] == 2


def test_replay_can_fail_on_a_change_and_never_passes_without_evidence(command):
    with volition.Recorder("play.jsonl") as recorder:
        recorder.attach(mind := volition.load("bare.yaml").mind())
        mind.decide({"fear": 6}, 0)
    Path("empty.jsonl").touch()
    Path("lazy.yaml").write_text(BRAIN.replace("0.5", "0.7"))
    Path("more.yaml").write_text(BRAIN.replace("10]", "10], joy: [0, 1]") + "  sing: {requires: [joy]}\n")

    assert command("replay", "bare.yaml", "play.jsonl", "--fail-on-change")[0] == 0
    assert command("replay", "lazy.yaml", "play.jsonl")[0] == 0
    assert command("replay", "lazy.yaml", "play.jsonl", "--fail-on-change", "--json")[0] == 1
    assert command("replay", "bare.yaml", "empty.jsonl", "--fail-on-change")[0] == 2
    status, _, err = command("replay", "more.yaml", "play.jsonl", "--fail-on-change")
    assert (status, "this lacks 'joy'" in err) == (2, True)
