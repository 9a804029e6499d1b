"""The native and the generated evaluator against the reference, on generated brains over many steps."""

import json
import random

from hypothesis import given
from hypothesis import strategies as st
from language_strategies import fewer_examples, full_brains, meddle_with_memory, random_full_context
from strategies import brains, meddle, random_context, random_options, random_readers
from support import ReferenceMind, mind_of_separate_actions, python_mind

from volition import Mind, Recorder, Team, read_trace

seeds = st.integers(0, 2**32)
KINDS = (ReferenceMind, Mind, python_mind, mind_of_separate_actions)
"""A `Mind` is native where that is installed, as CI requires."""


@given(brain=brains(), other=brains(), seed=seeds)
def test_all_evaluators_make_the_same_choices_with_the_same_scores(brain, other, seed):
    rng = random.Random(seed)
    readers = random_readers(rng)
    minds = [kind(brain, seed=seed, readers=readers) for kind in KINDS]
    for step in range(40):
        context, options, now = random_context(rng), random_options(rng, minds[0].brain), step / 2 % 7

        expected, *others = (mind.decide(context, now, **options) for mind in minds)

        # They do the same operations in the same order, so no tolerance is needed.
        for actual in others:
            assert actual[::2] == expected[::2] and actual.changed == expected.changed
            assert actual.target is expected.target and type(actual.score) is float
        assert all(mind.state() == minds[0].state() for mind in minds[1:])
        meddle(rng, minds, context, now)
        if step == 30:
            for mind in minds:
                mind.brain = other


@fewer_examples
@given(brain=full_brains(), other=full_brains(), seed=seeds)
def test_all_evaluators_agree_on_the_whole_language_for_a_team_of_three(brain, other, seed):
    rng = random.Random(seed)
    readers, teams = random_readers(rng), {kind: Team() for kind in KINDS}
    groups = [
        [kind(brain, seed=seed + i, readers=readers, team=team) for kind, team in teams.items()]
        for i in range(3)
    ]
    for step in range(60):
        minds = groups[0] if step % 2 else rng.choice(groups)
        context, options, now = random_full_context(rng), random_options(rng, minds[0].brain), step / 4 % 9

        expected, *others = (mind.decide(context, now, **options) for mind in minds)

        for actual in others:
            assert actual == expected and actual.target is expected.target and actual.data == expected.data
        assert all(mind.state() == minds[0].state() for mind in minds[1:])
        meddle(rng, minds, context, now)
        meddle_with_memory(rng, minds, now)
        if step == 45:
            for mind in minds:
                mind.brain = other


@given(brains() | full_brains(), seeds)
def test_explain_foretells_decide_and_a_restored_mind_carries_on_alike(brain, seed):
    rng = random.Random(seed)
    mind = brain.mind(seed=seed)
    for step in range(20):
        context, options, now = random_full_context(rng), random_options(rng, brain), step / 2 % 7
        saved = json.dumps(mind.state(), allow_nan=False)
        restored = brain.mind()
        restored.restore(json.loads(saved))

        trace = mind.explain(context, now, **options)

        assert json.dumps(mind.state()) == saved
        assert all(each.verdict and each.why for each in trace.candidates)
        assert json.dumps(trace.to_dict(), allow_nan=False) and str(trace).startswith("Chose")
        assert (
            mind.decide(context, now, **options) == trace.choice == restored.decide(context, now, **options)
        )
        meddle(rng, [mind], context, now)
        meddle_with_memory(rng, [mind], now)


@given(brains(), seeds)
def test_recording_changes_nothing_and_every_record_replays_to_its_choice(tmp_path_factory, brain, seed):
    rng, path = random.Random(seed), tmp_path_factory.getbasetemp() / "conformance.jsonl"
    readers = random_readers(rng)
    watched, unwatched = (brain.mind(seed=seed, readers=readers) for _ in range(2))
    choices = []
    with Recorder(path) as recorder:
        recorder.attach(watched)
        for step in range(15):
            context, options = random_context(rng), random_options(rng, brain)
            choices.append(watched.decide(context, step / 2 % 7, **options))
            assert choices[-1] == unwatched.decide(context, step / 2 % 7, **options)
            meddle(rng, [watched, unwatched], context, step / 2 % 7)

    for record, choice in zip(read_trace(path), choices, strict=True):
        for again in (record.choice, record.replay(brain).choice):
            assert again._replace(target=None) == choice._replace(target=None)
            assert (again.target and again.target.id) == (choice.target and choice.target["id"])
