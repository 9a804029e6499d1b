"""Generated brains, contexts and calls for the conformance tests.

Numbers come often from a coarse grid, so that ties and exact cuts are common rather than rare.
"""

import math

from hypothesis import strategies as st
from support import Ramp

from volition import Action, Brain, Consider, Group, Input, Param, Reading, Require, curves

COMBINERS = ["product", "mean", "min", "max", "sum", "geometric", "compensated"]
INPUTS = {
    "a": Input(),
    "b": Input(-10, 30, from_="deep.b"),
    "c": Input(0, 100),
    "near": Input(0, 4, of="foes"),
    "size": Input(of=("foes", "loot")),
}
PARAMS = {"p": Param(0.5, (0.25, 0.75)), "q": Param(0.5, (0.05, 0.9), from_="mood")}

grid = st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0])
unit = grid | st.floats(0, 1)
param = st.sampled_from(list(PARAMS))


def number(low, high):
    return st.floats(low, high) | param


def calm(context):
    return context.get("calm")


def threat(context, target):
    return target.get("threat")


@st.composite
def keyframes(draw):
    xs = sorted(draw(st.lists(unit, min_size=1, max_size=6)))
    slopes = st.tuples(st.floats(-5, 5), st.floats(-5, 5)) if draw(st.booleans()) else st.just(())
    return {"points": [(x, draw(st.floats(-0.2, 1.2)), *draw(slopes)) for x in xs]}


SHAPES = {
    curves.Linear: st.just({}),
    curves.Constant: st.fixed_dictionaries({"value": unit | param}),
    curves.Power: st.fixed_dictionaries(
        {"exponent": st.sampled_from([1, 2, 3]) | number(0.1, 6)}, optional={"shift": number(-1, 1)}
    ),
    curves.Logistic: st.fixed_dictionaries(
        {"midpoint": number(-1, 2), "steepness": number(-50, 50) | st.just(1e4)}
    ),
    curves.Logit: st.fixed_dictionaries({"level": number(-1, 2), "steepness": number(0.1, 30)}),
    curves.Exponential: st.fixed_dictionaries(
        {"steepness": number(-20, 20) | st.sampled_from([0, 0.005, 1e4])}
    ),
    curves.Bell: st.fixed_dictionaries({"center": number(0, 1), "width": number(0.01, 2)}),
    curves.Sine: st.fixed_dictionaries({"frequency": number(-4, 4), "phase": grid | number(-1, 1)}),
    curves.Step: st.fixed_dictionaries({"at": unit | param}),
    curves.Keyframes: keyframes(),
    Ramp: st.fixed_dictionaries({"start": number(0, 0.9)}),
}
stretch = st.just({}) | st.fixed_dictionaries({}, optional={"scale": number(-2, 2), "offset": number(-1, 1)})
shapes = st.sampled_from([curves.Linear] * 4 + list(SHAPES))


@st.composite
def considerations(draw, names, functions, depth=0, in_piece=False):
    kind = draw(st.sampled_from(["curve"] * 6 + ["function"] + ["group", "pieces"] * (depth < 2)))
    if kind == "function" and functions:
        return draw(st.sampled_from(functions))
    if kind == "group":
        parts = draw(st.lists(considerations(names, functions, depth + 1, in_piece), max_size=3))
        return Group(*parts, combine=draw(st.sampled_from(COMBINERS)))
    if kind == "pieces":
        curve = curves.Piecewise(**draw(stretch))
        for until in [*sorted(draw(st.sets(unit, max_size=3))), None]:
            curve = curve.then(draw(considerations(names, functions, depth + 1, True)), until=until)
    else:
        shape = draw(shapes)
        curve = shape(**draw(SHAPES[shape]), **draw(stretch))
    name = draw(st.sampled_from(names + [None] * 3 * (in_piece or not curve.needs_input)))
    own_range = draw(st.sampled_from([None, None, None, (0, 2), (-5, 50)])) if name else None
    return Consider(name, curve, invert=draw(st.booleans()), range=own_range)


