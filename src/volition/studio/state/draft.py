"""The definition being edited, and its history. Every version has passed the files' own reader."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from volition.errors import DefinitionError
from volition.files.edit.plain_data import consideration_to_data, define_the_same, to_data
from volition.files.read.loading import read_definition
from volition.files.read.read_brain import BrainReader, Curves
from volition.files.read.reader import Reader
from volition.files.syntax.document import Document, Quoted
from volition.formulas.curve import Curve
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import named_inputs, unbound_inputs
from volition.model.considerations import Consider
from volition.model.memory_inputs import memory_input
from volition.report.palette import colours
from volition.studio.state.data_paths import Data, get, put, table_path
from volition.studio.state.editing.rename_history import Rename, renames_between
from volition.studio.state.editing.renaming import with_renames
from volition.world.definition.scenario import Scenario, brain_of

_MOST_STEPS = 500
_STUB_KEYS = {"targets", "tags"}


@dataclass(frozen=True, eq=False)
class Version:
    definition: Brain | Scenario
    data: Data
    """The same, as its file would hold it, but with every urgency written out."""
    renames: tuple[Rename, ...] = ()
    """All that were made since the file was opened."""

    @classmethod
    def of(cls, definition: Brain | Scenario) -> Version:
        data = to_data(definition)
        for name, need in definition.needs.items() if isinstance(definition, Scenario) else ():
            data["needs"][name]["urgency"] = consideration_to_data(need.urgency)
        return cls(definition, data)

    def is_same_as(self, other: Version) -> bool:
        return define_the_same(self.definition, other.definition)

    @property
    def brain(self) -> Brain:
        """The brain that decides. In a scenario, it includes what the offers add."""
        return brain_of(self.definition)

    @property
    def written_brain(self) -> Brain:
        """The brain without what a scenario's offers add to it."""
        return self.definition.brain if isinstance(self.definition, Scenario) else self.definition

    @property
    def scenario(self) -> Scenario | None:
        return self.definition if isinstance(self.definition, Scenario) else None


