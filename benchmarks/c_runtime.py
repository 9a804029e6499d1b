"""The exported C runtime on the standard brain, against the same brain written by hand in C. It needs gcc."""

import array
import ctypes
import random
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from c_baseline import c_source
from ruamel.yaml import YAML
from timing import interleaved, machine, ratio, verdict

import volition

FILE = Path(__file__).with_name("standard-brain.yaml")
DECISIONS, ROUNDS = 50_000, 31
BY_HAND = ["-O3", "-march=native", "-fno-math-errno", "-fno-tree-vectorize"]
BASELINES = {
    "every": "by hand, scoring every action",
    "early": "by hand, leaving a loser early",
    "ceilings": "by hand, with tables of ceilings",
}
GAME = """
#include <string.h>
#include "standard.h"

static VolMind* mind;
static VolWorkspace* workspace;

void set_up(const char* bytes, int size) {
    VolBrain* brain;
    standard_load(bytes, size, NULL, &brain);
    mind = vol_mind_create(brain, 0);
    workspace = vol_workspace_create(brain, 0);
}

void runtime(const double* rows, int count, int* choices) {
    StandardInputs inputs;
    VolContext context = standard_context(&inputs);
    for (int row = 0; row < count; row++) {
        memcpy(&inputs, rows + row * 12, sizeof inputs);
        choices[row] = vol_decide(mind, workspace, &context, row, NULL).action;
    }
}
"""


def library(folder: Path, name: str, source: str, *arguments: str) -> ctypes.CDLL:
    (folder / f"{name}.c").write_text(source, encoding="utf-8")
    command = ["gcc", "-shared", "-fPIC", f"{name}.c", *arguments, "-o", f"{name}.so", "-lm"]
    subprocess.run(command, cwd=folder, check=True)
    return ctypes.CDLL(str(folder / f"{name}.so"))


def main(folder: Path) -> None:
    volition.export_c(volition.load(FILE), folder, name="standard")
    game = library(folder, "game", GAME, "volition.c", "-O2")
    by_hand = library(folder, "by_hand", c_source(YAML(typ="safe").load(FILE)), *BY_HAND)
    content = (folder / "standard.brain").read_bytes()
    game.set_up(content, len(content))

    rng = random.Random(1)
    rows = array.array("d", (rng.random() for _ in range(DECISIONS * 12))).tobytes()
    functions = {"runtime": game.runtime} | {name: by_hand[name] for name in BASELINES}
    choices = {name: (ctypes.c_int * DECISIONS)() for name in functions}
    runs = {name: partial(function, rows, DECISIONS, choices[name]) for name, function in functions.items()}
    seconds = interleaved(runs, ROUNDS, clock=time.thread_time)

    print(f"{machine()}; the runtime with gcc -O2, and the rivals with {' '.join(BY_HAND[:2])}")
    for name, label in {"runtime": "the runtime", **BASELINES}.items():
        assert list(choices[name]) == list(choices["runtime"]), f"{label} chooses differently"
        cost = ratio(seconds["runtime"], seconds[name])
        compared = (
            f"the runtime takes {cost:.2f}x {verdict(cost <= 3, 'at most 3x')}" if name in BASELINES else ""
        )
        print(f"{label:34} {statistics.median(seconds[name]) / DECISIONS * 1e9:4.0f} ns  {compared}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
