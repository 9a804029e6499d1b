"""Find out what a mind would choose, without changing it or recording a decision."""

from __future__ import annotations

from typing import Any, NamedTuple

from volition.decide.input_reader import Readings
from volition.decide.options import PLAIN, Options
from volition.mind.mind_core import MindCore
from volition.model.memory_inputs import Ending


class Preview(NamedTuple):
    action: str | None
    target: Any
    rank: int
    score: float


def preview(
    core: MindCore,
    context: object,
    now: float,
    options: Options = PLAIN,
    *,
    once_finished: bool = False,
) -> Preview:
    """Return what the mind would choose if it had no running action.

    Its running action counts as never begun or, with `once_finished`, as finished at `now`.
    """
    state = core.state
    if state.action is not None:
        lingers = core.evaluator.program.actions[state.action].lingers
        state = state.copy()
        if once_finished:
            state.finish(Ending.FINISHED, now, core.commit_rules, lingers=lingers)
        else:
            state.clear_running()
    readings = Readings(core.evaluator.reader, context, core.readers, False)
    action, row, score, rank, *_ = core.evaluator.choose(state, readings, now, options, core.param_values)
    if action is None or row < 0:
        return Preview(action, None, rank, score)
    return Preview(action, readings.targets(core.brain.actions[action].targets or "")[row], rank, score)
