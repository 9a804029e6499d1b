"""Score one mind's candidates and apply the rules in the plainest way.

This defines the right answer, and the conformance tests hold every other back end to it.
Keep caches and shortcuts out. Arithmetic belongs in `formulas`. Inputs, scores and the memory are in the
`reference_` modules beside this one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from volition.decide.candidate import Candidate, place_of
from volition.decide.context import follow
from volition.decide.input_reader import InputReader, Readings
from volition.decide.mind_state import CHOSEN, FORCED, Decision, MindState
from volition.decide.options import PLAIN
from volition.decide.reference_inputs import CandidateInputs, inputs_of
from volition.decide.reference_scores import scored
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.decide.wording import unmet, why_missing
from volition.formulas.ops import REAL
from volition.formulas.random_draws import evenly, in_proportion
from volition.model.action_reads import sources_of
from volition.model.actions import UNTIL_FINISHED, Action
from volition.model.brain_definition import (
    BrainDefinition,
    inputs_under,
    named_inputs,
    once_per_brain,
    resolved_actions,
)
from volition.model.consideration_tree import reads
from volition.model.considerations import Function
from volition.model.inputs import aggregate_of
from volition.model.preconditions import Require, inputs_tested


def score_alone(brain: BrainDefinition, name: str, context: object, target: object) -> float | None:
    """Return one action's score for one target and a new mind, reading only what the score uses."""
    among = brain.actions[name].targets
    reader, aggregated = _reader_for_score(brain, name)

    def inputs_with(lists: dict[str, Any], row: int, aggregates: dict[str, float]) -> CandidateInputs:
        view = Readings(reader, context, {}, False, lists)
        return inputs_of(Situation(brain, MindState(), view, None, PLAIN), name, row, aggregates)

    aggregates: dict[str, float] = {}
    if aggregated:  # These go over the context's whole lists, which need not hold the target.
        whole = inputs_with({each: follow(context, each) for each in aggregated.values()}, NO_ROW, {})
        aggregates = {each: whole.value(each) for each in aggregated}
    alone = (
        inputs_with({}, NO_ROW, aggregates)
        if among is None
        else inputs_with({among: [target]}, 0, aggregates)
    )
    return scored(alone, ask=True).score


@once_per_brain
def _reader_for_score(brain: BrainDefinition, name: str) -> tuple[InputReader, dict[str, str]]:
    """Return a reader of what an action's score uses, and the list of each count and aggregate in that."""
    named = (each for each in reads(resolved_actions(brain)[name].consider) if isinstance(each, str))
    used = {each: named_inputs(brain)[each] for each in inputs_under(brain, named)}
    aggregated = {
        each: found.count_of or str(found.of) for each, found in used.items() if aggregate_of(found)[0]
    }
    return InputReader(brain, only=used), aggregated


def deliberate(situation: Situation) -> tuple[Decision, list[Candidate]]:
    """Return the outcome, and every candidate with its verdict."""
    candidates = examine(situation)
    return settle(situation, candidates), candidates


def examine(situation: Situation, places: Iterable[Place] | None = None) -> list[Candidate]:
    """Return every candidate, or only those at `places`. The ones that are left out have their verdicts."""
    brain, state = situation.brain, situation.state
    running = situation.locate(state.action, state.target)
    forced = running if state.manner == FORCED else None
    favoured = situation.favoured(running)
    aggregates: dict[str, float] = {}

    def examined(place: Place) -> Candidate:
        return _examined(inputs_of(situation, *place, aggregates), running, forced, favoured)

    if places is not None:
        return list(map(examined, places))

    candidates = []
    for name, action in brain.actions.items():
        rows = [NO_ROW] if action.targets is None else range(len(situation.view.targets(action.targets)))
        if not rows:
            where = "on offer in sight" if str(action.targets).startswith("$") else f"in {action.targets!r}"
            candidates.append(Candidate(name, verdict="no_targets", why=f"there is nothing {where}"))
        for row in rows:
            if forced is None and situation.options.expired():
                candidates.append(Candidate(name, situation.target(name, row), row))
            else:
                candidates.append(examined((name, row)))
    return candidates


