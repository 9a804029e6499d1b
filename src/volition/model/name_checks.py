"""Check that the parts of a brain fit together: every name refers to something that may be used there."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, fold, unknown
from volition.formulas.parameters import Parameter
from volition.model.actions import ACTION_NUMBERS, UNTIL_FINISHED, Action
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider, Consideration, Function
from volition.model.inputs import Input, Param

_KEYWORDS = {UNTIL_FINISHED, "true", "false", "yes", "no", "on", "off", "null", "~"}
_NUMBER = r"[-+\u2212]?(\.?(nan|inf|infinity)|0[xo][0-9a-f]+|[0-9_.,]*[0-9][0-9_.,]*(e[-+]?[0-9]+)?%?)"


class NameChecker:
    """Checks references against a brain's inputs and params, and learns what each param may be."""

    def __init__(self, faults: Faults, inputs: Mapping[str, Input], params: Mapping[str, Param]) -> None:
        self.faults = faults
        self.inputs = inputs
        self.params = params
        self.unbound: list[tuple[KeyPath, str]] = []
        """Uses of `$` inputs, which a scenario has yet to supply."""
        anything = (-sys.float_info.max, sys.float_info.max)
        self.limits = {name: param.range or anything for name, param in params.items()}

    def check_param_names(self) -> None:
        for name in self.params:
            word = fold(name).strip()
            if word in _KEYWORDS or re.fullmatch(_NUMBER, word):
                self.faults.add(("params", name), "a param's name may not read as a number or a keyword.")

    def check_action(self, path: KeyPath, action: Action) -> None:
        for key, declared in ACTION_NUMBERS.items():
            if (key, getattr(action, key)) != ("hold", UNTIL_FINISHED):
                self.check_number((*path, key), getattr(action, key), declared)
        for i, requirement in enumerate(action.requires):
            self._check_input((*path, "requires", i), requirement.input, action.targets)
        for i, part in enumerate(action.consider):
            self.check_consideration((*path, "consider", i), part, action.targets)

    def check_consideration(self, path: KeyPath, root: Consideration, targets: str | None) -> None:
        for inner, part in walk(root):
            here = (*path, *inner)
            if len(inner) // 2 > limits.CONSIDERATION_NESTING:
                self.faults.add(
                    path, f"groups and pieces may nest at most {limits.CONSIDERATION_NESTING} deep."
                )
                return
            if isinstance(part, Function) and part.takes_target and targets is None:
                self.faults.add(here, f"the function {part.name!r} takes a target, but the action has none.")
            if not isinstance(part, Consider):
                continue
            if part.input is not None:
                self._check_input((*here, "input"), part.input, targets)
            elif part.curve.needs_input and "pieces" not in inner:
                self.faults.add(here, f"a {part.curve.name} curve needs an 'input'.")
            elif part.range is not None:
                self.faults.add((*here, "range"), "a range is in an input's units, so it needs an 'input'.")
            for key, declared in part.curve.parameters().items():
                self.check_number((*here, key), getattr(part.curve, key), declared)

    def check_number(self, path: KeyPath, name: object, declared: Parameter) -> None:
        """Where a param stands for a number, check that all it can be is legal there."""
        if not isinstance(name, str):
            return
        if name not in self.params:
            self.faults.add(path, f"this is no number, and {unknown('param', name, self.params)}")
            return
        param, (low, high) = self.params[name], declared.legal
        for value in param.range or (param.value,):
            if not low <= value <= high:
                self.faults.add(path, f"must be {declared.rule}, but the param {name!r} can be {value:g}.")
                return
        self.limits[name] = (max(self.limits[name][0], low), min(self.limits[name][1], high))

    def _check_input(self, path: KeyPath, name: str, targets: str | None) -> None:
        if name not in self.inputs and name.startswith("$"):
            self.unbound.append((path, name))
        elif name not in self.inputs:
            self.faults.add(path, unknown("input", name, self.inputs))
        elif (lists := self.inputs[name].lists) and targets not in lists:
            message = (
                f"{name!r} is read from each of {lists[0]!r}, so the action needs 'targets: {lists[0]}'."
            )
            self.faults.add(path, message)


def functions_in(actions: Mapping[str, Action]) -> Iterator[tuple[KeyPath, Action, Function]]:
    """Yield every plain function that the actions use, with its place."""
    for name, action in actions.items():
        for i, root in enumerate(action.consider):
            for path, part in walk(root, ("actions", name, "consider", i)):
                if isinstance(part, Function):
                    yield path, action, part
