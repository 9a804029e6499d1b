"""A graph's interval holds every value that the graph takes, and is exact at a point."""

import math
import random

import pytest

from volition.compile.evaluation import Evaluation
from volition.compile.interval_graph import NodeInterval, intervals_of
from volition.formulas.bounds import UNKNOWN
from volition.formulas.graph import Graph

LEAVES = {"unit": (0.0, 1.0), "signed": (-3.0, 5.0), "positive": (0.5, 4.0), "time": UNKNOWN}
UNARY = ["neg", "exp", "log", "abs", "floor", "clamp"]
BINARY = ["add", "sub", "mul", "div", "pow", "min", "max", "lt", "le"]


def ends_of(root, box):
    """The ends of a node's interval while each leaf lies in the box, or None if it is not bounded."""
    graph = Graph()

    def of_leaf(leaf):
        return NodeInterval(*(graph.leaf((leaf.value, side), leaf.bounds) for side in (0, 1)))

    [interval] = intervals_of([root], graph, of_leaf)
    evaluation = Evaluation(lambda key: box[key[0]][key[1]])
    return None if interval is None else (evaluation(interval.low), evaluation(interval.high))


def random_node(rng, graph, depth):
    if depth == 0 or rng.random() < 0.1:
        if rng.random() < 0.3:
            return graph.constant(rng.choice([-2, 0, 0.5, 1, 2, 3, math.inf]))
        return graph.leaf(name := rng.choice(list(LEAVES)), LEAVES[name])
    op = rng.choice([*UNARY, *BINARY, "where", "where"])
    args = [random_node(rng, graph, depth - 1) for _ in range(1 if op in UNARY else 2)]
    if op == "where":
        args.insert(0, random_node(rng, graph, depth - 1) < random_node(rng, graph, 0))
    return graph.apply(op, *args)


def random_value(rng, name):
    if name == "time":
        return rng.choice([-math.inf, 0.0, rng.uniform(-9, 9), math.inf])
    return rng.choice([*LEAVES[name], 1.0, rng.uniform(*LEAVES[name]), rng.uniform(*LEAVES[name])])


@pytest.mark.parametrize("is_clamped", [False, True])
def test_every_value_in_a_box_lies_within_the_interval(is_clamped):
    rng, bounded = random.Random(0), 0
    for _ in range(1500):
        root = random_node(rng, graph := Graph(), rng.randint(1, 3))
        root = graph.clamp(root) if is_clamped else root
        values = {name: sorted(random_value(rng, name) for _ in range(4)) for name in LEAVES}
        if ends := ends_of(root, {name: (each[0], each[-1]) for name, each in values.items()}):
            bounded += 1
            for _ in range(8):
                point = {name: rng.choice(each) for name, each in values.items()}
                assert ends[0] <= Evaluation(point.get)(root) <= ends[1]
    assert bounded > 900


@pytest.mark.parametrize(
    ("formula", "low", "high", "expected"),
    [
        (lambda ops, x: (x - 1.0) ** 2.0, -1, 2, (0, 4)),
        (lambda ops, x: x**3.0, -2, 1, (-8, 1)),
        (lambda ops, x: x * -2.0, -1, 2, (-4, 2)),
        (lambda ops, x: 8.0 / (x + 5.0), -1, 3, (1, 2)),
        (lambda ops, x: ops.where(x < 2.0, x, 10.0), 0, 1, (0, 1)),
        (lambda ops, x: ops.where(x < 2.0, x, 10.0), 1, 3, (1, 10)),
        (lambda ops, x: ops.where(x <= x, x * 3.0, math.nan), 2, 2, (6, 6)),
        (lambda ops, x: ops.clamp(1.0 / x), 2, 4, (0.25, 0.5)),
        (lambda ops, x: ops.clamp(-0.5 / x), -2, -1, (0.25, 0.5)),
        (lambda ops, x: ops.clamp(1.0 / x), -1, 4, (0, 1)),
        (lambda ops, x: ops.clamp(x**0.5), 0, 0.25, (0, 0.5)),
        (lambda ops, x: ops.clamp(x**0.5), -1, 0.25, (0, 1)),
        (lambda ops, x: 1.0 / x, 2, 4, None),
        (lambda ops, x: ops.log(x), 1, 2, None),
    ],
)
def test_the_ends_of_some_formulas(formula, low, high, expected):
    graph = Graph()
    root = formula(graph, graph.leaf("x", LEAVES["signed"]))

    assert ends_of(root, {"x": (float(low), float(high))}) == expected
