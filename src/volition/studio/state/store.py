"""The files that the studio was opened on. Nothing else in it writes to disk."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from volition.errors import Fault, FileError, VolitionError
from volition.examples import bundled
from volition.files.edit.editing import edit_scenario_and_brain
from volition.files.read.loading import load, locate
from volition.files.read.read_scenario import brain_path
from volition.files.read.reader import get_any_case
from volition.files.saving import save
from volition.files.syntax.atomic_write import write_atomically, write_together
from volition.files.syntax.disk import read_bytes
from volition.files.syntax.parsing import parse_file
from volition.formulas.curve import Curve
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario

_StoredContents = dict[Path, bytes | None]


class Store:
    """`path` is where saves go. For a bundled example, that is a new file in the working folder."""

    def __init__(self, file: str, curves: Sequence[type[Curve]] = ()) -> None:
        self.curves = curves
        path = Path(locate(file) if file.lower() in bundled() else file).absolute()
        self.example = path if _is_bundled(path) else None
        self.path = _free_name(Path.cwd() / path.name) if self.example else path
        if not self.path.parent.is_dir():
            raise FileError.at(file, "cannot be written: its folder does not exist.")
        self._seen = _contents([self.path])
        self._refused: tuple[_StoredContents, Sequence[Fault]] | None = None

    @property
    def is_new(self) -> bool:
        return not self._seen[self.path]

    @property
    def changed_on_disk(self) -> bool:
        return _contents(self._seen) != self._seen

    def load(self) -> Brain | Scenario:
        """Read the definition, or raise `FileError`. A faulty file is not parsed again until it changes."""
        if self._refused is not None and self._refused[0] == _contents(self._refused[0]):
            raise FileError(self._refused[1])
        seen = _contents([self.path])
        try:
            if self.path.exists() and seen[self.path] != b"":
                seen |= _contents(self._brain_file())
                definition = load(self.path, curves=self.curves)
            elif self.is_new:
                definition = load(self.example, curves=self.curves) if self.example else Brain()
            else:
                raise FileError.at(self.path.name, "the file is gone, or empty.")
        except FileError as error:
            self._refused = seen, error.faults
            raise
        self._seen = seen
        return definition

    def save(self, definition: Brain | Scenario, *, overwrite: bool = False) -> None:
        """Write the files. Without `overwrite`, raise `FileError` if one has changed on disk meanwhile."""
        if self.changed_on_disk:
            if not overwrite:
                raise FileError.at(self.path.name, "not saved, because it has changed on disk.")
            self._prepare_overwrite(definition)
        brain_files = list(self._seen)[1:]
        if brain_files and isinstance(definition, Scenario):
            edits = edit_scenario_and_brain(self.path, brain_files[0], definition)
            edits = {path: content for path, content in edits.items() if content != self._seen[path]}
            _refuse_bundled(edits)
            write_together(edits.items())
            self._seen.update(edits)
        else:
            _refuse_bundled([self.path])
            save(definition, self.path, like=self.example if self.is_new else self.path)
            self._seen = _contents([self.path])

    def _prepare_overwrite(self, definition: Brain | Scenario) -> None:
        """Take the files on disk as the base, to keep their comments. If they do not fit, restore the old."""
        seen = self._seen
        try:
            if type(self.load()) is type(definition) and self._seen.keys() == seen.keys():
                return
        except VolitionError:
            pass
        self._seen = seen
        for path, content in seen.items():
            if content and not _is_bundled(path):
                write_atomically(path, content)

    def _brain_file(self) -> list[Path]:
        named = get_any_case(parse_file(self.path).data, "brain")
        return [brain_path(str(self.path), named)] if isinstance(named, str) else []


def _is_bundled(path: Path) -> bool:
    return path.is_file() and any(path.samefile(each) for each in bundled().values())


def _refuse_bundled(paths: Iterable[Path]) -> None:
    for path in filter(_is_bundled, paths):
        raise FileError.at(path, "this is a bundled example. Copy it with 'volition new'.")


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(each for each in names if not each.exists() and not each.is_symlink())


def _contents(paths: Iterable[Path]) -> _StoredContents:
    return {path: read_bytes(path) if path.is_file() else None for path in paths}
