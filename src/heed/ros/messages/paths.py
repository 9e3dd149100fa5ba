"""Finds interfaces by their names, and numbers inside any message by a path."""

import math
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rosidl_parser.definition import AbstractNestedType, Array, BasicType, NamespacedType

from heed.errors import InputError, unknown

_INDEX = re.compile(r"-?[0-9]+")
_PATH = re.compile(r"\w+(\.\w+|\[-?[0-9]+\])*", re.ASCII)


def interface(name: str, kind: str) -> Any:
    """Return the class of `package/KIND/Name` or `package/Name`; `kind` is msg, srv or action."""
    if not (parts := re.fullmatch(rf"(\w+)/(?:{kind}/)?(\w+)", name)):
        raise InputError(f"expected a type of the form package/{kind}/Name, got '{name}'")
    package, wanted = parts.groups()
    try:
        module = import_module(f"{package}.{kind}")
    except ImportError:
        cause = f"unknown type '{name}': there is no package '{package}' with {kind} types"
        raise InputError(f"{cause}. Install it, and source its workspace.") from None
    known = [each for each in vars(module) if each[0].isupper() and "_" not in each]
    if wanted not in known:
        raise unknown("type", wanted, known, where=f"{package}/{kind}")
    return getattr(module, wanted)


def fields_of(message: Any) -> dict[str, Any]:
    """Return the rosidl type of each field of a message class."""
    return dict(zip(message.get_fields_and_field_types(), message.SLOT_TYPES, strict=True))


def field_type(message: Any, name: str) -> Any:
    if name not in (fields := fields_of(message)):
        raise unknown("field", name, fields, where=message.__name__)
    return fields[name]


def class_of(field: NamespacedType) -> Any:
    return getattr(import_module(".".join(field.namespaces)), field.name)


def parse_path(path: str) -> tuple[str | int, ...]:
    """Return the names and indices of `button_1.is_pressed`, `axes[1]` or `axes.1`."""
    if not _PATH.fullmatch(path):
        raise InputError(f"expected a field such as 'linear.x' or 'axes[1]', got '{path}'")
    return tuple(int(p) if _INDEX.fullmatch(p) else p for p in re.findall(r"[-\w]+", path))


def number_reader(message: Any, path: str) -> Callable[[Any], float]:
    """Return what reads a path in messages of a class. Past the end of a list, it reads NaN."""
    steps = parse_path(path)
    _check(field_type(message, str(steps[0])), steps[1:], path)

    def read(value: Any) -> float:
        try:
            for step in steps:
                value = value[step] if isinstance(step, int) else getattr(value, step)
        except IndexError:
            return math.nan
        return float(value[0] if isinstance(value, bytes) else value)

    return read


def _check(field: Any, steps: tuple[str | int, ...], path: str) -> None:
    for step in steps:
        if isinstance(field, NamespacedType):
            field = field_type(class_of(field), str(step))
        elif not isinstance(field, AbstractNestedType):
            raise InputError(f"'{path}' goes too far: end it before '{step}'")
        elif isinstance(step, str):
            raise InputError(f"'{path}' passes a list: put an index, such as [0], before '{step}'")
        elif isinstance(field, Array) and not -field.size <= step < field.size:
            raise InputError(f"'{path}' is past the end of a list of {field.size}")
        else:
            field = field.value_type
    if isinstance(field, NamespacedType):
        parts = ", ".join(fields_of(class_of(field)))
        raise InputError(f"'{path}' is a {field.name}, not a number. Add one of: {parts}.")
    if isinstance(field, AbstractNestedType):
        raise InputError(f"'{path}' is a list, not a number. Add an index, as in '{path}[0]'.")
    if not isinstance(field, BasicType):
        raise InputError(f"'{path}' is text. A signal is a number or a truth value.")
