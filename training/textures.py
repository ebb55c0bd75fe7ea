"""Random pictures that tile, for the materials and environments of training scenes."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Array: TypeAlias = NDArray[np.float64]

SIDE = 512
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE] / SIDE


def noise(rng: Generator, falloff: float, stretch: float = 1) -> Array:
    """Gaussian, with a variance of 1 and amplitudes that fall as a power of the frequency."""
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None] * stretch, np.fft.rfftfreq(SIDE)) + 2 / SIDE
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(SIDE, SIDE))) * frequency**-falloff)
    return (field - field.mean()) / field.std()


def clouds(rng: Generator) -> Array:
    return 0.5 + 0.5 * np.tanh(noise(rng, rng.uniform(0.3, 2)) * rng.choice([0.4, 0.4, 1, 6]))


def wood(rng: Generator) -> Array:
    rings = (COLUMNS * rng.integers(2, 20) + noise(rng, 2.2, 6) * rng.uniform(0.2, 2)) % 1
    planks = rng.integers(1, 9)
    shade = rng.random(planks)[(COLUMNS * planks).astype(int)]
    gaps = (COLUMNS * planks) % 1 > 0.02
    return (0.3 * rings ** rng.uniform(1, 4) + 0.12 * noise(rng, 0.9, 20) + 0.3 * shade + 0.2) * gaps


def marble(rng: Generator) -> Array:
    return np.abs(np.sin(noise(rng, rng.uniform(1.5, 2.2)) * rng.uniform(0.5, 4))) ** rng.uniform(0.15, 1)


def bricks(rng: Generator) -> Array:
    rows, columns = 2 * rng.integers(1, 10), rng.integers(2, 12)
    down = ROWS * rows
    across = (COLUMNS * columns + np.floor(down) * rng.choice([0, 0.5])) % columns
    inset = np.minimum(0.5 - abs(down % 1 - 0.5), (0.5 - abs(across % 1 - 0.5)) * rows / columns)
    shade = rng.uniform(rng.uniform(0.3, 0.9), 0.9, (rows, columns))[down.astype(int), across.astype(int)]
    face = np.clip(inset / rng.uniform(0.01, 0.12) - 0.3 + noise(rng, 1) * rng.uniform(0, 0.3), 0, 1)
    return face * shade + noise(rng, rng.uniform(0.5, 1.4)) * rng.uniform(0, 0.12)


def weave(rng: Generator) -> Array:
    across, down = (np.sin(2 * np.pi * axis * rng.integers(2, 64)) for axis in (COLUMNS, ROWS))
    pattern = (across, across * down, across + down)[rng.integers(3)]
    return 0.5 + 0.4 * np.tanh(pattern * rng.choice([1, 8])) + 0.08 * noise(rng, 1)


def drawing(rng: Generator, background: int, paint: Callable[[ImageDraw.ImageDraw], None]) -> Array:
    picture = Image.new("L", (2 * SIDE, 2 * SIDE), background)
    paint(ImageDraw.Draw(picture))
    values = np.asarray(picture.reduce(2)) / 255
    if rng.random() < 0.4:  # An ornament.
        values = np.tile(values[: SIDE // 4, : SIDE // 4], (2, 2))
        values = np.block([[values, values[:, ::-1]], [values[::-1], values[::-1, ::-1]]])
    return values


def dead_leaves(rng: Generator) -> Array:
    """Overlapping shapes of all sizes, whose statistics are like a photograph's (Lee and others 2001)."""

    def paint(draw: ImageDraw.ImageDraw) -> None:
        radii = np.sort(rng.uniform(3, 16) / np.sqrt(rng.uniform(0.002, 1, rng.integers(200, 5000))))
        for radius in radii[::-1]:
            corners = rng.uniform(0, 2 * SIDE, 2) + rng.normal(0, radius, (4, 2))
            if rng.random() < 0.5:
                draw.polygon(corners.ravel().tolist(), int(rng.integers(256)))
            else:
                draw.ellipse([*corners.min(0), *corners.max(0)], int(rng.integers(256)))

    return drawing(rng, 128, paint) + 0.06 * noise(rng, 1.2)


def strokes(rng: Generator) -> Array:
    """Like writing, scratches or the lines of a print."""

    def paint(draw: ImageDraw.ImageDraw) -> None:
        step, width = rng.uniform(4, 40), int(rng.integers(1, 9))
        for _ in range(rng.integers(50, 600)):
            points = rng.uniform(0, 2 * SIDE, 2) + rng.normal(0, step, (6, 2)).cumsum(0)
            draw.line(points.ravel().tolist(), int(rng.integers(80)), width)

    return drawing(rng, 230, paint)


PATTERNS = (clouds, wood, wood, marble, bricks, bricks, weave, dead_leaves, dead_leaves, strokes)


def random_color(rng: Generator) -> Array:
    """Mostly muted, as real things are."""
    tint = np.exp(rng.normal(0, rng.choice([0.02, 0.1, 0.2, 0.4, 1]), 3))
    return tint / tint.max() * rng.choice([rng.uniform(0.6, 0.92), rng.uniform(0.15, 0.9) ** 2])


def as_picture(values: Array) -> Image.Image:
    return Image.fromarray((np.clip(values, 0, 1) * 255 + 0.5).astype(np.uint8))


def random_maps(rng: Generator) -> dict[str, Image.Image]:
    """A colour map whose alpha cuts holes, and a normal and a roughness map that go with it."""
    heights = np.clip(PATTERNS[rng.integers(len(PATTERNS))](rng), 0, 1)
    palette = np.array([random_color(rng) ** 0.45 for _ in range(rng.choice([2, 2, 3, 6]))])
    if rng.random() < 0.5:
        palette = palette[0] * np.linspace(rng.uniform(0.2, 0.9), 1, 2)[:, None]
    stops = np.linspace(0, 1, len(palette))
    colors = np.stack([np.interp(heights, stops, channel) for channel in palette.T], -1)
    colors *= 1 + noise(rng, rng.uniform(0.6, 1.8))[..., None] * rng.choice([0, 0.03, 0.1])
    slopes = [np.roll(heights, 1, 1) - heights, heights - np.roll(heights, 1, 0)]
    normals = np.stack([*slopes, np.full_like(heights, np.std(slopes) * rng.uniform(2, 10) + 1e-3)], -1)
    return {
        "color": as_picture(np.dstack([colors, heights > np.median(heights)])),
        "normal": as_picture(0.5 + 0.5 * normals / np.linalg.norm(normals, axis=-1, keepdims=True)),
        "roughness": as_picture(1 - rng.uniform(0.3, 0.9) * (heights if rng.random() < 0.5 else clouds(rng))),
    }
