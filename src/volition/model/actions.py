"""Something to do: its considerations, its preconditions, and its rules of commitment."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, finite, fold, set_fields
from volition.formulas.combiners import COMBINERS
from volition.formulas.parameters import Number, Parameter
from volition.model.considerations import Consideration, ConsiderationLike, considerations
from volition.model.preconditions import Require, preconditions
from volition.pickling import PickledByName, added_field, has_added_fields

UNTIL_FINISHED = "until_finished"

ACTION_NUMBERS = {
    "weight": Parameter(1.0, "Multiplies the score.", tune=(0, 2), at_least=0),
    "inertia": Parameter(0.0, "While it runs, its score counts 1 + inertia times.", tune=(0, 1)),
    "hold": Parameter(0.0, "Seconds for which it is kept once started, or until_finished.", (0, 10), 0),
    "cooldown": Parameter(0.0, "Seconds after it stops before it can start again.", (0, 30), 0),
    "rank_from": Parameter(0.0, "The score from which it has its rank.", tune=(0, 1)),
}


@has_added_fields
@dataclass(frozen=True, slots=True, init=False)
class Action(PickledByName):
    """Something to do. Its score is `weight * combine(considerations)`.

    With `targets`, it is scored once for each item of that list in the context.
    A param's name may stand for `weight`, `inertia`, `hold`, `cooldown` or `rank_from`.
    `starts_if` is like `requires`, but does not apply to the running candidate. `tags` name kinds of action.
    `data` is any plain data of the game's, which comes back as `choice.data`.
    """

    consider: tuple[Consideration, ...]
    combine: str
    weight: Number
    targets: str | None
    requires: tuple[Require, ...]
    rank: int
    rank_from: Number
    inertia: Number
    linger: bool
    hold: Number
    cooldown: Number
    starts_if: tuple[Require, ...] = added_field(())
    tags: tuple[str, ...] = added_field(())
    data: Any = added_field(None, hashed=False)

    def __init__(
        self,
        *consider: ConsiderationLike,
        combine: str = "product",
        weight: Number = 1.0,
        targets: str | None = None,
        requires: Iterable[Require | str] | Require | str = (),
        rank: int = 0,
        rank_from: Number = 0.0,
        inertia: Number = 0.0,
        linger: bool = False,
        hold: Number = 0.0,
        cooldown: Number = 0.0,
        starts_if: Iterable[Require | str] | Require | str = (),
        tags: Iterable[str] | str = (),
        data: Any = None,
    ) -> None:
        faults = Faults()
        if isinstance(hold, str) and fold(hold) == UNTIL_FINISHED:
            hold = UNTIL_FINISHED
        numbers = {
            "weight": weight,
            "inertia": inertia,
            "hold": hold,
            "cooldown": cooldown,
            "rank_from": rank_from,
        }
        set_fields(
            self,
            consider=considerations(faults, consider),
            combine=faults.keyword("combine", combine, COMBINERS),
            targets=None if targets is None else faults.text("targets", targets),
            requires=preconditions(faults, "requires", requires),
            starts_if=preconditions(faults, "starts_if", starts_if),
            tags=tuple(dict.fromkeys(faults.texts("tags", tags))),
            data=_plain_copy(faults, ("data",), data),
            rank=faults.whole("rank", rank, at_least=0),
            linger=faults.flag("linger", linger),
            **{key: ACTION_NUMBERS[key].check(faults, key, value) for key, value in numbers.items()},
        )
        faults.raise_any()

    @property
    def needs_clock(self) -> bool:
        """Whether it has a cooldown or a timed hold."""
        return self.cooldown != 0 or self.hold not in (0, UNTIL_FINISHED)

    def replace(self, **changes: Any) -> Action:
        """Return a copy with some fields changed, as in `action.replace(weight=0.5)`."""
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)} | changes
        return Action(*fields.pop("consider"), **fields)

    __replace__ = replace


def _plain_copy(faults: Faults, path: KeyPath, data: object) -> Any:
    """Return a copy of data that a file can hold, made of dicts, lists, text, numbers, bools and None."""
    if len(path) > limits.FILE_NESTING:
        faults.add("data", f"this nests deeper than the limit of {limits.FILE_NESTING}.")
        faults.raise_any()
    if isinstance(data, Mapping) and all(isinstance(key, str) for key in data):
        return {key: _plain_copy(faults, (*path, key), each) for key, each in data.items()}
    if isinstance(data, (list, tuple)):
        return [_plain_copy(faults, (*path, i), each) for i, each in enumerate(data)]
    if data is None or isinstance(data, (str, int)) or (isinstance(data, float) and finite(data) is not None):
        return data
    kinds = "text, finite numbers, true, false, null, lists, and mappings whose keys are text"
    faults.add(path, f"data is made of {kinds}, not {data!r}.")
    return None
