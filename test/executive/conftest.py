import pytest

from heed.executive.executive import Executive
from heed.executive.library import Library
from heed.executive.vocabulary import Vocabulary
from heed.settings.executive import ExecutiveSettings
from heed.shipped import shipped

BASICS = """
schemas:
  drive(name): {behaviour: leaves.Propose, params: {forward: 0.1}, claims: [forward, turn]}
  act(name): {behaviour: leaves.Act, claims: [forward, turn]}
  job(name): {behaviour: leaves.Act, params: {ticks: 3}, claims: [forward, turn]}
  locked(times): {behaviour: leaves.Act, params: {ticks: 1, failures: $times}, claims: [forward]}
"""


class Rig:
    """An executive on a 20 Hz clock, with a log of what its leaves did."""

    def __init__(self, library, vocabulary, settings, stand_ins):
        self.log, self.now = [], 0.0
        self.executive = Executive(
            library, settings, vocabulary, world=self.log, stand_ins=stand_ins
        )
        self.start = self.executive.start

    def step(self, signals=None, outcomes=()):
        self.now += 0.05
        return self.executive.step(self.now, signals, outcomes)

    def run(self, seconds, signals=None):
        decision = self.step(signals)
        for _ in range(round(seconds / 0.05) - 1):
            decision = self.step()
        return decision

    def names(self, event):
        return [name for kind, name in self.log if kind == event]


@pytest.fixture
def rig(write):
    def rig(text="", vocabulary=None, stand_ins=False, **settings):
        basics = [shipped("tasks")["basics"], write("basics.yaml", BASICS)]
        library = Library([write("tasks.yaml", text)], shipped=basics)
        return Rig(library, vocabulary or Vocabulary(), ExecutiveSettings(**settings), stand_ins)

    return rig