class Draft:
    """`on_change` is called with the old and the new version, whenever another becomes the current one."""

    def __init__(
        self, definition: Brain | Scenario, curves: Curves, on_change: Callable[[Version, Version], None]
    ) -> None:
        self.curves = curves
        self._on_change = on_change
        self.current = self.saved = Version.of(definition)
        self._last_renamed = (self.saved, self.saved)
        self.undo_stack: list[Version] = []
        self.redo_stack: list[Version] = []
        self._gesture: Hashable = None
        self._colour_indices: dict[str, int] = {}
        self._assign_colours()

    @property
    def unsaved(self) -> bool:
        return self.current is not self.saved and not self.current.is_same_as(self.saved)

    def version_before(self, gesture: Hashable) -> Version:
        """Return the version at which a drag began."""
        return self.undo_stack[-1] if gesture is not None and gesture == self._gesture else self.current

    def edit(self, data: Data, gesture: Hashable = None, rename: Rename | None = None) -> None:
        """Make `data` the current version. Raise `DefinitionError`, and change nothing, if it is invalid.

        All the changes of one `gesture` are one step to undo.
        """
        version = self._version_of(data)
        if version.is_same_as(self.current):
            return
        if gesture is None or gesture != self._gesture:
            self.undo_stack = [*self.undo_stack[-_MOST_STEPS:], self.current]
        self.redo_stack = []
        self._make_current(
            replace(version, renames=(*self.current.renames, *filter(None, [rename]))), gesture
        )

    def check(self, data: Data) -> None:
        """Raise `DefinitionError` if `edit` would."""
        self._version_of(data)

    def take_saved(self, definition: Brain | Scenario) -> None:
        """Make what the file now holds the current version. Undo still reaches every edit."""
        version = replace(Version.of(definition), renames=self.saved.renames)
        if not version.is_same_as(self.current):
            self.undo_stack = [*self.undo_stack, self.current, *reversed(self.redo_stack)]
            self.redo_stack = []
            self._make_current(version)
        self.saved = self.current

    def saved_with_current_names(self) -> Version:
        """Return the saved version with its parts named as they are now, so that the two can be compared.

        It goes on from its last result, unless the file was saved or a rename was undone since.
        """
        names, (source, version) = self.current.renames, self._last_renamed
        if source is not self.saved or version.renames != names[: len(version.renames)]:
            version = self.saved
        if renames := renames_between(version.renames, names):
            version = replace(Version.of(self._read(with_renames(version.data, renames))), renames=names)
        self._last_renamed = (self.saved, version)
        return version

    def undo(self) -> None:
        self._step(self.undo_stack, self.redo_stack)

    def redo(self) -> None:
        self._step(self.redo_stack, self.undo_stack)

    def colour(self, action: str) -> str:
        """Return an action's colour. It starts as in reports, and stays whatever is moved or removed."""
        if action not in self._colour_indices:
            self._colour_indices[action] = max(self._colour_indices.values(), default=-1) + 1
        return colours([action], skip=self._colour_indices[action])[action]

    def curve(self, shape: Data) -> Curve:
        """Return the curve that a consideration's keys describe."""
        part = BrainReader(Reader(Document("")), (), None, self.curves).consideration((), _as_parsed(shape))
        assert isinstance(part, Consider)
        return part.curve

    def _assign_colours(self) -> None:
        for name in self.current.brain.actions:
            if name not in self._colour_indices:
                self.colour(name)

    def _step(self, source: list[Version], sink: list[Version]) -> None:
        if source:
            sink.append(self.current)
            self._make_current(source.pop())

    def _make_current(self, version: Version, gesture: Hashable = None) -> None:
        old, self.current, self._gesture = self.current, version, gesture
        for rename in renames_between(old.renames, version.renames):
            if "actions" in rename.tables and rename.old in self._colour_indices:
                self._colour_indices[rename.new] = self._colour_indices.pop(rename.old)
        self._assign_colours()
        self._on_change(old, version)

    def _version_of(self, data: Data) -> Version:
        try:
            return self._read_changes(data)
        except DefinitionError:
            return Version.of(self._read(data))

    def _read(self, data: Data) -> Brain | Scenario:
        return read_definition(Document("", _as_parsed(data)), self.curves)

    def _read_changes(self, data: Data) -> Version:
        """Read `data`, but reuse the actions that did not change, as reading all is too slow for a drag.

        An unchanged action that something else may name is read as a stub.
        """
        old = self.current
        path = table_path(data, "actions")
        actions, old_actions = get(data, path, {}), get(old.data, path, {})
        kept = {name: each for name, each in actions.items() if old_actions.get(name) is each}
        is_any_named = old.scenario or "goals" in data or any(map(memory_input, named_inputs(old.brain)))
        named = kept if is_any_named else kept.keys() & {data.get("fallback")}
        stubs = {name: {key: kept[name][key] for key in kept[name].keys() & _STUB_KEYS} for name in named}
        changed = {name: each for name, each in actions.items() if name not in kept}
        new = Version.of(self._read(put(data, path, changed | stubs)))
        merged = {name: (old if name in kept else new).written_brain.actions[name] for name in actions}
        merged_data = {name: kept[name] if name in kept else get(new.data, (*path, name)) for name in actions}
        brain = new.written_brain.replace(actions=merged)
        definition = new.scenario.replace(brain=brain) if new.scenario else brain
        if unbound_inputs(brain_of(definition)):  # Only the reader refuses these, and it has not seen all.
            return Version.of(self._read(data))
        return Version(definition, put(new.data, path, merged_data or None))


def _as_parsed(data: Any) -> Any:
    """Return the data with every scalar as text, as a parser leaves it. What was text is in quotes."""
    if isinstance(data, Mapping):
        return {key: _as_parsed(each) for key, each in data.items()}
    if isinstance(data, (list, tuple)):
        return [_as_parsed(each) for each in data]
    if isinstance(data, str):
        return Quoted(data)
    return None if data is None else str(data)
