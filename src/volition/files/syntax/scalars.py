"""Pydantic types that convert scalars from text. Checking that a value is legal belongs in `model`."""

from __future__ import annotations

import math
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from volition.faults import fold
from volition.files.syntax.document import Quoted
from volition.files.syntax.parse_yaml import decimal_comma_message

_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def describe_value(value: object) -> str:
    """Return a short description of a value, for an error message."""
    if isinstance(value, (dict, list)):
        return "a mapping" if isinstance(value, dict) else "a list"
    if value is None:
        return "empty"
    return repr(value if len(str(value)) <= 60 else f"{str(value)[:57]}...")


def parse_number(text: str) -> float | None:
    """Return the number that the text spells, or None. Raises ValueError for `0,5`, infinity and NaN."""
    word = text.strip().lower().replace("\u2212", "-")
    if re.fullmatch(r"[-+]?[\d.]*\d(,\d+)+(\.\d+)?", word):
        raise ValueError(decimal_comma_message(word))
    try:
        number = float(int(word, 0) if re.match("0[xo]", word) else re.sub(r"\.(?=inf|nan)", "", word))
    except ValueError:
        return None
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise ValueError(
            f"must be a finite number, not {'NaN' if math.isnan(number) else describe_value(text)}."
        )
    return number


def parse_flag(text: str) -> bool | None:
    """Return the truth value that the text spells, such as `yes` or `0`, or None."""
    return _FLAGS.get(fold(text.strip()))


def parse_input_value(value: object) -> float | None:
    """Return a number, true or false as a float, and None as None. Raises ValueError for anything else."""
    if value is None:
        return None
    flag = parse_flag(value) if isinstance(value, str) else None
    if flag is None and (not isinstance(value, str) or parse_number(value) is None):
        raise ValueError(f"must be a number, true or false, not {describe_value(value)}.")
    return _number(value) if flag is None else float(flag)


def _share(value: object) -> float:
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return _number(value.rstrip()[:-1]) / 100
    return _number(value)


def _number(value: object) -> float:
    number = parse_number(value) if isinstance(value, str) else None
    if number is None:
        raise ValueError(f"must be a number, not {describe_value(value)}.")
    return number


def _number_or_param(value: object) -> float | str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"must be a number or a param's name, not {describe_value(value)}.")
    return str(value) if (number := parse_number(value)) is None else number


def _flag(value: object) -> bool:
    flag = parse_flag(value) if isinstance(value, str) else None
    if flag is None:
        raise ValueError(f"must be true or false, not {describe_value(value)}.")
    return flag


def _name(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"must be a name, not {describe_value(value)}.")
    return str(value)


def parse_plain_data(value: object) -> object:
    """Return the game's own data. Without quotes, what spells a number, true or false is one."""
    if isinstance(value, dict):
        return {key: parse_plain_data(each) for key, each in value.items()}
    if isinstance(value, list):
        return [parse_plain_data(each) for each in value]
    if not isinstance(value, str) or isinstance(value, Quoted):
        return value if value is None else str(value)
    if value in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return parse_flag(value)
    if re.fullmatch(r"[-+]?[0-9]{1,300}", value):
        return int(value)
    return (
        _number(value) if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", value) else value
    )


def _check_list(value: object) -> object:
    if not isinstance(value, list):
        raise ValueError(f"must be a list in square brackets, not {describe_value(value)}.")
    return value


def _check_pair(value: object) -> object:
    if not isinstance(value, list) or len(value) != 2:
        found = f"{len(value)} values" if isinstance(value, list) else describe_value(value)
        hint = " Decimals take a point, not a comma." if isinstance(value, list) and len(value) > 2 else ""
        raise ValueError(f"must be two numbers in square brackets, not {found}.{hint}")
    return value


def check_mapping(value: object) -> dict[str, Any]:
    """Return a mapping as it is, and None as an empty one. Raises ValueError for anything else."""
    if value is not None and not isinstance(value, dict):
        lacks_space = isinstance(value, str) and re.search(r"\w:\S", value)
        hint = " A key needs a space after its colon." if lacks_space else ""
        raise ValueError(f"must be a mapping of keys to values, not {describe_value(value)}.{hint}")
    return value or {}


def _number_or_pair(value: object) -> object:
    return tuple(map(_number, _check_pair(value))) if isinstance(value, list) else _number(value)  # type: ignore[call-overload]


def _pair_or_pairs(value: object) -> object:
    if isinstance(value, list) and all(isinstance(each, list) for each in value):
        return [_number_or_pair(each) for each in value]
    return _number_or_pair(_check_pair(value))


def _names(value: object) -> object:
    return [_name(each) for each in value] if isinstance(value, list) else _name(value)


Num = Annotated[float, BeforeValidator(_number)]
Whole = Annotated[float, BeforeValidator(_number), WithJsonSchema({"type": "integer"})]
NumOrParam = Annotated[Any, PlainValidator(_number_or_param), WithJsonSchema({"type": ["number", "string"]})]
Flag = Annotated[bool, BeforeValidator(_flag)]
Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[Any, PlainValidator(_names, json_schema_input_type=str | list[str])]
_PAIR = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
Pair = Annotated[tuple[Num, Num], BeforeValidator(_check_pair), WithJsonSchema(_PAIR)]
_ENDS = _PAIR | {"items": {"type": ["number", "string"]}}
PairOrParams = Annotated[tuple[NumOrParam, NumOrParam], BeforeValidator(_check_pair), WithJsonSchema(_ENDS)]
NumOrPair = Annotated[
    Any, PlainValidator(_number_or_pair), WithJsonSchema({"anyOf": [{"type": "number"}, _PAIR]})
]
PairOrPairs = Annotated[
    Any, PlainValidator(_pair_or_pairs), WithJsonSchema({"anyOf": [_PAIR, {"type": "array", "items": _PAIR}]})
]
Points = Annotated[list[Annotated[list[Num], BeforeValidator(_check_list)]], BeforeValidator(_check_list)]
NumByName = Annotated[dict[str, Num], BeforeValidator(check_mapping)]
NumOrParamByName = Annotated[dict[str, NumOrParam], BeforeValidator(check_mapping)]
_SCALAR = {"type": ["string", "number", "boolean"]}
Scalars = Annotated[
    Any, PlainValidator(_names), WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]})
]
"""One value or a list of them, left as text."""
Formula = Annotated[str, BeforeValidator(_name), WithJsonSchema({"type": ["string", "number"]})]
PlainData = Annotated[Any, PlainValidator(parse_plain_data), WithJsonSchema({})]
ShareByName = Annotated[
    dict[str, Annotated[Any, PlainValidator(_share), WithJsonSchema({"type": ["number", "string"]})]],
    BeforeValidator(check_mapping),
]
NumOrPairByName = Annotated[dict[str, NumOrPair], BeforeValidator(check_mapping)]
