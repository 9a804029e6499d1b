"""Build considerations from a document. A faulty one gets a stand-in, so that the rest is still checked."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from volition.errors import KeyPath
from volition.faults import fold, unknown
from volition.files.read import keys
from volition.files.read.reader import NameMatcher, Reader, get_any_case, has_key
from volition.files.syntax.scalars import describe_value
from volition.formulas.builtin_curves import Constant, Linear
from volition.formulas.curve import Curve, is_built_in
from volition.model.considerations import Consider, Consideration, Group, Piece, Piecewise, Use
from volition.model.inputs import Input

Curves = Mapping[str, type[Curve]]


@dataclasses.dataclass
class ConsiderationReader:
    """`named` is the brain's own table of considerations, as it was parsed."""

    reader: Reader
    curves: Curves
    inputs: Mapping[str, Input]
    match_input: Callable[[str], str]
    match_param: NameMatcher
    named: Mapping[str, Any]

    def __post_init__(self) -> None:
        self._match_named = NameMatcher(self.named)

    def listed(self, path: KeyPath, raw: object) -> list[Consideration]:
        return [self.one(at, each) for at, each in self.reader.listed(path, raw)]

    def one(self, path: KeyPath, raw: object) -> Consideration:
        """Read one consideration. If it has faults, record them and return a stand-in."""
        return self._piece(path, raw, {}).consideration

    def _piece(self, path: KeyPath, raw: object, extra: keys.Section) -> Piece:
        reader = self.reader
        if isinstance(raw, str) and ":" not in raw:
            key = "use" if raw in self.named else "input"
            reader.fault(
                path, f"a consideration is a mapping, not {describe_value(raw)}. Write {{{key}: {raw}}}."
            )
            return Piece(Group())

        faults_before = len(reader.faults)
        layers = self._with_named(raw)
        if layers is None:  # The brain reports the unknown name, or the circle.
            name = get_any_case(raw, "use")
            use = reader.build(path, Use, {"use": self._match_named(name)})
            return Piece(use or Group(), reader.section(path, _only(raw, extra), extra).get("until"))
        is_use, is_group = len(layers) > 1, has_key(layers[-1], *keys.GROUP)
        own_keys = {
            **(keys.CURVED_GROUP if is_group else keys.CONSIDER),
            **(keys.USE if is_use else {}),
            **extra,
        }
        name = next((get_any_case(each, "curve") for each in layers if has_key(each, "curve")), None)
        kind = self.curves.get(fold(name.strip())) if isinstance(name, str) else Linear
        if kind is None:
            hint = " Your own curves come with curves=[...] or --curves." if has_key(raw, "with") else ""
            if has_key(raw, "curve"):
                reader.fault((*path, "curve"), unknown("curve", name, self.curves) + hint)
            raw, kind = _only(raw, own_keys), Linear
        curve_keys = keys.curve_keys(kind)
        if is_use:  # Here the numbers of a user's curve may also stand outside of `with`.
            curve_keys = keys.optional({**curve_keys, **keys.own_keys(kind)})
        fields = reader.section(path, raw, {**own_keys, **curve_keys}, partial(self._stray_key_hint, kind))
        names_curve, until = fields.pop("curve", None) is not None, fields.pop("until", None)
        own = self._own_fields(path, {key: fields.pop(key) for key in own_keys if key in fields}, layers)

        if is_use:
            numbers = self._numbers(path, kind, fields, is_change=True) or {}
            changes = own | numbers | ({"curve": kind} if names_curve else {})
            return Piece(reader.build(path, Use, changes) or Group(), until)
        curve = self._curve(path, kind, fields) if names_curve or fields or not is_group else None
        if is_group:
            make = partial(Group, *own.pop("consider", ()))
            return Piece(reader.build(path, make, {**own, "curve": curve}) or Group(), until)
        has_faults = len(reader.faults) > faults_before
        if curve is None or (has_faults and "input" not in own and not get_any_case(raw, "pieces")):
            curve = Constant(0.0)  # It needs no input, so no fault follows from the one just found.
        made = reader.build(path, Consider, {**own, "curve": curve})
        has_names = self.inputs.get(own.get("input", ""), Input()).one_of is not None
        if has_names and len(reader.faults) > faults_before:
            return Piece(Group(), until)
        return Piece(made or Consider(own.get("input"), Constant(0.0)), until)

    def _with_named(self, raw: object) -> list[Any] | None:
        """Return a consideration, then the one that it uses, and so on. None if that leads nowhere."""
        layers, seen = [raw], set()
        while has_key(layers[-1], "use"):
            name = self._match_named(get_any_case(layers[-1], "use"))
            if not isinstance(name, str) or name in seen or name not in self.named:
                return None
            seen.add(name)
            layers.append(self.named[name])
        return layers

    def _own_fields(self, path: KeyPath, own: dict[str, Any], layers: list[Any]) -> dict[str, Any]:
        """Return the keys that are not the curve's, with names spelt as they were declared."""
        if "use" in own:
            own["use"] = self._match_named(own["use"])
        if "input" in own:
            own["input"] = self.match_input(own["input"])
        if "consider" in own:
            own["consider"] = self.listed((*path, "consider"), own["consider"])
        if "range" in own:
            own["range"] = tuple(map(self.match_param, own["range"]))
        if "scores" in own:
            name = next((get_any_case(each, "input") for each in layers if has_key(each, "input")), None)
            names = self.inputs.get(self.match_input(str(name)), Input()).one_of or ()
            scores = self.reader.match_keys((*path, "scores"), own["scores"], NameMatcher(names))
            own["scores"] = {key: self.match_param(number) for key, number in scores.items()}
        return own

    def _stray_key_hint(self, kind: type[Curve], key: str) -> str | None:
        if key in map(fold, keys.own_keys(kind)):
            return " The numbers of your own curve go under 'with'."
        owners = [name for name, each in self.curves.items() if key in keys.curve_keys(each)]
        if not owners:
            return None
        return f" It belongs to 'curve: {' or '.join(owners)}', and this curve is {kind.name}."

    def _curve(self, path: KeyPath, kind: type[Curve], fields: dict[str, Any]) -> Curve | None:
        numbers = self._numbers(path, kind, fields, is_change=False)
        if numbers is None:
            return None
        if kind is Piecewise and "pieces" in numbers:
            return self._piecewise(path, numbers.pop("pieces"), numbers)
        required = [field.name for field in dataclasses.fields(kind) if field.default is dataclasses.MISSING]
        return self.reader.build(path, kind, numbers, required=required)

    def _numbers(
        self, path: KeyPath, kind: type[Curve], fields: dict[str, Any], *, is_change: bool
    ) -> dict[str, Any] | None:
        """Return the keyword arguments of a curve. With `is_change`, they replace some of another's."""
        reader = self.reader
        if not is_built_in(kind):
            own_keys = keys.optional(keys.own_keys(kind)) if is_change else keys.own_keys(kind)
            fields = fields | reader.section((*path, "with"), fields.get("with"), own_keys)
        numbers = {
            key: self.match_param(value) if key in kind.parameters() else value
            for key, value in fields.items()
            if key != "with"
        }
        if "pieces" in numbers and kind is Piecewise:
            listed = reader.listed((*path, "pieces"), numbers["pieces"])
            numbers["pieces"] = [self._piece(*each, keys.PIECE) for each in listed]
        if "through" not in numbers or not is_built_in(kind):
            return numbers
        if len(numbers) > 1:
            others = ", ".join(repr(key) for key in numbers if key != "through")
            reader.fault((*path, "through"), f"this sets all of the curve's numbers. Remove {others}.")
        if len(numbers["through"]) != 2:
            reader.fault((*path, "through"), "must be two points, such as [[0.2, 0.1], [0.8, 0.9]].")
            return None
        curve = reader.build(path, partial(kind.through, *numbers["through"]), {})  # type: ignore[attr-defined]
        return curve and {key: getattr(curve, key) for key in kind.parameters()}

    def _piecewise(self, path: KeyPath, pieces: list[Piece], fields: dict[str, Any]) -> Curve | None:
        curve = self.reader.build(path, partial(Piecewise, pieces), fields)
        if curve is not None and self.reader.build(path, partial(Consider, None, curve), {}) is not None:
            return curve
        # A stand-in whose pieces are in order, so that their considerations are still checked.
        in_order = [Piece(piece.consideration, float(i)) for i, piece in enumerate(pieces)]
        return Piecewise([*in_order, Piece(Group())])


def _only(raw: object, section: keys.Section) -> dict[str, Any]:
    return {key: value for key, value in raw.items() if fold(key) in section} if isinstance(raw, dict) else {}
