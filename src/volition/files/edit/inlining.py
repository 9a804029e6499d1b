"""Copy the text of a brain file into the scenario that names it by path."""

from __future__ import annotations

import re
import textwrap

from volition.faults import fold
from volition.files.edit.file_style import FileStyle
from volition.files.edit.text_positions import indentation, line_end, text_tree

_DIRECTIVE_OR_DOCUMENT_MARKER = re.compile(r"(?m)^(%.*\n|(---|\.\.\.)([ \t]*(\n|\Z)|[ \t]+))")


def inline_brain(scenario: str, brain: str, is_json: bool) -> str:
    """Return the scenario's text with the brain's, which has the same syntax, in place of its path.

    A YAML scenario in flow style cannot hold a block, and is returned as it is.
    """
    root = text_tree(scenario, is_json)
    entry = next(each for each in root.entries if each.key and fold(each.key.text or "") == "brain")
    path = entry.value
    indent = indentation(scenario, entry.start)
    if is_json:
        return scenario[: path.start] + brain.strip().replace("\n", "\n" + indent) + scenario[path.end :]
    if not root.block:
        return scenario
    brain = _DIRECTIVE_OR_DOCUMENT_MARKER.sub("", brain)
    body = textwrap.indent(brain.strip("\n"), indent + FileStyle(scenario, root, False).indent_step)
    end = line_end(scenario, path.end)
    comment = scenario[path.end : end].strip()
    head = scenario[: path.start].rstrip()
    gap = " " * (end - len(comment) - len(head)) if comment else ""
    return f"{head}{gap}{comment}\n{body}{scenario[end:]}"
