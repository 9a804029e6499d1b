"""Find the numbers that meet a designer's goals, and run a scenario over many seeds."""

from volition.tune.gym_games import GymScore
from volition.tune.multi_run import run_many
from volition.tune.result import ConsiderationChange, Move, Outcome, Progress, Tuning
from volition.tune.tuner import tune

__all__ = ["ConsiderationChange", "GymScore", "Move", "Outcome", "Progress", "Tuning", "run_many", "tune"]
