"""Explaining a decision, recording it, and replaying it."""

import io
import json

import pytest
from support import FIXTURES, Ramp, dials, foes

import volition
from volition import (
    Action,
    Brain,
    Consider,
    FileError,
    Group,
    Input,
    Recorder,
    UsageError,
    curves,
    read_trace,
)


def verdicts(trace):
    return {each.label: each.verdict for each in trace.candidates}


def test_a_trace_shows_the_raw_value_the_x_and_the_output():
    heal = Action(
        Group(Consider("health", curves.Power(2), invert=True), lambda context: 1, combine="mean"), weight=2
    )
    trace = Brain(inputs={"health": Input(0, 200)}, actions={"heal": heal}).mind().explain({"health": 50})

    (group,) = trace.chosen.steps
    curve, function = group.parts
    assert (curve.input, curve.value, curve.x, curve.output) == ("health", 50, 0.75, 0.5625)
    assert (function.output, group.output, trace.chosen.score) == (1, 0.78125, 1.5625)
    assert str(trace).splitlines() == [
        "Chose heal: it has the highest score.",
        "> heal  1.562  chosen",
        "      mean of 2 -> 0.781",
        "        health = 50 -> inverted x 0.750 -> power -> 0.562",
        "        <lambda>() -> 1.000",
        "      weight 2",
    ]


def test_a_trace_says_why_each_candidate_lost():
    ranked = {"rank": 1}
    brain = dials(
        won=ranked,
        tied=ranked,
        lower=ranked,
        unranked={},
        zero={},
        unknown={},
        barred={},
        cooling={"cooldown": 5},
        vetoed={"requires": "zero"},
        hit={"targets": "foes"},
    )
    mind = brain.mind()
    mind.force("cooling", now=0)
    mind.finish(1)
    context = dict.fromkeys(brain.inputs, 0.5) | {"lower": 0.4, "zero": 0, "unknown": None, "foes": []}

    trace = mind.explain(context, 2, among=set(brain.actions) - {"barred"})

    assert list(verdicts(trace).values()) == [
        *("chosen", "tie", "outscored", "outranked", "threshold"),
        *("missing", "not_among", "cooling_down", "requires", "no_targets"),
    ]
    assert (trace.candidates[7].why, trace.candidates[7].score) == ("it is cooling down until 6 s", 0.5)


def test_a_trace_gives_the_chances_of_a_draw():
    trace = (
        dials(hit={"targets": "foes"})
        .mind()
        .explain({"foes": foes(a=0.25, b=0.75, c=0.1)}, select="weighted", top=2)
    )

    assert [each.chance for each in trace.candidates] == [0.25, 0.75, None]
    assert verdicts(trace)["hit [c]"] == "below_top"


def test_a_trace_names_a_hold_a_force_and_a_timeout():
    mind = dials(a={"hold": "until_finished"}, b={}).mind()
    mind.decide({"a": 1, "b": 0})
    context = {"a": 0, "b": 1}

    assert verdicts(mind.explain(context)) == {"a": "chosen", "b": "held"}
    assert verdicts(mind.explain(context, budget=0)) == {"a": "chosen", "b": "timed_out"}
    mind.force("a")
    assert verdicts(mind.explain(context)) == {"a": "chosen", "b": "forced"}


@pytest.fixture
def record(tmp_path):
    def record(mind, *contexts, **options):
        with Recorder(tmp_path / "t.jsonl", **options) as recorder:
            recorder.attach(mind, "Zoë")
            for context in contexts:
                mind.decide(context)
        return tmp_path / "t.jsonl"

    return record


def test_a_record_replays_against_an_edited_brain_with_inputs_that_were_skipped(record):
    brain = dials(a={}, b={"weight": 0})
    (line,) = read_trace(record(brain.mind(readers={"b": lambda context: 0.75}), {"a": 0.5}))

    assert (line.mind, line.choice.action, line.inputs) == ("Zoë", "a", {"a": 0.5, "b": 0.75})
    assert line.replay(dials(b={}, a={}, new={})).choice[:3:2] == ("b", 0.75)


def test_a_skipped_reader_that_fails_or_is_not_wanted_is_recorded_as_missing(record):
    brain, calls = dials(a={}, b={"weight": 0}), []
    failing = brain.mind(readers={"b": lambda context: 1 / 0})
    counting = brain.mind(readers={"b": lambda context: calls.append(1) or 1})

    assert next(read_trace(record(failing, {"a": 1}))).inputs["b"] is None
    assert next(read_trace(record(counting, {"a": 1}, complete=False))).inputs["b"] is None
    assert not calls


