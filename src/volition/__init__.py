"""Utility AI for games: a character scores what it could do, and does what scores best.

Importing this, building a brain and deciding load the standard library only.
Other names load on first use.
"""

import sys as _sys
from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from volition import curves
from volition.errors import (
    DefinitionError,
    Fault,
    FileError,
    InputError,
    MissingExtraError,
    UsageError,
    VolitionError,
)
from volition.mind.brain_and_mind import Brain, Mind
from volition.model.actions import Action
from volition.model.considerations import Consider, Group, Use
from volition.model.example import Example, ExampleStep
from volition.model.goals import Goals
from volition.model.inputs import Input, Param, Reading
from volition.model.preconditions import Require
from volition.pickling import MovedModules as _MovedModules
from volition.pickling import restore as _restore  # noqa: F401 - Pickles name it.

if _TYPE_CHECKING:
    from volition.crowd.crowd import Choices, Crowd
    from volition.decide.candidate import Candidate, TraceStep
    from volition.decide.mind_state import Choice
    from volition.decide.team import Team
    from volition.explain.flips import Flip
    from volition.explain.trace import Trace
    from volition.explain.why_not import WhyNot
    from volition.export.c_package import export_c
    from volition.export.package import export_csharp
    from volition.files.engine_curves.importing import ImportedCurve, import_curves
    from volition.files.read.loading import load
    from volition.files.read.world_files import load_world
    from volition.files.reloading import Reloader
    from volition.files.saving import save
    from volition.files.trace_files import read_trace
    from volition.recording.record import Record
    from volition.recording.recorder import Recorder
    from volition.recording.replay import Change, Replay, replay
    from volition.report.plot import plot
    from volition.report.report import Report
    from volition.runtime.actor import Actor
    from volition.runtime.scheduler import Scheduler
    from volition.world.definition.map import Map
    from volition.world.definition.offers import Chain, ChainStep, Item, Social
    from volition.world.definition.parts import Activity, Agent, Effect, Need
    from volition.world.definition.scenario import Scenario
    from volition.world.definition.time_of_day import Clock
    from volition.world.simulation.market import Market
    from volition.world.simulation.needs import Needs
    from volition.world.simulation.placed_item import PlacedItem
    from volition.world.simulation.snapshots import (
        AgentSnapshot,
        Event,
        ItemSnapshot,
        NeedSnapshot,
        Order,
        Snapshot,
    )
    from volition.world.simulation.world import World

__version__ = "0.1.0"

_sys.meta_path.append(_MovedModules())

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
    "Clock",
    "Consider",
    "Crowd",
    "DefinitionError",
    "Effect",
    "Event",
    "Example",
    "ExampleStep",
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
    "Team",
    "Trace",
    "TraceStep",
    "UsageError",
    "Use",
    "VolitionError",
    "WhyNot",
    "World",
    "curves",
    "export_c",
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
    "crowd.crowd": ("Choices", "Crowd"),
    "decide.mind_state": ("Choice",),
    "decide.team": ("Team",),
    "explain.flips": ("Flip",),
    "decide.candidate": ("Candidate", "TraceStep"),
    "explain.trace": ("Trace",),
    "explain.why_not": ("WhyNot",),
    "export.c_package": ("export_c",),
    "export.package": ("export_csharp",),
    "files.engine_curves.importing": ("ImportedCurve", "import_curves"),
    "files.read.loading": ("load",),
    "files.read.world_files": ("load_world",),
    "files.reloading": ("Reloader",),
    "files.saving": ("save",),
    "files.trace_files": ("read_trace",),
    "recording.record": ("Record",),
    "recording.recorder": ("Recorder",),
    "recording.replay": ("Change", "Replay", "replay"),
    "report.plot": ("plot",),
    "report.report": ("Report",),
    "runtime.actor": ("Actor",),
    "runtime.scheduler": ("Scheduler",),
    "world.definition.map": ("Map",),
    "world.definition.offers": ("Chain", "ChainStep", "Item", "Social"),
    "world.definition.parts": ("Activity", "Agent", "Effect", "Need"),
    "world.definition.time_of_day": ("Clock",),
    "world.definition.scenario": ("Scenario",),
    "world.simulation.market": ("Market",),
    "world.simulation.placed_item": ("PlacedItem",),
    "world.simulation.needs": ("Needs",),
    "world.simulation.snapshots": (
        "AgentSnapshot",
        "Event",
        "ItemSnapshot",
        "NeedSnapshot",
        "Order",
        "Snapshot",
    ),
    "world.simulation.world": ("World",),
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
