"""Judges what the robot has measured of its own build against its profile. No ROS is needed."""

import math
from collections.abc import Iterator

from heed.curiosity.portrait import Measures, Mounting, Portrait
from heed.geometry import wrap
from heed.robot import Robot
from heed.ros.symptoms import Finding, namespace_option
from heed.settings.guard import GuardSettings

WRONG_WAY = 2.6
"""rad from which on it is said to face backwards."""
GAINS = (0.8, 1.2)
"""Sound wheels lie within these."""
TIMING = 0.05
"""s by which a delay may be mismeasured: one cycle."""
UNMOVED = "the robot has not moved enough to tell"


def physique(portrait: Portrait, guard: GuardSettings | None, namespace: str) -> Iterator[Finding]:
    """`guard` is None if its settings are not known."""
    if portrait.measures:
        yield _wheels(portrait.measures, portrait.robot, guard)
        yield _mount(portrait, portrait.measures.lidar)
    if portrait.own:
        parts = "; ".join(portrait.own.lines(portrait.robot))
        where = namespace_option(namespace)
        remedy = f"If that is a mast or a load, hide it with: heed mark body{where}"
        yield Finding("body", "warning", f"these stay put however it moves: {parts}", remedy)


def _wheels(measures: Measures, robot: Robot, guard: GuardSettings | None) -> Finding:
    known = [response for response in (measures.forward, measures.turn) if response]
    if not known:
        return Finding("wheels", "ok", f"{UNMOVED}; that takes a few starts, stops and turns")
    message, remedies = "; ".join(measures.wheels()), []
    if len(known) == 1:
        message += f"; {'turn' if measures.forward else 'forward'}: {UNMOVED}"
    delay = max(response.delay for response in known)
    fastest = max(robot.max_forward, robot.max_reverse)
    # The standoff takes up a little lateness, as a stock TurtleBot3's, and the margin stays clear.
    if guard and delay > guard.latency + max(guard.standoff / fastest, TIMING):
        remedies.append(
            f"The guard allows for {guard.latency:g} s, so it brakes late. "
            f"Set guard.latency to {delay + TIMING:.2f}."
        )
    if not all(GAINS[0] <= response.gain <= GAINS[1] for response in known):
        remedies.append(
            "The wheels do not make the speed that is asked. Check the battery and the base's "
            "driver, and that the profile's max_forward and max_turn are no more than it can do."
        )
    return Finding("wheels", "warning" if remedies else "ok", message, " ".join(remedies))


def _mount(portrait: Portrait, found: Mounting | None) -> Finding:
    if not found:
        return Finding("lidar", "ok", f"{UNMOVED} how it is mounted; that takes a metre or so")
    profile = portrait.robot.lidar
    off = abs(wrap(found.yaw - profile.yaw))
    faults, fixes = [], []
    if found.upside_down not in (None, profile.upside_down):
        faults.append("upside down" if found.upside_down else "the right way up")
        fixes.append(f"upside_down: {str(found.upside_down).lower()}")
    if found.is_turned_from(profile):
        faults.append(
            "the wrong way round" if off > WRONG_WAY else f"turned by {math.degrees(off):.0f}°"
        )
        fixes.append(f"yaw: {found.yaw:.2f}")
    if not faults:
        doubt = "; it has not turned enough to tell which way up" * (found.upside_down is None)
        return Finding("lidar", "ok", f"its yaw is {found.yaw:.2f} rad, as in the profile{doubt}")
    message = f"it is mounted {' and '.join(faults)}, so the guard looks in the wrong place."
    remedy = (
        f"Under `lidar:` in the profile, {portrait.profile}, or in a copy of it, "
        f"put `{'` and `'.join(fixes)}`. Then launch again."
    )
    return Finding("lidar", "error", message, remedy)
