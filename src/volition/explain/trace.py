"""The account of one decision, as data and as text."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from volition.decide.mind_state import Choice
from volition.decide.target_identity import NO_ROW, id_of, plain_id

LEFT_OUT = ("not_among", "cooling_down", "requires", "missing")
"""The verdicts that no score overcomes."""


@dataclass(frozen=True, slots=True)
class TraceStep:
    """One consideration at work. A number is None where an input was missing or was not read."""

    kind: str
    """`"curve"`, `"group"` or `"function"`."""
    name: str
    """The name of the curve, the combiner or the function."""
    input: str | None = None
    value: float | None = None
    """The input in game units."""
    x: float | None = None
    """What the curve was given, after the range and `invert`."""
    output: float | None = None
    parts: tuple[TraceStep, ...] = ()
    """A group's members, or a piecewise curve's pieces."""
    inverted: bool = False
    numbers: Mapping[str, float] = field(default_factory=dict)
    """The curve's numbers that are not at their defaults, with params filled in."""

    def to_dict(self) -> dict[str, Any]:
        numbers = {key: json_number(getattr(self, key)) for key in ("value", "x", "output")}
        parts = [part.to_dict() for part in self.parts]
        curve = {"inverted": self.inverted, "numbers": dict(self.numbers)}
        return {"kind": self.kind, "name": self.name, "input": self.input, **numbers, **curve, "parts": parts}

    def _lines(self) -> Iterator[str]:
        stages = [f"{self.name}()" if self.kind == "function" else self.name]
        if self.kind == "group":
            stages = [f"{self.name} of {len(self.parts)}"]
        if self.numbers:
            stages = [f"{self.name}({', '.join(f'{key} {each:g}' for key, each in self.numbers.items())})"]
        if self.x is not None:
            stages.insert(0, f"{'inverted ' * self.inverted}x {self.x:.3f}")
        if self.input is not None:
            stages.insert(0, f"{self.input} = {'?' if self.value is None else format(self.value, 'g')}")
        yield " -> ".join([*stages, _shown(self.output)])
        yield from (f"  {line}" for part in self.parts for line in part._lines())


@dataclass(slots=True)
class Candidate:
    """An action, or an action with one target: how it scored, and what became of it."""

    action: str
    target: Any = None
    row: int = NO_ROW
    """The target's place in its list; -1 without one."""
    score: float | None = None
    counted: float | None = None
    """The score with inertia, which is what the rules compare."""
    rank: int = 0
    running: bool = False
    chance: float | None = None
    """How likely it was to be drawn, under a random selector."""
    verdict: str = ""
    """`"chosen"`, or a code for why not."""
    why: str = ""
    weight: float = 1.0
    combine: str = "product"
    steps: tuple[TraceStep, ...] = ()

    @property
    def _place(self) -> tuple[str, int]:
        return self.action, self.row

    @property
    def label(self) -> str:
        """The action's name, with the target's id or else its place."""
        return self.action if self.row == NO_ROW else f"{self.action} [{target_name(self.target, self.row)}]"

    def _win(self, why: str) -> Candidate:
        return self._lose("chosen", why)

    def _lose(self, verdict: str, why: str) -> Candidate:
        self.verdict, self.why = verdict, why
        return self

    def to_dict(self) -> dict[str, Any]:
        return {
            "action": self.action,
            **target_json(self.target, self.row),
            **{key: json_number(getattr(self, key)) for key in ("score", "counted", "chance", "weight")},
            **{key: getattr(self, key) for key in ("rank", "running", "verdict", "why", "combine")},
            "steps": [step.to_dict() for step in self.steps],
        }

    def _details(self) -> Iterator[str]:
        """The working behind the score, a line at a time."""
        for step in self.steps:
            yield from step._lines()
        notes = [f"{self.combine} of {len(self.steps)}"] if len(self.steps) > 1 else []
        if self.weight != 1.0:
            notes.append(f"weight {self.weight:g}")
        if self.counted != self.score:
            notes.append(f"counts as {_shown(self.counted)} with inertia")
        if self.rank:
            notes.append(f"rank {self.rank}")
        if notes:
            yield ", ".join(notes)


@dataclass(frozen=True, slots=True)
class Trace:
    """A choice and every candidate behind it, in declared order. Print it to read it."""

    choice: Choice
    candidates: tuple[Candidate, ...]
    now: float | None = None

    @property
    def chosen(self) -> Candidate | None:
        return next((each for each in self.candidates if each.verdict == "chosen"), None)

    def ranked(self) -> list[Candidate]:
        """The chosen candidate, then the rest from the highest score down."""
        return sorted(self.candidates, key=lambda each: (each.verdict != "chosen", -(each.counted or 0.0)))

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. A target appears as its id and its place in its list."""
        choice = choice_json(self.choice, NO_ROW if self.chosen is None else self.chosen.row)
        return {**choice, "now": self.now, "candidates": [each.to_dict() for each in self.candidates]}

    @property
    def headline(self) -> str:
        if self.chosen is not None:
            return f"Chose {self.chosen.label}: {self.chosen.why}."
        reason = "the time budget ran out" if self.choice.timed_out else "no candidate is left"
        return f"Chose nothing: {reason}."

    def __str__(self) -> str:
        lines = [self.headline]
        width = max((len(each.label) for each in self.candidates), default=0)
        for each in self.ranked():
            mark, why = (">", "chosen") if each.verdict == "chosen" else (" ", each.why)
            lines.append(f"{mark} {each.label:{width}}  {_shown(each.score):>5}  {why}")
            lines += [f"      {line}" for line in each._details()]
        return "\n".join(lines)


def _shown(number: float | None) -> str:
    return "-" if number is None else f"{number:.3f}"


def target_name(target: object, row: int) -> str:
    """A target's id, or else its place in its list."""
    found = id_of(target)
    return f"#{row}" if found is None else str(found)


def json_number(number: float | None) -> float | str | None:
    """A float as strict JSON can hold it: null for NaN, and `"inf"` or `"-inf"`."""
    if number is None or math.isnan(number):
        return None
    return number if math.isfinite(number) else str(number)


def target_json(target: object, row: int) -> dict[str, Any]:
    if row == NO_ROW:
        return {"target": None, "row": None}
    return {"target": plain_id(id_of(target)), "row": row}


def choice_json(choice: Choice, row: int) -> dict[str, Any]:
    return {**choice._asdict(), **target_json(choice.target, row), "score": json_number(choice.score)}