def settle(situation: Situation, candidates: list[Candidate]) -> Decision:
    """Return the outcome among examined candidates, which each get a verdict."""
    running = situation.locate(situation.state.action, situation.state.target)
    current = next((each for each in candidates if place_of(each) == running), None)
    if situation.state.manner == FORCED and current is not None:
        outcome = Decision(*place_of(current), current.score or 0.0, manner=FORCED)
        _conclude(candidates, outcome, "it is forced", "forced", f"{current.action} is forced")
    elif situation.options.expired():
        outcome = _out_of_time(situation, running)
        _conclude(candidates, outcome, "the time budget ran out", "timed_out", "the time budget ran out")
    elif current is not None and _is_held(situation, current, candidates):
        outcome = Decision(*place_of(current), current.score or 0.0, current.rank)
        _conclude(candidates, outcome, "it is held", "held", f"{current.label} is held")
    elif left := _of_highest_rank(candidates):
        outcome = _select(situation, left, current)
    else:
        outcome = situation.nothing_left()
        _conclude(candidates, outcome, "it is the fallback, and nothing else is left", "", "")
    return outcome


def _examined(
    inputs: CandidateInputs, running: Place | None, forced: Place | None, favoured: Place | None
) -> Candidate:
    """Return one candidate through steps 1 to 3 of the rules, with its rank."""
    situation, name, state = inputs.situation, inputs.action, inputs.situation.state
    action, place = resolved_actions(situation.brain)[name], (name, inputs.row)
    dropped: tuple[str, str] | None
    if not situation.options.allows(name):
        dropped = "not_among", "it is not among the actions allowed"
    elif state.is_cooling(name, situation.now):
        dropped = "cooling_down", f"it is cooling down until {round(state.cooldowns[name], 3):.12g} s"
    else:
        dropped = _obstacle(inputs, action, running=place == running and state.active is not None)

    candidate = scored(inputs, ask=dropped is None or place == forced)
    candidate.running = place == running
    if dropped is None and candidate.score is None:
        dropped = _missing(inputs, reads(action.consider))
    if dropped is not None and dropped[0] == "missing" and place != forced:
        candidate.score = None

    counted = candidate.score or 0.0
    if place == favoured:
        counted *= 1.0 + REAL.clamp(situation.number(action.inertia))
    candidate.counted = None if candidate.score is None else counted
    candidate.rank = action.rank if counted >= situation.number(action.rank_from) else 0
    if dropped is None and not counted > situation.brain.threshold:
        dropped = "threshold", f"its score is not above {situation.brain.threshold:g}"
    return candidate if dropped is None else _judged(candidate, *dropped)


def _is_within_hold(situation: Situation, action: Action) -> bool:
    """Return whether the time of the running action's hold has yet to run out."""
    state = situation.state
    if state.manner != CHOSEN or action.hold == 0:
        return False
    if action.hold == UNTIL_FINISHED:
        return True
    if state.started_at is None or situation.now is None:
        return False
    return situation.now < state.started_at + situation.number(action.hold)


def _obstacle(inputs: CandidateInputs, action: Action, *, running: bool) -> tuple[str, str] | None:
    """Return the verdict on a precondition that fails, or else on a missing input, short of scoring anything.

    A reader is asked only once the plain preconditions, and the readers before it, have passed.
    A missing input spares it too, unless the candidate is running: its hold turns on the answer.
    """
    tests = [(each, False) for each in action.requires]
    tests += [] if running else [(each, True) for each in action.starts_if]

    def verdict(require: Require, to_start: bool) -> tuple[str, str] | None:
        truth = inputs.truth(require)
        if truth is None:
            return _missing(inputs, inputs_tested([require]))
        return None if truth else ("requires", unmet(require, inputs, to_start=to_start))

    plain = [found for each in tests if not inputs.is_on_demand(each[0]) and (found := verdict(*each))]
    if plain:
        return next((each for each in plain if each[0] == "requires"), plain[0])
    missing = _missing(inputs, (each for each in reads(action.consider) if not inputs.is_on_demand(each)))
    if missing is not None and not running:
        return missing
    on_demand = (verdict(*each) for each in tests if inputs.is_on_demand(each[0]))
    return next(filter(None, on_demand), missing)


def _missing(inputs: CandidateInputs, sources: Iterable[str | Function]) -> tuple[str, str] | None:
    """Return the verdict on the first of these that is missing."""
    for source in sources:
        if math.isnan(inputs.value(source)):
            if isinstance(source, Function):
                return "missing", f"{source.name} is missing"
            cause = why_missing(source, inputs)
            return "missing", f"{source} is missing" + (f", as {cause}" if cause else "")
    return None


