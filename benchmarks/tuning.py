"""How well the tuner does: on life, on generated scenarios, at imitation and growth, and on the house.

Name some of these parts to run only those. Each result is judged here, by plain worlds and minds.
"""

import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from timing import machine, verdict

import volition
from volition import Action, Activity, Brain, Consider, Example, Goals, Input, Need, Scenario, World, curves
from volition.tune import tune
from volition.tune.knobs import with_values
from volition.tune.tuner import movable


def survivors(scenario: Scenario, starts: int, seconds: float) -> int:
    """How many live, of so many that start with each need between 60 and 100."""
    rng, count = random.Random("unseen"), 0
    for _ in range(starts):
        world = World(scenario)
        for agent in scenario.agents:
            for need in scenario.needs:
                world.needs(agent)[need] = rng.uniform(60, 100)
        world.run(seconds)
        count += not world.over
    return count


def scrambled(definition, rng: random.Random):
    """Every number that the tuner may move, drawn from its whole range."""
    knobs = movable(definition)
    return with_values(definition, knobs, [rng.uniform(knob.low, knob.high) for knob in knobs])


def any_curve(rng: random.Random) -> curves.Curve:
    return rng.choice(
        [
            curves.Linear(),
            curves.Power(rng.uniform(0.5, 3)),
            curves.Logistic(rng.uniform(0.3, 0.7), rng.uniform(5, 14)),
            curves.Exponential(rng.uniform(-4, 4)),
            curves.Logit(rng.uniform(0.3, 0.7), rng.uniform(4, 12)),
            curves.Bell(rng.uniform(0.5, 1), rng.uniform(0.2, 0.4)),
        ]
    )


def doomed_scenario(rng: random.Random) -> Scenario:
    """One that has a survivor, with other numbers in place of the survivor's, under which it dies."""
    while True:
        needs = {f"need{i}": Need(rate=-rng.uniform(0.4, 2.5), fatal=True) for i in range(rng.randint(3, 7))}
        activities = {}
        for name, need in needs.items():
            rates = {rng.choice(list(needs)): -rng.uniform(2, 5)} if rng.random() < 0.5 else {}
            rates[name] = -need.rate * len(needs) * rng.uniform(1.1, 2.2)
            activities[f"mend_{name}"] = Activity(takes=rng.randint(2, 8), rates=rates)
        actions = {f"mend_{name}": Action(Consider(name, any_curve(rng), invert=True)) for name in needs}
        activities["dawdle"], actions["dawdle"] = Activity(takes=3), Action(weight=rng.uniform(0.05, 0.3))
        brain = Brain(inputs=dict.fromkeys(needs, Input(0, 100)), actions=actions)
        known = Scenario(needs=needs, activities=activities, brain=brain, pause=rng.choice([0, 1]))
        if survivors(known, 1, 600) and survivors(known, 20, 3600) == 20:
            while survivors(doomed := scrambled(known, rng), 5, 3600):
                pass
            return doomed


def context(rng: random.Random) -> dict[str, float]:
    return {name: rng.uniform(0, 100) for name in "abcdef"}


def teacher(rng: random.Random, considerations: int) -> Brain:
    """Six actions, none of which wins more than 40% of the time."""
    while True:
        actions = {
            f"act{i}": Action(
                *(
                    Consider(x, any_curve(rng), invert=rng.random() < 0.5)
                    for x in rng.sample("abcdef", considerations)
                ),
                weight=rng.uniform(0.6, 1.4),
            )
            for i in range(6)
        }
        brain = Brain(inputs=dict.fromkeys("abcdef", Input(0, 100)), actions=actions)
        mind = brain.mind()
        wins = Counter(mind.decide(context(rng)).action for _ in range(2000))
        if len(wins) == 6 and max(wins.values()) <= 800:
            return brain


def agreement(one: Brain, other: Brain) -> float:
    rng, minds = random.Random("fresh"), (one.mind(), other.mind())
    contexts = (context(rng) for _ in range(5000))
    return sum(len({mind.decide(each).action for mind in minds}) == 1 for each in contexts) / 50


def timed(definition, **options):
    began = time.perf_counter()
    return tune(definition, **options), time.perf_counter() - began


