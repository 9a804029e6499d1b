"""The public surface, and what importing it costs."""

import subprocess
import sys

import pytest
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
