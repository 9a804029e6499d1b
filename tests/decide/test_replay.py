"""Recorded decisions, made again by an edited brain."""

import itertools
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import brains, meddle, random_context, random_options, random_readers
from support import dials, foes

import volition
from volition import Action, Consider, Recorder, UsageError, read_trace, replay

BRAIN = dials(tv={}, eat={})
GREEDY = dials(tv={}, eat={"weight": 2})
MEALS = [{"tv": 0.5, "eat": eat} for eat in (0.1, 0.3, 0.4, 0.9)]  # Doubling turns the middle two.


def recorded(path, brain, contexts, names=("ann",)):
    with Recorder(path) as recorder:
        for name in names:
            recorder.attach(mind := brain.mind(), name)
            for now, context in enumerate(contexts):
                mind.decide(context, now)
    return list(read_trace(path))


@pytest.fixture
def record(tmp_path):
    return lambda *args, **kwargs: recorded(tmp_path / "t.jsonl", *args, **kwargs)


def test_only_the_decisions_that_change_are_given_and_all_are_counted(record):
    changes = replay(record(BRAIN, MEALS), GREEDY)

    assert list(map(str, changes)) == [f"{now} s, ann: tv -> eat: eat scores higher" for now in (1, 2)]
    assert (changes.decisions, changes.changed, changes.tally) == (4, 2, {("tv", "eat"): 2})


def test_records_are_read_only_as_far_as_needed(record):
    changes = replay(itertools.cycle(record(BRAIN, MEALS)), GREEDY)

    assert next(changes).new.score == 0.6 and changes.decisions == 2


def test_another_target_is_a_change(record):
    brain = dials(hit={"targets": "foes"})
    coward = brain.with_consideration("hit", 0, Consider("hit", invert=True))

    [change] = replay(record(brain, [{"foes": foes(orc=0.9, imp=0.2)}]), coward)

    assert str(change) == "0 s, ann: hit [orc] -> hit [imp]: hit [imp] scores higher"


def test_an_old_choice_may_be_gone_or_have_been_nothing(record):
    records = record(BRAIN, [{"tv": 1, "eat": 0}, {"tv": 0, "eat": 0}])
    edited = BRAIN.without_action("tv").with_action("nap", Action())

    assert [each.verdict for each in replay(records, edited)] == ["removed", "nothing"]


def test_it_warns_once_of_what_was_never_recorded(record, caplog):
    edited = dials(tv={}, eat={}, nap={}, hit={"targets": "foes"}).with_action("pray", Action(lambda _: 1))

    changes = replay(record(BRAIN, MEALS), edited)

    assert list(changes) == [] and changes.unrecorded == ["nap", "foes", "<lambda>"]
    assert len(caplog.messages) == 1 and "never recorded 'nap', 'foes'" in caplog.messages[0]


def test_a_list_that_was_always_empty_is_no_cause_for_warning(record, caplog):
    brain = dials(hit={"targets": "foes"})

    assert list(replay(record(brain, [{"foes": []}]), brain)) == caplog.messages == []


@pytest.mark.parametrize("records", ["t.jsonl", Path("t.jsonl"), [{"volition": 1}]])
def test_what_is_no_record_is_refused(records):
    with pytest.raises(UsageError, match="read_trace"):
        list(replay(records, BRAIN))


def test_a_scenario_is_refused_with_the_fix():
    with pytest.raises(UsageError, match="full_brain"):
        replay([], volition.load("house"))


@settings(max_examples=max(settings().max_examples // 3, 1))
@given(brains(), brains(), st.integers(0, 2**32))
def test_the_changes_are_those_that_the_reference_evaluator_finds(tmp_path_factory, brain, other, seed):
    rng, path = random.Random(seed), tmp_path_factory.getbasetemp() / "replay.jsonl"
    mind = brain.mind(seed=seed, readers=random_readers(rng))
    with Recorder(path) as recorder:
        recorder.attach(mind)
        for step in range(15):
            mind.decide(context := random_context(rng), step / 2, **random_options(rng, brain))
            meddle(rng, [mind], context, step / 2)
    records = list(read_trace(path))
    again = [(each, each.replay(other).choice) for each in records]

    changes = list(replay(records, other))

    assert [(e.record, e.new) for e in changes] == [(e, new) for e, new in again if new[:2] != e.choice[:2]]
    assert all(each.verdict != "chosen" and json.dumps(each.to_dict()) for each in changes)
    assert list(replay(records, brain)) == []


@pytest.fixture
def replaying(command, record):
    record(BRAIN, MEALS, names=("ann", "[bold]bob"))
    volition.save(GREEDY, "greedy.yaml")
    return lambda *more: command("replay", "greedy.yaml", "t.jsonl", *more)


def test_the_command_counts_all_and_lists_up_to_the_limit(replaying):
    status, out, err = replaying("--limit", 3)

    assert (status, err) == (0, "")
    assert out.splitlines() == [
        "4 of 8 decisions changed (50.0%).",
        "  4  tv -> eat",
        "",
        "1 s, ann: tv -> eat: eat scores higher",
        "2 s, ann: tv -> eat: eat scores higher",
        "1 s, [bold]bob: tv -> eat: eat scores higher",
        "... and 1 more. Raise --limit to see them.",
    ]


def test_the_command_gives_one_minds_changes_as_json(replaying):
    data = json.loads(replaying("--mind", "ann", "--json")[1])

    assert (data["decisions"], data["tally"]) == (4, [{"old": "tv", "new": "eat", "count": 2}])
    assert [(e["now"], e["old"]["action"], e["new"]["score"], e["verdict"]) for e in data["changes"]] == [
        (1, "tv", 0.6, "outscored"),
        (2, "tv", 0.8, "outscored"),
    ]


def test_a_terminal_shows_progress_when_it_is_slow(replaying, monkeypatch):
    monkeypatch.setattr("volition.cli.progress_bar._DELAY", -1)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")

    _, out, err = replaying()

    assert "Replaying" in err and out.startswith("4 of 8")


def test_the_command_names_bad_input(replaying, command):
    for (status, out, err), message in [
        (replaying("--mind", "anne"), "Did you mean 'ann'?"),
        (replaying("--limit", -1), "--limit must be"),
        (command("replay", "greedy.yaml", "none.jsonl"), "none.jsonl"),
        (command("replay", "greedy.yaml", "greedy.yaml"), "not a line of a Volition trace"),
        (command("replay", "t.jsonl", "greedy.yaml"), "the brain comes first"),
    ]:
        assert (status, out) == (2, "") and message in err


def test_a_scenarios_run_replays_unchanged(command):
    command("run", "house", "--seconds", 40, "--trace", "house.jsonl")
    count = len(Path("house.jsonl").read_text().splitlines())

    assert count and command("replay", "house", "house.jsonl") == (
        0,
        f"0 of {count:,} decisions changed.\n",
        "",
    )


def test_it_warns_that_forced_decisions_cannot_change(tmp_path, caplog):
    with Recorder(tmp_path / "t.jsonl") as recorder:
        recorder.attach(mind := BRAIN.mind(), "player")
        mind.decide(MEALS[0], 0)
        for now in (1, 2):
            mind.force("tv")
            mind.decide(MEALS[3], now)

    assert list(replay(read_trace(tmp_path / "t.jsonl"), GREEDY)) == []
    assert len(caplog.messages) == 1 and "2 of the decisions were forced" in caplog.messages[0]
