"""The generated methods of a brain that the C# runtime calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Dispatcher(NamedTuple):
    """A method that the runtime calls with an action. `default` serves the actions that have no case."""

    returns: str
    parameters: Sequence[str]
    default: str


_OF_ACTION = ("double[] param", "MindState state", "double now")
_OF_CANDIDATE = ("Inputs inputs", "int row", *_OF_ACTION)
DISPATCHERS = {
    "Ready": Dispatcher("bool", _OF_ACTION, "return true;"),
    "MayStart": Dispatcher("bool", _OF_CANDIDATE, "return true;"),
    "MayContinue": Dispatcher("bool", _OF_CANDIDATE, "return true;"),
    "InHold": Dispatcher("bool", _OF_ACTION, "return false;"),
    "IsComplete": Dispatcher("bool", _OF_CANDIDATE, "return true;"),
    "RawScore": Dispatcher("double", _OF_CANDIDATE, "return 0.0;"),
    "Boost": Dispatcher("double", _OF_CANDIDATE, "return 1.0;"),
    "Rank": Dispatcher("double", (*_OF_CANDIDATE, "double counted"), "return 0.0;"),
    "OnStop": Dispatcher("void", ("MindState state", "double now"), "break;"),
    "WriteCells": Dispatcher("void", ("MindState state", "double now", "double ending"), "break;"),
}

SIGNATURES = {
    "HasEveryInput": "bool HasEveryInput(Inputs inputs)",
    "Fold": "void Fold(Inputs inputs, double[] param, double[] folds)",
    "Ceilings": "int Ceilings(Inputs inputs, double[] param, double[] ceilings)",
    **{
        method: f"{returns} {method}(int action, {', '.join(parameters)})"
        for method, (returns, parameters, _) in DISPATCHERS.items()
    },
}
