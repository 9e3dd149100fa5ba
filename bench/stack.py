"""The CPU and the memory of the whole stack on ROS. It needs `source .ros/setup.bash`.

The nodes are those of a launch with no arguments, by the wall clock as on a robot. This process is
their robot, and is not counted: the simulated Waffle Pi of the demo, which searches the flat for
the red object, with odometry at 20 Hz, scans at 10 Hz and 640x480 images at 15 Hz, as JPEG and
then raw. All that the nodes start is counted with them, such as the planner's worker and the
guard's standby; `ros2 launch` itself is not.

The small form runs alone. RSS counts a library once for each process, and so is more than the stack
takes. PSS shares it out among all who use it, this process too, and so is less. The target is held
against what lies between, which is the PSS on a machine that runs nothing else.

The ordinary form runs beside as many empty nodes on `rclpy.spin`, which get the same readings. Each
has the subscriptions of one of Heed's, and publishes empty messages at the rates that one did. The
guard's standby has no empty twin.
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import numpy as np
import rclpy
from rclpy.context import Context
from rclpy.node import Node
from rclpy.topic_endpoint_info import TopicEndpointInfo

from bench.contestants import Contestant, Probe, cpu_of, family, heed_node, private_folder
from bench.driven import TICK, Driven, drive, get_under_way
from heed.ros import topics
from heed.ros.messages.paths import interface
from heed.ros.nodes.small import USUAL
from heed.ros.symptoms import STANDBY
from heed.shipped import shipped

SCENARIO = shipped("scenarios")["demo"]
CAMERAS = {"compressed": topics.COMPRESSED_IMAGE, "raw": topics.IMAGE}
GUARD = [*heed_node("guard", SCENARIO), "-p", "robot:=waffle_pi"]
"""Told its robot, as by a launch, so that it reads no scenario."""
SAMPLE = 4.0
"""s for which the topics' rates are counted."""
KEPT_UP = 0.95
"""The least share of the readings that must have been sent for a figure to count."""
MB = 1e6 / 1024
"""The kernel's kB in a megabyte."""
MAPPING = re.compile(r"^\w+-\w+ \S+ \w+ (\S+ \d+).*?^Rss: +(\d+).*?^Anonymous: +(\d+)", re.M | re.S)
"""In /proc/PID/smaps: a file's device and inode, and the kB that are resident, and anonymous."""


class Camera:
    """A driver with DDS buffers of its own, as on a robot, so that images crowd no scan out."""

    def __init__(self, topic: topics.Topic, cleanup: ExitStack) -> None:
        self.topic, context = topic, Context()
        context.init(args=[])
        cleanup.callback(context.shutdown)
        self._node = rclpy.create_node("camera", context=context)
        cleanup.callback(self._node.destroy_node)

    def serving(self, contestant: Contestant) -> Contestant:
        contestant.offer(self.topic, topics.CAMERA_INFO, by=self._node)
        return contestant


def started(probe: Probe, names: tuple[str, ...], camera: Camera) -> Driven:
    programs = [GUARD, *([*heed_node(name, SCENARIO), "-p", "restore:=never"] for name in names)]
    robot = Driven(camera.serving(Contestant(probe, "Heed", programs)), SCENARIO, camera.topic)
    get_under_way(probe, [robot], lambda: True)
    return robot


