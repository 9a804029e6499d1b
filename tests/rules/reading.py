"""Read the case files into calls. The format is described in test_cases.py."""

import functools
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from rules.calls import Call, Decision, Fail, Finish, Force, Forget, Leave, Restore, SetParams, Swap

import volition

OPTIONS = {"among", "budget", "inertia", "select", "top"}
OF_THE_CHOICE = {"choose", "target", "timed_out", "score", "changed", "row"}
OF_THE_MIND = {"running", "draws", "params", "cooldown_left"}
KEYS_BY_KIND = {
    "choose": {"when", "without", "then"} | OPTIONS | OF_THE_CHOICE,
    "do": set(),
    "force": {"target"},
    "forget": set(),
    "set": set(),
    "swap": set(),
    "restore": set(),
}
ENDINGS = {"finish": Finish, "fail": Fail, "leave": Leave}


@dataclass(eq=False)
class Case:
    """The calls to make on one new mind of `brain`, each with what it expects."""

    name: str
    brain: volition.Brain
    seed: int
    strict: bool
    calls: list[Call]


def load_cases():
    """Return the cases of every file in cases/."""
    files = sorted((Path(__file__).parent / "cases").glob("*.yaml"))
    return [read_case(entry) for file in files for entry in YAML(typ="safe", pure=True).load(file)]


def read_case(entry):
    """Return the `Case` of one entry of a file. Raises ValueError for an entry with a slip in it."""
    try:
        refuse_unknown_keys(entry, {"name", "brain", "seed", "strict", "steps"})
        brain = read_brain(entry["brain"])
        calls = list(read_steps(entry["steps"], brain))
        if not any(call.expected for call in calls):
            raise ValueError("it expects nothing")
    except (ValueError, volition.DefinitionError) as error:
        raise ValueError(f"the case {entry['name']!r}: {error}") from error
    return Case(entry["name"], brain, entry.get("seed", 0), entry.get("strict", False), calls)


def read_steps(steps, brain):
    """Yield the calls of each step. A step with `then` makes two."""
    context, brains = {}, {}
    for number, step in enumerate(steps, 1):
        kind, mind = kind_of(step), step.get("mind", "first")
        if kind in ("swap", "restore"):
            brains[mind] = read_brain(step[kind])
        common = {"step": number, "mind": mind, "brain": brains.get(mind, brain), "now": step.get("at")}
        calls = []
        match kind:
            case "choose":
                context = context | read_value(step.get("when", {}))
                for key in step.get("without", []):
                    del context[key]
                expected = {"target": None, "timed_out": False} | pick(step, OF_THE_CHOICE)
                calls.append(
                    Decision(**common, context=context, options=pick(step, OPTIONS), expected=expected)
                )
            case "force":
                calls.append(Force(**common, action=step["force"], target=step.get("target")))
            case "forget":
                calls.append(Forget(**common, name=step["forget"]))
            case "set":
                calls.append(SetParams(**common, values=step["set"]))
            case "swap":
                calls.append(Swap(**common))
            case "restore":
                calls.append(Restore(**common))
        for ending in pick(step, {"do", "then"}).values():
            if ending not in ENDINGS:
                raise ValueError(f"unknown ending {ending!r}")
            calls.append(ENDINGS[ending](**common))
        calls[-1].expected |= pick(step, OF_THE_MIND)
        yield from calls


def kind_of(step):
    """Return the key that says what a step does. Raises ValueError if its keys do not fit that."""
    kinds = list(pick(step, KEYS_BY_KIND))
    if len(kinds) != 1:
        raise ValueError(f"a step needs exactly one of {list(KEYS_BY_KIND)}")
    refuse_unknown_keys(step, {kinds[0], "at", "mind"} | KEYS_BY_KIND[kinds[0]] | OF_THE_MIND)
    return kinds[0]


def refuse_unknown_keys(mapping, known):
    if unknown := mapping.keys() - known:
        raise ValueError(f"unknown keys {sorted(unknown)}")


def pick(mapping, keys):
    return {key: value for key, value in mapping.items() if key in keys}


def read_value(value):
    """Return a copy of a part of a context, with each {value, range} turned into a `Reading`."""
    if isinstance(value, list):
        return [read_value(each) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"value", "range"}:
        return volition.Reading(value["value"], *value["range"])
    return {key: read_value(each) for key, each in value.items()}


def read_brain(written):
    """Return the `Brain` of a case. Its `dials` come before its other actions."""
    written = dict(written)
    inputs, actions = {}, {}
    for name, rules in written.pop("dials", {}).items():
        inputs[name] = {"of": rules["targets"]} if "targets" in rules else {}
        actions[name] = {"consider": [{"input": name}], **rules}
    written["inputs"] = inputs | written.get("inputs", {})
    written["actions"] = actions | written.get("actions", {})
    return load_brain(json.dumps(written))


@functools.cache
def load_brain(text):
    """Return the `Brain` of a JSON text. Equal texts share one, so that it is compiled once."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "brain.json"
        path.write_text(text, encoding="utf-8")
        return volition.load(path)
