"""Shares the wheels between the pad and people at consoles, so that only one of them drives."""

import math

from heed.geometry import Velocity
from heed.settings.pad import PadSettings
from heed.teaching.pad import STILL, Grip

TIMEOUT = 0.22
"""s of a console's silence that stop the robot. With the host's look at it, that is under 0.3 s."""
FROZEN = 30.0
"""s of one command that stop the robot. A held key, unlike a thumb on a stick, does not tremble."""
HOLDING = ("teach", "drive")
TO_GO_ON = "To let it go on, drive and let go, or hand the wheels back."


class Hands:
    """The pad comes first, since whoever holds it is beside the robot; then the first console.

    Each method returns the grip to obey, if there is one.
    """

    def __init__(self, settings: PadSettings) -> None:
        self._pad_timeout, self._pad_held = settings.timeout, -math.inf
        self._driver: str | None = None
        self._barred: set[str] = set()
        """Consoles that have to let go before they drive, so that none takes over by surprise."""
        self._command = STILL
        self._heard = self._changed = -math.inf

    def pad(self, now: float, grip: Grip) -> Grip | None:
        self._pad_held = -math.inf if grip.command is None else now
        if self._driver is None:
            return grip
        if grip.command is None and not grip.stop:
            return None
        said = grip.complaint or "the pad has taken the wheels from the console"
        return self._bar(self._driver, said)._replace(stop=grip.stop)

    def console(self, now: float, sender: str, hand: str, command: Velocity) -> Grip | None:
        if hand not in HOLDING:
            self._barred.discard(sender)
            if sender != self._driver:
                return None
            self._driver = None
            return Grip(hands_back=True) if hand == "let_go" else self._lost()
        if sender in self._barred:
            return None
        if now - self._pad_held < self._pad_timeout or self._driver not in (None, sender):
            self._barred.add(sender)
            return None
        if self._driver is None or command != self._command or command == STILL:
            self._command, self._changed = command, now
        self._driver, self._heard = sender, now
        if not math.isfinite(sum(command)):
            return self._bar(sender, f"the console's command is not a number. {TO_GO_ON}")
        if now - self._changed >= FROZEN:
            fault = f"the console's controls have not changed for {FROZEN:g} s, so the robot stops"
            return self._bar(sender, f"{fault}. {TO_GO_ON}")
        return Grip(command, teaching=hand == "teach")

    def is_barred(self, sender: str) -> bool:
        return sender in self._barred

    def watch(self, now: float) -> Grip | None:
        return self.lose() if now - self._heard > TIMEOUT else None

    def lose(self) -> Grip | None:
        """Give the console up. If it was driving, the robot stays still."""
        driver, self._driver = self._driver, None
        return None if driver is None else self._lost()

    def _lost(self) -> Grip:
        fault = "the driver at the console was lost, so the robot stops, and learns nothing"
        return Grip(STILL, spoilt=True, complaint=f"{fault} from that. {TO_GO_ON}")

    def _bar(self, sender: str, complaint: str) -> Grip:
        self._driver = None
        self._barred.add(sender)
        return Grip(STILL, spoilt=True, complaint=complaint)
