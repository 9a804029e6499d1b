"""Build a `Brain` from a document. A faulty part gets a stand-in, so that the rest is still checked."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from volition import curves as built_in
from volition.errors import DefinitionError, KeyPath, UsageError
from volition.faults import fold
from volition.files.read import keys
from volition.files.read.read_considerations import ConsiderationReader
from volition.files.read.read_considerations import Curves as Curves
from volition.files.read.read_goals import ExampleNames, read_goals
from volition.files.read.reader import NameMatcher, Reader, as_list, get_any_case, has_key
from volition.files.syntax.scalars import parse_flag, parse_number
from volition.formulas.curve import Curve
from volition.formulas.expressions import with_names_replaced
from volition.mind.brain_and_mind import Brain
from volition.model.actions import ACTION_NUMBERS, Action
from volition.model.considerations import Consideration
from volition.model.goals import Goals
from volition.model.inputs import AGGREGATES, Input, Param, is_derived
from volition.model.memory_inputs import memory_input
from volition.model.preconditions import LIMITS, Require
from volition.world.definition.adverts import supplied_inputs
from volition.world.definition.time_of_day import TIME_INPUTS


def curves_by_name(own: Iterable[type[Curve]] = ()) -> Curves:
    """Return the built-in curves and `own` by name. Raises `UsageError` for a non-curve or a name clash."""
    offered = (getattr(built_in, name) for name in built_in.__all__)
    found = {c.name: c for c in offered if isinstance(c, type) and issubclass(c, Curve) and c is not Curve}
    for curve in own if isinstance(own, Iterable) else [own]:
        if not (isinstance(curve, type) and issubclass(curve, Curve)) or curve is Curve:
            raise UsageError(f"curves must be subclasses of Curve, not {curve!r}.")
        # Release 0.1.0 had no sine, so a user's own curve may have its name.
        if found.get(fold(curve.name)) not in (None, curve, built_in.Sine):
            raise UsageError(f"two curves are named {curve.name!r}. Set another `name` on {curve.__name__}.")
        found[fold(curve.name)] = curve
    return found


class BrainReader:
    """Reads the brain at `path`. `supplied` are the inputs that a scenario gives it."""

    def __init__(
        self,
        reader: Reader,
        path: KeyPath,
        raw: object,
        curves: Curves,
        supplied: Mapping[str, Input] | None = None,
    ) -> None:
        self.reader = reader
        self.path = path
        self.curves = curves
        self.fields = reader.section(path, raw, keys.BRAIN)
        if self.fields.pop("extends", None) and has_key(raw, "extends"):  # In a file, it is merged by now.
            reader.fault((*path, "extends"), "only a brain file or a scenario file can extend a brain.")
        self._filters: dict[str, Any] = {}
        """Each input's `where`, which is read once all names are known."""
        self.inputs = self._inputs(self.fields.pop("inputs", None), supplied or {})
        self.params = {
            name: self._param(at, each)
            for name, at, each in reader.named((*path, "params"), self.fields.pop("params", None))
        }
        self._match_declared = NameMatcher([*self.inputs, *supplied_inputs(supplied or {}), *TIME_INPUTS])
        self.match_param = NameMatcher(self.params)
        self._match_list = _list_name_matcher(self.inputs, self.fields.get("actions"))
        actions = list(reader.named((*path, "actions"), self.fields.pop("actions", None)))
        tags = [
            tag for *_, each in actions for tag in as_list(get_any_case(each, "tags")) if isinstance(tag, str)
        ]
        self._match_tag = _commonest_spelling(tags)
        self._match_subject = NameMatcher([*(name for name, *_ in actions), *map(self._match_tag, tags)])
        self.inputs = {name: self._linked(name, each) for name, each in self.inputs.items()}
        named = reader.mapping((*path, "considerations"), self.fields.pop("considerations", None))
        self._parts = ConsiderationReader(
            reader, curves, self.inputs, self.match_input, self.match_param, named
        )
        self.considerations = {
            n: self._parts.one((*path, "considerations", n), raw) for n, raw in named.items()
        }
        self.actions = {name: self._action(at, each) for name, at, each in actions}
        if "goals" in self.fields:
            self.fields["goals"] = self.goals(reader, (*path, "goals"), self.fields["goals"])

    def match_input(self, name: str) -> str:
        """Return an input's name in the letter case that it was declared in."""
        if read := memory_input(fold(name)):
            written = read.subject and name.split(".", 2 if read.of_target else 1)[-1]
            return read._replace(subject=self._match_subject(written)).name
        return self._match_declared(name)

    def goals(self, reader: Reader, path: KeyPath, raw: object, more_actions: Iterable[str] = ()) -> Goals:
        """Read goals that refer to this brain, from its own file or from a scenario's."""
        lists = [name for each in self.inputs.values() for name in each.lists]
        lists += [each.count_of for each in self.inputs.values() if each.count_of]
        lists += [each.targets for each in self.actions.values() if each.targets]
        actions = [*self.actions, *more_actions]
        tags = [tag for each in self.actions.values() for tag in each.tags]
        names = ExampleNames(
            self.inputs,
            value=NameMatcher([*self.inputs, *self.params, *lists]),
            action=NameMatcher(actions),
            action_or_tag=NameMatcher([*actions, *tags]),
        )
        return read_goals(reader, path, raw, names)

    def brain(self) -> Brain:
        """Return the brain. If it has faults, record them and return a stand-in with the same names."""
        if "fallback" in self.fields:
            self.fields["fallback"] = NameMatcher(self.actions)(self.fields["fallback"])
        parts: dict[str, Any] = {"inputs": self.inputs, "params": self.params, "actions": self.actions}
        parts["considerations"] = self.considerations
        try:
            return Brain(**parts, **self.fields)
        except DefinitionError as error:
            for fault in error.faults:
                self.reader.fault((*self.path, *fault.path), fault.message)
            misnamed = {
                fault.path for fault in error.faults if len(fault.path) == 2 and fault.path[0] in parts
            }
        parts["actions"] = dict.fromkeys(self.actions, Action())
        parts["considerations"] = {}
        parts["inputs"] = {name: Input() if is_derived(each) else each for name, each in self.inputs.items()}
        for key, name in misnamed:
            parts[str(key)] = {each: part for each, part in parts[str(key)].items() if each != name}
        return Brain(**parts)

    def _inputs(self, raw: object, supplied: Mapping[str, Input]) -> dict[str, Input]:
        inputs = {}
        path = (*self.path, "inputs")
        entries = self.reader.match_keys(path, self.reader.mapping(path, raw), NameMatcher(supplied))
        for name, each in entries.items():
            key = keys.shorthand_key("input", each)
            is_shorthand = isinstance(each, list) or key == "type"
            fields = self.reader.section((*path, name), {key: each} if is_shorthand else each, keys.INPUT)
            self._filters[name] = fields.pop("where", None)
            make = partial(_input, supplied.get(name))
            inputs[name] = self.reader.build((*path, name), make, fields) or Input()
        return inputs | {name: each for name, each in supplied.items() if name not in inputs}

    def _linked(self, name: str, declared: Input) -> Input:
        """Return an input with its `where`, and with the names in it spelt as they were declared."""
        path = (*self.path, "inputs", name)
        changes: dict[str, Any] = {
            "where": self.requires(self.reader, (*path, "where"), self._filters.get(name))
        }
        if declared.of:
            changes["of"] = [self._match_list(each) for each in declared.lists or [str(declared.of)]]
        for key in AGGREGATES:
            if given := getattr(declared, key):
                changes[key] = self._match_list(given) if key == "count_of" else self.match_input(given)
        if declared.formula:
            changes["formula"] = with_names_replaced(declared.formula, self._match_operand)
        return self.reader.build(path, partial(dataclasses.replace, declared), changes) or declared

    def _match_operand(self, name: str) -> str:
        is_input = name not in self.params and (name.startswith("$") or self.match_input(name) in self.inputs)
        return self.match_input(name) if is_input else self.match_param(name)

    def _param(self, path: KeyPath, raw: object) -> Param:
        fields = self.reader.section(path, {"value": raw} if isinstance(raw, str) else raw, keys.PARAM)
        return self.reader.build(path, Param, fields, required=["value"]) or Param(1.0)

    def _action(self, path: KeyPath, raw: object) -> Action:
        def stray_key_hint(key: str) -> str | None:
            hint = " It belongs in an entry of the action's 'consider' list."
            return hint if key in keys.CONSIDER else None

        fields = self.reader.section(path, raw, keys.ACTION, stray_key_hint)
        parts = self._parts.listed((*path, "consider"), fields.pop("consider", None))
        for key in ("requires", "starts_if"):
            fields[key] = self.requires(self.reader, (*path, key), fields.get(key))
        fields |= {key: self.match_param(fields[key]) for key in ACTION_NUMBERS if key in fields}
        if "targets" in fields:
            fields["targets"] = self._match_list(fields["targets"])
        if "tags" in fields:
            fields["tags"] = [self._match_tag(each) for each in as_list(fields["tags"])]
        return self.reader.build(path, partial(Action, *parts), fields) or Action()

    def requires(self, reader: Reader, path: KeyPath, raw: object) -> list[Require]:
        """Read preconditions, from the brain's file or a scenario's. One with a fault is left out."""
        found = (self._require(reader, at, each) for at, each in reader.listed(path, raw))
        return [each for each in found if each is not None]

    def _require(self, reader: Reader, path: KeyPath, raw: object) -> Require | None:
        faults_before = len(reader.faults)
        fields = reader.section(path, {"input": raw} if isinstance(raw, str) else raw, keys.REQUIRE)
        fields |= {key: self.match_param(fields[key]) for key in LIMITS if key in fields}
        for key in ("any", "all"):
            if key in fields:
                fields[key] = self.requires(reader, (*path, key), fields[key])
        if "not" in fields:
            fields["not"] = self._require(reader, (*path, "not"), fields["not"])
        if "input" in fields:
            fields["input"] = self.match_input(fields["input"])
        if "is" in fields:
            fields["is"] = self._values(reader, (*path, "is"), as_list(fields["is"]), fields.get("input", ""))
        kinds = [key for key in ("input", "not", "any", "all") if fields.get(key)]
        if not kinds and len(reader.faults) > faults_before:
            return None
        return reader.build(path, Require, fields, required=[keys.field_name(key) for key in kinds])

    def _values(
        self, reader: Reader, path: KeyPath, texts: list[str], tested: str
    ) -> list[float | str] | None:
        """Return the values of an `is`: names for a `one_of` input, and else numbers, truths or params."""
        if names := self.inputs.get(tested, Input()).one_of:
            return list(map(NameMatcher(names), texts))
        values: list[float | str] = []
        for text in texts:
            try:
                number = parse_number(text) if parse_flag(text) is None else parse_flag(text)
            except ValueError as error:
                reader.fault(path, str(error))
                return None
            values.append(self.match_param(text) if number is None else float(number))
        return values

    def consideration(self, path: KeyPath, raw: object) -> Consideration:
        """Read one consideration. If it has faults, record them and return a stand-in."""
        return self._parts.one(path, raw)


def _commonest_spelling(names: Iterable[str]) -> NameMatcher:
    return NameMatcher({fold(name): name for name, _ in reversed(Counter(names).most_common())}.values())


def _list_name_matcher(inputs: Mapping[str, Input], actions: object) -> NameMatcher:
    """Return a matcher for lists of targets. They are declared nowhere, so the commonest spelling wins."""
    named = [get_any_case(each, "targets") for each in actions.values()] if isinstance(actions, dict) else []
    read_from = [name for each in inputs.values() for name in each.lists]
    counted = [each.count_of for each in inputs.values() if each.count_of]
    usual = _commonest_spelling([*read_from, *map(str, named), *counted])
    distinct = len(set(read_from)) > len(set(map(fold, read_from)))
    return NameMatcher(read_from if distinct else map(usual, [*read_from, *counted]))


def _input(supplied: Input | None, range: tuple[float, float] | None = None, **fields: Any) -> Input:
    """`supplied` is the input of a scenario's need, whose range is the default."""
    return Input(*(range or (() if supplied is None else (supplied.low, supplied.high))), **fields)
