"""What only a crowd has: columns of every kind, sizes, threads, and changes of its members."""

import math
import pickle
import threading
import tracemalloc

import numpy as np
import pytest
from support import FIXTURES, Ramp, dials

import volition
from volition import Action, Brain, Consider, Crowd, Input, InputError, Param, Reading, UsageError, curves

GUARD = volition.load("guard")
AB = dials(a={}, b={})
NAN = math.nan
REALS = pytest.mark.parametrize("real", [np.float32, np.float64])


def scores_of(curve, xs, real):
    brain = Brain(inputs={"x": Input()}, actions={"a": Action(Consider("x", curve))})
    return Crowd(brain, len(xs)).decide({"x": np.array(xs, real)}).score


def formula(function):
    """A user's curve with this formula of `ops` and x."""
    return type("Own", (curves.Curve,), {"formula": lambda self, ops, x: function(ops, x)})()


@REALS
@pytest.mark.parametrize(
    ("function", "xs", "expected"),
    [
        (lambda ops, x: ops.pow(x, 0.01), [0, 1e-40, 1], [0, 10**-0.4, 1]),
        (lambda ops, x: ops.pow(x, x), [0, 0.5], [1, 0.5**0.5]),
        (lambda ops, x: ops.pow(x - 1, 11) + 1, [0, 0.5], [0, 1 - 0.5**11]),
        (lambda ops, x: ops.pow(-0.5, 4 * x) + 0.6, [0.25, 0.5, 0.6], [0.1, 0.85, 0]),
        (lambda ops, x: ops.pow(x, -1) / 8, [0, 0.25], [1, 0.5]),
        (lambda ops, x: ops.pow(x, 2.5), [0, 0.25], [0, 1 / 32]),
        (lambda ops, x: 1 - ops.exp(ops.log(x - 0.5)), [0.25, 0.5, 0.75], [0, 1, 0.75]),  # NaN ends as 0.
        (lambda ops, x: 1 / (1 + ops.exp(1e5 * (0.5 - x))), [0, 0.5, 1], [0, 0.5, 1]),
        (lambda ops, x: 1 / ops.log(1 / x), [0, math.exp(-4)], [0, 0.25]),
        (lambda ops, x: ops.abs(-ops.floor(4 * x)) / 4, [0.3, 0.5], [0.25, 0.5]),
    ],
)
def test_the_polynomials_are_guarded_at_their_ends(real, function, xs, expected):
    assert scores_of(formula(function), xs, real) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("real", "error"), [(np.float32, 1e-5), (np.float64, 1e-13)])
def test_exp_and_log_are_accurate_over_their_whole_range(real, error):
    xs = np.linspace(0, 1, 4097)
    tiny = np.exp(-80 * xs).astype(real)

    assert scores_of(formula(lambda ops, x: ops.exp(-80 * x)), xs, real) == pytest.approx(
        tiny, rel=error, abs=0
    )
    assert scores_of(formula(lambda ops, x: ops.log(x) / -80), tiny, real) == pytest.approx(xs, abs=error)


@REALS
def test_a_users_curve_and_a_long_drawn_one_run_natively(real):
    xs = np.linspace(0, 1, 301)
    points = [(i / 60, (i * 7 % 10) / 10) for i in range(61)]

    assert scores_of(Ramp(0.5), xs, real) == pytest.approx(np.maximum(2 * xs - 1, 0), abs=1e-6)
    assert scores_of(curves.Keyframes(points), xs, real) == pytest.approx(
        np.interp(xs, *zip(*points, strict=True)), abs=1e-4
    )


@REALS
def test_a_whole_number_on_a_cut_is_on_it_in_both_precisions(real):
    for at in range(1, 100, 7):
        step = Action(Consider("x", curves.Step(at / 100)))
        crowd = Crowd(Brain(inputs={"x": Input(0, 100)}, actions={"a": step}), 2)

        assert crowd.decide({"x": np.array([at - 1, at], real)}).action.tolist() == [-1, 0]


@REALS
@pytest.mark.parametrize("size", [0, 1, 2, 63, 127, 129, 256, 257, 2049, 5000])
def test_any_size_works_and_nothing_is_written_beyond_it(real, size):
    a, b = np.random.default_rng(size).random((2, size), real)

    choices = Crowd(AB, size).decide({"a": a, "b": b})

    assert np.array_equal(choices.action, b > a) and np.array_equal(choices.score, np.maximum(a, b))
    assert choices.target.tolist() == [-1] * size and choices.changed.all() and choices.score.dtype == real


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1)  # It is read-only too.


