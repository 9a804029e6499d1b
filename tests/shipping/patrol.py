"""Two guards in a team decide with the standard library alone, and print what they chose as JSON."""

import json
import random
import sys

from volition import Action, Brain, Consider, Input, Require, Team, curves

brain = Brain(
    inputs={"health": Input(0, 100), "distance": Input(0, 30, of="enemies")},
    actions={
        "patrol": Action(weight=0.25),
        "heal": Action(Consider("health", curves.Power(exponent=2), invert=True), cooldown=3),
        "rest": Action(Consider("$since", curves.Logistic(), range=(0, 20)), weight=0.5),
        "chase": Action(
            Consider("distance", curves.Bell()),
            Consider("health"),
            targets="enemies",
            requires=[Require("$target.team.chase", below=1)],
            inertia=0.25,
        ),
    },
    select="weighted",
)
team, rng, choices = Team(), random.Random(1), []
minds = [brain.mind(seed=seed, team=team) for seed in (1, 2)]
for step in range(500):
    enemies = [{"id": id, "distance": rng.uniform(0, 30)} for id in ("orc", "elf")]
    context = {"health": rng.uniform(0, 100), "enemies": enemies}
    for mind in minds:
        choice = mind.decide(context, now=step / 2)
        choices.append([choice.action, choice.target and choice.target["id"], choice.score])
    if step == 250:
        minds[0].restore(json.loads(json.dumps(minds[0].state())))

explanation = str(minds[0].explain(context, now=250))
print(json.dumps({"platform": sys.platform, "choices": choices, "explanation": explanation}))
