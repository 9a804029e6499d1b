"""Save a definition as an edit of the file that it came from, and prove the edit by reading it back."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from volition.errors import FileError, KeyPath, UsageError
from volition.faults import fold
from volition.files.edit.changes import Changes
from volition.files.edit.inlining import inlined
from volition.files.edit.plain_data import to_data
from volition.files.edit.splice import splice
from volition.files.edit.text_positions import json_layout, yaml_layout
from volition.files.edit.wanted import Edited, Fresh, WantedEntry, edited
from volition.files.read.curves_used import curves_used
from volition.files.read.keys import Part
from volition.files.read.loading import read_definition, refuse_world
from volition.files.read.reader import NameMatcher, get_any_case
from volition.files.syntax.disk import PathLike, decoded, encoded_like, read_bytes, read_text
from volition.files.syntax.document import Document
from volition.files.syntax.parsing import is_json, parse_text
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario


def _brain_file(scenario: PathLike, raw: object) -> Path | None:
    """The file that a parsed scenario names as its brain."""
    named = get_any_case(raw, "brain")
    return Path(scenario).parent / named.replace("\\", "/") if isinstance(named, str) else None


def edit_of(like: PathLike, definition: Brain | Scenario, path: PathLike) -> bytes | None:
    """The bytes of `like`, changed to hold the definition. None when `path` is in the other syntax."""
    refuse_world(like)
    original = read_bytes(like)
    text = decoded(like, original)
    document = parse_text(like, text)
    raw, apart = document.data, _brain_file(like, document.data)
    if apart and _same_file(apart, path):
        raise UsageError(f"it is the brain of {like}. Save the scenario under another name.")
    if is_json(like) != is_json(path):
        return None
    if apart and apart.is_file():
        brain_text = read_text(apart)
        brain = parse_text(apart, brain_text).data
        raw = {key: brain if fold(key) == "brain" else each for key, each in raw.items()}
    curves = curves_used(definition, raw)
    before = read_definition(document, curves)
    if isinstance(before, Brain) != isinstance(definition, Brain):
        kinds = ("brain", "scenario") if isinstance(before, Brain) else ("scenario", "brain")
        raise UsageError("this is a {1}, and {2} holds a {0}. Leave 'like' out.".format(*kinds, like))
    old, new = to_data(before), to_data(definition)
    if isinstance(before, Scenario) and isinstance(definition, Scenario):
        _match_inputs(raw, before, old, definition, new)
        if (
            apart
            and _same_file(like, path)
            and before.brain == definition.brain
            and _ranges_stay(before, definition)
        ):
            raw, apart, old["brain"] = document.data, None, new["brain"]
    if before == definition and not apart:
        return original
    if apart and is_json(apart) == is_json(like):
        text = inlined(text, brain_text, is_json(like))
    root = (json_layout if is_json(like) else yaml_layout)(text)
    part = Part("brain" if isinstance(definition, Brain) else "scenario")

    def attempt(rewrite: set[KeyPath]) -> str | None:
        wanted = Changes(curves, rewrite, merges="<<" in text).of(raw, old, new, part)
        result = splice(text, root, wanted, is_json(like))
        try:
            return result if read_definition(parse_text(like, result), curves) == definition else None
        except FileError:
            return None

    result = attempt(set()) or _least_rewritten(attempt, new)
    if result is None:
        raise UsageError(
            "no file would load as this definition. Save it without 'like' and load that to see why."
        )
    try:
        return encoded_like(result, original)
    except UnicodeEncodeError as error:
        raise UsageError("a name in it is not valid Unicode.") from error


def _least_rewritten(attempt: Callable[[set[KeyPath]], str | None], new: Any) -> str | None:
    """Start from rewriting everything, and spare as many parts as can be spared."""
    rewrite: set[KeyPath] = {()}
    best = attempt(rewrite)

    def works(trial: set[KeyPath]) -> bool:
        nonlocal rewrite, best
        if result := attempt(trial):
            rewrite, best = trial, result
        return bool(result)

    def spare(parts: list[tuple[KeyPath, Any]]) -> None:
        rest = rewrite - {path for path, _ in parts}
        if works(rest):
            return
        if len(parts) > 1:
            spare(parts[: len(parts) // 2])
            spare(parts[len(parts) // 2 :])
            return
        path, data = parts[0]
        entries = (
            data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
        )
        inside = [((*path, key), each) for key, each in entries]
        if inside and works(rest | {path for path, _ in inside}):
            spare(inside)

    if best:
        spare([((), new)])
    return best


def _same_file(one: PathLike, other: PathLike) -> bool:
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False


def _ranges_stay(before: Scenario, after: Scenario) -> bool:
    """Whether the needs give a brain the same inputs."""
    old, new = ([(name, need.range) for name, need in each.needs.items()] for each in (before, after))
    return old == new


def _match_inputs(raw: Any, before: Scenario, old: Any, after: Scenario, new: Any) -> None:
    """Needs supply inputs. Make `old` list those that the file writes, and `new` those that it must."""
    old_inputs, new_inputs = (to_data(each.brain).get("inputs", {}) for each in (before, after))
    spelled = NameMatcher(before.needs)
    written = {
        spelled(name): each
        for name, each in (get_any_case(get_any_case(raw, "brain"), "inputs") or {}).items()
    }
    implied = {name: {"range": list(need.range)} for name, need in after.needs.items()}
    listed = [name for name, each in new_inputs.items() if name in written or implied.get(name) != each]
    if list(dict.fromkeys([*listed, *implied])) != list(new_inputs):
        listed = list(new_inputs)
    for name, each in written.items():
        if not isinstance(each, list) and get_any_case(each, "range") is None:
            low, high = after.needs[name].range if name in after.needs else (0, 1)
            now = new_inputs.get(name, {}).get("range")
            old_inputs[name]["range"] = now if now == [low, high] else [low, high]
    for data, inputs, names in ((old, old_inputs, written), (new, new_inputs, listed)):
        rest = {key: each for key, each in data["brain"].items() if key != "inputs"}
        data["brain"] = {"inputs": {name: inputs[name] for name in names}, **rest} if names else rest


def edit_scenario_and_brain(file: Path, brain_file: Path, scenario: Scenario) -> dict[Path, bytes]:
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
