"""A `Program`: all that a decision does, in a language much smaller than the brain's.

It holds formula graphs over slots, and the way to select. A back end renders the graphs and writes the
selection procedure once. An analysis evaluates the graphs. Neither knows what a precondition or a cooldown
is: `lowering` alone turns those into graphs.

The selection procedure is:

1. A forced candidate is kept, with its `forced_score`.
2. The running candidate is kept if it was chosen on its score, its action is among those allowed, it is
   `in_hold`, it `may_continue`, and no candidate of another action that passes the threshold has a `rank`
   above both its present one and the one that it started with.
3. Of the allowed candidates whose `counted` is above the threshold, those of the highest `rank` stay.
   `Selection` picks one by `counted`. A tie goes to the running candidate, and then to the earlier.
4. With none left, the fallback is chosen.
5. When an action stops, unless it ran as the fallback, its `on_stop` writes are made.
6. When a candidate gives way to another, finishes or fails, unless it ran as the fallback, its action's
   `cell_writes` are made. So a change of target makes these, and not those of step 5.

A mind in a team counts there as running its action, and each of that action's `tags`, however it was chosen.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from volition.formulas.bounds import Bounds
from volition.formulas.graph import Node, nodes_under
from volition.model.inputs import Input
from volition.model.memory_inputs import Cell


class SlotKind(StrEnum):
    """What a slot holds. A truth is 1 or 0."""

    VALUE = "value"
    """The input `name` in game units, or the position of its name in `one_of`. NaN when it is missing."""
    X = "x"
    """Where the input `name` lies in its range, or the result of the `Function` `name`: from 0 to 1.

    When that is missing it may hold anything, as `PRESENT` guards all that is made of it.
    """
    PRESENT = "present"
    """Whether none of the inputs and functions in the tuple `name` is missing. They are asked in order."""
    PARAM = "param"
    """The param `name`, within its limits."""
    FAVOURED = "favoured"
    """Whether this is the running candidate, or the one that lingers, and inertia is not set aside."""
    NOW = "now"
    """The game time. NaN when none was given."""
    STARTED_AT = "started_at"
    """The game time at which the running candidate started. NaN when none was given."""
    TIMER = "timer"
    """The game time that was last written to the timer `name`. Minus infinity before any."""
    FOLD = "fold"
    """The result of the `Fold` `name`. It is the same for all candidates of a decision."""
    SO_FAR = "so_far"
    """In a fold's `step`: its result over the targets before this one."""
    RUNNING = "running"
    """Whether this is the running candidate. Here and in the next, a run as the fallback is none."""
    RUNNING_ACTION = "running_action"
    """Whether one of the actions in the tuple `name` is running. With no `name`, whether any is."""
    RUNNING_TARGET = "running_target"
    """Whether this candidate's target is that of the running action, which may have it from another list."""
    CELL = "cell"
    """What was last written to the `Cell` `name`, or else its `initial` value."""
    TARGET_CELL = "target_cell"
    """The same, for this candidate's target. In a write, it is the target of the run that stops."""
    ENDING = "ending"
    """In a write: the `Ending` of the run that stops."""
    TEAM = "team"
    """How many other minds of the team are running the action or the tag `name`."""
    TARGET_TEAM = "target_team"
    """How many of those are running it on this candidate's target."""


TIME_KINDS = (SlotKind.NOW, SlotKind.STARTED_AT, SlotKind.TIMER)
"""These need float64, as does a cell that `is_time`, even where all else is computed in float32."""


class Slot(NamedTuple):
    """A number that a decision reads. It is the `value` of a leaf node.

    An input of targets, or a function that takes one, is read from the candidate's own target.
    """

    kind: SlotKind
    name: Any = None
    inverted: bool = False
    """Whether an `X` is measured from the high end of the range, as `normalise` does it."""


