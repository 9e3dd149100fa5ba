"""An executive to which everything happens: orders, lessons, reloads, ties and a rewound clock."""

from heed.executive.executive import Executive
from heed.executive.library import Library
from heed.executive.vocabulary import Vocabulary
from heed.executive.weights import ANY, Key, Weights
from heed.settings.executive import ExecutiveSettings

TASKS = """
signals: {near: {}, far: {}, grit: {}, alarm: {}, door(room): {}, stuck(self): {}}
schemas:
  drive(name):
    behaviour: leaves.Propose
    claims: [forward, turn]
    stimuli: {door(name): 0.7}
    inhibitors: {stuck(self): 1}
  look: {behaviour: leaves.Propose, claims: [turn], stimuli: {far: 0.3}}
  creep: {behaviour: leaves.Propose, claims: [forward], when: near > 0.1234567891}
  hum: {behaviour: leaves.Propose}
  halt: {behaviour: leaves.Propose, claims: [forward], priority: 1, when: alarm > 0.9}
  avoid:
    behaviour: leaves.Propose
    claims: [forward, turn]
    background: true
    parents: max
    stimuli: {near: 1}
    inhibitors: {far: 1}
  job:
    behaviour: leaves.Act
    params: {ticks: 2, failures: 1}
    claims: [forward]
    inhibitors: {stuck(self): 1}
  dock: {action: {name: dock, type: pkg/action/Dock}, claims: [forward, turn]}
  shut: {behaviour: leaves.Act, params: {ticks: 1}, goal: not door("lab") and far == 1}
  visit(room):
    steps:
      - {task: drive(room), weight: 1.1, when: door(room) or near < far}
      - {task: look, weight: 0.7}
      - avoid
  chores: {sequence: [{task: job, else: shut}, {task: drive(hall), for: 0.3}, shut]}
"""
CALLS = ["visit(lab)", "visit(hall)", 'visit("big room")', "chores", "dock", "creep", "halt", "hum"]
SIGNALS = ["near", "far", "grit", "alarm", "door(lab)", "door(hall)", "stuck(job)"]


def jostled(folder, rng, cycles):
    """Yield decisions."""
    (path := folder / "jostle.yaml").write_text(TASKS)
    settings = ExecutiveSettings(persistence="grit", cancel_timeout=0.2)
    executive, now = Executive(Library([path], shipped=[]), settings, Vocabulary(), world=[]), 1e3
    for cycle in range(cycles):
        running = [task for task in executive.tasks if task.status == "running"]
        dice = rng.random()
        if len(running) < 3 or dice < 0.05:
            mode = "queue" if dice < 0.01 else "alongside"
            executive.start(rng.choice(CALLS), rng.choice([1, 1, 1.3, 2]), mode=mode)
        elif dice < 0.15:
            executive.stop(rng.choice(running))
        elif dice < 0.2:
            executive.reweight(rng.choice(running), rng.uniform(0.5, 3))
        elif dice < 0.24:
            rng.choice([executive.pause, executive.resume])(rng.choice(running))
        elif dice < 0.25:
            executive.reload(executive.library, Vocabulary())
        elif dice < 0.26:
            now -= 20
        elif dice < 0.29:
            factors = {Key("look", "parents", ANY): rng.uniform(0.5, 2)}
            factors[Key("drive(lab)", "stimuli", "door(lab)")] = rng.uniform(0.5, 2)
            added = {Key("drive", "stimuli", "far"): 0.4, Key("look", "inhibitors", "gone"): 1.0}
            executive.weights = Weights(cycle, factors, added)
        signals = {n: rng.choice([0, 1, rng.uniform(-0.2, 1.2)]) for n in rng.sample(SIGNALS, 2)}
        now += 0.05
        yield executive.step(now, signals, overruled=rng.random() < 0.05)
