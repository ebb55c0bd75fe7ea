"""Writes a small noisy picture and what network.py makes of it, for tests/session/denoising_test.cpp."""

from pathlib import Path

import numpy as np
import torch
from dataset import LUMINANCE, Pixels, alpha_inputs, color_inputs
from network import Denoiser, corrected, corrected_alpha
from torch.nn import functional

WIDTH, HEIGHT, GUIDE_SAMPLES = 53, 37, 32


def made_up_sums() -> tuple[Pixels, Pixels]:
    """A film and its guides: a striped ball before a wall with a lamp, above a shadow catcher."""
    rng = np.random.default_rng(0)
    y, x = np.mgrid[:HEIGHT, :WIDTH][..., None]
    ball = np.maximum(1 - ((x - 20) ** 2 + (y - 18) ** 2) / 150, 0) ** 0.5
    is_caught, is_hit = (y > 24) & (ball == 0), (y > 2) | (x > 30)
    albedo = np.where(ball > 0, 0.45 + 0.4 * np.sin(x * [0.9, 0.8, 0.5]), [0.7, 0.6, 0.5]) * is_hit
    normal = np.where(ball > 0, np.dstack([(x - 20) / 12.3, (18 - y) / 12.3, ball]), [0, 0, 1]) * is_hit
    emission = ((abs(x - 44) < 3) & (abs(y - 8) < 2)) * np.array([40, 35, 30]) + ~is_hit * 0.5
    guides = np.dstack(
        [albedo, (0.8 - 0.6 * ball) * is_hit, normal, (5 - 2 * ball) * is_hit, emission, is_hit]
    )

    samples = np.where(x < 36, 4, 16)
    taken = np.arange(16)[:, None, None, None] < samples
    paths = (
        (albedo * (0.1 + x / 40) * rng.exponential(size=(16, HEIGHT, WIDTH, 1)) + emission)
        * taken
        * ~is_caught
    )
    squares = ((paths @ LUMINANCE) ** 2).sum(0)
    caught = rng.binomial(samples, np.clip(abs(x - 20) / 25, 0, 1)) * is_caught
    film = np.dstack([paths.sum(0), samples * ~is_caught, squares, samples, caught, samples * is_caught])
    return film.astype(np.float32), (guides * GUIDE_SAMPLES).astype(np.float32)


def write_known_outputs(weights: Path, file: Path) -> None:
    """Floats: the film, the guides, and the denoised RGBA."""
    model = Denoiser().load(weights)
    film, guides = made_up_sums()

    def denoised(inputs: Pixels, has_variance: float) -> Pixels:
        padded = functional.pad(
            torch.from_numpy(inputs).permute(2, 0, 1)[None], (0, -WIDTH % 16, 0, -HEIGHT % 16)
        )
        with torch.no_grad():
            outputs = model(padded, torch.tensor(has_variance))
        outputs = corrected(padded, outputs) if has_variance else outputs
        return outputs[0, :, :HEIGHT, :WIDTH].permute(1, 2, 0).numpy()

    color = denoised(color_inputs(film, guides / GUIDE_SAMPLES), 1.0)
    alpha = denoised(alpha_inputs(film, guides / GUIDE_SAMPLES), 0.0)[..., 1].clip(0, 1)
    is_opaque = film[..., 3] >= film[..., 5]
    opaque_taps = np.lib.stride_tricks.sliding_window_view(np.pad(is_opaque, 2, "edge"), (5, 5)).sum((2, 3))
    alpha[is_opaque & (opaque_taps >= np.where(film[..., 5] >= 8, 13, 25))] = 1
    own, smooth = (
        functional.pad(torch.from_numpy(values)[None, None], (0, -WIDTH % 16, 0, -HEIGHT % 16))
        for values in (alpha_inputs(film, guides / GUIDE_SAMPLES)[..., 0], alpha)
    )
    alpha = corrected_alpha(own, smooth)[0, 0, :HEIGHT, :WIDTH].numpy()
    file.write_bytes(
        b"".join(values.astype("<f4").tobytes() for values in (film, guides, np.dstack([color, alpha])))
    )
