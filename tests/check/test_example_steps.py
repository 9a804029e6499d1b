"""Examples with steps: how they run, how they are read and saved, and how `check` and `tune` count them."""

import json
import pickle

import jsonschema
import pytest

import volition
from volition import Action, Brain, DefinitionError, Example, ExampleStep, UsageError, limits
from volition.check import check, run_examples
from volition.files.schema import json_schema
from volition.tune import tune

BRAIN = """\
inputs:
  fear: [0, 10]
  distance: {range: [0, 10], of: doors}
params: {nerve: 0.5}
actions:
  wait: {weight: nerve}
  dash: {cooldown: 5, inertia: 0.5, consider: [{input: fear}]}
  open: {targets: doors, hold: 2, consider: [{input: distance, invert: true}]}
goals:
  examples:
    - name: Mine
      steps:
"""
CALM = "when: {fear: 0, doors: []}"
AFRAID = "when: {fear: 9, doors: []}"
DOORS = "when: {fear: 0, doors: [{id: a, distance: 1}, {id: b, distance: 3}]}"


def text_of(*steps):
    """The first step is on line 13."""
    return BRAIN + "".join(f"        - {{{step}}}\n" for step in steps)


@pytest.fixture
def result_of(load_text, tmp_path):
    return lambda *steps: run_examples(load_text(text_of(*steps)), file=tmp_path / "brain.yaml")[0]


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(
            [f"{AFRAID}, choose: dash, then: finish", "at: 4.9, choose: wait", "at: 5, choose: dash"],
            id="a cooldown starts at the step that ends the action",
        ),
        pytest.param([f"{AFRAID}, then: fail", "avoid: dash"], id="failing ends it too"),
        pytest.param(
            [f"at: 7, {AFRAID}", "then: finish", "at: 11, avoid: dash"], id="time stands still without at"
        ),
        pytest.param(
            [f"{AFRAID}, choose: dash", "when: {fear: 4}, choose: dash", "when: {fear: 3}, choose: wait"],
            id="the running action has inertia",
        ),
        pytest.param(
            [
                f"{DOORS}, choose: open, target: a",
                "at: 1, when: {doors: [{id: b, distance: 0}, {id: a, distance: 9}]}, choose: open, target: a",
                "at: 2, choose: open, target: b",
            ],
            id="a hold follows its target's id",
        ),
        pytest.param(
            [
                "when: {fear: 9, nerve: 1}, choose: wait",
                "at: 1, choose: wait",
                "when: {nerve: null}, choose: dash",
                "when: {fear: null}, choose: wait",
            ],
            id="values carry over until null",
        ),
    ],
)
def test_steps_are_decided_by_one_mind(result_of, steps):
    result = result_of(*steps)

    assert (result.passed, result.step, result.message) == (True, None, "")


def test_a_failure_tells_the_first_step_that_fails_what_won_and_why(result_of):
    result = result_of(f"{AFRAID}, choose: dash, then: finish", "at: 2, choose: dash", "choose: open")

    assert (result.passed, result.name, result.step, result.line) == (False, "Mine", 2, 14)
    assert result.message.startswith("in step 2, at 2 s, it should choose dash, but it chooses wait (0.500)")
    assert "cooling down until 5 s" in result.message
    assert result.trace.choice.action == "wait"


def test_a_choice_that_was_to_be_avoided_is_explained(result_of):
    result = result_of(DOORS, "at: 1, when: {fear: 10}, avoid: open")

    assert "it should avoid open, but it chooses open [a] (0.900): it is held" in result.message


def test_each_example_has_a_new_mind_and_is_judged_by_the_best_score():
    brain = Brain(actions={"dash": Action(cooldown=5), "walk": Action(weight=0.99)}, select="random")
    example = Example(steps=[ExampleStep(choose="dash")] * 20 + [ExampleStep(then="finish")])

    assert [each.passed for each in run_examples(brain, examples=[example, example])] == [True, True]


def test_steps_run_in_a_scenario():
    steps = [ExampleStep({"energy": 1}, choose="rest"), ExampleStep({"energy": 100}, at=9, avoid="rest")]

    assert run_examples(volition.load("house"), examples=Example(steps=steps))[0].passed


def test_no_examples_is_an_error():
    with pytest.raises(UsageError, match="no examples to test"):
        run_examples(Brain(actions={"wait": Action()}))


