"""Why an action was not chosen, and what would make it win. The search for inputs is in `counterfactuals`."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from volition.decide import reference, wording
from volition.decide.candidate import (
    LEFT_OUT,
    Candidate,
    TraceStep,
    choice_json,
    place_of,
    shown,
    step_lines,
    target_name,
)
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW, TargetKey, id_of
from volition.errors import UsageError
from volition.explain.counterfactuals import Counterfactuals
from volition.explain.flips import Flip, Wait
from volition.explain.remedies import remedies
from volition.explain.trace import Trace, explain
from volition.faults import suggest
from volition.model.brain_definition import action_named, check_target
from volition.model.memory_inputs import memory_input
from volition.model.offer_inputs import GAIN
from volition.printable import printable

_BY_SCORE = ("threshold", "outscored", "tie")
_MOST_SHOWN = 8


@dataclass(frozen=True, slots=True)
class WhyNot:
    """What holds one action back, and what would make it win. Print it to read it.

    To win is to be chosen under `select: best`. Under a random selector, that is to score best.
    """

    action: str
    candidate: Candidate
    """The one that was asked about, or else the action's candidate that came nearest."""
    wins: bool
    chance: float | None
    """How likely it is to be chosen, under a random selector."""
    weakest: TraceStep | None
    """The consideration that costs it most, when its score is the cause."""
    flips: tuple[Flip, ...]
    """For each input that can make it win alone, the nearest value that does. Smallest change first."""
    advice: tuple[str, ...]
    """What else would help, in sentences."""
    trace: Trace = field(repr=False)
    _subject: str = field(repr=False)
    _rival: Candidate | None = field(repr=False)
    _wait: Wait | None = field(repr=False, default=None)

    @property
    def wait(self) -> float | None:
        """After so many seconds it wins, if nothing else changes. None when waiting alone does not do it."""
        return None if self._wait is None else self._wait.seconds

    @property
    def verdict(self) -> str:
        return self.candidate.verdict

    @property
    def why(self) -> str:
        return self.candidate.why

    def to_dict(self) -> dict[str, Any]:
        """Return plain JSON data."""
        chosen = self.trace.chosen
        return {
            **{key: getattr(self, key) for key in ("action", "wins", "verdict", "why", "chance", "wait")},
            "weakest": None if self.weakest is None else self.weakest.to_dict(),
            "flips": [flip.to_dict() for flip in self.flips],
            "advice": list(self.advice),
            "candidate": self.candidate.to_dict(),
            "choice": choice_json(self.trace.choice, NO_ROW if chosen is None else chosen.row),
        }

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        candidate, rival = self.candidate, self._rival
        yield f"{candidate.label} is {'chosen' if self.verdict == 'chosen' else 'not chosen'}: {self.why}."
        if self.chance is not None and self.chance != candidate.chance:
            in_all = "" if candidate.chance is None else " in all"
            yield f"{self._subject} has a chance of {self.chance:.0%}{in_all}."
        if self.wins:
            if self.chance is not None and self.chance < 1:
                yield "It scores best already."
            return
        if rival is not None:
            yield f"It scores {_counted(candidate)}, against {_counted(rival)} for {rival.label}."
        elif self.verdict == "threshold" and candidate.counted:
            yield f"It scores {_counted(candidate)}."
        if self.weakest is not None:
            yield f"Its weakest consideration: {_step_words(self.weakest, candidate)}"
        wins = "wins" if self.chance is None else "scores best"
        if self._wait is not None:
            yield f"{self._subject} {wins} {self._wait.words}, if nothing else changes."
        for flip in self.flips[:_MOST_SHOWN]:
            yield f"{self._subject} {wins} once {flip}."
        if more := self.flips[_MOST_SHOWN:]:
            yield f"... and {len(more)} more, none of them smaller."
        if not self.flips and self._wait is None:
            yield f"No change of one input makes it {'win' if self.chance is None else 'score best'}."
        yield from self.advice


