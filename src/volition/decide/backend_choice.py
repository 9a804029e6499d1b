"""Choose the back end that decides for a mind."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from volition.decide.evaluator import Evaluator
from volition.errors import UsageError
from volition.faults import unknown
from volition.model.brain_definition import BrainDefinition, once_per_brain

BACKENDS = ("native", "python")


def evaluator_of(brain: BrainDefinition, on_demand: frozenset[str], backend: str | None = None) -> Evaluator:
    """Return the evaluator that a brain's minds share, if they have readers for the inputs in `on_demand`.

    With no `backend`, it is the native one where that is installed.
    """
    if backend is None:
        backend = "python" if _why_not_native() else "native"
    elif backend not in BACKENDS:
        raise UsageError(unknown("backend", backend, BACKENDS))
    elif backend == "native" and (cause := _why_not_native()):
        raise UsageError(
            f"the native backend is not installed: {cause}. It is built when Volition is installed with a "
            "C compiler and Python's headers at hand. Leave backend= out to use it only where it is present."
        )
    return _evaluator_of(brain, on_demand, backend)


@cache
def _why_not_native() -> str | None:
    try:
        import_module("volition.backends.c.extension_module")
    except ImportError as error:
        return str(error)
    return None


@once_per_brain
def _evaluator_of(brain: BrainDefinition, on_demand: frozenset[str], backend: str) -> Evaluator:
    if backend == "native":
        from volition.decide.native_evaluator import NativeEvaluator

        return NativeEvaluator(brain, on_demand)
    from volition.decide.compiled_evaluator import CompiledEvaluator

    return CompiledEvaluator(brain, on_demand)
