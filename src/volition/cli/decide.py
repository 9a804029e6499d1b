"""`volition decide`."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Annotated, Any

import typer

import volition
from volition.cli import common
from volition.errors import FileError, UsageError
from volition.faults import unknown


def decide(
    file: common.File,
    values: Annotated[
        list[str] | None, typer.Argument(metavar="NAME=VALUE...", help="Inputs in game units, or params.")
    ] = None,
    context: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="A whole context, lists of targets included.")
    ] = None,
    seed: common.Seed = 0,
    as_json: common.AsJson = False,
    curves: common.CurveModules = None,
) -> None:
    """Make one decision, and explain it."""
    from volition.files.reader import Spellings

    definition = common.load(file, curves)
    brain = definition if isinstance(definition, volition.Brain) else definition.brain
    state: dict[str, Any] = {}
    if context is None:
        state = {action.targets: [] for action in brain.actions.values() if action.targets}
    if not isinstance(definition, volition.Brain):
        state |= {brain.inputs[name].from_ or name: need.range[1] for name, need in definition.needs.items()}
    if context is not None:
        state |= _context(context)

    mind, spelled = brain.mind(seed=seed), Spellings([*brain.inputs, *brain.params])
    for pair in values or ():
        written, equals, text = pair.rpartition("=")
        if not equals:
            raise UsageError(f"{pair!r} must be NAME=VALUE, with no space around the '='.")
        name = spelled(written.strip())
        if name in brain.inputs:
            if lists := brain.inputs[name].lists:
                sample = f'{{"{lists[0]}": [{{"id": "a", "{brain.inputs[name].from_ or name}": {text}}}]}}'
                raise UsageError(
                    f"{name!r} is read from targets. Give them with --context, in a file like {sample}"
                )
            state[brain.inputs[name].from_ or name] = _number(name, text)
        elif name in brain.params:
            mind.params[name] = state[brain.params[name].from_ or ""] = _number(name, text)
        else:
            raise UsageError(unknown("input or param", name, [*brain.inputs, *brain.params]))

    trace = mind.explain(state, now=0.0)
    if as_json:
        common.print_json(trace.to_dict())
    else:
        print(trace)


def _context(path: Path) -> dict[str, Any]:
    from volition.files.disk import read_text
    from volition.files.parse_json import load_json

    data = load_json(str(path), read_text(path))
    if not isinstance(data, dict):
        raise FileError.at(path, 'a context is a JSON object, such as {"health": 80}.', 1)
    return data


def _number(name: str, text: str) -> float:
    from volition.files.values import flag_in, number_in

    if text.strip().lower() in ("", "none", "null", "nan"):
        return math.nan
    if text.strip().lower() in ("inf", "-inf"):
        return float(text)
    try:
        number = flag if (flag := flag_in(text)) is not None else number_in(text)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from error
    if number is None:
        raise UsageError(f"{name}: must be a number, true or false, not {text!r}.")
    return float(number)
