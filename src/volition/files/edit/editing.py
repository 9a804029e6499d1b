"""Edit a file so that it holds a definition, and check the edit by loading the result."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from volition.errors import FileError, KeyPath, UsageError
from volition.files.edit.changes import ChangeMapper
from volition.files.edit.edit_tree import EditedEntry, Replacement, as_collection
from volition.files.edit.inlining import inline_brain
from volition.files.edit.plain_data import to_data
from volition.files.edit.splice import Splicer
from volition.files.read.curves_used import curves_used
from volition.files.read.keys import Part
from volition.files.read.loading import read_definition, refuse_world
from volition.files.read.read_brain import Curves
from volition.files.read.read_scenario import brain_path
from volition.files.read.reader import NameMatcher, find_key, get_any_case
from volition.files.syntax.disk import PathLike, read_bytes, read_text
from volition.files.syntax.document import Document
from volition.files.syntax.encoding import decode_text, encode_like
from volition.files.syntax.parsing import is_json, parse_text
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario

_FileTexts = dict[PathLike, str]
"""The text of one file, or of a scenario and then of the brain file that it names."""


def edit_file(like: PathLike, definition: Brain | Scenario, destination: PathLike) -> bytes | None:
    """Return the bytes of `like`, edited to hold `definition`, or None if `destination` has another syntax.

    Raises `FileError` if `like` does not load, and `UsageError` if it cannot hold the definition.
    """
    refuse_world(like)
    original = read_bytes(like)
    text = decode_text(like, original)
    document = parse_text(like, text)
    raw = document.data
    brain_name = get_any_case(raw, "brain")
    brain_file = brain_path(document.file, brain_name) if isinstance(brain_name, str) else None
    if brain_file and _same_file(brain_file, destination):
        raise UsageError(f"it is the brain of {like}. Save the scenario under another name.")
    if is_json(like) != is_json(destination):
        return None
    if brain_file and brain_file.is_file():
        brain_text = read_text(brain_file)
        raw = {**raw, find_key(raw, "brain"): parse_text(brain_file, brain_text).data}
    curves = curves_used(definition, raw)
    before = read_definition(document, curves)
    if isinstance(before, Brain) != isinstance(definition, Brain):
        raise UsageError(
            f"this is a {_kind(definition)}, and {like} holds a {_kind(before)}. Leave 'like' out."
        )
    old, new = _data_to_compare(raw, before, definition)
    if brain_file and _same_file(like, destination) and _brain_is_unchanged(before, definition):
        brain_file = None  # The scenario goes on naming it.
        raw = document.data
        old["brain"] = new["brain"]
    if before == definition and not brain_file:
        return original
    if brain_file and is_json(brain_file) == is_json(like):
        text = inline_brain(text, brain_text, is_json(like))
    edited = _edit_texts({like: text}, raw, old, new, definition, curves)
    if edited is None:
        raise UsageError(
            "no file would load as this definition. Save it without 'like' and load that to see why."
        )
    try:
        return encode_like(edited[like], original)
    except UnicodeEncodeError as error:
        raise UsageError("a name in it is not valid Unicode.") from error


def edit_scenario_and_brain(file: Path, brain_file: Path, scenario: Scenario) -> dict[Path, bytes]:
    """Return the bytes of a scenario's file and of the brain file that it names, edited to hold `scenario`.

    Raises `FileError` if they do not load, or cannot hold it.
    """
    originals = {path: read_bytes(path) for path in (file, brain_file)}
    texts: _FileTexts = {path: decode_text(path, data) for path, data in originals.items()}
    document = _parse_together(texts)
    curves = curves_used(scenario, document.data)
    before = read_definition(document, curves)
    if before == scenario:
        return originals
    old, new = _data_to_compare(document.data, before, scenario)
    edited = _edit_texts(texts, document.data, old, new, scenario, curves)
    if edited is None:
        raise FileError.at(file, "cannot be written: no file would load as this scenario.")
    return {path: encode_like(edited[path], original) for path, original in originals.items()}


def _edit_texts(
    texts: _FileTexts, raw: Any, old: Any, new: Any, definition: Brain | Scenario, curves: Curves
) -> _FileTexts | None:
    """Return the least changed texts that load as `definition`, or None if none do."""
    splicers = {path: Splicer(text, is_json(path)) for path, text in texts.items()}
    has_merges = any("<<" in text for text in texts.values())

    def attempt(rewrite: set[KeyPath]) -> _FileTexts | None:
        mapper = ChangeMapper(curves, rewrite, has_merges=has_merges)
        edits = [mapper.edit(raw, old, new, Part(_kind(definition)))]
        if len(texts) == 2:
            edits = _split_off_brain(edits[0], texts)
        result = {path: splicers[path].apply(edit) for path, edit in zip(texts, edits, strict=True)}
        try:
            return result if read_definition(_parse_together(result), curves) == definition else None
        except FileError:
            return None

    return attempt(set()) or _least_rewritten(attempt, new)


def _least_rewritten(attempt: Callable[[set[KeyPath]], _FileTexts | None], new: Any) -> _FileTexts | None:
    """Bisect for the smallest parts of `new` that must be written afresh for `attempt` to succeed."""
    rewrite: set[KeyPath] = {()}
    best = attempt(rewrite)

    def works(trial: set[KeyPath]) -> bool:
        nonlocal rewrite, best
        if result := attempt(trial):
            rewrite, best = trial, result
        return bool(result)

    def narrow(parts: list[tuple[KeyPath, Any]]) -> None:
        rest = rewrite - {path for path, _ in parts}
        if works(rest):
            return
        if len(parts) > 1:
            narrow(parts[: len(parts) // 2])
            narrow(parts[len(parts) // 2 :])
            return
        path, data = parts[0]
        if isinstance(data, (dict, list)) and data:
            entries = data.items() if isinstance(data, dict) else enumerate(data)
            children = [((*path, key), each) for key, each in entries]
            if works(rest | {path for path, _ in children}):
                narrow(children)

    if best:
        narrow([((), new)])
    return best


def _parse_together(texts: _FileTexts) -> Document:
    """Parse the texts as one document, with a brain file's data in place of its path."""
    document, *brains = (parse_text(path, text) for path, text in texts.items())
    if not brains:
        return document
    return Document(document.file, {**document.data, find_key(document.data, "brain"): brains[0].data})


