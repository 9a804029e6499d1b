"""`unusable-item`: items that never have a use in stock, or whose `requires` never hold."""

from __future__ import annotations

from collections.abc import Iterator

from volition.check.finding import Finding, finding_at
from volition.check.prover.any_state import AnyState
from volition.check.prover.boxes import is_never_true
from volition.check.prover.input_nodes import InputNodes
from volition.check.rules.impossible_preconditions import midnight_hint
from volition.model.preconditions import Require
from volition.world.definition.scenario import Scenario


def unusable_items(variables: AnyState, scenario: Scenario) -> Iterator[Finding]:
    nodes = InputNodes(variables, "")
    for name, item in scenario.items.items():
        if item.stock == 0:
            why, fix = "its 'stock' is 0, and it never holds more than that", "Raise its 'stock'."
        elif item.requires and is_never_true(variables, nodes.is_true(Require(all=item.requires)), {}):
            why = f"it requires {' and '.join(map(str, item.requires))}, and that is never so"
            fix = f"Remove or loosen one of its 'requires'.{midnight_hint(item.requires)}"
        else:
            continue
        yield finding_at(
            ("items", name), "unusable-item", f"{name!r} can never be used: {why}.", fix, proved=True
        )
