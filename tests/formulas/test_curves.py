"""Curves against values worked out by hand or with exact arithmetic, on both evaluators."""

import dataclasses
import math
import random
import sys

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Ramp, ReferenceMind

from volition import Action, Brain, Consider, DefinitionError, Group, Input, Mind, curves
from volition.files.read.read_brain import curves_by_name
from volition.formulas.curve import apply_curve
from volition.formulas.graph import Graph, bounds_over
from volition.formulas.random_draws import draw, splitmix64

JUMP = curves.Keyframes([(0.2, 0.1), (0.5, 0.4), (0.5, 0.9), (0.8, 0.6)])
STAIRS = curves.Piecewise().then(curves.Constant(0.1), until=0.6).then(curves.Linear(scale=2, offset=-1.2))

VALUES = [
    (curves.Linear(), {0: 0, 0.3: 0.3, 1: 1}),
    (curves.Linear(scale=-2, offset=1.5), {0: 1, 0.5: 0.5, 1: 0}),
    (curves.Constant(0.3), {0: 0.3, 1: 0.3}),
    (curves.Power(), {0: 0, 0.5: 0.25, 1: 1}),
    (curves.Power(0.5, shift=0.5), {0.25: 0, 0.75: 0.5}),
    (curves.Power(2, shift=0.5), {0: 0.25}),
    (curves.Power(3, shift=0.5, offset=0.5), {0: 0.375, 1: 0.625}),
    (curves.Power(5000, shift=-9, scale=0, offset=0.5), {1: 0.5}),
    (curves.Logistic(), {0.5: 0.5, 0.5 + math.log(3) / 10: 0.75}),
    (curves.Logistic(steepness=10_000), {0: 0, 0.49: 0, 0.5: 0.5, 1: 1}),
    (curves.Logit(), {0: 0, 0.5: 0.5, math.e / (1 + math.e): 0.6, 1: 1}),
    (curves.Logit(level=1, steepness=1, scale=0.5), {0: 0, 0.9: 0.5, 1: 0.5}),
    (curves.Exponential(math.log(9)), {0: 0, 0.5: 0.25, 1: 1}),
    (curves.Exponential(-math.log(9)), {0.5: 0.75}),
    (curves.Exponential(0), {0.3: 0.3}),
    (curves.Exponential(10_000), {0: 0, 0.9: 0, 1: 1}),
    (curves.Exponential(-10_000), {0: 0, 0.1: 1}),
    (curves.Bell(), {0.5: 1, 0.35: 0.6065306597126334, 0.8: 0.1353352832366127}),
    (curves.Sine(), {0: 0.5, 1 / 12: 0.75, 0.25: 1, 7 / 12: 0.25, 0.75: 0}),
    (curves.Sine(-2, phase=0.25), {0: 1, 1 / 12: 0.75, 0.25: 0, 1: 1}),
    (curves.Step(), {0.499: 0, 0.5: 1}),
    (JUMP, {0: 0.1, 0.35: 0.25, 0.5 - 1e-13: 0.4, 0.5: 0.9, 0.65: 0.75, 1: 0.6}),
    (curves.Keyframes([(0.5, 0.7)]), {0: 0.7, 1: 0.7}),
    (curves.Keyframes([(0, 0, 0, 0), (1, 1, 0, 0)]), {0.25: 0.15625, 0.5: 0.5}),  # 3x² - 2x³
    (curves.Keyframes([(0, 0, 9, 2), (1, 1, 0, 9)]), {0.25: 0.4375}),  # 2x - x²; the outer slopes are unused.
    (curves.Keyframes([(0, 0, 0, 0), (0.5, 0.25, 1, 1), (1, 1, 2, 2)]), {0.25: 0.0625, 0.75: 0.5625}),  # x²
    (STAIRS, {0.59: 0.1, 0.6: 0, 0.85: 0.5}),
    (dataclasses.replace(STAIRS, scale=-1, offset=1), {0: 0.9}),
    (Ramp(0.5, scale=0.5), {0.25: 0, 0.75: 0.25}),
]


def score(mind_of, *parts, context, params=(), **rules):
    brain = Brain(
        inputs=dict.fromkeys(context, Input()), params=dict(params), actions={"a": Action(*parts, **rules)}
    )
    return mind_of(brain).decide(context).score


