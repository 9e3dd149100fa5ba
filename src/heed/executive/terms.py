"""Calls such as `reach(red)`, and the conditions built from them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import Template
from typing import NamedTuple, TypeAlias

from heed.files.parser import plain_value

TRUE = 0.5
"""A signal is true above this."""

OWN = "self"
"""As a signal's argument in a schema, it stands for the node."""

Bindings: TypeAlias = Mapping[str, str]
"""Each parameter's argument, as written: a word, a number or text in double quotes."""


def text_of(argument: str) -> str:
    """Return an argument without its quotes."""
    return str(json.loads(argument)) if argument.startswith('"') else argument


def value_of(argument: str) -> str | float:
    """Return an argument as a number or a truth value if it is written as one, else as text."""
    value = plain_value(argument)
    return value if isinstance(value, int | float) else text_of(argument)


def with_arguments(text: str, bindings: Bindings) -> str:
    """Return a text with each `$parameter` in it replaced by its argument."""
    return Template(text).safe_substitute({p: text_of(a) for p, a in bindings.items()})


class Call(NamedTuple):
    """A task or a signal, with its arguments."""

    name: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})" if self.arguments else self.name

    def bind(self, bindings: Bindings) -> Call:
        if not bindings:
            return self
        return Call(self.name, tuple(bindings.get(word, word) for word in self.arguments))


Operand: TypeAlias = Call | float


def _bound(operand: Operand, bindings: Bindings) -> Operand:
    """Bind a signal's arguments. A bare parameter stands for a number or for a whole signal."""
    if not isinstance(operand, Call):
        return operand
    if operand.name in bindings and not operand.arguments:
        value = value_of(bindings[operand.name])
        return Call(value) if isinstance(value, str) else float(value)
    return operand.bind(bindings)


def _written(operand: Operand) -> str:
    """Return an operand as text that parses to the very same again."""
    if isinstance(operand, Call):
        return str(operand)
    return repr(operand).removesuffix(".0").replace("inf", "1e999")


@dataclass(frozen=True)
class Comparison:
    """With its defaults, a bare signal."""

    left: Operand
    operator: str = ">"
    right: Operand = TRUE

    def __str__(self) -> str:
        left, right = map(_written, (self.left, self.right))
        bare = (self.operator, self.right) == (">", TRUE)
        return left if bare else f"{left} {self.operator} {right}"

    def bind(self, bindings: Bindings) -> Comparison:
        left, right = _bound(self.left, bindings), _bound(self.right, bindings)
        return Comparison(left, self.operator, right)

    def signals(self) -> Iterator[Call]:
        return (operand for operand in (self.left, self.right) if isinstance(operand, Call))


@dataclass(frozen=True)
class Logic:
    """`and` or `or` over several conditions, or `not` over one."""

    operator: str
    parts: tuple[Condition, ...]

    def __str__(self) -> str:
        parts = [
            f"({part})" if isinstance(part, Logic) and part.operator != "not" else str(part)
            for part in self.parts
        ]
        return f"not {parts[0]}" if self.operator == "not" else f" {self.operator} ".join(parts)

    def bind(self, bindings: Bindings) -> Logic:
        return Logic(self.operator, tuple(part.bind(bindings) for part in self.parts))

    def signals(self) -> Iterator[Call]:
        return (signal for part in self.parts for signal in part.signals())


Condition: TypeAlias = Comparison | Logic


def both(first: Condition | None, second: Condition | None) -> Condition | None:
    return Logic("and", (first, second)) if first and second else first or second
