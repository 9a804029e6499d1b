"""Turn users' names and numbers into C#: identifiers that compile, and literals that stay data."""

from __future__ import annotations

import html
import math
import sys
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

INT_MAX = 2**31 - 1
_LONGEST_IDENTIFIER = 60
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo")
_NAMED_DOUBLES = {
    math.inf: "double.PositiveInfinity",
    -math.inf: "double.NegativeInfinity",
    sys.float_info.max: "double.MaxValue",
    -sys.float_info.max: "double.MinValue",
}


def identifier(name: str, kind: str) -> str:
    """Return the name in PascalCase, which no keyword is, after `kind` if it starts with no letter."""
    words = "".join(map(_identifier_character, unicodedata.normalize("NFKC", name))).split()
    joined = "".join(_capital(word[0]) + word[1:] for word in words)[:_LONGEST_IDENTIFIER]
    return joined if joined[:1].isalpha() else kind + joined


def _identifier_character(character: str) -> str:
    """Return a Latin letter without its accent, a character of another script as it is, or else a space."""
    base = unicodedata.normalize("NFD", character)[0]
    if base.isascii():
        return base if base.isalnum() else " "
    # Every compiler knows the letters of this old Unicode, as far as they fit in one UTF-16 unit.
    categories = {unicodedata.category(character), unicodedata.ucd_3_2_0.category(character)}
    known = categories <= set(_LETTERS) or categories <= {"Mn", "Mc"}
    return character if known and ord(character) <= 0xFFFF else " "


def _capital(letter: str) -> str:
    upper = letter.upper()
    return upper if len(upper) == 1 and _identifier_character(upper) == upper else letter


class IdentifierScope:
    """Makes identifiers unique. One that is taken gets `_2`, which no name can turn into."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def add(self, name: str, kind: str, suffix: str = "") -> str:
        found = base = identifier(name, kind) + suffix
        count = 1
        while found in self.taken:
            count += 1
            found = f"{base}_{count}"
        self.taken.add(found)
        return found

    def add_all(self, names: Iterable[str], kind: str) -> dict[str, str]:
        return {name: self.add(name, kind) for name in names}


def quoted(text: str) -> str:
    """Return a string literal in printable ASCII, which is safe in a `//` comment too."""

    def escaped(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        if " " <= character <= "~":
            return character
        return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"

    return f'"{"".join(map(escaped, text))}"'


def summary(text: str) -> str:
    """Return a documentation comment. Names in `text` must be `quoted`."""
    return f"/// <summary>{html.escape(text, quote=False)}</summary>"


def boolean(value: object) -> str:
    return "true" if value else "false"


def literal(number: float) -> str:
    """Return a literal that every compiler reads as exactly this double."""
    if math.isnan(number) or number in _NAMED_DOUBLES:
        return _NAMED_DOUBLES.get(number, "double.NaN")
    short = repr(float(number))
    # Mono's compiler can misread a decimal that lies nearly halfway between two doubles.
    error = Fraction(short) - Fraction(number)
    step = Fraction(math.nextafter(number, math.inf if error > 0 else -math.inf)) - Fraction(number)
    return short if error / step < 0.496 else f"{number:.17e}"
