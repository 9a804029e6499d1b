"""Compile a program to Python functions.

A small program becomes one scan, which is the fastest to run. A large one becomes a scan for each action, so
that an edit compiles that action alone, and `scan_order` says which of them are worth calling.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from volition.backends.python.scan_order import ordered_scan
from volition.backends.python.scan_writer import SLACK, Leader, ScanWriter
from volition.backends.python.slot_writer import ARGUMENTS, SlotLayout, SlotWriter
from volition.compile.ceilings import CELLS, ProductCeiling, as_product, table_ceiling
from volition.compile.program import ActionProgram

MOST_ACTIONS_IN_ONE_SCAN = 32
"""About where the two ways take equally long to decide."""

_compiled: WeakValueDictionary[Hashable, CompiledGroup] = WeakValueDictionary()
"""Every group that is still in use, so that an edited brain compiles only what changed."""


class CompiledProgram:
    """`scan` is as `scan_writer` describes it, over all actions. `holds` are those of its groups."""

    def __init__(self, layout: SlotLayout) -> None:
        program = layout.program
        actions = list(program.actions.values())
        if len(actions) <= MOST_ACTIONS_IN_ONE_SCAN:
            self._groups = [_group_of(actions, layout)]
            self.scan = self._groups[0].scan
        else:
            self._groups = [_group_of([action], layout) for action in actions]
            self.scan = ordered_scan(
                [(each.actions[0], each.scan, each.ceiling) for each in self._groups], layout
            )
        self.holds = {name: each for group in self._groups for name, each in group.holds.items()}
        self.positions = {name: position for position, name in enumerate(program.actions)}
        threshold = program.selection.threshold
        self.no_leader = tuple(Leader(threshold * SLACK, 0.0, threshold, None, 0.0))

    def wins_tie(self, place: tuple[str, int], leader: tuple[str, int] | None, running: object) -> bool:
        """Return whether a candidate takes the lead from an equal one: it is running, or else earlier."""
        if leader is None or leader == running:
            return False
        return place == running or self.positions[place[0]] < self.positions[leader[0]]


def _group_of(actions: Sequence[ActionProgram], layout: SlotLayout) -> CompiledGroup:
    key = tuple(map(layout.key, actions))
    group = _compiled.get(key)
    if group is None:
        group = _compiled[key] = CompiledGroup(actions, layout)
    return group


class CompiledGroup:
    """The functions of some actions.

    A function of `holds` also takes `row, is_favoured`. It gives the candidate's `(rank, score)` if that is
    `in_hold` and `may_continue`, and else None. An action that is never held has none.
    """

    def __init__(self, actions: Sequence[ActionProgram], layout: SlotLayout) -> None:
        self.actions = actions
        self.scan = ScanWriter(actions, layout).compiled()
        self.holds = {each.name: _hold(each, layout) for each in actions if not each.in_hold.equals(0.0)}
        self._own_inputs = frozenset(layout.columns[None])

    @cached_property
    def ceiling(self) -> ProductCeiling | None:
        """A bound on the `counted` of a group's only action. None if it has a rank, or no useful bound."""
        (action,) = self.actions
        ceiling = table_ceiling(action, CELLS, self._own_inputs)
        if action.top_rank or not ceiling.bounds[1] < 1e6:  # A weight that is a param may have no limit.
            return None
        product = as_product(ceiling)
        return product._replace(highest=product.highest * action.boost.bounds[1])


def _hold(action: ActionProgram, layout: SlotLayout) -> Callable[..., Any]:
    writer = SlotWriter(f"{ARGUMENTS}, row, is_favoured", layout)
    writer.leave_unless([action.in_hold], "return None")
    writer.bind_context([action])
    writer.bind_targets(action.targets)
    writer.leave_unless(action.continue_conditions, "return None")
    score = writer.variable(action.score)
    writer.line(f"return {writer.variable(action.rank)}, {score}")
    return writer.compiled()