@pytest.mark.parametrize(
    "layout",
    [
        *(
            lambda a, kind=kind: a.astype(kind)
            for kind in [*np.typecodes["AllInteger"], *"efg", ">f4", ">i4"]
        ),
        lambda a: np.repeat(a, 3)[::3],
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.rec.fromarrays([a.astype("u1"), a])["f1"],
        lambda a: np.ma.masked_array(a),
        np.ndarray.tolist,
        unaligned,
    ],
)
def test_a_column_may_be_of_any_number_type_and_layout(layout):
    levels = np.arange(600.0) % 101
    brain = Brain(inputs={"x": Input(0, 100)}, actions={"a": Action(Consider("x"))})

    assert Crowd(brain, 600).decide({"x": layout(levels)}).score == pytest.approx(levels / 100, abs=1e-6)


def test_bools_masks_plain_numbers_and_structured_arrays_are_columns():
    crowd, masked = Crowd(AB, 2), np.ma.masked_array([1, 1], [True, False])

    assert crowd.decide({"a": np.array([True, False]), "b": 0.5}).action.tolist() == [0, 1]
    assert crowd.decide({"a": masked, "b": None}).action.tolist() == [-1, 0]
    assert crowd.decide(np.rec.fromarrays([[0, 1], [1, 0]], names="a,b")).action.tolist() == [1, 0]


def test_it_computes_in_float32_only_when_every_float_array_is():
    single, crowd = np.ones(1, np.float32), Crowd(AB, 1)
    others = [single, 0.5, np.ones(1, int), np.ones(1)]

    assert [crowd.decide({"a": single, "b": b}).score.dtype.itemsize for b in others] == [4, 4, 4, 8]


def test_contiguous_input_is_not_copied():
    size = 100_000
    brain = Brain(
        inputs={f"x{i}": Input() for i in range(20)},
        actions={f"a{i}": Action(Consider(f"x{i}")) for i in range(20)},
    )
    crowd, columns = Crowd(brain, size), {name: np.zeros(size, np.float32) for name in brain.inputs}
    crowd.decide(columns)
    tracemalloc.start()
    crowd.decide(columns)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 3 * 4 * size  # The results, and not one column more.


def guard_columns(size, width=3, seed=0):
    rng = np.random.default_rng(seed)
    return {"health": 100 * rng.random(size), "potions": 1, "distance": 30 * rng.random((size, width))}