def _out_of_time(situation: Situation, running: Place | None) -> Decision:
    """Return the decision after a timeout. Only the running candidate's readers are called for it."""
    kept = None
    if running is not None:
        (current,) = examine(situation, [running])
        if not current.verdict or _is_held(situation, current, []) or situation.options.kept_on_timeout:
            kept = running

    def last_resorts() -> list[tuple[str, int]]:
        places = [
            (name, NO_ROW)
            for name, action in situation.brain.actions.items()
            if action.targets is None
            and not any(map(situation.view.is_on_demand, sources_of(situation.brain, name)))
        ]
        return [(each.action, each.rank) for each in _of_highest_rank(examine(situation, places))]

    return situation.out_of_time(kept, last_resorts)


def _is_held(situation: Situation, current: Candidate, candidates: list[Candidate]) -> bool:
    if not _is_within_hold(situation, situation.brain.actions[current.action]):
        return False
    if current.verdict in ("not_among", "cooling_down", "requires"):
        return False
    rank = max(situation.state.rank, current.rank)
    return not any(each.rank > rank for each in _left(candidates) if each.action != current.action)


def _left(candidates: list[Candidate]) -> list[Candidate]:
    return [each for each in candidates if not each.verdict]


def _of_highest_rank(candidates: list[Candidate]) -> list[Candidate]:
    highest = max(_left(candidates), key=lambda each: each.rank, default=None)
    for each in _left(candidates):
        if highest is not None and each.rank < highest.rank:
            _judged(each, "outranked", f"{highest.label} has rank {highest.rank}, and it has {each.rank}")
    return _left(candidates)


def _select(situation: Situation, left: list[Candidate], current: Candidate | None) -> Decision:
    select = situation.options.select or situation.brain.select
    top = situation.options.top or situation.brain.top
    # The sort is stable, so after the running candidate, ties go to the earlier.
    ranking = sorted(left, key=lambda each: (-(each.counted or 0.0), each is not current))
    if select == "best":
        winner = _judged(ranking[0], "chosen", _why_best(situation, ranking))
        for each in ranking[1:]:
            if each.counted == winner.counted:
                reason = "is running" if winner is current else "comes first"
                _judged(each, "tie", f"it ties with {winner.label}, which {reason}")
            else:
                inertia = " with inertia" if (each.counted or 0.0) >= (winner.score or 0.0) else ""
                _judged(each, "outscored", f"{winner.label} scores higher{inertia}")
        return Decision(*place_of(winner), winner.score or 0.0, winner.rank)

    for each in ranking[top:] if top else ():
        _judged(each, "below_top", f"it is not among the best {top}")
    left = _left(left)
    weights = [(each.counted or 0.0) if select == "weighted" else 1.0 for each in left]
    drawn = situation.draw()
    winner = left[in_proportion(drawn, weights) if select == "weighted" else evenly(drawn, len(left))]
    for each, weight in zip(left, weights, strict=True):
        each.chance = weight / sum(weights)
        _judged(each, "not_drawn", f"it was not drawn, at a chance of {each.chance:.0%}")
    _judged(winner, "chosen", f"it was drawn, at a chance of {winner.chance:.0%}")
    return Decision(*place_of(winner), winner.score or 0.0, winner.rank, drew=True)


def _why_best(situation: Situation, ranking: list[Candidate]) -> str:
    """Return why the first of a ranking wins. Its inertia is named if it needs that."""
    winner, *rivals = ranking
    why = "it has the highest score" + (f" of rank {winner.rank}" if winner.rank else "")
    score, counted = winner.score or 0.0, winner.counted or 0.0
    needs_inertia = (
        any((each.counted or 0.0) > score for each in rivals)
        or score <= situation.brain.threshold
        or (winner.rank and score < situation.number(situation.brain.actions[winner.action].rank_from))
    )
    if counted > score and needs_inertia:
        return f"{why} with its inertia, which lifts {score:.3f} to {counted:.3f}"
    return why


def _conclude(candidates: list[Candidate], outcome: Decision, won: str, verdict: str, lost: str) -> None:
    """Give verdicts when something other than the scores has settled the outcome."""
    for each in candidates:
        if place_of(each) == (outcome.action, outcome.row):
            _judged(each, "chosen", won)
        elif not each.verdict:
            _judged(each, verdict, lost)


def _judged(candidate: Candidate, verdict: str, why: str) -> Candidate:
    candidate.verdict, candidate.why = verdict, why
    return candidate