@st.composite
def actions(draw, with_functions):
    targets = draw(st.sampled_from([None, None, "foes", "loot"]))
    names = [name for name, each in INPUTS.items() if not each.lists or targets in each.lists]
    functions = [calm, *[threat] * bool(targets)] if with_functions else []
    limits = st.sampled_from([{}, {"above": 0.25}, {"below": 3}, {"above": 0, "below": 50}])
    require = st.builds(lambda name, limit: Require(name, **limit), st.sampled_from(names), limits)
    rules = {
        "combine": st.sampled_from(COMBINERS),
        "weight": unit | number(0, 3),
        "requires": st.lists(require, max_size=2),
        "rank": st.integers(0, 2),
        "rank_from": unit | param,
        "inertia": unit | number(-1, 2),
        "linger": st.booleans(),
        "hold": st.sampled_from([1, 2.5, "until_finished", "p"]),
        "cooldown": st.sampled_from([1, 3, "q"]),
    }
    parts = draw(st.lists(considerations(names, functions), max_size=4))
    return Action(*parts, targets=targets, **draw(st.fixed_dictionaries({}, optional=rules)))


@st.composite
def brains(draw, with_functions=True):
    made = draw(st.lists(actions(with_functions), min_size=1, max_size=5))
    made += made[: draw(st.integers(0, 1))]  # A twin makes ties certain.
    named = {f"act{i}": action for i, action in enumerate(made)}
    return Brain(
        inputs=INPUTS,
        params=PARAMS,
        actions=named,
        select=draw(st.sampled_from(["best", "best", "weighted", "random"])),
        top=draw(st.sampled_from([None, 1, 2, 3])),
        threshold=draw(st.sampled_from([0, 0, 0.1, 0.25])),
        fallback=draw(st.sampled_from([None, *(name for name, each in named.items() if not each.targets)])),
    )


def random_value(rng, low, high):
    roll = rng.random()
    if roll < 0.1:
        return rng.choice([None, math.nan, math.inf, -math.inf, True, 0, Reading(3, 0, 12), Reading(1, 2, 2)])
    share = rng.choice([0, 0.25, 0.5, 0.75, 1]) if roll < 0.5 else rng.uniform(-0.1, 1.1)
    return low + share * (high - low)


def random_context(rng):
    def targets():
        names = rng.sample("wxyz", rng.choice([0, 1, 3, 4, 4]))
        values = {"near": (0, 4), "size": (0, 1)}
        return [
            {"id": name, "threat": rng.choice([None, 2, 0.5, rng.random()])}
            | {key: random_value(rng, *ends) for key, ends in values.items()}
            for name in names
        ]

    return {
        "a": random_value(rng, 0, 1),
        "deep": {"b": random_value(rng, -10, 30)},
        "c": random_value(rng, 0, 100),
        "mood": rng.choice([None, 0.25, 7, rng.random()]),
        "calm": rng.choice([None, -1, 0.5, rng.random(), rng.random()]),
        "foes": targets(),
        "loot": targets(),
    }


def random_options(rng, brain):
    if rng.random() < 0.7:
        return {}
    offered = {
        "among": rng.sample(list(brain.actions), rng.randint(0, len(brain.actions))),
        "inertia": False,
        "select": rng.choice(["best", "weighted", "random"]),
        "top": rng.randint(1, 3),
        "budget": rng.choice([0, 1000, 1000]),
    }
    return {key: value for key, value in offered.items() if rng.random() < 0.35}


def random_readers(rng):
    offered = {"c": lambda context: context["c"], "size": lambda context, target: target["size"]}
    return {name: reader for name, reader in offered.items() if rng.random() < 0.3}


def meddle(rng, minds, context, now):
    """Now and then do to every mind what a game does between decisions."""
    roll, value = rng.random(), rng.random()
    name, action = rng.choice(list(minds[0].brain.actions.items()))
    target = rng.choice(context[action.targets] or [{"id": "gone"}]) if action.targets else None
    for mind in minds:
        if roll < 0.2:
            mind.finish(now)
        elif roll < 0.24:
            mind.force(name, target, now)
        elif roll < 0.3:
            mind.params["p"] = value
