"""The reference evaluator's scores: each consideration worked out in turn, and kept as a `TraceStep`."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence

from volition.decide.candidate import Candidate, TraceStep
from volition.decide.reference_inputs import CandidateInputs
from volition.formulas.builtin_curves import Linear
from volition.formulas.combiners import combine
from volition.formulas.curve import InternalCurve, changed_fields
from volition.formulas.ops import REAL
from volition.model.brain_definition import named_inputs, resolved_actions
from volition.model.considerations import Consider, Consideration, Function, Group, Use, pieces_of
from volition.model.inputs import value_names
from volition.model.named_considerations import written_branch

Xs = tuple[float, float]
"""An x, and its inverse."""


def scored(inputs: CandidateInputs, *, ask: bool) -> Candidate:
    """Return a candidate with its score. Without `ask`, no reader or function is called for it."""
    situation, name, row = inputs.situation, inputs.action, inputs.row
    action = resolved_actions(situation.brain)[name]
    steps = _Scorer(inputs, ask).steps(action.consider, None)
    if situation.brain.considerations:
        steps = _with_names(steps, situation.brain.actions[name].consider, situation.brain.considerations)
    weight, outputs = situation.number(action.weight), _outputs(steps)
    score = None if outputs is None else weight * combine(REAL, action.combine, outputs)
    return Candidate(
        name, situation.target(name, row), row, score, weight=weight, combine=action.combine, steps=steps
    )


class _Scorer:
    def __init__(self, inputs: CandidateInputs, ask: bool) -> None:
        self._inputs = inputs
        self._ask = ask
        self._number = inputs.situation.number

    def steps(self, parts: Sequence[Consideration], parent_xs: Xs | None) -> tuple[TraceStep, ...]:
        """`parent_xs` are those of the piecewise curve around the parts."""
        return tuple(self._step(part, parent_xs) for part in parts)

    def _step(self, part: Consideration, parent_xs: Xs | None) -> TraceStep:
        assert not isinstance(part, Use)
        if isinstance(part, Function):
            return TraceStep("function", part.name, output=self._read(part)[0])
        if isinstance(part, Group):
            return self._group(part, parent_xs)
        if part.input is None:
            return self._curve(part, None, None, parent_xs)

        value, own_range = self._read(part.input)
        declared = named_inputs(self._inputs.situation.brain)[part.input]
        names = value_names(declared)
        label = names[int(value)] if value is not None and value in range(len(names)) else None
        if part.scores is not None:
            output = None if label is None else self._number(part.scores.get(label, 0.0))
            return TraceStep("curve", "scores", part.input, value, output=output, label=label)
        low, high = map(self._number, part.range or own_range or (declared.low, declared.high))
        xs = None if value is None else _xs(value, low, max(high, low))
        step = self._curve(part, part.input, value, xs)
        return step if label is None else dataclasses.replace(step, label=label)

    def _group(self, group: Group, parent_xs: Xs | None) -> TraceStep:
        parts = self.steps(group.consider, parent_xs)
        outputs = _outputs(parts)
        output = None if outputs is None else combine(REAL, group.combine, outputs)
        combined = TraceStep("group", group.combine, output=output, parts=parts)
        if group.curve is None and not group.invert:
            return combined
        return self._curve(group, None, None, None if output is None else _xs(output, 0.0, 1.0), combined)

    def _curve(
        self,
        part: Consider | Group,
        name: str | None,
        value: float | None,
        xs: Xs | None,
        combined: TraceStep | None = None,
    ) -> TraceStep:
        curve = part.curve or Linear()
        if xs is not None and part.invert:
            xs = xs[1], xs[0]
        x = None if xs is None else xs[0]
        pieces = self.steps(pieces_of(part), xs)
        outputs, output = _outputs(pieces), None
        given = {key: each for key, each in changed_fields(curve).items() if key in curve.parameters()}
        needs_x = name is not None or combined is not None or curve.needs_input
        if outputs is not None and (x is not None or not needs_x):
            others = curve.undeclared_numbers() if isinstance(curve, InternalCurve) else ()
            params = {
                each: self._number(each) for each in (*given.values(), *others) if isinstance(each, str)
            }
            output = curve(x or 0.0, params, **({"values": outputs} if pieces else {}))
        numbers = {key: self._number(each) for key, each in given.items()}
        parts = pieces if combined is None else (combined, *pieces)
        return TraceStep("curve", curve.name, name, value, x, output, parts, part.invert, numbers)

    def _read(self, source: str | Function) -> tuple[float | None, tuple[float, float] | None]:
        """Return a value, None if it is missing or may not be asked for, and the range that came with it."""
        if not self._ask and self._inputs.is_on_demand(source):
            return None, None
        value, own_range = self._inputs.measure(source)
        return value if value == value else None, own_range


def _with_names(
    steps: Sequence[TraceStep], written: Sequence[Consideration], named: Mapping[str, Consideration]
) -> tuple[TraceStep, ...]:
    """Return the steps with `use` set on each that was written as a `Use`, at any depth."""
    found = []
    for step, part in zip(steps, written, strict=True):
        members = written_branch(named, part, "consider")
        inside = members if step.kind == "group" else written_branch(named, part, "pieces")
        if step.kind == "curve" and _is_group(part, named):  # Its group comes before any pieces.
            inside = [Group(*members), *inside]
        # A `Use` with another curve has dropped the pieces that were written.
        parts = _with_names(step.parts, inside[: len(step.parts)], named)
        found.append(dataclasses.replace(step, parts=parts, use=part.use if isinstance(part, Use) else None))
    return tuple(found)


def _is_group(part: Consideration, named: Mapping[str, Consideration]) -> bool:
    return _is_group(named[part.use], named) if isinstance(part, Use) else isinstance(part, Group)


def _xs(value: float, low: float, high: float) -> Xs:
    width = high - low
    return REAL.clamp(REAL.div(value - low, width)), REAL.clamp(REAL.div(high - value, width))


def _outputs(steps: tuple[TraceStep, ...]) -> list[float] | None:
    outputs = [step.output for step in steps if step.output is not None]
    return outputs if len(outputs) == len(steps) else None
