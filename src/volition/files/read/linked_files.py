"""Follow the paths that files hold: a scenario's `brain`, and a brain's `extends`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from volition import limits
from volition.errors import Fault, FileError, KeyPath
from volition.files.read.reader import get_any_case, has_key
from volition.files.syntax.disk import PathLike
from volition.files.syntax.document import Document
from volition.files.syntax.parsing import parse_file
from volition.files.syntax.scalars import describe_value


def is_scenario(raw: object) -> bool:
    """Whether parsed data has a key that only a scenario has."""
    return has_key(raw, "needs", "brain", "items", "activities", "agents")


def linked_path(file: PathLike, named: str) -> Path:
    """Return a path that is written in `file`. It is relative to that file's folder."""
    return Path(file).parent / named.replace("\\", "/")


def brain_file_of(document: Document) -> Path | None:
    """Return the path of the brain file that a scenario names, if it names one."""
    named = get_any_case(document.data, "brain")
    return linked_path(document.file, named) if isinstance(named, str) else None


def brain_data(document: Document) -> object:
    """Return a brain file's data, or what a scenario has under `brain`."""
    return get_any_case(document.data, "brain") if is_scenario(document.data) else document.data


def base_file_of(document: Document) -> Path | None:
    """Return the path of the file that the document's brain extends, if it names one."""
    named = get_any_case(brain_data(document), "extends")
    return linked_path(document.file, named) if isinstance(named, str) and named.strip() else None


def parse_linked(document: Document, at: KeyPath, path: Path) -> Document:
    """Parse the brain file that `document` names at `at`. Raises `FileError` if there is none at `path`."""
    try:
        linked = parse_file(path)
    except FileError as error:
        raise FileError(
            fault if fault.line else _fault(document, at, f"{fault.file}: {fault.message}")
            for fault in error.faults
        ) from error
    if is_scenario(linked.data):
        raise FileError([_fault(document, at, f"{path.name!r} is a scenario. Name a brain file.")])
    return linked


def bases_of(document: Document) -> list[Document]:
    """Return the base of the document's brain, then the base of that, and so on.

    Raises `FileError` if one cannot be parsed or is no brain, if they form a circle, or if they are too many.
    """
    chain = [document]
    while has_key(raw := brain_data(last := chain[-1]), "extends"):
        at = ("brain", "extends") if is_scenario(last.data) else ("extends",)
        if (path := base_file_of(last)) is None:
            found = describe_value(get_any_case(raw, "extends"))
            raise FileError([_fault(last, at, f"must be the path of one brain file, not {found}.")])
        base = parse_linked(last, at, path)
        problem = ""
        if repeated := [i for i, each in enumerate(chain) if same_file(each.file, path)]:
            circle = " -> ".join(each.file for each in [*chain[repeated[0] :], chain[repeated[0]]])
            problem = f"these files extend each other in a circle: {circle}. Remove one 'extends'."
        elif len(chain) > limits.BASES:
            problem = f"{document.file} has more bases in a row than the limit of {limits.BASES}."
        elif not isinstance(base.data, dict):
            problem = f"{path.name!r} holds {describe_value(base.data)}. Name a brain file."
        if problem:
            raise FileError([_fault(last, at, problem)])
        chain.append(base)
    return chain[1:]


def source_files(path: Path) -> Iterator[Path]:
    """Yield `path`, the brain file that it names, and that brain's bases, each before it is read.

    It never raises. The last is the first that is missing or broken, so that a watcher sees it mended.
    """
    found: list[Path] = []
    following: Path | None = path
    with suppress(FileError, OSError):
        while following and len(found) < limits.BASES + 2:  # A scenario and its brain are not bases.
            if any(same_file(following, each) for each in found):
                return
            found.append(following)
            yield following
            if not following.is_file():  # Reading a pipe could block.
                return
            document = parse_file(following)
            following = brain_file_of(document) or base_file_of(document)


def same_file(one: PathLike, other: PathLike) -> bool:
    """Whether two paths lead to one file that exists."""
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False


def _fault(document: Document, at: KeyPath, message: str) -> Fault:
    return Fault(at, message, *document.place_of(at))
