"""Move the text of a brain file into the scenario that names it by path."""

from __future__ import annotations

import re
import textwrap

from volition.faults import fold
from volition.files.edit.house_style import Style
from volition.files.edit.text_positions import json_layout, line_end, margin, yaml_layout


def inlined(scenario: str, brain: str, is_json: bool) -> str:
    """Both texts are in one syntax. A scenario in flow style cannot hold a block, and stays as it is."""
    layout = json_layout if is_json else yaml_layout
    root = layout(scenario)
    entry = next(each for each in root.entries if each.key and fold(each.key.text or "") == "brain")
    indent, path = margin(scenario, entry.start), entry.value
    if is_json:
        return scenario[: path.start] + brain.strip().replace("\n", "\n" + indent) + scenario[path.end :]
    if not root.block:
        return scenario
    brain = re.sub(r"(?m)^(%.*\n|(---|\.\.\.)([ \t]*(\n|\Z)|[ \t]+))", "", brain)
    body = textwrap.indent(brain.strip("\n"), indent + Style(scenario, root, False).step)
    end = line_end(scenario, path.end)
    comment = scenario[path.end : end].strip()
    head = scenario[: path.start].rstrip()
    gap = " " * (end - len(comment) - len(head)) if comment else ""
    return f"{head}{gap}{comment}\n{body}{scenario[end:]}"
