"""Write the function that scans a brain's candidates: steps 1 to 4 of the rules, and `best`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from volition.decide.generated.candidate import CandidateWriter, suits_ceilings
from volition.decide.generated.ceilings import CELLS
from volition.decide.generated.code import Code, Mode
from volition.decide.generated.runtime import SLACK
from volition.decide.input_reader import InputReader
from volition.formulas.combiners import combine
from volition.formulas.ops import REAL
from volition.model.brain_definition import sources_of
from volition.model.considerations import Consider, Sources, score

_ARGUMENTS = "allowed, running, running_row, favoured, favoured_row, deadline, shortlist"
_SAMPLES = (0.1, 0.3, 0.5, 0.7, 0.9)
_USES_WORTH_A_CELL = 3


def compile_scan(senses: InputReader, mode: Mode, timed: bool, only: str | None) -> Callable[..., Any]:
    code = write_scan(senses, mode, timed, only)
    exec(compile("\n".join(code.lines), "<volition brain>", "exec"), code.namespace)
    function: Callable[..., Any] = code.namespace["scan"]
    return function


def write_scan(senses: InputReader, mode: Mode, timed: bool = False, only: str | None = None) -> Code:
    """The scan of every action or, in mode `one`, of `only` that one."""
    code = Code(senses, mode, timed)
    with code.block(f"def scan(values, ranges, readings, params, {_ARGUMENTS if only is None else 'row'}):"):
        if only is None:
            _all(code)
            return code
        action = code.brain.actions[only]
        code.unpack(senses.own, [action], "values", "ranges", "return None")
        if action.targets is not None:
            code.line(f"_, rows, ranges = readings.lists[{code.constant(action.targets)}]; cells = rows[row]")
        CandidateWriter(code, 0, action, "return None").write()
    return code


def _all(code: Code) -> None:
    brain = code.brain
    code.unpack(code.senses.own, list(brain.actions.values()), "values", "ranges")
    _number_cells(code)
    code.line(f"best = {brain.threshold!r}; bar = {brain.threshold * SLACK!r}")
    code.line("winner = winner_row = -1; rank = 0; score = 0.0")
    ranked = any(action.rank for action in brain.actions.values())
    for index, name in sorted(
        enumerate(brain.actions), key=lambda each: _promise(code, each[1]), reverse=True
    ):
        action = brain.actions[name]
        test = f"allowed[{index}]" + (f" and rank <= {action.rank}" if ranked else "")
        if action.targets is None:
            with code.block(f"while {test}:"):  # It runs once: the loop is there so that `break` can leave.
                CandidateWriter(code, index, action, "break").write()
                code.line("break")
        else:
            with code.block(f"if {test}:"):
                code.line(f"_, rows, ranges = readings.lists[{code.constant(action.targets)}]")
                with code.block("for row, cells in enumerate(rows):"):
                    CandidateWriter(code, index, action, "continue").write()
    code.check_time()
    code.line("return winner, winner_row, score + 0.0, rank")


def _number_cells(code: Code) -> None:
    """Find the table cell of each input that enough actions share to repay the finding."""
    parts = (
        part for action in code.brain.actions.values() if suits_ceilings(action) for part in action.consider
    )
    uses = Counter(part.input for part in parts if isinstance(part, Consider) and part.range is None)
    for name in code.senses.own.names:
        if uses[name] >= _USES_WORTH_A_CELL:
            slot = code.slot(name)
            code.cells[f"x{slot}"] = f"i{slot}"
            code.line(f"i{slot} = trunc(x{slot} * {float(CELLS)})")


def _promise(code: Code, name: str) -> tuple[int, bool, float]:
    """A guess at how likely an action is to win. With those scanned first, more can be skipped."""
    brain, action = code.brain, code.brain.actions[name]

    def at(x: float) -> Sources[float]:
        return Sources(
            x=lambda _: x,
            value=lambda name: brain.inputs[name].low * (1.0 - x) + brain.inputs[name].high * x,
            param=lambda name: brain.params[name].value,
            call=lambda _: x,
        )

    try:
        samples = list(map(at, _SAMPLES))
        means = [sum(score(REAL, part, each) for each in samples) / len(samples) for part in action.consider]
    except (ArithmeticError, TypeError):  # A user's formula divides by zero, which only tracing forgives.
        means = []
    weight = brain.params[action.weight].value if isinstance(action.weight, str) else action.weight
    return (
        action.rank,
        not code.is_costly(sources_of(brain, name)),
        weight * combine(REAL, action.combine, means),
    )
