"""Measures start-up time, and the time and memory that very large scenes take."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from raykiln_runner import BUILD


def bumpy_sphere(side: int) -> tuple[Any, Any]:
    """Positions, and 2 x side x side triangles."""
    down, around = np.meshgrid(
        np.linspace(0.01, 3.13, side + 1), np.linspace(0, 2 * np.pi, side + 1), indexing="ij"
    )
    radius = 1 + 0.1 * np.sin(9 * down) * np.sin(7 * around) + 0.01 * np.sin(90 * down) * np.sin(110 * around)
    unit = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], -1)
    corner = np.arange((side + 1) * side).reshape(side, side + 1)[:, :side].reshape(-1, 1)
    triangles = corner + np.array([0, 1, side + 1, 1, side + 2, side + 1])
    return (unit * radius[..., None]).reshape(-1, 3).astype("<f4"), triangles.astype("<u4").ravel()


def write_model(file: Path, side: int, copies: int) -> None:
    positions, indices = bumpy_sphere(side)
    places = (np.random.default_rng(1).random((copies, 3)) * 4 * copies ** (1 / 3)).astype("<f4")
    arrays = [positions, indices, places]
    file.with_suffix(".bin").write_bytes(b"".join(array.tobytes() for array in arrays))
    starts = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    bounds = {"min": positions.min(0).tolist(), "max": positions.max(0).tolist()}
    node: dict[str, Any] = {"mesh": 0}
    if copies > 1:
        node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": file.with_suffix(".bin").name, "byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": starts[i], "byteLength": arrays[i].nbytes} for i in range(3)
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(positions), **bounds},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": len(indices)},
            {"bufferView": 2, "componentType": 5126, "type": "VEC3", "count": copies},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "nodes": [node],
        "scenes": [{"nodes": [0]}],
    }
    file.write_text(json.dumps(model))


def first_sample(scene: Path, folder: Path, options: argparse.Namespace, *more: str) -> dict[str, Any]:
    """Runs the whole command for one sample. The kernel caches are in `folder`."""
    stats = folder / "stats.json"
    command = [options.program, "render", scene, "--spp", "1", "--quiet", "--device", options.device, *more]
    caches = {name: str(folder / name) for name in ("XDG_CACHE_HOME", "CUDA_CACHE_PATH")}
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, "-o", folder / f"{scene.stem}.jpg", "--stats", stats], env=os.environ | caches
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{scene} did not render")
    return {
        **json.loads(stats.read_text()),
        "wall": time.perf_counter() - start,
        "host_bytes": usage.ru_maxrss * 1024,
    }


def report(title: str, stats: dict[str, Any], more: str = "") -> None:
    parts = ", ".join(f"{name} {seconds:.2f}" for name, seconds in stats["seconds"].items())
    print(f"{title}: {stats['wall']:.2f} s ({parts}){more}", flush=True)


def measure(folder: Path, options: argparse.Namespace) -> None:
    for cache in ("cold", "warm"):
        report(f"{options.scene.stem}, {cache} cache", first_sample(options.scene, folder, options))
    for side, copies in ((2237, 1), (224, 100_000)):
        # The same kernels and picture with next to no geometry show what the rest of the program takes.
        write_model(folder / "tiny.gltf", 4, min(copies, 100))
        first_sample(folder / "tiny.gltf", folder, options)
        tiny = first_sample(folder / "tiny.gltf", folder, options)
        write_model(folder / f"{copies}.gltf", side, copies)
        large, triangles = first_sample(folder / f"{copies}.gltf", folder, options), 2 * side * side
        device, host = large["device_bytes"] - tiny["device_bytes"], large["host_bytes"]
        sizes = f"; geometry on the device {device / 1e6:.0f} MB, the process's peak {host / 1e6:.0f} MB"
        each = (
            f", or {device / triangles:.0f} and {host / triangles:.0f} bytes a triangle"
            if copies == 1
            else ""
        )
        report(f"{copies} x {triangles} triangles", large, sizes + each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path, help="the scene whose start-up is timed")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--program", type=Path, default=BUILD / "raykiln")
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the models and pictures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(options.keep or Path(folder), options)


if __name__ == "__main__":
    main()
