"""A leaf that attends to objects which seem to have moved."""

from py_trees.common import Status

from heed.executive.behaviour import Behaviour


class SecondLook(Behaviour):
    """While it runs, the coming views decide whether a misplaced object has moved."""

    def update(self) -> Status:
        self.world.misplaced.looking_again = True
        return Status.RUNNING

    def terminate(self, new_status: Status) -> None:
        self.world.misplaced.looking_again = False
