"""Generated brains that use the whole language: kinds of input, preconditions, memory, teams and reuse.

They build on `strategies`, and take the contexts of `random_full_context`.
"""

from hypothesis import settings
from hypothesis import strategies as st
from strategies import (
    COMBINERS,
    INPUTS,
    PARAMS,
    SHAPES,
    actions,
    considerations,
    param,
    random_context,
    stretch,
    unit,
)

from volition import Brain, Consider, Group, Input, Require, Use, curves

STANCES = ("standing", "crouched", "prone")
KINDS = ("grunt", "medic")
GIVEN = {
    **INPUTS,
    "armed": Input(type="bool"),
    "stance": Input(one_of=STANCES),
    "kind": Input(one_of=KINDS, of="foes"),
}
TAGS = ("melee", "loud")
SECONDS = ("since", "since_finished", "since_failed", "since_interrupted")

fewer_examples = settings(max_examples=settings().max_examples * 2 // 5)
"""For tests of these brains, which are slow to generate."""

limit = st.sampled_from([0, 0.5, 1, 2, 3]) | param


def formulas(names):
    leaves = st.sampled_from([*names, *names, *PARAMS, "0", "1", "2", "0.5"])

    def joined(inner):
        return (
            st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
            | st.builds("{}({}, {})".format, st.sampled_from(["min", "max", "hypot"]), inner, inner)
            | st.builds("{}({})".format, st.sampled_from(["abs", "sqrt", "-"]), inner)
            | st.builds("({}) ** {}".format, inner, st.sampled_from(["2", "-1", "0", "p"]))
        )

    return st.recursive(leaves, joined, max_leaves=4)


def single_tests(names):
    def of(name):
        if name in ("stance", "kind"):
            values = st.lists(st.sampled_from(GIVEN[name].one_of), min_size=1, max_size=2, unique=True)
            return st.builds(Require, st.just(name), is_=values)
        keys = st.sampled_from(["above", "below", "at_least", "at_most", "is_"])
        two_limits = st.just({"at_least": 0.5, "at_most": 3}) | st.just({"is_": [0, 1]})
        limits = st.dictionaries(keys, limit, max_size=1)
        return (limits | two_limits).map(lambda each: Require(name, **each))

    return st.sampled_from(names).flatmap(of)


def preconditions(names):
    def joined(inner):
        several = st.lists(inner, min_size=1, max_size=3)
        return (
            st.builds(Require, not_=inner) | st.builds(Require, any=several) | st.builds(Require, all=several)
        )

    return st.recursive(single_tests(names), joined, max_leaves=3)


@st.composite
def derived_inputs(draw):
    """Return inputs of which each may rest on those before it."""
    own, of_foes = ["a", "b", "armed"], ["near", "size"]
    found = {}
    for i in range(draw(st.integers(1, 4))):
        name, kind = f"d{i}", draw(st.sampled_from(["own", "of foes", "count", "aggregate", "aggregate"]))
        where = st.lists(preconditions([*of_foes, "kind", *own]), max_size=2)
        if kind == "own":
            found[name] = Input(-2, 6, formula=draw(formulas(own)))
        elif kind == "of foes":
            found[name] = Input(0, 4, formula=f"near * {draw(formulas(own + of_foes))}")
        elif kind == "count":
            found[name] = Input(0, 4, count_of="foes", where=draw(where))
        else:
            key = draw(st.sampled_from(["min_of", "max_of", "mean_of", "sum_of"]))
            found[name] = Input(**{key: draw(st.sampled_from(of_foes))}, of="foes", where=draw(where))
        (of_foes if kind == "of foes" else own).append(name)
    return found, own, of_foes


def memory_names(subjects, has_targets, with_team):
    kinds = [*SECONDS, "since", "count", *["team"] * with_team]
    prefixes = [f"${kind}" for kind in [*kinds, "last", "elapsed"]]
    prefixes += [f"$target.{kind}" for kind in [*kinds, "current"] if has_targets]
    suffixes = ["", "", *(f".{each}" for each in subjects)]
    return st.builds("{}{}".format, st.sampled_from(prefixes), st.sampled_from(suffixes))


@st.composite
def curves_of_groups(draw):
    shape = draw(st.sampled_from([None, curves.Piecewise, *SHAPES]))
    if shape is curves.Piecewise:
        return curves.Piecewise().then(curves.Constant(0.25), until=0.5).then(curves.Linear())
    return shape and shape(**draw(SHAPES[shape]), **draw(stretch))


@st.composite
def new_considerations(draw, numbers, remembered, of_names):
    kind = draw(st.sampled_from(["number", "memory", "memory", "scores", "range", "group", "use"]))
    if kind == "memory":
        ends = draw(st.sampled_from([(0, 2), (-1, 4), (0, "q")]))
        return Consider(draw(st.sampled_from(remembered)), range=ends, invert=draw(st.booleans()))
    if kind == "scores":
        name = draw(st.sampled_from(of_names))
        scores = st.dictionaries(st.sampled_from(GIVEN[name].one_of), unit | param, min_size=1)
        return Consider(name, scores=draw(scores))
    if kind == "range":
        ends = draw(st.sampled_from([("p", 3), ("p", "q"), (0.5, "p")]))
        return Consider(draw(st.sampled_from(numbers)), range=ends, invert=draw(st.booleans()))
    if kind == "group":
        parts = draw(st.lists(considerations(numbers, [], depth=2), min_size=1, max_size=2))
        combine, curve = draw(st.sampled_from(COMBINERS)), draw(curves_of_groups())
        return Group(*parts, combine=combine, curve=curve, invert=draw(st.booleans()))
    if kind == "use":
        changes = [{}, {"exponent": 3}, {"input": "c", "invert": False}, {"curve": curves.Logistic}]
        return draw(st.sampled_from([Use("both"), *(Use("low", **each) for each in changes)]))
    return draw(considerations(numbers, [], depth=2))


NAMED = {
    "low": Consider("a", curves.Power(exponent=2), invert=True),
    "both": Group(Use("low", exponent=1), Consider("c"), combine="mean"),
}


@st.composite
def full_brains(draw, with_functions=True, with_team=True):
    derived, own, of_foes = draw(derived_inputs())
    plain = draw(st.lists(actions(with_functions), min_size=2, max_size=4))
    tags = [draw(st.lists(st.sampled_from(TAGS), unique=True)) for _ in plain]
    subjects = [*(f"act{i}" for i in range(len(plain))), *sorted({tag for each in tags for tag in each})]
    inputs, made = GIVEN | derived, {}
    for i, action in enumerate(plain):
        numbers = own + {"foes": of_foes, "loot": ["size"], None: []}[action.targets]
        of_names = ["stance", *["kind"] * (action.targets == "foes")]
        remembered = draw(st.lists(memory_names(subjects, action.targets, with_team), min_size=1, max_size=3))
        if draw(st.integers(0, 3)) == 0:
            inputs[f"recent{i}"] = Input(0, 4, formula=f"min({remembered[0]}, 3) + p")
            numbers = [*numbers, f"recent{i}"]
        conditions = st.lists(preconditions([*numbers, *of_names, *remembered * 3]), max_size=1)
        parts = draw(st.lists(new_considerations(numbers, remembered, of_names), min_size=1, max_size=2))
        made[f"act{i}"] = action.replace(
            consider=[*action.consider[:1], *parts],
            requires=[*action.requires[:1], *draw(conditions)] if draw(st.booleans()) else [],
            starts_if=draw(conditions),
            tags=tags[i],
            data=draw(st.sampled_from([None, None, {"clip": "swing", "frames": [1, 2.5], "id": "7"}, 3])),
        )
    return Brain(
        inputs=inputs,
        params=PARAMS,
        considerations=NAMED,
        actions=made,
        remembers=draw(st.sampled_from([16, 2, 1])),
        select=draw(st.sampled_from(["best", "best", "weighted", "random"])),
        threshold=draw(st.sampled_from([0, 0, 0, 0.1])),
        fallback=draw(st.sampled_from([None, *(name for name, each in made.items() if not each.targets)])),
    )


def random_full_context(rng):
    context = random_context(rng)
    for foe in context["foes"]:
        foe["kind"] = rng.choice([*KINDS * 5, None])
    return context | {
        "armed": rng.choice([True, True, False, None]),
        "stance": rng.choice([*STANCES * 4, None]),
    }


def meddle_with_memory(rng, minds, now):
    """Now and then have every mind fail, or forget something."""
    roll, brain = rng.random(), minds[0].brain
    name = rng.choice([None, *brain.actions, *(tag for each in brain.actions.values() for tag in each.tags)])
    for mind in minds:
        if roll < 0.15:
            mind.fail(now)
        elif roll < 0.19:
            mind.forget(name)
