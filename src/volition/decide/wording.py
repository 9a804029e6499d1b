"""Put inputs into a designer's words, above all the `$` inputs that a scenario gives its offers."""

from __future__ import annotations

from volition.model.actions import Require

FREE, REACHABLE, GAIN = "$free", "$reachable", "$gain."

_STATES = {FREE: ("is taken", "is free"), REACHABLE: ("cannot be reached", "can be reached")}
_AMOUNTS = {"$nearness": "the nearness of", "$liking": "the liking for"}


def amount(name: str, target: str | None) -> str:
    """Return what an input measures, as the subject of a sentence."""
    if target is None:
        return name
    if name.startswith(GAIN):
        return f"the {name.removeprefix(GAIN)} that {target} advertises"
    return f"{_AMOUNTS[name]} {target}" if name in _AMOUNTS else f"{name} of {target}"


def truth(name: str, target: str | None, true: bool) -> str:
    """A clause which says that an input is true, or false."""
    if name in _STATES:
        return f"{target} {_STATES[name][true]}"
    return f"{amount(name, target)} is {'true' if true else 'false'}"


def unmet(require: Require, value: float) -> str:
    """Why a precondition fails."""
    if require.input in _STATES and not value:
        return truth(require.input, "it", False)
    return f"it requires {require}, and {require.input} is {value:g}"
