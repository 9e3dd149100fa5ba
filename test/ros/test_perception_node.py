import json
import math
from functools import partial

import cv2
import numpy as np
import pytest
from heed_ros.msg import Decision
from irobot_create_msgs.msg import HazardDetection, HazardDetectionVector
from rclpy.qos import ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose, Velocity
from heed.messages.drivers import (
    battery_message,
    image_message,
    intrinsics_message,
    odometry_message,
    scan_message,
    transform_message,
)
from heed.messages.fields import read_pose, stamp_message, values_message
from heed.readings import Image, Intrinsics, Odometry, Scan
from heed.ros import topics
from heed.ros.messages.types import ROS
from heed.scenario import COLOURS
from heed.shipped import shipped

AHEAD = Pose(1.0, 0.0, 0.0)


def publish_odometry(graph):
    publisher = graph.publisher(topics.ODOM, topics.NEWEST)

    def publish():
        now = graph.node.get_clock().now().nanoseconds / 1e9
        publisher.publish(odometry_message(ROS, Odometry(now, AHEAD, Velocity())))

    graph.node.create_timer(0.05, publish)


def test_on_a_map_there_are_no_percepts_until_tf_places_the_robot(graph):
    percepts = graph.record(topics.PERCEPTS)
    publish_odometry(graph)
    perception = graph.start("perception", scenario="demo")
    graph.until(lambda: "Start AMCL" in perception.output, "the warning")
    assert not percepts
    correction = Pose(2.0, 3.0, 0.5)
    edge = transform_message(ROS, 0.0, "map", "odom", correction)
    graph.publisher(topics.TF_STATIC).publish(TFMessage(transforms=[edge]))
    graph.until(lambda: percepts, "percepts")
    assert read_pose(percepts[0].pose) == pytest.approx(correction.then(AHEAD))


def test_with_no_map_the_pose_is_the_odometry(graph):
    percepts = graph.record(topics.PERCEPTS)
    publish_odometry(graph)
    graph.start("perception", robot="burger")
    graph.until(lambda: percepts, "percepts")
    assert read_pose(percepts[0].pose) == AHEAD


def test_the_map_frame_is_forgotten_when_time_is_rewound(graph):
    percepts = graph.record(topics.PERCEPTS)
    clock, tf = graph.publisher(topics.CLOCK), graph.publisher(topics.TF)
    now = Clock(clock=stamp_message(ROS, 100.0))
    edges = TFMessage(transforms=[transform_message(ROS, 0.0, "map", "odom", Pose(2.0))])
    graph.node.create_timer(0.05, lambda: (clock.publish(now), tf.publish(edges)))
    publish_odometry(graph)
    perception = graph.start("perception", scenario="demo", use_sim_time=True)
    graph.until(lambda: percepts and percepts[-1].stamp.sec == 100, "percepts")
    edges.transforms = []
    graph.idle(0.2)
    now.clock = stamp_message(ROS, 1.0)
    graph.until(lambda: "Start AMCL" in perception.output, "the warning")
    edges.transforms = [transform_message(ROS, 0.0, "map", "odom", Pose(5.0))]
    graph.until(lambda: percepts[-1].pose.x == 6.0, "the new pose")


def test_a_turtlebot4s_best_effort_sensors_all_arrive(graph):
    percepts = graph.record(topics.PERCEPTS)
    hazards = topics.Topic("hazard_detection", HazardDetectionVector)
    ranges = np.full(720, np.inf)
    ranges[180] = 0.5
    for topic, message in (
        (topics.BATTERY, battery_message(ROS, 0.0, 0.9)),
        (topics.SCAN, scan_message(ROS, Scan(0.0, -math.pi, math.tau / 720, 0.15, 12.0, ranges))),
        (hazards, HazardDetectionVector(detections=[HazardDetection(type=0)])),
    ):
        graph.node.create_timer(
            0.1, partial(graph.publisher(topic, topics.NEWEST).publish, message)
        )
    publish_odometry(graph)
    graph.start("perception", robot="turtlebot4", map_frame="odom")

    def whole():
        return [p for p in percepts if p.sweep and p.hazards and not math.isnan(p.battery)]

    graph.until(whole, "every sensor")
    last = whole()[-1]
    assert (last.battery, last.hazards) == (pytest.approx(0.9), ["backup_limit"])
    assert list(last.sweep[0].hits) == pytest.approx([0.46, 0.0], abs=1e-4)


def test_the_camera_is_read_as_it_is_offered_for_the_detectors_that_are_wanted(graph, write):
    picture = np.full((480, 640, 3), 128, np.uint8)
    picture[240:295, 295:345] = (0, 0, 220)
    raw, compressed, info = topics.camera("oakd/rgb/preview/image_raw")
    bytes_ = cv2.imencode(".jpg", picture)[1].tobytes()
    lens = intrinsics_message(ROS, 0.0, Intrinsics(640, 480, 530.0, 530.0, 319.5, 239.5))
    decision = Decision()
    offers = [
        (graph.publisher(raw), image_message(ROS, Image(0.0, "bgr8", picture, 640, 480, 1920))),
        (graph.publisher(info), lens),
        (graph.publisher(topics.DECISION), decision),
    ]
    graph.node.create_timer(0.1, lambda: [out.publish(message) for out, message in offers])
    percepts = graph.record(topics.PERCEPTS)
    publish_odometry(graph)
    write(
        "bot.yaml",
        shipped("robots")["waffle_pi"]
        .read_text()
        .replace("camera: {", f"camera: {{topic: {raw.name}, fov: 2, ")
        .replace("fov: 1.085, ", ""),
    )
    scenario = write("lab.yaml", "robot: bot.yaml")
    node = graph.start("perception", scenario=scenario, map_frame="odom")

    def check_sees(detector):
        def sightings():
            return [
                s for p in percepts for v in p.view for s in v.sightings if s.detector == detector
            ]

        decision.detectors = values_message(ROS, {detector: 5.0})
        percepts.clear()
        graph.until(lambda: len(sightings()) > 2, f"sightings of {detector}")
        assert (sightings()[-1].x, sightings()[-1].y) == pytest.approx((2.1, 0.0), abs=0.25)

    graph.until(lambda: len(percepts) > 10, "percepts")
    assert not any(each.view for each in percepts)
    check_sees("red")

    def raw_images_are(reliability):
        takers = graph.node.get_subscriptions_info_by_topic(offers[0][0].topic_name)
        return [each.qos_profile.reliability for each in takers] == [reliability]

    graph.until(lambda: raw_images_are(ReliabilityPolicy.RELIABLE), "lost fragments were asked for")
    graph.publisher(raw, topics.NEWEST)
    graph.until(lambda: raw_images_are(ReliabilityPolicy.BEST_EFFORT), "any camera was matched")

    offers.append((graph.publisher(compressed), CompressedImage(format="jpeg", data=bytes_)))
    graph.until(lambda: not offers[0][0].get_subscription_count(), "raw images were given up")
    check_sees("red")

    write("lab.yaml", "robot: bot.yaml\ncolurs: {}")
    assert "Did you mean 'colours'?" in graph.call(Trigger, "heed/reload_perception").message
    assert "Did you mean 'colours'?" in node.output
    write(
        "lab.yaml",
        json.dumps({"robot": "bot.yaml", "colours": {"rose": COLOURS["red"].model_dump()}}),
    )
    assert graph.call(Trigger, "heed/reload_perception").success
    check_sees("rose")
