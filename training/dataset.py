"""Renders random views into training examples: a few noisy pictures, and a reference with another seed."""

import itertools
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from library import Library
from materials import log_uniform
from numpy.random import Generator
from numpy.typing import NDArray
from worlds import World

Pixels: TypeAlias = NDArray[np.float32]

# A smaller picture would take as many photons.
SIDE = 512
VIEWS_PER_WORLD = 2
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
FILM_FLOATS, GUIDE_FLOATS = 8, 12
LARGEST_HALF = 6e4


def color_inputs(film: Pixels, guides: Pixels) -> Pixels:
    """The channels that network.py names. `guides` are means."""
    samples = film[..., 5:6]
    color = np.maximum(film[..., :3] / samples, 0)
    variance = np.maximum(film[..., 4:5] / samples - (color @ LUMINANCE)[..., None] ** 2, 0)
    error = np.sqrt(variance / samples) * (samples > 1)
    depth = guides[..., 7:8] / np.maximum(guides[..., 11:12], 1e-9)
    return np.dstack([color, error, guides[..., :7], depth, guides[..., 8:11], samples])


def alpha_of(film: Pixels) -> Pixels:
    """As rk_resolve gives it, in three channels."""
    alpha = np.maximum(film[..., 3] / film[..., 5], 0)
    shadow = np.clip(1 - film[..., 6] / np.maximum(film[..., 7], 1e-30), 0, 1) * (film[..., 7] > 0)
    return np.dstack([np.minimum(alpha + (1 - alpha) * shadow, 1)] * 3)


def alpha_inputs(film: Pixels, guides: Pixels) -> Pixels:
    """Alpha is denoised as the light on a white surface, with no known variance."""
    inputs = color_inputs(film, guides)
    inputs[..., :3], inputs[..., 3], inputs[..., 4:7], inputs[..., 12:15] = alpha_of(film), 0, 1, 0
    return inputs


class Renderer:
    """A running raykiln-examples."""

    def __init__(self, program: Path, device: str) -> None:
        self.process = subprocess.Popen([program, device], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def read(self, count: int, kind: str) -> Pixels:
        assert self.process.stdout
        data = self.process.stdout.read(4 * count)
        if len(data) < 4 * count:
            raise RuntimeError("the renderer has failed")
        return np.frombuffer(data, kind).astype(np.float32)

    def ask(self, *words: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(" ".join(map(str, words)).encode() + b"\n")
        self.process.stdin.flush()

    def image(self, floats: int) -> Pixels:
        return self.read(SIDE * SIDE * floats, "f4").reshape(SIDE, SIDE, floats)

    def noisy(
        self, scene: Path, is_new_world: bool, seed: int, counts: list[int]
    ) -> list[tuple[Pixels, Pixels]]:
        self.ask(int(is_new_world), seed, 1, len(counts), *counts, scene)
        pictures = []
        for _ in counts:
            film, guide_samples = self.image(FILM_FLOATS), self.read(1, "i4")
            pictures.append((film, self.image(GUIDE_FLOATS) / guide_samples))
        return pictures

    def reference(self, scene: Path, seed: int, samples: int) -> Pixels:
        self.ask(0, seed, 0, 1, samples, scene)
        return self.image(FILM_FLOATS)


def sample_counts(rng: Generator, reference_samples: int) -> list[int]:
    most = reference_samples * (3 if rng.random() < 0.06 else 0.5)
    bounds = [1, 5, 16, 80, max(most, 81)]
    return [int(log_uniform(rng, low, high)) for low, high in itertools.pairwise(bounds)]


def is_worth_learning(rng: Generator, picture: Pixels) -> bool:
    """A camera inside a solid has nothing to teach, and a bare wall has little."""
    guides = picture[..., 4:11].clip(-1, 1).reshape(SIDE // 2, 2, SIDE // 2, 2, -1).mean((1, 3))
    detail = np.mean(np.abs(guides[1:, 1:] - guides[:-1, :-1]).max(-1) > 0.04)
    return bool((picture[..., :3].max(-1) > 0).mean() > 0.02 and detail > rng.uniform(0, 0.12))


def save(rng: Generator, file: Path, inputs: list[Pixels], reference: Pixels, is_alpha: bool) -> None:
    """Scales light and depth so that half floats hold them, and the picture is well exposed."""
    noisy = np.stack(inputs)
    if rng.random() < 0.2:  # The viewer's history and --noise give each part of a picture its own count.
        row, column = np.mgrid[:SIDE, :SIDE] / SIDE
        mask = (
            np.sin(rng.normal(0, 12) * row + rng.normal(0, 12) * column + 2 * np.sin(9 * row)) > rng.random()
        )
        level = rng.integers(1, 3)
        noisy[level][mask] = noisy[level - 1][mask]
    if not is_alpha:
        light = reference @ LUMINANCE
        exposure = 0.3 / float(np.max(np.quantile(light[light > 0], [0.7, 0.97]) / [1, 10], initial=1e-20))
        noisy[..., [0, 1, 2, 3, 12, 13, 14]] *= exposure
        reference = reference * exposure
    halves = [
        np.clip(np.nan_to_num(values), -LARGEST_HALF, LARGEST_HALF).astype(np.float16)
        for values in (noisy, reference)
    ]
    np.savez(file, noisy=halves[0], reference=halves[1], is_alpha=is_alpha)


@dataclass(frozen=True)
class ExampleJob:
    program: Path
    device: str
    library: Library
    folder: Path
    reference_samples: int
    deadline: float  # As time.time() gives it.

    def run(self, worker: int) -> None:
        """Renders until the deadline. Each worker has its own random scenes."""
        renderer, scene = Renderer(self.program, self.device), self.folder / f"view-{worker}.toml"
        for number in itertools.count():
            if number > 0 and time.time() > self.deadline:
                break
            rng = np.random.default_rng([2, worker, number])
            if is_new_world := number % VIEWS_PER_WORLD == 0:
                world = World(rng, self.library)
            scene.write_text(world.view(SIDE))
            seed = int(rng.integers(1 << 31))
            if not is_worth_learning(rng, color_inputs(*renderer.noisy(scene, is_new_world, seed, [4])[0])):
                continue
            noisy = renderer.noisy(scene, False, seed, sample_counts(rng, self.reference_samples))
            colors = [color_inputs(*picture) for picture in noisy]
            film = renderer.reference(scene, seed + 1, self.reference_samples)
            reference = np.maximum(film[..., :3] / film[..., 5:6], 0)
            if reference.any():
                save(rng, self.folder / f"{worker}-{number}.npz", colors, reference, False)
            if world.has_alpha:
                alphas = [alpha_inputs(*picture) for picture in noisy]
                save(rng, self.folder / f"{worker}-{number}-alpha.npz", alphas, alpha_of(film), True)
        renderer.process.communicate()
