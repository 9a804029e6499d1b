"""Copy the text of a brain file into the scenario that names it by path."""

from __future__ import annotations

import re
import textwrap

from volition.files.edit.file_style import FileStyle
from volition.files.edit.text_positions import indentation, text_tree

_DIRECTIVE_OR_DOCUMENT_MARKER = re.compile(r"(?m)^(%.*\n|(---|\.\.\.)([ \t]*(\n|\Z)|[ \t]+))")


def inline_brain(scenario: str, key: str, brain: str, is_json: bool) -> str:
    """Return the scenario's text with the brain's, which has the same syntax, in place of its path.

    `key` is `brain` as the scenario spells it. YAML in flow style cannot hold a block, and stays as it is.
    """
    root = text_tree(scenario, is_json)
    entry = next((each for each in root.entries if each.key and each.key.text == key), None)
    if not (is_json or root.block):
        return scenario
    indent = indentation(scenario, root.entries[0].start)
    if entry is None:  # The path comes through `<<`. A key of the scenario's own overrides that.
        with_key = f"{scenario[: root.end]}\n{indent}{key}: ~{scenario[root.end :]}"
        return inline_brain(with_key, key, brain, is_json)
    path = entry.value
    if is_json:
        return scenario[: path.start] + brain.strip().replace("\n", "\n" + indent) + scenario[path.end :]
    brain = _DIRECTIVE_OR_DOCUMENT_MARKER.sub("", brain)
    body = textwrap.indent(brain.strip("\n"), indent + FileStyle(scenario, root, False).indent_step)
    head = scenario[: path.start] + " " * (path.end - path.start) + scenario[path.end : entry.end]
    return f"{head.rstrip()}\n{body}{scenario[entry.end :]}"
