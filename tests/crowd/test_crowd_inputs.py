"""A crowd's columns for names, counts, aggregates and formulas. The rule cases have what these mean."""

import enum
import itertools
import math
import pickle

import numpy as np
import pytest

from volition import Action, Brain, Consider, Crowd, Input, InputError, Reading, Require

NAN, INF = math.nan, math.inf
REALS = pytest.mark.parametrize("real", [np.float32, np.float64])
SENTRY = Brain(
    inputs={
        "stance": Input(one_of=["standing", "prone"]),
        "kind": Input(one_of=["grunt", "medic", "tank"], of="foes"),
        "seen": Input(0, 4, count_of="foes"),
    },
    actions={"watch": Action(Consider("seen"), Consider("stance", scores={"standing": 1, "prone": 0.5}))},
)


@pytest.mark.parametrize(
    "kinds",
    [
        [[0, -1, 2], [-1, -1, -1]],
        np.array([[0, NAN, 2], [-1, NAN, NAN]]),
        np.ma.masked_equal(np.array([[0, 9, 2], [9, 9, 9]], np.uint8), 9),
    ],
)
def test_a_cell_whose_only_input_has_no_name_is_not_counted(kinds):
    crowd, columns = Crowd(SENTRY, 2), {"stance": [1, 0], "kind": kinds}

    assert crowd.decide(columns).score.tolist() == [2 / 4 * 0.5, 0]
    assert crowd.context(0, columns) == {
        "stance": "prone",
        "foes": [{"$column": 0, "id": 0, "kind": "grunt"}, {"$column": 2, "id": 2, "kind": "tank"}],
    }


def test_a_count_leaves_out_negative_ids_and_needs_no_input_of_its_list():
    brain = Brain(inputs={"seen": Input(0, 4, count_of="foes")}, actions={"a": Action(Consider("seen"))})

    assert Crowd(brain, 2).decide({"foes.id": [[4, -1, 6], [-1, -1, 0]]}).score.tolist() == [0.5, 0.25]


def test_an_int_enum_is_an_index():
    stance = enum.IntEnum("Stance", {"STANDING": 0, "PRONE": 1})

    assert Crowd(SENTRY, 1).decide({"stance": stance.PRONE, "kind": [[0]]}).score.tolist() == [0.125]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"stance": [0, 2]},
            r"'stance' has 2 at \[1\]. Give indices: 0 for 'standing', 1 for 'prone', or -1",
        ),
        ({"stance": -2}, "'stance' has -2. Give"),
        ({"stance": [0.5, 0]}, r"has 0.5 at \[0\]"),
        ({"stance": [0, -0.5]}, r"has -0.5 at \[1\]"),
        ({"stance": [0, INF]}, "has inf"),
        ({"stance": np.array([0, -1]).astype(np.uint8)}, "has 255"),
        ({"kind": [[0, 1], [3, 1]]}, r"'kind' has 3 at \[1, 0\]"),
        ({"stance": "prone"}, "'stance' must hold indices: 0 for 'standing'"),
        ({"stance": np.array(["prone", "prone"])}, "must hold indices"),
        ({"kind": [("tank",)]}, "must hold indices"),
        ({"stance": Reading(0, 0, 1)}, "must hold indices"),
    ],
)
def test_what_is_no_index_of_a_name_is_refused_and_changes_nothing(change, message):
    crowd = Crowd(SENTRY, 2)
    before = pickle.dumps(crowd.state())

    with pytest.raises(InputError, match=message):
        crowd.decide({"stance": 0, "kind": [[0]]} | change, now=1)
    assert pickle.dumps(crowd.state()) == before


@REALS
def test_aggregates_of_many_agents_on_two_threads_equal_numpys(real, monkeypatch):
    monkeypatch.setattr("volition.backends.llvm.launcher._WORK_A_THREAD", 1)
    keys = {"min_of": np.nanmin, "max_of": np.nanmax, "mean_of": np.nanmean, "sum_of": np.nansum}
    inputs = {key: Input(0, 1000, **{key: "size"}) for key in keys}
    brain = Brain(inputs={"size": Input(of="foes"), **inputs}, actions={k: Action(Consider(k)) for k in keys})
    sizes = np.random.default_rng(1).integers(1, 100, (5001, 7)).astype(real)
    sizes[:, 1:][sizes[:, 1:] > 60] = NAN

    for key, function in keys.items():
        scores = Crowd(brain, len(sizes), threads=2).decide({"size": sizes}, among=[key]).score

        assert scores == pytest.approx(function(sizes, axis=1) / 1000, rel=1e-6)


def brain_of_formula(text):
    """Its actions tell whether the formula equals the input `wanted`, is another number, or is missing."""
    inputs = {name: Input() for name in ("a", "b", "wanted")}
    inputs |= {"error": Input(formula=f"{text} - wanted")}
    actions = {
        "equal": Action(requires=Require("error", is_=0)),
        "other": Action(requires=Require(not_=Require("error", is_=0))),
        "missing": Action(weight=0.5),
    }
    return Brain(inputs=inputs, actions=actions)


@REALS
@pytest.mark.parametrize(
    ("text", "a", "b", "wanted"),
    [
        ("sqrt(a)", np.arange(1000) ** 2, 0, np.arange(1000)),
        ("hypot(a, b)", np.arange(-99, 99) * 3, np.arange(-99, 99) * 4, abs(np.arange(-99, 99)) * 5),
        ("a ** -2", [0.5, -2, 8], 0, [4, 0.25, 1 / 64]),
    ],
)
def test_roots_and_whole_powers_are_exact(real, text, a, b, wanted):
    columns = {"a": np.array(a, real), "b": np.array(b, real), "wanted": np.array(wanted, real)}

    assert set(Crowd(brain_of_formula(text), len(a)).decide(columns).action) == {0}


@REALS
@pytest.mark.parametrize("text", ["a ** b", "sqrt(a) + b", "a ** -1 * b", "a ** 0 / b", "max(a - b, 0)"])
def test_a_formula_is_missing_where_a_minds_is(real, text):
    pairs = list(itertools.product([NAN, -INF, -2, -1, -0.5, -0.0, 0, 0.5, 1, 3, INF], repeat=2))
    limited = Input(-10, 10, formula=f"max(min({text}, 9), -9)")  # So that an infinity's sign shows.
    brain = Brain(inputs={"a": Input(), "b": Input(), "f": limited}, actions={"go": Action(Consider("f"))})
    a, b = np.array(pairs, real).T

    scores = Crowd(brain, len(pairs)).decide({"a": a, "b": b}).score

    wanted = {(str(a), str(b)): brain.mind().explain({"a": a, "b": b}).choice.score for a, b in pairs}
    assert dict(zip([(str(a), str(b)) for a, b in pairs], scores, strict=True)) == pytest.approx(
        wanted, abs=1e-5
    )


def test_each_agent_gets_the_data_of_its_action():
    actions = {"hit": Action(Consider("x"), data=[1, 2]), "wait": Action(Consider("y"))}
    brain, columns = (
        Brain(inputs={"x": Input(), "y": Input()}, actions=actions),
        {"x": [1, 0, 0], "y": [0, 1, 0]},
    )

    choices = Crowd(brain, 3).decide(columns)

    assert choices.data.tolist() == [[1, 2], None, None] == pickle.loads(pickle.dumps(choices)).data.tolist()
    assert len(choices) == 4 and repr(choices).startswith("Choices(")
    assert Crowd(brain.with_action("hit", Action()), 3).decide(columns).data.tolist() == [None] * 3