@pytest.mark.parametrize(("curve", "values"), VALUES, ids=lambda each: getattr(each, "name", ""))
def test_a_curve_gives_the_values_worked_out_by_hand(mind_of, curve, values):
    names = {key: key for key in curve.parameters()}
    by_params = Consider("x", dataclasses.replace(curve, **names))
    for x, y in values.items():
        assert curve(x) == pytest.approx(y, abs=1e-12)
        assert score(mind_of, Consider("x", curve), context={"x": x}) == pytest.approx(y, abs=1e-12)
        params = {key: getattr(curve, key) for key in names}
        assert score(mind_of, by_params, context={"x": x}, params=params) == pytest.approx(y, abs=1e-12)


def test_the_table_covers_every_curve():
    assert {curve.name for curve, _ in VALUES} - {"ramp"} == set(curves_by_name())
    assert len(curves_by_name()) == 11


@given(st.floats(0, 1), st.floats(-700, 700) | st.floats(-0.02, 0.02))
def test_exponential_keeps_its_digits_at_every_steepness(x, k):
    with mpmath.workdps(50):
        exact = mpmath.expm1(mpmath.mpf(k) * x) / mpmath.expm1(k) if k else x

    assert curves.Exponential(k)(x) == pytest.approx(float(exact), abs=1e-11)


@pytest.mark.parametrize(("frequency", "phase"), [(1, 0), (-1, 0), (8, -4), (1024, 0)])
def test_sine_is_right_to_the_last_digits(frequency, phase):
    rng, sine = random.Random(0), curves.Sine(frequency, phase)
    for x in (rng.random() for _ in range(1000)):
        with mpmath.workdps(50):
            exact = (1 + mpmath.sinpi(2 * (mpmath.mpf(x) * frequency + phase))) / 2

            assert abs(sine(x) - exact) < 5e-16


@pytest.mark.parametrize("width", [1e-2, 1e-5, 1e-9])
def test_the_bounds_of_sine_narrow_with_the_range_of_x(width):
    graph, sine = Graph(), curves.Sine(2, phase=-1)
    root = apply_curve(sine, graph, graph.leaf("x", (0, 1)), graph.constant)
    for middle in (i / 64 for i in range(1, 64)):  # Peaks, troughs and crossings are among them.
        ends = (middle - width / 2, middle + width / 2)
        low, high = bounds_over(root.nodes(), {"x": ends})[root.index]

        assert all(low <= sine(x) <= high for x in (middle, *ends))
        assert high - low < 1.1 * 2 * math.pi * width  # Its steepest slope is 2 pi.


HUGE = sys.float_info.max
anything = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from(
    [0, 1, 1e4, -1e4, HUGE, -HUGE, 5e-324]
)


@pytest.mark.parametrize("kind", [each for name, each in curves_by_name().items() if name != "piecewise"])
@given(data=st.data(), x=st.floats(0, 1) | st.sampled_from([0, 1]))
def test_no_legal_number_makes_a_curve_raise_or_give_nan(kind, data, x):
    numbers = {key: max(data.draw(anything), each.legal[0]) for key, each in kind.parameters().items()}
    drawn = {"points": sorted(data.draw(st.lists(st.tuples(*[anything] * 4), min_size=1, max_size=3)))}
    extra = drawn if kind is curves.Keyframes else {}
    fixed, by_params = kind(**numbers, **extra), kind(**{key: key for key in numbers}, **extra)

    assert 0 <= (y := fixed(x)) <= 1
    for mind_of in (Mind, ReferenceMind):
        for curve in (fixed, by_params):
            assert score(mind_of, Consider("x", curve), context={"x": x}, params=numbers) == pytest.approx(
                y, rel=1e-12
            )


@pytest.mark.parametrize("kind", [curves.Logistic, curves.Logit])
@pytest.mark.parametrize("points", [[(0.2, 0.1), (0.7, 0.95)], [(0.9, 0.3), (0.4, 0.8)]])
def test_a_curve_made_from_two_points_passes_through_them(kind, points):
    assert [kind.through(*points)(x) for x, _ in points] == pytest.approx([y for _, y in points])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: curves.Logistic.through((0.2, 0), (0.8, 0.9)), "y cannot be exactly 0 or 1"),
        (lambda: curves.Logit.through((0.2, 0.1), (1, 0.9)), "x cannot be exactly 0 or 1"),
        (lambda: curves.Logistic.through((0.2, 0.3), (0.2, 0.9)), "must differ"),
        (lambda: curves.Logistic.through((20, 0.3), (80, 0.9)), "not in game units"),
        (lambda: curves.Power(exponent=0), "exponent: must be above 0"),
        (lambda: curves.Bell(center=math.nan), "center: must be a finite number"),
        (lambda: curves.Keyframes([(0.5, 0), (0.4, 1)]), "Sort the points"),
        (lambda: curves.Keyframes([(0, 0), (1, 1, 0, 0)]), r"points\[1\]: must be \[x, y\]"),
        (lambda: curves.Keyframes([]), "at least one point"),
        (
            lambda: curves.Piecewise().then(Consider(), until=0.5).then(Consider(), until=0.5),
            "above the last",
        ),
        (lambda: STAIRS.then(Consider()), "only the last piece"),
        (lambda: Ramp(start=1), "at most 0.99"),
    ],
)
def test_an_illegal_curve_is_refused(make, message):
    with pytest.raises(DefinitionError, match=message):
        make()


