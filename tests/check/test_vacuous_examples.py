"""Examples that hold only because of what they leave out."""

import pytest

import volition
from volition import Action, Brain, Consider, Example, Input
from volition.check import check

SCOUT = Brain(
    inputs={"fear": Input(), "cover": Input(), "joy": Input(), "near": Input(of="foes")},
    actions={
        "roam": Action(weight=0.1),
        "hide": Action(Consider("fear"), Consider("cover")),
        "dance": Action(Consider("joy"), weight=0.5),
        "hit": Action(Consider("near"), targets="foes"),
    },
)


def vacuous(brain, examples):
    return [each for each in check(brain, examples=examples) if each.code == "vacuous-example"]


@pytest.mark.parametrize(
    ("example", "missing"),
    [
        (Example({"fear": 0.9}, avoid="hide"), ["cover"]),
        (Example({"fear": 0}, avoid="hide"), ["cover"]),
        (Example({}, avoid="hit"), ["foes"]),
        (Example({}, choose="roam"), ["fear", "cover", "joy", "foes"]),
        (Example({"fear": 0.9, "joy": 1}, choose="dance"), ["cover"]),
        (Example({"foes": [{"id": "a"}, {"id": "b", "near": 1}]}, avoid="hit", target="a"), ["near"]),
        (
            Example({"foes": [{"id": "a"}, {"id": "b", "near": 1}]}, choose="hit", target="b"),
            ["fear", "cover", "near"],
        ),
    ],
)
def test_an_example_that_holds_for_want_of_an_input_is_reported(example, missing):
    (finding,) = vacuous(SCOUT, [example])

    assert finding.details["missing"] == missing


@pytest.mark.parametrize(
    "example",
    [
        pytest.param(Example({"fear": 0.9, "cover": 0}, avoid="hide"), id="the action is scored"),
        pytest.param(Example({"fear": 0.9, "cover": None}, avoid="hide"), id="missing on purpose"),
        pytest.param(Example({"foes": []}, avoid="hit"), id="no targets on purpose"),
        pytest.param(Example({"fear": 0.9, "cover": 0.9}, choose="hide"), id="no joy could win"),
        pytest.param(Example({"fear": 0.4, "joy": 1}, choose="dance"), id="no cover could win"),
        pytest.param(Example({"fear": 0.9}, choose="hide"), id="it fails"),
    ],
)
def test_an_example_that_tests_something_is_not_reported(example):
    assert vacuous(SCOUT, [example]) == []


def test_an_action_that_fails_a_precondition_needs_no_other_input():
    brain = SCOUT.with_action("hide", SCOUT.actions["hide"].replace(requires="fear"))

    assert vacuous(brain, [Example({"fear": 0}, avoid="hide")]) == []


def test_a_function_is_never_called_for_an_example():
    brain = SCOUT.with_action("pray", Action(lambda context: 1.0))

    (finding,) = vacuous(brain, [Example({}, avoid="pray")])

    assert "cannot call a function" in finding.fix


def test_rows_that_lack_the_same_column_share_a_finding(tmp_path):
    (tmp_path / "rows.csv").write_text("fear,avoid\n" + "0.9,hide\n" * 40)

    (finding,) = vacuous(SCOUT, [tmp_path / "rows.csv"])

    assert (finding.line, len(finding.details["examples"])) == (2, 40)


def test_an_empty_cell_is_missing_on_purpose(tmp_path):
    (tmp_path / "rows.csv").write_text("fear,cover,avoid\n0.9,,hide\n")

    assert vacuous(SCOUT, [tmp_path / "rows.csv"]) == []


def test_a_file_with_such_an_example_loads_and_its_check_fails(command):
    volition.save(SCOUT.replace(goals=volition.Goals(examples=[Example({}, avoid="hide")])), "scout.yaml")

    status, out, _ = command("check", "scout.yaml", "--ignore", "dithering")

    assert status == 1
    assert "goals.examples[0]: vacuous-example" in out
