"""The bench, the kiln and the windows of scenes/kiln.toml."""

import math
import random

from glb import Glb
from paint import blend, noise, png, ramp
from pottery import POTS, thrown
from shapes import Vec3, lathe, rounded_box

BRICK = (0.16, 0.048, 0.09)
JOINT = 0.007
WALL_Z = -1.05
ARCH_X, ARCH_SPRING, ARCH_RADIUS = 0.42, 0.17, 0.30
HEARTH = -0.12


def wood(u: float, v: float) -> Vec3:
    rings = 7 * v + 3.2 * noise(u, v, 5, 2.2, 1) + 0.5 * noise(u, v, 16, 7, 2)
    color = blend((0.56, 0.33, 0.20), (0.25, 0.115, 0.065), (rings % 1) ** 2.5 * 0.9)
    return blend(color, (0.13, 0.065, 0.03), 0.5 * ramp(0.45, 1, noise(u, v, 36, 90, 3)))


def brick_face(u: float, v: float) -> Vec3:
    shade = 0.55 + 0.3 * noise(u, v, 4, 2, 4) + 0.15 * noise(u, v, 18, 7, 5)
    return (shade, shade, shade)


def add_block(glb: Glb, name: str, material: int, low: Vec3, high: Vec3) -> None:
    size = (high[0] - low[0], high[1] - low[1], high[2] - low[2])
    centre = (low[0] + size[0] / 2, low[1] + size[1] / 2, low[2] + size[2] / 2)
    glb.place(name, glb.mesh(rounded_box((1, 1, 1), 0.001), material), centre, scale=size)


def add_bench(glb: Glb) -> None:
    grain, plank = png(512, 128, wood), rounded_box((2.0, 0.04, 0.196), 0.004)
    for i, shade in enumerate([0.85, 1.0, 0.8, 0.95, 0.85]):
        oak = glb.material(f"oak {shade}", (shade, shade, shade), 0.38, color_map=grain)
        glb.place("plank", glb.mesh(plank, oak), (0.17 * (i % 3 - 1), -0.02, -0.26 + 0.2 * i), yaw=180 * i)


def add_kiln(glb: Glb) -> None:
    chance = random.Random(4)
    face, shape = png(64, 32, brick_face), rounded_box(BRICK, 0.005)
    colors = [(0.40, 0.17, 0.10), (0.31, 0.13, 0.085), (0.46, 0.24, 0.14), (0.21, 0.11, 0.085)]
    bricks = [
        glb.mesh(shape, glb.material(f"brick {i + 1}", color, 0.9, color_map=face))
        for i, color in enumerate(colors)
    ]
    firebrick = glb.mesh(shape, glb.material("firebrick", (0.62, 0.47, 0.32), 0.9, color_map=face))
    mortar = glb.material("mortar", (0.26, 0.23, 0.20))

    def lay(left: float, right: float, y: float, z: float, mesh: int) -> None:
        if right - left > 0.015:
            place = ((left + right) / 2, y, z + chance.uniform(-0.003, 0.003))
            glb.place(
                "brick", mesh, place, roll=chance.choice([0, 180]), scale=((right - left) / BRICK[0], 1, 1)
            )

    ring = ARCH_RADIUS + 0.06
    for course in range(20):
        y = HEARTH - 0.025 + course * (BRICK[1] + JOINT)
        gap = math.sqrt(max(0, ring**2 - max(0, y - ARCH_SPRING) ** 2)) if course else 0
        for column in range(-9, 9):
            left = (column + course % 2 / 2) * (BRICK[0] + JOINT)
            right = left + BRICK[0]
            lay(left, min(right, ARCH_X - gap) if gap else right, y, WALL_Z, chance.choice(bricks))
            if gap:
                lay(max(left, ARCH_X + gap), right, y, WALL_Z, chance.choice(bricks))
            if abs(left - ARCH_X) < 0.5 and y < ARCH_SPRING + ring:
                lay(left, right, y, WALL_Z - 0.66, firebrick)
        for x0, x1 in [(-1.6, ARCH_X - gap), (ARCH_X + gap, 1.6)]:
            add_block(
                glb, "mortar", mortar, (x0, y - 0.0275, WALL_Z - 0.04), (x1, y + 0.0275, WALL_Z + 0.036)
            )

    # The vault: rings of wedges on two piers, of which the first stands proud of the wall.
    middle, wedges = ARCH_RADIUS + 0.05, 19
    stones = [
        (ARCH_X + side * middle, ARCH_SPRING - 0.0275 - 0.055 * i, 0.0) for side in (-1, 1) for i in range(6)
    ]
    for i in range(wedges):
        angle = math.pi * (i + 0.5) / wedges
        stones.append(
            (ARCH_X + middle * math.cos(angle), ARCH_SPRING + middle * math.sin(angle), math.degrees(angle))
        )
    for depth in range(4):
        for x, y, roll in stones:
            place = (x, y, WALL_Z - 0.02 - 0.17 * depth + chance.uniform(-0.003, 0.003))
            glb.place("vault", firebrick, place, roll=roll, scale=(0.65, 1.1, 1.85))
    add_block(glb, "back", mortar, (ARCH_X - 0.5, HEARTH, WALL_Z - 0.7), (ARCH_X + 0.5, 0.6, WALL_Z - 0.622))
    add_block(glb, "hearth", mortar, (-1.6, HEARTH - 0.1, WALL_Z - 0.8), (1.6, HEARTH, 1.2))

    bisque = glb.material("bisque", (0.62, 0.50, 0.38))
    for pot, x, z in [(POTS[2], 0.17, -0.30), (POTS[1], 0.0, -0.45), (POTS[4], 0.24, -0.12)]:
        glb.place(
            "firing pot",
            glb.mesh(lathe(thrown(pot.outside), 20, 24), bisque),
            (ARCH_X + x, HEARTH + 0.1, WALL_Z + z),
        )
    add_block(
        glb,
        "shelf",
        bisque,
        (ARCH_X - 0.29, HEARTH + 0.08, WALL_Z - 0.58),
        (ARCH_X + 0.29, HEARTH + 0.1, WALL_Z - 0.04),
    )


def add_windows(glb: Glb) -> None:
    """Out of the picture on the left. They shape the sunlight, and show in the glazes."""
    plaster = glb.material("plaster", (0.6, 0.57, 0.52))

    def add_part(low_y: float, high_y: float, low_z: float, high_z: float) -> None:
        add_block(glb, "window wall", plaster, (-1.62, low_y, low_z), (-1.6, high_y, high_z))

    add_part(HEARTH, 0.42, -1.1, 2.2)
    add_part(1.6, 2.2, -1.1, 2.2)
    for low_z, high_z in [(-1.1, -0.78), (-0.60, -0.58), (-0.40, 0.30), (1.55, 2.2)]:
        add_part(0.42, 1.6, low_z, high_z)
    for y in (0.70, 0.98):
        add_part(y, y + 0.025, -0.78, -0.40)
