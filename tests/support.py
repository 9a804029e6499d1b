"""Helpers that many tests share."""

import contextlib
import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import pytest

from volition import Action, Brain, Consider, Input, Mind, curves
from volition.decide import reference
from volition.decide.reference_memory import commit_rules
from volition.decide.situation import Situation
from volition.mind.mind_core import MindCore

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"


def program(*names):
    """The path of a system program. Without it the test is skipped, except in CI, where it fails."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return lacking(f"{names[0]} is not installed")


def lacking(reason):
    """Skip the test, or in CI fail it."""
    stop = pytest.fail if os.environ.get("VOLITION_REQUIRE_PROGRAMS") else pytest.skip
    stop(reason)


def symlink(target, link):
    """Make a symbolic link, or skip the test. Windows needs a privilege, and Wine only pretends to."""
    with contextlib.suppress(OSError):
        Path(link).symlink_to(target)
    if not Path(link).is_symlink():
        lacking("symbolic links cannot be made here")


def require_native():
    if find_spec("volition.backends.c.extension_module") is None:
        lacking("Volition was installed without a C compiler, so it has no native backend")


class _ReferenceEvaluator:
    def __init__(self, compiled):
        self.brain, self.reader, self.program = compiled.brain, compiled.reader, compiled.program
        self.needs_time = compiled.needs_time

    def choose(self, state, readings, now, options, params):
        return reference.deliberate(Situation(self.brain, state, readings, now, options))[0]


class _ReferenceCore(MindCore):
    def adopt(self, brain):
        super().adopt(brain)
        self.evaluator = _ReferenceEvaluator(self.evaluator)
        self.commit_rules = commit_rules(brain)
        self.decider = MindCore.decide


class ReferenceMind(Mind):
    """A mind whose `decide` uses the reference evaluator."""

    def __init__(self, brain, *, seed=0, params=None, readers=None, strict=False, team=None):
        self._core = _ReferenceCore(brain, seed, readers or {}, strict, "python")
        self.params.update(params or {})
        self.team = team


def python_mind(brain, **options):
    return brain.mind(backend="python", **options)


def mind_of_separate_actions(brain, **options):
    """A mind whose brain is compiled as a large one is: each action alone, and scanned by its ceiling."""
    with mock.patch("volition.backends.python.compiled_program.MOST_ACTIONS_IN_ONE_SCAN", 0):
        # A copy, as a brain keeps what was compiled for it.
        return brain.replace().mind(backend="python", **options)


class Ramp(curves.Curve):
    """A user's curve: nothing up to `start`, then straight up to 1."""

    start: curves.Number = curves.parameter(
        0.2, at_least=0, at_most=0.99, tune=(0, 0.9), help="Where it lifts off."
    )

    def formula(self, ops, x, start):
        return ops.max(x - start, 0.0) / (1.0 - start)


def dials(*, brain=None, **actions):
    """A brain in which each action scores the input of its own name: `dials(eat={"rank": 1}, tv={})`."""
    return Brain(
        inputs={name: Input(of=rules.get("targets")) for name, rules in actions.items()},
        actions={name: Action(Consider(name), **rules) for name, rules in actions.items()},
        **brain or {},
    )


def foes(**scores):
    """Targets for `dials(hit={"targets": "foes"})`."""
    return [{"id": name, "hit": score} for name, score in scores.items()]
