"""Utility AI for games: a character scores what it could do, and does what scores best.

Importing this, building a brain and deciding load the standard library only.
Other names load on first use.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from volition import curves
from volition.decide.brain import Brain
from volition.errors import (
    DefinitionError,
    FileError,
    InputError,
    MissingExtraError,
    UsageError,
    VolitionError,
)
from volition.model.actions import Action, Require
from volition.model.considerations import Consider, Group
from volition.model.inputs import Input, Param, Reading

if _TYPE_CHECKING:
    from volition.decide.mind import Mind
    from volition.decide.record import Record
    from volition.decide.recorder import Recorder
    from volition.decide.state import Choice
    from volition.decide.trace import Trace
    from volition.files.loading import load
    from volition.files.saving import save
    from volition.files.traces import read_trace
    from volition.report.plot import plot
    from volition.world.parts import Activity, Agent, Need
    from volition.world.scenario import Scenario
    from volition.world.views import Event, Snapshot
    from volition.world.world import World

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Activity",
    "Agent",
    "Brain",
    "Choice",
    "Consider",
    "DefinitionError",
    "Event",
    "FileError",
    "Group",
    "Input",
    "InputError",
    "Mind",
    "MissingExtraError",
    "Need",
    "Param",
    "Reading",
    "Record",
    "Recorder",
    "Require",
    "Scenario",
    "Snapshot",
    "Trace",
    "UsageError",
    "VolitionError",
    "World",
    "curves",
    "load",
    "plot",
    "read_trace",
    "save",
]

_ON_FIRST_USE = {
    "decide.mind": ("Mind",),
    "decide.record": ("Record",),
    "decide.recorder": ("Recorder",),
    "decide.state": ("Choice",),
    "decide.trace": ("Trace",),
    "files.loading": ("load",),
    "files.saving": ("save",),
    "files.traces": ("read_trace",),
    "report.plot": ("plot",),
    "world.parts": ("Activity", "Agent", "Need"),
    "world.scenario": ("Scenario",),
    "world.views": ("Event", "Snapshot"),
    "world.world": ("World",),
}

if not _TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name.

    def __getattr__(name: str) -> object:
        for module, names in _ON_FIRST_USE.items():
            if name in names:
                return globals().setdefault(name, getattr(_import_module(f"volition.{module}"), name))
        raise AttributeError(f"module 'volition' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
