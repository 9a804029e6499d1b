"""Turn cases into a script for play.c, and what that prints into answers. rules/calls.py describes both."""

import json
import math
from enum import Enum

from c.toolchains import HERE, run
from rules.calls import (
    Decision,
    Fail,
    Finish,
    Force,
    Forget,
    Leave,
    Restore,
    SetParams,
    Swap,
    id_of,
    inputs_of,
    lists_of,
)

from volition import Reading, export_c
from volition.decide.context import ABSENT, follow

SELECTIONS = [None, "best", "weighted", "random"]


def play_all(cases, folder, toolchain):
    """Return the answers to each case's calls."""
    brains = {id(each.brain): each.brain for case in cases for each in [case, *case.calls]}
    numbers = {key: i for i, key in enumerate(brains)}
    export_c({f"b{numbers[key]}": brain for key, brain in brains.items()}, folder, name="cases")
    ids = {}
    with (folder / "script").open("wb") as script:
        for i in numbers.values():
            content = (folder / f"b{i}.brain").read_bytes()
            script.write(b"brain %d %d\n%s\n" % (i, len(content), content))
        for case in cases:
            script.write(" ".join(map(str, commands(case, numbers, ids))).encode() + b"\n")
    with (folder / "script").open("rb") as script:
        printed = map(json.loads, run(folder, *toolchain(folder, HERE / "play.c"), stdin=script).splitlines())
    return [[answer(call, next(printed), list(ids)) for call in case.calls] for case in cases]


def commands(case, brain_numbers, ids):
    """Yield the words that play one case. `ids` numbers the ids of targets."""
    minds = {name: i for i, name in enumerate(dict.fromkeys(call.mind for call in case.calls))}
    yield "case"
    for number in minds.values():
        yield from ("on", number, 0, "new", brain_numbers[id(case.brain)], case.seed % 2**64)
    for call in case.calls:
        yield from ("on", minds[call.mind], "nan" if call.now is None else call.now)
        match call:
            case Decision():
                yield from decision(call, case.strict, ids)
            case Finish() | Fail() | Leave():
                yield type(call).__name__.lower()
            case Forget():
                yield from ["forget_all"] if call.name is None else ["forget", call.name]
            case Force():
                yield from ("force", call.action, ids.setdefault(call.target, len(ids)))
            case SetParams():
                for name, value in call.values.items():
                    yield from ("set", name, "nan" if value is None else value)
            case Swap() | Restore():
                yield from (type(call).__name__.lower(), brain_numbers[id(call.brain)])
        yield "answer"


def decision(call, strict, ids):
    brain, context, options = call.brain, call.context, call.options
    params = {name: each.from_ for name, each in brain.params.items() if each.from_}
    yield "context"
    yield from inputs(context, inputs_of(brain) | params)
    for name, paths in lists_of(brain).items():
        for target in context.get(name) or ():
            yield from ("target", name, ids.setdefault(id_of(target), len(ids)))
            yield from inputs(target, paths)
    if options.get("among") is not None:
        names = [options["among"]] if isinstance(options["among"], str) else options["among"]
        yield from ("among", len(names), *names)
    yield from ("decide", int(strict), int(not options.get("inertia", True)))
    yield from (SELECTIONS.index(options.get("select")), options.get("top") or 0)
    yield int(options.get("budget") is not None and options["budget"] <= 0)


def inputs(source, paths):
    for name, path in paths.items():
        value, low, high = follow(source, path), 0, 0
        if isinstance(value, Reading):
            value, low, high = value
            if low == high == 0:  # In C, that range stands for the declared one.
                value = None
        if isinstance(value, (str, Enum)):
            yield from ("named", name, getattr(value, "name", value), 0, 0)
        elif value is not None and value is not ABSENT:
            yield from ("input", name, float(value), *(math.nan if x is None else x for x in (low, high)))


def answer(call, printed, ids):
    actions = [*call.brain.actions, None]
    has_target = printed["row"] >= 0
    cooldowns = dict(zip(actions, printed["cooldowns"], strict=False))
    return {
        "choose": actions[printed["action"]],
        "target": ids[printed["target"]] if has_target else None,
        "row": printed["row"] if has_target else None,
        "score": printed["score"],
        "changed": bool(printed["changed"]),
        "timed_out": bool(printed["timed_out"]),
        "running": actions[printed["running"]],
        "draws": printed["draws"],
        "params": dict(zip(call.brain.params, printed["params"], strict=True)),
        "cooldown_left": {name: cooldowns[name] for name in call.expected.get("cooldown_left", ())},
    }
