"""Draw the pictures in this folder anew: python docs/pictures/draw.py"""

from pathlib import Path

import volition
from volition import Action, Brain, Consider, Input
from volition.curves import (
    Bell,
    Constant,
    Exponential,
    Keyframes,
    Linear,
    Logistic,
    Logit,
    Piecewise,
    Power,
    Sine,
    Step,
)

HERE = Path(__file__).parent

CURVES = {
    "linear": {
        "default": Linear(),
        "scale 2": Linear(scale=2),
        "scale -0.5, offset 0.8": Linear(scale=-0.5, offset=0.8),
    },
    "constant": {"value 0.3": Constant(0.3), "value 0.75": Constant(0.75)},
    "power": {"default": Power(), "exponent 5": Power(5), "exponent 0.5, shift 0.2": Power(0.5, 0.2)},
    "logistic": {
        "default": Logistic(),
        "midpoint 0.7, steepness 30": Logistic(0.7, 30),
        "steepness -8": Logistic(steepness=-8),
    },
    "logit": {
        "default": Logit(),
        "steepness 4": Logit(steepness=4),
        "level 0.2, steepness 20": Logit(0.2, 20),
    },
    "exponential": {
        "default": Exponential(),
        "steepness 10": Exponential(10),
        "steepness -4": Exponential(-4),
    },
    "bell": {"default": Bell(), "center 0.8, width 0.05": Bell(0.8, 0.05)},
    "sine": {
        "default": Sine(),
        "phase -0.25": Sine(phase=-0.25),
        "frequency 3, scale 0.4": Sine(3, scale=0.4),
    },
    "step": {"default": Step(), "at 0.8, scale 0.6, offset 0.2": Step(0.8, scale=0.6, offset=0.2)},
    "keyframes": {
        "straight, with a jump": Keyframes([(0.1, 0.1), (0.5, 0.3), (0.5, 0.7), (0.9, 0.5)]),
        "smooth": Keyframes([(0, 0, 0, 0), (0.6, 0.95, 0, 0), (1, 0.7, -1, -1)]),
    },
    "piecewise": {
        "0 until 0.6, then a line": Piecewise()
        .then(Constant(0), until=0.6)
        .then(Linear(scale=2, offset=-1.2))
    },
}

if __name__ == "__main__":
    for name, examples in CURVES.items():
        actions = {label: Action(Consider("x", curve)) for label, curve in examples.items()}
        volition.plot(Brain(inputs={"x": Input()}, actions=actions), HERE / f"{name}.svg", overlay=True)
    volition.plot(volition.load("life"), HERE / "life.svg")
