"""With a clock, a moment is shown as a day and an hour, and a length of time in seconds."""

import re

import pytest

from volition import Clock
from volition.report.clock import moment, round_moments

DIVER = """
step: 1
clock: {day: 1440, starts: 8}
needs: {air: {rate: -0.25, fatal: true}}
agents: {ida: {}}
"""
"""A second is a minute. The air lasts 400 s, which is from 08:00 to 14:40."""


@pytest.fixture
def diver(tmp_path):
    (tmp_path / "diver.yaml").write_text(DIVER, encoding="utf-8")
    return tmp_path / "diver.yaml"


def test_a_run_and_its_report_tell_the_day_and_the_hour(command, diver, tmp_path):
    _, out, _ = command("run", diver, "--report", "r.html")

    assert "400 s simulated (to day 1, 14:40)" in out and "died at day 1, 14:40 (400 s) of air" in out
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    texts = re.findall(r">([^<>]+)<", page)
    assert {
        "From day 1, 08:00 to day 1, 14:40, with seed 0",
        "died at day 1, 14:40 of air",
        "400 s",
        "day 1, 09:00",
    } <= set(texts)
    assert "6:40" not in page


def test_a_finding_tells_the_day_and_the_hour(command, diver):
    _, out, _ = command("check", diver, "--json")

    assert "dies of 'air' at day 1, 14:40 (400 s)" in out and '"died_at": 400.0' in out


@pytest.mark.parametrize(
    ("end", "labels"),
    [
        (0.05, []),
        (60, ["day 1, 23:00", "day 2, 00:00", "day 2, 01:00", "day 2, 02:00"]),
        (3000, ["day 4, 00:00", "day 7, 00:00", "day 10, 00:00"]),
    ],
)
def test_ticks_fall_on_round_hours_or_days_whenever_the_clock_starts(end, labels):
    clock = Clock(day=360, starts=22.51)  # An hour is 15 s.

    assert [moment(time, clock) for time in round_moments(0, end, clock, most=4)] == labels