def why_not(situation: Situation, action: str, target: object = None) -> WhyNot:
    row = _row_of(situation, action, target)
    examined = reference.examine(situation)
    question = Counterfactuals(situation, action, row, examined)
    trace = explain(situation, examined)
    own = [i for i, each in enumerate(trace.candidates) if question.wanted(place_of(each))]
    nearest = max(own, key=lambda i: _nearness(question.settled[i]))
    under_best = question.settled[nearest]
    candidate = next((trace.candidates[i] for i in own if trace.candidates[i].verdict == "chosen"), None)

    chance = None
    if (situation.options.select or situation.brain.select) != "best":
        drawn = [each for i in own if (each := trace.candidates[i].chance) is not None]
        chance = min(sum(drawn), 1.0) if drawn else float(candidate is not None)
    rival = question.winner if under_best.verdict in ("outscored", "tie") else None
    short_of_rank = (
        under_best.verdict == "outranked" and under_best.rank < situation.brain.actions[action].rank
    )
    by_score = under_best.verdict in _BY_SCORE or short_of_rank
    flips, wait = question.flips(), question.wait()
    advice = [] if question.wins else list(remedies(question, under_best, stuck=not flips and not wait))
    if short_of_rank:
        ranked = situation.brain.actions[action]
        advice.insert(0, f"It has rank {ranked.rank} from a score of {situation.number(ranked.rank_from):g}.")
    candidate = candidate or trace.candidates[nearest]
    told = candidate.row == under_best.row  # A draw may have chosen another of its targets.
    return WhyNot(
        action,
        candidate,
        question.wins,
        chance,
        _weakest(under_best.steps, under_best.combine) if by_score and told else None,
        tuple(flips),
        tuple(advice),
        trace,
        action if row is None else candidate.label,
        rival if told else None,
        wait,
    )


def _row_of(situation: Situation, action: str, target: object) -> int | None:
    among = action_named(situation.brain, action).targets
    if target is None:
        return None
    check_target(situation.brain, action, target)
    targets, key = situation.view.targets(among or ""), TargetKey.of(target)
    if (row := key.row_in(targets)) is not None:
        return row
    if key.id is None:
        raise UsageError(f"the target is not in {among!r}. Pass the object that is in that list, or its id.")
    ids = [str(found) for each in targets if (found := id_of(each)) is not None]
    raise UsageError(f"{action!r} has no target with the id {key.id!r}.{suggest(key.id, ids)}")


def _nearness(candidate: Candidate) -> tuple[bool, bool, int, float]:
    verdict = candidate.verdict
    return verdict == "chosen", verdict not in LEFT_OUT, candidate.rank, candidate.counted or 0.0


def _weakest(steps: Sequence[TraceStep], combine: str) -> TraceStep | None:
    """Return the lowest consideration that reads something, inside groups too.

    Under `max`, only the best counts. A group with a curve is not looked into, as that may turn low to high.
    """
    ordered = sorted(steps, key=lambda step: step.output or 0.0)
    if combine == "sum" and any(map(_gain, steps)):
        ordered = [max(steps, key=_gain)]  # An offer is judged by the need that it serves most.
    for step in ordered[-1:] if combine == "max" else ordered:
        if step.kind != "group":
            found = step if _sources_in(step) else None
        else:
            found = _weakest(step.parts, step.name)
        if found is not None and (found.output or 0.0) < 1.0:
            return found
    return None


def _sources_in(step: TraceStep) -> list[str]:
    """Return the names of the inputs and functions that a step reads, each once."""
    own = [step.name] if step.kind == "function" else [step.input] if step.input else []
    return list(dict.fromkeys([*own, *(name for part in step.parts for name in _sources_in(part))]))


def _step_words(step: TraceStep, candidate: Candidate) -> str:
    """Return the first line of a step's working, with a `$` input or a curve's group put into words."""
    if step.input is None and step.parts:
        group = step.parts[0]
        subject = f"{group.name} of {', '.join(_sources_in(group)) or len(group.parts)}"
        step = dataclasses.replace(step, input=subject, label=shown(group.output))
    elif read := memory_input(step.input or ""):
        fact = wording.remembered(read, candidate.action, step.value or 0.0)
        return f"{next(step_lines(step))} ({fact})"
    elif step.input is not None and step.input.startswith("$"):
        whose = target_name(candidate.target, candidate.row)
        step = dataclasses.replace(step, input=wording.amount(step.input, whose))
    return next(step_lines(step))


def _gain(step: TraceStep) -> float:
    return sum(part.output or 0.0 for part in step.parts if str(part.input).startswith(GAIN))


def _counted(candidate: Candidate) -> str:
    counted = f"{candidate.counted or 0.0:.3f}"
    return counted if candidate.counted == candidate.score else f"{counted} with inertia"
