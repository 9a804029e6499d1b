"""The space around a brain that has grown: the numbers of its new curves, and those that have moved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from volition.errors import KeyPath
from volition.model.actions import Action
from volition.model.considerations import Consider, Consideration, Group
from volition.tune.growth.change_wording import change_of
from volition.tune.growth.sites import Site
from volition.tune.knobs import Knob, actions_as_written, knobs_of, with_actions, with_params, with_values
from volition.tune.result import ConsiderationChange, Move

FLAT = {"scale": 0.0, "offset": 1.0}
"""With these numbers any curve scores 1 everywhere, and stands for a consideration that is removed."""


def with_added(action: Action, added: Sequence[Consideration]) -> Action:
    """Return the action with its score multiplied by more considerations."""
    if not added:
        return action
    own = [Group(*action.consider, combine=action.combine)] if _needs_group(action) else action.consider
    return action.replace(consider=[*own, *added], combine="product")


def _needs_group(action: Action) -> bool:
    return action.combine != "product" and len(action.consider) > 1


def can_remove(site: Site, written: Action) -> bool:
    """Return whether a consideration that scores 1 is the same as none, at this site of an action."""
    return site.position is None or written.combine in ("product", "min") or len(written.consider) == 1


class GrownSpace:
    """In `start`, a removed consideration is still in its place, and is `FLAT`.

    `changed` are those of the `sites` that have a new curve.
    """

    def __init__(
        self,
        original: Any,
        start: Any,
        own_knobs: Sequence[Knob],
        sites: Sequence[Site],
        changed: Sequence[Site],
    ) -> None:
        self.start, self._own_knobs, self._changed = start, own_knobs, changed
        self._written = actions_as_written(original)
        added = [site for site in changed if site.position is None]
        self._grouped = {site.action for site in added if _needs_group(self._written[site.action])}
        self.paths: dict[Site, KeyPath] = {}
        """Where the consideration of each site that has one is in `start`."""
        counts = {
            name: 1 if name in self._grouped else len(each.consider) for name, each in self._written.items()
        }
        for site in sites:
            if site.position is not None:
                self.paths[site] = self._moved(("actions", site.action, "consider", site.position))
            elif site in added:
                self.paths[site] = ("actions", site.action, "consider", counts[site.action])
                counts[site.action] += 1

    @cached_property
    def knobs(self) -> list[Knob]:
        own = {self._moved(knob.path): knob for knob in self._own_knobs}
        new_curves = {self.paths[site] for site in self._changed}
        flats = {self.paths[site] for site in self._removed(self.start)}

        def is_knob(knob: Knob) -> bool:
            outer = {knob.path[:4], knob.path[:6]}
            if outer & (flats | new_curves):
                return not outer & flats
            return knob.path in own and knob.value != own[knob.path].value

        return list(filter(is_knob, knobs_of(self.start)))

    def at(self, values: Sequence[float]) -> Any:
        return self.without_flats(with_values(self.start, self.knobs, values))

    def with_params(self) -> tuple[Any, list[str]]:
        return with_params(self.start, self.knobs)

    def removable(self) -> list[KeyPath]:
        """Return the paths of the new curves that may be made `FLAT`."""
        return [self.paths[site] for site in self._changed if can_remove(site, self._written[site.action])]

    def without_flats(self, definition: Any) -> Any:
        """Return a definition of this structure without the considerations that are removed."""
        if not (removed := {self.paths[site] for site in self._removed(definition)}):
            return definition
        actions = actions_as_written(definition)
        for name, action in actions.items():
            actions[name] = action.replace(consider=list(_kept(action.consider, ("actions", name), removed)))
        return with_actions(definition, actions)

    def changes_and_moves(self, values: Sequence[float]) -> tuple[list[ConsiderationChange], list[Move]]:
        """Return how the candidate with these values differs from the author's definition."""
        definition = with_values(self.start, self.knobs, values)
        actions, removed = actions_as_written(definition), self._removed(definition)
        changes, replaced = [], set[KeyPath]()
        for site, path in self.paths.items():
            old = None if site.position is None else _part_at(self._written, (*path[:3], site.position))
            new = None if site in removed else _part_at(actions, path)
            if (site in removed or site in self._changed) and (old or new):
                changes.append(change_of(site, old, new))
                replaced.add(path)
        now = {knob.path: knob.value for knob in knobs_of(definition)}
        paths = ((knob, self._moved(knob.path)) for knob in self._own_knobs)
        kept = (
            (knob, now.get(path, knob.value)) for knob, path in paths if not replaced & {path[:4], path[:6]}
        )
        return changes, [Move(knob.where, knob.value, value) for knob, value in kept if value != knob.value]

    def _removed(self, definition: Any) -> list[Site]:
        actions = actions_as_written(definition)
        flat = (site for site, path in self.paths.items() if _is_flat(_part_at(actions, path)))
        return [site for site in flat if can_remove(site, self._written[site.action])]

    def _moved(self, path: KeyPath) -> KeyPath:
        """Return where a part of the author's definition now is."""
        is_grouped = path[0] == "actions" and path[1] in self._grouped and path[2] == "consider"
        return (*path[:2], "consider", 0, *path[2:]) if is_grouped else path


def _part_at(actions: dict[str, Action], path: KeyPath) -> Consider:
    part: Any = actions[str(path[1])]
    for position in path[3::2]:
        part = part.consider[position]
    assert isinstance(part, Consider)
    return part


def _is_flat(part: Consider) -> bool:
    return all(getattr(part.curve, key) == value for key, value in FLAT.items())


def _kept(parts: Sequence[Consideration], owner: KeyPath, removed: set[KeyPath]) -> Iterator[Consideration]:
    for i, part in enumerate(parts):
        path = (*owner, "consider", i)
        if isinstance(part, Group):
            yield part.replace(consider=list(_kept(part.consider, path, removed)))
        elif path not in removed:
            yield part
