"""The shipped TurtleBot 4 example, on the embedded simulator dressed up as a Create 3."""

from types import SimpleNamespace

from geometry_msgs.msg import Twist
from irobot_create_msgs.action import Dock, Undock
from irobot_create_msgs.msg import DockStatus, HazardDetection, HazardDetectionVector
from rosgraph_msgs.msg import Clock

from heed.messages.fields import stamp_message
from heed.ros import topics
from heed.ros.messages.types import ROS
from heed.shipped import shipped
from ros.harness import executable
from ros.servers import Server, Tasks, repeat, start_executive, twist

EXAMPLE = shipped("examples")["turtlebot4"]


def simulated_create3(graph, scenario):
    """While it is docked there are no scans, and so AMCL has nothing to say either."""
    base = SimpleNamespace(docked=True, lidar=False)
    base.undock, base.dock = Server(graph, Undock, "undock"), Server(graph, Dock, "dock")
    repeat(graph, DockStatus, "dock_status", lambda: DockStatus(is_docked=base.docked))
    remaps = ["--ros-args"]
    for topic in (topics.SCAN, topics.TF):
        remaps += ["-r", f"{topic.name}:=sim/{topic.name}"]
        out = graph.publisher(topic)
        graph.node.create_subscription(
            topic.type,
            f"sim/{topic.name}",
            lambda message, out=out: base.lidar and out.publish(message),
            topic.requested,
        )
    graph.start("sim", program=[executable("sim"), *remaps, "--"], scenario=scenario, speed=4)
    return base


def test_a_docked_robot_with_its_lidar_off_undocks_drives_and_docks_again(graph, write):
    scenario = write(
        "site.yaml",
        f"""
        robot: turtlebot4
        map: "{shipped("maps")["flat"]}"
        start: [1.0, 0.9, 0.0]
        dock: [1.0, 0.9]
        places: {{hall: [1.6, 0.9]}}
        schemas: "{EXAMPLE}"
        """,
    )
    base = simulated_create3(graph, scenario)
    wheels, truths = graph.record(topics.WHEELS), graph.record(topics.TRUTH)
    hands_off = graph.record(topics.HANDS_OFF)
    for name in ("perception", "executive", "guard"):
        graph.start(name, scenario=scenario, use_sim_time=True)
    tasks = Tasks(graph)
    graph.until(lambda: len(wheels) > 10, "the guard held the robot")
    assert not base.undock.goals, "with no task it stays on its dock"

    task = tasks.start("goto(hall)")
    graph.until(lambda: base.undock.running and len(hands_off) > 5, "the base began to undock")
    base.docked = False
    wheels.clear()
    hands_off.clear()
    graph.until(lambda: len(hands_off) > 10, "the base went on undocking")
    assert len(wheels) < 5, "the guard leaves cmd_vel to the base"
    assert truths[-1].distance == 0
    base.undock.end()
    base.lidar = True
    assert tasks.ending(task) == "done"
    assert truths[-1].distance > 0.3

    task = tasks.start("park")
    graph.until(lambda: base.dock.running, "the base began to dock", timeout=60)
    base.docked = True
    base.dock.end(is_docked=True)
    assert tasks.ending(task) == "done"
    assert (len(base.undock.goals), base.undock.cancelled) == (1, [])


def test_limits_follow_a_slow_simulation_s_clock(graph, write):
    """An undocking of 0.8 s, with a limit of 1 s, takes 4 s by the wall at a fifth of the speed."""
    write("tasks.yaml", "schemas: {leave: {sequence: [{task: undock, timeout: 1}]}}")
    scenario = write("site.yaml", f'schemas: [tasks.yaml, "{EXAMPLE}"]')
    clock = SimpleNamespace(now=1.0)

    def tick():
        clock.now += 0.01
        return Clock(clock=stamp_message(ROS, clock.now))

    repeat(graph, Clock, "/clock", tick, period=0.05)
    undock = Server(graph, Undock, "undock")
    start_executive(graph, scenario, use_sim_time=True, server_timeout=1)
    tasks = Tasks(graph)
    graph.until(lambda: graph.node.count_subscribers("undock/_action/status"), "they had met")
    began = clock.now
    task = tasks.start("leave")
    graph.until(lambda: undock.running and clock.now > began + 0.8, "the base had undocked")
    undock.end()
    assert tasks.ending(task) == "done"


def test_reversing_fails_at_the_backup_limit_and_names_it(graph, write):
    write(
        "tasks.yaml",
        """
        signals:
          hazard: {topic: hazard_detection, field: detections.0.type, default: -1}
        schemas:
          reverse:
            velocity: reverse_vel
            claims: [forward, turn]
            fails_when: hazard == 0
            reason: the base has reached its backup limit
        """,
    )
    commands = graph.record(topics.COMMAND)

    def hazards():
        reversed_by = -sum(command.twist.linear.x for command in commands) * 0.05
        limit = HazardDetection(type=HazardDetection.BACKUP_LIMIT)
        return HazardDetectionVector(detections=[limit] if reversed_by > 0.1 else [])

    repeat(graph, Twist, "reverse_vel", lambda: twist(-0.1))
    repeat(graph, HazardDetectionVector, "hazard_detection", hazards)
    start_executive(graph, write("site.yaml", "schemas: tasks.yaml"))
    assert "backup limit" in Tasks(graph).run("reverse")
    assert hazards().detections
