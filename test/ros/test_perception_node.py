import pytest
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose, Velocity
from heed.readings import Odometry
from heed.ros import topics
from heed.ros.messages.drivers import odometry_message, transform_message
from heed.ros.messages.fields import read_pose

AHEAD = Pose(1.0, 0.0, 0.0)


def publish_odometry(graph):
    publisher = graph.publisher(topics.ODOM)

    def publish():
        now = graph.node.get_clock().now().nanoseconds / 1e9
        publisher.publish(odometry_message(Odometry(now, AHEAD, Velocity())))

    graph.node.create_timer(0.05, publish)


def test_on_a_map_there_are_no_percepts_until_tf_places_the_robot(graph):
    percepts = graph.record(topics.PERCEPTS)
    publish_odometry(graph)
    perception = graph.start("perception", scenario="demo")
    graph.until(lambda: "Start AMCL" in perception.output, "the warning")
    assert not percepts
    correction = Pose(2.0, 3.0, 0.5)
    edge = transform_message(0.0, "map", "odom", correction)
    graph.publisher(topics.TF_STATIC).publish(TFMessage(transforms=[edge]))
    graph.until(lambda: percepts, "percepts")
    assert read_pose(percepts[0].pose) == pytest.approx(correction.then(AHEAD))


def test_with_no_map_the_pose_is_the_odometry(graph):
    percepts = graph.record(topics.PERCEPTS)
    publish_odometry(graph)
    graph.start("perception", robot="burger")
    graph.until(lambda: percepts, "percepts")
    assert read_pose(percepts[0].pose) == AHEAD
