"""The text of formula inputs: its arithmetic against Python's, and its faults."""

import math
import random

import pytest

from volition import Action, Brain, Consider, DefinitionError, Input, limits
from volition.formulas.expressions import FormulaError, compute_formula, parse_formula, with_names_replaced
from volition.formulas.graph import Graph

VALUES = {"a": 3.0, "b": -0.5, "größe": 7.0}
PYTHONS = {"min": min, "max": max, "abs": abs, "sqrt": math.sqrt, "hypot": math.hypot}


def computed(text):
    graph = Graph()
    return compute_formula(graph, text, lambda name: graph.constant(VALUES.get(name, 1.0))).value


def random_formula(rng, depth=0):
    """Return text that Python reads too, with few brackets, so that precedence matters."""
    roll = rng.random()
    if depth > 4 or roll < 0.25:
        return rng.choice([*VALUES, "2.0", ".5", "1e1", "0.0", "3."])
    a, b = random_formula(rng, depth + 1), random_formula(rng, depth + 1)
    if roll < 0.7:
        return f"{a}{rng.choice(['+', ' - ', '*', ' / ', ' ** '])}{b}"
    return rng.choice([f"-{a}", f"+{a}", f"({a})", f"min({a}, {b})", f"max({a},{b},a)", f"abs({a})",
                       f"sqrt({a})", f"hypot({a}, {b})"])  # fmt: skip


def test_a_formula_gives_what_python_gives():
    rng, compared = random.Random(1), 0
    for _ in range(3000):
        text = random_formula(rng)
        try:
            expected = eval(text, {"__builtins__": {}, **PYTHONS, **VALUES})
        except (ArithmeticError, ValueError, TypeError):
            continue
        if isinstance(expected, float) and abs(expected) < 1e100 and not math.isnan(computed(text)):
            assert computed(text) == pytest.approx(expected, rel=1e-9, abs=1e-9), text
            compared += 1
    assert compared > 2000


def test_any_text_is_a_formula_or_gets_a_formula_error():
    rng, accepted = random.Random(2), 0
    pieces = [
        *"+-*/(),.^<=[]'\"\\ \n\x00$_e²٣😀",
        "**",
        "a",
        "1",
        "1e999",
        "min(",
        "sqrt(",
        "$since.a",
        "lambda",
    ]
    for _ in range(30_000):
        if rng.random() < 0.5:
            text = "".join(rng.choices(pieces, k=rng.randint(0, 12)))
        else:
            whole = random_formula(rng)
            at = rng.randint(0, len(whole))
            text = whole[:at] + rng.choice(["", *pieces]) + whole[at + rng.randint(0, 2) :]
        try:
            assert isinstance(computed(text), float)
            accepted += 1
        except FormulaError as error:
            assert str(error).endswith((".", "?"))
    assert 1000 < accepted < 20_000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sqr(a)", "no function named 'sqr'. Did you mean 'sqrt'?"),
        ("__import__('os').system('x')", "no function named '__import__'"),
        ("a if b else 0", "expected an operator at character 3, not 'if'"),
        ("[a for a in b]", "at character 1, not '['"),
        ("a ^ 2", "Write ** for a power"),
        ("a // 2", "not '//'"),
        ("a > 2", "write a precondition"),
        ("a * 0,5", "Decimals take a point"),
        ("(a + 1", "the '(' at character 1 is never closed"),
        ("a +", "ends where a number"),
        ("min(a)", "declare an input with min_of"),
        ("abs(a, b)", "abs takes one number, not 2"),
        ("1e999", "too large"),
        ("(" * 33 + "a" + ")" * 33, "at most 32 deep"),
        ("-" * 1999 + "a", "at most 32 deep"),
        ("a" + "+a" * 1000, "at most 2,000 characters"),
    ],
)
def test_a_fault_names_its_cause(text, message):
    with pytest.raises(FormulaError) as caught:
        parse_formula(text)
    assert message in str(caught.value)


def test_renaming_leaves_functions_and_layout_alone():
    assert with_names_replaced("min (min,1e3)  *a", str.upper) == "min (MIN,1e3)  *A"


def chain(formula, length):
    inputs = {"f0": Input()} | {f"f{i + 1}": Input(formula=formula.format(f"f{i}")) for i in range(length)}
    return Brain(inputs=inputs, actions={"go": Action(Consider(f"f{length}"))})


@pytest.mark.parametrize(
    "formula",
    [
        "min(1, 0 + 1 * " * 32 + "{}" + ")" * 32,
        " + ".join(["{0}"] * 256) + " - 255 * {0}",
        "max(0" + ", {0}" * 300 + ")",
    ],
    ids=["deep", "long", "wide"],
)
def test_formulas_at_every_limit_at_once_decide(formula):
    mind = chain(formula, limits.INPUT_CHAIN).mind()

    assert mind.decide({"f0": 0.5}).score == mind.explain({"f0": 0.5}).choice.score == 0.5


@pytest.mark.parametrize("order", [1, -1])
def test_a_longer_chain_is_refused_in_either_order(order):
    inputs = {"f0": Input()} | {f"f{i + 1}": Input(formula=f"f{i}") for i in range(3000)}

    with pytest.raises(DefinitionError, match="at most 16 deep"):
        Brain(inputs=dict(list(inputs.items())[::order]))
