"""The library's parameter table, and keywords as its settings."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from . import _native

# In the order of stereo_param_type.
_TYPES = ("integer", "switch", "choice", "preset", "rectangle", "length")


@dataclass(frozen=True)
class Parameter:
    """One of the keywords that decide the map."""

    name: str
    type: str
    """"integer", "switch", "choice", "preset", "rectangle" or "length"."""
    lowest: float
    highest: float
    keywords: Mapping[str, int]
    """The words that it takes, such as "auto", with the numbers that they stand for."""
    methods: tuple[str, ...]
    """The methods for which it counts."""
    help: str


def _read_table() -> dict[str, Parameter]:
    rows = _native.parameters()
    all_methods = next(keywords for name, _, _, _, keywords, *_ in rows if name == "method")
    table = {}
    for option, type_, lowest, highest, keywords, method_bits, help_ in rows:
        name = option.replace("-", "_")
        methods = tuple(method for method, bit in all_methods if method_bits >> bit & 1)
        table[name] = Parameter(
            name, _TYPES[type_], lowest, highest, dict(keywords), methods, help_
        )
    return table


PARAMETERS: Mapping[str, Parameter] = MappingProxyType(_read_table())
"""Every parameter by its keyword, in the order of the command's help."""


def _to_text(parameter: Parameter, value: object) -> str:
    is_switch = parameter.type == "switch" and value in (0, 1)
    if is_switch or isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if parameter.type == "rectangle" and isinstance(value, tuple | list) and len(value) == 4:
        return "{}x{}+{}+{}".format(*value)
    return str(value)


def to_settings(keywords: Mapping[str, object]) -> _native.Settings:
    """Leaves out what is None. The library judges the values."""
    for name in keywords.keys() - PARAMETERS.keys():
        alike = difflib.get_close_matches(name, PARAMETERS, 2)
        remedy = f"did you mean {' or '.join(alike)}?" if alike else "see stereo.PARAMETERS"
        raise TypeError(f"there is no parameter '{name}'; {remedy}")
    return tuple(
        (name, _to_text(PARAMETERS[name], value))
        for name, value in keywords.items()
        if value is not None
    )


def resolve(settings: _native.Settings) -> dict[str, bool | int | float | str]:
    """The value of every parameter, with those that the preset gives."""
    numbers = {name.replace("-", "_"): number for name, number in _native.resolve(settings)}
    values: dict[str, bool | int | float | str] = {}
    for name, parameter in PARAMETERS.items():
        words = {number: word for word, number in parameter.keywords.items()}
        if parameter.type == "preset":
            values[name] = dict(settings).get(name, next(iter(parameter.keywords)))
        elif parameter.type == "rectangle":
            values[name] = dict(settings).get(name, "off")
        elif parameter.type == "switch":
            values[name] = bool(numbers[name])
        elif parameter.type == "length":
            values[name] = numbers[name]
        else:
            values[name] = words.get(int(numbers[name]), int(numbers[name]))
    return values
