"""Run each case in cases/*.yaml on every back end that can express it.

A case states one rule of docs/rules.md, inputs.md or memory.md. Its expected values come from those pages.

    - name: a cooldown is over at its end exactly
      brain: {actions: {dash: {cooldown: 5}, walk: {weight: 0.5}}}
      steps:
        - {at: 0, choose: dash, then: finish}
        - {at: 4.9, choose: walk}
        - {at: 5, choose: dash}

`brain` is written as in a brain file, with one addition: an action under `dials` scores a new input of its
own name, so `when: {eat: 0.5}` gives `eat` the score 0.5. Some action must read each input. A case may also
have `seed` and `strict`. Its steps are played on one mind, and `at` is a step's game time.

A step with `choose` makes a decision:

    when        Values for the context. Each key keeps its value until a later step gives another.
                A `Reading` is {value: 30, range: [20, 60]}. A target is a mapping with an `id`, or a bare id.
    without     Keys to take out of the context.
    among, budget, inertia, select, top
                The arguments of `decide`, for this step alone.
    choose, target, timed_out
                The expected choice. They are always compared; the last two default to null and false.
    score, changed, row
                Compared when given. `row` is the target's place in its list.
    then        `finish` or `fail`, to end the action at once.

The other steps are:

    {do: finish}                  Finishes the running action. `fail` fails it, and `leave` leaves the team.
    {forget: melee}               Forgets an action or a tag, or all with `null`.
    {force: hit, target: orc}     Forces an action.
    {set: {panic: 0.5}}           Sets the mind's own params. `null` deletes one.
    {swap: BRAIN}                 Assigns another brain.
    {restore: BRAIN}              Saves the mind, and restores that into a new mind of this brain.

Any step may also say what is expected after it: `running` (the running action), `draws` (the count so far)
and `params` (all of them, as the mind gives them), and `cooldown_left` (by action, at the step's time).

A step with `mind: NAME` is played on another mind of the case's brain. All are in one team.

A number that lies exactly on a cut must be one that float32 holds, such as 0.75.

A case is not collected for a back end whose `cannot_express` names one of the case's features, which
features.py finds. To add a back end, write a class like those in back_ends/, and list it in `BACK_ENDS`.
"""

import functools

import pytest
from rules.back_ends.c import Aarch64, Clang, Gcc, Mingw, WebAssembly
from rules.back_ends.crowds import Float32Crowd, Float64Crowd
from rules.back_ends.csharp import CSharp
from rules.back_ends.minds import Decide, Explain, Native
from rules.features import features_of
from rules.reading import load_cases, read_case
from support import lacking

BACK_ENDS = {
    "reference": Explain,
    "mind": Decide,
    "native": Native,
    "crowd64": Float64Crowd,
    "crowd32": Float32Crowd,
    "csharp": CSharp,
    "c-gcc": Gcc,
    "c-clang": Clang,
    "c-aarch64": Aarch64,
    "c-mingw": Mingw,
    "c-wasm": WebAssembly,
}
CASES = load_cases()


def cases_for(name):
    """Return the cases that the back end of this name can express."""
    return [case for case in CASES if not features_of(case) & BACK_ENDS[name].cannot_express]


def check(back_end, case):
    """Play a case, and compare each answer with what its step expects."""
    for call, answer in zip(case.calls, back_end.play(case), strict=True):
        expected = dict(call.expected)
        if "score" in expected:
            expected["score"] = pytest.approx(expected["score"], rel=back_end.tolerance, abs=0)
        assert {key: answer[key] for key in expected} == expected, f"step {call.step} of {case.name!r}"


@pytest.fixture(scope="module")
def back_end_named(tmp_path_factory):
    """Builds each back end once. It is given all its cases, so that it can compile them together."""

    @functools.cache
    def built_or_skipped(name):
        try:
            return BACK_ENDS[name](cases_for(name), tmp_path_factory.mktemp(name))
        except (pytest.skip.Exception, pytest.fail.Exception) as lack:  # Or each case would build it again.
            return lack.msg

    def named(name):
        result = built_or_skipped(name)
        return lacking(result) if isinstance(result, str) else result

    return named


@pytest.mark.parametrize(
    ("name", "case"),
    [pytest.param(name, case, id=f"{name}: {case.name}") for name in BACK_ENDS for case in cases_for(name)],
)
def test_rule(back_end_named, name, case):
    check(back_end_named(name), case)


@pytest.mark.parametrize("name", BACK_ENDS)
def test_a_back_end_runs_nine_cases_in_ten(name):
    without_budget = [case for case in CASES if "budget" not in features_of(case)]  # A crowd takes none.

    assert len(cases_for(name)) >= 0.9 * len(without_budget)


def test_no_two_cases_have_one_name():
    assert len({case.name for case in CASES}) == len(CASES)


@pytest.mark.parametrize("name", BACK_ENDS)
def test_each_wrong_expectation_fails(name, tmp_path):
    brain = {"params": {"w": 1}, "dials": {"hit": {"targets": "foes", "weight": "w"}}}
    step = {"when": {"foes": [{"id": "orc", "hit": 0.5}]}, "choose": "hit", "target": "orc"}
    mistakes = [
        {"choose": None},
        {"target": "elf"},
        {"row": 1},
        {"score": 0.501},
        {"changed": False},
        {"timed_out": True},
        {"running": None},
        {"draws": 1},
        {"params": {"w": 2}},
    ]
    right = read_case({"name": "right", "brain": brain, "steps": [step]})
    wrong = [read_case({"name": "wrong", "brain": brain, "steps": [step | each]}) for each in mistakes]
    back_end = BACK_ENDS[name]([right, *wrong], tmp_path)

    check(back_end, right)
    for case in wrong:
        with pytest.raises(AssertionError, match="step 1 of 'wrong'"):
            check(back_end, case)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"choose": "a", "chnged": True}, "unknown keys"),
        ({"choose": "a", "then": "rest"}, "unknown ending"),
        ({"when": {}}, "exactly one of"),
        ({"force": "a"}, "expects nothing"),
    ],
)
def test_a_case_with_a_slip_is_refused(step, message):
    with pytest.raises(ValueError, match=message):
        read_case({"name": "slip", "brain": {"actions": {"a": {}}}, "steps": [step]})
