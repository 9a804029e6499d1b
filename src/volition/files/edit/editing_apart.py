"""Save a scenario whose brain is given by path as an edit of both files, each in its place."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from volition.errors import FileError, KeyPath
from volition.faults import fold
from volition.files.edit.changes import Changes
from volition.files.edit.editing import _least_rewritten, _match_inputs
from volition.files.edit.plain_data import to_data
from volition.files.edit.splice import splice
from volition.files.edit.text_positions import json_layout, yaml_layout
from volition.files.edit.wanted import Edited, Fresh, WantedEntry, edited
from volition.files.read.curves_used import curves_used
from volition.files.read.keys import Part
from volition.files.read.loading import read_definition
from volition.files.syntax.disk import decoded, encoded_like, read_bytes
from volition.files.syntax.document import Document
from volition.files.syntax.parsing import is_json, parse_text
from volition.world.definition.scenario import Scenario


def edits_of(file: Path, brain_file: Path, scenario: Scenario) -> dict[Path, bytes]:
    """The bytes of both files, changed to hold the scenario."""
    originals = {path: read_bytes(path) for path in (file, brain_file)}
    texts = {path: decoded(path, data) for path, data in originals.items()}
    own = parse_text(file, texts[file]).data
    key = next(each for each in own if fold(each) == "brain")

    def joined(texts: dict[Path, str]) -> Document:
        outer, brain = (parse_text(path, text).data for path, text in texts.items())
        return Document(str(file), {**outer, key: brain})

    document = joined(texts)
    curves = curves_used(scenario, document.data)
    before = read_definition(document, curves)
    assert isinstance(before, Scenario)
    if before == scenario:
        return originals
    old, new = to_data(before), to_data(scenario)
    _match_inputs(document.data, before, old, scenario, new)
    results: dict[str, dict[Path, str]] = {}

    def attempt(rewrite: set[KeyPath]) -> str | None:
        changes = Changes(curves, rewrite, merges="<<" in "".join(texts.values()))
        wanted = _parted(changes.of(document.data, old, new, Part("scenario")), key, own[key])
        result = {
            path: splice(text, (json_layout if is_json(path) else yaml_layout)(text), each, is_json(path))
            for (path, text), each in zip(texts.items(), wanted, strict=True)
        }
        try:
            if read_definition(joined(result), curves) != scenario:
                return None
        except FileError:
            return None
        results[both := "\0".join(result.values())] = result
        return both

    if (best := attempt(set()) or _least_rewritten(attempt, new)) is None:
        raise FileError.at(file, "cannot be written: no file would load as this scenario.")
    return {path: encoded_like(text, originals[path]) for path, text in results[best].items()}


def _parted(wanted: Any, key: str, named: str) -> tuple[Any, Any]:
    """What is wanted of the scenario's file, which goes on naming its brain, and of the brain's."""
    if isinstance(wanted, Fresh):
        rest = {name: each for name, each in wanted.value.items() if name != "brain"}
        return Fresh({**rest, key: named}), Fresh(wanted.value["brain"])
    whole = edited(wanted)
    brain = next(slot.value for slot in whole.slots if slot.origin == key)
    slots = [WantedEntry(key, key, named) if slot.origin == key else slot for slot in whole.slots]
    return Edited(False, slots, whole.defaults), brain
