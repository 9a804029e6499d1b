"""A small neural network, trained on recorded play, as one consideration of a brain.

The network learns the odds of winning a duel. The designer's curve still says what odds are good enough.

Needs: pip install scikit-learn
"""

import random
import tempfile
from pathlib import Path

from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import volition
from volition import Action, Brain, Consider, Input, curves

SEEN = {
    "health": Input(10, 100),
    "damage": Input(4, 20),
    "foe_health": Input(10, 100),
    "foe_damage": Input(4, 20),
}
RECKLESS = Brain(inputs=SEEN, actions={"fight": Action(), "flee": Action(weight=0.5)})
BY_HEALTH = RECKLESS.with_action("fight", Action(Consider("health")))
LEARNED = Brain(
    inputs={**SEEN, "odds": Input()},
    params={"caution": 0.5},
    actions={**RECKLESS.actions, "fight": Action(Consider("odds", curves.Logistic(midpoint="caution")))},
)


def duel(dice, health, damage, foe_health, foe_damage):
    """The game's own rules, which the network never sees. Gives 1 for a win and -1 for a loss."""
    while True:
        if (foe_health := foe_health - damage * dice.uniform(0, 2)) <= 0:
            return 1
        if (health := health - foe_damage * dice.uniform(0, 2)) <= 0:
            return -1


def play(mind, seed, encounters=1000):
    """Each encounter's result, with 0 for fleeing. One seed gives every mind the same foes and luck."""
    results = []
    for encounter in range(encounters):
        dice = random.Random(f"{seed} {encounter}")
        context = {name: dice.uniform(each.low, each.high) for name, each in SEEN.items()}
        results.append(duel(dice, **context) if mind.decide(context).action == "fight" else 0)
        mind.finish()
    return results


def train(trace):
    with volition.Recorder(trace) as recorder:
        recorder.attach(mind := RECKLESS.mind())
        results = play(mind, seed="training")
    situations = [[record.inputs[name] for name in SEEN] for record in volition.read_trace(trace)]
    network = MLPClassifier([8], learning_rate_init=0.02, random_state=0)
    return make_pipeline(StandardScaler(), network).fit(situations, [result > 0 for result in results])


def main():
    with tempfile.TemporaryDirectory() as folder:
        network = train(Path(folder) / "play.jsonl")
    readers = {"odds": lambda context: network.predict_proba([[context[name] for name in SEEN]])[0, 1]}
    minds = {
        "always fights": RECKLESS.mind(),
        "goes by health": BY_HEALTH.mind(),
        "asks the network": LEARNED.mind(readers=readers),
        "asks, with caution": LEARNED.mind(readers=readers, params={"caution": 0.9}),
    }
    for name, mind in minds.items():
        results = play(mind, seed="new foes")
        print(f"{name:18}  won {results.count(1):3}  lost {results.count(-1):3}  fled {results.count(0):3}")
    print(minds["asks the network"].explain({"health": 30, "damage": 18, "foe_health": 40, "foe_damage": 6}))


if __name__ == "__main__":
    main()
