"""The public surface, and what importing it costs."""

import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from support import ROOT

import volition
import volition.check
import volition.trees
import volition.tune

DECIDE = """
import sys
before = set(sys.modules)
from volition import Action, Brain, Consider, Input, curves
brain = Brain(inputs={"x": Input()}, actions={"a": Action(Consider("x", curves.Bell()))})
brain.mind().decide({"x": 1}), str(brain.mind().explain({"x": 1}))
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - set(sys.stdlib_module_names))
"""


def test_building_a_brain_and_deciding_load_the_standard_library_only():
    assert subprocess.check_output([sys.executable, "-c", DECIDE], text=True).split() == ["volition"]


@pytest.mark.parametrize("module", [volition, volition.curves, volition.check, volition.tune, volition.trees])
def test_every_public_name_loads_and_is_in_the_api_page(module):
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")

    assert all(getattr(module, name) for name in module.__all__)
    assert [name for name in module.__all__ if f"`{name}" not in page and f".{name}" not in page] == []


def test_a_missing_extra_is_named_when_it_is_used_and_not_before():
    script = "import sys; sys.modules['llvmlite'] = None; from volition import *; print(1); Crowd(Brain(), 1)"

    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)

    assert run.stdout == "1\n" and 'pip install ".[crowd]"' in run.stderr
    assert "has no build for some systems" in run.stderr


@pytest.mark.parametrize(
    ("system", "machine", "python", "left_out"),
    [  # From the wheels that Panda3D 1.10.16, llvmlite 0.45 to 0.50 and PyYAML (Dask, NiceGUI) publish.
        ("linux", "x86_64", "3.11", set()),
        ("linux", "aarch64", "3.14", set()),
        ("linux", "x86_64", "3.15", {"view"}),
        ("linux", "ppc64le", "3.12", {"view", "crowd"}),
        ("win32", "AMD64", "3.14", set()),
        ("win32", "AMD64", "3.16", {"view", "crowd"}),
        ("win32", "ARM64", "3.11", {"view", "crowd", "cluster", "studio"}),
        ("win32", "ARM64", "3.14", {"view"}),
        ("win32", "ARM64", "3.15", {"view", "crowd"}),
        ("darwin", "arm64", "3.14", set()),
        ("darwin", "x86_64", "3.13", set()),
        ("darwin", "x86_64", "3.14", {"crowd"}),
    ],
)
def test_all_leaves_out_the_extras_that_a_platform_has_no_wheels_for(system, machine, python, left_out):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}

    parts = map(Requirement, extras.pop("all"))
    included = [part.extras for part in parts if part.marker is None or part.marker.evaluate(platform)]

    assert set(extras).difference(*included) == left_out
