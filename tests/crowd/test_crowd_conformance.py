"""A crowd against reference minds, on generated brains over many steps, in both precisions.

Float32 cannot hold the numbers of a steep curve, so a score must lie among those that the reference gives
when the inputs are off by a rounding. A choice may differ only where the reference's own turns on that
little. The mind then takes up the crowd's state, and the last test shows that this is rare.
"""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_strategies import KINDS, STANCES, fewer_examples, full_brains
from strategies import brains, random_options
from support import ReferenceMind

from volition import Crowd, Reading

SIZE, WIDTH = 5, 4
TOLERANCE = {np.float32: 1e-4, np.float64: 1e-9}
TALLY = Counter()


def values(rng, shape, low, high, real):
    def one():
        roll = rng.random()
        if roll < 0.08:
            return rng.choice([math.nan, math.nan, math.inf, -math.inf, 0])
        share = rng.choice([0, 0.25, 0.5, 0.75, 1]) if roll < 0.5 else rng.uniform(-0.1, 1.1)
        return low + share * (high - low)

    return np.array([one() for _ in range(math.prod(shape))], real).reshape(shape)


def indices(rng, shape, names):
    return np.array(rng.choices([-1, *range(len(names))] + [0, 1] * 3, k=math.prod(shape)), np.int8).reshape(
        shape
    )


def random_columns(rng, real, with_ids):
    columns = {
        "a": values(rng, (SIZE,), 0, 1, real),
        "b": values(rng, (SIZE,), -10, 30, real),
        "c": values(rng, (SIZE,), 0, 100, real) if rng.random() < 0.8 else 50,
        "mood": values(rng, (SIZE,), 0, 1, real),
        "armed": np.array(rng.choices([1, 1, 0, math.nan], k=SIZE), real),
        "stance": indices(rng, (SIZE,), STANCES),
    }
    if rng.random() < 0.15:
        columns["a"] = Reading(
            columns["a"], 0, np.array([rng.choice([0, 0.5, 2]) for _ in range(SIZE)], real)
        )
    for among, names in (("foes", {"near": 4, "size": 1}), ("loot", {"size": 1})):
        width = rng.choice([0, 2, WIDTH, WIDTH, WIDTH])
        empty = np.array([rng.random() < 0.2 for _ in range(SIZE * width)], bool).reshape(SIZE, width)
        for name, high in names.items():
            columns[f"{among}.{name}"] = np.where(empty, real("nan"), values(rng, empty.shape, 0, high, real))
        if among == "foes":
            has_numbers = ~(np.isnan(columns["foes.near"]) & np.isnan(columns["foes.size"]))
            columns["foes.kind"] = np.where(has_numbers, indices(rng, empty.shape, KINDS), -1)
        if with_ids:
            columns[f"{among}.id"] = np.array([rng.sample(range(7, 12), width) for _ in range(SIZE)], int)
    return columns


def context_of(columns, agent, nudge=lambda value: value):
    def own(name):
        column = columns[name]
        if isinstance(column, Reading):
            return Reading(nudge(float(column.value[agent])), column.low, float(column.high[agent]))
        return nudge(float(np.broadcast_to(column, SIZE)[agent]))

    def name_at(index, names):
        return None if index < 0 else names[index]

    def targets(among, names):
        for column in range(columns[f"{among}.size"].shape[1]):
            cells = {name: nudge(float(columns[f"{among}.{name}"][agent, column])) for name in names}
            ids = columns.get(f"{among}.id")
            if not all(map(math.isnan, cells.values())):
                if among == "foes":
                    cells["kind"] = name_at(columns["foes.kind"][agent, column], KINDS)
                yield cells | {"id": column if ids is None else int(ids[agent, column]), "column": column}

    lists = {"foes": list(targets("foes", ["near", "size"])), "loot": list(targets("loot", ["size"]))}
    exact = {"armed": float(columns["armed"][agent]), "stance": name_at(columns["stance"][agent], STANCES)}
    return {"a": own("a"), "deep": {"b": own("b")}, "c": own("c"), "mood": own("mood"), **exact, **lists}


def is_close_call(mind, trace, tolerance):
    """Whether two scores, or a score or a draw and a cut, lie within the tolerance."""
    scores = [each.counted for each in trace.candidates if each.counted is not None]
    cuts = [mind.brain.threshold, *(each.rank_from for each in mind.brain.actions.values() if each.rank)]
    cuts = [mind._param(cut) if isinstance(cut, str) else cut for cut in cuts]
    pairs = [(a, b) for i, a in enumerate(scores) for b in [*scores[:i], *cuts]]
    return any(abs(a - b) <= tolerance and (a or b) for a, b in pairs)


