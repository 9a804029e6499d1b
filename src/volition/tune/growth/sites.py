"""Where a brain may grow: each pair of an action and an input that it could consider."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from volition.check.cases import Case
from volition.errors import KeyPath
from volition.formulas.curve import is_built_in
from volition.mind.brain_and_mind import Brain
from volition.model.actions import Action
from volition.model.brain_definition import game_inputs, inputs_under, named_inputs, resolved_actions
from volition.model.consideration_tree import reads
from volition.model.considerations import Consider, Consideration, pieces_of
from volition.model.inputs import BOOL, Input, is_derived
from volition.recording.record import grounds_of
from volition.tune.growth.profile import BEND_KEYS, LINE_KEYS, Profile
from volition.tune.knobs import Knob, actions_as_written
from volition.world.definition.scenario import Scenario, brain_of

GROWN = "grown"
"""The step of a knob's path that marks it as one of growth."""

_BOOL_PACE = 0.125
"""A bool jumps across its whole range, where most numbers stay in a small part of theirs."""


class Site(NamedTuple):
    action: str
    input: str
    declared: Input
    position: int | None
    """That of the author's consideration of this input, which may be reshaped. None for a new one."""
    knobs: tuple[Knob, ...]
    """The numbers of a `Profile`, or a score for each name. As they start, they change nothing."""


def sites_of(definition: Brain | Scenario, movable: Collection[Knob], cases: Sequence[Case]) -> list[Site]:
    """Return every site. One is left out if the action reads its input in a way that cannot be reshaped."""
    own = definition if isinstance(definition, Brain) else definition.brain
    inputs, movable_paths = _usable_inputs(definition, cases), {knob.path for knob in movable}
    sites = []
    for name, action in actions_as_written(definition).items():
        resolved = resolved_actions(own).get(name, action).consider
        targets = brain_of(definition).actions[name].targets
        for input_name, declared in inputs.items():
            if declared.lists and targets not in declared.lists:
                continue
            readers = [i for i, part in enumerate(resolved) if input_name in reads([part])]
            position = readers[0] if readers else None
            path = ("actions", name, "consider", position or 0)
            if not readers or (
                len(readers) == 1 and _is_free(action.consider[readers[0]], path, movable_paths)
            ):
                knobs = tuple(_knobs_of(name, action, input_name, declared))
                sites.append(Site(name, input_name, declared, position, knobs))
    return sites


def _is_free(part: Consideration, path: KeyPath, movable: Collection[KeyPath]) -> bool:
    """Return whether it is a plain curve, all of whose numbers are its own and may move."""
    if not isinstance(part, Consider) or part.scores is not None or pieces_of(part):
        return False
    is_plain = is_built_in(type(part.curve)) and not any(isinstance(end, str) for end in part.range or ())
    keys = [(key,) for key in part.curve.parameters()]
    heights = [("points", i, "y") for i in range(len(getattr(part.curve, "points", ())))]
    return is_plain and all((*path, *each) in movable for each in (*keys, *heights))


def _knobs_of(name: str, action: Action, input_name: str, declared: Input) -> Iterator[Knob]:
    def knob(keys: KeyPath, value: float, ends: tuple[float, float]) -> Knob:
        aliases = tuple(("actions", tag, GROWN, input_name, *keys) for tag in action.tags)
        return Knob(("actions", name, GROWN, input_name, *keys), value, *ends, value, "curve", aliases)

    if declared.one_of is not None:
        yield from (knob(("scores", each), 0.5, (0.0, 1.0)) for each in declared.one_of)
        return
    for key in LINE_KEYS if declared.type == BOOL else (*LINE_KEYS, *BEND_KEYS):
        ends = Profile.parameters()[key].tune
        assert ends is not None
        yield knob((key,), 0.0, ends)._replace(pace=_BOOL_PACE if declared.type == BOOL else 1.0)


def _usable_inputs(definition: Brain | Scenario, cases: Sequence[Case]) -> Mapping[str, Input]:
    """Return the inputs that are known to have values. To consider a missing one would bar an action."""
    own = definition if isinstance(definition, Brain) else definition.brain
    inputs = {name: named_inputs(own)[name] for name in own.inputs if name[0] != "$"}
    lacking: set[str] = set()
    if isinstance(definition, Scenario):
        lacking = {name for name, each in inputs.items() if not is_derived(each)} - definition.needs.keys()
        inputs = {name: Input(*need.range) for name, need in definition.needs.items()} | inputs
    for case in cases:
        lacking |= _lacking_in(case, own)
    return {
        name: each
        for name, each in inputs.items()
        if name not in own.inputs or lacking.isdisjoint(inputs_under(own, [name]))
    }


def _lacking_in(case: Case, brain: Brain) -> set[str]:
    """Return the game's inputs that a case lacks, for itself or for a target."""
    grounds, lacking = grounds_of(case.record), set()
    for name, declared in game_inputs(brain).items():
        rows = [
            values for each in declared.lists if each in grounds.lists for values in grounds.lists[each][1]
        ]
        for values in rows if declared.lists else [grounds.own]:
            value = values.inputs[name][0] if name in values.inputs else None
            if value is None or value != value:
                lacking.add(name)
    return lacking
