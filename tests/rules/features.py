"""Find the things in a case that some back end cannot express."""

import math

from rules.calls import Decision, lists_of


def features_of(case):
    """Return the names of a case's features, as a back end's `cannot_express` lists them."""
    found = {"strict"} if case.strict else set()
    for call in case.calls:
        if call.mind != "first":
            found.add("team")
        if isinstance(call, Decision):
            found.update(features_of_decision(call))
    return found


def features_of_decision(decision):
    brain, context = decision.brain, decision.context
    if "budget" in decision.options:
        yield "budget"
    if any("." in (each.from_ or "") for each in [*brain.inputs.values(), *brain.params.values()]):
        yield "nested context"
    for name, inputs in lists_of(brain).items():
        if context.get(name) is None:
            yield "missing list"
            continue
        for target in context[name]:
            if inputs and all(is_missing(target.get(key)) for key in inputs.values()):
                yield "target with every input missing"


def is_missing(value):
    return value is None or (isinstance(value, float) and math.isnan(value))
