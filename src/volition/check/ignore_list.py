"""The findings to leave out, each named as `CODE` or `CODE:WHERE`: by the caller, or in the definition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from volition.check.cases import Case
from volition.check.finding import Finding, finding_at
from volition.errors import Fault, KeyPath, UsageError
from volition.faults import Faults, fold, suggest, unknown
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario, brain_of

_SECTIONS_BY_CODE = {
    "never-wins": ("actions", "items", "chains"),
    "flat-curve": ("actions", "needs"),
    "unused-input": ("inputs",),
    "unused-consideration": ("considerations",),
    "unknown-team-name": ("actions",),
    "dithering": ("actions",),
    "unmet-need": ("needs",),
    "unreachable-item": ("items",),
    "unusable-item": ("items",),
    "hidden-cost": ("items", "chains", "socials"),
    "dies": ("agents",),
    "failed-example": ("examples",),
    "vacuous-example": ("examples",),
}
"""The codes that can be ignored, each with the kinds of place at which it is reported."""


class _IgnoreEntry(NamedTuple):
    code: str
    where: str | None
    """None for everywhere."""


class IgnoreList:
    """The caller's entries and the definition's own.

    A bad entry of the caller's raises `UsageError`. One of the definition's is in `bad_entries`.
    """

    def __init__(
        self, definition: Brain | Scenario, given: str | Iterable[str], cases: Sequence[Case]
    ) -> None:
        self._places = _places_by_section(definition, cases)
        self._entries: set[_IgnoreEntry] = set()
        self.bad_entries: list[Finding] = []
        faults = Faults()
        texts = faults.texts("ignore", given)
        if faults.found:
            raise UsageError(f"ignore takes text such as 'never-wins:actions.taunt', not {given!r}.")
        for text in texts:
            if problem := self._add(_parse(text)):
                raise UsageError(f"cannot ignore {text!r}: {problem}")
        for path, text, entry in _written_entries(definition):
            if problem := self._add(entry):
                message, fix = f"{text!r} ignores nothing: {problem}", "Correct it, or remove it."
                where = Fault(path, "").where
                self.bad_entries.append(
                    finding_at(path, "bad-ignore", message, fix, where=where, proved=True)
                )

    def covers(self, code: str, where: str) -> bool:
        """Whether a finding of this code at this place is to be left out."""
        return not self._entries.isdisjoint([(code, None), (code, where)])

    def _add(self, entry: _IgnoreEntry) -> str | None:
        """Add an entry, or return what is wrong with it."""
        code, where = entry
        if code not in _SECTIONS_BY_CODE:
            return unknown("code", code, _SECTIONS_BY_CODE)
        places = [place for section in _SECTIONS_BY_CODE[code] for place in self._places.get(section, ())]
        if where is not None and where not in places:
            same = [each for each in places if fold(each) == fold(where)]
            if len(same) != 1:
                return f"there is no place {where!r} for {code}.{_suggest_place(where, places)}"
            where = same[0]
        self._entries.add(_IgnoreEntry(code, where))
        return None


def _parse(text: str) -> _IgnoreEntry:
    code, colon, where = text.partition(":")
    return _IgnoreEntry(fold(code.strip()), where.strip() if colon else None)


def _written_entries(definition: Brain | Scenario) -> Iterator[tuple[KeyPath, str, _IgnoreEntry]]:
    """Yield the path, the text and the meaning of each entry of the definition, and of a scenario's brain."""
    for i, text in enumerate(definition.ignore):
        yield ("ignore", i), text, _parse(text)
    for i, text in enumerate(definition.brain.ignore if isinstance(definition, Scenario) else ()):
        code, where = _parse(text)
        if where is not None and where.startswith("goals."):  # It means the brain's own goals.
            where = f"brain.{where}"
        yield ("brain", "ignore", i), text, _IgnoreEntry(code, where)


def _places_by_section(definition: Brain | Scenario, cases: Sequence[Case]) -> dict[str, list[str]]:
    brain = brain_of(definition)
    tables: dict[str, Mapping[str, object]] = {
        key: getattr(brain, key) for key in ("actions", "inputs", "considerations")
    }
    if isinstance(definition, Scenario):
        tables |= {key: getattr(definition, key) for key in ("needs", "items", "chains", "socials", "agents")}
    places = {key: [f"{key}.{name}" for name in table] for key, table in tables.items()}
    return places | {"examples": list(dict.fromkeys(case.where for case in cases))}


def _suggest_place(where: str, places: Sequence[str]) -> str:
    """Return a hint. A name under no section, or under the wrong one, is offered its own."""
    name = fold(where.split(".", 1)[-1])
    same_name = [each for each in places if fold(each.split(".", 1)[-1]) == name]
    return f" Did you mean {same_name[0]!r}?" if same_name else suggest(where, places)
