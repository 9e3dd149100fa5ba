"""Judges who is connected to whom, from the ROS graph alone. No ROS is needed."""

from collections.abc import Iterator
from itertools import product

from heed.ros.symptoms import NODES, SCAN, STANDBY, Endpoint, Finding, Graph

ONLOOKERS = ("_ros2cli", "recorder", "rosbag2_recorder", "rviz", "rqt")
"""How the names of nodes begin that subscribe to cmd_vel, and are no base."""


def absence(graph: Graph) -> Finding | None:
    """Return why there is nothing to examine, if neither Heed nor a robot is in the namespace."""
    scan = graph.wiring()["scan"]
    if any(graph.full(name) in graph.nodes for name in NODES) or graph.publishers(scan):
        return None
    homes = sorted({_folder(node) for node in graph.nodes if node.endswith("/guard")})
    lidars = sorted({_folder(e.topic) for e in graph.endpoints if e.type == SCAN and e.publishes})
    if others := homes or lidars:
        return Finding(
            "namespace",
            "error",
            f"nothing runs in {graph.namespace}, but {'Heed' if homes else 'a robot'} is in "
            f"{', '.join(others)}",
            f"Add --namespace {others[0]}, and launch with namespace:={others[0]}.",
        )
    return Finding(
        "namespace",
        "error",
        f"neither Heed nor a robot is to be seen in {graph.namespace}",
        "Start the robot's bringup and Heed. If they run, give this shell their ROS_DOMAIN_ID, "
        "RMW_IMPLEMENTATION and discovery settings.",
    )


def mismatches(graph: Graph) -> Iterator[Finding]:
    """Yield a finding for each pair of nodes, one of them Heed's, that cannot talk on a topic."""
    heeds = {graph.full(name) for name in NODES}
    wheels = graph.wiring()["cmd_vel"]
    for topic in sorted({end.topic for end in graph.endpoints if end.node in heeds}):
        pairs = list(product(graph.publishers(topic), graph.subscribers(topic)))
        talking = {(out.node, into.node) for out, into in pairs if not _clash(out, into)}
        fed = {listener for _, listener in talking}
        # One finding serves all of Heed's nodes that fail with the same stranger.
        failing = {
            out.node if into.node in heeds else into.node: (out, into)
            for out, into in pairs
            if {out.node, into.node} & heeds and (out.node, into.node) not in talking
        }
        for stranger, (out, into) in failing.items():
            cause, remedy = _clash(out, into) or ("", "")
            if topic == wheels and out.type != into.type:
                stamped = str(into.type.endswith("Stamped")).lower()
                remedy = f"If {into.node} is the base, launch with stamped:={stamped}."
            vital = into.node not in fed if into.node in heeds else topic == wheels and not fed
            yield Finding(
                f"{topic} with {stranger}", "error" if vital else "warning", cause, remedy
            )


def wheels(graph: Graph) -> Finding:
    """Judge cmd_vel, which the guard alone should publish, and a base should hear."""
    topic, guards = graph.wiring()["cmd_vel"], {graph.full("guard"), graph.full(STANDBY)}
    bases = {
        end.node
        for end in graph.subscribers(topic)
        if not end.node.rpartition("/")[2].startswith(ONLOOKERS)
    }
    if not bases:
        remedy = "Start the robot's bringup, or remap cmd_vel to the topic that its base takes."
        return Finding("cmd_vel", "error", f"no base subscribes to {topic}", remedy)
    if rivals := sorted({end.node for end in graph.publishers(topic)} - guards):
        message = f"{topic} is also published by {', '.join(rivals)}, which the guard cannot check"
        remedy = "End that node, or remap its cmd_vel and name the new topic in a velocity schema."
        if any(rival.endswith("/docking_server") for rival in rivals):
            remedy += " Nav2's docking server needs a remap of its own."
        return Finding("cmd_vel", "warning", message, remedy)
    return Finding("cmd_vel", "ok", f"{topic} goes to {', '.join(sorted(bases))}")


def elsewhere(graph: Graph, topic: str) -> str:
    """Return what to do if the kind of message awaited on a topic is published on another."""
    types = {end.type for end in graph.subscribers(topic)}
    others = sorted(
        {e.topic for e in graph.endpoints if e.publishes and e.type in types and not e.latched}
    )
    name = topic.rpartition("/")[2]
    for other in others:
        if other != topic and other.endswith(f"/{name}"):
            if name == "tf":
                where = "global" if other == "/tf" else "namespaced"
                return f"Transforms are on {other}: launch with tf:={where}."
            return (
                f"There is {other}: if that is this robot, launch with namespace:={_folder(other)}."
            )
    return f"There is {others[0]}: if that is the one, remap {name} to it." if others else ""


def _clash(out: Endpoint, into: Endpoint) -> tuple[str, str] | None:
    """Return why a subscription cannot hear a publisher, and what to do, by the rules of DDS."""
    if out.type != into.type:
        cause = f"type mismatch: {out.node} sends {out.type}, but {into.node} takes {into.type}"
        return cause, "Give both the same type, or remap one of them."
    for offered, demanded, lesser, greater in (
        (out.reliable, into.reliable, "best-effort", "reliable"),
        (out.latched, into.latched, "volatile", "transient-local"),
    ):
        if demanded and not offered:
            cause = f"QoS mismatch: {out.node} is {lesser}, but {into.node} asks for {greater}"
            return cause, f"Make the publisher {greater}, or the subscription {lesser}."
    return None


def _folder(name: str) -> str:
    return name.rpartition("/")[0] or "/"
