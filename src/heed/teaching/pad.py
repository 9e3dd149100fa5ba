"""The pad stage: it turns axes and buttons into what the person wants, and distrusts the pad."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from heed.geometry import Velocity
from heed.robot import Robot
from heed.settings.pad import PadSettings
from heed.teaching.pad_profile import PadProfile

EAGER = 1.5
"""s by which the stick may be pushed ahead of the dead-man button. Any longer, and it is stuck."""
TO_HAND_BACK = "To let it go on, press a dead-man button and let go, or run `heed hand-back`."

STILL = Velocity()


class Grip(NamedTuple):
    """What one message of the pad, or its silence, asks for."""

    command: Velocity | None = None
    """m/s and rad/s, while the person holds the wheels."""
    teaching: bool = False
    """Whether a takeover is under way. A command of zero in it still teaches nothing."""
    spoilt: bool = False
    """Whether the pad has failed, so that nothing is to be learned from the takeover."""
    hands_back: bool = False
    """The person has just let go. Nothing else gives the wheels back to the executive."""
    stop: bool = False
    order: Literal["keep", "forget"] | None = None
    complaint: str = ""
    """Said once for each fault."""


class Pad:
    def __init__(self, profile: PadProfile, robot: Robot, settings: PadSettings) -> None:
        self._profile, self._robot, self._settings = profile, robot, settings
        self._places = profile.places
        self._held = self._armed = self._frozen = False
        self._heard = self._changed = self._trusted = -math.inf
        self._input: tuple[Sequence[float], Sequence[int]] = ((), ())
        self._keep = self._forget = True  # until seen up, so that a stuck button orders nothing
        self._complaint = ""

    def step(self, now: float, axes: Sequence[float], buttons: Sequence[int]) -> Grip:
        """Take in a message. Its sequences are kept, and must not be changed afterwards."""
        profile, self._heard = self._profile, now
        # Any change shows that a pad is alive, but once it has frozen only the stick's does.
        if self._stick(axes) != self._stick(self._input[0]):
            self._frozen = False
        if (axes, buttons) != self._input and not self._frozen:
            self._input, self._changed = (axes, buttons), now
        stop = profile.stop.pressed(axes, buttons)
        drive = profile.drive.pressed(axes, buttons)
        held = drive or profile.teach.pressed(axes, buttons)
        if fault := self._misfit(axes, buttons, *self._places):
            # Such a pad can still stop the robot, but a dead-man that it lacks is never let go.
            self._armed, was_held, self._held = False, self._held, held
            let_go = was_held and not held and not self._misfit(axes, buttons, "teach", "drive")
            command = STILL if held or was_held else None
            grip = Grip(None if let_go else command, spoilt=True, hands_back=let_go, stop=stop)
            return grip._replace(complaint=self._once(fault))

        forward, turn = self._travel(axes[profile.forward]), self._travel(axes[profile.turn])
        if not (forward or turn):
            self._trusted = now
        elif self._armed and held and now - self._changed >= self._settings.frozen:
            self._frozen, self._held = True, False  # as when it is lost
            fault = (
                f"the pad has not changed for {self._settings.frozen:g} s, so the robot stops "
                f"until the stick moves, and learns nothing from that. {TO_HAND_BACK}"
            )
            return Grip(STILL, spoilt=True, stop=stop, complaint=self._once(fault))
        self._armed = held and (self._armed or now - self._trusted < EAGER)
        let_go, self._held = self._held and not held, held
        order = self._order(axes, buttons)
        if not held:
            return Grip(hands_back=let_go, stop=stop, order=order)
        if not self._armed:
            axis = profile.forward if forward else profile.turn
            fault = (
                f"axis {axis} is not centred, so the stick is ignored. Let go of it. "
                "If it drifts, raise pad.dead_zone; if it is a trigger, choose another profile."
            )
            return Grip(STILL, stop=stop, order=order, complaint=self._once(fault))
        self._trusted, self._complaint, robot = now, "", self._robot
        top_speed = robot.max_forward if forward > 0 else robot.max_reverse
        command = Velocity(forward * top_speed, turn * robot.max_turn)
        return Grip(command, teaching=not drive, stop=stop, order=order)

    def watch(self, now: float) -> Grip | None:
        """Return what to do, once, if the pad has fallen silent while it was held."""
        if now - self._heard > self._settings.timeout and (grip := self.lose()):
            fault = "the pad fell silent, so the robot stops, and learns nothing from that"
            return grip._replace(complaint=self._once(f"{fault}. {TO_HAND_BACK}"))
        return None

    def lose(self) -> Grip | None:
        """Give the pad up. If it was held the robot stays still, even if it returns let go."""
        held, self._held, self._armed, self._trusted = self._held, False, False, -math.inf
        return Grip(STILL, spoilt=True) if held else None

    def _stick(self, axes: Sequence[float]) -> list[float]:
        return [axes[i] for i in (self._profile.forward, self._profile.turn) if i < len(axes)]

    def _once(self, fault: str) -> str:
        said, self._complaint = self._complaint, fault
        return "" if fault == said else fault

    def _misfit(self, axes: Sequence[float], buttons: Sequence[int], *keys: str) -> str:
        for key in keys:
            kind, index = self._places[key]
            if index >= len(axes if kind == "axis" else buttons):
                return (
                    f"the pad has {len(axes)} axes and {len(buttons)} buttons, but '{key}' is "
                    f"{kind} {index}, so it cannot drive. Choose another profile with pad:=NAME."
                )
        return ""

    def _travel(self, value: float) -> float:
        """Return an axis from -1 to 1, rising from 0 at the edge of the dead zone."""
        zone = self._settings.dead_zone
        if not zone < abs(value) < math.inf:
            return 0.0
        return math.copysign(min((abs(value) - zone) / (1 - zone), 1.0), value)

    def _order(
        self, axes: Sequence[float], buttons: Sequence[int]
    ) -> Literal["keep", "forget"] | None:
        kept, self._keep = self._keep, self._profile.keep.pressed(axes, buttons)
        forgot, self._forget = self._forget, self._profile.forget.pressed(axes, buttons)
        if self._forget and not forgot:
            return "forget"
        return "keep" if self._keep and not kept else None
