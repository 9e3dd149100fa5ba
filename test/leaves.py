"""Leaves for the executive's tests. They write what happens to them in `world`, a list."""

import py_trees
from py_trees.common import Status

import heed
from heed.executive.behaviour import Leaf


class Propose(heed.Behaviour):
    def __init__(self, name, **values):
        super().__init__(name)
        self.values = values

    def update(self):
        self.world.append(("tick", self.name))
        self.propose(**self.values)
        return Status.RUNNING

    def terminate(self, new_status):
        self.world.append(("stop", self.name))


class Act(Leaf):
    """Succeeds after some ticks, but fails on its first `failures` attempts."""

    def __init__(self, name, ticks=1_000_000, failures=0):
        super().__init__(name)
        self.ticks, self.failures = ticks, failures

    def initialise(self):
        self.world.append(("start", self.name))
        self.left = self.ticks

    def update(self):
        self.world.append(("tick", self.name))
        self.left -= 1
        if self.left > 0:
            return Status.RUNNING
        self.failures -= 1
        return self.fail("it is locked") if self.failures >= 0 else Status.SUCCESS

    def terminate(self, new_status):
        self.world.append(("stop" if new_status == Status.INVALID else "end", self.name))


class Raise(heed.Behaviour):
    def update(self):
        self.propose(forward=0.2)
        raise RuntimeError("boom")


class Forget(heed.Behaviour):
    def update(self):
        self.propose(forward=0.2)


class NotANumber(heed.Behaviour):
    def update(self):
        self.propose(forward=0.1, turn=float("nan"))
        return Status.RUNNING


def subtree():
    children = [Act("first", ticks=2), Propose("second", forward=0.3)]
    return py_trees.composites.Sequence("subtree", memory=True, children=children)


class Clumsy(Act):
    def update(self):
        raise RuntimeError("boom")

    def terminate(self, new_status):
        super().terminate(new_status)
        raise RuntimeError("boom again")

    def shutdown(self):
        self.world.append(("shutdown", self.name))


def clumsy_tree():
    policy = py_trees.common.ParallelPolicy.SuccessOnAll()
    return py_trees.composites.Parallel(
        "both", policy, [Act("motor"), Clumsy("clumsy"), Act("idle")]
    )


class Balk(heed.Behaviour):
    def update(self):
        self.propose(forward=0.2)
        return Status.FAILURE


def balking_tree():
    return py_trees.composites.Selector("either", memory=False, children=[Balk(), Act("other")])
