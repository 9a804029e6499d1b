"""Say why an action is never eligible, once that is proved."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from volition.check.finding import format_pair, join_words
from volition.check.prover.any_state import AnyState
from volition.check.prover.boxes import is_never_true
from volition.check.prover.finite_graph import UNBOUNDED, finite_range
from volition.check.prover.input_nodes import InputNodes
from volition.check.prover.variables import Variable
from volition.formulas.bounds import Bounds
from volition.model.brain_definition import named_inputs, resolved_actions
from volition.model.consideration_tree import reads
from volition.model.inputs import is_derived
from volition.model.memory_inputs import memory_input
from volition.model.offer_inputs import FREE, OPEN, REACHABLE, STOCKED
from volition.model.preconditions import Require, limits_of, parts_of, passes, values_of
from volition.world.definition.time_of_day import HOUR

_OFFER_STATES = (FREE, REACHABLE, OPEN, STOCKED)


def explain_ineligible(
    variables: AnyState, name: str, never_run: Collection[str], *, has_offers: bool
) -> tuple[str, str]:
    """Return the cause and the fix. The proof took the actions in `never_run` never to have run."""
    action, nodes = variables.brain.actions[name], InputNodes(variables, name)
    requires = [each for each in action.requires if not has_offers or each.input not in _OFFER_STATES]
    unstarted = variables.never_ran(never_run)
    tested = [each.input for each in (*requires, *action.starts_if) if each.input]
    for source in (*tested, *reads(resolved_actions(variables.brain)[name].consider)):
        is_worked_out = isinstance(source, str) and is_derived(named_inputs(variables.brain)[source])
        if is_worked_out and is_never_true(variables, nodes.is_present(str(source)), unstarted):
            fix = f"Look at the 'where' or the 'formula' of {source!r}."
            return f"it needs {source!r}, and that is always missing", fix

    for each in (*requires, *action.starts_if):
        if (bounds := _range_that_fails(variables, nodes, each)) is not None:
            asked = _asked([each], []) if each in requires else _asked([], [each])
            if Variable("input", each.input) not in variables.box:
                fix = f"Change the limit, or the way that {each.input!r} is worked out."
                return f"{asked}, and {each.input} stays within [{bounds[0]:g}, {bounds[1]:g}]", fix
            fix = "Write the limit in the input's own units, or widen the input's range."
            return f"{asked}, and the range of {each.input} is {format_pair(bounds)}", fix

    for each in (*requires, *action.starts_if):
        truth = nodes.is_true(each)
        if is_never_true(variables, truth, unstarted):
            key, asked = (
                ("requires", _asked([each], [])) if each in requires else ("starts_if", _asked([], [each]))
            )
            return (
                f"{asked}, and that is never so",
                f"Remove or loosen one of its {key!r}.{midnight_hint([each])}",
            )
    keys = join_words([repr(key) for key in ("requires", "starts_if") if getattr(action, key)], "or")
    if not keys:
        return "its inputs are never all present at once", "Look at the formulas that it reads."
    return (
        f"{_asked(requires, action.starts_if)}, and that is never so",
        f"Remove or loosen one of its {keys}.{midnight_hint([*requires, *action.starts_if])}",
    )


def midnight_hint(requires: Sequence[Require]) -> str:
    """Return a sentence, with a space before it, if these ask for an hour that is both late and early."""
    keys = {key for each in requires if each.input == HOUR for key in limits_of(each)}
    if keys & {"above", "at_least"} and keys & {"below", "at_most"}:
        return " For hours that span midnight, put the two limits under 'any'."
    return ""


def _range_that_fails(variables: AnyState, nodes: InputNodes, test: Require) -> Bounds | None:
    """Return the range of a test's input, if a limit or the values that it asks for lie outside that."""
    if test.input is None or memory_input(test.input):
        return None
    bounds = finite_range(nodes.value(test.input))
    if bounds is None or (Variable("input", test.input) not in variables.box and bounds[1] >= UNBOUNDED):
        return None
    low, high = bounds
    ends = {"above": high, "at_least": high, "below": low, "at_most": low}
    for key, limit in limits_of(test).items():
        if isinstance(limit, float) and not passes(ends[key], {key: limit}, ()):
            return bounds
    values = values_of(test)
    return (
        bounds
        if values and all(isinstance(each, float) and not low <= each <= high for each in values)
        else None
    )


def _asked(requires: Sequence[Require], starts_if: Sequence[Require]) -> str:
    """Return words such as "it requires armed and ammo above 0"."""

    def listed(tests: Sequence[Require]) -> str:
        is_alone = len(requires) + len(starts_if) == 1
        return join_words(
            f"({each})" if len(parts_of(each)[1]) > 1 and not is_alone else str(each) for each in tests
        )

    parts = [
        f"{verb} {listed(tests)}"
        for verb, tests in (("requires", requires), ("starts only if", starts_if))
        if tests
    ]
    return f"it {', and '.join(parts)}"