def pass_time(probe: Probe, robot: Driven, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        drive(probe, [robot])


def measure(probe: Probe, robot: Driven, seconds: float) -> list[np.ndarray]:
    """Return for each contestant (processes, 3): its share of a core, its RSS and its PSS."""
    pids = [pid for each in (robot.heed, *robot.others) for pid in each.pids]
    stamps, views = [], []
    robot.heed.listen(topics.PERCEPTS, lambda sent: views.extend(sent.view))
    robot.heed.listen(topics.COMMAND, lambda _: stamps.append(time.monotonic()))
    before = {member: cpu_of(member) for pid in pids for member in family(pid)}
    began, simulated = time.monotonic(), robot.physics.time
    pass_time(probe, robot, seconds)
    passed, ticks = time.monotonic() - began, (robot.physics.time - simulated) / TICK
    print(
        f"  A second: {ticks / passed:.1f} odometries, {len(views) / passed:.1f} searched images, "
        f"{len(stamps) / passed:.1f} commands, at most {1e3 * np.diff(stamps).max():.0f} ms apart"
    )

    if ticks * TICK < KEPT_UP * passed:
        print("  The machine is too busy for the sensors' rates, so the CPU below is too low.")

    def costs(pid: int) -> list[float]:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        sizes = re.findall(r"^[RP]ss: +(\d+)", rollup, re.MULTILINE)
        return [(cpu_of(pid) - before.get(pid, 0)) / passed, *(int(kb) / MB for kb in sizes)]

    return [
        np.array([np.sum([costs(member) for member in family(pid)], axis=0) for pid in each.pids])
        for each in (robot.heed, *robot.others)
    ]


def footprint(pids: list[int]) -> float:
    """Return the MB of the processes' own pages, and of each file as much as any one has mapped.

    A page that the guard shares with its standby, since the fork, counts once.
    """
    own, files = 0, Counter[str]()
    for pid in pids:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        own += sum(map(int, re.findall(r"^Pss_Anon: +(\d+)", rollup, re.MULTILINE)))
        mapped, maps = Counter[str](), Path(f"/proc/{pid}/smaps").read_text()
        for file, resident, anonymous in MAPPING.findall(maps):
            mapped[file] += int(resident) - int(anonymous)
        files |= mapped
    return (own + files.total()) / MB


def report(names: tuple[str, ...], costs: np.ndarray, *empty: np.ndarray) -> None:
    print(f"  {'':12}{'of a core':>10}{'RSS, MB':>9}{'PSS, MB':>9}" + f"{'empty':>9}" * len(empty))
    rows = np.column_stack([costs, *(each[:, 0] for each in empty)])
    for name, (cpu, rss, pss, *bare) in zip((*names, "all"), (*rows, sum(rows)), strict=True):
        print(f"  {name:12}{cpu:10.1%}{rss:9.0f}{pss:9.0f}" + "".join(f"{b:9.1%}" for b in bare))


def small(probe: Probe, camera: Camera, seconds: float) -> None:
    robot = started(probe, ("small",), camera)
    (costs,) = measure(probe, robot, seconds)
    report(("guard", "the others"), costs)
    pids = [member for pid in robot.heed.pids for member in family(pid)]
    print(f"  {len(pids)} processes hold {footprint(pids):.0f} MB, with each library counted once")
    print("  Targets: 25.0% of a core, and 300 MB")


def ordinary(probe: Probe, camera: Camera, seconds: float) -> None:
    robot, names = started(probe, USUAL, camera), ("guard", *USUAL)
    program = [sys.executable, str(Path(__file__).with_name("empty_node.py"))]
    wiring = wiring_of(probe, robot, names)
    programs = [[*program, name, json.dumps(wiring[name]), "--ros-args"] for name in names]
    robot.others.append(empty := camera.serving(Contestant(probe, "empty nodes", programs)))
    ready = {(name, empty.space) for name in names}
    get_under_way(probe, [robot], lambda: ready <= {*probe.node.get_node_names_and_namespaces()})
    pass_time(probe, robot, SAMPLE)
    costs, baseline = measure(probe, robot, seconds)
    report(names, costs, baseline)
    print(
        f"  CPU over the empty nodes': {costs[:, 0].sum() / baseline[:, 0].sum():.2f} (target: 1.5)"
    )


def wiring_of(probe: Probe, robot: Driven, names: tuple[str, ...]) -> dict[str, dict[str, list]]:
    """Return what each node hears, and what it says that another hears, with the rate in Hz."""
    node, space, counts = probe.node, robot.heed.space, Counter[str]()
    wiring: dict[str, dict[str, list]] = {name: {"hears": [], "says": []} for name in names}
    ends = list(heard_topics(node, space))
    with ExitStack() as cleanup:
        for topic, kind, _, _ in ends:
            counter = node.create_subscription(
                interface(kind, "msg"), topic, lambda _, t=topic: counts.update([t]), topics.QUEUED
            )
            cleanup.callback(node.destroy_subscription, counter)
        pass_time(probe, robot, SAMPLE)
    for topic, kind, publishers, subscribers in ends:
        rate = counts[topic] / SAMPLE / max(len(publishers), 1)
        for role, infos, more in (("hears", subscribers, []), ("says", publishers, [rate])):
            for info in infos:
                qos = {key: getattr(info.qos_profile, key) for key in ("reliability", "durability")}
                if info.node_namespace == space:
                    name = topic.removeprefix(f"{space}/")
                    wiring[info.node_name][role].append([kind, name, qos, *more])
    return wiring


def heard_topics(
    node: Node, space: str
) -> Iterator[tuple[str, str, list[TopicEndpointInfo], list[TopicEndpointInfo]]]:
    for topic, (kind, *_) in node.get_topic_names_and_types():
        subscribers = node.get_subscriptions_info_by_topic(topic)
        if topic.startswith(f"{space}/") and subscribers:
            publishers = node.get_publishers_info_by_topic(topic)
            yield topic, kind, [p for p in publishers if p.node_name != STANDBY], subscribers


def main() -> None:
    forms = {"small": small, "ordinary": ordinary}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="of each measurement")
    parser.add_argument("--only", choices=forms)
    parser.add_argument("--images", choices=CAMERAS, help="only this kind")
    options = parser.parse_args()
    with private_folder():
        for form, images in product(
            [options.only] if options.only else forms,
            [options.images] if options.images else CAMERAS,
        ):
            print(f"The {form} form, with {images} images", flush=True)
            with ExitStack() as cleanup:
                probe = Probe(rclpy.create_node(f"{form}_{images}_probe"), cleanup)
                forms[form](probe, Camera(CAMERAS[images], cleanup), options.seconds)


if __name__ == "__main__":
    main()
