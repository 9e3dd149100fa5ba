"""The doctor gives no all-clear before it has heard from those who would know better."""

import rclpy

from heed.ros.control.names import STATUS
from heed.ros.observer import Observer


def test_an_executive_is_awaited_until_it_has_told_its_status(graph):
    observer = Observer(graph.node, graph.namespace)

    def awaits():
        graph.idle(0.1)
        return observer.awaits(observer.look().graph)

    assert not awaits()
    mute = rclpy.create_node("executive", context=graph.node.context, namespace=graph.namespace)
    graph.until(awaits, "the executive's discovery")
    graph.node.create_service(STATUS.type, STATUS.name, lambda _, reply: reply)
    graph.until(lambda: not awaits(), "its status")
    assert f"{graph.namespace}/executive" in observer.look().graph.nodes
    mute.destroy_node()
