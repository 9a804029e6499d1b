"""What a mind remembers, and what its team sees, after its brain is reloaded."""

import pytest

from volition import Reloader, Team

THIEF = """\
inputs: {distance: {range: [0, 10], of: doors}}
actions:
  open:
    tags: [noisy]
    targets: doors
    requires:
      - {input: $target.since_failed, at_least: 10}
      - {input: $count, below: 9}
      - {input: $target.team.noisy, below: 1}
    consider: [{input: distance, invert: true}]
  wait: {weight: 0.1}
"""
CONTEXT = {"doors": [{"id": name, "distance": far} for name, far in [("a", 1), ("b", 2), ("c", 3)]]}


@pytest.fixture
def reloader(tmp_path):
    (tmp_path / "thief.yaml").write_text(THIEF)
    return Reloader(tmp_path / "thief.yaml", interval=0)


@pytest.fixture
def thief(reloader):
    """A mind that failed at door a at 0 s, and at door b at 1 s."""
    mind = reloader.current.mind(team=Team())
    reloader.attach(mind)
    for now in (0, 1):
        mind.decide(CONTEXT, now)
        mind.fail(now)
    return mind


def save(reloader, text):
    reloader.path.write_text(text)
    assert (sum(reloader.poll() for _ in range(3)), reloader.error) == (1, None)


def door_chosen(mind, now):
    target = mind.decide(CONTEXT, now).target
    return target and target["id"]


@pytest.mark.parametrize(
    ("old", "new", "door"),
    [
        pytest.param("weight: 0.1", "weight: 0.2", "c", id="another number changes"),
        pytest.param("actions:", "actions:\n  nap: {weight: 0.05}", "c", id="an action is put first"),
        pytest.param("at_least: 10", "at_least: 4.5", "a", id="a shorter wait counts from the old failure"),
        pytest.param("below: 9", "below: 2", None, id="a lower limit counts the old runs"),
        pytest.param("$count", "$count.noisy", "c", id="it is read through a tag"),
        pytest.param("$count, below: 9", "$count.noisy, below: 2", None, id="a tag counts the old runs"),
        pytest.param("actions:", "remembers: 1\nactions:", "a", id="fewer targets keep the latest"),
        pytest.param("  open:", "  force:", "a", id="a renamed action starts afresh"),
        pytest.param("$target.since_failed", "$since_failed", "a", id="what was not kept never happened"),
    ],
)
def test_a_reload_keeps_the_memory_that_still_applies(reloader, thief, old, new, door):
    save(reloader, THIEF.replace(old, new))

    assert door_chosen(thief, now=5) == door


def test_memory_that_a_brain_stopped_reading_is_dropped_for_good(reloader, thief):
    save(reloader, "actions: {open: {targets: doors}}")
    assert "memory" not in thief.state()

    save(reloader, THIEF)

    assert door_chosen(thief, now=5) == "a"


def test_a_broken_save_loses_no_memory(reloader, thief):
    reloader.path.write_text(THIEF.replace("$count", "$cuont"))
    assert any(reloader.poll() for _ in range(3)) and "$count" in str(reloader.error)

    assert door_chosen(thief, now=5) == "c"


@pytest.mark.parametrize(
    ("edited", "door"),
    [
        pytest.param(THIEF.replace("0.1", "0.2"), "b", id="it goes on"),
        pytest.param("actions: {open: {targets: doors}}", "a", id="it loses its tag"),
        pytest.param("actions: {wait: {}}", "a", id="its action is removed"),
    ],
)
def test_the_team_sees_a_reloaded_mind_as_it_is_now(reloader, thief, edited, door):
    mate = reloader.current.mind(team=thief.team)
    assert door_chosen(thief, now=20) == "a"

    save(reloader, edited)

    assert door_chosen(mate, now=21) == door
