"""One design fault, and the small pieces of wording that every check shares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from volition.check.cases import Case
from volition.decide.candidate import Candidate
from volition.errors import KeyPath
from volition.printable import printable

_MOST_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What is wrong, where, and what to do about it.

    It is `proved` when it follows from the formulas or the structure, and not when it was only seen.
    """

    code: str
    where: str
    message: str
    fix: str
    proved: bool
    evidence: tuple[str, ...] = ()
    """Lines that back the message, such as the decisions before a death."""
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The facts of the message, as JSON data."""
    follows: Finding | None = None
    """The finding that this is only a consequence of."""
    file: str | None = None
    line: int | None = None
    is_note: bool = False
    """Whether it only tells what the check could not settle, which need not be a fault."""
    _path: KeyPath = field(default=(), repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the finding as plain JSON data."""
        keys = ("code", "where", "message", "proved", "fix", "file", "line")
        cause = self.follows and {"code": self.follows.code, "where": self.follows.where}
        extra = {"follows": cause, "evidence": list(self.evidence), "details": dict(self.details)}
        return {key: getattr(self, key) for key in keys} | extra

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file and self._path else ""
        basis = "unknown" if self.is_note else "proved" if self.proved else "observed"
        title = f"{place}{self.where}: {self.code} ({basis})"
        body = [self.message, *(f"  {line}" for line in self.evidence), f"Fix: {self.fix}"]
        return "\n  ".join(map(printable, [title, *body]))


def path_of(finding: Finding) -> KeyPath:
    """Return the keys of the nearest thing to the fault that a file may hold. It may be empty."""
    return finding._path


def finding_at(path: KeyPath, code: str, message: str, fix: str, **fields: Any) -> Finding:
    """Return a finding whose `where`, unless given, is the start of `path`.

    If it `follows` from another, its fix is to fix that one.
    """
    fields.setdefault("where", ".".join(map(str, path[:2])))
    if cause := fields.get("follows"):
        fix = f"Fix the {cause.code} at {cause.where} first."
    return Finding(code=code, message=message, fix=fix, _path=path, **fields)


def example_location(where: str, step: int | None) -> tuple[KeyPath, str | None, int | None]:
    """Return an example's or a step's keys in the definition, or else the file and line that it came from."""
    if match := re.fullmatch(r"(.+):(\d+)", where):
        return (), match[1], int(match[2])
    if match := re.fullmatch(r"(.*goals\.examples)\[(\d+)\]", where):
        in_steps = () if step is None else ("steps", step - 1)
        return (*match[1].split("."), int(match[2]), *in_steps), None, None
    return (), None, None


def finding_at_example(case: Case, code: str, message: str, fix: str, **fields: Any) -> Finding:
    """Return a finding about an example, which is at a line of a file of its own, or in the definition."""
    path, file, line = example_location(case.where, case.step)
    named = message if case.name is None else f"{case.name!r}: {message}"
    return finding_at(path, code, named, fix, where=case.where, file=file, line=line, **fields)


def join_words(words: Iterable[str], joiner: str = "and") -> str:
    """Return "a, b and c". A long list is cut short."""
    words = list(words)
    if len(words) > _MOST_NAMED + 1:
        words = [*words[:_MOST_NAMED], f"{len(words) - _MOST_NAMED} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def join_names(names: Iterable[str], joiner: str = "and") -> str:
    return join_words(map(repr, names), joiner)


def format_rough(number: float) -> str:
    """Return three digits, or all those before the point: 1523, never 1.52e+03."""
    return f"{number:.0f}" if 100 <= abs(number) < 1e15 else f"{number:.3g}"


def format_pair(ends: tuple[float, float]) -> str:
    return f"[{ends[0]:.12g}, {ends[1]:.12g}]"


def label_with_score(candidate: Candidate) -> str:
    return candidate.label if candidate.score is None else f"{candidate.label} ({candidate.score:.3f})"
