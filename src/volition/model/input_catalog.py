"""Every input that a brain can name, and what each rests on.

An input is given by the game, derived from others, or supplied by the mind's memory.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, unknown
from volition.formulas.expressions import operand_names
from volition.model.actions import Action
from volition.model.inputs import BOOL, InheritedEnd, Input, aggregate_of, inherits_range, is_derived
from volition.model.memory_inputs import is_slip_for, memory_input, misspelt_memory_input
from volition.model.preconditions import inputs_tested, tests_in

NO_LIST = "$targets"
"""The list of the `$target.` inputs of a brain that has no targets, until a scenario gives it some."""


class InputCatalog:
    """Resolves the declared inputs when it is made, and each `$` name when it is first found."""

    def __init__(
        self,
        faults: Faults,
        declared: Mapping[str, Input],
        params: Iterable[str],
        actions: Mapping[str, Action],
    ) -> None:
        self._faults = faults
        self._declared = declared
        self._params = list(params)
        self.members: dict[str, tuple[str, ...]] = _members(actions)
        """The actions that each action's name, and each tag, stands for."""
        lists = [action.targets for action in actions.values()]
        lists += [name for each in declared.values() for name in (*each.lists, each.count_of)]
        self.lists = tuple(dict.fromkeys(name for name in lists if name is not None))
        """The names of all lists of targets."""
        self.inputs: dict[str, Input] = {}
        """Each with its range. A formula has the `of` of its operands, and an aggregate that of its list."""
        self.parts: dict[str, tuple[str, ...]] = {}
        """The inputs that each derived one names."""
        self.unbound: list[tuple[KeyPath, str]] = []
        """Uses of `$` inputs that need a scenario."""
        self._heights: dict[str, int] = {}
        self._open: list[str] = []
        for name in declared:
            self.find(("inputs", name), name)

    def find(self, path: KeyPath, name: str) -> Input | None:
        """Return the input that is named at `path`. If there is none, record why."""
        if name in self.inputs:
            return self.inputs[name]
        if name in self._open:
            circle = " -> ".join([*self._open[self._open.index(name) :], name])
            self._faults.add(path, f"these inputs depend on each other in a circle: {circle}.")
        elif name in self._declared:
            return self._resolve(name)
        elif name.startswith("$"):
            return self._find_reserved(path, name)
        else:
            self._faults.add(path, unknown("input", name, self._declared))
        return None

    def under(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return these inputs and all that they rest on, each once, in the order in which they are named."""
        found: dict[str, None] = {}
        stack = list(names)[::-1]
        while stack:
            name = stack.pop()
            if name not in found:
                found[name] = None
                stack += self.parts.get(name, ())[::-1]
        return tuple(found)

    def _find_reserved(self, path: KeyPath, name: str) -> Input | None:
        read = memory_input(name)
        if read is None:
            if fault := misspelt_memory_input(name):
                self._faults.add(path, fault)
            else:
                self.unbound.append((path, name))
            return None
        subject = read.subject
        if subject is not None and subject not in self.members:
            # A team may hold other brains, so a name is wrong there only when it looks like a slip.
            is_foreign = read.kind == "team" and subject and not is_slip_for(subject, self.members)
            if not is_foreign:
                self._faults.add(path, unknown("action or tag", subject, self.members))
                return None
        lists = (self.lists or NO_LIST) if read.of_target else None
        self.inputs[name] = Input(of=lists, type=BOOL if read.is_truth else None)
        return self.inputs[name]

    def _resolve(self, name: str) -> Input | None:
        found, path = self._declared[name], ("inputs", name)
        if is_derived(found):
            if len(self._open) < limits.INPUT_CHAIN:
                self._open.append(name)
                found = self._formula(name, found) if found.formula else self._aggregate(name, found)
                self._open.pop()
                self._heights[name] = 1 + max((self._heights.get(n, 0) for n in self.parts[name]), default=0)
            if self._heights.get(name, limits.INPUT_CHAIN + 1) > limits.INPUT_CHAIN:
                self._faults.add(path, f"inputs may rest on each other at most {limits.INPUT_CHAIN} deep.")
                self._heights[name] = -limits.INPUT_CHAIN  # Those above it repeat the fault seldom.
        self.inputs[name] = found
        return found

    def _formula(self, name: str, declared: Input) -> Input:
        path = ("inputs", name, "formula")
        names = operand_names(declared.formula or "")
        self.parts[name] = tuple(each for each in names if each in self._declared or each not in self._params)
        lists, owner = declared.lists, name
        for operand in self.parts[name]:
            if operand not in self._declared and not operand.startswith("$"):
                self._faults.add(path, unknown("input or param", operand, [*self._declared, *self._params]))
            elif (found := self._number(path, operand)) and found.lists:
                shared = tuple(each for each in found.lists if not lists or each in lists)
                if not shared:
                    problem = f"{owner!r} belongs to {lists[0]!r}, and {operand!r} to {found.lists[0]!r}"
                    self._faults.add(path, f"{problem}. Take one of them over its list, as with min_of.")
                lists, owner = shared or lists, operand
        return dataclasses.replace(declared, of=lists or None)

    def _aggregate(self, name: str, declared: Input) -> Input:
        key, operand = aggregate_of(declared)
        path, over = ("inputs", name, key), declared.count_of
        self.parts[name] = inputs_tested(declared.where)
        if over is None:
            self.parts[name] = tuple(dict.fromkeys([operand, *self.parts[name]]))
            found = self._number(path, operand)
            over = None if found is None else self._list_of(path, operand, found, declared)
            declared = dataclasses.replace(declared, of=over or declared.of)
            if found is not None and inherits_range(declared):
                ends = {"low": InheritedEnd(found.low), "high": InheritedEnd(found.high)}
                declared = dataclasses.replace(declared, **ends)  # type: ignore[arg-type]
        for at, tested, _ in tests_in(declared.where, ("inputs", name, "where")):
            if (found := self.find(at, tested)) and found.lists and over and over not in found.lists:
                self._faults.add(at, f"{tested!r} belongs to {found.lists[0]!r}, and this is over {over!r}.")
        if remembered := next(filter(memory_input, self.under(self.parts[name])), None):
            problem = f"a count or an aggregate is the same for all actions, so it cannot read {remembered!r}"
            self._faults.add(("inputs", name), f"{problem}. Test that in the action's 'requires'.")
        return declared

    def _list_of(self, path: KeyPath, name: str, operand: Input, aggregate: Input) -> str | None:
        """Return the list that an aggregate runs over."""
        lists = [each for each in operand.lists if aggregate.of in (None, each)]
        if len(lists) == 1:
            return lists[0]
        if not operand.lists:
            self._faults.add(path, f"{name!r} is not read from targets. Give it 'of: LIST'.")
        else:
            self._faults.add(path, f"say which list to go over, with 'of: {' or '.join(operand.lists)}'.")
        return None

    def _number(self, path: KeyPath, name: str) -> Input | None:
        found = self.find(path, name)
        if found is not None and found.one_of is not None:
            self._faults.add(path, f"{name!r} is one of some names, so there is no arithmetic on it.")
        return found


def _members(actions: Mapping[str, Action]) -> dict[str, tuple[str, ...]]:
    tagged: dict[str, list[str]] = {}
    for name, action in actions.items():
        for tag in action.tags:
            tagged.setdefault(tag, []).append(name)
    return {name: (name,) for name in actions} | {
        tag: tuple(names) for tag, names in tagged.items() if tag not in actions
    }
