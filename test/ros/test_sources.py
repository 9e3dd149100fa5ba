"""Topics as signals and as contenders, and twist_mux's choices, over DDS."""

import signal
import sys
import time

from geometry_msgs.msg import Twist, TwistStamped
from irobot_create_msgs.msg import Button, InterfaceButtons
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from heed.geometry import Pose, Velocity
from heed.messages.fields import read_values
from heed.messages.percepts import percepts_message
from heed.perception.percepts import Percepts
from heed.ros import topics
from heed.ros.messages.types import ROS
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


def test_no_lock_is_passed_at_a_start_or_lost_in_a_respawn(graph, write):
    def start(lock):
        decisions.clear()
        node = start_executive(graph, scenario, run_id="one")
        graph.until(lambda: len(decisions) > 5, "some cycles")
        assert read_values(decisions[0].signals)[f"mux.lock.{lock}"] == 1
        assert not any(command.twist.linear.x for command in commands)
        return node

    repeat(graph, Twist, "nav_vel", lambda: twist(0.2))
    pause = graph.node.create_publisher(Bool, "pause_navigation", topics.LATCHED)
    halt = graph.node.create_publisher(Bool, "halt", topics.RELIABLE)
    pause.publish(Bool(data=True))
    commands, decisions = graph.record(topics.COMMAND), graph.record(topics.DECISION)
    scenario = write("site.yaml", f'schemas: "{shipped("examples")["twist_mux"]}"')
    node = start("pause")
    halt.publish(Bool(data=True))
    graph.until(lambda: read_values(decisions[-1].signals)["mux.lock.halt"], "the halt")
    pause.publish(Bool(data=False))
    saved = scenario.parent.rglob
    graph.until(lambda: any('halt":1' in f.read_text() for f in saved("tasks-*.json")), "a save")
    node.end(signal.SIGKILL)
    graph.idle(0.1)
    start("halt")
    halt.publish(Bool(data=False))
    commanded(graph, commands, 0.2)


def test_only_a_velocity_topic_drives_a_robot_that_is_not_localised(graph, write):
    write(
        "tasks.yaml",
        """
        schemas:
          teleop: {velocity: key_vel, claims: [forward, turn], priority: 9}
          creep: {behaviour: heed.behaviours.wait.Wait, claims: [forward, turn]}
          brief: {steps: [{task: creep, timeout: 0.2}]}
        """,
    )
    speaking = [True]
    repeat(graph, Twist, "key_vel", lambda: twist(0.1) if speaking else None)
    commands, decisions = graph.record(topics.COMMAND), graph.record(topics.DECISION)
    percepts = graph.publisher(topics.PERCEPTS)
    scenario = write("site.yaml", "schemas: tasks.yaml\ntasks: [teleop, brief]")
    node = graph.start("executive", scenario=scenario)
    commanded(graph, commands, 0.1)
    speaking.clear()
    commanded(graph, commands, 0.0)
    graph.until(lambda: "creep" in decisions[-1].winners, "the task had the wheels")
    graph.idle(0.2)
    commands.clear()
    graph.idle(0.5)
    assert not commands
    assert "failed" not in node.output, "no timeout runs before the first pose"
    percepts.publish(percepts_message(ROS, Percepts(time.time(), Pose(), Pose(), Velocity())))
    graph.until(lambda: commands, "a command")
    assert commands[0].twist.linear.x == 0


def test_what_lapsed_or_was_undeclared_before_the_first_cycle_is_dropped(graph, write):
    teleop = "schemas: {teleop: {velocity: key_vel, claims: [forward, turn]}}\n"
    write("tasks.yaml", teleop + "signals: {door: {}}")
    key, signals = graph.node.create_publisher(Twist, "key_vel", 1), graph.publisher(topics.SIGNALS)
    commands, clock = graph.record(topics.COMMAND), graph.publisher(topics.CLOCK)
    scenario = write("site.yaml", "schemas: tasks.yaml\ntasks: [teleop]")
    start_executive(graph, scenario, use_sim_time=True)
    graph.until(lambda: key.get_subscription_count() and signals.get_subscription_count(), "ears")
    for _ in range(5):
        key.publish(twist(0.1))
        signals.publish(topics.SIGNALS.type(names=["door"], values=[1.0]))
        graph.idle(0.05)
    write("tasks.yaml", teleop)
    assert graph.call(Trigger, "heed/reload").success
    graph.node.create_timer(
        0.05, lambda: clock.publish(topics.CLOCK.type(clock=graph.node.get_clock().now().to_msg()))
    )
    graph.until(lambda: len(commands) > 8, "some cycles")
    assert not any(command.twist.linear.x for command in commands)
