"""The pace of the motivation and emotion nodes, which take their messages on a timer."""

from itertools import pairwise

import pytest
from heed_ros import msg
from rosgraph_msgs.msg import Clock

from heed.messages.fields import read_stamp, stamp_message, values_message
from heed.ros import topics
from heed.ros.messages.types import ROS


@pytest.mark.parametrize("node", ["motivation", "emotion"])
def test_signals_go_on_when_time_runs_back_and_cease_with_the_decisions(graph, node):
    signals = graph.record(topics.SIGNALS)
    clock, decisions = graph.publisher(topics.CLOCK), graph.publisher(topics.DECISION)
    decision = msg.Decision(values=values_message(ROS, {"forward": 0.0, "turn": 0.0}))
    now = 5000.0

    def tick():
        nonlocal now
        now += 0.05
        clock.publish(Clock(clock=stamp_message(ROS, now)))

    def stamps():
        return [read_stamp(each.stamp) for each in signals]

    graph.node.create_timer(0.02, tick)
    deciding = graph.node.create_timer(0.02, lambda: decisions.publish(decision))
    graph.start(node, robot="burger", use_sim_time=True)
    graph.until(lambda: len(signals) > 10, "signals")
    gaps = sorted(after - before for before, after in pairwise(stamps()))
    assert 0.14 < gaps[len(gaps) // 2] < 0.31

    now = 1.0
    graph.until(lambda: sum(stamp < 1000 for stamp in stamps()) > 3, "signals in the new time")
    deciding.cancel()
    graph.idle(1.0)
    signals.clear()
    graph.idle(0.5)
    assert not signals
