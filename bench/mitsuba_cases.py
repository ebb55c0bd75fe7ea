"""Scenes that raykiln and Mitsuba 3 define alike, each part written once for either renderer."""

import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path

import mitsuba as mi
import numpy as np
from raykiln_runner import Table

Point = tuple[float, float, float]


@dataclass
class Part:
    """A material, a light or a lens."""

    ours: Table
    theirs: Table


@dataclass
class Case:
    name: str
    shapes: dict[str, Part]
    """Materials, by the name of their mesh."""
    light: Part | None = None
    environment: Part | None = None
    aperture: float = 0
    interior: Table = field(default_factory=dict)
    """Mitsuba's medium inside the ball."""


def rgb(color: list[float]) -> Table:
    return {"type": "rgb", "value": color}


def write_faces(path: Path, faces: list[list[Point]]) -> None:
    """With no normals: renderers differ, rightly, in how they treat smooth shading."""
    lines, count = [], 0
    for face in faces:
        lines += [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in face]
        lines += [f"f {count + 1} {count + i} {count + i + 1}" for i in range(2, len(face))]
        count += len(face)
    path.write_text("\n".join(lines) + "\n")


def ball_faces(rings: int = 16) -> list[list[Point]]:
    def point(ring: int, step: int) -> Point:
        down, around = math.pi * ring / rings, math.pi * step / rings
        return (math.sin(down) * math.sin(around), 1.02 + math.cos(down), math.sin(down) * math.cos(around))

    faces = []
    for ring, step in itertools.product(range(rings), range(2 * rings)):
        if ring > 0:
            faces.append([point(ring, step), point(ring + 1, step + 1), point(ring, step + 1)])
        if ring < rings - 1:
            faces.append([point(ring, step), point(ring + 1, step), point(ring + 1, step + 1)])
    return faces


def write_assets(folder: Path) -> None:
    write_faces(folder / "ball.obj", ball_faces())
    write_faces(folder / "floor.obj", [[(-3, 0, -2), (-3, 0, 3), (3, 0, 3), (3, 0, -2)]])
    write_faces(folder / "wall.obj", [[(-3, 0, -2), (3, 0, -2), (3, 2.5, -2), (-3, 2.5, -2)]])
    write_faces(folder / "panel.obj", [[(-1, 4, -1), (1, 4, -1), (1, 4, 1), (-1, 4, 1)]])

    # A sky whose colour tells every direction apart, with one bright patch.
    v, u = np.meshgrid(np.linspace(0, 1, 256), np.linspace(0, 1, 512), indexing="ij")
    sky = np.stack([0.5 + 0.4 * np.sin(2 * np.pi * u), 0.5 + 0.4 * np.cos(2 * np.pi * u), 1 - v], axis=-1)
    sky += 30 * np.exp(-((u - 0.6) ** 2 + (v - 0.3) ** 2 / 4) / 0.03**2)[..., None]
    mi.Bitmap(sky.astype(np.float32)).write(str(folder / "sky.exr"))


def diffuse(color: list[float]) -> Part:
    bsdf = {"type": "twosided", "both": {"type": "diffuse", "reflectance": rgb(color)}}
    return Part({"base_color": color, "specular": 0}, {"bsdf": bsdf})


def glow(radiance: list[float]) -> Part:
    """Mitsuba's glows downwards only; what ours sends up leaves the scene."""
    black = diffuse([0, 0, 0])
    emitter = {"type": "area", "radiance": rgb(radiance)}
    return Part({**black.ours, "emission": radiance}, {**black.theirs, "emitter": emitter})


def environment_map(path: Path) -> Part:
    # Mitsuba puts the first and last rows on the poles, and we put them half a row away. With a row added
    # at every border, both interpolate the same function. Otherwise a small sun would move and shrink.
    pixels = np.array(mi.Bitmap(str(path)), dtype=np.float32)[..., :3]
    rows = np.repeat(np.concatenate([pixels[:1], pixels, pixels[-1:]]), 2, axis=0)
    bitmap = mi.Bitmap((rows[1:-2] + rows[2:-1]) / 2)
    # The middle of the picture faces +X here, and +Z there.
    to_world = mi.ScalarTransform4f().rotate([0, 1, 0], 90)
    return Part({"map": path}, {"type": "envmap", "bitmap": bitmap, "to_world": to_world})


