"""Edits of several places, and saving them."""

import re

import pytest
from studio_brains import rename

import volition
from volition import FileError, UsageError
from volition.errors import DefinitionError
from volition.examples import bundled
from volition.studio.state.data_paths import moved
from volition.studio.state.editing import edits
from volition.studio.state.editing.removal import remove_part
from volition.studio.state.session import Session
from volition.studio.state.store import Store

GUARD, VILLAGE = (bundled()[name].read_text(encoding="utf-8") for name in ("guard", "village"))
GOALS = """\
goals:
  lock: [flee.weight, panic]
  examples:
    - {when: {health: 5, panic: 0.5, enemies: [{distance: 3}]}, choose: flee}
    - {when: {health: 90}, avoid: patrol}
    - name: rests
      steps:
        - {when: {health: 20, potions: 1, enemies: []}, choose: heal, then: finish}
        - {at: 1, when: {panic: 0.6}, choose: patrol}
        - {at: 2, choose: patrol}
    - {steps: [{when: {health: 5, enemies: [{distance: 3}]}}, {avoid: heal}]}
"""
WORLD = """\
# The world.
needs:
  hunger: {rate: -1}   # slowly
activities:
  eat: {takes: 2, gives: {hunger: 50}}
brain: mind.{}   # kept apart
"""
MINDS = {
    "yaml": "# The mind.\nactions:\n  eat:   # when low\n    consider: [{input: hunger, scale: 0.5}]\n",
    "json": '{"actions": {"eat": {"consider": [{"input": "hunger", "scale": 0.5}]}}}\n',
}


@pytest.fixture
def opened(tmp_path):
    def session(text):
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        return Session(Store(str(tmp_path / "mine.yaml")))

    return session


def saved(session):
    session.disk.save()
    assert volition.load(session.store.path) == session.version.definition
    return session.store.path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "table", "old"),
    [
        *((GUARD + GOALS, "inputs", name) for name in ("health", "distance", "potions")),
        *((GUARD + GOALS, "actions", name) for name in ("flee", "patrol")),
        (GUARD + GOALS, "params", "panic"),
        *((VILLAGE, "needs", name) for name in ("hunger", "energy")),
        *((VILLAGE, "params", name) for name in ("outdoorsy", "sociable")),
        *((VILLAGE, "actions", name) for name in ("eat", "sleep", "dance", "daydream")),
        *((VILLAGE, "items", name) for name in ("jetty", "stove")),
        (VILLAGE, "chains", "cook"),
        (VILLAGE, "agents", "Kofi"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_rename_changes_each_use_of_the_name_and_nothing_else(opened, text, table, old):
    session, new = opened(text), "x" * len(old)

    session.edit(edits.rename_part(session.version, table, old, new))

    assert saved(session) == re.sub(rf"(#.*)|\b{old}\b", lambda found: found[1] or new, text)


def test_an_action_keeps_its_comments_and_its_colour_when_renamed_edited_and_moved(opened):
    session = opened(GUARD)
    colours = [session.draft.colour(name) for name in ("chase", "heal")]

    rename(session, "actions", "chase", "hunt")
    session.set(("actions", "hunt", "hold"), "3")
    session.edit(moved(session.version.data, ("actions", "hunt"), 9))

    chase = GUARD[GUARD.index("  chase:") : GUARD.index("  attack:")]
    assert saved(session) == GUARD.replace(chase, "") + chase.replace("chase", "hunt").replace(
        "hold: 1", "hold: 3"
    )
    assert [session.draft.colour(name) for name in ("hunt", "heal")] == colours


def test_removing_takes_what_speaks_of_it_along_but_not_a_curve(opened):
    session = opened(GUARD + GOALS)

    data, losses = remove_part(session.version, "actions", "patrol")
    session.edit(data)

    brain = session.version.brain
    left = [each.action or each.steps[-1].action for each in brain.goals.examples]
    assert (brain.fallback, left) == (None, ["flee", "heal"])
    assert [each.partition(" (")[0].partition(",")[0] for each in losses] == [
        "the fallback",
        "example 2",
        "example 3",
    ]
    with pytest.raises(UsageError, match="'panic' is used by the action flee"):
        remove_part(session.version, "params", "panic")
    with pytest.raises(UsageError, match="'HEAL' is taken"):
        edits.add_part(session.version, "actions", "HEAL")


def test_a_need_goes_with_its_amounts(opened):
    session = opened(VILLAGE)

    data, losses = remove_part(session.version, "needs", "fun")
    session.edit(data)

    assert "fun" not in saved(session)
    assert session.version.scenario.items["hammock"].gives == {"energy": 55}
    assert any(each.startswith("gives fun") and each.endswith("the item hammock") for each in losses)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (("actions", "heal", "weight"), "0,5", "point"),
        (("actions", "heal", "weight"), "panik", "Did you mean 'panic'"),
        (("params", "panic", "value"), "2", "lies outside"),
        (("inputs", "health", "of"), "allies", "needs 'targets: allies'"),
    ],
)
def test_an_invalid_edit_changes_nothing(opened, path, value, words):
    session = opened(GUARD)

    with pytest.raises(DefinitionError, match=words):
        session.set(path, value)

    assert (saved(session), session.draft.undo_stack) == (GUARD, [])