@dataclass(frozen=True, eq=False)
class Fold:
    """A reduction over a list: from `start`, `step` is evaluated for each target in order.

    In `step`, an input of targets is read from that target. It reads only `VALUE`, `PARAM`, `SO_FAR` and
    other folds. Each action has folds of its own, in its own graph. Those of one `name` give one result.
    """

    name: str
    targets: str
    start: float
    step: Node


class Term(NamedTuple):
    """One of the numbers that are combined into a score."""

    value: Node
    available: Node
    """Whether the slots that it reads on demand are present. It is the constant 1 when it reads none."""


class TimerWrite(NamedTuple):
    """If `when` is true, the timer takes `value`. Both read only params and the time."""

    timer: str
    when: Node
    value: Node


class CellWrite(NamedTuple):
    """If `when` is true, the cell takes `value`. Both read only `CELL`, `TARGET_CELL`, `ENDING` and `NOW`.

    All writes of one stop are evaluated before any is stored. One `of_target` is skipped for a run with no
    target. Otherwise it makes that target the most recent of those that the mind `remembers`.
    """

    cell: Cell
    of_target: bool
    when: Node
    value: Node


@dataclass(frozen=True, eq=False)
class ActionProgram:
    """One action's graphs. With `targets`, they are evaluated once for each item of that list.

    Programs share these, so never add to their graphs: copy nodes with an `Evaluation` instead. Slots that
    are read on demand stay unread if conditions are tested in order, and `where` evaluates only one side.
    """

    name: str
    targets: str | None

    ready: Node
    """Whether its memory lets it run. It reads no input. Unless it is always true, it is the first
    of both lists of conditions.
    """
    start_conditions: tuple[Node, ...]
    """They include that no input is missing, other than those of `Term.available`."""
    may_start: Node
    """Whether all `start_conditions` hold."""
    continue_conditions: tuple[Node, ...]
    may_continue: Node
    """Whether all `continue_conditions` hold."""
    in_hold: Node
    """Whether the time for which it is kept has yet to run out. It reads only params and times."""

    terms: tuple[Term, ...]
    combine: str
    """The name of a combiner. None of them falls when a term rises."""
    weight: Node
    raw_score: Node
    """`weight * combine(terms)`. It means nothing unless the candidate is `complete`."""
    complete: Node
    """Whether every input and function that the terms read is present."""
    forced_score: Node
    """`raw_score` if it is `complete`, else 0."""
    eligible: Node
    """`may_start`, and every `Term.available`."""
    score: Node
    """`raw_score` if it is `eligible`, else 0."""
    boost: Node
    """At least 1, and exactly 1 unless it is favoured."""
    counted: Node
    """`score * boost`, which is what the selection compares."""
    rank: Node
    """`top_rank` if `counted` is at least `rank_from`, else 0."""
    rank_from: Node
    top_rank: int

    lingers: bool
    """Whether it stays favoured after it finishes, until another action starts."""
    on_stop: tuple[TimerWrite, ...]
    param_limits: Mapping[str, Bounds]
    """The params that it names, each with the limits that its graphs rely on."""
    lowered_from: object = field(repr=False)
    """Keeps the action alive, as the cache in `lowering` may go by its identity."""

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Every slot that it reads, other than in the steps of its folds."""
        writes = [node for write in self.on_stop for node in (write.when, write.value)]
        scoring = [self.weight, self.forced_score, self.counted, self.rank_from, self.boost, self.eligible]
        terms = [term.value for term in self.terms]
        # Back ends test these one by one, though one that never holds leaves the rest out of `eligible`.
        conditions = [*self.start_conditions, *self.continue_conditions]
        return slots_in(
            [self.may_continue, self.in_hold, self.complete, *scoring, *terms, *writes, *conditions]
        )

    @cached_property
    def folds(self) -> tuple[Fold, ...]:
        """The folds that it reads, each after those that it reads in turn."""
        return folds_in(self.slots)

    @cached_property
    def sources(self) -> tuple[Any, ...]:
        """Every input and function that it may read, in its folds too. The `required` come first."""
        return tuple(dict.fromkeys([*self.required, *sources_in(self.slots)]))

    @cached_property
    def required(self) -> tuple[Any, ...]:
        """Inputs and functions that must be present for it to be `eligible`."""
        tests = (slot for slot in slots_in([self.eligible]) if slot.kind is SlotKind.PRESENT)
        return tuple(dict.fromkeys(source for slot in tests for source in slot.name))


class Selection(NamedTuple):
    """How one of the candidates of the highest rank is picked."""

    way: str
    """`"best"`, `"weighted"` or `"random"`."""
    top: int | None
    """Only so many of the highest are drawn from."""
    threshold: float
    fallback: str | None


@dataclass(frozen=True, eq=False)
class Program:
    """What `lower(brain)` returns."""

    inputs: Mapping[str, Input]
    """Those that the game gives."""
    on_demand: frozenset[str]
    """The inputs that a reader supplies. They, and all functions, are to be read only when needed."""
    params: Mapping[str, Bounds]
    """The limits of each param."""
    actions: Mapping[str, ActionProgram]
    selection: Selection
    lists: tuple[str, ...]
    """The name of every list of targets."""
    cell_writes: Mapping[str, tuple[CellWrite, ...]]
    """By the action whose run stops, for those that have any. Each action's are in a graph of their own."""
    remembers: int
    """How many targets have cells at a time. A write for one more drops the least recently written."""
    tags: Mapping[str, tuple[str, ...]]
    """Those of each action. In `among` and `forget`, a tag stands for its actions."""
    data: Mapping[str, Any]
    """For the actions that have any: what comes back with the choice."""

    @cached_property
    def param_positions(self) -> Mapping[str, int]:
        return {name: position for position, name in enumerate(self.params)}

    @cached_property
    def timers(self) -> tuple[str, ...]:
        """The timers that any action writes."""
        written = (write.timer for action in self.actions.values() for write in action.on_stop)
        return tuple(dict.fromkeys(written))

    @cached_property
    def folds(self) -> Mapping[str, Fold]:
        """One fold of each name, each after those that it reads."""
        return {fold.name: fold for action in self.actions.values() for fold in action.folds}

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells that a mind has of its own."""
        return self._cells_written(of_target=False)

    @cached_property
    def target_cells(self) -> tuple[Cell, ...]:
        """The cells that a mind has for each target that it remembers."""
        return self._cells_written(of_target=True)

    def is_on_demand(self, source: Any) -> bool:
        """Return whether an input has a reader, or is a function."""
        return not isinstance(source, str) or source in self.on_demand

    def reads_on_demand(self, node: Node) -> bool:
        """Return whether computing a node may call a reader or a function."""
        return any(map(self.is_on_demand, sources_in(slots_in([node]))))

    def _cells_written(self, *, of_target: bool) -> tuple[Cell, ...]:
        writes = (write for each in self.cell_writes.values() for write in each)
        return tuple(dict.fromkeys(write.cell for write in writes if write.of_target == of_target))


def folds_in(slots: Iterable[Slot]) -> tuple[Fold, ...]:
    """Return the folds among some slots and in the steps of those, each after the folds that it reads."""
    found: dict[Fold, None] = {}

    def visit(among: Iterable[Slot]) -> None:
        for slot in among:
            if slot.kind is SlotKind.FOLD and slot.name not in found:
                visit(slots_in([slot.name.step]))
                found[slot.name] = None

    visit(slots)
    return tuple(found)


def sources_in(slots: Sequence[Slot]) -> Iterator[Any]:
    """Yield the inputs and functions that some slots read, in their folds too."""
    in_folds = (slot for fold in folds_in(slots) for slot in slots_in([fold.step]))
    for kind, name, _ in (*slots, *in_folds):
        if kind is SlotKind.PRESENT:
            yield from name
        elif kind in (SlotKind.VALUE, SlotKind.X):
            yield name


def slots_in(roots: Iterable[Node]) -> tuple[Slot, ...]:
    """Return the slots that some nodes of one graph are computed from."""
    return tuple(node.value for node in nodes_under(roots) if node.op == "leaf")
