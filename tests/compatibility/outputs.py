"""Describe what other programs rely on: the command line, JSON keys, CSV headers and the exported C#.

Each description is a sorted list of lines. A later release may add lines, and must keep them all.
"""

import contextlib
import csv
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from compatibility import samples

import volition
from volition.check import check
from volition.cli import main
from volition.tune import run_many, tune

HERE = Path(__file__).parent
DRAWN_CURVES = HERE.parent / "fixtures" / "importing" / "guard.prefab"

FAULTY_BRAIN = """
inputs: {x: {}, unused: {}}
actions:
  up: {consider: [{input: x}]}
  down: {consider: [{input: x, invert: true}]}
  flat: {consider: [{input: x, curve: step, at: 30}]}
goals: {examples: [{when: {x: 0.6}, choose: down}]}
"""
FAULTY_SCENARIO = """
needs: {food: {rate: -10, fatal: true}}
items: {fridge: {action: eat, gives: {food: 50}, at: [3, 3]}}
map: {size: [6, 6], walls: [[1.5, 1.5, 3, 3]]}
agents: {ida: {at: [0.5, 0.5]}}
"""
JSON_COMMANDS = (
    "run scenario.yaml --seconds 60",
    "run doomed.yaml",
    "run scenario.yaml --seconds 30 --runs 2 --workers 1",
    "run doomed.yaml --runs 2 --workers 1",
    "decide scenario.yaml",
    "decide guard --context context.json",
    "decide guard --context context.json --why-not attack",
    "decide guard --context context.json --why-not heal",
    "check faulty.yaml",
    "check doomed.yaml",
    "tune guard --list",
    "tune faulty.yaml -o tuned.yaml --only down.weight --effort 0.1 --workers 1",
    "replay edited.yaml trace.jsonl",
    "import curves.prefab",
)


def run_command(line):
    """Run `volition LINE` in this process, and return what it prints, without colours."""
    printed = io.StringIO()
    with (
        mock.patch.dict(os.environ, COLUMNS="300"),
        contextlib.redirect_stdout(printed),
        contextlib.suppress(SystemExit),
    ):
        main(line.split())
    return re.sub(r"\x1b\[[\d;]*m", "", printed.getvalue())


def command_line():
    """Return a line for each command, argument and flag that `--help` shows."""
    commands = [row[0] for row in _help_rows("", "Commands")]
    lines = []
    for command in ["", *commands]:
        prefix = f"volition {command}".strip()
        arguments = _help_rows(command, "Arguments")
        lines += [f"{prefix}: argument {number}" for number in range(1, len(arguments) + 1)]
        required = ["*" for row in arguments if row[0] == "*"]
        for row in _help_rows(command, "Options"):
            flags = [cell for cell in row if re.fullmatch(r"--?[a-z-]+", cell)]
            required += flags[:1] if row[0] == "*" else []
            default = re.search(r"\[default: ([^(\]]+)\]", row[-1])
            lines += [f"{prefix} {flag}" for flag in flags]
            if default:
                lines.append(f"{prefix} {flags[0]} defaults to {default[1]}")
        lines.append(f"{prefix} requires: {' '.join(required).replace('*', 'ARGUMENT') or 'nothing'}")
    return sorted(lines)


def _help_rows(command, title):
    """Return the cells of each row in one box of a command's help."""
    box = re.search(rf"─ {title} ─.*\n((?:│.*\n)*)", run_command(f"{command} --help"))
    return [re.split(r"\s{2,}", row.strip("│ ")) for row in box[1].splitlines()] if box else []


def json_keys():
    """Return a line for each JSON key and each CSV column. It writes files in the current folder."""
    guard, scenario = volition.load("guard"), samples.scenario()
    context = {"health": 90, "potions": 1, "enemies": [{"id": "orc", "distance": 6}]}
    Path("context.json").write_text(json.dumps(context))
    Path("faulty.yaml").write_text(FAULTY_BRAIN)
    Path("doomed.yaml").write_text(FAULTY_SCENARIO)
    shutil.copy(DRAWN_CURVES, "curves.prefab")
    volition.save(scenario, "scenario.yaml")
    volition.save(edited := guard.with_action("patrol", volition.Action(weight=2)), "edited.yaml")
    with volition.Recorder("trace.jsonl") as recorder:
        recorder.attach(recorded := guard.mind())
        recorded.decide(context, 0)

    mind, world = samples.busy_mind(), samples.busy_world()
    (finished := samples.busy_mind()).finish(2)
    volition.save(world, "world.json")
    faulty, records = volition.load("faulty.yaml"), volition.read_trace("trace.jsonl")
    outputs = {f"volition {line} --json": json.loads(run_command(f"{line} --json")) for line in JSON_COMMANDS}
    outputs |= {
        "Mind.state": [mind.state(), finished.state()],
        "Crowd.state": dict.fromkeys(samples.busy_crowd().state()),
        "World.summary": world.summary(),
        "Trace.to_dict": mind.explain(samples.context(50), 9).to_dict(),
        "WhyNot.to_dict": mind.why_not("flee", samples.context(90), 9).to_dict(),
        "Change.to_dict": [each.to_dict() for each in volition.replay(records, edited)],
        "Finding.to_dict": [each.to_dict() for each in check(faulty)],
        "ImportedCurve.to_dict": [each.to_dict() for each in volition.import_curves(DRAWN_CURVES).values()],
        "Tuning.to_dict": tune(faulty, only="down.weight", effort=0.1, workers=1).to_dict(),
        "run_many": run_many(scenario, 2, seconds=30, workers=1),
        "a trace file": [json.loads(line) for line in Path("trace.jsonl").read_text().splitlines()],
        "a saved world": json.loads(Path("world.json").read_text()),
    }
    lines = {f"{source}: {path}" for source, data in outputs.items() for path in _key_paths(data)}

    # The schema's definitions may be named and nested in any way. The keys that it offers must stay.
    schema = _key_paths(json.loads(run_command("schema")))
    lines |= {
        f"volition schema: {key[1]}"
        for path in schema
        if (key := re.search(r"\.properties\.([^.[]+)$", path))
    }

    run_command("run scenario.yaml --seconds 30 --csv tables")
    for table in Path("tables").iterdir():
        header = next(csv.reader(table.read_text(encoding="utf-8-sig").splitlines()))
        lines |= {f"{table.name}: column {number} is {name}" for number, name in enumerate(header, start=1)}
    return sorted(lines)


def _key_paths(data, path=""):
    """Yield the path of every key at any depth, such as ".candidates[].steps[].name"."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            yield from _key_paths(value, f"{path}.{key}")
    elif isinstance(data, (list, tuple)):
        for value in data:
            yield from _key_paths(value, f"{path}[]")


def csharp_members(compiler="mcs", runtime="mono"):
    """Return a line for each public type and member of two exports. It builds them in the current folder."""
    volition.export_csharp(samples.brain(), "brain")
    volition.export_csharp(samples.scenario(), "scenario")
    sources = [HERE / "ListMembers.cs", *Path().glob("*/Runtime/**/*.cs")]
    subprocess.run([compiler, "-out:members.exe", *sources], check=True)
    return sorted(set(subprocess.check_output([runtime, "members.exe"], text=True).splitlines()))
