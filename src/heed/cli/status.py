"""`heed status`."""

import json
import math
from typing import Any

import typer

from heed.cli.options import AsJson
from heed.cli.remote import TIMEOUT, Namespace, Timeout, connected

TASK_FIELDS = ("task", "status", "reason", "step", "weight", "standing")
MOOD_FIELDS = ("name", "cause", "valence", "arousal", "control")


def status(as_json: AsJson = False, namespace: Namespace = "", timeout: Timeout = TIMEOUT) -> None:
    """Show a robot's tasks, winners, pose and teammates."""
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
        "troubles": [*reply.troubles, *reply.complaints],
        "team": _team_facts(reply) if reply.member else None,
    }


def _team_facts(reply: Any) -> dict[str, Any]:
    mates = {
        mate.name: {
            "heard": mate.heard,
            "age": mate.age,
            "pose": [mate.pose.x, mate.pose.y, mate.pose.yaw],
            "battery": mate.battery,
            "claims": list(mate.claims),
        }
        if math.isfinite(mate.age)
        else None
        for mate in reply.teammates
    }
    return {"name": reply.member, "claims": list(reply.claims), "teammates": mates}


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
        "Team": _team_in_words(**facts["team"]) if facts["team"] else [],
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


def _team_in_words(name: str, claims: list[str], teammates: dict[str, Any]) -> list[str]:
    lines = [f"{name}, this robot, claims {', '.join(claims) or 'nothing'}"]
    for other, mate in teammates.items():
        if mate is None:
            lines.append(f"{other} has not been heard; try `heed doctor`")
            continue
        where = f"x {mate['pose'][0]:.2f} m, y {mate['pose'][1]:.2f} m"
        claimed = ", ".join(mate["claims"]) or "nothing"
        lines.append(
            f"{other}, at {where} with {mate['battery']:.0%}, claims {claimed}"
            if mate["heard"]
            else f"{other}, silent for {mate['age']:.0f} s, was at {where} and claimed {claimed}"
        )
    return lines


def _guard_in_words(reason: str, stopped: bool) -> str:
    return "emergency stop; `heed estop --release` ends it" if stopped else reason or "clear"
