import math
import signal

import pytest
from heed_ros.msg import Signals

from heed.messages.fields import read_pose, read_stamp
from heed.ros import topics
from heed.scenario import PICK_RANGE, PLACE_RANGE
from heed.shipped import shipped
from heed.site import Site

ROBOT = ("perception", "executive", "guard")


def start_robot(graph, scenario, speed):
    nodes = {name: graph.start(name, scenario=scenario, use_sim_time=True) for name in ROBOT}
    return nodes | {"sim": graph.start("sim", scenario=scenario, speed=speed)}


@pytest.fixture
def flat(write):
    """Write a scenario in the shipped flat."""
    floor = shipped("maps")["flat"]
    return lambda rest: write("flat.yaml", f'map: "{floor}"\nstart: [1.0, 0.9, 0.0]\n{rest}')


def test_the_robot_finds_the_red_object_and_brings_it_home_over_dds(graph):
    site = Site.load("demo")
    assert not site.objects["red"].known
    truths = graph.record(topics.TRUTH)
    nodes = start_robot(graph, "demo", speed=20)

    def over():
        late = truths and read_stamp(truths[-1].stamp) > site.scenario.time_limit
        return late or (len(truths) % 20 == 0 and "fetch(red)" in nodes["executive"].output)

    # At worst, on a busy machine, the simulator runs in real time.
    graph.until(over, "the end of the mission", timeout=site.scenario.time_limit + 30)
    assert "fetch(red) done" in nodes["executive"].output
    graph.idle(0.5)  # for the truth to catch up with the log
    truth = truths[-1]
    red = read_pose(truth.positions[truth.objects.index("red")])
    assert red.distance_to(site.briefing().places["home"].position) <= PLACE_RANGE + PICK_RANGE
    assert any(list(moment.holding) == ["red"] for moment in truths)
    assert (list(truth.holding), truth.collisions) == ([], 0)

    def names(endpoints):
        return [endpoint.node_name for endpoint in endpoints]

    prefix = graph.namespace
    assert names(graph.node.get_subscriptions_info_by_topic(f"{prefix}/heed/sim/truth")) == ["test"]
    senders = names(graph.node.get_publishers_info_by_topic(f"{prefix}/cmd_vel"))
    assert sorted(senders) == ["guard", "guard_standby"]
    assert [node.end(signal.SIGINT) for node in nodes.values()] == [0] * 4


def test_the_simulators_stalls_reach_the_percepts(graph, flat):
    low = "obstacles: [{at: [1.5, 0.9], radius: 0.15, low: true}]"
    scenario = flat(low)
    percepts = graph.record(topics.PERCEPTS)
    # The test keeps pushing, since a driver backs off before a late subscriber hears the stall.
    wheels, command = graph.publisher(topics.WHEELS), topics.WHEELS.type()
    command.twist.linear.x = 0.2
    graph.node.create_timer(0.05, lambda: wheels.publish(command))
    graph.start("sim", scenario=scenario, speed=4, stamped=True)
    graph.start("perception", scenario=scenario, use_sim_time=True)
    graph.until(lambda: any(each.hazards == ["stall"] for each in percepts), "the stall")
    command.twist.linear.x = -0.05
    graph.until(lambda: not percepts[-1].hazards, "the robot backed off")


def test_signals_come_from_events_and_from_other_nodes_and_bad_ones_are_ignored(graph, flat, write):
    write(
        "errand.yaml",
        """
        signals: [bell, button]
        schemas:
          answer:
            sequence:
              - say(ready)
              - {task: wait, until: bell}
              - say(coming)
              - {task: wait, until: button}
        """,
    )
    scenario = flat("schemas: errand.yaml\nevents: [{at: 0, set: {bell: 1}}]\ntasks: [answer]")
    decisions = graph.record(topics.DECISION)
    signals = graph.publisher(topics.SIGNALS)
    executive = start_robot(graph, scenario, speed=4)["executive"]

    graph.until(lambda: decisions and decisions[-1].edges[-1].open, "the last step began")
    graph.until(signals.get_subscription_count, "the executive listened")
    signals.publish(Signals(names=["buton"], values=[1.0]))
    signals.publish(Signals(names=["button"], values=[]))
    signals.publish(Signals(names=["button"], values=[math.nan]))
    graph.until(lambda: "Did you mean 'button'?" in executive.output, "the warning")
    graph.idle(0.3)
    assert "answer done" not in executive.output
    signals.publish(Signals(names=["button"], values=[1.0]))
    graph.until(lambda: "answer done" in executive.output, "the task ended")


def test_a_mission_with_a_recharge_in_the_middle_and_a_motivation_node_that_dies(graph, flat):
    scenario = flat(
        "robot: burger\ndock: [1.0, 0.9]\nplaces: {near: [1.6, 2.2], far: [3.2, 2.8]}\n"
        "battery: {charge: 0.17, runtime: 400, charge_time: 40}\n"
        'tasks: ["patrol(near, far, near, far, near, far, near, far)"]'
    )
    truths = graph.record(topics.TRUTH)
    motivation = graph.start("motivation", scenario=scenario, use_sim_time=True)
    graph.start("emotion", scenario=scenario, use_sim_time=True)
    executive = start_robot(graph, scenario, speed=10)["executive"]
    graph.until(lambda: "far) done" in executive.output, "the end of the patrol", timeout=300)
    assert "recharge done" in executive.output
    charges = [truth.battery for truth in truths]
    assert min(charges) > 0
    assert max(charges) > 0.25
    assert truths[-1].collisions == 0

    assert "motivation node is silent" not in executive.output
    motivation.end(signal.SIGKILL)
    graph.until(lambda: "motivation node is silent" in executive.output, "the executive's word")