@pytest.mark.parametrize("syntax", MINDS)
def test_a_brain_given_by_path_is_saved_in_its_own_file(opened, tmp_path, syntax):
    mind, world = tmp_path / f"mind.{syntax}", WORLD.replace("{}", syntax)
    mind.write_text(MINDS[syntax])
    session = opened(world)

    session.set(("brain", "actions", "eat", "consider", 0, "scale"), 0.7)
    assert (saved(session), mind.read_text()) == (world, MINDS[syntax].replace("0.5", "0.7"))

    session.edit(edits.rename_part(session.version, "needs", "hunger", "thirst"))
    assert saved(session) == world.replace("hunger", "thirst")
    assert mind.read_text() == MINDS[syntax].replace("0.5", "0.7").replace("hunger", "thirst")

    session.set(("pause",), 1)
    mind.write_text(MINDS[syntax])
    with pytest.raises(FileError, match="changed on disk"):
        session.disk.save()


@pytest.mark.parametrize("theirs", ["actions: [", "", None])
def test_a_file_that_was_broken_or_removed_is_only_overwritten_when_asked(opened, theirs):
    session = opened(GUARD)
    file = session.store.path
    file.unlink() if theirs is None else file.write_text(theirs)

    with pytest.raises(FileError, match="changed on disk"):
        session.disk.save()
    assert (file.read_text() if file.exists() else None) == theirs

    session.disk.save(overwrite=True)
    assert file.read_text() == GUARD


@pytest.mark.parametrize("named", ["guard", str(bundled()["guard"])], ids=["by name", "by path"])
def test_a_bundled_example_is_saved_as_a_new_file(named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "guard.yaml").write_text("# Someone's own.")
    session = Session(Store(named, afresh=True))
    assert session.store.path == tmp_path / "guard-2.yaml"

    session.set(("threshold",), 0.1)

    assert saved(session) == GUARD.replace("fallback", "threshold: 0.1\nfallback")
    assert (tmp_path / "guard.yaml").read_text() == "# Someone's own."


def test_an_example_that_is_opened_again_has_the_work_saved_from_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = Session(Store("guard"))
    first.set(("threshold",), 0.1)
    first.disk.save()

    second = Session(Store("guard"))

    assert (second.brain.threshold, second.store.path.name) == (0.1, "guard.yaml")


def test_a_change_that_comes_after_the_check_for_one_is_not_lost(opened, monkeypatch):
    session, theirs = opened(GUARD), GUARD + "# Theirs.\n"
    contents_for = session.store._contents_for

    def write_meanwhile(definition):
        contents = contents_for(definition)
        session.store.path.write_text(theirs)
        return contents

    monkeypatch.setattr(session.store, "_contents_for", write_meanwhile)
    session.set(("threshold",), 0.1)

    with pytest.raises(FileError, match="changed on disk"):
        session.disk.save()
    assert session.store.path.read_text() == theirs


def test_undo_during_a_conflict_keeps_what_can_be_redone(opened):
    session = opened(GUARD)
    session.set(("threshold",), 0.1)
    session.store.path.write_text(GUARD.replace("weight: 0.2", "weight: 0.1"))

    session.draft.undo()
    session.disk.watch()
    session.draft.redo()

    assert session.brain.threshold == 0.1 and "changed on disk" in session.disk.conflict
