"""A node with a goal and no way to it fails in bounded time."""

from collections.abc import Iterable

from heed.executive.endings import Endings, is_wanted
from heed.executive.graph import Node
from heed.executive.network import Activity
from heed.settings.executive import ExecutiveSettings

PERIOD = 0.25
"""s between looks, which walk the graph in Python."""


def fail_stalled(
    nodes: Iterable[Node],
    activity: Activity,
    seconds: float,
    endings: Endings,
    settings: ExecutiveSettings,
) -> None:
    """Count `seconds` against each node whose goal is wanted while no leaf works towards it."""
    working: dict[Node, bool] = {}

    def works(node: Node) -> bool:
        if node not in working:
            below = (works(edge.child) for edge in node.edges if activity.open[edge.index])
            busy = activity.released[node.index] and (node.leaf is not None or any(below))
            working[node] = bool(busy)
        return working[node]

    for node in nodes:
        if not node.goal or not (node.spent or node.steps):
            continue
        if node.spent and not is_wanted(node, activity):
            endings.reset(node, activity)
        elif node.spent or (activity.released[node.index] and not works(node)):
            node.idle += seconds
            finished = node.spent or all(
                step.finished and not step.current.when for step in node.steps
            )
            if finished and node.idle > settings.settling:
                endings.fail(node, f"its work is over, but '{node.goal}' does not hold", activity)
            elif node.idle > settings.patience and not node.schema.timeout:
                cause = f"'{node.goal}' does not hold, and no step could run for {node.idle:.0f} s"
                endings.fail(node, cause, activity)
        else:
            node.idle = 0.0
