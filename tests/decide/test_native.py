"""The native backend: it reads any context as the Python one does, and survives whatever a game does."""

import collections
import contextlib
import copy
import dataclasses
import decimal
import enum
import gc
import logging
import math
import pickle
import sqlite3
import subprocess
import sys
import threading
import tracemalloc
import types
import weakref

import numpy as np
import pytest
from support import require_native

import volition
from volition import Action, Brain, Consider, Input, Param, Reading, Require, Team, UsageError


@pytest.fixture(autouse=True)
def _native():
    require_native()


def hunter():
    return Brain(
        inputs={
            "hunger": Input(0, 10),
            "stamina": Input(from_="body.parts.0"),
            "stance": Input(one_of=["up", "down"]),
            "size": Input(0, 4, of="prey"),
        },
        params={"greed": Param(0.5, (0, 1), from_="greed")},
        actions={
            "rest": Action(
                Consider("stamina", invert=True), Consider("stance", scores={"up": 0.5, "down": 1})
            ),
            "hunt": Action(
                Consider("hunger"),
                Consider("size"),
                targets="prey",
                weight="greed",
                inertia=0.5,
                cooldown=1,
                data={"sound": "roar"},
                requires=[Require("$target.since_failed", at_least=5), Require("$target.team", below=1)],
            ),
        },
    )


def usual(**changes):
    prey = [{"id": "hare", "size": 1}, {"id": "deer", "size": 3}]
    return {"hunger": 8, "body": {"parts": [0.9]}, "stance": "up", "greed": 1.0, "prey": prey} | changes


class Stance(enum.Enum):
    UP = 1
    DOWN = 2


class Loud(float):
    def __float__(self):
        return 2.0


class Raising:
    def __init__(self, error):
        self.error = error

    def __getattr__(self, name):
        raise self.error


class ByKey:
    """Has keys, and is no Mapping."""

    def __init__(self, values):
        self.values = values

    def __getitem__(self, key):
        return self.values[key]


@dataclasses.dataclass(slots=True)
class Prey:
    size: object


def database_row():
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute("select 7 as id, 2 as size").fetchone()


VALUES = [
    *(True, 3, 2**70, 10**400, -math.inf, math.nan, None, "3", b"3", 1j, [3], len),
    *(np.float32(3), np.float64(3), np.int8(3), np.bool_(True), np.array([1, 2]), decimal.Decimal(3)),
    *(
        Reading(3, 0, 5),
        Reading(3, 5, 5),
        Reading(None, 0, 1),
        Reading("3", 0, 1),
        Stance.DOWN,
        "down",
        "Down",
    ),
]
TARGETS = [
    *(Prey(3), Prey(None), Prey("big"), types.SimpleNamespace(id=len, size=3), "hare", 7, None, (3,)),
    *(
        {"size": 3},
        {"id": (1, 2), "size": 3},
        {"id": np.int64(4), "size": Reading(3, 0, 3)},
        {"id": [], "size": 3},
    ),
    *(collections.namedtuple("Row", "id size")(1, 3), ByKey({"id": 1, "size": 3}), database_row()),
    *(
        Raising(AttributeError("no")),
        Raising(KeyError("broken")),
        types.MappingProxyType({"id": 1, "size": 3}),
    ),
]
CONTEXTS = [
    *(usual(**{key: value}) for key in ("hunger", "stance", "greed", "body", "prey") for value in VALUES),
    *(usual(prey=[{"id": "hare", "size": value}, {"id": "deer", "size": 1}]) for value in VALUES),
    *(usual(prey=[{"id": "hare", "size": 1}, target]) for target in TARGETS),
    *({key: value for key, value in usual().items() if key != gone} for gone in usual()),
    *(
        kind(usual())
        for kind in (collections.OrderedDict, collections.UserDict, types.MappingProxyType, ByKey)
    ),
    collections.defaultdict(list, hunger=3),
    types.SimpleNamespace(**usual(body=types.SimpleNamespace(parts=np.array([0.25])))),
    usual(body={"parts": {"0": 0.25}}),
    usual(body={"parts.0": 0.25}),
    usual(body={"parts": ()}),
    usual(**{"body.parts.0": 0.0}),
    usual(hunger=Loud(8)),
    usual(hunger="much", stance="sideways", prey=3),
    usual(prey={"hare": {"size": 1}}.values()),
    usual(prey=[{"id": i, "size": i % 5} for i in range(300)]),
    None,
    Raising(ZeroDivisionError("in a property")),
]


