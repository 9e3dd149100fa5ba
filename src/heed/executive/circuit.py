"""Evaluates every condition in working memory at once, in a few array operations.

Conditions are reduced to two things: `a > b`, and `and` over literals. A literal is an index into
the truth array, where each wire is followed by its negation, so `literal ^ 1` is `not`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from heed.arrays import BoolArray, FloatArray, IntArray
from heed.executive.terms import Call, Comparison, Condition, Operand

TRUE, FALSE = 0, 1


class CircuitBuilder:
    """Collects conditions. Equal parts share a wire."""

    def __init__(self, slot_of: Callable[[Call], int]) -> None:
        self._slot_of = slot_of
        self._levels = [0]
        self._constants: dict[float, int] = {}
        self._comparators: dict[tuple[int, int], int] = {}
        self._gates: dict[tuple[int, ...], int] = {}

    def add_all(self, conditions: Iterable[Condition | None], *, absent: int) -> IntArray:
        """Return each condition's literal, or `absent` where there is none."""
        return np.array([absent if c is None else self.add(c) for c in conditions], np.intp)

    def add(self, condition: Condition) -> int:
        """Return the literal that will hold the condition's truth."""
        if isinstance(condition, Comparison):
            return self._compare(condition)
        if condition.operator == "not":
            return self.add(condition.parts[0]) ^ 1
        parts = map(self.add, condition.parts)
        if condition.operator == "and":
            return self._all(parts)
        return self._all([part ^ 1 for part in parts]) ^ 1

    def build(self) -> "Circuit":
        layers: dict[int, dict[tuple[int, ...], int]] = defaultdict(dict)
        for inputs, literal in self._gates.items():
            layers[self._levels[literal // 2]][inputs] = literal
        ordered = [layers[level] for level in sorted(layers)]
        return Circuit(len(self._levels), list(self._constants), self._comparators, ordered)

    def _compare(self, comparison: Comparison) -> int:
        a, b = self._operand(comparison.left), self._operand(comparison.right)
        if comparison.operator == ">":
            return self._above(a, b)
        if comparison.operator == "<=":
            return self._above(a, b) ^ 1
        if comparison.operator in ("==", "!="):
            equal = self._all((self._above(a, b) ^ 1, self._above(b, a) ^ 1))
            return equal ^ (comparison.operator == "!=")
        return self._above(b, a) ^ (comparison.operator == ">=")

    def _operand(self, operand: Operand) -> int:
        """Signals count from the front of the operand array, and constants from its back."""
        if isinstance(operand, Call):
            return self._slot_of(operand)
        return self._constants.setdefault(operand, -1 - len(self._constants))

    def _above(self, a: int, b: int) -> int:
        if (literal := self._comparators.get((a, b))) is None:
            literal = self._comparators[a, b] = self._wire(0)
        return literal

    def _all(self, literals: Iterable[int]) -> int:
        inputs = tuple(literals)
        if (literal := self._gates.get(inputs)) is None:
            literal = self._gates[inputs] = self._wire(
                1 + max([self._levels[i // 2] for i in inputs])
            )
        return literal

    def _wire(self, level: int) -> int:
        self._levels.append(level)
        return 2 * (len(self._levels) - 1)


class Circuit:
    def __init__(
        self,
        wires: int,
        constants: list[float],
        comparators: dict[tuple[int, int], int],
        layers: list[dict[tuple[int, ...], int]],
    ) -> None:
        self._blank = np.zeros(2 * wires, dtype=bool)
        self._blank[TRUE] = True
        self._constants = np.array(constants[::-1], dtype=float)
        operands = np.fromiter(chain.from_iterable(comparators), np.intp)
        self._left, self._right = operands.reshape(-1, 2).T.copy()
        self._compared = np.fromiter(comparators.values(), np.intp)
        self._layers = [
            (
                np.fromiter(chain.from_iterable(gates), np.intp),
                np.cumsum([0, *map(len, gates)])[:-1],
                np.fromiter(gates.values(), np.intp),
            )
            for gates in layers
        ]
        self._last: bytes | None = None
        self._truth = self._blank

    def evaluate(self, signals: FloatArray) -> BoolArray:
        """Return the truth of every literal, given every signal's value by slot.

        It is the same array as last time if no comparison has changed, as in most cycles.
        """
        operands = np.concatenate((signals, self._constants))
        negated = operands[self._left] <= operands[self._right]
        if (compared := negated.tobytes()) != self._last:
            self._last, self._truth = compared, self._propagated(negated)
        return self._truth

    def _propagated(self, negated: BoolArray) -> BoolArray:
        truth = self._blank.copy()
        # Of a wire and its negation, exactly one is set.
        truth[self._compared + negated] = True
        for inputs, starts, outputs in self._layers:
            truth[outputs + ~np.logical_and.reduceat(truth[inputs], starts)] = True
        return truth
