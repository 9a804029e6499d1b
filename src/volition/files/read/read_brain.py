"""Build a `Brain` from a document. A faulty part gets a stand-in, so that the rest is still checked."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from volition import curves as built_in
from volition.errors import DefinitionError, KeyPath, UsageError
from volition.faults import fold, unknown
from volition.files.read import keys
from volition.files.read.read_goals import read_goals
from volition.files.read.reader import NameMatcher, Reader, get_any_case, has_key
from volition.files.syntax.scalars import describe_value
from volition.formulas.builtin_curves import Constant, Linear
from volition.formulas.curve import Curve, is_built_in
from volition.mind.brain_and_mind import Brain
from volition.model.actions import ACTION_NUMBERS, Action, Require
from volition.model.considerations import Consider, Consideration, Group, Piece, Piecewise
from volition.model.goals import Goals
from volition.model.inputs import Input, Param
from volition.world.definition.adverts import supplied_inputs

Curves = Mapping[str, type[Curve]]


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
        self.inputs = self._inputs(self.fields.pop("inputs", None), supplied or {})
        self.params = {
            name: self._param(at, each)
            for name, at, each in reader.named((*path, "params"), self.fields.pop("params", None))
        }
        self.match_input = NameMatcher([*self.inputs, *supplied_inputs(supplied or {})])
        self.match_param = NameMatcher(self.params)
        self._match_list = _list_name_matcher(self.inputs, self.fields.get("actions"))
        for name, each in self.inputs.items():
            if each.of:
                self.inputs[name] = dataclasses.replace(each, of=[self._match_list(n) for n in each.lists])
        self.actions = {
            name: self._action(at, each)
            for name, at, each in reader.named((*path, "actions"), self.fields.pop("actions", None))
        }
        if "goals" in self.fields:
            self.fields["goals"] = self.goals(reader, (*path, "goals"), self.fields["goals"])

    def goals(self, reader: Reader, path: KeyPath, raw: object, more_actions: Iterable[str] = ()) -> Goals:
        """Read goals that refer to this brain, from its own file or from a scenario's."""
        lists = [name for each in self.inputs.values() for name in each.lists]
        lists += [each.targets for each in self.actions.values() if each.targets]
        values = NameMatcher([*self.inputs, *self.params, *lists])
        return read_goals(reader, path, raw, values, NameMatcher([*self.actions, *more_actions]))

    def brain(self) -> Brain:
        """Return the brain. If it has faults, record them and return a stand-in with the same names."""
        if "fallback" in self.fields:
            self.fields["fallback"] = NameMatcher(self.actions)(self.fields["fallback"])
        parts: dict[str, Any] = {"inputs": self.inputs, "params": self.params, "actions": self.actions}
        try:
            return Brain(**parts, **self.fields)
        except DefinitionError as error:
            for fault in error.faults:
                self.reader.fault((*self.path, *fault.path), fault.message)
            misnamed = {
                fault.path for fault in error.faults if len(fault.path) == 2 and fault.path[0] in parts
            }
        parts["actions"] = dict.fromkeys(self.actions, Action())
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
            make = partial(_input, supplied.get(name, Input()))
            inputs[name] = self.reader.build((*path, name), make, fields) or Input()
        return inputs | {name: each for name, each in supplied.items() if name not in inputs}

    def _param(self, path: KeyPath, raw: object) -> Param:
        fields = self.reader.section(path, {"value": raw} if isinstance(raw, str) else raw, keys.PARAM)
        return self.reader.build(path, Param, fields, required=["value"]) or Param(1.0)

    def _action(self, path: KeyPath, raw: object) -> Action:
        def stray_key_hint(key: str) -> str | None:
            hint = " It belongs in an entry of the action's 'consider' list."
            return hint if key in keys.CONSIDER else None

        fields = self.reader.section(path, raw, keys.ACTION, stray_key_hint)
        parts = self._considerations((*path, "consider"), fields.pop("consider", None))
        requires = [
            self._require(*each)
            for each in self.reader.listed((*path, "requires"), fields.pop("requires", None))
        ]
        fields |= {key: self.match_param(fields[key]) for key in ACTION_NUMBERS if key in fields}
        if "targets" in fields:
            fields["targets"] = self._match_list(fields["targets"])
        make = partial(Action, *parts, requires=[each for each in requires if each is not None])
        return self.reader.build(path, make, fields) or Action()

    def _require(self, path: KeyPath, raw: object) -> Require | None:
        fields = self.reader.section(path, {"input": raw} if isinstance(raw, str) else raw, keys.REQUIRE)
        if "input" in fields:
            fields["input"] = self.match_input(fields["input"])
        return self.reader.build(path, Require, fields, required=["input"])

    def _considerations(self, path: KeyPath, raw: object) -> list[Consideration]:
        return [self.consideration(at, each) for at, each in self.reader.listed(path, raw)]

    def consideration(self, path: KeyPath, raw: object) -> Consideration:
        """Read one consideration. If it has faults, record them and return a stand-in."""
        return self._piece(path, raw, {}).consideration

    def _piece(self, path: KeyPath, raw: object, extra: keys.Section) -> Piece:
        reader = self.reader
        if isinstance(raw, str) and ":" not in raw:
            reader.fault(
                path, f"a consideration is a mapping, not {describe_value(raw)}. Write {{input: {raw}}}."
            )
            return Piece(Group())
        if has_key(raw, *keys.GROUP):
            fields = reader.section(path, raw, {**keys.GROUP, **extra})
            until = fields.pop("until", None)
            parts = self._considerations((*path, "consider"), fields.pop("consider", None))
            return Piece(reader.build(path, partial(Group, *parts), fields) or Group(), until)

        faults_before = len(reader.faults)
        name = get_any_case(raw, "curve")
        kind = self.curves.get(fold(name.strip())) if isinstance(name, str) else Linear
        if kind is None:
            hint = " Your own curves come with curves=[...] or --curves." if has_key(raw, "with") else ""
            reader.fault((*path, "curve"), unknown("curve", name, self.curves) + hint)
            raw = {
                key: value
                for key, value in reader.mapping(path, raw).items()
                if fold(key) in {*keys.CONSIDER, *extra}
            }
            kind = Linear
        allowed = {**keys.CONSIDER, **keys.curve_keys(kind), **extra}
        fields = reader.section(path, raw, allowed, partial(self._stray_curve_key_hint, kind))
        own: dict[str, Any] = {key: fields.pop(key) for key in ("input", "range", "invert") if key in fields}
        until = fields.pop("until", None)
        fields.pop("curve", None)
        if "input" in own:
            own["input"] = self.match_input(own["input"])
        curve = self._curve(path, kind, fields)
        has_faults = len(reader.faults) > faults_before
        if curve is None or (has_faults and "input" not in own and not get_any_case(raw, "pieces")):
            curve = Constant(0.0)  # It needs no input, so no fault follows from the one just found.
        made = reader.build(path, Consider, {**own, "curve": curve})
        return Piece(made or Consider(own.get("input"), Constant(0.0)), until)

    def _stray_curve_key_hint(self, kind: type[Curve], key: str) -> str | None:
        if key in map(fold, keys.own_keys(kind)):
            return " The numbers of your own curve go under 'with'."
        owners = [name for name, each in self.curves.items() if key in keys.curve_keys(each)]
        if not owners:
            return None
        return f" It belongs to 'curve: {' or '.join(owners)}', and this curve is {kind.name}."

    def _curve(self, path: KeyPath, kind: type[Curve], fields: dict[str, Any]) -> Curve | None:
        reader = self.reader
        if not is_built_in(kind):
            fields |= reader.section((*path, "with"), fields.pop("with", None), keys.own_keys(kind))
        fields = {
            key: self.match_param(value) if key in kind.parameters() else value
            for key, value in fields.items()
        }
        if "pieces" in fields and kind is Piecewise:
            listed = reader.listed((*path, "pieces"), fields.pop("pieces"))
            return self._piecewise(path, [self._piece(*each, keys.PIECE) for each in listed], fields)
        if "through" in fields and is_built_in(kind):
            if len(fields) > 1:
                others = ", ".join(repr(key) for key in fields if key != "through")
                reader.fault((*path, "through"), f"this sets all of the curve's numbers. Remove {others}.")
            if len(fields["through"]) != 2:
                reader.fault((*path, "through"), "must be two points, such as [[0.2, 0.1], [0.8, 0.9]].")
                return None
            return reader.build(path, partial(kind.through, *fields["through"]), {})  # type: ignore[attr-defined]
        required = [field.name for field in dataclasses.fields(kind) if field.default is dataclasses.MISSING]
        return reader.build(path, kind, fields, required=required)

    def _piecewise(self, path: KeyPath, pieces: list[Piece], fields: dict[str, Any]) -> Curve | None:
        curve = self.reader.build(path, partial(Piecewise, pieces), fields)
        if curve is not None and self.reader.build(path, partial(Consider, None, curve), {}) is not None:
            return curve
        # A stand-in whose pieces are in order, so that their considerations are still checked.
        in_order = [Piece(piece.consideration, float(i)) for i, piece in enumerate(pieces)]
        return Piecewise([*in_order, Piece(Group())])


def _list_name_matcher(inputs: Mapping[str, Input], actions: object) -> NameMatcher:
    """Return a matcher for lists of targets. They are declared nowhere, so the commonest spelling wins."""
    named = [get_any_case(each, "targets") for each in actions.values()] if isinstance(actions, dict) else []
    read_from = [name for each in inputs.values() for name in each.lists]
    counts = Counter([*read_from, *map(str, named)])
    usual = {fold(name): name for name, _ in reversed(counts.most_common())}
    distinct = len(set(read_from)) > len(set(map(fold, read_from)))
    return NameMatcher(read_from if distinct else (usual[fold(name)] for name in read_from))


def _input(default: Input, range: tuple[float, float] | None = None, **fields: Any) -> Input:
    return Input(*(range or (default.low, default.high)), **fields)
