"""The pots of scenes/kiln.toml. Lengths are metres, and the bench is at Y = 0."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from glb import Glb
from paint import blend, noise, png, ramp
from shapes import Profile, Vec2, Vec3, lathe, spline, vec3

Glaze = Callable[[float, float], Vec3]
"""A colour by the way round, and by the height as a share of the pot's."""

RAW_CLAY = (0.50, 0.33, 0.20)


def thrown(outside: list[Vec2], wall: float = 5) -> Profile:
    """A hollow pot with a foot and a round lip, from radii and heights in millimetres."""
    foot, (lip_radius, lip_height) = outside[0][0], outside[-1]
    inside = [(radius - wall, height) for radius, height in reversed(outside[1:])]
    points = [(0, 0), (foot - 4, 0), (foot, 0), (foot, 3), *outside]
    points += [(lip_radius, lip_height + wall * 0.7), (lip_radius - wall, lip_height + wall * 0.7)]
    points += [*inside[:2], *inside[2::2], (foot / 2, 12), (0, 12)]
    return spline([(radius / 1000, height / 1000) for radius, height in points])


def runs(u: float, height: float, seed: int) -> float:
    """Streaks that ran down in the firing, from -1 to 1."""
    return (
        1.1 * noise(u, height, 26, 1.5, seed)
        + 0.6 * noise(u, height, 70, 4, seed)
        + 0.3 * noise(u, height, 128, 22, seed)
        - 1
    )


def cobalt(u: float, height: float) -> Vec3:
    level = height + 0.13 * runs(u, height, 1)
    color = blend((0.004, 0.012, 0.10), (0.012, 0.085, 0.42), ramp(0.2, 0.68, level))
    color = blend(color, (0.16, 0.46, 0.62), ramp(0.62, 0.82, level))
    return blend(color, (0.78, 0.80, 0.72), ramp(0.78, 0.93, level))


def oxblood(u: float, height: float) -> Vec3:
    level = height + 0.08 * runs(u, height, 2)
    color = blend((0.12, 0.003, 0.006), (0.46, 0.014, 0.012), ramp(0.05, 0.5, level))
    return blend(color, (0.80, 0.74, 0.62), ramp(0.88, 1.03, level))


def celadon(u: float, height: float) -> Vec3:
    return blend((0.16, 0.40, 0.31), (0.44, 0.66, 0.54), ramp(0, 1, height))


def porcelain(u: float, height: float) -> Vec3:
    return (0.76, 0.76, 0.74)


def honey(u: float, height: float) -> Vec3:
    return blend((0.10, 0.025, 0.006), (0.72, 0.36, 0.04), ramp(0.3, 0.9, height + 0.25 * runs(u, height, 3)))


def turquoise(u: float, height: float) -> Vec3:
    color = blend((0.01, 0.20, 0.26), (0.06, 0.50, 0.52), ramp(0.1, 0.8, height + 0.2 * runs(u, height, 4)))
    return blend(color, (0.20, 0.08, 0.03), ramp(0.93, 1, height))


def gold(u: float, height: float) -> Vec3:
    return (1.0, 0.71, 0.29)


@dataclass
class Pot:
    name: str
    outside: list[Vec2]
    glaze: Glaze
    place: Vec2
    bare: float = 0.08
    """The share of its height that the glaze did not reach."""
    roughness: float = 0.07
    metallic: float = 0
    flutes: int = 0
    twist: float = 0


# fmt: off
POTS = [
    Pot("cobalt vase", [(52, 8), (56, 50), (74, 150), (104, 250), (116, 320), (92, 372), (40, 388), (24, 398),
                        (22, 420), (34, 434)], cobalt, (0.075, -0.13), bare=0.05),
    Pot("moon jar", [(52, 8), (56, 18), (104, 52), (136, 112), (132, 176), (96, 226), (58, 244), (54, 252),
                     (58, 264)], porcelain, (-0.185, -0.09), bare=0.04, roughness=0.25, flutes=12, twist=8),
    Pot("oxblood bottle", [(38, 8), (42, 16), (76, 44), (86, 92), (58, 142), (22, 176), (14, 226), (14, 268),
                           (24, 290)], oxblood, (0.275, 0.05), bare=0.04),
    Pot("celadon bowl", [(32, 8), (34, 14), (62, 24), (88, 48), (100, 74), (108, 86)], celadon, (-0.03, 0.19),
        bare=0.13, flutes=12),
    Pot("honey jar", [(38, 8), (48, 30), (62, 70), (62, 112), (40, 138), (30, 146), (36, 162)], honey,
        (-0.385, 0.09), bare=0.24),
    Pot("turquoise cup", [(20, 6), (22, 11), (38, 18), (44, 38), (42, 56), (45, 66)], turquoise,
        (0.435, 0.17), bare=0.25),
    Pot("gold flask", [(17, 4), (30, 12), (42, 34), (34, 60), (12, 72), (8, 82), (13, 92)], gold,
        (0.165, 0.245), bare=-1, roughness=0.2, metallic=1),
]
# fmt: on


def add_pot(glb: Glb, pot: Pot) -> None:
    profile, top = thrown(pot.outside), pot.outside[-1][1] / 1000

    def glazed(u: float, v: float) -> float:
        edge = pot.bare * (0.55 + 0.6 * noise(u, 0, 9, 1) - 0.5 * noise(u, 0, 31, 1) ** 4)
        return 1 if v > 0.5 else ramp(edge - 0.006, edge + 0.006, profile(v)[1] / top)

    def color(u: float, v: float) -> Vec3:
        return blend(RAW_CLAY, pot.glaze(u, profile(v)[1] / top), glazed(u, v))

    def finish(u: float, v: float) -> Vec3:
        return blend((0, 0.9, 1), (0, pot.roughness, 1), glazed(u, v))

    def swell(angle: float, height: float) -> float:
        # No thrown pot is quite round, and reflections show it.
        wobble = 0.012 * noise(angle / math.tau, height, 3, 14, 5)
        depth = 0.02 * ramp(0.08, 0.25, height / top) * ramp(0.98, 0.85, height / top) if pot.flutes else 0
        return 1 + wobble + depth * math.cos(pot.flutes * (angle + pot.twist * height * 0.5))

    material = glb.material(
        pot.name,
        metallic=pot.metallic,
        color_map=png(256, 256, color),
        finish_map=png(256, 256, finish, srgb=False),
    )
    mesh = lathe(profile, 120 if pot.flutes else 56, 64, swell)
    glb.place(pot.name, glb.mesh(mesh, material), vec3([pot.place[0], 0, pot.place[1]]))
