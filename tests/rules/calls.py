"""The calls that a case makes on a mind. A back end carries out each, and gives one answer for each.

An answer is a dict. It has `running`, `draws` and `params` as they are after the call. For a `Decision` it
also has `choose`, `target` (an id), `row`, `score`, `changed` and `timed_out`. If the call expects
`cooldown_left`, it has that for the same actions.
"""

from dataclasses import dataclass, field

from volition import Brain
from volition.model.brain_definition import game_inputs, target_lists


@dataclass(kw_only=True)
class Call:
    step: int
    """The number of the step that it came from, counted from 1."""
    brain: Brain
    """The mind's brain once the call is made."""
    now: float | None
    mind: str = "first"
    """Which mind of the case's team it is made on. Each starts as a new one of the case's brain."""
    expected: dict = field(default_factory=dict)


@dataclass(kw_only=True)
class Decision(Call):
    context: dict
    options: dict
    """Keyword arguments of `decide`."""


@dataclass(kw_only=True)
class Finish(Call):
    """End the running action."""


@dataclass(kw_only=True)
class Fail(Call):
    """End the running action as a failure."""


@dataclass(kw_only=True)
class Leave(Call):
    """Take the mind out of the team."""


@dataclass(kw_only=True)
class Forget(Call):
    name: str | None


@dataclass(kw_only=True)
class Force(Call):
    action: str
    target: str | int | None


@dataclass(kw_only=True)
class SetParams(Call):
    values: dict
    """By name. None deletes the mind's own value."""


@dataclass(kw_only=True)
class Swap(Call):
    """Give the mind `brain`."""


@dataclass(kw_only=True)
class Restore(Call):
    """Save the mind, and restore that into a new mind of `brain`."""


def id_of(target):
    """Return the id of a target, which is a mapping with an `id` or a bare id."""
    return target["id"] if isinstance(target, dict) else target


def lists_of(brain):
    """Return, for each list of targets, its inputs as {name: key in a target}."""
    return {name: inputs_of(brain, name) for name in target_lists(brain)}


def inputs_of(brain, targets=None):
    """Return the inputs of one list of targets, or of the context itself, as {name: key}."""
    return {
        name: each.from_ or name
        for name, each in game_inputs(brain).items()
        if targets in (each.of if isinstance(each.of, tuple) else [each.of])
    }
