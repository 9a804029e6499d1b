"""What the reference evaluator finds out about one candidate, as data, as JSON and as text."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from volition.decide.mind_state import Choice
from volition.decide.target_identity import NO_ROW, id_of, plain_id
from volition.decide.wording import value_words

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
    """A group's members, or a piecewise curve's pieces. A group's curve has the group first."""
    inverted: bool = False
    numbers: Mapping[str, float] = field(default_factory=dict)
    """The curve's numbers that are not at their defaults, with params filled in."""
    label: str | None = None
    """The name that a `one_of` input has, whose position is its `value`; for a bool, "false" or "true"."""
    use: str | None = None
    """The named consideration that it is."""

    def to_dict(self) -> dict[str, Any]:
        numbers = {key: json_number(getattr(self, key)) for key in ("value", "x", "output")}
        parts = [part.to_dict() for part in self.parts]
        curve = {"inverted": self.inverted, "numbers": dict(self.numbers)}
        numbers |= {key: getattr(self, key) for key in ("label", "use") if getattr(self, key) is not None}
        return {"kind": self.kind, "name": self.name, "input": self.input, **numbers, **curve, "parts": parts}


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
    def label(self) -> str:
        """The action's name, with the target's id or else its place."""
        return self.action if self.row == NO_ROW else f"{self.action} [{target_name(self.target, self.row)}]"

    def to_dict(self) -> dict[str, Any]:
        return {
            "action": self.action,
            **target_json(self.target, self.row),
            **{key: json_number(getattr(self, key)) for key in ("score", "counted", "chance", "weight")},
            **{key: getattr(self, key) for key in ("rank", "running", "verdict", "why", "combine")},
            "steps": [step.to_dict() for step in self.steps],
        }


def place_of(candidate: Candidate) -> tuple[str, int]:
    """Return the action's name and the target's row, which tell a candidate from all others."""
    return candidate.action, candidate.row


def step_lines(step: TraceStep) -> Iterator[str]:
    """Yield a line for a consideration, and then indented lines for those inside it."""
    stages = []
    if step.input is not None:
        stages.append(f"{step.input} = {step.label or value_words(step.input, step.value)}")
    if step.x is not None:
        stages.append(f"inverted x {step.x:.3f}" if step.inverted else f"x {step.x:.3f}")
    if step.numbers:
        stages.append(f"{step.name}({', '.join(f'{key} {each:g}' for key, each in step.numbers.items())})")
    elif step.kind == "group":
        stages.append(f"{step.name} of {len(step.parts)}")
    else:
        stages.append(f"{step.name}()" if step.kind == "function" else step.name)
    name = "" if step.use is None else f"{step.use}: "
    yield name + " -> ".join([*stages, shown(step.output)])
    yield from (f"  {line}" for part in step.parts for line in step_lines(part))


def working_of(candidate: Candidate) -> Iterator[str]:
    """Yield the working behind a candidate's score, a line at a time."""
    for step in candidate.steps:
        yield from step_lines(step)
    notes = []
    if len(candidate.steps) > 1:
        notes.append(f"{candidate.combine} of {len(candidate.steps)}")
    if candidate.weight != 1.0:
        notes.append(f"weight {candidate.weight:g}")
    if candidate.counted != candidate.score:
        notes.append(f"counts as {shown(candidate.counted)} with inertia")
    if candidate.rank:
        notes.append(f"rank {candidate.rank}")
    if notes:
        yield ", ".join(notes)


def shown(number: float | None) -> str:
    """Return a score as a trace prints it."""
    return "-" if number is None else f"{number + 0.0:.3f}"


def target_name(target: object, row: int) -> str:
    """Return a target's id, or else its place in its list."""
    found = id_of(target)
    return f"#{row}" if found is None else str(found)


def json_number(number: float | None) -> float | str | None:
    """Return a float as strict JSON can hold it: null for NaN, and `"inf"` or `"-inf"`."""
    if number is None or math.isnan(number):
        return None
    return number if math.isfinite(number) else str(number)


def target_json(target: object, row: int) -> dict[str, Any]:
    if row == NO_ROW:
        return {"target": None, "row": None}
    return {"target": plain_id(id_of(target)), "row": row}


def choice_json(choice: Choice, row: int) -> dict[str, Any]:
    return {**choice._asdict(), **target_json(choice.target, row), "score": json_number(choice.score)}
