"""The guard's second process, which stops the wheels if the first dies or hangs while they turn.

A TurtleBot3 keeps its last speed for ever, and a new guard takes seconds to be heard. The standby
has a publisher that the base knows already. It sends nothing but zeros, and ends with the guard.
"""

import gc
import mmap
import os
import signal
import time
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rclpy.type_support import check_for_type_support

from heed.geometry import Velocity
from heed.ros import topics
from heed.ros.endings import ENDINGS
from heed.ros.outlet import Outlet
from heed.ros.symptoms import STANDBY

REPEATS, PAUSE = 5, 0.05
"""How many zeros are sent, and the s between them: a best-effort base may miss one."""
LEAVING = 2.0
"""s that the standby has to end by itself."""


class Beat(NamedTuple):
    """What the guard says with each command that it sends."""

    namespace: str
    topic: str
    stamped: bool
    epoch: int
    """ns by which the guard's clock, which may be a simulator's, is ahead of the steady one."""
    patience: float | None
    """s within which the next beat is due; None if the wheels were told to stand."""


class Standby:
    """The guard's end. It forks, to share the imports, so it must come before DDS's threads."""

    def __init__(self) -> None:
        self.lost = False
        """Whether the standby has died, or has long stopped listening."""
        self._heard = mmap.mmap(-1, 1)
        forking = get_context("fork")
        beats, self._beats = forking.Pipe(duplex=False)
        os.set_blocking(self._beats.fileno(), False)
        check_for_type_support(topics.WHEELS.type)  # loads what both would load after the fork
        gc.freeze()  # a collection writes to every object, whose page is then no longer shared
        self._process = forking.Process(target=self._stand_by, args=(beats,))
        self._process.start()
        beats.close()

    @property
    def heard(self) -> bool:
        """Whether its publisher had found a subscriber by the last beat."""
        return bool(self._heard[0])

    def tell(self, beat: Beat) -> None:
        try:
            self._beats.send(beat)
        except OSError:
            self.lost = True

    def close(self) -> None:
        self._beats.close()
        self._process.join(LEAVING)
        self._process.kill()
        self._process.join()

    def _stand_by(self, beats: Connection) -> None:
        # What is aimed at the guard by its group, as by Ctrl-Z, or by its name must miss this one.
        os.setsid()
        Path("/proc/self/comm").write_text("heed-standby")
        for ending in ENDINGS:
            signal.signal(ending, signal.SIG_IGN)
        self._beats.close()
        with suppress(EOFError):  # the guard has refused its parameters
            first = beats.recv()
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
            # The guard has applied the remaps, and the rest of the arguments are not for this node.
            node = Node(
                STANDBY,
                namespace=first.namespace,
                use_global_arguments=False,
                enable_rosout=False,
                start_parameter_services=False,
            )
            self._watch(node, beats, first)
            node.destroy_node()
            rclpy.shutdown()

    def _watch(self, node: Node, beats: Connection, beat: Beat) -> None:
        outlet = Outlet(node, beat.topic, stamped=beat.stamped)
        with suppress(EOFError):
            while True:
                if not beats.poll(beat.patience):
                    _stop(outlet, beat)
                    beat = beat._replace(patience=None)
                beat = beats.recv()
                if beat.stamped != outlet.stamped:
                    outlet.close()
                    outlet = Outlet(node, beat.topic, stamped=beat.stamped)
                self._heard[0] = outlet.listeners > 0
        if beat.patience:
            _stop(outlet, beat)
        outlet.close()


def _stop(outlet: Outlet, beat: Beat) -> None:
    for _ in range(REPEATS):
        outlet.send(Velocity(), Time(nanoseconds=beat.epoch + time.monotonic_ns()))
        time.sleep(PAUSE)
