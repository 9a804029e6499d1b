"""Quote the arguments of a suggested command, so that it can be pasted into this system's shell."""

from __future__ import annotations

import re
import shlex
import sys

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def quoted(*arguments: object) -> str:
    """Return the arguments as a line for sh or, on Windows, for both cmd and PowerShell."""
    words = map(str, arguments)
    if sys.platform == "win32":  # cmd knows no single quotes.
        return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"' for word in words)
    return shlex.join(words)
