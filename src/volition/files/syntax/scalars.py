"""What a scalar's text may mean, as pydantic types. Whether a value is legal is the model's to say."""

from __future__ import annotations

import math
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from volition.faults import fold
from volition.files.syntax.parse_yaml import decimal_comma

_FLAGS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def described(value: object) -> str:
    """A value, for a message."""
    if isinstance(value, (dict, list)):
        return "a mapping" if isinstance(value, dict) else "a list"
    return "empty" if value is None else repr(value if len(str(value)) <= 60 else f"{str(value)[:57]}...")


def parse_number(text: str) -> float | None:
    """The number that the text spells, or None. Text that nearly does raises ValueError."""
    word = text.strip().lower().replace("\u2212", "-")
    if re.fullmatch(r"[-+]?[\d.]*\d(,\d+)+(\.\d+)?", word):
        raise ValueError(decimal_comma(word))
    try:
        number = float(int(word, 0) if re.match("0[xo]", word) else re.sub(r"\.(?=inf|nan)", "", word))
    except ValueError:
        return None
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise ValueError(f"must be a finite number, not {'NaN' if math.isnan(number) else described(text)}.")
    return number


def parse_flag(text: str) -> bool | None:
    return _FLAGS.get(fold(text.strip()))


def parse_input_value(value: object) -> float | None:
    """An input's value as it is written: a number, true or false, or nothing for a missing one."""
    if value is None:
        return None
    flag = parse_flag(value) if isinstance(value, str) else None
    if flag is None and (not isinstance(value, str) or parse_number(value) is None):
        raise ValueError(f"must be a number, true or false, not {described(value)}.")
    return _number(value) if flag is None else float(flag)


def _share(value: object) -> float:
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return _number(value.rstrip()[:-1]) / 100
    return _number(value)


def _number(value: object) -> float:
    if (number := parse_number(value) if isinstance(value, str) else None) is None:
        raise ValueError(f"must be a number, not {described(value)}.")
    return number


def _number_or_param(value: object) -> float | str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"must be a number or a param's name, not {described(value)}.")
    return value if (number := parse_number(value)) is None else number


def _flag(value: object) -> bool:
    if (flag := parse_flag(value) if isinstance(value, str) else None) is None:
        raise ValueError(f"must be true or false, not {described(value)}.")
    return flag


def _name(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"must be a name, not {described(value)}.")
    return value


def _a_list(value: object) -> object:
    if not isinstance(value, list):
        raise ValueError(f"must be a list in square brackets, not {described(value)}.")
    return value


def _a_pair(value: object) -> object:
    if not isinstance(value, list) or len(value) != 2:
        found = f"{len(value)} values" if isinstance(value, list) else described(value)
        hint = " Decimals take a point, not a comma." if isinstance(value, list) and len(value) > 2 else ""
        raise ValueError(f"must be two numbers in square brackets, not {found}.{hint}")
    return value


def a_mapping(value: object) -> dict[str, Any]:
    """A mapping's entries. A key with nothing after it counts as an empty one."""
    if value is not None and not isinstance(value, dict):
        glued = isinstance(value, str) and re.search(r"\w:\S", value)
        hint = " A key needs a space after its colon." if glued else ""
        raise ValueError(f"must be a mapping of keys to values, not {described(value)}.{hint}")
    return value or {}


def _number_or_pair(value: object) -> object:
    return tuple(map(_number, _a_pair(value))) if isinstance(value, list) else _number(value)  # type: ignore[call-overload]


def _pair_or_pairs(value: object) -> object:
    if isinstance(value, list) and all(isinstance(each, list) for each in value):
        return [_number_or_pair(each) for each in value]
    return _number_or_pair(_a_pair(value))


def _names(value: object) -> object:
    return [_name(each) for each in value] if isinstance(value, list) else _name(value)


Num = Annotated[float, BeforeValidator(_number)]
Whole = Annotated[float, BeforeValidator(_number), WithJsonSchema({"type": "integer"})]
NumOrParam = Annotated[Any, PlainValidator(_number_or_param), WithJsonSchema({"type": ["number", "string"]})]
Flag = Annotated[bool, BeforeValidator(_flag)]
Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[Any, PlainValidator(_names, json_schema_input_type=str | list[str])]
_PAIR = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
Pair = Annotated[tuple[Num, Num], BeforeValidator(_a_pair), WithJsonSchema(_PAIR)]
NumOrPair = Annotated[
    Any, PlainValidator(_number_or_pair), WithJsonSchema({"anyOf": [{"type": "number"}, _PAIR]})
]
PairOrPairs = Annotated[
    Any, PlainValidator(_pair_or_pairs), WithJsonSchema({"anyOf": [_PAIR, {"type": "array", "items": _PAIR}]})
]
Points = Annotated[list[Annotated[list[Num], BeforeValidator(_a_list)]], BeforeValidator(_a_list)]
NumByName = Annotated[dict[str, Num], BeforeValidator(a_mapping)]
ShareByName = Annotated[
    dict[str, Annotated[Any, PlainValidator(_share), WithJsonSchema({"type": ["number", "string"]})]],
    BeforeValidator(a_mapping),
]
NumOrPairByName = Annotated[dict[str, NumOrPair], BeforeValidator(a_mapping)]
