"""A mug as a coarse cage of quads, and a height map for it."""

import math

from paint import png, ramp
from shapes import Vec3

SIDES = 8
# Radius and height, from the middle of the base, up the outside and down the inside.
PROFILE = [
    (0.16, 0.02),
    (0.29, 0.02),
    (0.30, 0.0),
    (0.36, 0.0),
    (0.37, 0.06),
    (0.47, 0.18),
    (0.48, 0.32),
    (0.47, 0.62),
    (0.45, 0.76),
    (0.46, 0.92),
    (0.40, 0.92),
    (0.39, 0.76),
    (0.41, 0.24),
    (0.28, 0.10),
    (0.12, 0.10),
]
FOOT_RINGS = (2, 3)
# The handle grows from the first side of these two bands, through sections given by their two edges.
HANDLE_BANDS = (5, 7)
HANDLE = [((0.62, 0.22), (0.58, 0.32)), ((0.92, 0.42), (0.81, 0.46)), ((0.92, 0.80), (0.81, 0.72))]
HANDLE.append(((0.58, 0.79), (0.58, 0.68)))
HANDLE_WIDTH = 0.2

Corner = tuple[int, float, float]  # A vertex, and its U and V.


def ring_vertex(ring: int, side: int) -> int:
    return ring * SIDES + side % SIDES


def wall_faces() -> list[list[Corner]]:
    """V is the height on the outside, and 0 elsewhere. U starts at the handle."""

    def corner(ring: int, side: int, band: int) -> Corner:
        return ring_vertex(ring, side), (side - 0.5) / SIDES, PROFILE[ring][1] if band < 9 else 0

    faces = [
        [corner(band + up, side + on, band) for up, on in ((0, 0), (0, 1), (1, 1), (1, 0))]
        for band in range(len(PROFILE) - 1)
        for side in range(SIDES)
        if side > 0 or band not in HANDLE_BANDS
    ]
    for ring, turn in ((0, -1), (len(PROFILE) - 1, 1)):
        for quad in ((0, 1, 2, 3), (0, 3, 4, 7), (4, 5, 6, 7)):
            faces.append([(ring_vertex(ring, side), 0, 0) for side in quad[::turn]])
    return faces


def handle_faces(first_vertex: int) -> list[list[Corner]]:
    low, high = HANDLE_BANDS
    loops = [[ring_vertex(low + up, side) for up, side in ((0, 0), (0, 1), (1, 1), (1, 0))]]
    loops += [[first_vertex + 4 * section + i for i in range(4)] for section in range(len(HANDLE))]
    loops.append([ring_vertex(high + up, side) for up, side in ((1, 0), (1, 1), (0, 1), (0, 0))])
    return [
        [(vertex, 0, 0) for vertex in (near[i], near[(i + 1) % 4], far[(i + 1) % 4], far[i])]
        for near, far in zip(loops, loops[1:], strict=False)
        for i in range(4)
    ]


def mug() -> str:
    """As an OBJ file."""
    angles = [math.tau * (side - 0.5) / SIDES for side in range(SIDES)]
    points: list[Vec3] = [(r * math.cos(a), y, -r * math.sin(a)) for r, y in PROFILE for a in angles]
    faces = wall_faces() + handle_faces(len(points))
    half = HANDLE_WIDTH / 2
    for outer, inner in HANDLE:
        points += [(*outer, half), (*outer, -half), (*inner, -half), (*inner, half)]

    uvs = sorted({(u, v) for face in faces for _, u, v in face})
    lines = ["o mug", *("v " + " ".join(f"{value:.4g}" for value in point) for point in points)]
    lines += [f"vt {u:.4g} {v:.4g}" for u, v in uvs]
    lines += ["f " + " ".join(f"{i + 1}/{uvs.index((u, v)) + 1}" for i, u, v in face) for face in faces]
    for ring in FOOT_RINGS:
        chain = " ".join(str(ring_vertex(ring, side)) for side in range(SIDES + 1))
        lines.append(f"t crease {SIDES + 1}/1/0 {chain} 10")
    return "\n".join(lines) + "\n"


def fluting() -> bytes:
    """Twisted flutes, which fade out towards the foot, the rim and the handle. Mid-grey is level."""

    def height(u: float, down: float) -> Vec3:
        v = 1 - down
        fade = ramp(0.1, 0.25, v) * (1 - ramp(0.74, 0.84, v)) * ramp(0.065, 0.115, min(u, 1 - u))
        grey = 0.5 + 0.5 * fade * math.cos(math.tau * (22 * u + 3 * v))
        return grey, grey, grey

    return png(384, 128, height, srgb=False)
