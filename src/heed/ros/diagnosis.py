"""Judges what was seen of a running system: what is wrong, and what to do. No ROS is needed.

A fault is named at its cause. A node that is silent only because its input is, is not blamed.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from heed.guard.guard import NO_COMMAND
from heed.ros import connections
from heed.ros.physique import physique
from heed.ros.symptoms import INNER, NODES, Finding, Graph, Symptoms, namespace_option, silence

SILENCE = 2.0
"""s without a message that make a topic silent: two scans at a fifth of real time."""
SKEW = 1.0
"""s by which clocks may seem to differ. It covers Wi-Fi's delay, and is AMCL's tolerance."""
CLOCK = "/clock"
LOCALISERS = ("amcl", "slam_toolbox")
OUTPUTS = {"perception": "heed/percepts", "executive": "heed/cmd_vel", "guard": "heed/guard_state"}


class Sensor(NamedTuple):
    level: Literal["warning", "error"]
    remedy: str
    period: float = 0.0
    """s that may pass between two messages, if that is more than SILENCE."""


SENSORS = {
    "scan": Sensor(
        "error",
        "Check the bringup, the lidar's cable and LDS_MODEL. A docked TurtleBot 4 turns it off.",
    ),
    "odom": Sensor("error", "Check the bringup, and that the base is on and connected."),
    "battery_state": Sensor(
        "warning", "Check the bringup. Unheard, the battery counts as full.", 15
    ),
    "camera_info": Sensor("warning", "Start the camera's driver, or no object can be found."),
}


def diagnose(symptoms: Symptoms) -> list[Finding]:
    """Return a finding for each thing that was examined, be it well or not."""
    graph = symptoms.graph
    if absence := connections.absence(graph):
        return [absence]
    clocks = _clocks(symptoms)
    # While simulated time stands, everything is silent, and that says nothing.
    flowing = [] if _paused(symptoms) else [*_sensors(symptoms), *_localisation(symptoms)]
    return [
        *(_node(symptoms, name) for name in NODES),
        *(_inner_node(symptoms, name) for name in INNER),
        *flowing,
        connections.wheels(graph),
        *connections.mismatches(graph),
        clocks,
        *_build(symptoms),
        *_team(symptoms),
    ]


def _build(symptoms: Symptoms) -> Iterator[Finding]:
    graph = symptoms.graph
    if symptoms.portrait and graph.full("curiosity") in graph.nodes:
        yield from physique(symptoms.portrait, symptoms.guard, graph.namespace)


def _team(symptoms: Symptoms) -> Iterator[Finding]:
    """A robot goes on without its teammates, so none of this is an error."""
    if unheard := {name for name, heard in symptoms.teammates.items() if not heard}:
        remedy = (
            "Run `heed doctor` on each: one that is not localised says nothing. All need the same "
            "scenario, ROS_DOMAIN_ID and team_topic."
        )
        yield Finding("team", "warning", f"nothing is heard from {_list(unheard)}", remedy)
    elif symptoms.teammates:
        yield Finding("team", "ok", f"hears {_list(set(symptoms.teammates))}")
    if symptoms.complaints:
        remedy = (
            "Give the robots of a team one scenario, and each team its own team_topic. "
            "This is shown until the executive is restarted."
        )
        yield Finding("bulletins", "warning", "; ".join(symptoms.complaints), remedy)


def _live(symptoms: Symptoms, part: str) -> bool:
    return part in symptoms.heard and symptoms.heard[part].age <= SILENCE


def _paused(symptoms: Symptoms) -> bool:
    return _live(symptoms, OUTPUTS["guard"]) and symptoms.heard[OUTPUTS["guard"]].frozen


def _node(symptoms: Symptoms, name: str) -> Finding:
    graph = symptoms.graph
    count = graph.nodes.count(graph.full(name))
    if not count:
        remedy = f"Launch it with {name}:=true, or read in the launch's output why it ended."
        return Finding(name, "error", f"{graph.full(name)} is not running", remedy)
    guarding = name == "guard" and _live(symptoms, OUTPUTS[name])
    where = namespace_option(graph.namespace)
    if guarding and symptoms.stopped:
        remedy = f"When it is safe: heed estop --release{where}"
        return Finding(name, "error", "the emergency stop is engaged", remedy)
    if guarding and symptoms.overridden and symptoms.reason == NO_COMMAND:
        remedy = f"Press a dead-man button and let go, or: heed hand-back{where}"
        return Finding(name, "warning", "a joypad was lost while it had the wheels", remedy)
    if count > 1:
        return _doubled(graph, name)
    if _live(symptoms, OUTPUTS[name]):
        held = name == "guard" and symptoms.reason
        return Finding(name, "ok", f"running: {symptoms.reason}" if held else "running")
    fed = {
        "perception": _live(symptoms, "odom") and symptoms.map_frame in symptoms.joined,
        "executive": _live(symptoms, OUTPUTS["perception"]),
        "guard": True,
    }
    if not fed[name]:
        return Finding(name, "ok", "waiting for its input")
    remedy = "It hangs, was killed a moment ago, or is cut off. Read the launch's output."
    return Finding(name, "error", f"{graph.full(OUTPUTS[name])} is silent", remedy)


def _inner_node(symptoms: Symptoms, name: str) -> Finding:
    """One that the executive has never heard is taken to be switched off."""
    if name in symptoms.silent:
        return silence(name)
    count = symptoms.graph.nodes.count(symptoms.graph.full(name))
    if count > 1:
        return _doubled(symptoms.graph, name)
    return Finding(name, "ok", "running" if count else f"not running; {name}:=true starts it")


def _doubled(graph: Graph, name: str) -> Finding:
    message = f"{graph.nodes.count(graph.full(name))} nodes are named {graph.full(name)}"
    remedy = "End all but one. A node that was killed is still listed for about 20 s."
    return Finding(name, "warning", message, remedy)


def _sensors(symptoms: Symptoms) -> Iterator[Finding]:
    graph, wiring = symptoms.graph, symptoms.graph.wiring()
    for part, (level, remedy, period) in SENSORS.items():
        if part not in wiring:
            continue
        topic, heard = wiring[part], symptoms.heard.get(part)
        needed = [wiring.get("image", topic), topic] if part == "camera_info" else [topic]
        quiet = heard.age if heard else symptoms.watched
        if missing := next((name for name in needed if not graph.publishers(name)), None):
            remedy = connections.elsewhere(graph, missing) or remedy
            yield Finding(part, level, f"{missing} is silent: nobody publishes it", remedy)
        elif quiet > max(period, SILENCE) or not (heard or period):
            sender = graph.publishers(topic)[0].node
            message = f"{topic} is silent: nothing from {sender} for {quiet:.0f} s"
            yield Finding(part, level, message, remedy)
        else:
            yield Finding(part, "ok", f"{topic} is {'heard' if heard else 'on offer'}")


def _localisation(symptoms: Symptoms) -> Iterator[Finding]:
    if not _live(symptoms, "odom"):
        return
    graph, odometry, frame = symptoms.graph, symptoms.heard["odom"].frame, symptoms.map_frame
    if frame in symptoms.joined:
        yield Finding("localisation", "ok", f"tf joins '{frame}' and '{odometry}'")
        return
    waiting = graph.full("perception") in graph.nodes and not _live(symptoms, OUTPUTS["perception"])
    if not (waiting or graph.publishers(graph.full("map"))):
        yield Finding("localisation", "ok", "by odometry alone, which drifts")
        return
    tf, scan = graph.wiring()["tf"], symptoms.heard.get("scan")
    message = f"no localisation: nothing on {tf} joins the frames '{frame}' and '{odometry}'"
    remedy = (
        "Start AMCL, and give it the robot's pose with 2D Pose Estimate in RViz. "
        f"If the map is drawn in the odometry frame, launch with map_frame:={odometry}."
    )
    if not graph.publishers(tf):
        remedy = connections.elsewhere(graph, tf) or remedy
    elif scan and scan.frame not in symptoms.joined:
        message += f", and the lidar's frame '{scan.frame}' is missing too"
        remedy = f"Start robot_state_publisher, without which AMCL cannot use a scan. {remedy}"
    yield Finding("localisation", "error" if waiting else "warning", message, remedy)


def _clocks(symptoms: Symptoms) -> Finding:
    """A node subscribes to /clock exactly if it has `use_sim_time`."""
    graph = symptoms.graph
    present = {graph.full(name) for name in (*NODES, *INNER, *LOCALISERS)} & set(graph.nodes)
    following = present & {end.node for end in graph.subscribers(CLOCK)}
    leads = {
        f"the stamps on {graph.wiring()[part]}": symptoms.heard[part].ahead
        for part in ("scan", "odom", "heed/percepts", "heed/guard_state")
        if _live(symptoms, part)
    }

    def wrong(message: str, remedy: str) -> Finding:
        return Finding("clocks", "error", message, remedy)

    if following and not graph.publishers(CLOCK):
        message = f"use_sim_time is set on {_list(following)}, but nobody publishes {CLOCK}"
        return wrong(message, "On a real robot, use_sim_time:=false. Otherwise, bridge the clock.")
    if following and following != present:
        message = (
            f"use_sim_time is set on {_list(following)}, but not on {_list(present - following)}"
        )
        return wrong(message, "Give every node the same use_sim_time.")
    if _paused(symptoms):
        return wrong("simulated time stands still", "Unpause the simulator, or play the bag.")
    if following:
        return Finding("clocks", "ok", "on simulated time")
    if off := {what: lead for what, lead in leads.items() if abs(lead) > SKEW}:
        if graph.publishers(CLOCK):
            message = f"the robot runs on {CLOCK}, but use_sim_time is not set on Heed"
            return wrong(message, "Launch with use_sim_time:=true.")
        gaps = "; ".join(
            f"{what} are {abs(lead):.1f} s {'ahead of' if lead > 0 else 'behind'} this machine"
            for what, lead in off.items()
        )
        remedy = "Set the machines by one time server, as with chrony. AMCL and RViz need that."
        return Finding("clocks", "warning", f"the clocks disagree: {gaps}", remedy)
    return Finding("clocks", "ok", f"none differs by over {SKEW:g} s")


def _list(names: set[str]) -> str:
    return ", ".join(sorted(names))
