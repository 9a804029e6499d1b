"""The files that the studio was opened on. Nothing else in it writes to disk."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from volition.errors import Fault, FileError, VolitionError
from volition.examples import bundled, is_bundled
from volition.files.edit.editing import edit_scenario_and_brain
from volition.files.read.linked_files import brain_file_of, source_files
from volition.files.read.loading import load, locate
from volition.files.read.read_brain import curves_by_name
from volition.files.saving import save
from volition.files.syntax.atomic_write import write_atomically, write_together
from volition.files.syntax.disk import read_bytes
from volition.files.syntax.parsing import parse_file
from volition.formulas.curve import Curve
from volition.mind.brain_and_mind import Brain
from volition.studio.state.editing.base_parts import BaseParts
from volition.world.definition.scenario import Scenario

_StoredContents = dict[Path, bytes | None]


class Store:
    """`path` is where saves go. For a bundled example, that is a new file in the working folder."""

    def __init__(self, file: str, curves: Sequence[type[Curve]] = ()) -> None:
        self.curves = curves
        path = Path(locate(file) if file.lower() in bundled() else file).absolute()
        self.example = path if is_bundled(path) else None
        self.path = _free_name(Path.cwd() / path.name) if self.example else path
        if not self.path.parent.is_dir():
            raise FileError.at(file, "cannot be written: its folder does not exist.")
        self._seen = _contents([self.path])
        self.base: BaseParts | None = None
        """What the brain inherits, if it extends another."""
        self._brain_file: Path | None = None
        self._refused: tuple[_StoredContents, Sequence[Fault]] | None = None

    @property
    def is_new(self) -> bool:
        return not self._seen[self.path]

    @property
    def changed_on_disk(self) -> bool:
        return _contents(self._seen) != self._seen

    @property
    def changed_name(self) -> str:
        """The name of the first file that has changed on disk, which may be a base. Else that of `path`."""
        now = _contents(self._seen)
        return next((path for path in now if now[path] != self._seen[path]), self.path).name

    def load(self) -> Brain | Scenario:
        """Read the definition, or raise `FileError`. A faulty file is not parsed again until it changes."""
        if self._refused is not None and self._refused[0] == _contents(self._refused[0]):
            raise FileError(self._refused[1])
        seen = _contents([self.path])
        try:
            if self.path.exists() and seen[self.path] != b"":
                seen = _contents(source_files(self.path))
                definition = load(self.path, curves=self.curves)
                self._follow_links()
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
                changed = "it" if self.changed_name == self.path.name else self.changed_name
                raise FileError.at(self.path.name, f"not saved, because {changed} has changed on disk.")
            self._prepare_overwrite(definition)
        if self._brain_file and isinstance(definition, Scenario):
            edits = edit_scenario_and_brain(self.path, self._brain_file, definition)
            edits = {path: content for path, content in edits.items() if content != self._seen[path]}
            _refuse_bundled(edits)
            write_together(edits.items())
            self._seen.update(edits)
        else:
            _refuse_bundled([self.path])
            save(definition, self.path, like=self.example if self.is_new else self.path)
            self._seen = _contents(source_files(self.path))

    def _follow_links(self) -> None:
        """Note the brain file that a scenario names, and what the brain inherits."""
        document = parse_file(self.path)
        self._brain_file = brain_file_of(document)
        brain = parse_file(self._brain_file) if self._brain_file else document
        self.base = BaseParts.of(brain, curves_by_name(self.curves))

    def _prepare_overwrite(self, definition: Brain | Scenario) -> None:
        """Edit the files now on disk, to keep their comments. If they do not fit, restore the old ones.

        A file that the brain extends is left as it is.
        """
        seen, brain_file = self._seen, self._brain_file
        try:
            if type(self.load()) is type(definition) and self._brain_file == brain_file:
                return
        except VolitionError:
            pass
        self._seen, self._brain_file = seen, brain_file
        for path, content in seen.items():
            if content and path in (self.path, brain_file) and not is_bundled(path):
                write_atomically(path, content)


def _refuse_bundled(paths: Iterable[Path]) -> None:
    for path in filter(is_bundled, paths):
        raise FileError.at(path, "this is a bundled example. Copy it with 'volition new'.")


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(each for each in names if not each.exists() and not each.is_symlink())


def _contents(paths: Iterable[Path]) -> _StoredContents:
    return {path: read_bytes(path) if path.is_file() else None for path in paths}
