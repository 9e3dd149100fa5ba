"""What every node shares: its parameters, its site, and how it starts, spins and ends."""

import gc
import json
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import rclpy
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription

from heed.errors import InputError
from heed.files.document import describe
from heed.home import state_folder
from heed.messages.fields import NANOSECONDS
from heed.robot import Robot, load_robot
from heed.ros.endings import ENDINGS
from heed.ros.parameters import Parameters
from heed.ros.topics import SETTINGS, Topic
from heed.settings import Settings

if TYPE_CHECKING:
    from heed.site import Site

try:
    from rclpy.experimental.events_executor import EventsExecutor as Executor
except ImportError:  # Humble has only the dearer one.
    from rclpy.executors import SingleThreadedExecutor as Executor

P = TypeVar("P", bound=Parameters)


class Host(Node, Generic[P]):  # type: ignore[misc]
    """A node around one stage, with that stage's settings as read-only parameters."""

    signal_poll = 0.1
    """s; the longest that an idle node takes to notice a request to end."""
    needs_robot = True
    follows_clock = True
    """Whether it heeds `use_sim_time`, which all the nodes of one process are given alike."""
    hosts_team = False
    """Whether its site is a whole team's, and not one member's."""

    def __init__(self, name: str, parameters: type[P], *stages: str) -> None:
        fixed = [] if self.follows_clock else [Parameter("use_sim_time", value=False)]
        super().__init__(
            name, parameter_overrides=fixed, automatically_declare_parameters_from_overrides=True
        )
        self.options = self._read_options(parameters)
        self.settings = self._read_settings(stages)
        if self.needs_robot and not (self.options.robot or self.options.scenario):
            raise InputError(
                "no robot is named. Set the parameter 'robot' or 'scenario', "
                "as in: --ros-args -p robot:=burger"
            )
        own = self.settings.model_dump(mode="json", include=set(stages))
        if own := own | self.options.model_dump(include={"seed"}):
            self.advertise(SETTINGS).publish(SETTINGS.type(data=json.dumps(own)))

    @cached_property
    def site(self) -> "Site":
        return self.load_site()

    def load_site(self) -> "Site":
        """Read the scenario as it is on disk now."""
        # They take 4 MB, which a guard that is told its robot has no use for.
        from heed.ros.membership import own_site
        from heed.site import Site

        # An empty file is a scenario with no map and no task.
        site = Site.load(self.options.scenario or os.devnull, robot=self.options.robot)
        if self.hosts_team:
            return site
        return own_site(site, self.options.member, self.get_namespace())

    def load_robot(self) -> Robot:
        """A node that is told its robot starts whatever has become of the scenario's files."""
        return load_robot(self.options.robot) if self.options.robot else self.site.robot

    def state_file(self, name: str) -> Path:
        """Return where this robot keeps a thing across restarts. Its folder may not exist yet."""
        return state_folder(self.get_namespace()) / name

    def now(self) -> float:
        """Return the ROS time in seconds. With `use_sim_time`, it is 0 until /clock is heard."""
        return float(self.get_clock().now().nanoseconds / NANOSECONDS)

    def advertise(self, topic: Topic) -> Publisher:
        return self.create_publisher(topic.type, topic.name, topic.offered)

    def listen(
        self, topic: Topic, callback: Callable[[Any], None], *, raw: bool = False
    ) -> Subscription:
        return self.create_subscription(topic.type, topic.name, callback, topic.requested, raw=raw)

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """Call back by the steady clock, which goes on when simulated time does not."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def close(self) -> None:
        """Called once spinning has ended, for whatever reason, while publishing still works."""

    def _read_options(self, model: type[P]) -> P:
        given = {name: self._declare(name, field) for name, field in model.model_fields.items()}
        try:
            return model.model_validate(given)
        except ValidationError as error:
            raise InputError(f"parameter {describe(error.errors()[0])[1]}") from None

    def _read_settings(self, stages: tuple[str, ...]) -> Settings:
        for name, field in Settings.catalogue():
            if name.partition(".")[0] in stages:
                self._declare(name, field)
        # Taken by prefix, so that a misspelt name is among them, and is refused.
        return Settings().changed(
            {
                f"{stage}.{key}": parameter.value
                for stage in stages
                for key, parameter in self.get_parameters_by_prefix(stage).items()
            }
        )

    def _declare(self, name: str, field: FieldInfo) -> Any:
        if self.has_parameter(name):  # given by the user, and as yet undescribed
            self.undeclare_parameter(name)
        # Types are left to the validator, which takes 1 for 1.0 and explains a refusal.
        descriptor = ParameterDescriptor(
            description=field.description or "", read_only=True, dynamic_typing=True
        )
        return self.declare_parameter(name, field.default, descriptor).value


def run(*builds: Callable[[], Host[Any]]) -> None:
    """Spin nodes, each in a thread, until they are asked to end or one of them fails.

    Bad input is one line on standard error, and exit 2.
    """
    # rclpy's own handlers shut the context down first, after which no last message can be sent.
    endings: list[object] = []
    for ending in ENDINGS:
        signal.signal(ending, lambda number, _: endings.append(number))
    with ExitStack() as cleanup:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        cleanup.callback(rclpy.shutdown)
        try:
            *others, last = [_start(build, cleanup) for build in builds]
        except InputError as error:
            print(error, file=sys.stderr)
            sys.exit(2)
        gc.freeze()  # or a full collection would now and then walk every import, and delay a stop
        with ThreadPoolExecutor(len(builds)) as threads:
            spinning = [threads.submit(_spin, *each, endings) for each in others]
            _spin(*last, endings)
        for each in spinning:
            each.result()


def _start(build: Callable[[], Host[Any]], cleanup: ExitStack) -> tuple[Host[Any], Executor]:
    node, executor = build(), Executor()
    cleanup.callback(node.destroy_node)
    cleanup.callback(executor.shutdown)
    cleanup.callback(node.close)
    executor.add_node(node)
    return node, executor


def _spin(node: Host[Any], executor: Executor, endings: list[object]) -> None:
    try:
        # One event at a time: in the wheel of rclpy 7.1.6, the EventsExecutor's `spin` hangs.
        while not endings:
            executor.spin_once(node.signal_poll)
    finally:
        endings.append(node)
