"""Renders every model under a folder from all sides, as a NeRF dataset each.

A bad file is reported and left out.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import raykiln

EXTENSIONS = {".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3mf"}
LAYERS = ["depth", "normal", "position", "object", "material"]


@dataclass(frozen=True)
class Job:
    model: Path
    folder: Path
    views: int
    size: int
    spp: int


def render_model(session: raykiln.Session, job: Job) -> str | None:
    """Returns why the model could not be rendered, if it could not."""
    try:
        scene = raykiln.Scene(job.model)
        scene.fit(size=1)
        scene.update({"environment.studio": "classic", "film.transparent": True})
        session.scene = scene
        layers = session.render(
            job.size, job.spp, LAYERS, views=f"sphere:{job.views}", denoise=True, progress=False
        )
    except raykiln.Error as error:
        # A device that has failed would fail every other model too.
        if type(error) is raykiln.DeviceError:
            raise
        return str(error)
    job.folder.mkdir(parents=True, exist_ok=True)
    layers.save(job.folder / "###.png", job.folder / "###.exr", poses=job.folder / "transforms.json")
    return None


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", type=Path, help="the folder of models")
    parser.add_argument("output", type=Path, help="the folder of datasets")
    parser.add_argument("--views", type=int, default=24)
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--spp", type=int, default=16)
    parser.add_argument("--device", default="auto")


def find_jobs(options: argparse.Namespace) -> list[Job]:
    """Poses are written last, so a model that has them is done."""
    models, output = options.models.resolve(), options.output.resolve()
    files = sorted(file for file in models.rglob("*") if file.suffix.lower() in EXTENSIONS and file.is_file())
    if not files:
        sys.exit(f"there are no models in {options.models}")
    jobs = [
        Job(file, output / file.relative_to(models), options.views, options.size, options.spp)
        for file in files
    ]
    if models == output:
        sys.exit("the datasets need a folder of their own")
    return [job for job in jobs if not (job.folder / "transforms.json").exists()]


def report(job: Job, failure: str | None) -> bool:
    print(f"skipped {job.model.name}: {failure}" if failure else f"wrote {job.folder}", flush=True)
    return failure is None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    jobs = find_jobs(options)
    with raykiln.Session(raykiln.Scene(), options.device) as session:
        done = sum(report(job, render_model(session, job)) for job in jobs)
    print(f"{done} of {len(jobs)} models rendered")


if __name__ == "__main__":
    main()
