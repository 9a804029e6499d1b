"""What a release stored opens whole, and goes on as it did in that release."""

import io
import json
import pickle
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from compatibility import samples

import volition
from volition.tune import tune


def read_json(path):
    return json.loads(path.read_text())


def unpickle(path):
    return pickle.loads(path.read_bytes())


def restricted_to(stored, today):
    """Return today's JSON data without the keys that were added after `stored` was written."""
    if isinstance(stored, dict) and isinstance(today, dict):
        return {key: restricted_to(stored[key], today[key]) for key in stored if key in today}
    if isinstance(stored, list) and isinstance(today, list) and len(stored) == len(today):
        return [restricted_to(old, new) for old, new in zip(stored, today, strict=True)]
    return today


def assert_goes_on_as_released(world, released):
    """Compare the events up to the first invitation that was declined then, which nobody makes today."""
    events, today = released["events"], samples.next_events(world)["events"]
    refusal = next(
        i for i, (_, kind, _, action, *_) in enumerate(events) if (kind, action) == ("interrupted", "chat")
    )
    invitation = max(i for i in range(refusal) if events[i][1:4] == ["started", *events[refusal][2:4]])

    assert invitation > 15 and today[:invitation] == events[:invitation]
    assert today[-1][0] > world.time - 10


@pytest.fixture
def expected(release):
    """How each sample went on in the release."""
    return read_json(release / "expected.json")


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_a_brain_file_and_a_scenario_file_equal_the_same_built_today(release, suffix):
    assert volition.load(release / f"brain.{suffix}", curves=[samples.Ramp]) == samples.brain()
    assert volition.load(release / f"scenario.{suffix}") == samples.scenario()


def test_a_pickled_brain_equals_the_same_built_today_and_decides_the_same(release, expected):
    brain = unpickle(release / "brain.pickle")

    assert brain == samples.brain_with_function()
    assert samples.next_choices(brain.mind()) == expected["brain"]


def test_a_pickled_scenario_equals_the_same_built_today_and_runs_the_same(release, expected):
    scenario = unpickle(release / "scenario.pickle")

    assert scenario == samples.scenario()
    assert_goes_on_as_released(volition.World(scenario), expected["scenario"])


@pytest.mark.parametrize("name", ["brain.pickle", "scenario.pickle", "mind.pickle"])
def test_a_pickle_made_today_names_no_private_module(release, name):
    stored = unpickle(release / name)
    modules = set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    again = Watching(io.BytesIO(pickle.dumps(stored))).load()

    assert again.state() == stored.state() if name == "mind.pickle" else again == stored
    assert {module for module in modules if module.startswith("volition")} == {"volition"}


def test_a_released_pickle_opens_in_a_process_that_has_not_imported_volition(release):
    script = "import pickle, sys; print(*pickle.load(open(sys.argv[1], 'rb')).needs)"

    printed = subprocess.check_output([sys.executable, "-c", script, release / "scenario.pickle"], text=True)

    assert printed.split() == list(samples.scenario().needs)


@pytest.mark.parametrize("name", ["mind.json", "mind.pickle"])
def test_a_mind_keeps_its_hold_cooldown_target_params_and_draws(release, expected, name):
    stored = read_json(release / "mind.json")
    if name == "mind.pickle":
        mind = unpickle(release / name)
    else:
        mind = samples.brain().mind()
        mind.restore(stored)

    state = mind.state()
    assert (mind.action, mind.params["panic"], state["cooldowns"]) == ("chase", 0.5, {"flee": 8.5})
    assert restricted_to(stored, state) == stored
    assert samples.next_choices(mind) == expected["mind"]


def test_a_crowd_keeps_the_state_of_every_agent(release, expected):
    with np.load(release / "crowd.npz") as file:
        stored = dict(file)
    crowd = volition.Crowd(samples.brain(), 0)
    crowd.restore(stored)

    state = crowd.state()
    np.testing.assert_equal({key: state[key] for key in stored}, stored)
    assert crowd.params["panic"].tolist() == [0.5, 0.6, 0.7]
    assert samples.next_crowd_choices(crowd) == expected["crowd"]


def test_a_world_keeps_its_agents_items_and_orders(release, expected):
    stored, world = read_json(release / "world.json"), volition.load_world(release / "world.json")

    volition.save(world, "again.json")

    assert (world.time, world.scenario) == (21, samples.scenario())
    assert restricted_to(stored, read_json(Path("again.json"))) == stored
    assert_goes_on_as_released(world, expected["world"])


def test_a_trace_holds_every_decision_and_replays_unchanged(release, expected):
    records = list(volition.read_trace(release / "trace.jsonl"))

    assert [(each.mind, each.now) for each in records] == [("sentry", now) for now in range(2, 18)]
    assert [each.inputs["health"] for each in records] == list(samples.HEALTHS)
    assert [
        [choice.action, choice.target and choice.target.id, round(choice.score, 6), choice.changed]
        for choice in (each.choice for each in records)
    ] == expected["mind"]
    assert list(volition.replay(records, samples.brain())) == []


def test_a_tuning_checkpoint_gives_back_its_best_numbers(release):
    stored, brain, cancel = read_json(release / "checkpoint.json"), samples.brain(), threading.Event()

    tuning = tune(
        brain,
        score=samples.patrol_weight,
        workers=1,
        checkpoint=shutil.copy(release / "checkpoint.json", "checkpoint"),
        cancel=cancel,
        progress=lambda progress: cancel.set() if progress.best != brain else None,
    )

    moved = {where: value for where, value in stored["best"].items() if value != stored["before"][where]}
    assert moved and {move.where: move.after for move in tuning.moves} == moved
    assert read_json(Path("checkpoint"))["batches"] == stored["batches"]  # It resumed, and did not restart.


def test_an_export_manifest_tells_the_files_of_that_export_from_edited_ones(release):
    exported = Path("sample/Runtime/World/PlacedItem.cs")
    exported.parent.mkdir(parents=True)
    shutil.copy(release / "export-manifest.json", "sample/.volition-export.json")

    exported.write_text("// Edited.")
    with pytest.raises(volition.FileError, match="was changed after it was exported"):
        volition.export_csharp(samples.brain(), "sample")

    shutil.copy(release / "PlacedItem.cs", exported)
    volition.export_csharp(samples.brain(), "sample")
    assert not exported.exists()  # A plain brain has no items.
