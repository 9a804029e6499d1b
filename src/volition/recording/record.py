"""One recorded decision, which can be made again by any brain."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from volition.compile.lowering import lower
from volition.decide.input_reader import Measure
from volition.decide.mind_state import Choice, MindState
from volition.decide.options import Options
from volition.decide.saved_state import state_from_json
from volition.decide.situation import Situation
from volition.decide.target_identity import TargetKey
from volition.errors import UsageError
from volition.explain.trace import Trace, explain
from volition.faults import Faults
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import SELECTORS, action_named, timed_action, why_timed
from volition.model.considerations import Function
from volition.recording.recorder import function_labels

if TYPE_CHECKING:
    from volition.explain.why_not import WhyNot

_MISSING = Measure(math.nan)


@dataclass(frozen=True)
class RecordedTarget:
    """Stands in for one of the game's targets: its id, if it had one, and its place in its list."""

    id: Any
    row: int


class RecordedValues(NamedTuple):
    """What was read from the context, or from one target."""

    inputs: Mapping[str, Measure]
    functions: Mapping[str, Measure]


class Grounds(NamedTuple):
    """All that a recorded decision went by, other than the time."""

    own: RecordedValues
    lists: Mapping[str, tuple[Sequence[RecordedTarget], Sequence[RecordedValues]]]
    params: Mapping[str, float]
    """Those that the context supplied."""
    readers: frozenset[str]
    options: Options
    state: MindState
    """The mind's state before the decision."""


@dataclass(frozen=True)
class Record:
    """One line of a trace. `choice.target` has the `id` and `row` of the game's target."""

    mind: str
    now: float | None
    choice: Choice
    _grounds: Grounds = field(repr=False)

    @property
    def inputs(self) -> dict[str, float | None]:
        """The context's own inputs in game units, None where one was missing."""
        return {
            name: value if value == value else None for name, (value, _) in self._grounds.own.inputs.items()
        }

    def replay(self, brain: Brain) -> Trace:
        """Return what this brain would have done there, with the mind's state and draw as they were.

        Inputs are matched by name, and one that was not recorded is missing.
        """
        return explain(situation_of(self, brain))

    def why_not(self, brain: Brain, action: str, *, target: object = None) -> WhyNot:
        """Return what held an action back there under this brain, as `Mind.why_not` tells it."""
        from volition.explain.why_not import why_not

        situation = situation_of(self, brain)
        if isinstance(target, RecordedTarget):  # It may have no id, and then only the list's own is found.
            listed = situation.view.targets(action_named(brain, action).targets or "")
            target = next((each for each in listed if each == target), target)
        return why_not(situation, action, target)


def grounds_of(record: Record) -> Grounds:
    """Return what a record holds besides its public fields."""
    return record._grounds


def with_grounds(record: Record, **changes: Any) -> Record:
    """Return a copy of a record with some fields of its `Grounds` changed."""
    return dataclasses.replace(record, _grounds=record._grounds._replace(**changes))


def situation_of(record: Record, brain: Brain) -> Situation:
    """Return a record's situation under this brain. Raise `UsageError` if the brain cannot replay it."""
    if not isinstance(brain, Brain):
        raise UsageError(
            f"replay takes a Brain, not a {type(brain).__name__}. For a scenario, pass its .full_brain."
        )
    if record.now is None and (timed := timed_action(brain)):
        raise UsageError(f"{timed!r} {why_timed(brain, timed)}, but this was recorded without `now`.")
    grounds = record._grounds
    view, state = _RecordedView(grounds, brain), grounds.state.copy()
    state.carry_over(lower(brain))

    def key(action: str, old: TargetKey | None) -> TargetKey | None:
        targets = view.targets(brain.actions[action].targets or "")
        if old is None or old.id is not None or not 0 <= old.row < len(targets):
            return old
        return TargetKey.of(targets[old.row])  # It had no id, so only its place says which it was.

    if state.action is not None:
        state.target = key(state.action, state.target)
    if state.lingering is not None:
        state.lingering = (state.lingering[0], key(*state.lingering))
    return Situation(brain, state, view, record.now, grounds.options)


