"""`heed status`."""

import json
import math
from typing import Any

import typer

from heed.cli.remote import TIMEOUT, AsJson, Namespace, Timeout, connected

TASK_FIELDS = ("task", "status", "reason", "step", "weight", "standing")
MOOD_FIELDS = ("name", "cause", "valence", "arousal", "control")


def status(as_json: AsJson = False, namespace: Namespace = "", timeout: Timeout = TIMEOUT) -> None:
    """Show a robot's tasks, what holds its wheels, and where it is."""
    with connected(namespace, timeout) as client:
        from heed.ros.control import names

        facts = _facts(client.call(names.STATUS))
    typer.echo(json.dumps(facts) if as_json else _in_words(facts))


def _facts(reply: Any) -> dict[str, Any]:
    guards = ({"reason": guard.reason, "stopped": guard.stopped} for guard in reply.guard)
    moods = ({name: getattr(mood, name) for name in MOOD_FIELDS} for mood in reply.mood)
    return {
        "tasks": [{name: getattr(task, name) for name in TASK_FIELDS} for task in reply.tasks],
        "winners": dict(zip(reply.resources, reply.winners, strict=True)),
        "guard": next(guards, None),
        "pose": next(([pose.x, pose.y, pose.yaw] for pose in reply.pose), None),
        "localised": reply.localised,
        "battery": None if math.isnan(reply.battery) else reply.battery,
        "holding": list(reply.holding),
        "mood": next(moods, None),
        "scenario": reply.scenario or None,
        "troubles": list(reply.troubles),
    }


def _in_words(facts: dict[str, Any]) -> str:
    from heed.emotion.mood import Mood

    guard, pose, battery = facts["guard"], facts["pose"], facts["battery"]
    frame = "in the map" if facts["localised"] else "by odometry alone"
    rows = {
        "Tasks": [_task_in_words(**task) for task in facts["tasks"]] or ["none"],
        "Winners": [f"{each}: {node}" for each, node in facts["winners"].items()] or ["none"],
        "Guard": [_guard_in_words(**guard) if guard else "not heard; try `heed doctor`"],
        "Pose": [
            f"x {pose[0]:.2f} m, y {pose[1]:.2f} m, yaw {pose[2]:.2f} rad, {frame}"
            if pose
            else "unknown, as no percepts come; try `heed doctor`"
        ],
        "Battery": ["unknown" if battery is None else f"{battery:.0%}"],
        "Holding": facts["holding"],
        "Mood": [str(Mood(**facts["mood"]))] if facts["mood"] else [],
        "Scenario": [facts["scenario"] or "none"],
        "Note": facts["troubles"],
    }
    return "\n".join(
        f"{'' if i else title:<10}{line}"
        for title, lines in rows.items()
        for i, line in enumerate(lines)
    )


def _task_in_words(
    task: str, status: str, reason: str, step: str, weight: float, standing: bool
) -> str:
    traits = ", standing" * standing + f", weight {weight:g}" * (weight != 1)
    return f"{task} {status}{traits}{f': {step or reason}' if step or reason else ''}"


def _guard_in_words(reason: str, stopped: bool) -> str:
    return "emergency stop; `heed estop --release` ends it" if stopped else reason or "clear"
