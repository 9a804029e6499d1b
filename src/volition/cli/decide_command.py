"""`volition decide`."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer

import volition
from volition.cli import common
from volition.cli.common import option
from volition.errors import FileError, InputError, UsageError
from volition.faults import finite, suggest, unknown
from volition.model.brain_definition import game_inputs, named_inputs, target_lists
from volition.model.inputs import BOOL, derived_input_fault, is_derived
from volition.model.memory_inputs import memory_input

_MISSING_WORDS = ("", "none", "null", "nan")


def decide(
    file: common.File,
    values: Annotated[
        list[str] | None, typer.Argument(metavar="NAME=VALUE...", help="Inputs in game units, or params.")
    ] = None,
    context: Annotated[
        Path | None, option("FILE.json", "A whole context, lists of targets included.")
    ] = None,
    agent: Annotated[str | None, option("NAME", "In a scenario: who decides.")] = None,
    why_not: Annotated[
        str | None, option("ACTION", "Say what holds it back, and what would make it win.")
    ] = None,
    target: Annotated[str | None, option("ID", "With --why-not: ask about this target alone.")] = None,
    seed: common.Seed = 0,
    as_json: common.AsJson = False,
    curves: common.CurveModules = None,
) -> None:
    """Make one decision, and explain it."""
    from volition.files.read.reader import NameMatcher
    from volition.world.definition.time_of_day import time_inputs

    if target is not None and why_not is None:
        raise UsageError("--target says which target to ask about, so it needs --why-not ACTION.")
    definition = common.load(file, curves)
    if isinstance(definition, volition.Brain):
        if agent is not None:
            raise UsageError(f"{file}: this is a brain, so it has no agents. Leave out --agent.")
        brain, mind = definition, definition.mind(seed=seed)
        times: list[str] = []
        lists = () if context else target_lists(brain)
        state: dict[str, Any] = {name: [] for name in lists}
    else:
        world = volition.World(definition, seed=seed)
        agent = agent or next(iter(definition.agents), "")
        brain = definition.brain
        mind = world.mind(agent)
        times = list(time_inputs(definition.clock, 0.0))
        state = {}
    if context is not None:
        state |= _context(context, brain)

    spelled = NameMatcher([*brain.inputs, *brain.params, *target_lists(brain), *times])
    for pair in values or ():
        written, equals, text = pair.rpartition("=")
        if not equals:
            raise UsageError(f"{pair!r} must be NAME=VALUE, with no space around the '='.")
        name = spelled(written.strip())
        if name in brain.inputs:
            state[brain.inputs[name].from_ or name] = _input_value(name, brain.inputs[name], text)
        elif name in times:
            state[name] = _number(name, text)
        elif name in brain.params:
            number = _number(name, text)
            mind.params[name] = state[brain.params[name].from_ or ""] = number
            if mind.params[name] != number:
                common.warn(f"{name} is held at {mind.params[name]:g}, the end of its range.")
        elif name in target_lists(brain):
            sample = f'{{"{name}": [{{"id": "a"}}, {{"id": "b"}}]}}'
            raise UsageError(
                f"{name!r} is a list of targets. Give it with --context, in a file like {sample}"
            )
        elif memory_input(name):
            raise UsageError(
                f"{name}: this mind is new and has no team. To try memory or a team, "
                "write an example with 'steps', and run 'volition test'."
            )
        else:
            raise UsageError(unknown("input or param", name, [*brain.inputs, *brain.params, *times]))

    try:
        if not isinstance(definition, volition.Brain):
            state = _with_offers(world, agent or "", state)
        trace = mind.explain(state, now=0.0)
    except InputError as error:
        if context is None:
            raise
        raise FileError.at(context, str(error)) from error
    answer: volition.Trace | volition.WhyNot = trace
    if why_not is not None:
        action = NameMatcher(mind.brain.actions)(why_not)
        answer = mind.why_not(action, state, now=0.0, target=_target(trace, action, target))
    if as_json:
        common.print_json(answer.to_dict())
    else:
        common.show(answer)


def _with_offers(world: volition.World, agent: str, given: dict[str, Any]) -> dict[str, Any]:
    """Return the agent's context with the `given` values, and with the offers as those values make them."""
    world.inputs.update(given)
    for name in world.scenario.needs:
        if (level := finite(given.get(world.scenario.brain.inputs[name].from_ or name))) is not None:
            world.needs(agent)[name] = level
    return world.context(agent) | given


def _target(trace: volition.Trace, action: str, written: str | None) -> object:
    """Return the target that the trace labels `written`, such as a number or `#0`; else `written` itself."""
    shown = (each.target for each in trace.candidates if each.label == f"{action} [{written}]")
    return None if written is None else next(shown, written)


def _context(path: Path, brain: volition.Brain) -> dict[str, Any]:
    from volition.files.syntax.disk import read_text
    from volition.files.syntax.parse_json import load_json

    data = load_json(str(path), read_text(path))
    if not isinstance(data, dict):
        raise FileError.at(path, 'a context is a JSON object, such as {"health": 80}.', 1)
    paths = {each.from_ or name for name, each in game_inputs(brain).items()} | {*target_lists(brain)}
    paths |= {each.from_ for each in brain.params.values() if each.from_}
    read = {each.partition(".")[0] for each in paths}
    for name in sorted(brain.inputs.keys() - game_inputs(brain).keys() - read):
        lists = (data.get(each) for each in named_inputs(brain)[name].lists)
        sources = [data, *(target for each in lists if isinstance(each, list) for target in each)]
        if any(isinstance(each, dict) and name in each for each in sources):
            raise FileError.at(path, f"{name}: {derived_input_fault(brain.inputs[name])}")
    return data


def _input_value(name: str, declared: volition.Input, text: str) -> float | str:
    from volition.files.read.reader import NameMatcher

    if is_derived(declared):
        raise UsageError(f"{name}: {derived_input_fault(declared)}")
    if declared.lists:
        value = json.dumps(text) if declared.one_of else text
        sample = f'{{"{declared.lists[0]}": [{{"id": "a", "{declared.from_ or name}": {value}}}]}}'
        raise UsageError(f"{name!r} is read from targets. Give them with --context, in a file like {sample}")
    if declared.one_of is not None:
        if (found := NameMatcher(declared.one_of)(text.strip())) in declared.one_of:
            return found
        if text.strip().lower() not in _MISSING_WORDS:
            raise UsageError(f"{name}: cannot be {text!r}.{suggest(text, declared.one_of)}")
    number = _number(name, text)
    if declared.type == BOOL and number not in (0, 1) and not math.isnan(number):
        raise UsageError(f"{name}: must be true or false, not {text!r}.")
    return number


def _number(name: str, text: str) -> float:
    from volition.files.syntax.scalars import parse_flag, parse_number

    if text.strip().lower() in _MISSING_WORDS:
        return math.nan
    if text.strip().lower() in ("inf", "-inf"):
        return float(text)
    try:
        flag = parse_flag(text)
        number = parse_number(text) if flag is None else flag
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from error
    if number is None:
        raise UsageError(f"{name}: must be a number, true or false, not {text!r}.")
    return float(number)
