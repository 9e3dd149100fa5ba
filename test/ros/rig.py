"""Simulated robots inside a test, on a clock that the test turns.

The clock waits for each guard to answer, so a busy machine changes no figure in simulated time.
"""

from dataclasses import replace

from rosgraph_msgs.msg import Clock
from tf2_msgs.msg import TFMessage

from heed.geometry import Pose, Velocity
from heed.messages import drivers
from heed.messages.fields import read_stamp, stamp_message
from heed.messages.sensors import read_twist
from heed.ros import topics
from heed.ros.messages.types import ROS
from heed.settings.sim import SimSettings
from heed.shipped import shipped
from heed.sim.physics import Physics
from heed.site import Site

TICK = 0.05
NODES = ("perception", "executive", "guard")


def write_rounds(folder):
    """Write a scenario whose robot drives to and fro for ever."""
    (folder / "tasks.yaml").write_text(
        "schemas: {to_and_fro: {sequence: [goto(bedroom), goto(home)], repeat: true}}"
    )
    scenario = folder / "rounds.yaml"
    scenario.write_text(
        f'map: "{shipped("maps")["flat"]}"\nstart: [1.0, 0.9, 0.0]\n'
        "places: {bedroom: [7.0, 4.0]}\nschemas: tasks.yaml\ntasks: [to_and_fro]\n"
    )
    return scenario


class Robot:
    """Like a TurtleBot3, it keeps its last command for ever."""

    def __init__(self, graph, scenario, name):
        self.physics = Physics(Site.load(scenario), SimSettings(), seed=0)
        self.silent = set()
        """The topics that are not published."""
        self.skew = 0.0
        """s by which its stamps are ahead of the nodes' clock."""
        self.shift = Pose()
        """The error of its localisation."""
        self.blind = False
        self.name, self.nodes = name, {}
        self._graph, self._scenario = graph, scenario
        self.commands = graph.record(self.topic(topics.WHEELS))
        sensors = (topics.TF, topics.ODOM, topics.SCAN, topics.BATTERY, topics.IMAGE)
        self._out = {topic.name: graph.publisher(self.topic(topic)) for topic in sensors}

    def topic(self, topic):
        return topic._replace(name=f"{self.name}/{topic.name}")

    def start(self, *nodes, **options):
        for node in nodes:
            self.nodes[node] = self._graph.start(
                node, below=self.name, scenario=self._scenario, use_sim_time=True, **options
            )

    @property
    def command(self):
        return read_twist(self.commands[-1].twist) if self.commands else Velocity()

    def answered(self, now):
        return self.commands and abs(read_stamp(self.commands[-1].header.stamp) - now) < TICK / 2

    def advance(self, now):
        self.physics.advance(self.command, TICK)
        sensed = self.physics.sense(image=round(now / TICK) % 10 == 0)
        stamp, correction = now + self.skew, self.shift.then(sensed.correction)
        edge = drivers.transform_message(ROS, stamp, drivers.MAP, drivers.ODOM, correction)
        self._send(topics.TF, TFMessage(transforms=[edge]))
        self._send(
            topics.ODOM, drivers.odometry_message(ROS, replace(sensed.odometry, stamp=stamp))
        )
        self._send(topics.BATTERY, drivers.battery_message(ROS, stamp, sensed.battery))
        if scan := sensed.scan:
            ranges = scan.ranges + (float("inf") if self.blind else 0.0)
            self._send(
                topics.SCAN, drivers.scan_message(ROS, replace(scan, stamp=stamp, ranges=ranges))
            )
        if sensed.image:
            self._send(topics.IMAGE, drivers.image_message(ROS, replace(sensed.image, stamp=stamp)))

    def _send(self, topic, message):
        if topic.name not in self.silent:
            self._out[topic.name].publish(message)


class Rig:
    def __init__(self, graph, *robots):
        self.graph, self.now = graph, 100.0
        self._robots = robots
        self._clock = graph.publisher(topics.CLOCK)

    def advance(self):
        """Let a tick pass, and wait for nobody."""
        self.now += TICK
        clock = Clock(clock=stamp_message(ROS, self.now))
        self._clock.publish(clock)
        for robot in self._robots:
            robot.advance(self.now)
        return clock

    def tick(self):
        clock = self.advance()
        # The clock is repeated, as a guard that has just started has not heard it.
        timer = self.graph.node.create_timer(0.2, lambda: self._clock.publish(clock))
        self.graph.until(lambda: all(r.answered(self.now) for r in self._robots), "cmd_vel")
        self.graph.node.destroy_timer(timer)

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.tick()

    def until(self, condition, what, seconds=30):
        end = self.now + seconds
        while not condition():
            logs = (node.output for robot in self._robots for node in robot.nodes.values())
            assert self.now < end, f"{seconds} simulated s passed before {what}\n" + "".join(logs)
            self.tick()

    def await_discovery(self, robot):
        """Go no faster than real time until the robot moves, since DDS takes real seconds."""

        def moves():
            self.graph.idle(TICK)
            return robot.command != Velocity()

        self.until(moves, "the new node took part")

    def check_drives(self, robot, metres=0.2):
        """Wait for the mission to take the robot further, and leave it at speed."""
        goal = robot.physics.distance + metres
        self.until(
            lambda: robot.physics.distance > goal and robot.command.forward > 0.1, "it drove on"
        )
        assert robot.physics.collisions == 0
        assert "failed" not in robot.nodes["executive"].output

    def check_stops(self, robot):
        """Check that cmd_vel is zero half a second from now, and stays so."""
        assert robot.command != Velocity()
        self.run(0.5)
        since = len(robot.commands) - 1
        self.run(0.5)
        assert {read_twist(message.twist) for message in robot.commands[since:]} == {Velocity()}
