"""Larger brains, made from a small one."""

import dataclasses
import random

from volition import Brain


def with_copies(brain: Brain, count: int) -> Brain:
    """Return a brain of `count` actions. The copies read shuffled inputs, so they are rivals, not twins."""
    rng, actions = random.Random(0), dict(brain.actions)
    for copy in range(1, count // len(brain.actions)):
        other = dict(zip(brain.inputs, rng.sample(list(brain.inputs), len(brain.inputs)), strict=True))
        for name, action in brain.actions.items():
            parts = [dataclasses.replace(part, input=other[part.input]) for part in action.consider]
            actions[f"{name}.{copy}"] = action.replace(consider=parts)
    return brain.replace(actions=actions)
