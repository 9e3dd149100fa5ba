"""An executive with no robot, a tutor, and a simulated person at the stick."""

from functools import partial

from py_trees.common import Status

from heed import Behaviour, Executive
from heed.geometry import Velocity
from heed.robot import load_robot
from heed.settings.teaching import TeachingSettings
from heed.teaching.course import Course
from heed.teaching.moments import Moment
from heed.teaching.tutor import Tutor

LEFT, RIGHT, AHEAD = Velocity(0.1, 1.0), Velocity(0.1, -1.0), Velocity(0.25, 0.0)
TASKS = """
signals: [near, loaded, noise, phase, emotion.fear, mood.valence]
schemas:
  left: {behaviour: classroom.Steer, params: {forward: 0.1, turn: 1.0}, claims: [forward, turn]}
  right: {behaviour: classroom.Steer, params: {forward: 0.1, turn: -1.0}, claims: [forward, turn]}
  wary:
    behaviour: classroom.Steer
    params: {forward: 0.1, turn: -1.0}
    claims: [forward, turn]
    stimuli: {near: 0.5}
  push: {behaviour: classroom.Steer, params: {forward: 0.25}, claims: [forward]}
  spin(turn): {behaviour: classroom.Steer, params: {turn: $turn}, claims: [turn]}
  dock: {behaviour: heed.executive.behaviour.Effect, params: {kind: dock}, claims: [forward, turn]}
  charge: {steps: [dock]}
  navigate:
    action: {name: navigate, type: pkg/action/Navigate}
    like: right
    claims: [forward, turn]
  lock: {behaviour: classroom.Steer, claims: [forward, turn], priority: 1}
"""


def apart(one, other):
    """Return the largest ratio between the same factor in two sets of weights."""
    keys = one.factors.keys() | other.factors.keys()
    ratios = [one.factors.get(key, 1) / other.factors.get(key, 1) for key in keys]
    return max(max(ratios), 1 / min(ratios))


class Steer(Behaviour):
    def __init__(self, **values):
        super().__init__()
        self.values = values

    def update(self):
        self.propose(**self.values)
        return Status.RUNNING


class Classroom:
    def __init__(self, path, tasks, course=None, save=lambda: None):
        self.executive = Executive.load(path)
        for task, weight in tasks.items():
            self.executive.start(task, weight)
        self.tutor = Tutor(course or Course(), load_robot("waffle"), TeachingSettings(), save)
        self.now = 0.0

    def run(self, seconds, joy=None, *, teaches=True, **signals):
        """Return the last cycle's holder of `turn`."""
        for _ in range(round(seconds / 0.05)):
            self.now += 0.05
            self.executive.weights = self.tutor.weights
            self.decision = self.executive.step(self.now, signals, overruled=joy is not None)
            self.tutor.step(self.now, partial(Moment.of, self.decision), joy, teaches=teaches)
        return self.decision.winners.get("turn")

    def correct(self, joy, seconds=2.0, **signals):
        self.run(seconds, joy, **signals)
        return self.run(0.1, **signals)

    @property
    def said(self):
        return [remark.kind for remark in self.tutor.remarks]
