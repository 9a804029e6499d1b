"""What the studio works out for itself must agree with the library."""

import dataclasses
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from language_strategies import fewer_examples, full_brains
from support import ROOT, Ramp

import volition
from volition import Action, Brain, Consider, Input, curves
from volition.recording.record import situation_of
from volition.studio.state.background_tasks import Memo
from volition.studio.state.draft import Version
from volition.studio.state.editing.handles import handles_of
from volition.studio.state.explainer import Explainer
from volition.studio.state.trying import decision_map, mind_setup, try_inputs

TIES = Brain(
    inputs={"a": Input(), "b": Input()},
    actions={
        "first": Action(Consider("a", curves.Step())),
        "second": Action(Consider("b", curves.Step())),
        "urgent": Action(Consider("a", invert=True), weight=0.5, rank=1, rank_from=0.4),
    },
    threshold=0.3,
)


@pytest.mark.parametrize(
    "source", ["guard", "life", "village", ROOT / "benchmarks" / "standard-brain.yaml", TIES]
)
def test_the_decision_map_shows_what_the_reference_evaluator_chooses(source):
    version, rng = (
        Version.of(source if isinstance(source, Brain) else volition.load(source)),
        random.Random(0),
    )
    brain, memo = version.brain.replace(select="best"), Memo()
    for turn in range(6):
        context = try_inputs.with_defaults(brain, {"enemies": [{}, {}]})
        refs = try_inputs.input_refs(brain, context)
        for ref in refs:
            value = (
                None if turn == 5 and ref is refs[0] else rng.choice(decision_map.cell_centres(brain, ref))
            )
            context = try_inputs.with_value(context, ref, value)
        if turn % 2 == 0:  # Otherwise what is remembered of the last map must not show through.
            across, up = rng.sample(refs, 2)
        record = try_inputs.record_for(version, context)

        grid = decision_map.winners(situation_of(record, brain), across, up, memo)

        for row, column in (rng.choices(range(decision_map.CELLS), k=2) for _ in range(25)):
            there = try_inputs.with_value(context, across, decision_map.cell_centres(brain, across)[column])
            there = try_inputs.with_value(there, up, decision_map.cell_centres(brain, up)[row])
            assert [*brain.actions, None][grid[row, column]] == try_inputs.record_for(version, there).replay(
                brain
            ).choice.action


def random_setup(rng, situation):
    actions = list(situation.brain.actions)
    candidates = [(name, label) for name in actions for label in mind_setup.target_labels(situation, name)]
    facts = {fact: rng.choice([1, 2, 5]) for fact in mind_setup.facts_read(situation) if rng.random() < 0.5}
    return mind_setup.MindSetup(rng.choice([None, *candidates]), rng.random(), rng.choice(actions), facts)


def any_value(rng, brain, ref):
    return value_in_cell(brain, ref, rng.randrange(decision_map.CELLS))


def value_in_cell(brain, ref, cell):
    number, names = decision_map.cell_centres(brain, ref)[cell], brain.inputs[ref.input].one_of
    return names[int(number)] if names else number


@fewer_examples
@given(full_brains(with_functions=False), st.integers(0, 1000))
def test_the_map_and_the_ranking_follow_the_reference_through_the_whole_language(brain, seed):
    brain, rng, memo, explainer = brain.replace(select="best"), random.Random(seed), Memo(), Explainer()
    version = Version.of(brain)
    context = try_inputs.with_defaults(brain, {"foes": [{}, {}]})
    refs = try_inputs.input_refs(brain, context)
    setup = random_setup(rng, situation_of(try_inputs.record_for(version, context), brain))
    across, up = rng.sample(refs, 2)
    for _ in range(2):  # What is remembered of the first map must not show through.
        for ref in refs:
            context = try_inputs.with_value(context, ref, any_value(rng, brain, ref))
        situation = situation_of(try_inputs.record_for(version, context, setup), brain)

        grid = decision_map.winners(situation, across, up, memo)

        for row, column in (rng.choices(range(decision_map.CELLS), k=2) for _ in range(4)):
            there = try_inputs.with_value(context, across, value_in_cell(brain, across, column))
            there = try_inputs.with_value(there, up, value_in_cell(brain, up, row))
            record = try_inputs.record_for(version, there, setup)
            trace = record.replay(brain)
            assert [*brain.actions, None][grid[row, column]] == trace.choice.action
            assert str(explainer.trace(record, brain)) == str(trace)


def test_explaining_only_what_changed_gives_the_whole_trace():
    guard, explainer = volition.load("guard"), Explainer()
    record = try_inputs.record_for(Version.of(guard), try_inputs.with_defaults(guard, {}))
    heavy = guard.with_action("heal", guard.actions["heal"].replace(weight=3))

    for brain in (guard, heavy, heavy.replace(threshold=0.8), guard, guard.replace(params={"panic": 0.1})):
        assert explainer.trace(record, brain) == record.replay(brain)
    for values in ({}, {"potions": 0}, {"health": 5}, {"health": None}, {"enemies": []}, {"panic": 0.4}):
        record = try_inputs.record_for(Version.of(guard), try_inputs.with_defaults(guard, values))
        assert explainer.trace(record, guard) == record.replay(guard)


@pytest.mark.parametrize(
    ("curve", "handle", "x", "y"),
    [
        (curves.Linear(), "foot", 0.3, 0.0),
        (curves.Linear(scale=2, offset=-1.2), "top", 0.9, 1.0),
        (curves.Constant(0.5), "value", 0.5, 0.8),
        (curves.Power(), "exponent", 0.25, 0.5),
        (curves.Power(), "top", 1.0, 0.6),
        (curves.Logistic(), "midpoint", 0.8, 0.5),
        (curves.Logistic(scale=0.5), "steepness", 0.7, 0.35),
        (curves.Logit(), "level", 0.5, 0.3),
        (curves.Logit(), "steepness", 0.9, 0.9),
        (curves.Exponential(), "steepness", 0.3, 0.7),
        (curves.Bell(), "center", 0.2, 1.0),
        (curves.Bell(), "width", 0.9, 0.5),
        (curves.Step(), "foot", 0.0, 0.2),
        (Ramp(), "start", 0.75, 0.5),
    ],
    ids=str,
)
def test_a_dragged_curve_passes_through_the_pointer(curve, handle, x, y):
    drag = next(each.drag for each in handles_of(curve, {}) if each.name == handle)

    moved = dataclasses.replace(curve, **{key: value for (key,), value in drag(x, y).items()})

    assert moved(x) == pytest.approx(y, abs=0.005)


def test_a_point_and_a_cut_stop_at_their_neighbours():
    drawn = curves.Keyframes([[0, 0], [0.3, 0.5], [0.6, 1]])
    pieces = (
        curves.Piecewise()
        .then(curves.Linear(), until=0.2)
        .then(curves.Linear(), until=0.5)
        .then(curves.Linear())
    )

    assert handles_of(drawn, {})[1].drag(0.9, 0.1) == {("points", 1, 0): 0.6, ("points", 1, 1): 0.1}
    assert handles_of(pieces, {})[0].drag(0.9, 0.1) == {("pieces", 0, "until"): 0.499}
