"""A `Crowd`, in both precisions. One of its agents plays the case; the others only share its columns."""

import numpy as np
from rules.calls import (
    Decision,
    Fail,
    Finish,
    Force,
    Forget,
    Restore,
    SetParams,
    Swap,
    id_of,
    inputs_of,
    lists_of,
)

from volition import Crowd, Param, Reading

SIZE, AGENT = 3, 1
PRECISION = "column that sets the precision"


class Float64Crowd:
    """A crowd that is given float64 columns."""

    cannot_express = frozenset(
        {
            "budget",
            "team",
            "strict",
            "nested context",
            "missing list",
            "target with every input missing",  # A crowd takes that for an empty cell.
        }
    )
    tolerance = 1e-9
    dtype = np.float64

    def __init__(self, cases, folder):
        self.numbers = {}

    def play(self, case):
        """Yield the answer to each of the case's calls."""
        crowd = Crowd(with_a_column(case.brain), SIZE, seed=case.seed - AGENT)
        for call in case.calls:
            answer = {}
            match call:
                case Decision():
                    answer = self.describe(crowd.decide(self.columns(call), call.now, **call.options), call)
                case Finish():
                    crowd.finish(AGENT, call.now)
                case Fail():
                    crowd.fail(AGENT, call.now)
                case Forget():
                    crowd.forget(AGENT, call.name)
                case Force():
                    target = None if call.target is None else self.number_for(call.target)
                    crowd.force(AGENT, call.action, target, call.now)
                case SetParams():
                    for name, value in call.values.items():
                        if value is None:
                            del crowd.params[name]
                        else:
                            crowd.params[name] = value
                case Swap():
                    crowd.brain = with_a_column(call.brain)
                case Restore():
                    saved = crowd.state()
                    crowd = Crowd(with_a_column(call.brain), SIZE)
                    crowd.restore(saved)
                case _:
                    raise NotImplementedError(call)
            yield answer | {
                "running": name_of(crowd.action[AGENT], call.brain),
                "draws": crowd.mind(AGENT).state()["draws"],
                "params": {name: crowd.params[name][AGENT] for name in call.brain.params},
                "cooldown_left": {
                    name: crowd.cooldown_left(name, call.now)[AGENT]
                    for name in call.expected.get("cooldown_left", ())
                },
            }

    def number_for(self, target_id):
        """Return the whole number that stands for an id, since a crowd takes no other."""
        return self.numbers.setdefault(target_id, len(self.numbers))

    def columns(self, call):
        """Return a decision's context as columns. An absent input is NaN; an absent param has no column."""
        brain, context = call.brain, call.context
        paths = [param.from_ for param in brain.params.values() if param.from_ in context]
        keys = {path: path for path in paths} | inputs_of(brain)
        columns = {PRECISION: self.column([0], (SIZE,))}
        for name, key in keys.items():
            columns[name] = self.column([as_number(brain, name, context.get(key))], (SIZE,))
        for name, inputs in lists_of(brain).items():
            targets = context[name]
            columns[f"{name}.id"] = np.array([[self.number_for(id_of(each)) for each in targets]] * SIZE, int)
            for input_name, key in inputs.items():
                values = [as_number(brain, input_name, each.get(key)) for each in targets]
                columns[f"{name}.{input_name}"] = self.column(values, (SIZE, len(targets)))
        return columns

    def column(self, values, shape):
        """Return the values repeated for each agent. If one is a `Reading`, all must be."""
        if any(isinstance(each, Reading) for each in values):
            return Reading(*(self.column(part, shape) for part in zip(*values, strict=True)))
        return np.broadcast_to(np.array(values, self.dtype), shape).copy()

    def describe(self, choices, call):
        action, row = name_of(choices.action[AGENT], call.brain), int(choices.target[AGENT])
        assert choices.score.dtype == self.dtype
        return {
            "choose": action,
            "target": None if row < 0 else id_of(call.context[call.brain.actions[action].targets][row]),
            "row": None if row < 0 else row,
            "score": float(choices.score[AGENT]),
            "changed": bool(choices.changed[AGENT]),
            "timed_out": False,
        }


class Float32Crowd(Float64Crowd):
    """A crowd that is given float32 columns."""

    tolerance = 1e-4
    dtype = np.float32


def with_a_column(brain):
    """Return the brain with a param that nothing uses, so that one without inputs can be given float32."""
    return brain.replace(params={**brain.params, "precision": Param(0, from_=PRECISION)})


def as_number(brain, name, value):
    """Return an input's value, or the index of its name if it has `one_of`."""
    if name not in brain.inputs or not brain.inputs[name].one_of:
        return value
    return -1 if value is None else brain.inputs[name].one_of.index(value)


def name_of(index, brain):
    return None if index < 0 else list(brain.actions)[index]
