"""Users' names and numbers as C#: identifiers that compile, and literals that stay data."""

from __future__ import annotations

import html
import math
import sys
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

_LONGEST = 60
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo")
_NAMED = {
    math.inf: "double.PositiveInfinity",
    -math.inf: "double.NegativeInfinity",
    sys.float_info.max: "double.MaxValue",
    -sys.float_info.max: "double.MinValue",
}


def identifier(name: str, kind: str) -> str:
    """The name in PascalCase, which no keyword is. `kind` goes before one that starts with no letter."""
    words = "".join(map(_kept, unicodedata.normalize("NFKC", name))).split()
    joined = "".join(_capital(word[0]) + word[1:] for word in words)[:_LONGEST]
    return joined if joined[:1].isalpha() else kind + joined


def _kept(character: str) -> str:
    """A Latin letter without its accent, a character of another script as it is, or else a space."""
    base = unicodedata.normalize("NFD", character)[0]
    if base.isascii():
        return base if base.isalnum() else " "
    # Every compiler knows the letters of this old Unicode, as far as they fit in one UTF-16 unit.
    categories = {unicodedata.category(character), unicodedata.ucd_3_2_0.category(character)}
    known = categories <= set(_LETTERS) or categories <= {"Mn", "Mc"}
    return character if known and ord(character) <= 0xFFFF else " "


def _capital(letter: str) -> str:
    upper = letter.upper()
    return upper if len(upper) == 1 and _kept(upper) == upper else letter


class Scope:
    """Hands out identifiers that differ. A later one gets `_2`, which no name can turn into."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def add(self, name: str, kind: str) -> str:
        found = base = identifier(name, kind)
        count = 1
        while found in self.taken:
            count += 1
            found = f"{base}_{count}"
        self.taken.add(found)
        return found


def quoted(text: str) -> str:
    """A string literal in printable ASCII, which is safe in a `//` comment too."""

    def escaped(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        if " " <= character <= "~":
            return character
        return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"

    return f'"{"".join(map(escaped, text))}"'


def summary(text: str) -> str:
    """A documentation comment. Names in `text` are `quoted`."""
    return f"/// <summary>{html.escape(text, quote=False)}</summary>"


def literal(number: float) -> str:
    if math.isnan(number) or number in _NAMED:
        return _NAMED.get(number, "double.NaN")
    short = repr(float(number))
    # Mono's compiler can misread a decimal that lies nearly halfway between two doubles.
    error = Fraction(short) - Fraction(number)
    step = Fraction(math.nextafter(number, math.inf if error > 0 else -math.inf)) - Fraction(number)
    return short if error / step < 0.496 else f"{number:.17e}"
