"""Say what would help an action other than one input: the end of a rule that binds it, or another weight."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator

from volition.decide.candidate import LEFT_OUT, Candidate, place_of
from volition.decide.situation import Situation
from volition.explain.counterfactuals import Counterfactuals
from volition.explain.unmet_conditions import UnmetConditions
from volition.model.actions import UNTIL_FINISHED


def remedies(question: Counterfactuals, candidate: Candidate, *, stuck: bool) -> Iterator[str]:
    """Sentences on the action's best `candidate`. `stuck` is when no single input helps, and no wait."""
    situation, winner = question.situation, question.winner
    if binding := _binding(question, candidate):
        sentence, lifted = binding
        yield sentence
        yield _but_for(Counterfactuals(lifted, question.action, question.row), candidate)
        return
    if winner is not None and winner.counted != winner.score and situation.options.inertia:
        calm = situation._replace(options=situation.options._replace(inertia=False))
        if Counterfactuals(calm, question.action, question.row).wins:
            yield f"But for the inertia of {winner.label}, it would win now."
    if candidate.verdict == "requires" and (note := UnmetConditions(situation, candidate).running_note()):
        yield note
    if stuck:
        yield from _shortfalls(question, candidate)


def _but_for(freed: Counterfactuals, candidate: Candidate) -> str:
    """Return how the action would fare once free of the rule that was just named."""
    if freed.wins:
        return "But for that, it would win now."
    if flips := freed.flips():
        return f"But for that, it would win once {flips[0]}."
    if wait := freed.wait():
        return f"But for that, it would win {wait.words}."
    again = next(each for each in freed.settled if place_of(each) == place_of(candidate))
    return f"That is not all: {again.why}."


def _binding(question: Counterfactuals, candidate: Candidate) -> tuple[str, Situation] | None:
    """Return a rule that no score overcomes, and the situation without it."""
    situation, name, winner = question.situation, question.action, question.winner
    brain, state, _, now, options = situation
    if question.forced:
        sentence = f"{state.action} is forced until finish or the next force."
        return sentence, situation._replace(state=dataclasses.replace(state, action=None, target=None))
    if options.expired():
        return "It needs a larger time budget.", situation._replace(options=options._replace(deadline=None))
    if options.among is not None and name not in options.among:
        allowed = options._replace(among=options.among | {name})
        return "It must be listed in `among`.", situation._replace(options=allowed)
    if now is not None and state.is_cooling(name, now):
        others = {each: end for each, end in state.cooldowns.items() if each != name}
        sentence = f"Its cooldown ends {_when(state.cooldowns[name], now)}."
        return sentence, situation._replace(state=dataclasses.replace(state, cooldowns=others))
    if candidate.verdict == "held" and winner is not None:
        hold, ends = brain.actions[winner.action].hold, "when it finishes"
        if hold != UNTIL_FINISHED and now is not None and state.started_at is not None:
            ends = _when(state.started_at + situation.number(hold), now)
        unheld = brain.with_action(winner.action, brain.actions[winner.action].replace(hold=0))
        return f"The hold of {winner.label} ends {ends}.", situation._replace(brain=unheld)
    return None


def _when(end: float, now: float) -> str:
    return f"at {round(end, 3):.12g} s, in {round(end - now, 3):.12g} s"


def _shortfalls(question: Counterfactuals, candidate: Candidate) -> Iterator[str]:
    situation, winner = question.situation, question.winner
    action = situation.brain.actions[question.action]
    if candidate.verdict == "no_targets":
        on_offer = str(action.targets).startswith("$")
        yield "It needs an offer in sight." if on_offer else f"It needs a target in {action.targets!r}."
    elif needs := UnmetConditions(situation, candidate).clauses():
        yield f"It cannot be chosen until {' and '.join(needs)}."
        if candidate.score is not None:
            yield _but_for(question.edited(requires=(), starts_if=()), candidate)
    elif (weight := _enough_weight(question, candidate)) is not None:
        yield f"It would win with a weight of {weight:g}, where it has {candidate.weight:g}."
    elif better := [e for e in question.settled if e.action == question.action and _is_ahead(e, candidate)]:
        yield f"No weight helps, since {better[0].label} shares it. Change several inputs, or its curves."
    elif winner is not None and winner.rank > action.rank:
        yield f"No score is enough while {winner.label} has rank {winner.rank}. It needs that rank too."
    elif not candidate.weight:
        yield "Its weight is 0, so it never scores."
    elif not candidate.score:
        yield "It scores 0, so no weight helps. Change several inputs together, or its curves."
    else:
        yield "Change several inputs together, or its curves."


def _is_ahead(other: Candidate, candidate: Candidate) -> bool:
    return other.verdict not in LEFT_OUT and (other.counted or 0.0) > (candidate.counted or 0.0)


def _enough_weight(question: Counterfactuals, candidate: Candidate) -> float | None:
    """Return the least weight of two digits that wins, if any does."""
    if not candidate.counted:
        return None
    situation, winner = question.situation, question.winner
    brain, action = situation.brain, situation.brain.actions[question.action]
    bars = {brain.threshold, situation.number(action.rank_from), (winner and winner.counted) or 0.0}
    for bar in sorted(each for each in bars if each >= candidate.counted):
        level = candidate.weight * bar / candidate.counted
        if not 1e-6 < level < 1e6:
            continue
        digits = 1 - math.floor(math.log10(level))
        for weight in (round(level, digits), round(round(level, digits) + 10.0**-digits, digits)):
            if question.edited(weight=weight).wins:
                return weight
    return None
