"""`Mind.decide` on the standard brain against baselines, its growth with actions, and the import."""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import baselines
from brains import with_copies
from ruamel.yaml import YAML
from timing import interleaved, machine, ratio, verdict

import volition

FILE = Path(__file__).with_name("standard-brain.yaml")
RNG = random.Random(1)
CONTEXTS = [{f"in{i}": RNG.random() for i in range(12)} for _ in range(1000)]


def over_contexts(decide: Callable[[baselines.Context], object]) -> Callable[[], None]:
    def run() -> None:
        for context in CONTEXTS:
            decide(context)

    return run


def against_baselines(brain: volition.Brain) -> None:
    data, mind = YAML(typ="safe").load(FILE), brain.mind()
    rivals = {"by hand": baselines.by_hand(data), "by hand, skipping": baselines.by_hand_with_skipping(data)}
    if find_spec("utilitai"):
        rivals["utilitai"] = baselines.with_utilitai(data)
    else:
        print("utilitai is left out: it is not installed, and it needs Python 3.12 or later.")
    choices = [mind.decide(context).action for context in CONTEXTS]
    for name, rival in rivals.items():
        assert [rival(context) for context in CONTEXTS] == choices, f"{name} chooses differently"

    runs = {
        name: over_contexts(each)
        for name, each in {
            "Volition": mind.decide,
            "Volition in Python": brain.mind(backend="python").decide,
            **rivals,
        }.items()
    }
    seconds = interleaved(runs, rounds=61)
    for name, times in seconds.items():
        speedup, target = ratio(times, seconds["Volition"]), {"by hand": 25}.get(name)
        micros = statistics.median(times) / len(CONTEXTS) * 1e6
        print(
            f"{name:18} {micros:6.1f} us {speedup:5.2f}x",
            verdict(speedup >= target, f"{target}x") if target else "",
        )


def growth(brain: volition.Brain) -> None:
    minds = {count: with_copies(brain, count).mind() for count in (16, 160, 1600)}
    seconds = interleaved({str(n): over_contexts(mind.decide) for n, mind in minds.items()}, rounds=9)
    for few, many in (("16", "160"), ("160", "1600")):
        cost = ratio(seconds[many], seconds[few])
        print(f"{many} actions take {cost:.1f} times as long as {few}", verdict(cost <= 10, "at most 10"))


def start_up(code: str) -> float:
    """Milliseconds in a new process, with bytecode cached as it is after an install."""
    timed = f"import time; start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        seconds = [float(subprocess.check_output([sys.executable, "-c", timed], env=env)) for _ in range(16)]
    return 1e3 * statistics.median(seconds[1:])


def first_decision(brain: volition.Brain) -> None:
    """`load` compiles a brain, so this shows its time too."""
    code = """
import sys, time, volition
from volition.files.read.loading import load_uncompiled
load = volition.load if sys.argv[2] == "load" else load_uncompiled
start = time.perf_counter()
brain = load(sys.argv[1])
loaded = time.perf_counter()
brain.mind().decide({f"in{i}": 0.5 for i in range(12)})
print(loaded - start, time.perf_counter() - loaded)
"""
    with tempfile.TemporaryDirectory() as folder:
        volition.save(with_copies(brain, 160), file := Path(folder) / "large.yaml")
        runs = {"load": [], "uncompiled": []}
        for way in [*runs] * 7:
            runs[way].append(
                [*map(float, subprocess.check_output([sys.executable, "-c", code, file, way]).split())]
            )
    (loading, after), (reading, compiling) = (
        [1e3 * statistics.median(column) for column in zip(*each, strict=True)] for each in runs.values()
    )
    print(f"160 actions: load takes {loading:.0f} ms, of which {reading:.0f} ms are reading the file")
    print(f"  a first decision comes {after:.1f} ms later", verdict(after <= 50, "within 50 ms"))
    print(f"  for a brain that is not yet compiled, it takes {compiling:.0f} ms")


def first_uses(brain: volition.Brain) -> None:
    millis = start_up("import volition")
    print(f"import volition takes {millis:.0f} ms", verdict(millis < 50, "under 50 ms"))
    millis = start_up("import volition as v; v.Brain(actions={'a': v.Action()}).mind().decide({})")
    print(f"the import and a first decision take {millis:.0f} ms")
    renames = itertools.count()  # Actions that are equal to ones in use would not be compiled again.

    def compile_anew() -> None:
        suffix = next(renames)
        brain.replace(actions={f"{name}.{suffix}": each for name, each in brain.actions.items()}).mind()

    mind = with_copies(brain, 160).mind()

    def edit_one() -> None:
        edited = mind.brain.actions["a0"].replace(weight=1 / (2 + next(renames)))
        mind.brain = mind.brain.with_action("a0", edited)

    runs = {"compiling the standard brain": compile_anew, "editing one action of 160 in a mind": edit_one}
    for name, seconds in interleaved(runs, rounds=9).items():
        print(f"{name} takes {statistics.median(seconds) * 1e3:.0f} ms")


if __name__ == "__main__":
    print(machine())
    standard = volition.load(FILE)
    against_baselines(standard)
    growth(standard)
    first_decision(standard)
    first_uses(standard)
