"""Random meshes for training scenes. Each fills a box that is 1 wide and stands on its origin."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from textures import Array, noise

TURN = 2 * np.pi


@dataclass
class Mesh:
    points: Array
    triangles: NDArray[np.int64]

    def placed(self, scale: ArrayLike, shift: ArrayLike) -> "Mesh":
        return Mesh(self.points * scale + shift, self.triangles)

    def as_ply(self) -> bytes:
        low, high = self.points.min(0), self.points.max(0)
        points = (self.points - low) / (high - low) - [0.5, 0, 0.5]
        faces = np.empty(len(self.triangles), [("count", "u1"), ("corners", "<i4", 3)])
        faces["count"], faces["corners"] = 3, self.triangles
        header = (
            f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
            "property float x\nproperty float y\nproperty float z\n"
            f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
        )
        return header.encode() + bytes(points.astype("<f4").tobytes() + faces.tobytes())


def joined(parts: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(part.points) for part in parts[:-1]])
    triangles = [part.triangles + start for part, start in zip(parts, starts, strict=True)]
    return Mesh(np.concatenate([part.points for part in parts]), np.concatenate(triangles))


def grid(points: Array, is_closed: bool = False) -> Mesh:
    """From rows of points. If it is closed, each row is a ring."""
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    if is_closed:
        index = np.hstack([index, index[:, :1]])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return Mesh(points.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


def lathe(radii: ArrayLike, heights: ArrayLike, sides: int = 32, ribs: ArrayLike = 0) -> Mesh:
    angles = (np.arange(sides) + 0.5) * TURN / sides
    radius = np.outer(radii, 1 + np.asarray(ribs) + 0 * angles)
    height = np.outer(heights, np.ones(sides))
    return grid(np.stack([radius * np.cos(angles), height, radius * np.sin(angles)], -1), True)


def box(size: ArrayLike, foot: ArrayLike) -> Mesh:
    return lathe([0, 0.5**0.5, 0.5**0.5, 0], [0, 0, 1, 1], 4).placed(size, foot)


def tube(path: Array, radius: float, sides: int) -> Mesh:
    along = np.gradient(path, axis=0)
    first = np.cross(along, [0.3, 0.1, 0.9])
    axes = [axis / np.linalg.norm(axis, axis=1, keepdims=True) for axis in (first, np.cross(first, along))]
    angles = np.arange(sides)[:, None] * TURN / sides
    rings = axes[0][:, None] * np.cos(angles) + axes[1][:, None] * np.sin(angles)
    return grid(path[:, None] + radius * rings, True)


def outline(rng: Generator, rows: int) -> tuple[Array, Array]:
    heights = np.linspace(0, 1, rows)
    waves = [np.sin(heights * rng.uniform(2, 9) * k + rng.uniform(0, TURN)) / k for k in (1, 2, 5)]
    return np.exp(rng.uniform(0.1, 0.6) * np.sum(waves, 0)), heights


def vase(rng: Generator) -> Mesh:
    radii, heights = outline(rng, 40)
    ribs = np.cos(np.arange(64) * TURN / rng.choice([4, 8])) * rng.choice([0, 0, 0.04])
    return lathe([0, *radii, 0], [0, *heights, 1], 64, ribs)


def cup(rng: Generator) -> Mesh:
    radii, heights = outline(rng, 24)
    inner = radii[:1:-1] * rng.uniform(0.85, 0.96)
    return lathe([0, *radii, *inner, 0], [0, *heights, *heights[:1:-1], heights[2]], rng.choice([8, 48, 48]))


def shade(rng: Generator) -> Mesh:
    return lathe(np.linspace(1, rng.uniform(0.1, 1), 8) ** rng.uniform(0.4, 1), np.linspace(0, 1, 8))


def blob(rng: Generator) -> Mesh:
    """From a rounded box, through a cushion, to a rock."""
    angles = np.linspace(0, np.pi, 64)
    ball = lathe(np.sin(angles), -np.cos(angles), 64)
    power = rng.choice([2, 2, 4, 12])
    points = ball.points / (np.abs(ball.points) ** power).sum(1, keepdims=True) ** (1 / power)
    waves = rng.normal(size=(3, 24)) * np.geomspace(1, 14, 24)
    bumps = (np.sin(points @ waves + rng.uniform(0, TURN, 24)) / np.geomspace(1, 8, 24)).sum(1, keepdims=True)
    return Mesh(points * np.exp(bumps * rng.choice([0, 0.02, 0.1])), ball.triangles)


def knot(rng: Generator) -> Mesh:
    turns = np.linspace(0, TURN, 300)[:, None]
    return tube(np.sin(turns * rng.permutation(5)[:3] + turns + rng.random(3)), rng.uniform(0.01, 0.2), 10)


def hair(rng: Generator) -> Mesh:
    curl, radius = rng.uniform(0.01, 0.1), rng.uniform(0.0008, 0.005)
    steps = rng.normal(0, curl, (rng.integers(10, 250), 10, 3)).cumsum(1) + [0, 0.1, 0]
    return joined([tube(path.cumsum(0) + rng.normal(0, 0.1, 3) * [1, 0, 1], radius, 3) for path in steps])


def foliage(rng: Generator) -> Mesh:
    count = rng.integers(100, 3000)
    centres = rng.normal(size=(12, 3))[rng.integers(12, size=count)] + rng.normal(0, 0.4, (count, 3))
    points = centres[:, None] + rng.normal(0, 3 / np.sqrt(count), (count, 3, 3))
    return Mesh(points.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))


def slats(rng: Generator) -> Mesh:
    """Blinds, a lattice or the bars of a window."""
    count = rng.choice([3, 5, 12, 30, 50])
    width, places = rng.uniform(0.05, 0.6) / count, np.linspace(0, 1, count)
    bars = [box([1, width, 1], [0.5, at, 0]) for at in places]
    return joined(bars + [box([width, 1, 0.8], [at, 0, 0]) for at in places if count % 3 != 0])


def railing(rng: Generator) -> Mesh:
    count = rng.integers(4, 20)
    post, width = lathe(*outline(rng, 24), 12), rng.uniform(0.04, 0.2) / count
    posts = [post.placed([width, 1, 0.25], [at, 0, 0]) for at in np.linspace(0, 1, count)]
    return joined([*posts, box([1.1, 0.05, 1], [0.5, 1, 0])])


def curtain(rng: Generator) -> Mesh:
    down, across = np.mgrid[0:1:24j, 0:1:128j]
    folds = np.sin(across * rng.uniform(15, 60) + 1.5 * noise(rng, 2.6)[:24, ::4])
    return grid(np.stack([across, down, folds * (1.3 - down)], -1))


def relief(rng: Generator) -> Mesh:
    """A moulded or carved panel."""
    down, across = np.mgrid[0:1:64j, 0:1:64j]
    rings = np.minimum(0.5 - abs(down - 0.5), 0.5 - abs(across - 0.5))
    depth = np.interp(rings, np.sort(rng.uniform(0, 0.3, 8)), rng.random(8))
    depth += np.abs(noise(rng, 2)[::8, ::8]) * rng.choice([0, 0.3])
    return grid(np.stack([across, down, depth], -1))


def stairs(rng: Generator) -> Mesh:
    rise = rng.choice([0.2, 1])
    return joined([box([1, rise, 1.1], [0, step, step]) for step in range(rng.integers(4, 16))])


def table(rng: Generator) -> Mesh:
    """Or, with a back, a chair."""
    width, leg = rng.uniform(0.02, 0.06), lathe(*outline(rng, 20), rng.choice([4, 12]))
    parts = [leg.placed([width, 1, width], [x, 0, z]) for x in (-0.4, 0.4) for z in (-0.4, 0.4)]
    if rng.random() < 0.5:
        parts += [leg.placed([width / 2, 1, width / 2], [x, 1, 0.45]) for x in np.linspace(-0.4, 0.4, 6)]
    return joined([*parts, box([1, rng.uniform(0.03, 0.15), 1], [0, 1, 0])])


def shelves(rng: Generator) -> Mesh:
    levels = range(rng.integers(2, 6))
    books = [
        box([0.045, rng.uniform(0.4, 0.85), rng.uniform(0.5, 0.9)], [x, level, 0])
        for level in levels
        for x in np.arange(-0.45, 0.45, 0.05)
        if rng.random() < 0.7
    ]
    return joined(books + [box([1, 0.08, 1], [0, level - 0.07, 0]) for level in levels])


def arch(rng: Generator) -> Mesh:
    angles = np.linspace(0, np.pi, 24)
    span = tube(np.stack([np.cos(angles), 2 + np.sin(angles), 0 * angles], -1), 0.2, rng.choice([4, 12]))
    column = vase(rng)
    return joined([span, *(column.placed([0.15, 2, 0.15], [x, 0, 0]) for x in (-1, 1))])


def water(rng: Generator) -> Mesh:
    """A closed slab with waves on top."""
    x, z = np.pad(np.mgrid[0:1:96j, 0:1:96j], ((0, 0), (1, 1), (1, 1)), "edge")
    waves = rng.normal(0, rng.uniform(10, 30), (10, 2, 1, 1))
    height = 1 + rng.uniform(0.002, 0.012) * np.sin(waves[:, 0] * x + waves[:, 1] * z + waves[::-1, 0]).sum(0)
    height[[0, -1]] = height[:, [0, -1]] = 0
    bottom = grid(np.array([[[0, 0, 0], [0, 0, 1]], [[1, 0, 0], [1, 0, 1]]], float))
    return joined([grid(np.stack([z, height, x], -1)), bottom])


KINDS: dict[str, Callable[[Generator], Mesh]] = {
    kind.__name__: kind
    for kind in (vase, cup, shade, blob, knot, hair, foliage, slats, railing)
    + (curtain, relief, stairs, table, shelves, arch, water)
}
