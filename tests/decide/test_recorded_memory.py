"""Traces of brains with memory, teams and named inputs."""

import io
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_strategies import full_brains, meddle_with_memory, random_full_context
from strategies import meddle, random_options, random_readers
from support import FIXTURES

import volition
from volition import Action, Brain, Consider, Goals, Input, Recorder, Require, Team, UsageError, read_trace
from volition.check import check
from volition.files.trace_files import parse_records
from volition.recording.fast_replay import decide_again
from volition.tune import tune

INPUTS = {"stance": Input(one_of=["inf", "prone"]), "distance": Input(0, 10, of="doors")}
DOORS = [{"id": "a", "distance": 1}, {"id": "b", "distance": 5}]
CONTEXT = {"stance": "inf", "doors": DOORS}
UNTRIED = Require("$target.since_failed", at_least=10)
FREE = Require("$target.team", below=1)


def opener(*requires, inputs=INPUTS, **options):
    near = Consider("distance", invert=True)
    actions = {"open": Action(near, targets="doors", requires=requires), "wait": Action(weight=0.1)}
    return Brain(inputs=inputs, actions=actions, **options)


def play(brain, to):
    """A mind fails at door a, yields b to a team-mate, and forgets its failure."""
    team = Team()
    mind, mate = brain.mind(team=team), brain.mind(team=team)
    with Recorder(to) as recorder:
        recorder.attach(mind, "thief")
        mind.decide(CONTEXT, 0)
        mind.fail(1)
        mate.force("open", DOORS[1], 1)
        mind.decide(CONTEXT, 2)
        mind.forget("open")
        mind.decide(CONTEXT, 3)


def lines_of(brain):
    play(brain, stream := io.StringIO())
    return stream.getvalue().splitlines(keepends=True)


def records_of(brain):
    return list(parse_records("trace", lines_of(brain)))


def summary(choice):
    return choice._replace(target=choice.target and choice.target.row)


