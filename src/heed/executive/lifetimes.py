"""How long what was fed lasts: the `hold` and the `timeout` of all signals at once."""

import math

import numpy as np

from heed.arrays import FloatArray, IntArray
from heed.executive.schemas import Signal
from heed.executive.terms import TRUE


class Lifetimes:
    """By slot. A slot whose signal has neither a hold nor a timeout is left alone."""

    def __init__(self) -> None:
        self._now = math.inf
        self._mortal, self._any_mortal = np.zeros(0, bool), False
        self._lay_out(np.zeros((6, 0)))

    def grow(self, more: int) -> None:
        self._mortal = np.pad(self._mortal, (0, more))
        self._lay_out(np.pad(self._table, ((0, 0), (0, more))))

    def begin(self, slot: int, signal: Signal) -> None:
        """Give a slot to a signal that has not been heard yet."""
        self._mortal[slot] = mortal = bool(signal.hold or signal.timeout)
        self._any_mortal |= mortal
        self._hold[slot], self._timeout[slot] = signal.hold, signal.timeout or math.inf
        self._forget(slot)

    def end(self, slot: int) -> None:
        self._mortal[slot] = False

    def inherit(self, slot: int, old: "Lifetimes", old_slot: int) -> None:
        self._table[:, slot] = old._table[:, old_slot]

    def step(self, now: float, fed: IntArray, values: FloatArray) -> None:
        """Hear the `fed` slots of `values`, and put there what each reads now: NaN if it lapsed."""
        rewound, self._now = now < self._now, now
        if not self._any_mortal:
            return
        if len(fed):
            self._latest[fed], self._heard[fed] = (latest := values[fed]), now
            high = fed[latest > TRUE]
            self._held[high], self._held_until[high] = values[high], now + self._hold[high]
        if rewound:  # whatever was heard in the future is from before a rewind
            self._forget(np.flatnonzero(self._heard > now))
        present = np.where(now - self._heard <= self._timeout, self._latest, math.nan)
        np.copyto(present, self._held, where=now < self._held_until)
        np.copyto(values, present, where=self._mortal)

    def _forget(self, slots: int | IntArray) -> None:
        self._latest[slots] = math.nan
        self._heard[slots] = self._held_until[slots] = -math.inf

    def _lay_out(self, table: FloatArray) -> None:
        self._table = table
        self._hold, self._timeout, self._latest, self._heard, self._held, self._held_until = table
