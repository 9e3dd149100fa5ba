"""A node with a goal and no way to it fails in bounded time."""

from collections.abc import Iterable

from heed.executive.endings import Endings
from heed.executive.graph import Edge, Node
from heed.executive.mesh import Activity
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
    """Count `seconds` against each of the nodes whose goal is wanted while no leaf works for it."""
    working: dict[Node, bool] = {}
    met, is_open = activity.met.tolist(), activity.open.tolist()

    def works(node: Node) -> bool:
        if not activity.released[node.index]:
            return False
        if node not in working:
            below = (is_busy(s.current) for s in node.work if is_open[s.current.index])
            working[node] = node.leaf is not None or any(below)
        return working[node]

    def is_busy(edge: Edge) -> bool:
        """A step with a timeout may wait, since it will end by itself."""
        return works(edge.child) or bool(edge.timeout and not met[edge.child.index])

    for node in nodes:
        if met[node.index] or works(node):
            node.idle = 0.0
            continue
        asking = [edge for edge in node.incoming if is_open[edge.index]]
        if not asking:
            if node.spent:
                endings.reset(node, activity)
            continue
        node.idle += seconds
        over = [step.finished and not step.current.when for step in node.work]
        if (node.spent or (over and all(over))) and node.idle > settings.settling:
            endings.fail(node, f"its work is over, but '{node.goal}' does not hold", activity)
        elif node.idle > settings.patience and not all(edge.timeout for edge in asking):
            cause = f"'{node.goal}' does not hold, and nothing could run for {node.idle:.0f} s"
            endings.fail(node, cause, activity)
