import cv2
import numpy as np
import pytest
from heed_ros.msg import Decision
from sensor_msgs.msg import CompressedImage
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose, Velocity
from heed.readings import Odometry
from heed.ros import topics
from heed.ros.messages.drivers import odometry_message, transform_message
from heed.ros.messages.fields import read_pose, values_message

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


def test_compressed_images_are_searched_only_once_a_decision_wants_a_detector(graph):
    picture = np.full((480, 640, 3), 128, np.uint8)
    picture[240:295, 295:345] = (0, 0, 220)
    image = CompressedImage(format="jpeg", data=cv2.imencode(".jpg", picture)[1].tobytes())
    images, decisions = graph.publisher(topics.COMPRESSED_IMAGE), graph.publisher(topics.DECISION)
    detectors = {}

    def publish():
        image.header.stamp = graph.node.get_clock().now().to_msg()
        images.publish(image)
        decisions.publish(Decision(detectors=values_message(detectors)))

    graph.node.create_timer(0.1, publish)
    percepts = graph.record(topics.PERCEPTS)
    publish_odometry(graph)
    graph.start("perception", robot="waffle_pi", compressed=True, map_frame="odom")
    graph.until(lambda: len(percepts) > 10, "percepts")
    assert not any(each.view for each in percepts)
    detectors["red"] = 5.0
    graph.until(lambda: any(each.view for each in percepts), "a view")
    (sighting,) = next(each.view[0] for each in percepts if each.view).sightings
    assert sighting.detector == "red"
    assert (sighting.x, sighting.y) == pytest.approx((2.1, 0.0), abs=0.25)
