"""How a character holds itself at each moment of each motion. Angles are degrees, and forward is positive."""

from __future__ import annotations

from math import sin
from typing import NamedTuple

HIPS = 0.64
"""The height of a standing figure's hips."""
_STANCES = {"sit": (88, 85, 0), "floor": (88, 5, 0), "recline": (48, 8, 42), "lie": (0, 0, 90)}


class Pose(NamedTuple):
    hop: float = 0.0
    tilt: float = 0.0
    """Of the whole body, backwards."""
    bow: float = 0.0
    twist: float = 0.0
    nod: float = 0.0
    left_arm: float = 0.0
    right_arm: float = 0.0
    spread: float = 7.0
    left_elbow: float = 8.0
    right_elbow: float = 8.0
    left_leg: float = 0.0
    right_leg: float = 0.0
    left_knee: float = 0.0
    right_knee: float = 0.0


def _arms(left: float, right: float, left_elbow: float, right_elbow: float, **rest: float) -> Pose:
    return Pose(left_arm=left, right_arm=right, left_elbow=left_elbow, right_elbow=right_elbow, **rest)


def pose(motion: str, stance: str, t: float) -> Pose:
    """`t` is in seconds, except for walking, where it is in metres."""
    upper = _motion(motion, t)
    if stance == "stand":
        return upper
    legs, knees, tilt = _STANCES[stance]
    return upper._replace(hop=0, tilt=tilt, left_leg=legs, right_leg=legs, left_knee=knees, right_knee=knees)


def _motion(motion: str, t: float) -> Pose:
    slow, brisk, quick = sin(t * 1.8), sin(t * 5), sin(t * 11)
    match motion:
        case "walk":
            return _arms(-34 * brisk, 34 * brisk, 25, 25, hop=0.04 * (1 - abs(brisk)), bow=5)._replace(
                left_leg=36 * brisk,
                right_leg=-36 * brisk,
                left_knee=22 + 22 * sin(t * 5 + 2),
                right_knee=22 - 22 * sin(t * 5 + 2),
            )
        case "eat":
            return _arms(25, 50 + 18 * brisk, 65, 80 + 30 * brisk, nod=6 - 6 * brisk, spread=-6)
        case "rest":
            return _arms(8, 8, 25, 25, bow=-5 + 2 * slow, nod=10 + 4 * slow)
        case "wash":
            return _arms(120 + 18 * quick, 45 - 18 * quick, 75, 90, twist=12 * brisk, spread=12)
        case "play":
            return _arms(
                48 + 14 * quick, 48 - 14 * quick, 40, 40, twist=8 * brisk, bow=6, hop=0.03 * abs(brisk)
            )
        case "talk":
            return _arms(15 - 12 * slow, 35 + 20 * slow, 45, 65 + 25 * brisk, nod=7 * brisk, spread=20)
        case "dance":
            upper = _arms(105 + 55 * brisk, 105 - 55 * brisk, 30, 30, twist=28 * brisk, hop=0.12 * abs(brisk))
            return upper._replace(
                left_leg=18 + 18 * brisk, right_leg=18 - 18 * brisk, left_knee=25, right_knee=25
            )
        case "exercise":
            return _arms(0, 0, 10, 10, spread=90 + 70 * brisk, hop=0.16 * abs(brisk))
        case "read":
            return _arms(30, 30, 70, 70 + 8 * slow, nod=18, spread=-8, twist=4 * slow)
        case "work":
            return _arms(45 + 16 * brisk, 45 - 16 * brisk, 35, 35, bow=12 + 3 * brisk, nod=10)
        case "dead":
            return Pose(spread=55)
    return Pose(twist=9 * sin(t * 0.7), nod=3 * slow, spread=8 + 2 * slow, hop=0.006 * slow)
