"""Edit a file so that it holds a definition, and check the edit by loading the result."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from volition.errors import FileError, KeyPath, UsageError
from volition.examples import is_bundled
from volition.files.edit.changes import ChangeMapper
from volition.files.edit.differences import BaseBrain
from volition.files.edit.edit_tree import unchanged
from volition.files.edit.inlining import inline_brain
from volition.files.edit.matching import EntryMatcher
from volition.files.edit.plain_data import define_the_same, to_data
from volition.files.edit.splice import Splicer
from volition.files.read.curves_used import curves_used
from volition.files.read.inheritance import with_bases
from volition.files.read.keys import NEED, Part
from volition.files.read.linked_files import base_file_of, brain_file_of, is_scenario, same_file, source_files
from volition.files.read.loading import read_definition, refuse_world
from volition.files.read.read_brain import Curves
from volition.files.read.reader import NameMatcher, find_key, get_any_case
from volition.files.syntax.disk import PathLike, read_bytes
from volition.files.syntax.document import Document
from volition.files.syntax.encoding import decode_text, encode_like
from volition.files.syntax.parsing import is_json, parse_text
from volition.files.syntax.yaml_writer import file_text
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario


class _SourceFile(NamedTuple):
    path: PathLike
    content: bytes
    text: str
    document: Document


def edit_file(like: PathLike, definition: Brain | Scenario, destination: PathLike) -> bytes | None:
    """Return the bytes of `like`, edited to hold `definition`. None if it is to be written afresh.

    That is so if `destination` has another syntax and there is no base to keep, or if the base is a
    bundled example, whose path differs from one installation to the next.
    Raises `FileError` if `like` does not load, and `UsageError` if it cannot hold the definition.
    """
    refuse_world(like)
    source = _read(like)
    brain_file = brain_file_of(source.document)
    if brain_file and same_file(brain_file, destination):
        raise UsageError(f"it is the brain of {like}. Save the scenario under another name.")
    if any(same_file(each, destination) for each in list(source_files(Path(like)))[1:]):
        raise UsageError(f"{like} extends it. Save under another name.")
    brain = _read(brain_file) if brain_file and brain_file.is_file() else None
    base_file = base_file_of((brain or source).document)
    if base_file and is_bundled(base_file) and not same_file(like, destination):
        return None
    if is_json(like) != is_json(destination):
        if base_file is None:
            return None
        source = _converted(source, brain, destination)
        return _edit(source, None, definition, destination, inline=False)[0]
    if brain and same_file(like, destination):
        content, brain_content = _edit(source, brain, definition, destination, inline=False)
        if brain_content == brain.content:  # The scenario can go on naming it.
            return content
    return _edit(source, brain, definition, destination, inline=brain is not None)[0]


def edit_scenario_and_brain(file: Path, brain_file: Path, scenario: Scenario) -> dict[Path, bytes]:
    """Return the bytes of a scenario's file and of the brain file that it names, edited to hold `scenario`.

    Raises `FileError` if they do not load, or cannot hold it.
    """
    try:
        content, brain_content = _edit(_read(file), _read(brain_file), scenario, file, inline=False)
    except UsageError as error:
        raise FileError.at(file, f"cannot be written: {error}") from error
    return {file: content, brain_file: brain_content}


def _edit(
    source: _SourceFile,
    brain: _SourceFile | None,
    definition: Brain | Scenario,
    destination: PathLike,
    *,
    inline: bool,
) -> list[bytes]:
    """Return the edited bytes of a file and, unless it is to go `inline`, of the brain file that it names."""
    files = [source, brain] if brain and not inline else [source]
    paths = [destination, *(file.path for file in files[1:])]
    raw = _join(source.document, brain.document if brain else None).data
    curves = curves_used(definition, raw)
    before = read_definition(source.document, curves)
    if (kind := _kind(definition)) != _kind(before):
        raise UsageError(f"this is a {kind}, and {source.path} holds a {_kind(before)}. Leave 'like' out.")
    base = BaseBrain.of((brain or source).document, paths[-1])
    if base:
        definition = base.ordered(definition)
    if define_the_same(before, definition) and not inline and not (base and base.has_moved):
        return [file.content for file in files]
    if brain and inline and is_json(brain.path) == is_json(source.path):
        text = inline_brain(source.text, find_key(raw, "brain"), brain.text, is_json(source.path))
        files = [source._replace(text=text)]
    splicers = [Splicer(file.text, is_json(file.path)) for file in files]
    mapper, old, new = _compare(raw, before, definition, curves)

    def attempt(rewrite: Collection[KeyPath]) -> list[str] | None:
        """Return the edited texts, or None if they do not load as `definition`."""
        edit = replace(mapper, rewrite=rewrite).edit
        if brain and not inline:
            named = {"brain": get_any_case(source.document.data, "brain")}
            edits = [
                edit(source.document.data, old | named, new | named, Part(kind)),
                edit(get_any_case(raw, "brain"), old["brain"], new["brain"], Part("brain"), ("brain",)),
            ]
        else:
            edits = [edit(raw, old, new, Part(kind))]
        if base:
            edits[-1] = base.differences(edits[-1])
        texts = [splicer.apply(each) for splicer, each in zip(splicers, edits, strict=True)]
        try:
            documents = [parse_text(path, text) for path, text in zip(paths, texts, strict=True)]
            return texts if define_the_same(read_definition(_join(*documents), curves), definition) else None
        except FileError:
            return None

    texts = attempt([]) or attempt(_least_rewritten(attempt, [((), new)], []))
    if not texts:
        raise UsageError(
            "no file would load as this definition. Save it without 'like' and load that to see why."
        )
    try:
        return [encode_like(text, file.content) for file, text in zip(files, texts, strict=True)]
    except UnicodeEncodeError as error:
        raise UsageError("a name in it is not valid Unicode.") from error


def _least_rewritten(
    works: Callable[[list[KeyPath]], object], parts: list[tuple[KeyPath, Any]], others: list[KeyPath]
) -> list[KeyPath]:
    """Bisect for the smallest paths within `parts` to write afresh. `others` are written afresh too."""
    if works(others):
        return []
    if len(parts) > 1:
        first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        needed = _least_rewritten(works, first, others + [path for path, _ in second])
        return needed + _least_rewritten(works, second, others + needed)
    [(path, data)] = parts
    if isinstance(data, dict | list):
        entries = data.items() if isinstance(data, dict) else enumerate(data)
        children = [((*path, key), each) for key, each in entries]
        if works(others + [child for child, _ in children]):
            return _least_rewritten(works, children, others)
    return [path]


def _compare(
    raw: Any, before: Brain | Scenario, after: Brain | Scenario, curves: Curves
) -> tuple[ChangeMapper, dict[str, Any], dict[str, Any]]:
    """Return a mapper, and both definitions as plain data with the inputs that the file spells out."""
    matcher = EntryMatcher(old := to_data(before), new := to_data(after))
    if not (isinstance(before, Scenario) and isinstance(after, Scenario)):
        return ChangeMapper(curves, matcher, {}), old, new
    written = set(map(NameMatcher(before.needs), get_any_case(get_any_case(raw, "brain"), "inputs") or ()))
    old = to_data(before, written)
    new = to_data(after, [name for name in after.needs if matcher.old_names.get(name, name) in written])
    need_ranges = {name: need.get("range", NEED["range"].default) for name, need in new["needs"].items()}
    return ChangeMapper(curves, matcher, need_ranges), old, new


def _read(path: PathLike) -> _SourceFile:
    content = read_bytes(path)
    text = decode_text(path, content)
    return _SourceFile(path, content, text, parse_text(path, text))


def _converted(source: _SourceFile, brain: _SourceFile | None, destination: PathLike) -> _SourceFile:
    """Return a file that extends a base as it would be at `destination`, in that syntax, with its brain."""
    base = BaseBrain.of((brain or source).document, destination)
    assert base is not None
    data = unchanged(source.document.data).value
    own = unchanged(base.own).value | {find_key(base.own, "extends"): base.path}
    text = file_text(destination, data | {find_key(data, "brain"): own} if is_scenario(data) else own)
    return _SourceFile(destination, text.encode(), text, parse_text(destination, text))


def _join(document: Document, brain: Document | None = None) -> Document:
    """Return a document with all that it inherits, and with its brain file's data in place of the path."""
    if brain is None:
        return with_bases(document)
    brain = with_bases(brain)
    data = {**document.data, find_key(document.data, "brain"): brain.data}
    return Document(document.file, data, brain.faults)


def _kind(definition: Brain | Scenario) -> str:
    return "brain" if isinstance(definition, Brain) else "scenario"