def test_an_edit_elsewhere_does_not_swap_the_results_of_two_lambdas(record):
    brain = Brain(actions={"a": Action(lambda context: 0.2), "b": Action(lambda context: 0.9)})
    (line,) = read_trace(record(brain.mind(), {}))

    assert line.replay(brain.without_action("a")).choice == line.choice == ("b", None, 0.9, True, False)


def test_records_appended_after_a_crash_are_read(record):
    path = record(dials(a={}).mind(), {"a": 1})
    whole = path.read_text()
    path.write_text(whole + whole[:50] + whole + whole)

    assert len(list(read_trace(path))) == 3


def test_a_held_target_without_an_id_replays(record):
    brain, weak = dials(hit={"targets": "foes", "hold": "until_finished"}), {"hit": 0.1}
    *_, last = read_trace(record(brain.mind(), {"foes": [weak]}, {"foes": [{"hit": 1}, weak]}))

    assert last.replay(brain).choice.target.row == last.choice.target.row == 1


def test_a_file_cut_off_anywhere_gives_its_whole_lines(record):
    path = record(dials(a={}).mind(), {"a": 1}, {"a": 0.5})
    data = path.read_bytes()
    for length in range(0, len(data), 7):
        path.write_bytes(data[:length])

        assert len(list(read_trace(path))) == data[: length + 1].count(b"\n")


@pytest.mark.parametrize("last", ['{"volition":1,oops}\n', '{"volition":1,}', '{"volition":1,"mi\n', "{} {}"])
def test_a_malformed_last_line_is_an_error(record, last):
    path = record(dials(a={}).mind(), {"a": 1})
    path.write_text(path.read_text() + last)

    with pytest.raises(FileError, match="t.jsonl:2: this line is not valid JSON"):
        list(read_trace(path))


def test_a_record_that_was_cut_off_is_skipped_with_a_warning(record, caplog):
    path = record(dials(a={}).mind(), {"a": 1})
    line = path.read_text()
    path.write_text(line[:40] + line + '{"volition":1,"mind":"a}')

    assert len(list(read_trace(path))) == 1
    assert caplog.messages == [f"{path}:{n}: skipped a record that was cut off." for n in (1, 2)]


def test_a_recorded_action_must_be_a_name(record):
    path = record(dials(a={}).mind(), {"a": 1})
    path.write_text(path.read_text().replace('"action":"a"', '"action":["a"]', 1))

    with pytest.raises(FileError, match="action: must be a name"):
        list(read_trace(path))


def test_a_quoted_version_is_read(record):
    path = record(dials(a={}).mind(), {"a": 1})
    path.write_text(path.read_text().replace('"volition":1', '"volition":"1"', 1))

    assert [each.choice.action for each in read_trace(path)] == ["a"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"volition": 1, "mi', "not valid JSON"),
        ('{"volition": 3}', "version 3"),
        ('{"volition": "3"}', "version 3"),
        ('{"volition": "one"}', "must be a format version, such as 2, not 'one'"),
        ('{"volition": 1, "choice": 1, "options": 1, "state": 1}', "of the wrong kind"),
        ('{"volition": 1}', "no 'choice'"),
        ("a: 1", "not a line"),
    ],
)
def test_a_bad_line_in_the_middle_is_an_error_with_its_number(record, line, message):
    path = record(dials(a={}).mind(), {"a": 1})
    path.write_text(path.read_text() + line + "\n" + path.read_text())

    with pytest.raises(FileError, match=f"t.jsonl:2: .*{message}"):
        list(read_trace(path))


def test_a_stream_gets_strict_json_until_the_mind_is_detached():
    stream, mind = io.StringIO(), dials(a={}).mind()
    recorder = Recorder(stream)
    recorder.attach(mind)
    with pytest.raises(UsageError, match="already has a recorder"):
        Recorder(io.StringIO()).attach(mind)
    mind.decide({"a": float("inf")})
    mind.explain({"a": 1})
    recorder.close()
    mind.decide({"a": 1})

    line = json.loads(stream.getvalue(), parse_constant=pytest.fail)
    assert (line["volition"], line["inputs"]) == (1, {"a": "inf"})


def test_trace_format_version_1_opens_whole():
    brain = volition.load(FIXTURES / "brain-v1.yaml", curves=[Ramp])
    records = list(read_trace(FIXTURES / "trace-v1.jsonl"))

    assert len(records) == 6
    for each in records:
        replayed = each.replay(brain).choice
        assert (replayed.action, replayed.score) == (each.choice.action, pytest.approx(each.choice.score))
