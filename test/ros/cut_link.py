"""Run in a robot's network namespace: cuts the link to the one in which its other nodes run."""

import subprocess
import sys
from pathlib import Path

import pytest

from ros.harness import executable, private_graph
from ros.rig import Rig, Robot, write_rounds


def main(desk, folder):
    def link(state):
        subprocess.run(["ip", "-n", desk, "link", "set", "dev", "radio", state], check=True)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")  # shared memory would bridge the cut
        with private_graph(folder, patch, discovery="SUBNET") as graph:
            robot = Robot(graph, write_rounds(folder), "robot")
            rig = Rig(graph, robot)
            robot.start("guard")
            for node in ("perception", "executive"):
                robot.start(node, program=["ip", "netns", "exec", desk, executable(node)])
            rig.check_drives(robot)
            link("down")
            rig.check_stops(robot)
            rig.run(2.0)
            link("up")
            rig.check_drives(robot)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
