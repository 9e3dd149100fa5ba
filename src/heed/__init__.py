"""Heed decides what a mobile robot attends to."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from heed.animation.comparison import before_and_after as before_and_after
    from heed.bags.replay import Replay as Replay
    from heed.errors import InputError as InputError
    from heed.executive.behaviour import Behaviour as Behaviour
    from heed.executive.decision import Decision as Decision
    from heed.executive.executive import Executive as Executive
    from heed.executive.subtree import ExecutiveLeaf as ExecutiveLeaf
    from heed.sim.frame import Frame as Frame
    from heed.sim.simulation import Simulation as Simulation

__version__ = "0.1.0"

# Imported on first use, so that the guard runs where OpenCV is not installed.
_HOMES = {
    "Behaviour": "heed.executive.behaviour",
    "Decision": "heed.executive.decision",
    "Executive": "heed.executive.executive",
    "ExecutiveLeaf": "heed.executive.subtree",
    "Frame": "heed.sim.frame",
    "InputError": "heed.errors",
    "Replay": "heed.bags.replay",
    "Simulation": "heed.sim.simulation",
    "before_and_after": "heed.animation.comparison",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'heed' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
