"""Gazebo's robot without Heed's own nodes: the test drives it and asks for the effects."""

import signal

import pytest
from geometry_msgs.msg import TwistStamped

from gazebo.mission import PATIENCE, Run, cottage
from heed.executive.effects import Request
from heed.messages.effects import requests_message
from heed.ros import topics
from heed.ros.messages.types import ROS
from heed.scenario import OBJECT_SIZE
from heed.sim.gazebo.carrier import ARRIVED, DECK
from heed.sim.gazebo.world import models


def test_it_charges_carries_what_is_near_and_feels_a_wall(graph, monkeypatch, tmp_path):
    objects = {"red": {"at": [1.0, 0.6]}, "blue": {"at": [2.0, 2.0]}}
    here = {"start": [0.6, 0.6, 3.14], "dock": [0.6, 0.6], "battery": {"charge": 0.5}}
    scenario = cottage(tmp_path, objects=objects, **here)
    run = Run(graph, monkeypatch, scenario, paced=False)
    red = models(run.site)["red"]
    charges, tf = graph.record(topics.BATTERY), graph.record(topics.TF)
    outcomes = graph.record(topics.OUTCOMES, topics.LATCHED)
    requests, wheels = graph.publisher(topics.REQUESTS), graph.publisher(topics.WHEELS)

    def ask(number, kind, name):
        def answers():
            return [outcome for outcome in outcomes if outcome.id == number]

        graph.until(requests.get_subscription_count, "the gripper listened", PATIENCE)
        run.go_on(1)  # for the node to discover the publisher in turn
        requests.publish(requests_message(ROS, [Request(number, kind, {"object": name})], []))
        graph.until(answers, f"the outcome of {kind}({name})", PATIENCE)
        return answers()[0]

    assert ask(1, "pick", "blue").reason == "blue is not within 0.5 m"
    assert ask(2, "pick", "red").succeeded
    run.go_on(0.3)
    assert run.bodies[red].z == pytest.approx(DECK, abs=ARRIVED)
    assert 50 < charges[-1].percentage < 55
    edge = next(e for m in reversed(tf) for e in m.transforms if e.header.frame_id == "map")
    shift = edge.transform.translation
    assert (shift.x, shift.y) == pytest.approx((0.6, 0.6), abs=0.04)

    assert run.node.end(signal.SIGINT) == 0
    graph.until(lambda: not requests.get_subscription_count(), "the node had gone")
    graph.start("gazebo", scenario=scenario, localise=False)
    tf.clear()
    assert ask(3, "drop", "red").succeeded
    run.go_on(0.3)
    assert run.bodies[red].z == pytest.approx(OBJECT_SIZE / 2, abs=ARRIVED)
    assert {edge.header.frame_id for message in tf[-20:] for edge in message.transforms} == {"odom"}

    assert not run.contacts
    ahead = TwistStamped()
    ahead.twist.linear.x = 0.2
    wheels.publish(ahead)
    graph.until(lambda: run.contacts, "the robot met the wall", PATIENCE)
    assert "wall" in run.contacts[0].data
