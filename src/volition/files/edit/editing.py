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
from volition.files.read.curves_used import curves_used
from volition.files.read.keys import Part
from volition.files.read.loading import read_definition, refuse_world
from volition.files.read.reader import Spellings, peek
from volition.files.syntax.disk import PathLike, decoded, encoded_like, read_bytes, read_text
from volition.files.syntax.parsing import is_json, parse_text
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario


def _brain_file(scenario: PathLike, raw: object) -> Path | None:
    """The file that a parsed scenario names as its brain."""
    named = peek(raw, "brain")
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
    spelled = Spellings(before.needs)
    written = {spelled(name): each for name, each in (peek(peek(raw, "brain"), "inputs") or {}).items()}
    implied = {name: {"range": list(need.range)} for name, need in after.needs.items()}
    listed = [name for name, each in new_inputs.items() if name in written or implied.get(name) != each]
    if list(dict.fromkeys([*listed, *implied])) != list(new_inputs):
        listed = list(new_inputs)
    for name, each in written.items():
        if not isinstance(each, list) and peek(each, "range") is None:
            low, high = after.needs[name].range if name in after.needs else (0, 1)
            now = new_inputs.get(name, {}).get("range")
            old_inputs[name]["range"] = now if now == [low, high] else [low, high]
    for data, inputs, names in ((old, old_inputs, written), (new, new_inputs, listed)):
        rest = {key: each for key, each in data["brain"].items() if key != "inputs"}
        data["brain"] = {"inputs": {name: inputs[name] for name in names}, **rest} if names else rest
