"""`Mind.decide` on the standard brain against baselines, its growth with actions, and the import."""

import dataclasses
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

    runs = {name: over_contexts(each) for name, each in {"Volition": mind.decide, **rivals}.items()}
    seconds = interleaved(runs, rounds=61)
    for name, times in seconds.items():
        speedup, target = ratio(times, seconds["Volition"]), {"by hand": 4, "utilitai": 5}.get(name)
        micros = statistics.median(times) / len(CONTEXTS) * 1e6
        print(
            f"{name:18} {micros:6.1f} us {speedup:5.2f}x",
            verdict(speedup >= target, f"{target}x") if target else "",
        )


def growth(brain: volition.Brain) -> None:
    """Copies of the actions read shuffled inputs, so that they are rivals rather than twins."""
    actions = dict(brain.actions)
    for copy in range(1, 100):
        other = dict(zip(brain.inputs, RNG.sample(list(brain.inputs), 12), strict=True))
        for name, action in brain.actions.items():
            parts = [dataclasses.replace(part, input=other[part.input]) for part in action.consider]
            actions[f"{name}.{copy}"] = action.replace(consider=parts)
    minds = {n: brain.replace(actions=dict(list(actions.items())[:n])).mind() for n in (16, 160, 1600)}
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


def first_uses(brain: volition.Brain) -> None:
    millis = start_up("import volition")
    print(f"import volition takes {millis:.0f} ms", verdict(millis < 50, "under 50 ms"))
    millis = start_up("import volition as v; v.Brain(actions={'a': v.Action()}).mind().decide({})")
    print(f"the import and a first decision take {millis:.0f} ms")
    seconds = interleaved({"compile": lambda: brain.replace().mind()}, rounds=9)["compile"]
    print(f"compiling the standard brain takes {statistics.median(seconds) * 1e3:.0f} ms")


if __name__ == "__main__":
    print(machine())
    standard = volition.load(FILE)
    against_baselines(standard)
    growth(standard)
    first_uses(standard)
