"""What the curiosity node finds out about the robot's build reaches the doctor and `heed mark`."""

import json

from heed_ros import msg

from heed.geometry import Velocity
from heed.messages.percepts import percepts_message
from heed.perception.perception import Perception
from heed.robot import load_robot
from heed.ros import topics
from heed.ros.diagnosis import diagnose
from heed.ros.messages.types import ROS
from heed.ros.observer import Observer
from heed.settings import Settings
from heed.shipped import shipped
from heed.sim.physics import Physics
from heed.site import Site
from ros.test_launch import heed

BODY = {"lidar_yaw": 3.14, "parts": [{"at": [-0.064, 0.18]}]}
DRIVE = [Velocity(0.2, 0)] * 60 + [Velocity(0, 1.0)] * 50


def test_the_doctor_hears_of_a_reversed_lidar_and_a_mast_which_is_then_masked(graph, write):
    keys = {"map": str(shipped("maps")["flat"]), "start": [1.0, 0.9, 0.0], "body": BODY}
    profile = write("bot.yaml", shipped("robots")["waffle_pi"].read_text())
    site = Site.load(write("site.yaml", json.dumps(keys)))
    physics = Physics(site, Settings().sim, 0)
    perception = Perception(site.briefing(), Settings().perception)
    percepts, decisions = graph.publisher(topics.PERCEPTS), graph.publisher(topics.DECISION)
    graph.node.create_timer(0.05, lambda: decisions.publish(msg.Decision()))
    graph.start("guard", {"guard.standoff": 1}, robot=profile)
    graph.start("curiosity", robot=profile)
    observer = Observer(graph.node, graph.namespace)

    def said(subject):
        graph.idle(0.1)
        return next((f.message for f in diagnose(observer.look()) if f.subject == subject), "")

    graph.until(lambda: "not moved enough" in said("lidar"), "the first portrait", 60)
    for command in DRIVE:
        sensed = perception.step(physics.time, physics.sense(image=False), {})
        percepts.publish(percepts_message(ROS, sensed))
        physics.advance(command, 0.1)
        graph.idle(0.02)
    graph.until(lambda: "wrong way round" in said("lidar") and said("body"), "the findings")
    assert observer.look().guard == Settings().changed({"guard.standoff": 1}).guard

    marking = heed(graph, "mark", "body", "--yes", "--namespace", graph.namespace)
    graph.until(lambda: not marking.running, "the command's end", 60)
    assert marking.wait() == 0, marking.output
    (sector,) = load_robot(str(profile)).lidar.mask
    assert abs(sector.angle + 1.57) < 0.06
