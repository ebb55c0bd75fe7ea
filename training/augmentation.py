"""Makes new examples from rendered ones, since rendering gives too few to learn from."""

import torch
from crops import Crops
from network import ALBEDO, COLOR, DEPTH, EMISSION, ERROR, NORMAL, ROUGHNESS, SAMPLES, luminance
from torch import Tensor


def uniform(like: Tensor, channels: int = 1) -> Tensor:
    """Numbers for each crop."""
    return torch.rand(len(like), channels, 1, 1, device=like.device)


def transformed(vectors: Tensor, rows: list[Tensor]) -> Tensor:
    return torch.cat([(vectors * row).sum(1, keepdim=True) for row in rows], 1)


def turned(normals: Tensor) -> Tensor:
    """Two reflections make a rotation."""
    for _ in range(2):
        axis = uniform(normals, 3) - 0.5
        normals = normals - 2 * axis * transformed(normals, [axis]) / (transformed(axis, [axis]) + 1e-12)
    return normals


def channel_order(like: Tensor) -> list[Tensor]:
    """The rows of a random permutation."""
    first, step = (3 * uniform(like)).floor(), 1 + (2 * uniform(like)).floor()
    channels = torch.arange(3, device=like.device)[:, None, None]
    return [((first + row * step) % 3 == channels).float() for row in range(3)]


def thinned(
    color: Tensor, error: Tensor, emission: Tensor, samples: Tensor, may: Tensor
) -> tuple[Tensor, Tensor]:
    """Russian roulette keeps the mean, and gives the sparks of a light that few paths find."""
    survival, share = 0.02 ** uniform(color), (2 * uniform(color)).clamp(max=1) * may
    share = share * (samples <= 32)
    moved = (color - emission).clamp(min=0) * share
    sparks = moved * (torch.rand_like(error) < survival) / survival
    variance = ((1 - share) * error) ** 2 + luminance(sparks) ** 2 * (1 - 1 / samples.clamp(min=1))
    return color - moved + sparks, variance.sqrt()


def augmented(crops: Crops) -> tuple[Tensor, Tensor, Tensor]:
    """Returns inputs, whether they have a variance, and references. Alpha keeps its values."""
    inputs, references, is_alpha = (values.float() for values in crops)
    is_color, order = 1 - is_alpha, channel_order(inputs)
    color, albedo, emission, references = (
        transformed(image, order)
        for image in (inputs[:, COLOR], inputs[:, ALBEDO], inputs[:, EMISSION], references)
    )
    # The albedo of another crop serves as a texture.
    texture = 1 + (albedo.roll(1, 0).clamp(0.03, 1) - 1) * (uniform(inputs) < 0.2) * is_color
    gain = (
        texture
        * torch.exp((uniform(inputs, 3) - 0.5) * (uniform(inputs) < 0.4) * is_color)
        / texture.mean((1, 2, 3), True)
    )
    color, emission = color * gain, emission * gain
    error = inputs[:, ERROR] * luminance(color) / (luminance(inputs[:, COLOR]) + 1e-20)
    color, error = thinned(color, error, emission, inputs[:, SAMPLES], (uniform(inputs) < 0.2) * is_color)
    has_variance = is_color * (uniform(inputs) > 0.05)
    channels = [
        color,
        error * has_variance,
        albedo * texture,
        inputs[:, ROUGHNESS],
        turned(inputs[:, NORMAL]),
    ]
    return (
        torch.cat([*channels, inputs[:, DEPTH], emission, inputs[:, SAMPLES]], 1),
        has_variance,
        references * gain,
    )
