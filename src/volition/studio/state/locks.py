"""Which numbers a search may move, and the edits of the goals that lock or free one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from volition.errors import Fault, KeyPath
from volition.studio.state.data_paths import Data, get, goal_paths, put
from volition.studio.state.draft import Version
from volition.tune.knob_selection import KnobNames, damping_kinds, is_named, knob_names, select_knobs
from volition.tune.knobs import Knob, knobs_of


class LockEdit(NamedTuple):
    data: Data
    unlocked: frozenset[str]


class Locks:
    """`unlocked` names numbers that move although they usually stay, such as a cooldown."""

    def __init__(self, version: Version, unlocked: frozenset[str]) -> None:
        self._version = version
        self._knobs = knobs_of(version.definition)
        self.by_owner: dict[KeyPath, list[Knob]] = {}
        """By the table and the name of the part that they are in."""
        for knob in self._knobs:
            self.by_owner.setdefault(knob.path[:2], []).append(knob)
        stated = knob_names(version.definition, (), (), sorted(unlocked))
        self._names = KnobNames(*([name for name in names if self._named(name)] for names in stated))
        self.unlocked = frozenset(self._names.unlock)
        """Those of the given names that still name a number."""
        self.moving = self._moving(self._names)

    def locking(self, knobs: Sequence[Knob], whole: KeyPath = ()) -> LockEdit:
        """Return the edit that holds these numbers. With the path of their `whole` part, that is locked."""
        paths = {knob.path for knob in knobs}
        unlocked = {
            name for name in self.unlocked if paths.isdisjoint(each.path for each in self._named(name))
        }
        still_moving = self._moving(self._names._replace(unlock=sorted(unlocked)))
        names = [self._name_of(knob) for knob in knobs if knob.path in still_moving]
        whole_name = Fault(whole, "").where
        if whole and {each.path for each in self._named(whole_name)} == paths:
            names = [whole_name]
        return LockEdit(self._with_locks(self._version.data, names), frozenset(unlocked))

    def freeing(self, knobs: Sequence[Knob], *, rare_too: bool) -> LockEdit:
        """Return the edit that lets these numbers move, and no others.

        Without `rare_too`, those that move only when they are named stay as they are.
        """
        paths = {knob.path for knob in knobs}
        dropped = [name for name in self._names.lock if any(is_named(knob, name) for knob in knobs)]
        moving = self._moving(
            self._names._replace(lock=[each for each in self._names.lock if each not in dropped])
        )
        kept = [each for each in self._knobs if each.path in moving - self.moving - paths]
        data = self._version.data
        for path in ((*goals, "lock") for goals in goal_paths(data)):
            data = put(data, path, [each for each in get(data, path, ()) if each not in dropped] or None)
        usual = self._moving(KnobNames((), (), ()))
        named = (each for each in knobs if each.path not in moving and (rare_too or each.path in usual))
        unlocked = self.unlocked | set(map(self._name_of, named))
        return LockEdit(self._with_locks(data, list(map(self._name_of, kept))), unlocked)

    def _with_locks(self, data: Data, names: list[str]) -> Data:
        return dict(put(data, ("goals", "lock"), [*get(data, ("goals", "lock"), ()), *names] or None))

    def _moving(self, names: KnobNames) -> set[KeyPath]:
        also = damping_kinds(self._version.definition)
        return {knob.path for knob in select_knobs(self._knobs, names, also=also)}

    def _named(self, name: str) -> list[Knob]:
        return [knob for knob in self._knobs if is_named(knob, name)]

    def _name_of(self, knob: Knob) -> str:
        """Return a name for one number. One without a position is best, as it outlasts a change of order."""
        names = (Fault(path, "").where for path in knob.aliases if path[:2] == knob.path[:2])
        return next((name for name in names if "[" not in name and self._named(name) == [knob]), knob.where)


def label_of(knob: Knob) -> str:
    """Return what a number is called within its part, such as "health steepness"."""
    own = [path for path in (*knob.aliases, knob.path) if path[:2] == knob.path[:2]]
    path = min(own, key=lambda each: sum(isinstance(step, int) for step in each))
    words = (str(step + 1) if isinstance(step, int) else step for step in path[2:] if step != "consider")
    return " ".join(words).replace("_", " ") or "value"
