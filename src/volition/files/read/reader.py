"""Read a `Document` section by section, carrying on past each fault so that all are reported."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from volition.errors import DefinitionError, Fault, FileError, KeyPath
from volition.faults import MOST_FAULTS, fold, nearest, suggest
from volition.files.read.keys import FORMAT_VERSION, Part, Section, field_name
from volition.files.syntax.document import Document
from volition.files.syntax.scalars import check_mapping

V = TypeVar("V")

_ADAPTERS: dict[int, TypeAdapter[Any]] = {}


def type_adapter(kind: Any) -> TypeAdapter[Any]:
    """Return the validator of one of the types in `scalars`. It is cached by id, since they hash slowly."""
    if id(kind) not in _ADAPTERS:
        _ADAPTERS[id(kind)] = TypeAdapter(kind)
    return _ADAPTERS[id(kind)]


class NameMatcher:
    """Maps a name to the only declared name that differs from it in letter case, or else to itself."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._folded: dict[str, list[str]] = {}
        for name in self._names:
            self._folded.setdefault(fold(name), []).append(name)

    def __call__(self, name: V) -> V | str:
        if not isinstance(name, str) or name in self._names:
            return name
        matches = self._folded.get(fold(name), [])
        return matches[0] if len(matches) == 1 else name


def get_any_case(raw: object, key: str) -> Any:
    """Return the value of `key` in any letter case. None if it is missing, or `raw` is no mapping."""
    return raw.get(find_key(raw, key)) if isinstance(raw, dict) else None


def find_key(mapping: Mapping[str, Any], key: str) -> str:
    """Return `key`, which is in lower case, as the mapping spells it. A missing key is returned as it is."""
    return next((each for each in mapping if fold(each) == key), key)


def as_list(raw: object) -> list[Any]:
    """Return a list as it is, None as an empty list, and a lone entry as a list of one."""
    if raw is None:
        return []
    return raw if isinstance(raw, list) else [raw]


def has_key(raw: object, *keys: str) -> bool:
    """Whether `raw` is a mapping that has one of the keys, in any letter case."""
    return isinstance(raw, dict) and any(fold(each) in keys for each in raw)