@pytest.mark.parametrize(
    ("steps", "line", "message"),
    [
        ([f"{CALM}, choose: wait", "choose: dsah"], 14, "Did you mean 'dash'?"),
        (["when: {faer: 1}, choose: wait", "choose: wait"], 13, "Did you mean 'fear'?"),
        (["at: 3, choose: wait", "choose: wait", "at: 1, choose: wait"], 15, "time goes back from 3 to 1"),
        (["choose: wait", "at: -1, choose: wait"], 14, "time goes back from 0 to -1"),
        (["at: soon, choose: wait"], 13, "must be a number"),
        (["choose: wait, then: finnish"], 13, "Did you mean 'finish'?"),
        (["choose: wait, avoid: dash"], 13, "either 'choose' or 'avoid'"),
        (["choose: wait", "target: a"], 14, "needs 'choose' or 'avoid'"),
        ([DOORS, "when: {doors: [{id: c}]}, choose: open, target: a"], 14, "no target in 'doors' named 'a'"),
        ([CALM, "at: 1"], 12, "these test nothing"),
        ([], 11, "needs 'when'"),
        (["name: x, choose: wait"], 13, "belongs to the example"),
        (["choose: wait"] * (limits.EXAMPLE_STEPS + 1), 12, "over the limit of 1,000 steps"),
    ],
)
def test_a_mistake_in_steps_is_one_fault_at_its_line(faults_of, steps, line, message):
    ((at, _, said),) = faults_of(text_of(*steps))

    assert at == line
    assert message in said


def test_keys_of_steps_and_of_plain_examples_do_not_mix(faults_of):
    ((_, _, beside_steps),) = faults_of(text_of("choose: wait") + "      when: {fear: 1}\n")
    ((_, _, without_steps),) = faults_of(BRAIN.replace("steps:", "when: {}\n      choose: wait\n      at: 1"))

    assert "Move it into a step" in beside_steps
    assert "belongs in one of the example's 'steps'" in without_steps
    with pytest.raises(DefinitionError, match=r"must be made with ExampleStep"):
        Example(steps=[{"choose": "wait"}])


def test_steps_are_saved_pickled_and_in_the_schema(load_text, tmp_path):
    brain = load_text(text_of(f"at: 0, {DOORS}, Choose: OPEN, target: a, then: Fail", "at: 1.5, avoid: dash"))
    volition.save(brain, tmp_path / "saved.json")
    data = json.loads((tmp_path / "saved.json").read_text())
    doors = [{"id": "a", "distance": 1}, {"id": "b", "distance": 3}]
    first = {"at": 0, "when": {"fear": 0, "doors": doors}, "choose": "open", "target": "a", "then": "fail"}

    assert data["goals"]["examples"] == [{"name": "Mine", "steps": [first, {"at": 1.5, "avoid": "dash"}]}]
    assert volition.load(tmp_path / "saved.json") == brain == pickle.loads(pickle.dumps(brain))
    jsonschema.validate(data, json_schema())
    data["goals"]["examples"][0]["when"] = {}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, json_schema())


def test_check_reports_an_example_once_at_its_first_bad_step(load_text, tmp_path):
    brain = load_text(text_of(f"{CALM}, choose: wait", "choose: dash", "choose: open"))

    def failures(**options):
        found = check(brain, file=tmp_path / "brain.yaml", **options)
        return [each for each in found if each.code == "failed-example"]

    (finding,) = failures()
    assert (finding.where, finding.line) == ("goals.examples[0]", 14)
    assert finding.message.startswith("'Mine': in step 2, at 0 s, it should choose dash")
    assert failures(ignore="failed-example:goals.examples[0]") == []


def test_check_reports_steps_that_leave_out_an_input_once(load_text):
    brain = load_text(text_of("when: {doors: []}", "avoid: dash", "avoid: dash"))

    (finding,) = [each for each in check(brain) if each.code == "vacuous-example"]
    assert "in step 2, at 0 s, 'avoid dash' proves nothing" in finding.message


@pytest.mark.parametrize(
    ("steps", "knob", "low", "high"),
    [
        # Running, 0.4 * 1.5 * weight must beat 0.5. From a standstill, 0.55 * weight must not.
        (
            [
                "when: {fear: 5.5}, choose: wait",
                "when: {fear: 9}, choose: dash",
                "when: {fear: 4}, choose: dash",
            ],
            "dash.weight",
            0.5 / 0.6,
            0.5 / 0.55,
        ),
        (
            [f"{AFRAID}, choose: dash, then: finish", "at: 2, avoid: dash", "at: 3, choose: dash"],
            "dash.cooldown",
            2,
            3,
        ),
        ([DOORS, "at: 3, when: {fear: 10}, choose: open", "at: 4, choose: dash"], "open.hold", 3, 4),
    ],
)
def test_the_tuner_makes_steps_hold(load_text, steps, knob, low, high):
    tuning = tune(load_text(text_of(*steps)), only=knob, effort=0.3, workers=1)

    assert [(each.before, each.after, each.met) for each in tuning.outcomes] == [(0, 100, True)]
    assert low < tuning.moves[0].after <= high