@pytest.mark.parametrize("select", ["best", "weighted"])
def test_threads_change_nothing(select, monkeypatch):
    monkeypatch.setattr("volition.backends.llvm.launcher._WORK_A_THREAD", 1)
    crowds = [Crowd(GUARD.replace(select=select, top=2), 30_001, threads=count) for count in (1, 4)]
    for step in range(3):
        one, many = (crowd.decide(guard_columns(30_001, seed=step), step) for crowd in crowds)

        assert all(map(np.array_equal, one, many))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"health": ..., "helth": 1}, "there is no column 'health'. There is 'helth'"),
        ({"health": np.ones(3)}, r"one for each of 4 agents, not of shape \(3,\)"),
        ({"health": np.ones(1)}, "one for each of 4 agents"),
        ({"health": np.ones((4, 1))}, r"not of shape \(4, 1\)"),
        ({"health": ["1", "2", "3", "4"]}, "must hold numbers or bools"),
        ({"health": [1, None, 2, 3]}, "Write NaN for a missing value"),
        ({"health": np.ones(4, complex)}, "not complex128"),
        ({"health": 10**400}, "must hold numbers"),
        ({"health": Reading(1, 0, np.ones(2))}, "the high end of 'health'"),
        ({"distance": np.ones(4)}, r"must be \(4, targets\)"),
        ({"distance": np.ones((3, 4))}, r"not \(3, 4\)"),
        ({"distance": [[1], [1, 2], [], []]}, "Pad short rows of targets with NaN"),
        ({"distance": 3}, "nothing says how many 'enemies' there are"),
        ({"distance": np.broadcast_to(1.0, (4, 10**9))}, "more than a crowd can tell apart"),
        ({"enemies.id": np.ones((4, 2), int)}, "must have as many targets each"),
        ({"enemies.id": np.full((4, 3), 0.5)}, "must hold whole numbers"),
    ],
)
def test_a_bad_column_is_refused_and_changes_nothing(change, message):
    crowd = Crowd(GUARD.replace(select="random"), 4)
    crowd.decide(guard_columns(4), 0)
    before, columns = crowd.state(), {k: v for k, v in (guard_columns(4) | change).items() if v is not ...}

    with pytest.raises(InputError, match=message):
        crowd.decide(columns, 5)
    assert pickle.dumps(crowd.state()) == pickle.dumps(before)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: Crowd(GUARD, -1), "size must be a whole number"),
        (lambda c: Crowd(GUARD, 10**12), "size must be a whole number"),
        (lambda c: Crowd(volition.load("life"), 1), "Use its .full_brain"),
        (lambda c: Crowd(Brain(actions={"a": Action(len)}), 1), "'a' uses the function 'len'"),
        (lambda c: c.decide(guard_columns(4)), "needs the time"),
        (lambda c: c.decide(guard_columns(4), 0, among=["fle"]), "Did you mean 'flee'"),
        (lambda c: c.finish([True, False], 0), "a mask of 4 bools"),
        (lambda c: c.remove([4]), "out of range"),
        (lambda c: c.explain(4, guard_columns(4), 0), "agent must be a whole number from -4 to 3"),
        (lambda c: c.force(0, "chase", "orc", 0), "target must be an id from 0"),
        (lambda c: c.params.update(panic=[1, 2]), "one for each of 4 agents"),
        (lambda c: c.params.update(panic=NAN), "must be finite"),
        (lambda c: c.restore(c.state() | {"action": np.full(4, 9)}), "damaged"),
        (lambda c: c.restore(c.state() | {"draws": np.zeros(2, int)}), "damaged"),
        (lambda c: c.restore(c.state() | {"draws": np.full(4, -1)}), "damaged"),
        (lambda c: c.force([0, 1], "chase", [[1], []], 0), "target must be an id from 0"),
        (lambda c: c.restore(c.state() | {"volition": 3}), "Upgrade Volition"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused(call, message):
    with pytest.raises(UsageError, match=message):
        call(Crowd(GUARD, 4))


def test_no_name_of_a_brain_takes_anothers_column(caplog):
    brain = Brain(
        inputs={"fear": Input(), "hp": Input(), "column": Input(from_="hp", of="barred")},
        params={"fear": Param(0.25, from_="traits.fear")},
        actions={
            "column": Action(
                *map(Consider, ("fear", "hp", "column")), weight="fear", targets="barred", cooldown=1
            )
        },
    )
    columns = {"fear": 0.5, "hp": 1, "barred.hp": [[NAN, 0.5]]}

    assert Crowd(brain, 1).decide(columns | {"traits.fear": 2}, 0).score.tolist() == [0.5]
    assert Crowd(brain, 1).explain(0, columns, 0).chosen.row == 1
    assert "the param 'fear' has no column 'traits.fear'" in caplog.text
    with pytest.raises(InputError, match="there is no column 'column'"):
        Crowd(brain, 1).decide({"fear": 0.5, "hp": 1}, 0)


def test_ctrl_c_during_a_threaded_decision_leaves_no_thread_at_work(monkeypatch):
    start, started = threading.Thread.start, []

    def interrupted(thread):
        start(thread)
        started.append(thread)
        raise KeyboardInterrupt

    crowd, columns = Crowd(GUARD, 200_000, threads=2), guard_columns(200_000)
    monkeypatch.setattr(threading.Thread, "start", interrupted)

    with pytest.raises(KeyboardInterrupt):
        crowd.decide(columns, 0)
    assert not started[0].is_alive() and (crowd.action == -1).all()


def test_a_hold_follows_its_target_by_id_and_ends_when_it_is_gone():
    crowd = Crowd(dials(hit={"targets": "foes", "hold": 9}), 1)

    def hit(ids, scores):
        choices = crowd.decide({"hit": [scores], "foes.id": [ids]}, 0)
        return choices.target[0], choices.changed[0]

    assert hit([7, 8, 9], [0.1, 0.9, 0.2]) == (1, True)
    assert hit([8, 9, 7], [0.1, 0.9, 0.2]) == (0, False)
    assert hit([8, 9, 8], [NAN, 0.9, 0.2]) == (2, False)  # Padding may repeat an id.
    assert hit([9, -1], [0.5, 0.9]) == (0, True)


def test_an_action_that_reads_nothing_of_its_targets_never_picks_padding():
    crowd = Crowd(GUARD.with_action("attack", Action(targets="enemies")), 2)

    choices = crowd.decide({"health": 100, "potions": 0, "distance": [[NAN, 20], [NAN, NAN]]}, 0)

    assert (choices.action.tolist(), choices.target.tolist()) == ([2, 0], [1, -1])


def test_agents_keep_their_state_and_their_draws_as_others_come_and_go():
    brain = Brain(params={"w": 1}, actions={name: Action(weight="w") for name in "abcdef"}, select="random")
    crowd, minds = Crowd(brain, 3, seed=-1), [brain.mind(seed=seed) for seed in range(-1, 4)]
    crowd.params["w"] = [2, 3, 4]
    crowd.decide({})
    crowd.remove(1)
    assert crowd.add(2) == range(2, 4)
    for mind in minds[:3]:
        mind.decide({})

    for _ in range(5):
        assert ["abcdef"[i] for i in crowd.decide({}).action] == [
            minds[i].decide({}).action for i in (0, 2, 3, 4)
        ]
    assert crowd.params["w"].tolist() == [2, 4, 1, 1]


def test_a_param_follows_a_new_brain_unless_the_agent_has_its_own():
    def brain(value):
        return Brain(params={"w": Param(value, (0, 1))}, actions={"a": Action(weight="w")})

    crowd = Crowd(brain(0.5), 3)
    crowd.params["w"][1:] = [0.25, 7]
    crowd.brain = brain(0.75)

    assert crowd.decide({}).score.tolist() == crowd.params["w"].tolist() == [0.75, 0.25, 1]
    del crowd.params["w"]
    assert crowd.decide({}).score.tolist() == [0.75] * 3


def test_any_agent_is_explained_as_it_will_decide():
    crowd, names = Crowd(GUARD.replace(select="weighted"), 20), list(GUARD.actions)
    for step in range(4):
        columns = guard_columns(20, seed=step) | {"enemies.id": [[5, 6, 7]]}
        columns["distance"][::2, 0] = NAN

        chosen = [crowd.explain(agent, columns, step).chosen for agent in range(20)]
        choices = crowd.decide(columns, step)

        assert [(names.index(each.action), each.row) for each in chosen] == list(
            zip(*choices[:2], strict=True)
        )
    assert "[6]" in str(crowd.explain(0, columns, 9))


def test_a_saved_or_pickled_crowd_carries_on_alike(tmp_path):
    crowd, restored = Crowd(GUARD.replace(select="weighted"), 50, seed=2**70), Crowd(GUARD, 0)
    crowd.params["panic"][::2] = 0.5
    for step in range(3):
        crowd.decide(guard_columns(50, seed=step), step)
    np.savez(tmp_path / "crowd.npz", **crowd.state())
    restored.brain = crowd.brain
    with np.load(tmp_path / "crowd.npz") as saved:
        restored.restore(saved)
    crowds = [crowd, restored, pickle.loads(pickle.dumps(crowd))]

    for step in range(3, 9):
        first, *others = (each.decide(guard_columns(50, seed=step), step) for each in crowds)
        assert all(np.array_equal(a, b) for other in others for a, b in zip(first, other, strict=True))


def test_a_version_1_crowd_opens_whole():
    crowd = Crowd(GUARD, 0)

    with np.load(FIXTURES / "crowd-v1.npz") as saved:
        crowd.restore(saved)

    first, second = (crowd.mind(agent).state() for agent in range(len(crowd)))
    assert (first["seed"], first["params"], first["cooldowns"]) == (5, {"panic": 0.5}, {"heal": 11})
    assert (second["running"]["action"], second["running"]["target"], second["params"]) == ("chase", 8, {})


def test_a_reloader_swaps_a_crowds_brain(tmp_path):
    (path := tmp_path / "brain.yaml").write_text("actions: {a: {weight: 0.5}}")
    reloader = volition.Reloader(path, interval=0)
    reloader.attach(crowd := Crowd(reloader.current, 2))

    path.write_text("actions: {a: {weight: 0.25}}")
    while not reloader.poll():
        pass

    assert crowd.decide({}).score.tolist() == [0.25, 0.25]


def test_a_param_reads_within_the_range_of_a_new_brain():
    brain = Brain(params={"w": Param(0.25, (0, 1))}, actions={"a": Action(weight="w")})
    crowd = Crowd(brain, 2)
    crowd.params["w"][0] = 0.9

    crowd.brain = brain.replace(params={"w": Param(0.25, (0, 0.5))})

    assert crowd.params["w"].tolist() == [0.5, 0.25]
