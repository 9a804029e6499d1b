"""What tuning gives: the new definition, the numbers that changed, and how each goal fared."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass
from typing import Any, Generic, Literal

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
    before_interval: tuple[float, float] | None = None
    after_interval: tuple[float, float] | None = None
    """95% intervals. None for a figure that is exact, or is no mean."""
    improved: bool | None = None
    """Whether it is newly met, or has gained more than chance could explain. None if it is no goal."""


@dataclass(frozen=True, slots=True)
class ConsiderationChange:
    """A consideration that growing has added, removed or given another shape."""

    kind: Literal["added", "removed", "reshaped"]
    action: str
    input: str | None
    text: str
    """The change in a designer's words."""


def before_and_after(outcome: Outcome) -> tuple[str, str]:
    """Return an outcome's two figures as text, each with its unit."""
    return _figure(outcome.before, outcome.unit) + outcome.unit, _figure(
        outcome.after, outcome.unit
    ) + outcome.unit


def intervals_of(outcome: Outcome) -> tuple[str, str]:
    """Return an outcome's two intervals as text, such as "28.9 to 30.2". One with no width is empty."""

    def text(interval: tuple[float, float] | None) -> str:
        ends = [_figure(end, outcome.unit) for end in interval or ()]
        return " to ".join(ends) if len(set(ends)) > 1 else ""

    return text(outcome.before_interval), text(outcome.after_interval)


def _figure(value: float, unit: str) -> str:
    return f"{value:.1f}" if unit else f"{value:.4g}"


@dataclass(frozen=True, slots=True)
class Progress:
    done: float
    """From 0 to 1. A search that meets its goals ends early."""
    candidates: int
    best: Brain | Scenario
    """The best so far."""


@dataclass(frozen=True)
class Tuning(Generic[D]):
    """The result of `tune`. `str` gives the outcomes, the side effects, what changed, and the remarks."""

    before: D
    after: D
    moves: tuple[Move, ...]
    outcomes: tuple[Outcome, ...]
    candidates: int
    interrupted: bool
    changes: tuple[ConsiderationChange, ...] = ()
    """Changes of structure. The numbers of those considerations are not among `moves`."""
    side_effects: tuple[Outcome, ...] = ()
    """Figures that no goal mentions, and that have got worse or shifted."""
    remarks: tuple[str, ...] = ()
    """What else to know: why nothing changed, a curve that has turned round, or what blocks a goal."""
    blockers: tuple[str, ...] = ()
    """Those of `remarks` that name what blocks a goal."""

    @property
    def met(self) -> bool:
        """Whether every goal was seen to be met: a level reached, or a score raised."""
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
            "changes": [asdict(each) for each in self.changes],
            "side_effects": [asdict(each) for each in self.side_effects],
            "remarks": list(self.remarks),
            "blockers": list(self.blockers),
        }

    def __str__(self) -> str:
        lines: list[str] = [_outcome_line(each) for each in self.outcomes]
        lines += [f"side effect: {_outcome_line(each)}" for each in self.side_effects]
        lines += [change.text for change in self.changes]
        lines += [f"{move.where}: {move.before:g} -> {move.after:g}" for move in self.moves]
        return "\n".join([*lines, *self.remarks])


def _outcome_line(outcome: Outcome) -> str:
    verdict = {True: ": met", False: ": NOT MET", None: ""}[outcome.met]
    before, after = before_and_after(outcome)
    old, new = intervals_of(outcome)
    intervals = f" (95% intervals: {old or before} -> {new or after})" if old or new else ""
    return f"{outcome.goal}: {before} -> {after}{verdict}{intervals}"
