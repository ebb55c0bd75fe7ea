"""The denoiser, as docs/denoising.md describes it. The kernels features.cl, network.cl, pyramid.cl and
correct.cl compute the same, and src/render/denoise/unet.cpp has the same widths."""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

# The channels of an input, which are means over samples. `ERROR` is the standard error of the luminance.
COLOR, ERROR, ALBEDO, ROUGHNESS = slice(0, 3), slice(3, 4), slice(4, 7), slice(7, 8)
NORMAL, DEPTH, EMISSION, SAMPLES = slice(8, 11), slice(11, 12), slice(12, 15), slice(15, 16)

# The widths of each level's convolutions, from the finest level down.
FEATURES = 16
ENCODER = [[32], [64], [96, 96], [96], [96, 96]]
DECODER = [[32], [64, 32], [96, 64], [96, 96], []]
# The channels of a head. All but the modulation are logarithms of weights.
HEAD = 16
NEIGHBOURS, PARENTS, POOLING, MODULATION = slice(0, 8), slice(8, 12), slice(12, 13), slice(13, 16)

BLOCK = 8
NEIGHBOUR_STEPS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
PARENT_STEPS = [(dy, dx) for dy in (-1, 1) for dx in (-1, 1)]


def luminance(color: Tensor) -> Tensor:
    return 0.2126 * color[:, 0:1] + 0.7152 * color[:, 1:2] + 0.0722 * color[:, 2:3]


def smoothed(blocks: Tensor) -> Tensor:
    """For each pixel, the mean over three blocks by three, interpolated. Zeros lie beyond the edge."""
    means = functional.avg_pool2d(functional.pad(blocks, (2, 2, 2, 2)), 3, 1)
    return functional.interpolate(means, scale_factor=BLOCK, mode="bilinear")[..., BLOCK:-BLOCK, BLOCK:-BLOCK]


def local_logarithm(values: Tensor, mask: Tensor) -> Tensor:
    """The smoothed logarithm of the means of blocks. Blocks with a mean of 0 do not count."""
    means = functional.avg_pool2d(values, BLOCK) / functional.avg_pool2d(mask, BLOCK).clamp(min=1e-9)
    counts = (means > 1e-20).float()
    smooth = smoothed(torch.cat([means.clamp(min=1e-20).log() * counts, counts], 1))
    return smooth[:, :1] / smooth[:, 1:].clamp(min=1e-9)


