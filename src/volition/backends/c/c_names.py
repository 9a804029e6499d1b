"""Turn users' names into C: identifiers that compile as C and C++, and text that stays in a comment."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable

_LONGEST_IDENTIFIER = 60
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t
    class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend
    goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private
    protected public register reinterpret_cast requires restrict return short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid
    typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq
"""
_MACROS = "complex errno far i386 interface linux math_errhandling near small stderr stdin stdout unix"
"""Common headers and compilers define these in lower case."""
_RESERVED = frozenset(f"{_KEYWORDS} {_MACROS}".split())


def snake_case(name: str, kind: str) -> str:
    """Return a name's ASCII letters and digits in lower case, after `kind` if no letter comes first."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    words = re.findall("[A-Za-z0-9]+", re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", plain))
    joined = "_".join(words).lower()[:_LONGEST_IDENTIFIER].strip("_")
    return joined if joined[:1].isalpha() else f"{kind}_{joined}".strip("_")


def pascal_case(identifier: str) -> str:
    return "".join(word.capitalize() for word in identifier.split("_"))


class CScope:
    """Makes identifiers unique. A keyword gets `_`, and one that is taken gets `_2`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def add(self, identifier: str) -> str:
        found = f"{identifier}_" if identifier in _RESERVED else identifier
        count = 1
        while found in self._taken:
            count += 1
            found = f"{identifier}_{count}"
        self._taken.add(found)
        return found


def in_comment(text: str) -> str:
    """Return text in quotes, with nothing that could end a comment, start one, or make a trigraph."""
    return re.sub("[*?]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text))
