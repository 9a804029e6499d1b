"""On every back end, curves give their exact ends, and a whole number on an edge falls on its side."""

import pytest
from rules.reading import read_case
from rules.test_cases import BACK_ENDS, check

PERCENTS = range(1, 100)
FUEL = {"fuel": {"range": [0, 100]}}

# Each is exactly 0 at x = 0 and exactly 1 at x = 1, by its formula in docs/curves.md.
FROM_0_TO_1 = [
    {"curve": "linear"},
    *({"curve": "power", "exponent": each} for each in (0.3, 0.5, 2, 2.5, 3, 3.7, "number")),
    *({"curve": "exponential", "steepness": each} for each in (-30, -4, -0.001, 0, 0.3, 4, 11, "number")),
    {"curve": "logit"},
    {"curve": "step"},
    {"curve": "keyframes", "points": [[0, 0], [0.3, 0.7], [1, 1]]},
    {"curve": "keyframes", "points": [[0, 0, 0, 0.3], [0.3, 0.7, 1, 1], [1, 1, 0.1, 0]]},
]
UPSIDE_DOWN = {"scale": -1, "offset": 1}


def case_of(considerations, values, **action):
    """A case with an action for each consideration. `values(i)` gives pairs of a value and a score."""
    actions = {f"a{i}": {"consider": each, **action} for i, each in enumerate(considerations)}
    steps = [
        {"when": {"fuel": value}, "among": [name], "choose": name if score else None}
        for i, name in enumerate(actions)
        for value, score in values(i)
    ]
    brain = {"inputs": FUEL, "params": {"number": {"value": 3.3, "from": "number"}}, "actions": actions}
    steps[0]["when"]["number"] = 3.3
    return read_case({"name": "edges", "brain": brain, "steps": steps})


def steps_at_each_percent(**keys):
    return [[{"input": "fuel", "curve": "step", "at": percent / 100, **keys}] for percent in PERCENTS]


def with_a_key_at_each_percent(height, other, **keys):
    points = [[[0, other], [percent / 100, height], [1, other]] for percent in PERCENTS]
    return [[{"input": "fuel", "curve": "keyframes", "points": each, **keys}] for each in points]


def inverted_pieces():
    """The inner piece inverts again, so it steps where the input itself does."""
    pieces = [[{"curve": "step", "at": percent / 100, "invert": True}] for percent in PERCENTS]
    return [[{"input": "fuel", "invert": True, "curve": "piecewise", "pieces": each}] for each in pieces]


def curves(**keys):
    return [[{"input": "fuel", **each, **keys}] for each in FROM_0_TO_1]


def sines(**keys):
    """These waves all agree at each quarter of the range."""
    waves = [{}, {"frequency": 5, "phase": -2}, {"frequency": -1, "phase": 0.5}]
    return [[{"input": "fuel", "curve": "sine", **each, **keys}] for each in waves]


def at_crossings(i):
    return [(0, 0), (50, 0), (100, 0)]


def rising(i):
    return [(PERCENTS[i], 1), (PERCENTS[i] - 1, 0)]


def falling(i):
    return [(100 - PERCENTS[i], 1), (101 - PERCENTS[i], 0)]


def own_range(i):
    return [({"value": value, "range": [0, 100]}, score) for value, score in falling(i)]


CASES = {
    "a step includes its edge": (steps_at_each_percent(), rising),
    "an inverted step includes its edge": (steps_at_each_percent(invert=True), falling),
    "so it does in a consideration's range": (steps_at_each_percent(invert=True, range=[0, 100]), falling),
    "so it does in a reading's range": (steps_at_each_percent(invert=True), own_range),
    "so it does inverted twice": (inverted_pieces(), rising),
    "a curve is 0 at 0": (curves(), lambda i: [(0, 0), (100, 1)]),
    "an inverted curve is 0 at the high end": (curves(invert=True), lambda i: [(100, 0), (0, 1)]),
    "a curve upside down is 0 at 1": (curves(**UPSIDE_DOWN), lambda i: [(100, 0), (0, 1)]),
    "a key of 0 is 0": (with_a_key_at_each_percent(0, 0.7), lambda i: [(PERCENTS[i], 0), (0, 0.7)]),
    "a key of 1 upside down is 0": (
        with_a_key_at_each_percent(1, 0.3, invert=True, **UPSIDE_DOWN),
        lambda i: [(100 - PERCENTS[i], 0), (0, 0.7)],
    ),
    "a logistic is a half at its midpoint": (
        [
            [
                {
                    "input": "fuel",
                    "curve": "logistic",
                    "midpoint": each / 100,
                    "scale": scale,
                    "offset": -scale / 2,
                }
            ]
            for each in PERCENTS
            for scale in (2, -2)
        ],
        lambda i: [(PERCENTS[i // 2], 0)],
    ),
    "a bell upside down is 0 at its center": (
        [[{"input": "fuel", "curve": "bell", "center": each / 100, **UPSIDE_DOWN}] for each in PERCENTS],
        lambda i: [(PERCENTS[i], 0)],
    ),
    "a sine is 0 at its trough": (sines(), lambda i: [(75, 0), (25, 1)]),
    "a sine upside down is 0 at its peak": (sines(**UPSIDE_DOWN), lambda i: [(25, 0), (75, 1)]),
    "a sine is not above a half at its crossings": (sines(offset=-0.5), at_crossings),
    "a sine is not below a half at its crossings": (sines(scale=-1, offset=0.5), at_crossings),
}


def full_marks_case(combine):
    """Each action has its rank only from a score of exactly 1, and else loses to the heavier rival."""
    actions = {
        f"n{count}": {
            "consider": [{"input": "fuel"}] * count,
            "combine": combine,
            "rank": 1,
            "rank_from": 1,
        }
        for count in range(1, 13)
    }
    steps = [{"when": {"fuel": 100}, "among": [name, "rival"], "choose": name} for name in actions]
    brain = {"inputs": FUEL, "actions": {**actions, "rival": {"weight": 2}}}
    return read_case({"name": combine, "brain": brain, "steps": steps})


@pytest.fixture(scope="module")
def cases():
    combiners = ("product", "mean", "min", "max", "geometric", "compensated")
    found = {name: case_of(*each) for name, each in CASES.items()}
    return found | {each: full_marks_case(each) for each in combiners}


@pytest.fixture(scope="module", params=BACK_ENDS)
def back_end(request, cases, tmp_path_factory):
    return BACK_ENDS[request.param](list(cases.values()), tmp_path_factory.mktemp(request.param))


@pytest.mark.parametrize("name", CASES)
def test_edge(back_end, cases, name):
    check(back_end, cases[name])


@pytest.mark.parametrize("combine", ["product", "mean", "min", "max", "geometric", "compensated"])
def test_considerations_that_are_all_1_combine_to_exactly_1(back_end, cases, combine):
    check(back_end, cases[combine])