@settings(max_examples=settings().max_examples // 4)
@given(full_brains(), st.integers(0, 2**32), st.booleans())
def test_every_record_of_a_team_replays_to_the_scores_that_it_had(brain, seed, with_ids):
    rng, stream, team = random.Random(seed), io.StringIO(), Team()
    readers, recorder = random_readers(rng), Recorder(stream)
    minds = [brain.mind(seed=seed + i, readers=readers, team=team) for i in range(3)]
    for mind in minds:
        recorder.attach(mind)
    traces, objects = [], {}
    for step in range(45):
        mind, context, now = rng.choice(minds), random_full_context(rng), step / 4 % 9
        for name in () if with_ids else ("foes", "loot"):
            for row, target in enumerate(context[name]):
                context[name][row] = objects.setdefault(row % 3, {})
                context[name][row].update(target, id=None)
        options = random_options(rng, brain)
        traces.append(mind.explain(context, now, **options))
        mind.decide(context, now, **options)
        meddle(rng, [mind], context, now)
        meddle_with_memory(rng, [mind], now)

    records = list(parse_records("trace", stream.getvalue().splitlines()))
    for record, live in zip(records, traces, strict=True):
        again = record.replay(brain)
        assert summary(again.choice) == summary(decide_again(record, brain)) == summary(record.choice)
        assert [(c.verdict, c.counted) for c in again.candidates if c.verdict == "chosen" or c.chance] == [
            (c.verdict, c.counted) for c in live.candidates if c.verdict == "chosen" or c.chance
        ]
        assert [c.verdict for c in again.candidates] == [c.verdict for c in live.candidates]
    changes = volition.replay(records, brain)
    assert (list(changes), changes.unrecorded) == ([], [])


def test_the_stored_trace_of_version_2_opens_and_is_what_is_written_today():
    brain = opener(UNTRIED, FREE)
    records = list(read_trace(FIXTURES / "trace-v2.jsonl"))

    assert [each.replay(brain).chosen.label for each in records] == ["open [a]", "wait", "open [a]"]
    assert records[0].inputs == {"stance": "inf"}
    assert lines_of(brain) == (FIXTURES / "trace-v2.jsonl").read_text().splitlines(keepends=True)


def test_a_line_holds_names_counts_and_calls():
    first, second, third = map(json.loads, lines_of(opener(UNTRIED, FREE)))

    assert (first["volition"], first["inputs"]) == (2, {"stance": {"name": "inf"}})
    assert [each.get("team") for each in second["targets"]["doors"]] == [None, {"open": 1}]
    assert second["state"]["memory"]["targets"] == [{"id": "a", "cells": {"failed:open": 1}}]
    assert second["calls"] == [{"call": "fail", "now": 1}]
    assert third["calls"] == [{"call": "forget", "name": "open"}]


def test_a_brain_that_uses_none_of_it_records_nothing_more():
    old = json.loads((FIXTURES / "trace-v1.jsonl").read_text().splitlines()[0])

    after_failing = json.loads(lines_of(opener(inputs={"distance": INPUTS["distance"]}))[1])

    assert after_failing["volition"] == after_failing["state"]["volition"] == 1
    assert after_failing.keys() <= old.keys()
    assert [list(each) for each in after_failing["targets"]["doors"]] == [["id", "inputs"]] * 2


def test_an_edit_to_a_limit_on_memory_shows_in_a_replay(caplog):
    impatient = opener(Require("$target.since_failed", at_least=0.5), FREE)

    changes = volition.replay(records_of(opener(UNTRIED, FREE)), impatient)

    assert [(each.record.now, each.new.target.id) for each in changes] == [(2, "a")]
    assert (changes.unrecorded, caplog.text) == ([], "")


@pytest.mark.parametrize(
    ("recorded", "replayed", "lacked"),
    [
        (opener(), opener(UNTRIED), "$target.since_failed.open"),
        (opener(UNTRIED), opener(UNTRIED, FREE), "$target.team.open"),
        (opener(UNTRIED), opener(Require("$since_failed", above=1)), "$since_failed.open"),
        (opener(Require("$count", below=9)), opener(Require("$count.wait", below=9)), "$count.wait"),
        (opener(UNTRIED, remembers=1), opener(UNTRIED), "$target.since_failed.open"),
    ],
)
def test_memory_that_a_trace_lacks_is_never_passed_over_in_silence(recorded, replayed, lacked, caplog):
    records = records_of(recorded)
    changes = volition.replay(records, replayed)
    list(changes)
    records[1].replay(replayed)
    records[1].why_not(replayed, "wait")

    assert changes.unrecorded == [lacked]
    assert caplog.text.count(f"the trace lacks {lacked!r}") == 2
    for judge in (check, tune):
        with pytest.raises(UsageError, match="Record it again with this brain"):
            judge(replayed, examples=records)


def test_a_change_that_rests_on_lacking_memory_says_that_it_is_unsure():
    (change,) = volition.replay(records_of(opener(UNTRIED, FREE)), opener(Require("$since", above=5)))

    assert str(change).endswith("(unsure, as the trace lacks $since.open)")


@pytest.mark.parametrize(
    ("stance", "require", "unrecorded"),
    [
        (Input(one_of=["flying", "prone", "inf"]), Require("stance", is_="inf"), []),
        (Input(one_of=["flying", "prone"]), Require("stance", is_="flying"), ["stance=inf"]),
        (Input(), Require("stance", below=1), ["stance"]),
    ],
)
def test_a_name_is_matched_by_its_spelling_and_never_by_its_position(stance, require, unrecorded):
    changes = volition.replay(records_of(opener()), opener(require, inputs=INPUTS | {"stance": stance}))

    assert (len(list(changes)), changes.unrecorded) == (3 if unrecorded else 0, unrecorded)


def test_a_new_count_is_worked_out_from_a_recorded_list_or_else_reported():
    def replay_counting(among):
        inputs = INPUTS | {"many": Input(count_of=among)}
        changes = volition.replay(records_of(opener()), opener(Require("many", is_=2), inputs=inputs))
        return len(list(changes)), changes.unrecorded

    assert replay_counting("doors") == (0, [])
    assert replay_counting("guards") == (3, ["guards"])


def test_switches_are_counted_with_the_recorded_failures_forgetting_and_team():
    brain = opener(UNTRIED, FREE, goals=Goals(switches=100))

    tuning = tune(brain, examples=records_of(brain), effort=0.01, workers=1)

    assert [each.before for each in tuning.outcomes] == [100, 40]  # Two switches in three seconds.


@pytest.mark.parametrize(
    ("old", "new"), [('"fail"', '"explode"'), ('"remembers":16', '"remembers":"x"'), ('{"open":1}', "[1]")]
)
def test_a_damaged_line_is_refused_with_its_number(tmp_path, old, new):
    Path(tmp_path / "t.jsonl").write_text("".join(lines_of(opener(UNTRIED, FREE))).replace(old, new))

    with pytest.raises(volition.FileError, match=r"t.jsonl:\d: this is not a recorded decision"):
        list(read_trace(tmp_path / "t.jsonl"))
