"""Topics as signals and as contenders, and twist_mux's choices, over DDS."""

import signal
import sys

from geometry_msgs.msg import Twist, TwistStamped
from irobot_create_msgs.msg import Button, InterfaceButtons
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from heed.ros import topics
from heed.ros.messages.fields import read_values
from heed.shipped import shipped
from ros.servers import commanded, logged, repeat, start_executive, twist

SIGNALS = """
signals:
  button: {topic: interface_buttons, field: button_1.is_pressed}
  typo: {topic: interface_buttons, field: buton_2.is_pressed}
  stick: {topic: pad, field: "axes[1]", default: 9}
  locked: {topic: lock}
"""
TELEOP = """
import rclpy
from geometry_msgs.msg import {kind}
rclpy.init()
node, message = rclpy.create_node("teleop"), {kind}()
getattr(message, "twist", message).linear.x = {speed}
publisher = node.create_publisher({kind}, "key_vel", 1)
node.create_timer(0.05, lambda: publisher.publish(message))
try:
    rclpy.spin(node)
finally:
    node.destroy_node()
"""


def test_any_number_of_any_topic_is_a_signal(graph, write):
    def reads(name, value):
        def seen():
            return any(read_values(each.signals).get(name) == value for each in decisions)

        graph.until(seen, f"{name} read {value}")

    lock = graph.node.create_publisher(Bool, "lock", topics.LATCHED)
    lock.publish(Bool(data=True))
    decisions = graph.record(topics.DECISION)
    write("tasks.yaml", SIGNALS)
    node = start_executive(graph, write("site.yaml", "schemas: tasks.yaml"))
    reads("locked", 1)

    reads("stick", 9)
    repeat(graph, Joy, "pad", lambda: Joy(axes=[0.0, -0.5]))
    reads("stick", -0.5)

    buttons = graph.node.create_publisher(InterfaceButtons, "interface_buttons", topics.QUEUED)
    logged(graph, node, "tasks.yaml:3: the signal 'typo' cannot be read", "mean 'button_2'?")

    def tap():
        for pressed in (True, False):
            buttons.publish(InterfaceButtons(button_1=Button(is_pressed=pressed)))

    taps = graph.node.create_timer(0.5, tap)  # best-effort loses those before the two have met
    reads("button", 1)
    taps.cancel()
    decisions.clear()
    reads("button", 0)

    write("tasks.yaml", SIGNALS + "  unlocked: {topic: lock}\n  roll: {topic: pad, field: axes.1}")
    assert graph.call(Trigger, "heed/reload").success
    reads("unlocked", 1)
    reads("roll", -0.5)

    for bad, words in (
        ("  door: {topic: front door}", "'front door' is not a ROS name"),
        ("schemas: {loop: {velocity: cmd_vel, claims: turn}}", "Heed's own output"),
        ("schemas: {beep: {service: {name: a, type: std_srvs/Triger}}}", "mean 'Trigger'?"),
    ):
        write("tasks.yaml", SIGNALS + bad)
        reply = graph.call(Trigger, "heed/reload")
        assert not reply.success
        assert "tasks.yaml:6: " in reply.message
        assert words in reply.message
    decisions.clear()
    reads("roll", -0.5)


def test_a_twist_mux_file_makes_twist_mux_s_choices(graph, write):
    speaking = {"nav_vel"}
    for name, speed in (("nav_vel", 0.2), ("key_vel", 0.1)):
        repeat(graph, Twist, name, lambda n=name, v=speed: twist(v) if n in speaking else None)
    stamped = TwistStamped(twist=twist(-0.1, 1.0))
    repeat(graph, TwistStamped, "joy_vel", lambda: stamped if "joy_vel" in speaking else None)
    pause = graph.node.create_publisher(Bool, "pause_navigation", topics.LATCHED)
    halt = graph.node.create_publisher(Bool, "halt", topics.LATCHED)
    commands, decisions = graph.record(topics.COMMAND), graph.record(topics.DECISION)
    scenario = write("site.yaml", f'schemas: "{shipped("examples")["twist_mux"]}"')
    node = start_executive(graph, scenario)

    commanded(graph, commands, 0.2)
    # The file has no `use_stamped`: each topic is taken as it comes, and the log says how.
    logged(
        graph, node, "nav_vel as geometry_msgs/msg/Twist\n", "joy_vel as geometry_msgs/msg/TwistS"
    )
    speaking.add("key_vel")
    commanded(graph, commands, 0.1)
    speaking.add("joy_vel")
    commanded(graph, commands, -0.1, 1.0)
    speaking -= {"key_vel", "joy_vel"}
    commanded(graph, commands, 0.2)

    pause.publish(Bool(data=True))
    commanded(graph, commands, 0.0)
    graph.until(lambda: read_values(decisions[-1].signals)["mux.lock.pause"], "the lock showed")
    locked = next(d for d in decisions if read_values(d.signals)["mux.lock.pause"])
    assert read_values(locked.values)["forward"] == 0, "it is zero in the lock's first cycle"
    speaking |= {"key_vel", "joy_vel"}
    commanded(graph, commands, -0.1, 1.0)
    halt.publish(Bool(data=True))
    commanded(graph, commands, 0.0)
    speaking.remove("joy_vel")
    for lock in (pause, halt):
        lock.publish(Bool(data=False))
    commanded(graph, commands, 0.1)
    speaking.clear()
    commanded(graph, commands, 0.0)


def test_a_topic_is_followed_when_it_comes_back_with_another_type(graph, write):
    write("tasks.yaml", "schemas: {teleop: {velocity: key_vel, claims: [forward, turn]}}")
    commands = graph.record(topics.COMMAND)
    start_executive(graph, write("site.yaml", "schemas: tasks.yaml\ntasks: [teleop]"))
    for kind, speed in (("Twist", 0.1), ("TwistStamped", 0.2)):
        program = [sys.executable, "-c", TELEOP.format(kind=kind, speed=speed)]
        teleop = graph.start("teleop", program=program)
        commanded(graph, commands, speed)
        teleop.end(signal.SIGINT)
