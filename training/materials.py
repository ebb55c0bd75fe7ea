"""Random materials, as tables of a scene file."""

from typing import Any, TypeAlias

import numpy as np
from library import Library
from numpy.random import Generator
from textures import random_color

Table: TypeAlias = dict[str, Any]


def every_feature(rng: Generator, library: Library) -> dict[str, Table]:
    """No object has these. They give all scenes the same kernels, which are then compiled once."""
    return {
        "unused-medium": {"transmission": 1, "roughness": 0, "attenuation_color": 0.5, "clearcoat": 1},
        "unused-sheet": {"transmission": 1, "roughness": 0, "thin_walled": True},
        "unused-cutout": cutout(rng, library),
    }


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def with_maps(rng: Generator, library: Library, material: Table, color_chance: float) -> Table:
    files, placement = (
        library.maps(rng),
        {"size": log_uniform(rng, 0.25, 4), "rotation": 90 * rng.integers(2)},
    )
    if has_color := rng.random() < color_chance:
        material |= {"base_color": 1, "base_color_map": {"file": files["color"], **placement}}
    if rng.random() < (0.35 if has_color else 0.1):
        material["normal_map"] = {"file": files["normal"], **placement}
    if rng.random() < 0.15:
        material["roughness_map"] = {"file": files["roughness"], **placement}
    return material


def matte(rng: Generator, library: Library) -> Table:
    material = {
        "base_color": random_color(rng),
        "roughness": rng.uniform(0.4, 1),
        "specular": rng.integers(2),
    }
    if rng.random() < 0.06:
        material["sheen_color"] = random_color(rng)
    return with_maps(rng, library, material, 0.55)


def paint(rng: Generator, library: Library) -> Table:
    material = {"base_color": rng.uniform(0.6, 0.95) * random_color(rng) ** 0.1, "specular": rng.integers(2)}
    return with_maps(rng, library, material | {"roughness": rng.uniform(0.3, 1)}, 0.05)


def glossy(rng: Generator, library: Library) -> Table:
    material = {
        "base_color": random_color(rng),
        "roughness": rng.choice([0, 1, 1, 1]) * rng.uniform(0.05, 0.4),
    }
    return with_maps(rng, library, material | {"clearcoat": rng.choice([0, 0, 0, 1])}, 0.55)


def metal(rng: Generator, library: Library) -> Table:
    material = {
        "base_color": random_color(rng) ** 0.4,
        "metallic": 1,
        "anisotropy": rng.choice([0, 0, 0, 0.8]),
    }
    material["roughness"] = rng.choice([0, 1, 1, 1]) * log_uniform(rng, 0.06, 0.6)
    return with_maps(rng, library, material, 0.1)


def glass(rng: Generator, _: Library) -> Table:
    material = {"base_color": 1, "transmission": 1, "ior": rng.uniform(1.3, 1.7)}
    material["roughness"] = rng.choice([0, 0, 0, 1]) * rng.uniform(0.05, 0.4)
    if rng.random() < 0.4:
        material |= {
            "attenuation_color": random_color(rng) ** 0.5,
            "attenuation_distance": rng.uniform(0.1, 1),
        }
        material["scatter_color"] = rng.choice([0, 0, 0, 0.9])
    return material | {"thin_walled": rng.random() < 0.1, "dispersion": 0.5 * (rng.random() < 0.08)}


def translucent(rng: Generator, library: Library) -> Table:
    material = matte(rng, library) | {"diffuse_transmission": rng.uniform(0.2, 0.7)}
    return material | {"diffuse_transmission_color": random_color(rng) ** 0.3}


def cutout(rng: Generator, library: Library) -> Table:
    picture = {"file": library.maps(rng)["color"], "size": log_uniform(rng, 0.5, 4)}
    return {"base_color_map": picture, "alpha_map": picture, "alpha_mode": "mask"}


def screen(rng: Generator, library: Library) -> Table:
    picture = {"file": library.maps(rng)["color"], "size": log_uniform(rng, 0.5, 3)}
    return glossy(rng, library) | {"emission": log_uniform(rng, 0.2, 4), "emission_map": picture}


def any_material(rng: Generator, library: Library) -> Table:
    kinds = (matte, paint, glossy, metal, glass, translucent, cutout, screen)
    return kinds[rng.choice(len(kinds), p=[0.27, 0.11, 0.27, 0.19, 0.09, 0.02, 0.04, 0.01])](rng, library)