class _RecordedView:
    def __init__(self, grounds: Grounds, brain: Brain) -> None:
        self._grounds, self._brain = grounds, brain
        self.params = {n: v for n, v in grounds.params.items() if n in brain.params and brain.params[n].from_}

    def targets(self, name: str, /) -> Sequence[RecordedTarget]:
        return self._grounds.lists.get(name, ((), ()))[0]

    def is_on_demand(self, source: str | Function, /) -> bool:
        return isinstance(source, Function) or source in self._grounds.readers

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        of_target = source.takes_target if isinstance(source, Function) else self._brain.inputs[source].of
        values = self._grounds.lists[among or ""][1][row] if of_target else self._grounds.own
        if isinstance(source, Function):
            labels = function_labels(self._brain)[source]
            return next((values.functions[each] for each in labels if each in values.functions), _MISSING)
        return values.inputs.get(source, _MISSING)


def params_in(brain: Brain, values: Mapping[str, Any]) -> dict[str, float]:
    """Return those of an example's values that set the brain's params."""
    return {name: values[name] for name in brain.params if values.get(name) is not None}


def record_of_values(brain: Brain, values: Mapping[str, Any], now: float = 0.0) -> Record:
    """Return a new mind's situation, from values by the names of inputs, params and lists.

    It has no choice.
    """

    def measured(source: Mapping[str, Any]) -> RecordedValues:
        named = (name for name in brain.inputs if isinstance(source.get(name), (int, float)))
        return RecordedValues({name: Measure(float(source[name])) for name in named}, {})

    lists = {
        name: (
            [RecordedTarget(each.get("id"), row) for row, each in enumerate(rows)],
            list(map(measured, rows)),
        )
        for name, rows in values.items()
        if isinstance(rows, (list, tuple))
    }
    state = MindState(params=params_in(brain, values))
    nothing = Choice(None, None, 0.0, False, False)
    return Record("", now, nothing, Grounds(measured(values), lists, {}, frozenset(), Options(), state))


def record_from_json(data: Mapping[str, Any]) -> Record:
    """Raises KeyError, TypeError, AttributeError or ValueError when `data` is not a whole record."""
    choice, options, saved = data["choice"], data["options"], data["state"]
    target = None if choice["row"] is None else RecordedTarget(choice["target"], int(choice["row"]))
    faults = Faults()
    asked = Options(
        among=None if options["among"] is None else frozenset(options["among"]),
        deadline=-math.inf if choice["timed_out"] else None,
        inertia=faults.flag("inertia", options["inertia"]),
        select=None if options["select"] is None else faults.keyword("select", options["select"], SELECTORS),
        top=None if options["top"] is None else faults.whole("top", options["top"], at_least=1),
    )
    action = None if choice["action"] is None else faults.text("action", choice["action"])
    now = None if data["now"] is None else faults.number("now", data["now"])
    faults.raise_any()
    lists = {
        name: ([RecordedTarget(each["id"], row) for row, each in enumerate(rows)], list(map(_values, rows)))
        for name, rows in data["targets"].items()
    }
    params = {name: float(value) for name, value in data["params"].items()}
    state = state_from_json(saved)
    asked = asked._replace(kept_on_timeout=bool(choice["timed_out"]) and not choice["changed"])
    grounds = Grounds(_values(data), lists, params, frozenset(data["readers"]), asked, state)
    made = Choice(action, target, float(choice["score"]), choice["changed"], choice["timed_out"])
    return Record(str(data["mind"]), now, made, grounds)


def _values(data: Mapping[str, Any]) -> RecordedValues:
    return RecordedValues(
        *({n: _measure(v) for n, v in each.items()} for each in (data["inputs"], data.get("functions", {})))
    )


def _measure(data: Any) -> Measure:
    if not isinstance(data, Mapping):
        return _MISSING if data is None else Measure(float(data))
    low, high = map(float, data["range"])
    return Measure(float(data["value"]), (low, high)) if low < high else _MISSING
