import numpy as np
import pytest
import torch
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from heed import Executive
from heed.executive.weights import Key, Weights
from heed.geometry import Velocity
from heed.teaching.batch import Rows, lay_out
from heed.teaching.likelihood import activations, chances, misfit
from heed.teaching.moments import Moment
from heed.teaching.options import likelihoods, options_of
from heed.teaching.takeovers import Sample, pack

SIGNALS = ["s0", "s1", "s2"]
ADDED = Key("n0", "inhibitors", "s2")
seeds = st.integers(0, 2**32 - 1)
with_files = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])


def random_lesson(write, seed):
    """Return an executive on a random graph, some cycles' signals, and their batch."""
    random = np.random.default_rng(seed)
    size, schemas = int(random.integers(5, 12)), {}
    for i in range(size):
        schema = schemas[f"n{i}"] = {"parents": str(random.choice(["sum", "max"]))}
        for kind in ("stimuli", "inhibitors"):
            schema[kind] = {str(random.choice(SIGNALS)): random.uniform(0.2, 3)}
        if i < size - 4:
            schema["steps"] = [
                {"task": f"n{j}", "weight": random.uniform(0.3, 3), "when": f"s{j % 3} > {k / 5}"}
                for k, j in enumerate(random.choice(range(i + 1, size), 3, replace=False))
            ]
        else:
            claims = [["forward"], ["turn"], ["forward", "turn"]][random.integers(3)]
            values = {claim: random.uniform(-0.2, 0.2) for claim in claims}
            schema |= {"behaviour": "classroom.Steer", "claims": claims, "params": values}
    executive = Executive.load(write("a.yaml", yaml.dump({"signals": SIGNALS, "schemas": schemas})))
    executive.start("n0", 1.5)
    executive.start("n1")
    cycles = [
        dict(zip(SIGNALS, random.uniform(0.01, 1, 3).round(4), strict=True)) for _ in range(6)
    ]
    groups = []
    for now, signals in enumerate(cycles):
        moment = Moment.of(executive.step(now, signals, overruled=True))
        frames = pack(
            [Sample(moment, 1.0, Velocity(*random.uniform(-0.2, 0.2, 2)))] * 2, approved=False
        )
        fits = likelihoods(frames, np.array([0.1, 0.1]))
        groups.append(Rows(frames.situation, frames.signal_names, frames.signals, fits))
    batch = lay_out(groups, Weights(added={ADDED: 1.0}))
    return executive, cycles, groups, batch, random.normal(0, 0.4, batch.sums.shape[1])


@with_files
@given(seeds)
def test_torch_and_the_running_executive_agree_on_every_contenders_activation(write, seed):
    executive, cycles, groups, batch, theta = random_lesson(write, seed)
    *factors, added = np.exp(theta)
    executive.weights = Weights(1, dict(zip(batch.terms, factors, strict=True)), {ADDED: added})
    expected = []
    for signals, group in zip(cycles, groups, strict=True):
        running, contenders = executive.step(2, signals).activations, group.situation.contenders
        expected += [running[contenders[i].name] for i in options_of(contenders).contender] * 2
    assert activations(batch, torch.tensor(theta))[batch.pick_node].tolist() == pytest.approx(
        expected
    )


@with_files
@given(seeds, st.sampled_from([1.0, 0.15]))
def test_the_gradient_agrees_with_finite_differences(write, seed, temperature):
    *_, batch, theta = random_lesson(write, seed)
    counts = np.linspace(0.5, 2, batch.frames.count)
    steps = 1e-6 * np.eye(len(theta))
    losses = np.array(
        [[misfit(theta + s * h, batch, counts, temperature)[0] for s in (1, -1)] for h in steps]
    )
    gradient = misfit(theta, batch, counts, temperature)[1]
    assert gradient == pytest.approx((losses[:, 0] - losses[:, 1]) / 2e-6, rel=1e-4, abs=1e-5)


@with_files
@given(seeds)
def test_the_sets_that_could_win_have_chances_that_sum_to_one(write, seed):
    *_, batch, theta = random_lesson(write, seed)
    batch.option_likelihood[:] = 1
    assert chances(batch, torch.tensor(theta), 0.4).tolist() == pytest.approx([1] * 12)
