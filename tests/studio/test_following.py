"""A trace is followed while it grows, is cut off, and is begun anew."""

import asyncio
import io

import psutil
import pytest
from support import dials

import volition
from volition.studio.state.background_tasks import Pacer
from volition.studio.state.timelines.playhead import Playhead
from volition.studio.state.timelines.trace_follower import TraceFollower


def lines(*choices, start=0.0, gap=1.0):
    mind, text = dials(eat={}, nap={}).mind(), io.StringIO()
    volition.Recorder(text).attach(mind, "cat")
    for i, choice in enumerate(choices):
        mind.decide({"eat": 0, "nap": 0, choice: 1}, None if start is None else start + i * gap)
    return text.getvalue().encode()


@pytest.fixture
def log_of(tmp_path):
    """Writes the file, and gives the log of one follower."""
    follower = TraceFollower(tmp_path / "trace.jsonl")

    def write(content):
        follower.path.write_bytes(content)
        asyncio.run(follower.poll(Pacer()))
        return follower.log

    yield write
    follower.close()


def test_a_line_counts_once_it_is_whole(log_of):
    whole = lines("eat", "nap", "eat")

    log = log_of(whole[:-20])
    assert log.actions == ["eat", "nap"]
    assert len(log_of(whole[:-1])) == 3
    assert log_of(whole) is log
    assert (log.actions, list(log.times), log.fault) == (["eat", "nap", "eat"], [0, 1, 2], "")
    assert log.record(2).inputs == {"eat": 1, "nap": 0}


@pytest.mark.parametrize("again", [["nap"], ["nap"] * 5])
def test_a_restarted_game_begins_a_new_log(log_of, again):
    log_of(lines("eat", "eat"))

    assert log_of(lines(*again)).actions == again


def test_a_bad_line_is_named_and_passed_over(log_of):
    log = log_of(lines("eat") + b"hello\n" + lines("nap")[:50] + lines("nap", start=5.0))

    assert log.actions == ["eat", "nap"]
    assert log.fault == "trace.jsonl:2: this is not a line of a Volition trace."


def test_a_malformed_last_line_is_named_without_its_line_ending(log_of):
    assert "trace.jsonl:2: this line is not valid JSON" in log_of(lines("eat") + b'{"volition":1,}').fault


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_line_over_the_limit_stops_the_reading(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr("volition.limits.TRACE_LINE_CHARACTERS", 1000)
    follower = TraceFollower(tmp_path / "trace.jsonl")
    follower.path.write_text(lines("eat").decode() + "{" * 2000, encoding)

    asyncio.run(follower.poll(Pacer()))

    assert "trace.jsonl:2: this line is over the limit of 1,000" in follower.error
    follower.close()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_trace_that_windows_saved_again_opens(log_of, encoding):
    log = log_of(lines("eat", "nap").decode().replace("\n", "\r\n").encode(encoding))

    assert [log.record(i).choice.action for i in range(len(log))] == ["eat", "nap"]


@pytest.mark.parametrize("times", [{"start": None}, {"gap": -1.0}, {"gap": 0.0}], ids=str)
def test_each_decision_can_be_stepped_to_whatever_the_clock_did(log_of, times):
    log, head, seen = log_of(lines("eat", "nap", "eat", **times)), Playhead(), []
    head.go_to(log, 0)

    for by in (1, 1, 1, -1):
        head.step(log, by)
        seen.append(head.number_in(log))

    assert seen == [1, 2, 2, 1]


def test_one_time_out_of_order_leaves_the_others_as_they_are(log_of):
    log = log_of(lines("eat", "nap", start=10.0) + lines("eat", start=3.0) + lines("nap", "eat", start=12.0))

    assert (list(log.times), log.moved_count, len(log.lanes)) == ([10, 11, 11, 12, 13], 1, 1)


def test_a_clock_that_starts_again_begins_a_new_lane(log_of):
    log = log_of(lines("eat", "nap", start=10.0) + lines("eat", "nap", "eat"))

    assert (log.lanes, list(log.times)) == ({"cat": [0, 1], "cat (2)": [2, 3, 4]}, [10, 11, 0, 1, 2])


def test_two_minds_of_one_name_have_a_lane_each(log_of):
    minds, text = [dials(eat={}).mind() for _ in range(2)], io.StringIO()
    recorder = volition.Recorder(text)
    for mind in minds:
        recorder.attach(mind, "cat")
    for now in range(2):
        for mind in minds:
            mind.decide({"eat": 1}, now)

    assert log_of(text.getvalue().encode()).lanes == {"cat": [0, 2], "cat (2)": [1, 3]}


def test_the_playhead_goes_to_the_next_time_that_an_action_was_chosen(log_of):
    log, head = log_of(lines("eat", "nap", "nap", "eat", "nap")), Playhead()
    head.go_to(log, 1)

    assert head.go_to_choice(log, "nap", 1) and head.number_in(log) == 4
    assert not head.go_to_choice(log, "nap", 1)


def test_the_trace_is_not_held_open_against_the_game(log_of):
    log_of(lines("eat", "nap")).record(1)

    assert not [each for each in psutil.Process().open_files() if each.path.endswith("trace.jsonl")]