def prepare(inputs: Tensor, has_variance: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the features, which do not depend on exposure or scale, and the modulation to start from."""
    inside, is_hit = (inputs[:, SAMPLES] > 0).float(), (inputs[:, DEPTH] > 0).float()
    light = luminance(inputs[:, COLOR])
    gain = torch.exp(-local_logarithm(light, inside))
    relief = 4 * (inputs[:, DEPTH].clamp(min=1e-20).log() - local_logarithm(inputs[:, DEPTH], is_hit))
    features = [
        0.3 * torch.log(inputs[:, COLOR] * gain + 0.02),
        (0.3 * torch.log(inputs[:, ERROR] * gain + 0.002) + 0.7) * has_variance,
        0.6 * torch.log(inputs[:, ALBEDO] + 0.04) + 0.7,
        inputs[:, ROUGHNESS],
        inputs[:, NORMAL],
        relief / (1 + relief.abs()) * is_hit,
        0.3 * torch.log(luminance(inputs[:, EMISSION]) * gain + 1),
        2 * inputs[:, SAMPLES].clamp(1, 512) ** -0.25,
        1.5 - 3 / (1 + light * gain),
        has_variance.expand_as(light),
    ]
    return torch.cat(features, 1) * inside, (inputs[:, ALBEDO] + 0.04 + inputs[:, EMISSION] * gain) * inside


def taps(image: Tensor, steps: list[tuple[int, int]]) -> list[Tensor]:
    rows, columns = image.shape[2:]
    padded = functional.pad(image, (1, 1, 1, 1))
    return [padded[..., 1 + dy : 1 + dy + rows, 1 + dx : 1 + dx + columns] for dy, dx in steps]


def doubled(image: Tensor) -> Tensor:
    return functional.interpolate(image, scale_factor=2)


def bilinear_logarithms(like: Tensor) -> Tensor:
    rows, columns = (torch.arange(size, device=like.device) % 2 for size in like.shape[2:])
    nearness = [
        (rows == (dy < 0)).float()[:, None] + (columns == (dx < 0)).float() for dy, dx in PARENT_STEPS
    ]
    return math.log(3) * torch.stack(nearness)


def filtered(signal: Tensor, heads: list[Tensor]) -> Tensor:
    """Each pixel is a weighted mean of its neighbours and of the four nearest pixels of the coarser level."""
    head = heads[0]
    logarithms = [torch.zeros_like(head[:, POOLING]), head[:, NEIGHBOURS]]
    sources = [signal, *taps(signal, NEIGHBOUR_STEPS)]
    if len(heads) > 1:
        weight = torch.exp(head[:, POOLING].clamp(-20, 20))
        pooled = functional.avg_pool2d(signal * weight, 2) / functional.avg_pool2d(weight, 2)
        sources += taps(doubled(filtered(pooled, heads[1:])), PARENT_STEPS)
        logarithms.append(head[:, PARENTS] + bilinear_logarithms(head))
    weights = torch.softmax(torch.cat(logarithms, 1), 1).split(1, 1)
    total = sources[0] * weights[0]
    for source, weight in zip(sources[1:], weights[1:], strict=True):
        total = total + source * weight
    return total


def corrected(inputs: Tensor, outputs: Tensor) -> Tensor:
    """Moves denoised colours back towards the inputs wherever they differ by more than noise explains.
    Training leaves this out, and so do pictures of few samples."""
    own, samples = inputs[:, COLOR], inputs[:, SAMPLES].clamp(min=1)
    least = 0.1 * functional.interpolate(functional.avg_pool2d(luminance(own), BLOCK), scale_factor=BLOCK)
    scale = (least > 0) / (luminance(outputs) + least + 1e-20)
    residuals = (own - outputs) * scale
    squares = luminance(residuals) ** 2
    noise = torch.minimum(4 * samples**-0.25, 16 * samples**-0.5) * (inputs[:, ERROR] * scale) ** 2
    noise = torch.where(
        (luminance(own) == 0) | (samples < 2), 2 * squares * (64 / samples).clamp(max=1), noise
    )
    blocks = functional.avg_pool2d(torch.cat([residuals, squares, outputs * scale, noise], 1), BLOCK)
    residuals, squares, colors, noise = (9 * BLOCK**2 * smoothed(blocks)).split([3, 1, 3, 1], 1)
    bias = (1 - 2 * squares / (luminance(residuals) ** 2 + 1e-20)).clamp(min=0)
    level = outputs * (1 + residuals / (colors + 1e-6) * bias).clamp(0.8, 1.25)
    return torch.lerp(own, level, (noise / (squares + 1e-20)).clamp(max=1))


def corrected_alpha(own: Tensor, outputs: Tensor) -> Tensor:
    """The same for alpha, which has no variance: its bias shows as residuals that neighbours share."""
    residuals = own - outputs
    padded = functional.pad(residuals, (0, 1, 0, 1))
    products = torch.cat([residuals, padded[..., :-1, 1:], padded[..., 1:, :-1]], 1) * residuals
    squares, across, down = smoothed(functional.avg_pool2d(products, BLOCK)).split(1, 1)
    return outputs + residuals * (2 * (torch.maximum(across, down) / (squares + 1e-22) - 0.05)).clamp(0, 1)


class Denoiser(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        # In the order in which they run, which is also that of the file.
        self.layers = nn.ModuleList()
        self.heads: list[nn.Conv2d] = []
        width = FEATURES
        for widths in ENCODER:
            width = self.add_layers(width, widths)
        for widths in reversed(DECODER):
            width = self.add_layers(width, widths)
            self.add_layers(width, [HEAD])
            self.heads.append(self.layers[-1])
        self.reset()

    def add_layers(self, width: int, widths: list[int]) -> int:
        for out in widths:
            self.layers.append(nn.Conv2d(width, out, 3, padding=1))
            width = out
        return width

    def reset(self) -> None:
        for layer in self.layers:
            nn.init.normal_(
                layer.weight, std=(0.05 if layer in self.heads else 1.2) / layer.weight[0].numel() ** 0.5
            )
            nn.init.zeros_(layer.bias)

    def predict(self, features: Tensor) -> list[Tensor]:
        """The U-Net. Returns each level's head, from the finest down."""
        layers = iter(self.layers)
        skips: list[Tensor] = []
        heads: list[Tensor] = []
        for widths in ENCODER:
            features = functional.max_pool2d(features, 2) if skips else features
            for _ in widths:
                features = torch.relu(next(layers)(features))
            skips.append(features)
        for widths, skip in zip(reversed(DECODER), reversed(skips), strict=True):
            features = skip + doubled(features) if heads else skip
            for _ in widths:
                features = torch.relu(next(layers)(features))
            heads.insert(0, next(layers)(features).float())
        return heads

    def forward(self, inputs: Tensor, has_variance: Tensor) -> Tensor:
        """The sides of `inputs` are multiples of 16. All channels are 0 beyond the picture."""
        features, modulation = prepare(inputs, has_variance)
        with torch.autocast("cuda", torch.float16, enabled=inputs.is_cuda):
            heads = self.predict(features.contiguous(memory_format=torch.channels_last))
        change = heads[0][:, MODULATION]
        modulation = modulation * torch.exp(change * torch.rsqrt(1 + change * change / 9))
        light, share = filtered(torch.cat([inputs[:, COLOR], modulation], 1), heads).split(3, 1)
        return light * modulation / share.clamp(min=1e-12)

    def save(self, file: Path) -> None:
        """Half floats: for each layer its weights by output, input, row and column, and then its biases."""
        values = torch.cat([parameter.detach().reshape(-1) for parameter in self.parameters()])
        values.cpu().numpy().astype("<f2").tofile(file)

    def load(self, file: Path) -> "Denoiser":
        values = torch.from_numpy(np.fromfile(file, "<f2").astype(np.float32))
        nn.utils.vector_to_parameters(values, self.parameters())
        return self