def test_a_piece_takes_the_parents_x_unless_it_has_its_own_input(mind_of):
    curve = curves.Piecewise().then(Group(Consider(invert=True)), until=0.5).then(Consider("y"))
    part = Consider("x", curve, invert=True)

    assert score(mind_of, part, context={"x": 0.75, "y": 0.1}) == 0.75
    assert score(mind_of, part, context={"x": 0.25, "y": 0.1}) == 0.1


class TestUsersCurves:
    def test_plain_fields_and_an_explicit_dataclass_work(self):
        @dataclasses.dataclass(frozen=True)
        class SmoothBump(curves.Curve):
            height: float = 0.5

            def formula(self, ops, x, height):
                return height * 4 * x * (1 - x)

        assert (SmoothBump.name, SmoothBump(offset=0.25)(0.5)) == ("smooth_bump", 0.75)

    def test_division_by_zero_and_odd_powers_do_not_raise(self, mind_of):
        class Wild(curves.Curve):
            def formula(self, ops, x):
                return ops.where(x < 0.5, 0.1 / x, (x - 0.75) ** 0.5)

        scores = [score(mind_of, Consider("x", Wild()), context={"x": x}) for x in (0, 0.2, 0.6, 1)]

        assert scores == [1, 0.5, 0, 0.5]

    @pytest.mark.parametrize(
        ("formula", "message"),
        [
            (lambda self, ops, x: 1 if x > 0.5 else 0, "cannot branch"),
            (lambda self, ops, x: math.exp(x), "ops.exp"),
            (lambda self, x: x, r"formula\(self, ops, x\)"),
        ],
    )
    def test_a_formula_that_cannot_be_traced_is_refused_when_made(self, formula, message):
        with pytest.raises(DefinitionError, match=message):
            type("Bad", (curves.Curve,), {"formula": formula, "__module__": __name__})()


@pytest.mark.parametrize(
    ("combine", "expected"),
    [
        ("product", 0.16),
        ("mean", 0.5),
        ("min", 0.2),
        ("max", 0.8),
        ("sum", 1),
        ("geometric", 0.4),
        ("compensated", 0.28 * 0.88),
    ],
)
def test_a_combiner_gives_the_value_worked_out_by_hand(mind_of, combine, expected):
    parts, context = (Consider("a"), Consider("b")), {"a": 0.2, "b": 0.8}

    assert score(mind_of, *parts, context=context, combine=combine, weight=3) == pytest.approx(3 * expected)
    assert score(mind_of, Group(*parts, combine=combine), context=context) == pytest.approx(expected)
    assert score(mind_of, context={}, combine=combine) == 1


@pytest.mark.parametrize(("combine", "expected"), [("product", 0.75), ("compensated", 0.625)])
def test_a_sum_is_not_clamped_except_by_compensated(mind_of, combine, expected):
    parts = Consider("a"), Group(*[Consider("a")] * 3, combine="sum")

    assert score(mind_of, *parts, context={"a": 0.5}, combine=combine) == expected


def test_a_long_geometric_mean_does_not_underflow(mind_of):
    assert score(mind_of, *[Consider("a")] * 200, context={"a": 0.001}, combine="geometric") == pytest.approx(
        0.001
    )


def test_the_generator_gives_the_published_output_of_splitmix64():
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431]

    assert [splitmix64(1234567, i) for i in range(4)] == expected


def test_neighbouring_seeds_and_draws_are_unrelated():
    for pairs in (
        [(draw(s, 0), draw(s + 1, 0)) for s in range(4000)],
        [(draw(s, 1), draw(s + 1, 0)) for s in range(4000)],
    ):
        covariance = sum((a - 0.5) * (b - 0.5) for a, b in pairs) / len(pairs)

        assert abs(covariance * 12) < 4 / math.sqrt(4000)
