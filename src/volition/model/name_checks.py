"""Check that the parts of a brain fit together: every name refers to something that may be used there."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator, Mapping

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, fold, unknown
from volition.formulas.parameters import Parameter
from volition.model.actions import ACTION_NUMBERS, UNTIL_FINISHED, Action
from volition.model.consideration_tree import walk
from volition.model.considerations import NAME_SCORE, Consider, Consideration, Function, Group
from volition.model.input_catalog import InputCatalog
from volition.model.inputs import Input, Param
from volition.model.memory_inputs import memory_input
from volition.model.preconditions import LIMIT, Require, limits_of, tests_in, values_of
from volition.model.table import check_name

_KEYWORDS = {UNTIL_FINISHED, "true", "false", "yes", "no", "on", "off", "null", "~"}
_NUMBER = r"[-+\u2212]?(\.?(nan|inf|infinity)|0[xo][0-9a-f]+|[0-9_.,]*[0-9][0-9_.,]*(e[-+]?[0-9]+)?%?)"

ANY_TARGETS = "$any"
"""Stands for the targets of a consideration that belongs to no action yet."""


class NameChecker:
    """Checks references against a brain's inputs and params, and learns what each param may be."""

    def __init__(self, faults: Faults, catalog: InputCatalog, params: Mapping[str, Param]) -> None:
        self.faults = faults
        self.catalog = catalog
        self.params = params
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
        for key in ("requires", "starts_if"):
            for at, name, test in tests_in(getattr(action, key), (*path, key)):
                self.check_test(at, test, self._check_input(at, name, action.targets))
        for i, part in enumerate(action.consider):
            self.check_consideration((*path, "consider", i), part, action.targets)

    def check_tags(self, actions: Mapping[str, Action]) -> None:
        for name, action in actions.items():
            for i, tag in enumerate(action.tags):
                check_name(self.faults, ("actions", name, "tags", i), tag)
                if tag in actions:
                    self.faults.add(("actions", name, "tags", i), f"{tag!r} is an action's name. Rename one.")

    def check_filters(self, inputs: Mapping[str, Input]) -> None:
        """Check the limits in each `where`. The catalog has checked the inputs that they name."""
        for name, declared in inputs.items():
            for at, tested, test in tests_in(declared.where, ("inputs", name, "where")):
                self.check_test(at, test, self.catalog.inputs.get(tested))

    def check_test(self, path: KeyPath, test: Require, tested: Input | None) -> None:
        """Check that a test's limits and values suit the input that it tests."""
        if tested is not None and tested.one_of is not None:
            if limits_of(test) or not values_of(test):
                example = f"{{input: {test.input}, is: {tested.one_of[0]}}}"
                self.faults.add(path, f"{test.input!r} is one of some names. Test it as in {example}.")
            self._check_names((*path, "is"), values_of(test), str(test.input), tested)
            return
        for key, limit in limits_of(test).items():
            self.check_number((*path, key), limit, LIMIT)
        for value in values_of(test) if tested is not None else ():
            self.check_number((*path, "is"), value, LIMIT)

    def _check_names(self, path: KeyPath, names: Iterable[object], of: str, declared: Input) -> None:
        for name in names:
            if name not in (declared.one_of or ()):
                self.faults.add(path, unknown(f"value of {of!r}", name, declared.one_of or ()))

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
            if isinstance(part, Consider) and part.input is not None:
                self._check_response(here, part, part.input, targets)
            elif isinstance(part, Consider) and (inner or targets != ANY_TARGETS):  # A use may add the input.
                self._check_without_input(here, part, is_piece="pieces" in inner)
            if isinstance(part, (Consider, Group)) and part.curve is not None:
                for key, declared in part.curve.parameters().items():
                    self.check_number((*here, key), getattr(part.curve, key), declared)

    def _check_without_input(self, path: KeyPath, part: Consider, *, is_piece: bool) -> None:
        if part.scores is not None:
            self.faults.add((*path, "scores"), "these are for the names of an input, so add 'input'.")
        elif part.curve.needs_input and not is_piece:
            self.faults.add(path, f"a {part.curve.name} curve needs an 'input'.")
        elif part.range is not None:
            self.faults.add((*path, "range"), "a range is in an input's units, so it needs an 'input'.")

    def _check_response(self, path: KeyPath, part: Consider, name: str, targets: str | None) -> None:
        """Check that a consideration has what its kind of input needs."""
        declared, read = self._check_input((*path, "input"), name, targets), memory_input(name)
        if declared is None:
            return
        if declared.one_of is not None and part.scores is None:
            example = f"scores: {{{declared.one_of[0]}: 1}}"
            self.faults.add(path, f"{name!r} is one of some names, so it needs scores, as in '{example}'.")
        elif declared.one_of is None and part.scores is not None:
            self.faults.add((*path, "scores"), f"{name!r} is a number. Only a one_of input has scores.")
        elif read is not None and not read.is_truth and part.range is None:
            unit = "in seconds" if read.is_seconds else "a count"
            self.faults.add(path, f"{name!r} is {unit}, so this needs its own range, as in 'range: [0, 10]'.")
        elif part.scores is not None:
            self._check_names((*path, "scores"), part.scores, name, declared)
            for key, number in part.scores.items():
                self.check_number((*path, "scores", key), number, NAME_SCORE)
        for end in part.range or ():
            self.check_number((*path, "range"), end, LIMIT)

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

    def _check_input(self, path: KeyPath, name: str, targets: str | None) -> Input | None:
        """Return the input, after checking that an action with these targets can read it."""
        found = self.catalog.find(path, name)
        if found is None or not found.lists or targets in (*found.lists, ANY_TARGETS):
            return found
        parts = [each for each in self.catalog.under([name]) if each not in self.catalog.parts]
        of_targets = [each for each in parts if self.catalog.inputs.get(each, Input()).lists]
        if targets is None and of_targets and all(map(memory_input, of_targets)):
            self.catalog.unbound.append((path, of_targets[0]))  # A scenario's items may become its targets.
        else:
            first = found.lists[0]
            message = f"{name!r} is read from each of {first!r}, so the action needs 'targets: {first}'."
            self.faults.add(path, message)
        return found


def unbound_reason(name: str) -> str:
    """Return why a brain cannot read one of its `unbound_inputs` outside of a scenario."""
    if memory_input(name):
        return f"{name!r} speaks of a target, so the action needs 'targets'."
    return f"there is no input named {name!r}: only a scenario supplies such inputs."


def functions_in(actions: Mapping[str, Action]) -> Iterator[tuple[KeyPath, Action, Function]]:
    """Yield every plain function that the actions use, with its place."""
    for name, action in actions.items():
        for i, root in enumerate(action.consider):
            for path, part in walk(root, ("actions", name, "consider", i)):
                if isinstance(part, Function):
                    yield path, action, part
