"""Edit a consideration as if all its keys were its own, also when it is a `use` of a named one."""

from __future__ import annotations

from typing import Any

from volition.errors import KeyPath, UsageError
from volition.faults import fold
from volition.files.edit.plain_data import consideration_to_data
from volition.files.read import keys
from volition.model.brain_definition import BrainDefinition
from volition.model.consideration_tree import reads
from volition.model.considerations import Consider, Use
from volition.model.memory_inputs import memory_input
from volition.studio.state.data_paths import Data, get, put, table_path
from volition.studio.state.editing import edits
from volition.studio.state.editing.input_edits import names_of, sort_of
from volition.studio.state.sampling import ConsiderationRef, resolved
from volition.studio.state.session import Session
from volition.world.definition.adverts import UNBOUNDED_INPUTS

_SOME_SECONDS, _SOME_TIMES = 30, 3


def consideration_of(brain: BrainDefinition, input: str | None, old: Data | None = None) -> Data:
    """Return a legal consideration of an input. It keeps all of `old` that suits that input."""
    new = {key: each for key, each in (old or {}).items() if key != "input"}
    if old is None or sort_of(brain, old.get("input")) != sort_of(brain, input):
        new.pop("scores", None)
        new.pop("range", None)
    read = memory_input(input or "")
    if names := names_of(brain, input):
        new = {key: new[key] for key in ("until", "scores") if key in new}
        new.setdefault("scores", dict.fromkeys(names, 1))
    elif read and not read.is_truth:
        new.setdefault("range", [0, _SOME_SECONDS if read.is_seconds else _SOME_TIMES])
    elif input in UNBOUNDED_INPUTS:
        new["range"] = list(UNBOUNDED_INPUTS[input])
    else:
        new.pop("range", None)
    return new if input is None else {"input": input, **new}


def use_of(brain: BrainDefinition, name: str) -> tuple[Data, list[str]]:
    """Return a legal use of a named consideration, and the inputs that it reads. A bare curve gets one."""
    part = resolved(brain, Use(name))
    is_bare = isinstance(part, Consider) and part.input is None and part.curve.needs_input
    if is_bare and (first := edits.first_number(brain)):
        return {"use": name, "input": first}, [first]
    return {"use": name}, [each for each in reads([part]) if isinstance(each, str)]


class OpenConsideration:
    """`data` is the session's, with this consideration written out. `edit` stores only what a use changes."""

    def __init__(self, session: Session, ref: ConsiderationRef) -> None:
        self._session = session
        self.path = ref.written_at
        self.written: Data = get(session.data, self.path)
        self.used: str | None = self.written.get("use")
        """The named consideration that it stands for, if any."""
        self.whole = self.written
        if self.used is not None:
            self.whole = self._place_keys | consideration_to_data(ref.resolved)
        self.data: Data = put(session.data, self.path, self.whole)

    @property
    def _place_keys(self) -> Data:
        """Its `until`, which belongs to its place among pieces and not to what it scores."""
        return {key: self.written[key] for key in keys.PIECE if key in self.written}

    @property
    def _own_keys(self) -> Data:
        return {key: each for key, each in self.written.items() if key not in keys.PIECE}

    @property
    def replaced_keys(self) -> list[str]:
        """The keys beside `use`."""
        return [key for key in self._own_keys if key != "use"]

    def edit(self, data: Data) -> None:
        if self.used is not None:
            data = put(data, self.path, self._as_use(self.used, get(data, self.path)))
        self._session.edit(data)

    def set(self, path: KeyPath, value: Any) -> None:
        self.edit(put(self.data, path, value))

    def reset(self) -> None:
        """Drop the keys beside `use`, but for an input that the named consideration leaves open."""
        plain, _ = use_of(self._session.brain, self.used or "")
        kept = {key: self.written.get(key, each) for key, each in plain.items()}
        self._session.set(self.path, self._place_keys | kept)

    def detach(self) -> None:
        """Replace the use with a copy of what it stands for."""
        self._session.edit(self.data)

    def share(self, name: str) -> None:
        """Make it a named consideration, and use that here."""
        data = edits.add_part(self._session.version, "considerations", name)
        data = put(data, (*table_path(data, "considerations"), name), self._own_keys)
        self._session.edit(put(data, self.path, self._place_keys | {"use": name}))

    def put_in_group(self) -> None:
        self._session.set(self.path, self._place_keys | {"consider": [self._own_keys]})

    def _as_use(self, name: str, wanted: Data) -> Data:
        """Return the use that gives `wanted`. A use cannot remove a key, so it gives the default instead."""
        named = consideration_to_data(resolved(self._session.brain, Use(name)))
        if "input" in named and "input" not in wanted:
            raise UsageError(f"A use keeps an input, as {name!r} has one. Detach it first.")
        if "scores" not in wanted:
            wanted = self._defaults(named, wanted) | wanted
        changes = {key: each for key, each in wanted.items() if named.get(key) != each}
        for key in ("consider", "pieces"):  # Written out, these have lost the uses inside them.
            if key in changes and key in self.written and wanted[key] == self.whole[key]:
                changes[key] = self.written[key]
        return {"use": name, **changes}

    def _defaults(self, named: Data, wanted: Data) -> Data:
        """Return the default of each key that `wanted` would otherwise take from the named consideration."""
        kind = self._session.draft.curves[fold(wanted.get("curve", "linear"))]
        declared = {**keys.GROUP, **keys.CONSIDER, **keys.curve_keys(kind)}
        found = {key: declared[key].default for key in named if key in declared}
        if "scores" in named:
            found["curve"] = kind.name  # Naming a curve is what drops the scores.
        if "with" in found:
            own = keys.own_keys(kind)
            found["with"] = {key: own[key].default for key in named["with"] if key in own}
        if "range" in named and (input := self._session.brain.inputs.get(wanted.get("input", ""))):
            found["range"] = [input.low, input.high]
        return {key: each for key, each in found.items() if each is not None}
