"""What tuning gives: the new definition, the numbers that changed, and how each goal fared."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass
from typing import Any, Generic

from volition.mind.brain_and_mind import Brain
from volition.report.comparison import plot_changes
from volition.tune.knobs import D
from volition.world.definition.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Move:
    """A number that changed."""

    where: str
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Outcome:
    """One goal, measured on runs or examples that the search never met, where there are such."""

    goal: str
    before: float
    after: float
    unit: str
    met: bool | None
    """None for a figure that has no level to reach."""
    basis: str
    """What it was measured on."""


def before_and_after(outcome: Outcome) -> tuple[str, str]:
    """Return an outcome's two figures as text, each with its unit."""
    if outcome.unit:
        return f"{outcome.before:.1f}{outcome.unit}", f"{outcome.after:.1f}{outcome.unit}"
    return f"{outcome.before:.4g}", f"{outcome.after:.4g}"


@dataclass(frozen=True, slots=True)
class Progress:
    done: float
    """From 0 to 1. A search that meets its goals ends early."""
    candidates: int
    best: Brain | Scenario
    """The best so far."""


@dataclass(frozen=True)
class Tuning(Generic[D]):
    """The result of `tune`. `str` gives each goal's outcome and each number that moved."""

    before: D
    after: D
    moves: tuple[Move, ...]
    outcomes: tuple[Outcome, ...]
    candidates: int
    interrupted: bool

    @property
    def met(self) -> bool:
        """Whether every goal that has a level was seen to reach it."""
        return bool(self.outcomes) and all(each.met is not False for each in self.outcomes)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the changed curves to an SVG, PNG or PDF file. It needs the `plot` extra."""
        plot_changes(self.before, self.after, path)

    def to_dict(self) -> dict[str, Any]:
        return {
            "met": self.met,
            "interrupted": self.interrupted,
            "candidates": self.candidates,
            "outcomes": [asdict(each) for each in self.outcomes],
            "moves": [asdict(each) for each in self.moves],
        }

    def __str__(self) -> str:
        verdicts = {True: ": met", False: ": NOT MET", None: ""}
        lines = []
        for outcome in self.outcomes:
            before, after = before_and_after(outcome)
            lines.append(f"{outcome.goal}: {before} -> {after}{verdicts[outcome.met]}")
        lines += [f"{move.where}: {move.before:g} -> {move.after:g}" for move in self.moves]
        return "\n".join(lines)
