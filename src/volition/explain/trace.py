"""The account of one decision, as data and as text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from volition.decide import reference
from volition.decide.candidate import Candidate, choice_json, shown, working_of
from volition.decide.mind_state import Choice
from volition.decide.reference_memory import commit_rules
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.printable import printable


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
        """Return the chosen candidate, then the rest from the highest score down."""
        return sorted(self.candidates, key=lambda each: (each.verdict != "chosen", -(each.counted or 0.0)))

    def to_dict(self) -> dict[str, Any]:
        """Return plain JSON data. A target appears as its id and its place in its list."""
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
        width = max((len(printable(each.label)) for each in self.candidates), default=0)
        for each in self.ranked():
            mark, why = (">", "chosen") if each.verdict == "chosen" else (" ", each.why)
            lines.append(f"{mark} {printable(each.label):{width}}  {shown(each.score):>5}  {why}")
            lines += [f"      {line}" for line in working_of(each)]
        return "\n".join(map(printable, lines))


def explain(situation: Situation, examined: list[Candidate] | None = None) -> Trace:
    """Decide with the reference evaluator, and change nothing. `examined` saves scoring them again."""
    candidates = reference.examine(situation) if examined is None else examined
    outcome = reference.settle(situation, candidates)
    brain, state, view, now, _ = situation
    choice = state.copy().commit(brain, outcome, view, now, commit_rules(brain))
    return Trace(choice, tuple(candidates), now)