class Reader:
    """Reads one document. Readers of documents that load together share `faults`."""

    def __init__(self, document: Document, faults: list[Fault] | None = None) -> None:
        self.document = document
        self.faults = [] if faults is None else faults
        self.faults += document.faults

    def fault(self, path: KeyPath, message: str) -> None:
        """Record a fault with the line of `path`. Raises `FileError` once there are `MOST_FAULTS`."""
        file, line = self.document.place_of(path)
        if file != self.document.file:  # The cause may be in either.
            message += f" ({self.document.file} inherits this.)"
        self.faults.append(Fault(path, message, file, line))
        if len(self.faults) >= MOST_FAULTS:
            self.raise_any()

    def raise_any(self) -> None:
        """Raise a `FileError` with the recorded faults in file order, if there are any."""
        faults = sorted(dict.fromkeys(self.faults), key=lambda fault: (fault.file or "", fault.line or 0))
        if len(self.faults) >= MOST_FAULTS:
            faults[MOST_FAULTS:] = [
                Fault((), "there may be more faults. Mend these first.", self.document.file)
            ]
        if faults:
            raise FileError(faults)

    def mapping(self, path: KeyPath, raw: object) -> dict[str, Any]:
        """Return `raw` as a mapping. If it is not one, record a fault and return an empty one."""
        try:
            return check_mapping(raw)
        except ValueError as error:
            self.fault(path, str(error))
            return {}

    def named(self, path: KeyPath, raw: object) -> Iterator[tuple[str, KeyPath, Any]]:
        """Yield the name, the path and the value of each entry of a mapping."""
        return ((name, (*path, name), value) for name, value in self.mapping(path, raw).items())

    def listed(self, path: KeyPath, raw: object) -> list[tuple[KeyPath, Any]]:
        """Return the path and the value of each entry of a list. A lone entry is a list of one."""
        return [((*path, i), entry) for i, entry in enumerate(as_list(raw))]

    def section(
        self,
        path: KeyPath,
        raw: object,
        keys: Section,
        stray_key_hint: Callable[[str], str | None] | None = None,
    ) -> dict[str, Any]:
        """Return a section's valid keys with their converted values, and record faults for the others.

        `stray_key_hint` may return a sentence on where an unknown key belongs.
        """
        found: dict[str, Any] = {}
        entries = self.mapping(path, raw)
        known = {fold(key): key for key in keys}
        seen = {known[fold(each)] for each in entries if fold(each) in known}
        for written, value in entries.items():
            key = known.get(fold(written))
            if key is None:
                hint = stray_key_hint(fold(written)) if stray_key_hint else None
                offered = [each for each in keys if not each.startswith("$")]
                self.fault((*path, written), f"this key is unknown here.{hint or suggest(written, offered)}")
                key = None if hint else nearest(written, offered)
                if key is None or key in seen:
                    continue
                seen.add(key)  # Read on as if it were corrected, so that one typo is one fault.
                found |= self._value((*path, written), key, keys, value, quiet=True)
            elif key in found:
                self.fault((*path, written), "this key is here twice, in different letter case. Remove one.")
            else:
                found |= self._value((*path, written), key, keys, value)
        if raw is None or isinstance(raw, dict):
            for key, declared in keys.items():
                if declared.required and key not in seen:
                    self.fault(path, f"the key {key!r} is missing. {declared.help}")
        if "volition" in found:
            self._check_version((*path, "volition"), found.pop("volition"))
        found.pop("$schema", None)
        return found

    def _value(
        self, path: KeyPath, key: str, keys: Section, value: object, quiet: bool = False
    ) -> dict[str, Any]:
        declared = keys[key]
        if isinstance(declared.type, Part):
            return {key: value}
        if value is None and declared.nullable:
            return {}
        try:
            return {key: type_adapter(declared.type).validate_python(value)}
        except ValidationError as error:
            if not quiet:
                for each in error.errors():
                    self.fault((*path, *each["loc"]), each["msg"].removeprefix("Value error, "))
            return {}

    def _check_version(self, path: KeyPath, version: float) -> None:
        if version > FORMAT_VERSION:
            reads = f"this Volition reads up to version {FORMAT_VERSION}"
            self.fault(path, f"the file is in format version {version:g}, and {reads}. Upgrade Volition.")
        elif version < 1 or not version.is_integer():
            self.fault(path, f"there is no format version {version:g}. Write 'volition: {FORMAT_VERSION}'.")

    def match_keys(self, path: KeyPath, entries: Mapping[str, V], matcher: NameMatcher) -> dict[str, V]:
        """Return `entries` with each key replaced by the declared name that it matches."""
        found: dict[str, V] = {}
        for written, value in entries.items():
            if (name := matcher(written)) in found:
                self.fault((*path, written), f"{name!r} is here twice, in different letter case. Remove one.")
            found[name] = value
        return found

    def build(
        self, path: KeyPath, make: Callable[..., V], fields: Mapping[str, Any], required: Collection[str] = ()
    ) -> V | None:
        """Return `make(**fields)`. Fields that it refuses are recorded as faults, and left out of a retry.

        Returns None if it still fails, or a `required` field is missing.
        """
        fields = {field_name(key): value for key, value in fields.items()}
        while all(key in fields for key in required):
            try:
                return make(**fields)
            except DefinitionError as error:
                for fault in error.faults:
                    self.fault((*path, *fault.path), fault.message)
                refused = {field_name(str(fault.path[0])) for fault in error.faults if fault.path}
                if not refused & fields.keys():
                    break
                fields = {key: value for key, value in fields.items() if key not in refused}
        return None
