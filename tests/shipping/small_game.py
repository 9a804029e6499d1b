"""A game that uses each part of Volition that freezing could break, and prints what happened as JSON."""

import json
import pickle
import sys
from pathlib import Path

import volition
from volition.tune import tune

guard = pickle.loads(pickle.dumps(volition.load("guard")))
sentry = volition.load(Path(__file__).with_name("sentry.yaml"))
world = volition.World(volition.load("house"), seed=1)
report = volition.Report(world)
world.run(30)
report.write_html("report.html")
volition.export_c(guard, "guard_c")
volition.export_csharp(guard, "guard_csharp")
tuned = tune(sentry, workers=2, effort=0.05).after
hurt = {"health": 20, "potions": 1, "enemies": []}

happened = {
    "guard": guard.mind().decide(hurt, now=0).action,
    "sentry": [brain.mind().decide({"noise": 0.4}).action for brain in (sentry, tuned)],
    "house": world.summary(),
    "modules": [name for name in sys.modules if name.startswith("volition.")],
}
print(json.dumps(happened))