def remembered(mind):
    """Without what two back ends may keep differently: rows, ended cooldowns, and the context's params."""
    state = mind.state()
    running = {key: each for key, each in (state["running"] or {}).items() if key != "row"}
    lingering = {key: each for key, each in (state["lingering"] or {}).items() if key != "row"}
    return state["seed"], state["draws"], state["params"], state["announce"], running, lingering


def meddle(rng, crowd, minds, now):
    roll, some = rng.random(), np.array([rng.random() < 0.5 for _ in range(SIZE)])
    name, action = rng.choice(list(crowd.brain.actions.items()))
    target, value = rng.choice([1, 8]) if action.targets else None, rng.uniform(0.25, 0.75)
    forgotten = rng.choice([None, name, *action.tags])
    chosen = [mind for mind, is_chosen in zip(minds, some, strict=True) if is_chosen]
    if roll < 0.1:
        crowd.params["p"][some] = value
        for mind in chosen:
            mind.params["p"] = value
    elif roll < 0.7:
        calls = (
            [("finish", now)] * 4
            + [("fail", now)] * 3
            + [("force", name, target, now), ("forget", forgotten)]
        )
        method, *arguments = rng.choice(calls)
        getattr(crowd, method)(some, *arguments)
        for mind in chosen:
            getattr(mind, method)(*arguments)
    elif roll < 0.75:
        crowd.restore(crowd.state())


@pytest.mark.parametrize("real", TOLERANCE)
@fewer_examples
@given(brains(with_functions=False), brains(with_functions=False), st.integers(0, 2**32))
def test_a_crowd_chooses_and_scores_as_minds_do(real, brain, other, seed):
    play(real, brain, other, seed, steps=14, with_ids=seed % 5 < 3)


@settings(max_examples=settings().max_examples // 8)
@given(*[full_brains(with_functions=False, with_team=False)] * 2, st.integers(0, 2**32))
def test_a_crowd_agrees_with_minds_on_the_whole_language(brain, other, seed):
    lists = {action.targets for each in (brain, other) for action in each.actions.values()}
    for real in TOLERANCE:
        play(real, brain, other, seed, steps=24, with_ids=seed % 5 < 3 or lists >= {"foes", "loot"})


def play(real, brain, other, seed, *, steps, with_ids):
    """Give a crowd and its minds the same decisions and calls, and the other brain two thirds through."""
    rng, tolerance = random.Random(seed), TOLERANCE[real]
    crowd, minds = Crowd(brain, SIZE, seed=seed), [ReferenceMind(brain, seed=seed + i) for i in range(SIZE)]
    options, rounding = {}, 4 * float(np.finfo(real).eps)
    for step in range(steps):
        columns, now = random_columns(rng, real, with_ids), step / 2 % 4
        if step in (4, 6):
            options = {k: v for k, v in random_options(rng, crowd.brain).items() if k != "budget"}
        if step == 9:
            options = {}
        choices, names = crowd.decide(columns, now, **options), [*crowd.brain.actions, None]

        for agent, mind in enumerate(minds):
            found = (names[choices.action[agent]], choices.target[agent], choices.changed[agent])
            before, context = mind.state(), context_of(columns, agent)
            wanted = mind.decide(context, now, **options)
            TALLY[real, "decisions"] += 1
            if (
                found == (wanted.action, wanted.target["column"] if wanted.target else -1, wanted.changed)
                and choices.score[agent] == pytest.approx(wanted.score, abs=tolerance)
                and remembered(mind) == remembered(crowd.mind(agent))
            ):
                assert crowd.mind(agent).state().get("memory") == mind.state().get("memory")
                for name in crowd.brain.actions:
                    left = pytest.approx(mind.cooldown_left(name, now), abs=tolerance)
                    assert crowd.cooldown_left(name, now)[agent] == left
                continue
            TALLY[real, "close calls"] += 1
            mind.restore(before)
            nudges = [
                lambda v: v + rng.choice([-1, 0, 1]) * rounding * max(abs(v), 1) if v - v == 0 else v
            ] * 40
            nearby = [
                mind.explain(context_of(columns, agent, each), now, **options).choice for each in nudges
            ]
            wobbles = any(
                e.action != wanted.action or abs(e.score - wanted.score) > tolerance for e in nearby
            )
            assert wobbles or is_close_call(mind, mind.explain(context, now, **options), tolerance), found
            mind.restore(crowd.mind(agent).state())

        meddle(rng, crowd, minds, now)
        if step == steps * 2 // 3:
            crowd.brain = other
            for mind in minds:
                mind.brain = other


@pytest.mark.parametrize(("real", "most"), [(np.float32, 0.02), (np.float64, 0.002)])
def test_close_calls_are_rare(real, most):
    if not TALLY[real, "decisions"]:
        test_a_crowd_chooses_and_scores_as_minds_do(real)
    print(real.__name__, TALLY[real, "close calls"], "of", TALLY[real, "decisions"])

    assert TALLY[real, "close calls"] <= most * TALLY[real, "decisions"]
