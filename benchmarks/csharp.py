"""The exported standard brain on .NET against scalar C: `python benchmarks/csharp.py [--dotnet PATH]`.

It needs gcc and a .NET SDK, and no network. The time of C# includes filling the inputs.
"""

import argparse
import array
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from c_baseline import c_source
from ruamel.yaml import YAML
from timing import machine, ratio, verdict

import volition

HERE = Path(__file__).parent
DECISIONS, ROUNDS = 50_000, 31
GCC = ["gcc", "-O3", "-march=native", "-fno-math-errno", "-fno-tree-vectorize", "-shared", "-fPIC"]
BASELINES = {
    "every": "C, scoring every action",
    "early": "C, leaving a loser early",
    "ceilings": "C, with the export's ceilings",
}
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup>
  <OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
  <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
</PropertyGroup>
<ItemGroup><ProjectReference Include="../standard/Volition.Standard.csproj" /></ItemGroup>
</Project>"""
QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true",
    "DOTNET_NOLOGO": "1",
}


def run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, env=os.environ | QUIET, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def measure(root: Path, dotnet: str, brain: volition.Brain, rows: list[float]) -> dict:
    volition.export_csharp(brain, root / "standard")
    (root / "nuget.config").write_text(
        "<configuration><packageSources><clear /></packageSources></configuration>"
    )
    (game := root / "game").mkdir()
    (game / "game.csproj").write_text(PROJECT)
    (game / "rows.bin").write_bytes(array.array("d", rows).tobytes())
    (game / "baseline.c").write_text(c_source(YAML(typ="safe").load(HERE / "standard-brain.yaml")))
    shutil.copy(HERE / "csharp.cs", game)
    run(game, dotnet, "build", "-c", "Release", "-o", "bin", "--disable-build-servers", "-warnaserror")
    run(game, *GCC, "baseline.c", "-o", "bin/libbaseline.so", "-lm")
    return json.loads(run(game, dotnet, "bin/game.dll", str(ROUNDS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dotnet", default=os.environ.get("VOLITION_DOTNET", "dotnet"), metavar="PATH")
    dotnet = shutil.which(parser.parse_args().dotnet)
    if dotnet is None or shutil.which("gcc") is None:
        sys.exit("This needs gcc and a .NET SDK. Name the SDK's program with --dotnet PATH.")
    brain, rng = volition.load(HERE / "standard-brain.yaml"), random.Random(0)
    contexts = [{name: rng.random() for name in brain.inputs} for _ in range(DECISIONS)]
    with tempfile.TemporaryDirectory() as folder:
        found = measure(Path(folder), dotnet, brain, [x for each in contexts for x in each.values()])

    mind, names, seconds = brain.mind(), list(brain.actions), found["seconds"]
    expected = [names.index(mind.decide(each).action) for each in contexts]
    if wrong := [name for name, chosen in found["chosen"].items() if chosen != expected]:
        sys.exit(f"These do not choose as Python does: {wrong}")

    print(f"{found['runtime']}, {' '.join(GCC[:3])}, {machine()}")
    print(f"All four make Python's {DECISIONS:,} choices. CPU time a decision, median of {ROUNDS} rounds:")
    for name, label in {"csharp": "C#, exported", **BASELINES}.items():
        against = f"  C# takes {ratio(seconds['csharp'], seconds[name]):.2f}x" if name in BASELINES else ""
        print(f"  {label:32}{statistics.median(seconds[name]) / DECISIONS * 1e9:5.0f} ns{against}")
    worst = max(ratio(seconds["csharp"], seconds[name]) for name in BASELINES)
    print(f"C# against the fastest C: {worst:.2f}x {verdict(worst <= 2, '2x')}")
    print(f"Allocated in {DECISIONS * ROUNDS:,} decisions: {found['allocated']} bytes", end=" ")
    print(verdict(found["allocated"] == 0, "0"))


if __name__ == "__main__":
    main()