def outcome(mind, *arguments, **options):
    """What a decision gives or raises, and the state that it leaves."""
    try:
        choice = mind.decide(*arguments, **options)
        found = (*choice._replace(target=repr(choice.target)), choice.data, type(choice))
    except Exception as error:
        found = type(error), str(error)
    return found, mind.state()


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("with_readers", [False, True])
def test_both_backends_give_the_same_choices_errors_and_warnings(strict, with_readers, caplog):
    readers = {
        "hunger": lambda c: c["hunger"],
        "stance": lambda c: c["stance"],
        "size": lambda c, t: t["size"],
    }
    caplog.set_level(logging.WARNING)
    for context in CONTEXTS:
        found = {}
        for backend in ("python", "native"):
            caplog.clear()
            mind = hunter().mind(
                backend=backend, strict=strict, readers=readers if with_readers else None, team=Team()
            )
            found[backend] = [outcome(mind, context, 0), outcome(mind, context, 1), mind.fail(2)]
            found[backend] += [outcome(mind, context, 4), outcome(mind, usual(), 5), list(caplog.messages)]

        assert found["native"] == found["python"], context


@pytest.mark.parametrize(
    "now", [None, 3, 2**70, True, math.nan, math.inf, "3", np.float32(3), np.float64(3), -5]
)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"among": "hunt"},
        {"among": ["hnt"]},
        {"top": 0},
        {"top": 10**30, "select": "random"},
        {"inertia": 0},
    ],
)
def test_both_backends_check_arguments_alike(now, options):
    minds = [hunter().mind(backend=backend, seed=-(2**70)) for backend in ("python", "native")]

    found = [[outcome(mind, usual(), 0), outcome(mind, usual(hunger=1), now, **options)] for mind in minds]

    assert found[0] == found[1]


def test_the_native_backend_is_the_default_and_a_choice_of_backend_lasts():
    mind = hunter().mind(backend="python")
    mind.brain = hunter().replace(threshold=0.1)
    mind.restore(mind.state())

    assert hunter().mind().backend == "native"
    assert mind.backend == pickle.loads(pickle.dumps(mind)).backend == copy.deepcopy(mind).backend == "python"
    with pytest.raises(UsageError, match="no backend named 'natve'. Did you mean 'native'"):
        hunter().mind(backend="natve")


def test_without_the_extension_it_decides_in_python_and_says_what_is_lacking():
    script = """
import pickle, sys
sys.modules["volition.backends.c.extension_module"] = None
import volition
mind = pickle.loads(sys.stdin.buffer.read())
print(mind.backend, mind.decide({"health": 100}, 0).action)
mind.brain.mind(backend="native")
"""
    pickled = pickle.dumps(volition.load("guard").mind(backend="native"))

    done = subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True)

    assert done.stdout.split() == [b"python", b"patrol"]
    assert b"UsageError: the native backend is not installed" in done.stderr and b"C compiler" in done.stderr


def test_a_reader_that_raises_is_the_last_to_be_called_and_the_mind_goes_on():
    calls = []

    def size(context, target):
        calls.append(target["id"])
        return 1 / target["size"]

    mind = hunter().mind(readers={"size": size})
    mind.decide(usual(), 0)
    before, calls[:] = mind.state(), []

    with pytest.raises(ZeroDivisionError):
        mind.decide(usual(prey=[{"id": "ghost", "size": 0}, {"id": "hare", "size": 1}]), 0)

    assert calls == ["ghost"] and mind.state() == before
    assert not mind.decide(usual(), 1).changed


def test_a_context_that_changes_in_mid_decision_is_decided_as_it_was_read():
    def size(context, target):
        context.get("prey", []).clear()
        context.clear()
        gc.collect()
        return target["size"]

    choice = hunter().mind(readers={"size": size}).decide(usual(), 0)

    assert choice[:3] == ("hunt", {"id": "deer", "size": 3}, pytest.approx(0.8 * 0.75))


