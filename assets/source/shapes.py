"""Meshes from formulas."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Profile = Callable[[float], Vec2]
"""Radius and height along a pot's wall, from 0 at the middle of its underside to 1."""


@dataclass
class Mesh:
    positions: list[Vec3] = field(default_factory=list)
    normals: list[Vec3] = field(default_factory=list)
    uvs: list[Vec2] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add_grid(
        self, columns: int, rows: int, vertex: Callable[[int, int], tuple[Vec3, Vec3, Vec2]]
    ) -> None:
        """Adds cells whose front is the side from which columns run right and rows run up."""
        first = len(self.positions)
        for row in range(rows + 1):
            for column in range(columns + 1):
                position, normal, uv = vertex(column, row)
                self.positions.append(position)
                self.normals.append(normal)
                self.uvs.append(uv)
        for row in range(rows):
            for column in range(columns):
                low = first + row * (columns + 1) + column
                high = low + columns + 1
                self.indices += [low, low + 1, high + 1, low, high + 1, high]


def vec3(values: Sequence[float]) -> Vec3:
    return (values[0], values[1], values[2])


def unit(vector: Sequence[float]) -> Vec3:
    length = math.hypot(*vector)
    return vec3([value / length for value in vector])


def spline(points: Sequence[Vec2]) -> Profile:
    """A cubic B-spline that starts and ends on its end points. Close points make a tight corner."""
    padded = [points[0], *points, points[-1]]
    padded[0] = (2 * points[0][0] - points[1][0], 2 * points[0][1] - points[1][1])
    padded[-1] = (2 * points[-1][0] - points[-2][0], 2 * points[-1][1] - points[-2][1])

    def at(along: float) -> Vec2:
        span = max(0, min(int(along * (len(points) - 1)), len(points) - 2))
        t = along * (len(points) - 1) - span
        weights = [(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, -3 * t**3 + 3 * t**2 + 3 * t + 1, t**3]
        near = list(zip(weights, padded[span : span + 4], strict=True))
        return (sum(w * p[0] for w, p in near) / 6, sum(w * p[1] for w, p in near) / 6)

    return at


def lathe(
    profile: Profile, columns: int, rows: int, swell: Callable[[float, float], float] | None = None
) -> Mesh:
    """Turns a profile about Y. `swell` scales the radius by angle and height."""

    def point(u: float, v: float) -> Vec3:
        radius, height = profile(v)
        angle = math.tau * u
        radius *= swell(angle, height) if swell else 1
        return (-radius * math.sin(angle), height, -radius * math.cos(angle))

    def vertex(column: int, row: int) -> tuple[Vec3, Vec3, Vec2]:
        step = 1e-4
        u, v = column % columns / columns, row / rows
        off_pole = min(max(v, step), 1 - step)
        a = [p - q for p, q in zip(point(u + step, off_pole), point(u - step, off_pole), strict=True)]
        b = [p - q for p, q in zip(point(u, off_pole + step), point(u, off_pole - step), strict=True)]
        normal = unit([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)])
        return point(u, v), normal, (column / columns, v)

    mesh = Mesh()
    mesh.add_grid(columns, rows, vertex)
    return mesh


def sphere(radius: float, columns: int) -> Mesh:
    """It rests on the origin."""
    return lathe(
        lambda v: (radius * math.sin(math.pi * v), radius * (1 - math.cos(math.pi * v))),
        columns,
        columns // 2,
    )


def rounded_box(size: Vec3, bevel: float) -> Mesh:
    """It is centred on the origin. Textures run along its longer sides."""
    mesh = Mesh()

    def add_side(axis: int, sign: int) -> None:
        across, up = (axis + 1) % 3, (axis + 2) % 3

        def vertex(column: int, row: int) -> tuple[Vec3, Vec3, Vec2]:
            inner, outward = [0.0] * 3, [0.0] * 3
            inner[axis] = outward[axis] = sign
            inner[across], outward[across] = sign * (-1, -1, 1, 1)[column], sign * (-1, 0, 0, 1)[column]
            inner[up], outward[up] = (-1, -1, 1, 1)[row], (-1, 0, 0, 1)[row]
            normal = unit(outward)
            position = vec3([inner[i] * (size[i] / 2 - bevel) + normal[i] * bevel for i in range(3)])
            longer, shorter = (across, up) if size[across] > size[up] else (up, across)
            return (
                position,
                normal,
                (position[longer] / size[longer] + 0.5, position[shorter] / size[shorter] + 0.5),
            )

        mesh.add_grid(3, 3, vertex)

    for axis in range(3):
        add_side(axis, 1)
        add_side(axis, -1)
    return mesh
