"""The density of a small cloud, for kernels/examples/volume.toml."""

import math
import random
import struct

from shapes import Vec3

SIZE = (48, 32, 32)


def puffs() -> list[tuple[Vec3, float]]:
    """A few large balls, with small ones on their upper sides. A texel is 1/16 across."""
    large: list[tuple[Vec3, float]] = [
        ((-0.75, -0.25, 0.0), 0.42),
        ((-0.1, 0.05, 0.0), 0.6),
        ((0.5, -0.15, 0.1), 0.48),
        ((0.98, -0.32, -0.1), 0.3),
    ]
    chance = random.Random(3)
    balls = list(large)
    for (x, y, z), radius in large:
        for _ in range(14):
            height, angle = 1.3 * chance.random() - 0.3, math.tau * chance.random()
            reach = 0.9 * radius
            ring = reach * math.sqrt(1 - height**2)
            centre = (x + ring * math.cos(angle), y + reach * height, z + ring * math.sin(angle))
            balls.append((centre, radius * (0.3 + 0.2 * chance.random())))
    return balls


def cloud() -> bytes:
    balls = puffs()
    values = []
    for k in range(SIZE[2]):
        for j in range(SIZE[1]):
            for i in range(SIZE[0]):
                point = [(index + 0.5 - size / 2) / 16 for index, size in zip((i, j, k), SIZE, strict=True)]
                depth = max(radius - math.dist(point, centre) for centre, radius in balls)
                t = min(max(min(depth, point[1] + 0.55) / 0.16 + 0.2, 0), 1)
                values.append(round(t * t * (3 - 2 * t) * 256) / 256)
    return struct.pack(f"<{len(values)}f", *values)