def test_a_reader_may_decide_for_another_mind_of_the_same_brain():
    def size(context, target):
        if "inner" not in context:
            many = [{"id": i, "size": 4} for i in range(100)]
            assert inner.decide(usual(inner=True, hunger=10, prey=many), 0).score == 1
        return target["size"]

    brain = hunter()
    outer, inner = (brain.mind(readers={"size": size}) for _ in range(2))

    assert outer.decide(usual(), 0).score == pytest.approx(0.8 * 0.75)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda mind: mind.finish(1),
        lambda mind: mind.force("rest", now=1),
        lambda mind: mind.restore({"seed": 1, "draws": 2}),
        lambda mind: mind.params.update(greed=0.25),
        lambda mind: setattr(mind, "team", None),
        lambda mind: setattr(mind, "brain", mind.brain.replace(threshold=0.01)),
        lambda mind: setattr(mind, "brain", mind.brain.replace(actions={"rest": Action()})),
    ],
)
@pytest.mark.parametrize("backend", ["python", "native"])
@pytest.mark.parametrize("team", [None, Team()])
def test_a_reader_may_change_its_own_mind(meddle, backend, team):
    def size(context, target):
        if context.get("meddles"):
            meddle(mind)
            gc.collect()
        return target["size"]

    mind = hunter().mind(readers={"size": size}, team=copy.copy(team), backend=backend)
    mind.decide(usual(), 0)

    mind.decide(usual(meddles=True), 1)

    assert mind.action in (None, *mind.brain.actions)
    assert mind.decide(usual(hunger=0), 5).action in mind.brain.actions
    assert mind.action == mind.state()["running"]["action"]


def test_threads_that_share_a_brain_take_turns_inside_readers():
    brain, barrier, scores = hunter(), threading.Barrier(4, timeout=60), {}

    def size(context, target):
        barrier.wait()
        return 4

    def play(hunger):
        mind = brain.mind(readers={"size": size})
        scores[hunger] = {mind.decide(usual(hunger=hunger, prey=[{"id": 1}]), now).score for now in range(50)}

    threads = [threading.Thread(target=play, args=[hunger]) for hunger in (2, 4, 6, 8)]
    for each in threads:
        each.start()
    for each in threads:
        each.join()

    assert scores == {2: {0.2}, 4: {0.4}, 6: {0.6}, 8: {0.8}}


def test_a_million_decisions_leak_no_memory_and_no_reference():
    brain, team = hunter(), Team()
    plain, asking, recorded = (
        brain.mind(team=team),
        brain.mind(team=team, readers={"size": lambda context, target: target["size"]}),
        brain.mind(strict=True),
    )
    contexts = [usual(), usual(hunger=1, body={"parts": [0.1]}), usual(prey=[{"id": 5, "size": 4.0}])]
    quick = volition.load("guard").mind()
    guarded = [
        {"health": health, "potions": 0, "enemies": [{"id": "orc", "distance": 5.0}]} for health in (100, 60)
    ]

    def play(start, count):
        for now in range(start, start + count):
            quick.decide(guarded[now % 2], now)
            if now % 20 == 0:
                for mind in (plain, asking):
                    mind.decide(contexts[now % 3], now, select="weighted" if now % 7 == 0 else None)
                    if now % 9 == 0:
                        mind.fail(now)
            if now % 200 == 0:
                for mind in (plain, asking, recorded):
                    with contextlib.suppress(
                        Exception
                    ):  # The time goes back, and most of these contexts are bad.
                        mind.decide(CONTEXTS[now // 200 % len(CONTEXTS)], now - now % 400, budget=now % 3)
        for mind in (plain, asking, recorded, quick):
            mind.restore({"seed": 0, "draws": 0})
        for error in (each.error for each in [*TARGETS, *CONTEXTS] if type(each) is Raising):
            error.__traceback__ = None
        gc.collect()
        # The interpreter keeps the names of up to 4,096 attributes that were looked up.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()

    watched = [*VALUES, *TARGETS, *CONTEXTS, *contexts, *guarded, brain, *brain.actions]
    watched += [target for each in contexts for target in each["prey"]] + guarded[0]["enemies"]
    watched = [
        None,
        True,
        False,
        *(each for each in watched if each is not None and not isinstance(each, int)),
    ]
    play(0, 100_000)
    counts, blocks = list(map(sys.getrefcount, watched)), sys.getallocatedblocks()

    play(100_000, 1_000_000)

    changes = [now - before for now, before in zip(map(sys.getrefcount, watched), counts, strict=True)]
    assert max(map(abs, changes[:3])) < 200  # The interpreter's own caches hold some of these.
    assert max(map(abs, changes[3:])) < 10 and sys.getallocatedblocks() - blocks < 100


def test_a_dropped_brain_is_freed_with_all_that_was_compiled_for_it():
    def play():
        brain = hunter()
        brain.mind().decide(usual(prey=[{"size": 1}] * 1000), 0)
        return weakref.ref(brain.mind())

    play()
    gc.collect()
    tracemalloc.start()
    minds = [play() for _ in range(20)]
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()

    assert not any(each() for each in minds) and held < 100_000  # One workspace alone takes 50,000 bytes.
