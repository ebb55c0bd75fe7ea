"""A perfume bottle as CAD programs export one, and a logo for it."""

import math
from collections.abc import Sequence

from paint import png, ramp
from shapes import Vec2

SIDES = 48
# Radius and height in millimetres, from the middle of the underside.
PLINTH = [(0, 0), (51, 0), (52, 1), (52, 13), (51, 14), (0, 14)]
OUTSIDE = [
    (0, 14.1),
    (28, 14.1),
    (30.2, 14.8),
    (31.5, 16.5),
    (32, 19),
    (32, 22),
    (32, 70),
    (31.7, 74),
    (30.4, 78),
    (27.8, 81.5),
    (24, 84),
    (18, 85.8),
    (11, 87),
    (9, 88),
    (9, 96),
]
INSIDE = [
    (6, 96),
    (6, 85),
    (16, 82.5),
    (23, 80),
    (26.5, 76.5),
    (28, 71),
    (28, 68),
    (28, 35),
    (27.4, 31),
    (25, 28.2),
    (20, 27),
    (0, 26.5),
]
# It overlaps the glass a little, so that no air lies between them.
LIQUID = [(0, 26), (20.2, 26.5), (25.4, 27.8), (27.9, 30.8), (28.5, 35), (28.5, 68), (0, 68)]
CAP = [
    (0, 88.5),
    (14.4, 88.5),
    (15, 89.1),
    (15, 89.7),
    (15, 112.8),
    (15, 113.4),
    (14.4, 114),
    (13.8, 114),
    (0, 114),
]


def perfume() -> str:
    """One object of four loose parts, in metres, with Z up and no normals, coordinates or materials."""
    vertices: list[str] = []
    faces: list[str] = []

    def ring(radius: float, height: float) -> list[int]:
        first = len(vertices) + 1
        count = SIDES if radius > 0 else 1
        for side in range(count):
            x, y = (radius * turn(math.tau * side / SIDES) for turn in (math.cos, math.sin))
            vertices.append(f"v {x / 1000:z.5f} {y / 1000:z.5f} {height / 1000:z.5f}")
        return [first + side % count for side in range(SIDES + 1)]

    def lathe(profile: Sequence[Vec2]) -> None:
        rings = [ring(*point) for point in profile]
        for low, high in zip(rings, rings[1:], strict=False):
            for side in range(SIDES):
                corners = dict.fromkeys([low[side], low[side + 1], high[side + 1], high[side]])
                faces.append("f " + " ".join(map(str, corners)))

    lathe(PLINTH)
    lathe([*OUTSIDE, *INSIDE])
    lathe(LIQUID)
    lathe(CAP)
    return "\n".join(["o perfume", *vertices, *faces]) + "\n"


def logo() -> bytes:
    """A flame in a ring, on nothing."""

    def flame(x: float, y: float, size: float) -> float:
        along = (y + 0.56) / size
        if not 0 < along < 1:
            return 1
        return abs(x - 0.16 * size * along**2 * math.sin(5.2 * along)) - 0.92 * size * math.sqrt(
            along
        ) * math.pow(1 - along, 1.25)

    def color(u: float, v: float) -> tuple[float, float, float, float]:
        x, y = 2 * u - 1, 1 - 2 * v
        radius = math.hypot(x, y)
        edge = min(
            abs(radius - 0.93) - 0.035,
            abs(radius - 0.83) - 0.008,
            max(flame(x, y, 1.2), -flame(x, y + 0.01, 0.58)),
        )
        return (0.09, 0.08, 0.08, 1 - ramp(-0.004, 0.004, edge))

    return png(512, 512, color, srgb=False)
