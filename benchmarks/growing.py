"""Brains grown from blank ones on Gymnasium's games, and what the tuner makes of pure noise.

LunarLander needs `pip install "gymnasium[box2d]"`.
Name some games, or `noise`, to run only those. Numbers choose the tuner's seeds. Each brain is judged here,
by a plain loop on 100 seeds that the tuner does not draw.
"""

import math
import random
import sys
import time
from statistics import fmean

import gymnasium
from timing import machine, verdict

import volition
from volition.tune import GymScore, tune

TARGETS = {
    "CartPole-v1": (475, 4),
    "MountainCar-v0": (-115, math.inf),
    "Acrobot-v1": (-100, math.inf),
    "LunarLander-v3": (200, 20),
}
"""The least mean reward, and the most considerations."""
MOST_SECONDS = 600
UNSEEN = range(2**31, 2**31 + 100)  # The tuner's seeds are below 2**31.


def reward(env: gymnasium.Env, brain: volition.Brain, seed: int) -> float:
    mind, actions, total = brain.mind(), list(brain.actions), 0.0
    observation, has_ended, is_cut_short = env.reset(seed=seed)[0], False, False
    while not (has_ended or is_cut_short):
        choice = mind.decide(dict(zip(brain.inputs, observation.tolist(), strict=True)))
        observation, gain, has_ended, is_cut_short, _ = env.step(actions.index(choice.action))
        total += float(gain)
    return total


def grow(env_id: str, seeds: list[int]) -> None:
    (least, most), game, env, passes = TARGETS[env_id], GymScore(env_id), gymnasium.make(env_id), 0
    for seed in seeds:
        began = time.perf_counter()
        tuning = tune(game.blank_brain(), score=game, grow=True, seed=seed)
        took = time.perf_counter() - began
        mean = fmean(reward(env, tuning.after, each) for each in UNSEEN)
        size = sum(len(action.consider) for action in tuning.after.actions.values())
        passes += mean >= least and size <= most and took <= MOST_SECONDS
        print(
            f"{env_id}, seed {seed}: {mean:.1f} with {size} considerations, in {took:.0f} s;",
            f"the tuner reports {tuning.outcomes[0].after:.1f}",
            flush=True,
        )
    print(
        f"{env_id}: {passes} of {len(seeds)} pass", verdict(passes >= 0.8 * len(seeds), "4 of 5"), flush=True
    )


def noise_by_seed(brain: volition.Brain, seed: int) -> float:
    """Noise that differs between brains, so that comparing them on one seed does not cancel it."""
    return random.Random(f"{seed} {brain.actions} {brain.params}").gauss(0, 1)


def noise_without_seed(brain: volition.Brain) -> float:
    return random.gauss(0, 1)


def noise(runs: int = 40) -> None:
    guard = volition.load("guard")
    for score, grows, count in (
        (noise_by_seed, False, runs),
        (noise_without_seed, False, runs),
        (noise_by_seed, True, runs // 2),
    ):
        tunings = [tune(guard, score=score, grow=grows, seed=seed, workers=1) for seed in range(count)]
        changed, met = sum(each.after != guard for each in tunings), sum(each.met for each in tunings)
        print(
            f"{score.__name__}{', growing' if grows else ''}: {changed} of {count} change anything,",
            f"and {met} claim success",
            verdict(changed <= count / 20, "1 in 20"),
            flush=True,
        )


if __name__ == "__main__":
    print(machine())
    names = [each for each in sys.argv[1:] if not each.isdigit()] or [*TARGETS, "noise"]
    for name in names:
        if name == "noise":
            noise()
        else:
            grow(name, [int(each) for each in sys.argv[1:] if each.isdigit()] or list(range(5)))