def _split_off_brain(edit: Any, texts: _FileTexts) -> list[Any]:
    """Return the edit tree of a scenario's file, which goes on naming its brain, and that of the brain's."""
    raw = parse_text(*next(iter(texts.items()))).data
    key = find_key(raw, "brain")
    scenario = as_collection(edit)
    if scenario is None:
        rest = {name: each for name, each in edit.value.items() if name != "brain"}
        return [Replacement({**rest, key: raw[key]}), Replacement(edit.value["brain"])]
    index = [entry.origin for entry in scenario.entries].index(key)
    brain = scenario.entries[index].value
    scenario.entries[index] = EditedEntry(key, key, raw[key])
    return [scenario, brain]


def _kind(definition: Brain | Scenario) -> str:
    return "brain" if isinstance(definition, Brain) else "scenario"


def _same_file(one: PathLike, other: PathLike) -> bool:
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False


def _brain_is_unchanged(before: Brain | Scenario, after: Brain | Scenario) -> bool:
    """Whether two scenarios have equal brains, and needs that give those brains the same inputs."""
    assert isinstance(before, Scenario) and isinstance(after, Scenario)
    old, new = ([(name, need.range) for name, need in each.needs.items()] for each in (before, after))
    return before.brain == after.brain and old == new


def _data_to_compare(raw: Any, before: Brain | Scenario, after: Brain | Scenario) -> tuple[Any, Any]:
    """Return both definitions as plain data.

    A scenario's needs imply inputs. So the old data lists the inputs that the file has, and the new data
    those that it must have.
    """
    old, new = to_data(before), to_data(after)
    if not (isinstance(before, Scenario) and isinstance(after, Scenario)):
        return old, new
    old_inputs, new_inputs = (to_data(each.brain).get("inputs", {}) for each in (before, after))
    match_need = NameMatcher(before.needs)
    raw_inputs = get_any_case(get_any_case(raw, "brain"), "inputs") or {}
    written = {match_need(name): each for name, each in raw_inputs.items()}
    implied = {name: {"range": list(need.range)} for name, need in after.needs.items()}
    listed = [name for name, each in new_inputs.items() if name in written or implied.get(name) != each]
    if list(dict.fromkeys([*listed, *implied])) != list(new_inputs):
        listed = list(new_inputs)  # Only the full list gives them their order.
    for name, each in written.items():
        if not isinstance(each, list) and get_any_case(each, "range") is None:
            # An input that is written without a range follows its need's new one.
            low, high = after.needs[name].range if name in after.needs else (0, 1)
            new_range = new_inputs.get(name, {}).get("range")
            old_inputs[name]["range"] = new_range if new_range == [low, high] else [low, high]
    for data, inputs, names in ((old, old_inputs, written), (new, new_inputs, listed)):
        rest = {key: each for key, each in data["brain"].items() if key != "inputs"}
        data["brain"] = {"inputs": {name: inputs[name] for name in names}, **rest} if names else rest
    return old, new
