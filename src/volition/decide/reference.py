"""Score one mind's candidates and apply the rules in the plainest way.

This defines the right answer, and the conformance tests hold every other back end to it.
Keep caches and shortcuts out. Arithmetic belongs in `formulas`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from volition.decide.candidate import Candidate, TraceStep, place_of
from volition.decide.input_reader import InputReader, Readings
from volition.decide.mind_state import CHOSEN, FORCED, Decision, MindState
from volition.decide.options import PLAIN
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.decide.wording import unmet
from volition.formulas.combiners import combine
from volition.formulas.curve import changed_fields
from volition.formulas.ops import REAL, normalise
from volition.formulas.random_draws import evenly, in_proportion
from volition.model.actions import UNTIL_FINISHED, Action, Require
from volition.model.brain_definition import BrainDefinition, once_per_brain, sources_of
from volition.model.consideration_tree import reads
from volition.model.considerations import Consideration, Function, Group, children


def score_alone(brain: BrainDefinition, name: str, context: object, target: object) -> float | None:
    """Return one action's score for one target, reading nothing that the score does not use."""
    action = brain.actions[name]
    reader = _reader_for_score(brain, name)
    view = Readings(reader, context, {}, False, {} if action.targets is None else {action.targets: [target]})
    row = NO_ROW if action.targets is None else 0
    return _scored(Situation(brain, MindState(), view, None, PLAIN), name, row, ask=True).score


@once_per_brain
def _reader_for_score(brain: BrainDefinition, name: str) -> InputReader:
    return InputReader(brain, only=reads(brain.actions[name].consider))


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
    if places is not None:
        return [_examined(situation, place, running, forced, favoured) for place in places]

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
                candidates.append(_examined(situation, (name, row), running, forced, favoured))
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


def timer_writes(brain: BrainDefinition, state: MindState, name: str, now: float) -> list[tuple[str, float]]:
    """Return the cooldown that starts when an action stops, with the time at which it is over."""
    cooldown = state.number(brain, brain.actions[name].cooldown, state.context_params)
    return [(name, now + cooldown)] if cooldown else []


def _examined(
    situation: Situation, place: Place, running: Place | None, forced: Place | None, favoured: Place | None
) -> Candidate:
    """Return one candidate through steps 1 to 3 of the rules, with its rank."""
    (name, row), state = place, situation.state
    action = situation.brain.actions[name]
    dropped = None
    if not situation.options.allows(name):
        dropped = "not_among", "it is not among the actions allowed"
    elif state.is_cooling(name, situation.now):
        dropped = "cooling_down", f"it is cooling down until {round(state.cooldowns[name], 3):.12g} s"
    elif isinstance(obstacle := _obstacle(situation, name, row, running=place == running), Require):
        value = situation.view.measure(obstacle.input, action.targets, row).value
        dropped = "requires", unmet(obstacle, value)
    elif obstacle is not None:
        dropped = "missing", f"{obstacle} is missing"

    candidate = _scored(situation, name, row, ask=dropped is None or place == forced)
    candidate.running = place == running
    if dropped is None and candidate.score is None:
        for source in sources_of(situation.brain, name):
            value = situation.view.measure(source, action.targets, row).value
            if value != value:
                dropped = "missing", f"{source.name if isinstance(source, Function) else source} is missing"
                break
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


def _scored(situation: Situation, name: str, row: int, *, ask: bool) -> Candidate:
    """Return a candidate with its score. Without `ask`, no reader or function is called for it."""
    action = situation.brain.actions[name]

    def step(part: Consideration, parent_xs: tuple[float, float] | None) -> TraceStep:
        """`parent_xs` holds the x of the piecewise curve around the part, and the inverse of that x."""
        if isinstance(part, Group):
            parts = tuple(step(each, parent_xs) for each in part.consider)
            outputs = _outputs(parts)
            output = None if outputs is None else combine(REAL, part.combine, outputs)
            return TraceStep("group", part.combine, output=output, parts=parts)
        source = part if isinstance(part, Function) else part.input
        value, own_range = None, None
        if source is not None and (ask or not situation.view.is_on_demand(source)):
            value, own_range = situation.view.measure(source, action.targets, row)
            value = value if value == value else None
        if isinstance(part, Function):
            return TraceStep("function", part.name, output=value)

        xs = parent_xs
        if part.input is not None:
            declared = situation.brain.inputs[part.input]
            low, high = part.range or own_range or (declared.low, declared.high)
            xs = None
            if value is not None:
                xs = normalise(REAL, value, low, high), normalise(REAL, value, low, high, inverted=True)
        if xs is not None and part.invert:
            xs = xs[1], xs[0]
        x = None if xs is None else xs[0]
        parts = tuple(step(each, xs) for each in children(part)[1])
        outputs, output = _outputs(parts), None
        given = {
            key: each for key, each in changed_fields(part.curve).items() if key in part.curve.parameters()
        }
        if outputs is not None and (x is not None or (part.input is None and not part.curve.needs_input)):
            params = {each: situation.number(each) for each in given.values() if isinstance(each, str)}
            output = part.curve(x or 0.0, params, **({"values": outputs} if parts else {}))
        numbers = {key: situation.number(each) for key, each in given.items()}
        return TraceStep("curve", part.curve.name, part.input, value, x, output, parts, part.invert, numbers)

    steps = tuple(step(part, None) for part in action.consider)
    weight, outputs = situation.number(action.weight), _outputs(steps)
    score = None if outputs is None else weight * combine(REAL, action.combine, outputs)
    return Candidate(
        name, situation.target(name, row), row, score, weight=weight, combine=action.combine, steps=steps
    )


def _outputs(steps: tuple[TraceStep, ...]) -> list[float] | None:
    outputs = [step.output for step in steps if step.output is not None]
    return outputs if len(outputs) == len(steps) else None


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


def _obstacle(situation: Situation, name: str, row: int, *, running: bool) -> Require | str | Function | None:
    """Return a precondition that fails, or else an input that is missing, short of scoring anything.

    A reader is asked only once the plain preconditions, and the readers before it, have passed.
    A missing input spares it too, unless the candidate is running: its hold turns on the answer.
    """
    action, view = situation.brain.actions[name], situation.view

    def value(source: str | Function) -> float:
        return view.measure(source, action.targets, row).value

    plain = [each for each in action.requires if not view.is_on_demand(each.input)]
    for each in plain:
        if not math.isnan(value(each.input)) and not each.holds(value(each.input)):
            return each
    sources = (each for each in sources_of(situation.brain, name) if not view.is_on_demand(each))
    missing = next((each for each in sources if math.isnan(value(each))), None)
    if missing is not None and (not running or any(each.input == missing for each in plain)):
        return missing
    for each in action.requires:
        if math.isnan(value(each.input)):
            return each.input
        if not each.holds(value(each.input)):
            return each
    return missing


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
        winner = _judged(
            ranking[0],
            "chosen",
            "it has the highest score" + (f" of rank {left[0].rank}" if left[0].rank else ""),
        )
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
