"""Record what a release offers and stores, for the tests in this folder to hold later releases to.

    PYTHONPATH=RELEASE/src:tests python -m compatibility.make_fixtures tests/fixtures/releases/NAME

RELEASE is a checkout of the release. It needs every extra, and Mono. Never edit the folder afterwards.
"""

import contextlib
import json
import pickle
import shutil
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
from compatibility import outputs, python_api, samples

import volition
from volition.tune import tune


def write_json(path, data):
    path.write_text(json.dumps(data, indent=1) + "\n")


def write_descriptions(folder):
    write_json(folder / "python-api.json", python_api.describe())
    for name, describe in [
        ("command-line.txt", outputs.command_line),
        ("json-keys.txt", outputs.json_keys),
        ("csharp-members.txt", outputs.csharp_members),
    ]:
        (folder / name).write_text("\n".join(describe()) + "\n")


def write_files(folder):
    for suffix in ("yaml", "json"):
        volition.save(samples.brain(), folder / f"brain.{suffix}")
        volition.save(samples.scenario(), folder / f"scenario.{suffix}")
    write_json(folder / "mind.json", samples.busy_mind().state())
    np.savez(folder / "crowd.npz", **samples.busy_crowd().state())
    volition.save(samples.busy_world(), folder / "world.json")
    with volition.Recorder(folder / "trace.jsonl") as recorder:
        recorder.attach(mind := samples.busy_mind(), "sentry")
        samples.next_choices(mind)

    brain, cancel = samples.brain(), threading.Event()
    tune(
        brain,
        score=samples.patrol_weight,
        workers=1,
        checkpoint=folder / "checkpoint.json",
        cancel=cancel,
        progress=lambda progress: cancel.set() if progress.best != brain else None,
    )

    # The manifest, and one of the files that it lists.
    volition.export_csharp(samples.scenario(), "sample")
    shutil.copy("sample/.volition-export.json", folder / "export-manifest.json")
    shutil.copy("sample/Runtime/World/PlacedItem.cs", folder / "PlacedItem.cs")


def write_pickles(folder):
    """Pickle the definitions and a mind, all in use as a game's would be. Record how each sample goes on."""
    brain, scenario = samples.brain_with_function(), samples.scenario()
    mind, crowd, world = samples.busy_mind(), samples.busy_crowd(), samples.busy_world()
    expected = {
        "brain": samples.next_choices(brain.mind()),
        "scenario": samples.next_events(volition.World(scenario)),
    }
    stored = {"brain": brain, "scenario": scenario, "mind": mind}
    for name, sample in stored.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(sample, protocol=4))
    expected["mind"] = samples.next_choices(mind)
    expected["crowd"] = samples.next_crowd_choices(crowd)
    expected["world"] = samples.next_events(world)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    release.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_descriptions(release)
        write_files(release)
        write_pickles(release)