def life() -> None:
    for seed in range(5):
        tuning, took = timed(volition.load("life"), seed=seed)
        world = World(tuning.after)
        world.run(1_000_000)
        alex, alive = world.summary()["agents"]["alex"], survivors(tuning.after, 1000, 3600)
        met = alex["alive"] and alex["mean_happiness"] >= 80 and alive >= 990
        print(
            f"life, seed {seed}: {took:.0f} s, {tuning.candidates:,} candidates, {len(tuning.moves)} moved;",
            f"lives {world.time:,.0f} s at {alex['mean_happiness']:.2f}; {alive} starts last an hour",
            verdict(met, "1,000,000 s at 80, and 990"),
        )


def generated() -> None:
    saved = 0
    for seed in range(20):
        scenario = doomed_scenario(random.Random(seed))
        tuning, took = timed(scenario.replace(goals=Goals(alive=True)), seed=seed)
        world = World(tuning.after)
        world.run(36_000)
        alive = survivors(tuning.after, 100, 3600)
        saved += not world.over and alive >= 95
        print(
            f"scenario {seed}, {len(scenario.needs)} needs: {took:.0f} s; met: {tuning.met};",
            f"lives {world.time:,.0f} s; {alive} of 100 starts last an hour",
        )
    print(f"survivors, for ten hours and from 95 starts: {saved} of 20", verdict(saved >= 19, "19"))


def choices_of(mind: volition.Mind, rng: random.Random, count: int) -> list[Example]:
    contexts = [context(rng) for _ in range(count)]
    return [Example(each, choose=mind.decide(each).action) for each in contexts]


def lessons(brain: Brain, rng: random.Random) -> dict[str, list]:
    """The same 500 decisions as a trace, which has their scores, and as choices alone."""
    with tempfile.TemporaryDirectory() as folder:
        with volition.Recorder(trace := Path(folder, "play.jsonl")) as recorder:
            recorder.attach(mind := brain.mind())
            choices = choices_of(mind, rng, 500)
        return {"the trace": list(volition.read_trace(trace)), "the choices alone": choices}


def imitation() -> None:
    for seed in range(6):
        rng = random.Random(seed)
        brain = teacher(rng, 1 + seed % 3)
        pupil, sources = scrambled(brain, rng), lessons(brain, rng)
        sources["1,000 choices"] = sources["the choices alone"] + choices_of(brain.mind(), rng, 500)
        print(f"brain {seed}, {len(movable(brain))} numbers: {agreement(brain, pupil):.1f}% scrambled")
        for source, examples in sources.items():
            tuning, took = timed(pupil, examples=examples)
            agrees = agreement(brain, tuning.after)
            print(f"  {agrees:.2f}% from {source}, in {took:.0f} s", verdict(agrees >= 98, "98%"))


def considerations_in(brain: Brain) -> int:
    return sum(len(action.consider) for action in brain.actions.values())


def grown() -> None:
    for seed in range(3):
        rng = random.Random(seed)
        brain = teacher(rng, 1 + seed % 3)
        blank = brain.replace(actions=dict.fromkeys(brain.actions, Action()))
        print(f"brain {seed}, {considerations_in(brain)} considerations, grown from a blank one")
        for source, examples in lessons(brain, rng).items():
            tuning, took = timed(blank, examples=examples, grow=True)
            agrees, count = agreement(brain, tuning.after), considerations_in(tuning.after)
            print(f"  {agrees:.1f}% from {source}, with {count} considerations, in {took:.0f} s")


def house() -> None:
    for seed in range(3):
        tuning, took = timed(volition.load("house").replace(goals=Goals(share={"rest": 0.3})), seed=seed)
        doing: Counter[str | None] = Counter()
        for run in range(20):
            world = World(tuning.after, seed=1000 + run)
            for _ in range(600):
                world.run(1)
                doing.update(agent.action for agent in world.snapshot().agents.values())
        share = 100 * doing["rest"] / doing.total()
        happy = next(each for each in tuning.outcomes if "happiness" in each.goal)
        print(
            f"house, seed {seed}: {took:.0f} s, {len(tuning.moves)} numbers; rests {share:.1f}% of the time",
            verdict(abs(share - 30) <= 3, "27 to 33")
            + f"; happiness {happy.before:.0f} to {happy.after:.0f}",
        )


if __name__ == "__main__":
    print(machine())
    for part in (life, generated, imitation, grown, house):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
