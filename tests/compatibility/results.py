"""The smaller objects that a program may pickle: results, reports, errors, needs and markets."""

import dataclasses
import json
from collections.abc import Mapping

import numpy as np
from compatibility import outputs, samples

import volition
from volition.check import check
from volition.tune import tune

CLASS_NAMES = (
    *("Trace", "WhyNot", "Choice", "Choices", "Reading", "Record", "Change", "Finding", "Tuning", "Progress"),
    *("ImportedCurve", "Snapshot", "Order", "Event", "Needs", "Market"),
    *("DefinitionError", "FileError", "InputError", "UsageError"),
)


def build(trace):
    """Return one object of each kind, by its class's name. `trace` is a trace file of `samples.brain`."""
    brain, scenario = samples.brain(), samples.scenario()
    mind, world = samples.busy_mind(), samples.busy_world()
    records = list(volition.read_trace(trace))
    keen = brain.with_action("patrol", volition.Action(weight=2))
    fault = volition.Fault(("actions", "flee"), "there is no input named 'helth'.")
    events, progress = [], []
    world.subscribe(events.append)
    world.run(10)
    needs, market = volition.Needs(scenario), volition.Market(scenario)
    needs.advance(3)
    market.reserve(next(iter(market.items)), "ida", 0)

    objects = [
        mind.explain(samples.context(50), 9),
        mind.why_not("flee", samples.context(90), 9),
        mind.decide(samples.context(50), 9),
        samples.busy_crowd().decide(samples.columns(5, 50, 90), 9),
        volition.Reading(30, 0, 60),
        records[0],
        next(volition.replay(records, keen)),
        check(brain.with_action("never", volition.Action(weight=0)))[0],
        tune(brain, score=samples.patrol_weight, effort=0.1, workers=1, progress=progress.append),
        progress[-1],
        next(iter(volition.import_curves(outputs.DRAWN_CURVES).values())),
        world.snapshot(),
        world.order("ida", go=(3, 3)),
        events[0],
        needs,
        market,
        volition.DefinitionError([fault]),
        volition.FileError([fault]),
        volition.InputError("health is missing."),
        volition.UsageError("effort must be a number above 0."),
    ]
    return dict(zip(CLASS_NAMES, objects, strict=True))


def public_data(value):
    """Return what a program can read from one of these objects, as JSON data with rounded numbers."""
    text = json.dumps(_plain(value))
    return json.loads(text, parse_float=lambda number: round(float(number), 6), parse_constant=str)


def _plain(value):
    if isinstance(value, (volition.Brain, volition.Scenario)):
        return type(value).__name__  # Their own pickles are tested in full.
    if isinstance(value, Exception):
        return {"message": str(value), "faults": _plain(getattr(value, "faults", []))}
    if isinstance(value, volition.Market):
        return {name: [item.at, list(item.users), item.free] for name, item in value.items.items()}
    if isinstance(value, volition.Record):
        replayed = value.replay(samples.brain())
        return _plain([value.mind, value.now, value.choice.action, value.inputs, replayed])
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if not field.name.startswith("_")]
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, (list, tuple)):
        return [_plain(each) for each in value]
    return value
