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
    Fault,
    FileError,
    InputError,
    MissingExtraError,
    UsageError,
    VolitionError,
)
from volition.model.actions import Action, Require
from volition.model.considerations import Consider, Group
from volition.model.goals import Example, Goals
from volition.model.inputs import Input, Param, Reading

if _TYPE_CHECKING:
    from volition.crowd.crowd import Choices, Crowd
    from volition.decide.actor import Actor
    from volition.decide.flips import Flip
    from volition.decide.mind import Mind
    from volition.decide.record import Record
    from volition.decide.recorder import Recorder
    from volition.decide.replay import Change, Replay, replay
    from volition.decide.scheduler import Scheduler
    from volition.decide.state import Choice
    from volition.decide.trace import Candidate, Trace, TraceStep
    from volition.decide.why_not import WhyNot
    from volition.export.package import export_csharp
    from volition.files.importing import ImportedCurve, import_curves
    from volition.files.loading import load
    from volition.files.reloading import Reloader
    from volition.files.saving import save
    from volition.files.traces import read_trace
    from volition.files.worlds import load_world
    from volition.report.plot import plot
    from volition.report.report import Report
    from volition.world.map import Map
    from volition.world.market import Market, PlacedItem
    from volition.world.needs import Needs
    from volition.world.offers import Chain, ChainStep, Item, Social
    from volition.world.parts import Activity, Agent, Need
    from volition.world.scenario import Scenario
    from volition.world.views import AgentSnapshot, Event, ItemSnapshot, NeedSnapshot, Order, Snapshot
    from volition.world.world import World

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Activity",
    "Actor",
    "Agent",
    "AgentSnapshot",
    "Brain",
    "Candidate",
    "Chain",
    "ChainStep",
    "Change",
    "Choice",
    "Choices",
    "Consider",
    "Crowd",
    "DefinitionError",
    "Event",
    "Example",
    "Fault",
    "FileError",
    "Flip",
    "Goals",
    "Group",
    "ImportedCurve",
    "Input",
    "InputError",
    "Item",
    "ItemSnapshot",
    "Map",
    "Market",
    "Mind",
    "MissingExtraError",
    "Need",
    "NeedSnapshot",
    "Needs",
    "Order",
    "Param",
    "PlacedItem",
    "Reading",
    "Record",
    "Recorder",
    "Reloader",
    "Replay",
    "Report",
    "Require",
    "Scenario",
    "Scheduler",
    "Snapshot",
    "Social",
    "Trace",
    "TraceStep",
    "UsageError",
    "VolitionError",
    "WhyNot",
    "World",
    "curves",
    "export_csharp",
    "import_curves",
    "load",
    "load_world",
    "plot",
    "read_trace",
    "replay",
    "save",
]

_ON_FIRST_USE = {
    "crowd.crowd": ("Crowd", "Choices"),
    "decide.actor": ("Actor",),
    "decide.flips": ("Flip",),
    "decide.mind": ("Mind",),
    "decide.record": ("Record",),
    "decide.recorder": ("Recorder",),
    "decide.replay": ("Change", "Replay", "replay"),
    "decide.scheduler": ("Scheduler",),
    "decide.state": ("Choice",),
    "decide.trace": ("Candidate", "Trace", "TraceStep"),
    "decide.why_not": ("WhyNot",),
    "export.package": ("export_csharp",),
    "files.importing": ("ImportedCurve", "import_curves"),
    "files.loading": ("load",),
    "files.reloading": ("Reloader",),
    "files.saving": ("save",),
    "files.traces": ("read_trace",),
    "files.worlds": ("load_world",),
    "report.plot": ("plot",),
    "report.report": ("Report",),
    "world.map": ("Map",),
    "world.market": ("Market", "PlacedItem"),
    "world.needs": ("Needs",),
    "world.offers": ("Chain", "ChainStep", "Item", "Social"),
    "world.parts": ("Activity", "Agent", "Need"),
    "world.scenario": ("Scenario",),
    "world.views": ("AgentSnapshot", "Event", "ItemSnapshot", "NeedSnapshot", "Order", "Snapshot"),
    "world.world": ("World",),
}

if not _TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name.

    def __getattr__(name: str) -> object:
        for module, names in _ON_FIRST_USE.items():
            if name in names:
                try:
                    return globals().setdefault(name, getattr(_import_module(f"volition.{module}"), name))
                except MissingExtraError as error:
                    return _refusing(error)
        raise AttributeError(f"module 'volition' has no attribute {name!r}")


def _refusing(error: MissingExtraError) -> object:
    """Stands in for a name whose extra is missing, so that `help` and `import *` work without it."""

    def refuse(*args: object, **kwargs: object) -> None:
        raise error

    return refuse


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
