"""How likely the person's commands were, as a function of the weights that torch can differentiate.

    P(u*) = Σ_i softmax_i(log a / τ) · exp(−½ |(u* − u(i)) / σ|²)  +  ε
    loss  = − Σ_frames c · log P(u*)  +  Σ (θ − θ₀)² / 2ρ²,    θ = log of each factor

The activations `a` come from the executive's own pass.
"""

from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize

from heed.arrays import FloatArray
from heed.executive.activation import Groups, activate
from heed.teaching.batch import Batch

EPSILON = 0.02
"""Absorbs commands that no behaviour would give, so that they pull at no weight."""
TEMPERATURES = (1.0, 0.4, 0.15)
"""At the last alone, a behaviour that loses tenfold would get no gradient."""
ITERATIONS = 25
LIMIT = 5.0
"""The most by which one factor's logarithm may move."""


class _Torch:
    def sum(self, values: Any, groups: Groups) -> Any:
        owners = torch.from_numpy(groups.owners)
        return values.new_zeros(groups.count).index_add(0, owners, values)

    def max(self, values: Any, groups: Groups) -> Any:
        owners = torch.from_numpy(groups.owners)
        return values.new_zeros(groups.count).scatter_reduce(0, owners, values, "amax")


TORCH = _Torch()


def activations(batch: Batch, theta: torch.Tensor) -> torch.Tensor:
    weights = torch.from_numpy(batch.written) * (torch.from_numpy(batch.sums) @ theta).exp()
    inputs = weights[batch.input_weight] * torch.from_numpy(batch.input_signal)
    active: torch.Tensor = activate(batch.wiring, weights[batch.edge_weight], inputs, 1.0, TORCH)
    return active


def chances(batch: Batch, theta: torch.Tensor, temperature: float) -> torch.Tensor:
    """Return P(u*) − ε for each frame."""
    powers = activations(batch, theta)[batch.pick_node] ** (1 / temperature)
    shares = powers / TORCH.sum(powers, batch.draws)[batch.draws.owners]
    shares = torch.cat((shares, shares.new_ones(1)))
    options = shares[batch.option_picks[:, 0]] * shares[batch.option_picks[:, 1]]
    frames: torch.Tensor = TORCH.sum(
        options * torch.from_numpy(batch.option_likelihood), batch.frames
    )
    return frames


def evaluate(batch: Batch, theta: FloatArray) -> FloatArray:
    """Return `chances` at the sharpest temperature."""
    return chances(batch, torch.from_numpy(theta), TEMPERATURES[-1]).numpy()


def misfit(
    theta: FloatArray, batch: Batch, counts: FloatArray, temperature: float
) -> tuple[float, FloatArray]:
    """Return − Σ c · log P(u*), and its gradient."""
    parameters = torch.tensor(theta, requires_grad=True)
    loss = -torch.from_numpy(counts) @ (chances(batch, parameters, temperature) + EPSILON).log()
    (gradient,) = torch.autograd.grad(loss, parameters)
    return loss.item(), gradient.numpy()


def fit(batch: Batch, counts: FloatArray, prior: FloatArray, spread: FloatArray) -> FloatArray:
    """Return the most probable θ, given each frame's `c`, and θ₀ and ρ for each parameter."""

    def loss(z: FloatArray, temperature: float) -> tuple[float, FloatArray]:
        value, gradient = misfit(prior + spread * z, batch, counts, temperature)
        return value + float(z @ z) / 2, gradient * spread + z

    torch.set_num_threads(1)  # quicker on arrays this small, and the same result on any machine
    z, bounds = np.zeros_like(prior), [(-LIMIT / each, LIMIT / each) for each in spread]
    for temperature in TEMPERATURES:
        options: Any = {"maxfun": ITERATIONS, "ftol": 1e-4}
        z = minimize(
            loss, z, (temperature,), "L-BFGS-B", jac=True, bounds=bounds, options=options
        ).x
    return prior + spread * z
