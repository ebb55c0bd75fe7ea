"""Meshes, files and measures that the tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])
# Loading a driver may cut the variables that name the others.
FIRST_ENVIRONMENT = dict(os.environ)


def terrain(side=9, seed=1):
    """A bumpy sheet from -1 to 1, which faces +Z."""
    x, y = np.meshgrid(np.linspace(-1, 1, side), np.linspace(-1, 1, side))
    vertices = np.stack([x, y, np.random.default_rng(seed).uniform(0, 0.1, x.shape)], -1).reshape(-1, 3)
    a = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    return vertices, np.stack([a, a + 1, a + side + 1, a, a + side + 1, a + side], -1).reshape(-1, 3)


def translation(*offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def pixel_centres(depth):
    """As OpenCV counts them."""
    return np.stack(np.meshgrid(np.arange(depth.shape[1]), np.arange(depth.shape[0])), -1).astype(float)


def unproject(depth, K, world_to_camera):
    pixels = np.concatenate([pixel_centres(depth), np.ones_like(depth)[..., None]], -1)
    seen = pixels @ np.linalg.inv(K).T * depth[..., None]
    return (seen - world_to_camera[:3, 3]) @ world_to_camera[:3, :3]


def carried(flow, values, same):
    """The next frame's values where the flow leads, and where all four pixels there are among `same`."""
    height, width = same.shape
    places = np.clip(pixel_centres(flow) + flow, -9, 1e6)
    corner = np.floor(places).astype(int)
    fits = (corner >= 0).all(-1) & (corner < [width - 1, height - 1]).all(-1)
    x, y = np.where(fits[..., None], corner, 0).transpose(2, 0, 1)
    u, v = (places - corner).transpose(2, 0, 1)[..., None]
    blend = (values[y, x] * (1 - u) + values[y, x + 1] * u) * (1 - v) + (
        values[y + 1, x] * (1 - u) + values[y + 1, x + 1] * u
    ) * v
    return blend, fits & same[y, x] & same[y, x + 1] & same[y + 1, x] & same[y + 1, x + 1]


def read_exr(file):
    """Its channels, and its header."""
    import OpenEXR

    with OpenEXR.File(str(file), separate_channels=True) as opened:
        return {name: channel.pixels.copy() for name, channel in opened.channels().items()}, dict(
            opened.header()
        )


def stacked(channels, layer, names):
    return np.stack([channels[f"{layer}.{name}"] for name in names], -1)


def read_json(file):
    return json.loads(Path(file).read_text())


def run(*words, status=0, **options):
    finished = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, env=FIRST_ENVIRONMENT, timeout=600, **options
    )
    assert finished.returncode == status, finished.stdout + finished.stderr
    return finished


def run_python(script, *words, **options):
    return run(sys.executable, "-c", script, *words, **options)
