"""A stand-in for the `ros2` command, with only the verbs and options that the manual uses."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import yaml
from ament_index_python import get_package_prefix
from rclpy.action import ActionClient

from heed.ros.control.client import connect
from heed.ros.control.names import Service
from heed.ros.topics import QUEUED

PATIENCE = 30.0


def interface(written):
    package, kind, name = written.split("/")
    return getattr(import_module(f"{package}.{kind}"), name)


def call(client, name, kind, fields="{}"):
    print(client.call(Service(interface(kind), name), **yaml.safe_load(fields)))


def send_goal(client, name, kind, fields):
    def awaited(future):
        assert client.wait(future.done, PATIENCE)
        return future.result()

    action = ActionClient(client.node, interface(kind), name)
    assert client.wait(action.server_is_ready, PATIENCE)
    goal = interface(kind).Goal(**yaml.safe_load(fields))
    handle = awaited(action.send_goal_async(goal, lambda news: print(news.feedback)))
    print(awaited(handle.get_result_async()).result)


def echo(client, name):
    def offers():
        return client.node.get_publishers_info_by_topic(name)

    assert client.wait(offers, PATIENCE)
    client.node.create_subscription(interface(offers()[0].topic_type), name, print, QUEUED)
    with suppress(KeyboardInterrupt):
        client.wait(lambda: False, float("inf"))


def main(*words):
    match words:
        case ["run", package, name, *rest]:
            program = Path(get_package_prefix(package), "lib", package, name)
            os.execv(program, [program, *rest])
        case ["service", "call", *rest]:
            verb = call
        case ["action", "send_goal", "--feedback", *rest]:
            verb = send_goal
        case ["topic", "echo", *rest]:
            verb = echo
        case _:
            sys.exit(f"the stand-in does not know `ros2 {' '.join(words)}`")
    with connect("", PATIENCE) as client:
        verb(client, *rest)


if __name__ == "__main__":
    main(*sys.argv[1:])
