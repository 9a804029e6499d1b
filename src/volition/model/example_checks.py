"""Check the names and the values of an example against a brain."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from volition.errors import KeyPath
from volition.faults import Faults, suggest, unknown
from volition.model.actions import Action
from volition.model.example import Example, ExampleStep, whole_steps
from volition.model.inputs import BOOL, Input, derived_input_fault, is_derived
from volition.model.memory_inputs import is_slip_for, memory_input


class ExampleChecker:
    """Adds faults to `faults`. `inputs` are the brain's `named_inputs`."""

    def __init__(
        self,
        faults: Faults,
        inputs: Mapping[str, Input],
        params: Collection[str],
        actions: Mapping[str, Action],
    ) -> None:
        self._faults, self._params, self._actions = faults, params, actions
        self._inputs = {name: each for name, each in inputs.items() if not memory_input(name)}
        lists = [name for each in self._inputs.values() for name in (*each.lists, each.count_of)]
        self._lists = sorted(
            {name for name in (*lists, *(each.targets for each in actions.values())) if name}
        )
        counted = [read.subject for read in map(memory_input, inputs) if read and read.kind == "team"]
        tags = [tag for each in actions.values() for tag in each.tags]
        self._team_names = list(dict.fromkeys([*actions, *tags, *filter(None, counted)]))
        """The names that this brain knows a team-mate's action by."""

    def check(self, path: KeyPath, example: Example) -> None:
        for i, step in enumerate(whole_steps(example)):
            here, written = ((*path, "steps", i), example.steps[i]) if example.steps else (path, step)
            for name, value in written.when.items():
                self._check_entry((*here, "when", name), name, value)
            for number, mate in enumerate(written.team or ()):
                self._check_team_mate((*here, "team", number), mate, step)
            if step.action:
                self._check_expectation(here, step)

    def _check_entry(self, path: KeyPath, name: str, value: Any) -> None:
        declared = self._inputs.get(name)
        if name in self._lists and (value is None or isinstance(value, tuple)):
            for i, target in enumerate(value or ()):
                for key, each in target.items():
                    self._check_entry_of_target((*path, i, key), name, key, each)
        elif read := memory_input(name):
            self._faults.add(path, _remembered_fault(read.kind))
        elif isinstance(value, tuple):
            self._faults.add(path, unknown("list of targets", name, self._lists))
        elif declared is not None and is_derived(declared) and name not in self._params:
            self._faults.add(path, derived_input_fault(declared))
        elif declared is not None and declared.lists:
            self._faults.add(
                path, f"this is read from targets. Write '{declared.lists[0]}: [{{{name}: ...}}]'."
            )
        elif declared is not None or name in self._params:
            self._check_value(path, declared or Input(), value)
        elif name in self._lists:
            self._faults.add(path, f"this is a list of targets. Write '{name}: [{{id: a}}, {{id: b}}]'.")
        else:
            self._faults.add(path, unknown("input or param", name, [*self._inputs, *self._params]))

    def _check_entry_of_target(self, path: KeyPath, among: str, name: str, value: Any) -> None:
        declared = self._inputs.get(name)
        if name == "id":
            return
        if read := memory_input(name):
            self._faults.add(path, _remembered_fault(read.kind))
        elif declared is None or among not in declared.lists:
            known = [
                key for key, each in self._inputs.items() if among in each.lists and not is_derived(each)
            ]
            self._faults.add(path, unknown(f"input of {among!r}", name, ["id", *known]))
        elif is_derived(declared):
            self._faults.add(path, derived_input_fault(declared))
        else:
            self._check_value(path, declared, value)

    def _check_value(self, path: KeyPath, declared: Input, value: float | str | None) -> None:
        if value is None:
            return
        shown = repr(value) if isinstance(value, str) else f"{value:g}"
        if declared.one_of is not None:
            if value not in declared.one_of:
                self._faults.add(path, f"cannot be {shown}.{suggest(value, declared.one_of)}")
        elif declared.type == BOOL and value not in (0, 1):
            self._faults.add(path, f"must be true or false, not {shown}.")
        elif isinstance(value, str):
            self._faults.add(path, f"must be a finite number, not {shown}.")

    def _check_team_mate(self, path: KeyPath, mate: Mapping[str, str], step: ExampleStep) -> None:
        if (name := mate["action"]) not in self._team_names and is_slip_for(name, self._team_names):
            self._faults.add((*path, "action"), unknown("action or tag", name, self._team_names))
        has_items = any(name.startswith("$") for name in self._lists)  # A scenario supplies those.
        ids = [found for name in self._lists for found in _ids_in(step, name)]
        if "target" in mate and mate["target"] not in ids and not has_items:
            self._faults.add((*path, "target"), unknown("target in 'when'", mate["target"], ids))

    def _check_expectation(self, path: KeyPath, step: ExampleStep) -> None:
        if step.action not in self._actions:
            key = "avoid" if step.choose is None else "choose"
            self._faults.add((*path, key), unknown("action", step.action, self._actions))
        elif step.target is not None:
            if (targets := self._actions[step.action].targets) is None:
                self._faults.add((*path, "target"), f"{step.action!r} has no targets. Remove this key.")
            elif not targets.startswith("$") and step.target not in (ids := _ids_in(step, targets)):
                self._faults.add((*path, "target"), unknown(f"target in {targets!r}", step.target, ids))


def _ids_in(step: ExampleStep, among: str) -> list[str]:
    listed = step.when.get(among)
    return [each["id"] for each in listed if each.get("id")] if isinstance(listed, tuple) else []


def _remembered_fault(kind: str) -> str:
    if kind == "team":
        return "this counts team-mates. List them beside 'when', as in 'team: [{action: NAME}]'."
    return "this comes from the mind's memory. Write 'steps' that lead up to it."
