"""Trains the predictor and the value map. This is a job, and the only part that needs torch."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from heed.curiosity.adam import Adam
from heed.curiosity.gaze import predictor, value_map
from heed.curiosity.gaze.memory import Samples
from heed.curiosity.gaze.networks import Layer, Weights
from heed.curiosity.gaze.study import Studied, Study

MAP_STEPS, PREDICTOR_STEPS = 100, 20
BATCH = 16
RATE = 6e-3
"""Adam's greatest step. It rises and falls within a study, so that each ends on settled weights."""
MEMORY = 0.999
DECAY = 1.0
"""Of the weights. Without it, a robot that stays put expects news of all that is strange."""
WARM_UP = 10
"""Steps."""


def train(study: Study) -> Studied:
    torch.set_num_threads(1)  # the other cores are the robot's
    rng = np.random.default_rng(study.seed)

    def predictor_loss(weights: Sequence[Tensor]) -> Tensor:
        clips = study.clips[rng.integers(len(study.clips), size=BATCH)]
        given, change = map(torch.from_numpy, predictor.riddle(clips))
        return functional.mse_loss(255 * forward(predictor.LAYERS, weights, given), 255 * change)

    def map_loss(weights: Sequence[Tensor]) -> Tensor:
        chosen = study.samples[rng.integers(len(study.samples), size=BATCH)]
        for sample in chosen:
            _vary(sample, rng)
        return _map_loss(weights, chosen)

    former, present = (
        float(_map_loss([torch.tensor(each) for each in weights], study.fresh))
        for weights in (study.former_map, study.value_map)
    )
    return Studied(
        _descend(study.predictor, predictor_loss, PREDICTOR_STEPS),
        _descend(study.value_map, map_loss, MAP_STEPS),
        1 - present / former,
    )


def forward(layers: Sequence[Layer], weights: Sequence[Tensor], images: Tensor) -> Tensor:
    """Return what `networks.run` does, for a batch."""
    images = images.contiguous(memory_format=torch.channels_last)
    for index, (_, _, stride, gap) in enumerate(layers):
        padded = functional.pad(images.relu() if index else images, (gap,) * 4, mode="replicate")
        kernels, biases = weights[2 * index : 2 * index + 2]
        images = functional.conv2d(padded, kernels, biases, stride=stride, dilation=gap)
    return images


def _map_loss(weights: Sequence[Tensor], samples: Samples) -> Tensor:
    edges, news = (torch.from_numpy(samples[each].copy()) for each in ("edges", "news"))
    odds = forward(value_map.LAYERS, weights, edges / 255)[:, 0]
    return functional.binary_cross_entropy_with_logits(odds, news)


def _vary(sample: np.void, rng: np.random.Generator) -> None:
    """Make a sample as it might have been: mirrored, and with more contrast or less."""
    way = rng.choice((-1, 1))
    edges, gain = sample["edges"][..., ::way] / np.float32(255), 2 ** rng.uniform(-1, 1)
    sample["edges"] = 255 * gain * edges / (1 + (gain - 1) * edges)
    sample["news"] = sample["news"][..., ::way].copy()


def _descend(start: Weights, loss: Callable[[Sequence[Tensor]], Tensor], steps: int) -> Weights:
    weights = [torch.tensor(each, requires_grad=True) for each in start]
    adam = Adam(weights, memory=MEMORY, decay=DECAY)
    for step in range(steps):
        adam.step(loss(weights), RATE * min((step + 1) / WARM_UP, 1 - step / steps))
    return tuple(each.detach().numpy() for each in weights)
