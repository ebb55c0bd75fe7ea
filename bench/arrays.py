"""Times the Python module's jobs with PyTorch tensors on a CUDA device, and Mitsuba's beside them."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import raykiln
import torch

SIZE, SPP, VIEWS, RAYS = 512, 16, 60, 1 << 24
LAYERS = ["depth", "normal"]


def median_seconds(work: Callable[[], object], runs: int = 5) -> float:
    """After one more run, which compiles."""
    times = []
    for _ in range(runs + 1):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def show(job: str, figure: float, unit: str) -> None:
    print(f"{job:64} {figure:9.3f} {unit}", flush=True)


def scattered_rays(scene: raykiln.Scene) -> tuple[Any, Any]:
    """From random points around the models to random points of their box, so that no two are alike."""
    low, high = torch.tensor(scene.bounds, dtype=torch.float32, device="cuda")
    torch.manual_seed(0)
    around = torch.nn.functional.normalize(torch.randn(RAYS, 3, device="cuda"), dim=1)
    origins = (low + high) / 2 + around * (high - low).norm()
    targets = low + torch.rand(RAYS, 3, device="cuda") * (high - low)
    return origins, torch.nn.functional.normalize(targets - origins, dim=1)


def write_bumpy_ring(file: Path, seed: int) -> None:
    """A binary PLY file of 100,000 triangles, which differs for each seed."""
    rows, columns = 400, 125
    u, v = np.meshgrid(
        *(np.linspace(0, 2 * np.pi, n, endpoint=False) for n in (rows, columns)), indexing="ij"
    )
    radius = 0.35 + 0.05 * np.sin((7 + seed) * u) * np.sin(5 * v)
    ring = 1 + radius * np.cos(v)
    points = np.stack([ring * np.cos(u), radius * np.sin(v), ring * np.sin(u)], -1)
    a = np.arange(rows * columns).reshape(rows, columns)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    faces = np.zeros(2 * a.size, [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {a.size}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    file.write_bytes(header.encode() + points.astype("<f4").tobytes() + faces.tobytes())


def time_views(model: Path, session: raykiln.Session, cameras: list[raykiln.Camera]) -> None:
    render = partial(session.render, SIZE, SPP, LAYERS, to="torch")

    def one_by_one(**options: Any) -> None:
        for camera in cameras:
            render(camera=camera, **options)

    jobs: dict[str, Callable[[], object]] = {
        "in one batch": partial(render, views=cameras),
        "a call each": one_by_one,
        "a call each, denoised": partial(one_by_one, denoise=True),
        "a call each, to NumPy": partial(one_by_one, to="numpy"),
    }
    for name, work in jobs.items():
        show(f"{model.stem}: views {name}", len(cameras) / median_seconds(work, 3), "a second")


def time_model(model: Path, export: Path | None) -> None:
    scene = raykiln.Scene(model)
    session = raykiln.Session(scene, "cuda")
    cameras = scene.views(f"sphere:{VIEWS}", SIZE)
    time_views(model, session, cameras)
    session.scene = without_photons = scene.copy()
    without_photons.set("render.caustics", "paths")
    seconds = median_seconds(partial(session.render, SIZE, SPP, LAYERS, views=cameras, to="torch"), 3)
    show(f"{model.stem}: views in one batch, without photons", VIEWS / seconds, "a second")
    session.scene = scene
    origins, directions = scattered_rays(scene)
    for name, fields in {
        "all fields": "",
        "distance, object and triangle": "distance,object,triangle",
    }.items():
        seconds = median_seconds(partial(session.cast, origins, directions, fields=fields or ()))
        show(f"{model.stem}: rays, {name}", RAYS / seconds / 1e9, "billion a second")
    distances = session.cast(origins, directions)["distance"]
    show(f"{model.stem}: rays that hit", distances.isfinite().float().mean().item(), "of all")
    if export is None:
        return

    import peer_mitsuba_arrays as peer

    scene.set("environment.color", 1)
    seconds = median_seconds(partial(session.render, SIZE, SPP, LAYERS, views=cameras, to="torch"), 3)
    show(f"{model.stem}: views under a white sky", VIEWS / seconds, "a second")
    theirs = peer.Model(export / model.stem, SIZE, SPP)
    few = cameras[:: VIEWS // 20]
    show(
        f"{model.stem}: Mitsuba's views under it",
        len(few) / median_seconds(partial(theirs.render, few), 3),
        "a second",
    )
    seconds = median_seconds(partial(theirs.cast, origins, directions))
    show(
        f"{model.stem}: Mitsuba's rays, distance, shape and triangle",
        RAYS / seconds / 1e9,
        "billion a second",
    )
    agreement = torch.isclose(theirs.cast(origins, directions)[0], distances, rtol=1e-3).float().mean().item()
    show(f"{model.stem}: rays on which the two agree", agreement, "of all")
    ours = session.render(SIZE, SPP, camera=few[-1], to="torch")["color"][..., :3].mean().item()
    show(
        f"{model.stem}: Mitsuba's brightness",
        theirs.render(few)[..., :3].mean().item() / ours,
        "of raykiln's",
    )


def time_new_models(folder: Path, with_mitsuba: bool) -> None:
    files = [folder / f"{seed}.ply" for seed in range(8)]
    for seed, file in enumerate(files):
        write_bumpy_ring(file, seed)
    kept = raykiln.Session(raykiln.Scene(), "cuda")

    def in_kept_session(file: Path) -> object:
        kept.scene = raykiln.Scene(file)
        return kept.render(SIZE, SPP, LAYERS, to="torch")

    def in_new_session(file: Path) -> object:
        return raykiln.Session(raykiln.Scene(file), "cuda").render(SIZE, SPP, LAYERS, to="torch")

    jobs: dict[str, Callable[[Path], object]] = {
        "in a session that is open": in_kept_session,
        "in a new session": in_new_session,
    }
    if with_mitsuba:
        import peer_mitsuba_arrays as peer

        jobs["in Mitsuba"] = partial(peer.first_picture, camera=raykiln.Scene(files[0]).camera(SIZE), spp=SPP)
    for name, job in jobs.items():
        show(f"a new model of 100,000 triangles {name}", seconds_for_each(job, files), "s")


def seconds_for_each(job: Callable[[Path], object], files: list[Path]) -> float:
    pictures = map(job, files)
    return median_seconds(lambda: next(pictures), len(files) - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument(
        "--mitsuba", type=Path, metavar="FOLDER", help="it holds each model's export, under the model's stem"
    )
    options = parser.parse_args()
    print(torch.cuda.get_device_name())
    for model in options.models:
        time_model(model, options.mitsuba)
    with tempfile.TemporaryDirectory() as folder:
        time_new_models(Path(folder), options.mitsuba is not None)


if __name__ == "__main__":
    main()
