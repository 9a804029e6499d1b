"""The core on Pyodide, which is CPython built for the web, with no other package."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import lacking, program

import volition

HERE = Path(__file__).parent


def printed_by(*command):
    return json.loads(subprocess.check_output(command))


def test_pyodide_makes_the_same_decisions_as_this_python():
    node = program("node")
    if not (HERE / "node_modules" / "pyodide").is_dir():
        lacking("Pyodide is not installed. In tests/shipping, run: npm install --no-package-lock")
    script = HERE / "patrol.py"

    there = printed_by(node, HERE / "run_in_pyodide.mjs", Path(volition.__file__).parent, script)
    here = printed_by(sys.executable, script)

    assert there["platform"] == "emscripten"
    assert {action for action, _, _ in there["choices"]} == {"patrol", "heal", "rest", "chase"}
    # The last digits of a score depend on the maths library.
    assert there["choices"] == [pytest.approx(choice, abs=1e-12) for choice in here["choices"]]
    assert there["explanation"] == here["explanation"]
