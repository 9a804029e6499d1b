"""The library's messages as the studio shows them: naming its own controls, and not flags or YAML."""

from __future__ import annotations

import re

from volition.errors import DefinitionError, Fault
from volition.studio.state.background_tasks import error_message
from volition.studio.state.page_state import PageState

REWORDINGS = {
    r"Write examples under 'goals', give a CSV file .* score=\.": (
        'Open a candidate in any decision and press "It should do \u2026 here", or open a trace under '
        "Debug and tick Imitate."
    ),
    r"Give a trace with --examples, from a game that passes `now`\.": (
        "Under Debug, open a trace from a game that passes the time, and tick Imitate."
    ),
    r"'volition tune FILE --list' shows them all\.": "Remove it under What may move.",
    r"`lock` and `only`, here and in the file, leave none\.": "free one under What may move.",
    r"Name some actions or inputs under `only`\.": "Lock some actions under What may move.",
    r"let 'volition tune' fit the numbers": "fit the numbers under Tune",
    r"Drop the lock on (.+) and unlock (.+), or edit it\.": r"Free \2 under What may move, or edit it.",
    r"Unlock (.+), or edit it\.": r"Free \1 under What may move, or edit it.",
    r"Add 'clock: \{.*\}' to the scenario\.": "Add one under Clock.",
    r"Add '.+: \{takes: 1\}' under activities, or give an item 'action: .+'\.": (
        "Nothing else offers it, so rename or remove the action on its own page."
    ),
    r"Give it 'at: \[x, y\]'\.": "Drag it under Map.",
    r"to 'ignore'": "to Ignored findings, under Settings",
    r"put the two limits under 'any'": "join the two limits with or\u2026",
    r"'gives: \{(.+): 50\}'": r"a number for \1 under gives",
    r"Write 'advertises: \{(.+)\}'\.": r"Under advertises, set \1.",
    r"Give (.+) under 'when'\. Write null for what is meant to be missing\.": (
        r"Press Try this example under Tune, set \1, and store it again."
    ),
    r"'curve: constant' with no 'input'": "the shape Constant",
    r"'type: bool'": "the kind True or false",
    r"'invert: true'": "the tick invert",
    r"'range: \[(.+?)\]'": r"range \1",
    r"'(inertia|rank|hold|takes|stock|targets|select|above): ([^']+)'": r"\1 \2",
    r"must be two numbers in square brackets": "must be two numbers, such as 0, 100",
}
"""By pattern: what takes its place."""


def in_studio_words(message: str) -> str:
    for pattern, words in REWORDINGS.items():
        message = re.sub(pattern, words, message)
    return re.sub(r"\bgoals\.examples\[(\d+)\]", lambda found: f"example {int(found[1]) + 1}", message)


def without_brackets(help: str) -> str:
    """Return a key's help with a pair such as `[low, high]` as it is typed in a box, in quotes."""
    return re.sub(r"\[(\w+, \w+)\]", r'"\1"', help)


def refusal_text(error: Exception, view: PageState) -> str:
    """Return up to three faults as text. Of a path into the part on show, only the end is kept."""
    if not isinstance(error, DefinitionError):
        return in_studio_words(error_message(error))

    def shortened(fault: Fault) -> Fault:
        path = fault.path[1:] if fault.path[:1] == ("brain",) else fault.path
        is_elsewhere = view.tab != "Edit" or path[:2] != view.part
        kept = 3 if len(path) > 2 and isinstance(path[-2], int) else 2
        return fault._replace(path=path if is_elsewhere else path[-kept:], line=None)

    faults = [each if each.file else shortened(each) for each in error.faults]
    text = in_studio_words("\n".join(map(str, faults[:3])))
    return f"{text}\nAnd {len(faults) - 3} more." if len(faults) > 3 else text
