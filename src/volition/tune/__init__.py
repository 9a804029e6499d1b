"""Find the numbers that meet a designer's goals, and run a scenario over many seeds."""

from volition.tune.multi_run import run_many
from volition.tune.result import Move, Outcome, Progress, Tuning
from volition.tune.tuner import tune

__all__ = ["Move", "Outcome", "Progress", "Tuning", "run_many", "tune"]
