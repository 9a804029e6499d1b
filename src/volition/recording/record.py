"""One recorded decision, which can be made again by any brain."""

from __future__ import annotations

import dataclasses
import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from volition.decide.input_reader import Measure
from volition.decide.mind_state import FORCED, Choice, MindState
from volition.decide.options import Options
from volition.decide.situation import Situation
from volition.errors import UsageError
from volition.explain.trace import Trace, explain
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import timed_action, why_timed
from volition.model.brain_definition import action_named, game_inputs, warnings_given
from volition.model.considerations import Function
from volition.recording.gaps import memory_warning, unrecorded_memory
from volition.recording.grounds import MISSING, Grounds, RecordedTarget, RecordedValues
from volition.recording.recorded_state import state_for
from volition.recording.recorder import function_labels

if TYPE_CHECKING:
    from volition.explain.why_not import WhyNot


@dataclass(frozen=True)
class Record:
    """One line of a trace. `choice.target` has the `id` and `row` of the game's target."""

    mind: str
    now: float | None
    choice: Choice
    _grounds: Grounds = field(repr=False)
    instance: int = field(default=1, repr=False)
    """Tells apart the minds that were attached under one name, from 1."""

    @property
    def inputs(self) -> dict[str, Any]:
        """The context's own inputs: in game units, by name for a `one_of`, and None where one was missing."""
        own = self._grounds.own
        numbers = {name: value if value == value else None for name, (value, _) in own.inputs.items()}
        return {**numbers, **own.names}

    def replay(self, brain: Brain) -> Trace:
        """Return what this brain would have done there, with the mind's state and draw as they were.

        Inputs are matched by name, and one that was not recorded is missing. A warning is logged if
        the brain reads memory or a team that was not recorded.
        """
        return explain(self._situation(brain))

    def why_not(self, brain: Brain, action: str, *, target: object = None) -> WhyNot:
        """Return what held an action back there under this brain, as `Mind.why_not` tells it."""
        from volition.explain.why_not import why_not

        situation = self._situation(brain)
        if isinstance(target, RecordedTarget):  # It may have no id, and then only the list's own is found.
            listed = situation.view.targets(action_named(brain, action).targets or "")
            target = next((each for each in listed if each == target), target)
        return why_not(situation, action, target)

    def _situation(self, brain: Brain) -> Situation:
        situation = situation_of(self, brain)
        if names := unrecorded_memory(self._grounds, brain):
            warning = memory_warning(names)
            if warning not in warnings_given(brain):
                warnings_given(brain).add(warning)
                logging.getLogger("volition").warning("%s", warning)
        return situation


def grounds_of(record: Record) -> Grounds:
    """Return what a record holds besides its public fields."""
    return record._grounds


def with_grounds(record: Record, **changes: Any) -> Record:
    """Return a copy of a record with some fields of its `Grounds` changed."""
    return dataclasses.replace(record, _grounds=record._grounds._replace(**changes))


def unforced(record: Record) -> Record:
    """Return the record as if the action that it forces were neither running nor cooling down."""
    if record._grounds.state.manner != FORCED:
        return record
    state = record._grounds.state.copy()
    state.clear_running()
    state.cooldowns.pop(record.choice.action or "", None)
    return with_grounds(record, state=state)


def situation_of(record: Record, brain: Brain) -> Situation:
    """Return a record's situation under this brain. Raise `UsageError` if the brain cannot replay it."""
    if not isinstance(brain, Brain):
        raise UsageError(
            f"replay takes a Brain, not a {type(brain).__name__}. For a scenario, pass its .full_brain."
        )
    if record.now is None and (timed := timed_action(brain)):
        raise UsageError(f"{timed!r} {why_timed(brain, timed)}, but this was recorded without `now`.")
    grounds = record._grounds
    return Situation(
        brain, state_for(grounds, brain), _RecordedView(grounds, brain), record.now, grounds.options
    )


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
            return next((values.functions[each] for each in labels if each in values.functions), MISSING)
        if (names := self._brain.inputs[source].one_of) is None:
            return values.inputs.get(source, MISSING)
        name = values.names.get(source)
        return Measure(float(names.index(name))) if name in names else MISSING


def params_in(brain: Brain, values: Mapping[str, Any]) -> dict[str, float]:
    """Return those of an example's values that set the brain's params."""
    return {name: values[name] for name in brain.params if values.get(name) is not None}


def record_of_values(
    brain: Brain, values: Mapping[str, Any], now: float = 0.0, team: Iterable[Mapping[str, str]] = ()
) -> Record:
    """Return a new mind's situation, from values by the names of inputs, params and lists. It has no choice.

    A `one_of` input is given by its name or its position. `team` has the `action` of each team-mate, and any
    `target`'s id.
    """
    running: dict[str | None, Counter[str]] = {None: Counter()}
    for mate in team:
        action = mate["action"]
        tags = brain.actions[action].tags if action in brain.actions else ()
        for key in {None, mate.get("target")}:
            running.setdefault(key, Counter()).update([action, *tags])

    def of_target(given: Mapping[str, Any]) -> RecordedValues:
        return _values_of(brain, given, running.get(given["id"], {}) if given.get("id") else {})

    lists = {
        name: (
            [RecordedTarget(each.get("id"), row) for row, each in enumerate(rows)],
            [*map(of_target, rows)],
        )
        for name, rows in values.items()
        if isinstance(rows, (list, tuple))
    }
    own, state = _values_of(brain, values, running[None]), MindState(params=params_in(brain, values))
    nothing = Choice(None, None, 0.0, False, False)
    return Record("", now, nothing, Grounds(own, lists, {}, frozenset(), Options(), state))


def _values_of(brain: Brain, given: Mapping[str, Any], team: Mapping[str, int]) -> RecordedValues:
    inputs, names = {}, {}
    for name, declared in game_inputs(brain).items():
        value = given.get(name)
        if declared.one_of is not None and isinstance(value, (str, int, float)):  # A list may share its name.
            inputs[name] = MISSING
            names[name] = value if isinstance(value, str) else declared.one_of[int(value)]
        elif isinstance(value, (int, float)):
            inputs[name] = Measure(float(value))
    return RecordedValues(inputs, {}, names, team)
