"""Escape the characters of users' text that would act on a terminal, or make a page or a picture invalid."""

import re

_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # Control characters.
    r"\u2028-\u202e\u2066-\u2069"  # Line separators, and overrides of the direction of writing.
    r"\ud800-\udfff\ufffe\uffff]"  # What UTF-8 or XML cannot hold.
)


def printable(text: str) -> str:
    r"""Return `text` on one line, with each such character written as an escape, such as `\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def printable_lines(text: str) -> str:
    """Return `text` as `printable` does, but keep its line breaks."""
    return "\n".join(map(printable, text.split("\n")))