def lights() -> dict[str, Part]:
    position, direction, radius = [2, 5, 2], [-2, -5, -2], 0.5
    aimed = mi.ScalarTransform4f().look_at(position, [0, 0, 0], [0, 1, 0])
    placed = {"position": position, "direction": direction}
    return {
        "point light": Part(
            {"type": "point", **placed, "intensity": 60},
            {"type": "point", "position": position, "intensity": rgb([60] * 3)},
        ),
        "point light with a radius": Part(
            {"type": "point", **placed, "intensity": 60, "radius": radius},
            {
                "type": "sphere",
                "center": position,
                "radius": radius,
                **glow([60 / (math.pi * radius**2)] * 3).theirs,
            },
        ),
        "sun": Part(
            {"type": "sun", **placed, "intensity": 3},
            {"type": "directional", "direction": direction, "irradiance": rgb([3] * 3)},
        ),
        # A hard edge, since the two fade a cone by different curves.
        "spot light": Part(
            {"type": "spot", **placed, "intensity": 60, "angle": 44, "blend": 0},
            {
                "type": "spot",
                "to_world": aimed,
                "intensity": rgb([60] * 3),
                "cutoff_angle": 22,
                "beam_width": 21.999,
            },
        ),
        "rectangle light": Part(
            {"type": "rect", **placed, "intensity": 12, "size": [3, 1.5]},
            {"type": "rectangle", "to_world": aimed.scale([1.5, 0.75, 1]), **glow([12] * 3).theirs},
        ),
    }


def all_cases(folder: Path, maps: list[Path]) -> list[Case]:
    room = {"floor": diffuse([0.6, 0.6, 0.6]), "wall": diffuse([0.2, 0.4, 0.7])}
    matte = {**room, "ball": diffuse([0.8, 0.3, 0.2])}
    glass = Part(
        {"base_color": 1, "transmission": 1, "roughness": 0, "ior": 1.5},
        {"bsdf": {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}},
    )
    # White, since the two take a metal's colour from different Fresnel terms.
    metal = Part(
        {"base_color": 1, "metallic": 1, "roughness": 0}, {"bsdf": {"type": "conductor", "material": "none"}}
    )
    sky = environment_map(folder / "sky.exr")
    even = Part({"color": [1, 0.9, 0.8]}, {"type": "constant", "radiance": rgb([1, 0.9, 0.8])})
    named_lights = lights()

    cases = [Case(f"diffuse, {name}", matte, light) for name, light in named_lights.items()]
    cases.append(Case("diffuse, glowing triangles", {**matte, "panel": glow([12, 10, 8])}))
    cases.append(Case("diffuse, even environment", matte, environment=even))
    cases.append(Case("diffuse, environment map", matte, environment=sky))
    cases += [Case(f"diffuse, {path.name}", matte, environment=environment_map(path)) for path in maps]
    for name, ball in (("smooth glass", glass), ("smooth metal", metal)):
        cases.append(
            Case(f"{name}, rectangle light", {**room, "ball": ball}, named_lights["rectangle light"])
        )
        cases.append(Case(f"{name}, environment map", {**room, "ball": ball}, environment=sky))
    cases.append(Case("depth of field", matte, environment=sky, aperture=0.3))

    left = [0.8, 0.4, 0.2]
    for name, albedo in (("absorbing glass", 0.0), ("scattering glass", 0.9)):
        ball = Part({**glass.ours, "attenuation_color": left, "scatter_color": albedo}, glass.theirs)
        # Mitsuba takes only colours up to 1 here.
        extinction = {"sigma_t": rgb([-math.log(c) / 2 for c in left]), "scale": 2.0}
        medium = {"type": "homogeneous", **extinction, "albedo": albedo}
        cases.append(Case(name, {**room, "ball": ball}, environment=even, interior=medium))
    return cases
