"""The files that the studio was opened on. Nothing else in it writes to disk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

from volition.backups import keep_backup
from volition.errors import Fault, FileError, VolitionError
from volition.examples import bundled, is_bundled
from volition.files.edit.editing import edit_scenario_and_brain
from volition.files.read.linked_files import brain_file_of, source_files
from volition.files.read.loading import load, locate
from volition.files.read.read_brain import curves_by_name
from volition.files.saving import file_content
from volition.files.syntax.atomic_write import ChangedOnDiskError, write_together
from volition.files.syntax.disk import read_bytes
from volition.files.syntax.encoding import decode_text
from volition.files.syntax.parsing import parse_file
from volition.formulas.curve import Curve
from volition.mind.brain_and_mind import Brain
from volition.studio.state.editing.base_parts import BaseParts
from volition.world.definition.scenario import Scenario

_StoredContents = dict[Path, bytes | None]


class Store:
    """`path` is where saves go.

    For a bundled example, that is its copy in the working folder that was saved last. With no such copy, or
    `afresh`, it is a new file there.
    """

    def __init__(self, file: str, curves: Sequence[type[Curve]] = (), *, afresh: bool = False) -> None:
        self.curves = curves
        self.path = Path(locate(file) if file.lower() in bundled() else file).absolute()
        self.example = self.path if is_bundled(self.path) else None
        self.is_earlier_copy = False
        if self.example is not None:
            copy = None if afresh else _latest_copy(self.example)
            self.is_earlier_copy = copy is not None
            self.path = copy or next(each for each in _copy_names(self.example) if not _is_taken(each))
        if not self.path.parent.is_dir():
            raise FileError.at(file, "cannot be written: its folder does not exist.")
        self._seen = _contents([self.path])
        self.base: BaseParts | None = None
        """What the brain inherits, if it extends another."""
        self._kind: type | None = None
        """Whether the file holds a `Brain` or a `Scenario`. None while it is absent or blank."""
        self._brain_file: Path | None = None
        self._refused: tuple[_StoredContents, Sequence[Fault]] | None = None

    @property
    def is_new(self) -> bool:
        return self._kind is None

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
            if self.path.exists() and not _is_blank(self.path, seen[self.path]):
                seen = _contents(source_files(self.path))
                definition = load(self.path, curves=self.curves)
                self._follow_links()
                self._kind = type(definition)
            elif self.is_new:
                definition = load(self.example, curves=self.curves) if self.example else Brain()
            else:
                raise FileError.at(self.path.name, "the file is gone, or empty.")
        except FileError as error:
            self._refused = seen, error.faults
            raise
        self._seen = seen
        return definition

    def save(self, definition: Brain | Scenario, *, overwrite: bool = False) -> list[Path]:
        """Write the files. Raise `ChangedOnDiskError` if one has changed on disk, up to the last moment.

        With `overwrite`, such a file is copied to a backup instead. Return the paths of those backups.
        """
        backups = []
        if self.changed_on_disk:
            if not overwrite:
                raise self._changed_error()
            backups = self._prepare_overwrite(definition)
        try:
            contents = self._contents_for(definition)
        except FileError:
            if self.changed_on_disk:  # It was read while another program was writing it.
                raise self._changed_error() from None
            raise
        contents = {path: content for path, content in contents.items() if content != self._seen[path]}
        _refuse_bundled(contents)
        write_together(contents.items(), expected=self._seen)
        self._seen, self._kind = self._seen | contents, type(definition)
        return backups

    def _contents_for(self, definition: Brain | Scenario) -> dict[Path, bytes]:
        if self._brain_file and isinstance(definition, Scenario):
            return edit_scenario_and_brain(self.path, self._brain_file, definition)
        like = self.example if self.is_new else self.path if self._kind is type(definition) else None
        content = file_content(definition, self.path, like)
        return {self.path: content.encode() if isinstance(content, str) else content}

    def _changed_error(self) -> ChangedOnDiskError:
        changed = "it" if self.changed_name == self.path.name else self.changed_name
        return ChangedOnDiskError.at(self.path.name, f"not saved, because {changed} has changed on disk.")

    def _follow_links(self) -> None:
        """Note the brain file that a scenario names, and what the brain inherits."""
        document = parse_file(self.path)
        self._brain_file = brain_file_of(document)
        brain = parse_file(self._brain_file) if self._brain_file else document
        self.base = BaseParts.of(brain, curves_by_name(self.curves))

    def _prepare_overwrite(self, definition: Brain | Scenario) -> list[Path]:
        """Back up the files now on disk. They are then edited, to keep their comments, if they fit.

        If they do not, the old ones are restored first. A file that the brain extends is left as it is.
        """
        seen, kind, brain_file = self._seen, self._kind, self._brain_file
        now = _contents(path for path in seen if path in (self.path, brain_file) and not is_bundled(path))
        backups = [keep_backup(path) for path, content in now.items() if content and content != seen[path]]
        with suppress(VolitionError):
            if type(self.load()) is type(definition) and self._brain_file == brain_file:
                return backups
        self._seen, self._kind, self._brain_file = seen, kind, brain_file
        write_together(((path, seen[path]) for path in now), expected=now)
        self._seen = _contents(seen)
        return backups


def _refuse_bundled(paths: Iterable[Path]) -> None:
    for path in filter(is_bundled, paths):
        raise FileError.at(path, "this is a bundled example. Copy it with 'volition new'.")


def _is_blank(path: Path, content: bytes | None) -> bool:
    return content is not None and not decode_text(path, content).strip()


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _copy_names(example: Path) -> Iterator[Path]:
    """Yield the paths that copies of an example get, such as `house.yaml` and `house-2.yaml`."""
    first = Path.cwd() / example.name
    return (first.with_stem(f"{first.stem}-{number}") if number > 1 else first for number in count(1))


def _latest_copy(example: Path) -> Path | None:
    copies = [each for each in takewhile(_is_taken, _copy_names(example)) if each.is_file()]
    latest = max(copies, key=lambda each: each.stat().st_mtime_ns, default=None)
    return None if latest is None or is_bundled(latest) else latest


def _contents(paths: Iterable[Path]) -> _StoredContents:
    return {path: read_bytes(path) if path.is_file() else None for path in paths}
