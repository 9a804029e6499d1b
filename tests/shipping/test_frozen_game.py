"""A game that PyInstaller has frozen, with no help but the hook that it finds by itself."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import program, require_native

import volition

HERE = Path(__file__).parent
UNUSED = [
    "distributed",
    "gymnasium",
    "llvmlite",
    "matplotlib",
    "hypothesis",
    "mypy",
    "rich",
    "scipy",
    "setuptools",
]
"""Installed here and not used by the game. Leaving them out saves time."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("frozen")


@pytest.fixture(scope="module")
def played(folder):
    """The finished process of the frozen game."""
    if sys.platform == "linux":
        program("objdump")
    freeze = [sys.executable, "-m", "PyInstaller", HERE / "small_game.py", "--log-level=WARN"]
    freeze += [f"--add-data={HERE / 'sentry.yaml'}:.", *(f"--exclude-module={name}" for name in UNUSED)]
    subprocess.run(freeze, cwd=folder, check=True)
    game = folder / "dist" / "small_game" / "small_game"
    run = subprocess.run([game], cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return run


def test_it_decides_with_a_bundled_example(played):
    assert json.loads(played.stdout)["guard"] == "heal"


def test_it_tunes_its_own_file_without_starting_itself_again(played):
    assert json.loads(played.stdout)["sentry"] == ["wait", "search"]
    assert played.stderr == "a frozen program cannot start workers, so it works alone.\n"


def test_its_world_runs_as_it_does_unfrozen(played):
    world = volition.World(volition.load("house"), seed=1)
    world.run(30)

    assert json.loads(played.stdout)["house"] == json.loads(json.dumps(world.summary()))


def test_it_has_the_files_that_reports_and_exports_are_made_from(played, folder):
    assert "<svg" in (folder / "report.html").read_text(encoding="utf-8")
    assert any((folder / "guard_c").rglob("volition.h"))
    assert (folder / "guard_csharp" / "Runtime" / "Mind" / "Mind.cs").is_file()


def test_it_uses_the_c_extensions(played):
    require_native()
    loaded = {name.rpartition(".")[2] for name in json.loads(played.stdout)["modules"]}

    assert loaded >= {"extension_module", "native_mesh", "native_levels"}
