"""Contexts that meet the assumptions of `check`: every input is present, and within its range."""

from language_strategies import KINDS, STANCES


def context_within_ranges(rng):
    """For the generated brains, plain and full."""

    def value(low, high):
        return low + (high - low) * rng.choice(
            [0, 0.25, 0.5, 0.75, 1, rng.random(), rng.random(), rng.random()]
        )

    def targets():
        ids = rng.sample(range(4), rng.choice([0, 1, 1, 2, 4]))
        return [{"id": i, "near": value(0, 4), "size": value(0, 1), "kind": rng.choice(KINDS)} for i in ids]

    plain = {"a": value(0, 1), "deep": {"b": value(-10, 30)}, "c": value(0, 100), "mood": value(0.05, 0.9)}
    named = {"armed": rng.random() < 0.5, "stance": rng.choice(STANCES)}
    return plain | named | {"foes": targets(), "loot": targets()}
