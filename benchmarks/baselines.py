"""The standard brain as a careful programmer would write it without Volition.

The baselines do less than `Mind.decide`: they check no input and keep no state.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

Context = Mapping[str, float]


def clamp(value: float) -> float:
    return 0.0 if value < 0.0 else 1.0 if value > 1.0 else value  # Quicker than min(max(...)).


class Linear:
    def __init__(self, scale: float, offset: float) -> None:
        self.scale, self.offset = scale, offset

    def evaluate(self, x: float) -> float:
        return clamp(self.scale * x + self.offset)


class Power:
    def __init__(self, exponent: float, scale: float, offset: float) -> None:
        self.exponent, self.scale, self.offset = float(exponent), scale, offset

    def evaluate(self, x: float) -> float:
        return clamp(self.scale * x**self.exponent + self.offset)


class Logistic:
    def __init__(self, steepness: float, midpoint: float) -> None:
        self.steepness, self.midpoint = steepness, midpoint

    def evaluate(self, x: float) -> float:
        return 1.0 / (1.0 + math.exp(self.steepness * (self.midpoint - x)))


class Keyframes:
    def __init__(self, points: list[list[float]]) -> None:
        self.first, *self.rest = map(tuple, points)

    def evaluate(self, x: float) -> float:
        x0, y0 = self.first
        for x1, y1 in self.rest:
            if x < x1:
                return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
            x0, y0 = x1, y1
        return y0


CURVES = {"linear": Linear, "power": Power, "logistic": Logistic, "keyframes": Keyframes}


class Consideration:
    def __init__(self, inputs: dict[str, Any], input: str, curve: str = "linear", **numbers: Any) -> None:
        low, high = inputs[input]["range"]
        self.input, self.low, self.width = input, float(low), float(high - low)
        self.curve = CURVES[curve](**numbers)

    def score(self, context: Context) -> float:
        return self.curve.evaluate(clamp((context[self.input] - self.low) / self.width))


class Action:
    def __init__(self, name: str, considerations: list[Consideration]) -> None:
        self.name, self.considerations = name, considerations
        self.makeup = 1.0 - 1.0 / len(considerations)

    def score(self, context: Context) -> float:
        total, makeup = 1.0, self.makeup
        for consideration in self.considerations:
            s = consideration.score(context)
            if s == 0.0:
                return 0.0
            total *= s + s * (1.0 - s) * makeup
        return total

    def score_above(self, context: Context, best: float) -> float:
        total, makeup = 1.0, self.makeup
        for consideration in self.considerations:
            s = consideration.score(context)
            total *= s + s * (1.0 - s) * makeup
            if total <= best:
                break
        return total


def actions_of(data: dict[str, Any]) -> list[Action]:
    return [
        Action(name, [Consideration(data["inputs"], **each) for each in action["consider"]])
        for name, action in data["actions"].items()
    ]


def by_hand(data: dict[str, Any]) -> Callable[[Context], str | None]:
    """A class per curve. An action stops at a score of 0."""
    actions = actions_of(data)

    def decide(context: Context) -> str | None:
        chosen, best = None, 0.0
        for action in actions:
            if (score := action.score(context)) > best:
                chosen, best = action.name, score
        return chosen

    return decide


def by_hand_with_skipping(data: dict[str, Any]) -> Callable[[Context], str | None]:
    """The same, but an action also stops once it cannot beat the best so far."""
    actions = actions_of(data)

    def decide(context: Context) -> str | None:
        chosen, best = None, 0.0
        for action in actions:
            if (score := action.score_above(context, best)) > best:
                chosen, best = action.name, score
        return chosen

    return decide


def with_utilitai(data: dict[str, Any]) -> Callable[[Context], str | None]:
    """One option an action, each a function of the context: the lightest way to use the package."""
    from utilitai import ToConsider

    options = ToConsider()
    for action in actions_of(data):
        options.option(action.name)(action.score)
    return options.consider
