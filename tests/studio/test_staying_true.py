"""What the studio shows and stores follows renames, edits during a search, and a mind's state."""

import asyncio
import json

import pytest
from studio_brains import rename

import volition
from volition.check import check
from volition.studio.state.background_tasks import Pacer
from volition.studio.state.data_paths import put
from volition.studio.state.editing.edits import NEW_SCENARIO, add_part
from volition.studio.state.editing.merging import merged
from volition.studio.state.session import Session
from volition.studio.state.store import Store
from volition.studio.state.timelines.run_differences import world_edits
from volition.studio.state.timelines.runs import simulate
from volition.studio.state.trying.new_examples import example_of_record
from volition.studio.views.frame import frame
from volition.studio.views.widgets.messages import in_studio_words
from volition.tune import tune
from volition.world.simulation.invitations import InvitationScreen

RUNNER = """\
inputs: {fear: {}}
params: {nerve: 0.5}
actions:
  dash: {cooldown: 5, inertia: 0.5, consider: [{input: fear}]}
  walk: {weight: nerve}
"""


@pytest.fixture
def runner(tmp_path, monkeypatch):
    """A session that follows a trace, in which dash runs, is kept by its inertia, and then cools down."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runner.yaml").write_text(RUNNER)
    mind = volition.load("runner.yaml").mind()
    with volition.Recorder("trace.jsonl") as recorder:
        recorder.attach(mind, "fox")
        assert [mind.decide({"fear": fear}, now).action for now, fear in enumerate((0.9, 0.4))] == [
            "dash"
        ] * 2
        mind.finish(2)
        assert mind.decide({"fear": 0.9}, 3).action == "walk"
    session = Session(Store("runner.yaml"), tmp_path / "trace.jsonl")
    asyncio.run(session.follower.poll(Pacer()))
    yield session
    session.close()


def page_text(session):
    async def draw():
        page = json.dumps(frame(session), default=str)
        session.analyses.close()
        return page

    return asyncio.run(draw())


def test_the_headline_names_the_inertia_that_decided(runner):
    trace = runner.trace_of(runner.follower.log.record(1))

    assert trace.headline.endswith("with its inertia, which lifts 0.400 to 0.600.")


@pytest.mark.parametrize(("number", "wanted"), [(1, "walk"), (2, "dash")], ids=["running", "cooling down"])
def test_an_example_of_a_recorded_decision_fails_as_that_decision_did(runner, number, wanted):
    log = runner.follower.log
    candidate = next(each for each in runner.trace_of(log.record(number)).candidates if each.action == wanted)

    runner.edit(example_of_record(runner.version, log, number, candidate, "mine").data)

    [finding] = [each for each in check(runner.brain) if "example" in each.code]
    assert "mine" in str(finding) and "step" in finding.message


def test_a_rename_changes_no_recorded_decision_and_keeps_the_sliders(runner):
    runner.slider_values = {"fear": 0.125}

    rename(runner, "actions", "dash", "bolt")
    rename(runner, "inputs", "fear", "dread")

    records = [runner.follower.log.record(number) for number in range(3)]
    assert [each.choice.action for each in records] == ["bolt", "bolt", "walk"]
    assert [runner.trace_of(each).choice.action for each in records] == ["bolt", "bolt", "walk"]
    assert runner.context["dread"] == 0.125


def test_a_param_set_under_try_is_named_and_gives_way_to_an_edit(runner):
    runner.view.tab, runner.slider_values = "Edit", {"nerve": 0.9}
    assert "Try has nerve at 0.9, in place of the brain's 0.5." in page_text(runner)

    runner.set(("params", "nerve", "value"), 0.25)

    assert "nerve" not in runner.context


def test_a_trace_of_another_brain_is_explained(runner):
    runner.open(Store("guard"))
    runner.view.tab = "Debug"
    asyncio.run(runner.follower.poll(Pacer()))

    assert "fox was recorded with another brain" in page_text(runner)


def test_an_agent_that_the_saved_file_lacks_can_be_renamed(tmp_path):
    session = Session(Store(str(tmp_path / "new.yaml")))
    session.edit(NEW_SCENARIO)
    session.edit(add_part(session.version, "agents", "ana"))

    rename(session, "agents", "ana", "bea")

    assert "bea" in page_text(session) and "went wrong" not in page_text(session)


def test_the_saved_scenario_follows_renames_through_undo_and_redo():
    session = Session(Store("village", afresh=True))
    takes = session.version.scenario.items["hammock"].takes
    session.set(("items", "hammock", "takes"), takes + 1)

    def saved_takes(name):
        return session.analyses.baseline().scenario.items[name].takes

    rename(session, "items", "hammock", "cot")
    assert saved_takes("cot") == takes
    rename(session, "items", "cot", "bunk")
    assert saved_takes("bunk") == takes
    session.draft.undo()
    assert saved_takes("cot") == takes
    session.draft.redo()
    assert saved_takes("bunk") == takes


def test_an_edited_item_is_known_to_be_beyond_a_replay():
    session = Session(Store("village", afresh=True))

    session.set(("items", "hammock", "takes"), 200)

    assert world_edits(session.draft.saved, session.version) == ["hammock"]


def test_accepting_a_result_keeps_the_edits_made_during_the_search():
    start = {"actions": {"eat": {"weight": 1, "hold": 1}, "nap": {"weight": 1}}}
    edited = put(put(start, ("actions", "eat", "hold"), 2), ("actions", "nap", "weight"), 0.2)
    tuned = put(put(start, ("actions", "eat", "weight"), 0.5), ("actions", "nap", "weight"), 0.7)

    data, clashes = merged(start, edited, tuned)

    assert data == {"actions": {"eat": {"weight": 0.5, "hold": 2}, "nap": {"weight": 0.2}}}
    assert clashes == [("actions", "nap", "weight")]


def test_a_declined_invitation_is_not_shown_as_a_chat(monkeypatch):
    monkeypatch.setattr(InvitationScreen, "_would_accept", lambda *arguments: True)  # Or none is declined.
    village = volition.load("village")
    world = volition.World(village, seed=0)
    world.run(600)
    declined = sum(sum(each["declined"].values()) for each in world.summary()["agents"].values())

    _, observed = simulate(village, 600, 0)

    attempts = [each for activity in observed.activities.values() for each in activity.attempts]
    assert sum(each.is_declined for each in attempts) == declined > 0


def test_a_message_names_the_studios_controls_and_no_flag():
    with pytest.raises(volition.UsageError) as refusal:
        tune(volition.load("guard"))

    assert "--examples" in str(refusal.value) and "--" not in in_studio_words(str(refusal.value))
