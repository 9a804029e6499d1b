"""A trace is followed while it grows, is cut off, and is begun anew."""

import asyncio
import io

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
    follower.close()

    assert "trace.jsonl:2: this line is over the limit of 1,000" in follower.error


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
