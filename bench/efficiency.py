"""Compares efficiency, 1 / (relative MSE x seconds), with Cycles or Mitsuba 3 on the same device."""

import argparse
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from exr_reader import Pixels, read_colors
from image_error import relative_mse
from PIL import Image
from raykiln_runner import BUILD, Table

RUNS = 2
REFERENCE_SAMPLE_FACTOR = 3
COLUMNS = ["seconds", "peer_seconds", "error", "peer_error", "peer_brightness", "efficiency"]


@dataclass
class Runs:
    """Pictures with different seeds."""

    name: str
    pictures: list[Pixels]
    seconds: list[float]

    def mean(self) -> Pixels:
        return sum(self.pictures) / len(self.pictures)

    def error(self, reference: Pixels) -> float:
        """Noise alone, at the reference's brightness, since the renderers' materials differ a little."""
        first, second = self.pictures
        return relative_mse((first - second) * (reference.mean() / self.mean().mean()), reference) / 2


def run_raykiln(scene: Path, folder: Path, job: Table, seeds: range, options: argparse.Namespace) -> Runs:
    """The runs are named after their device."""
    picture, stats_file, runs = folder / "ours.exr", folder / "stats.json", Runs("", [], [])
    command = [options.programs / "raykiln", "render", scene, "--quiet", "-o", picture, "--stats", stats_file]
    command += ["--size", "{}x{}".format(*job["size"]), "--device", options.device, "--spp", str(job["spp"])]
    command += ["--set", "render.glass_bounces=0"]  # The peers count glass as a bounce.
    for seed in seeds:
        subprocess.run([*command, "--seed", str(seed)], check=True)
        stats = json.loads(stats_file.read_text())
        runs.name = stats["device"]
        runs.pictures.append(read_colors(picture))
        runs.seconds.append(stats["seconds"]["render"])
    return runs


def run_mitsuba(folder: Path, job: Table) -> Runs:
    import mitsuba
    import peer_mitsuba

    variant = "cuda_ad_rgb" if job["device"] == "cuda" else "scalar_rgb"
    pictures, seconds = zip(*peer_mitsuba.render(folder, job["size"], job["spp"], RUNS, variant), strict=True)
    return Runs(f"Mitsuba {mitsuba.__version__}", list(pictures), list(seconds))


def run_cycles(scene: Path, folder: Path, job: Table, python: Path) -> Runs:
    job = {**job, "folder": str(folder), "model": str(scene.with_suffix(".glb")), "runs": RUNS}
    script = Path(__file__).with_name("peer_cycles.py")
    subprocess.run([python, script, json.dumps(job)], check=True, stdout=subprocess.DEVNULL)
    told = json.loads((folder / "cycles.json").read_text())
    pictures = [np.load(folder / f"cycles-{run}.npy") for run in range(RUNS)]
    return Runs(f"Cycles {told['version'].split()[0]}", pictures, told["seconds"])


def compare(scene: Path, options: argparse.Namespace, figures: Table) -> None:
    """Adds the scene to `figures`, and leaves both renderers' pictures side by side."""
    folder = options.output.resolve() / scene.stem
    subprocess.run([options.programs / "raykiln-bench", scene, "--export", options.output], check=True)
    size = [side // options.shrink for side in json.loads((folder / "scene.json").read_text())["size"]]
    job = {"size": size, "spp": options.spp, "device": options.device}
    # The reference comes first, and so fills the kernel cache.
    longer = {**job, "spp": REFERENCE_SAMPLE_FACTOR * options.spp}
    reference = run_raykiln(scene, folder, longer, range(RUNS, RUNS + 1), options).mean()
    ours = run_raykiln(scene, folder, job, range(RUNS), options)
    is_cycles = options.peer == "cycles"
    peer = run_cycles(scene, folder, job, options.cycles_python) if is_cycles else run_mitsuba(folder, job)
    both = np.clip(np.hstack([ours.pictures[0], peer.pictures[0]]), 0, 1)
    Image.fromarray((both ** (1 / 2.2) * 255).astype(np.uint8)).save(f"{folder}.jpg")

    seconds = [min(runs.seconds) for runs in (ours, peer)]
    errors = [runs.error(reference) for runs in (ours, peer)]
    efficiency = seconds[1] * errors[1] / (seconds[0] * errors[0])
    row = [*seconds, *errors, peer.mean().mean() / reference.mean(), efficiency]
    figures |= {"peer": peer.name, "device": ours.name}
    figures["scenes"][scene.stem] = {name: float(f"{x:.4g}") for name, x in zip(COLUMNS, row, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["cycles", "mitsuba"])
    parser.add_argument("scenes", type=Path, nargs="+", help="scene files; for Cycles, each beside its .glb")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--shrink", type=int, default=1, help="divides the pictures' sides")
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--figures", type=Path, help="a JSON file for the results, which plot.py can read")
    parser.add_argument(
        "--cycles-python", type=Path, default=BUILD / "cycles-venv/bin/python", help="a Python that has bpy"
    )
    parser.add_argument(
        "--programs", type=Path, default=BUILD, help="the folder of raykiln and raykiln-bench"
    )
    parser.add_argument("--output", type=Path, default=BUILD / "efficiency", help="the folder for pictures")
    options = parser.parse_args()
    figures: Table = {"shrink": options.shrink, "spp": options.spp, "scenes": {}}
    print("| Scene | Seconds | Peer's | Error | Peer's | Peer's brightness | Efficiency |")
    print("|---" * 7 + "|")
    for scene in options.scenes:
        compare(scene, options, figures)
        print(f"| {scene.stem} |", *(f"{x:g} |" for x in figures["scenes"][scene.stem].values()), flush=True)
    mean = statistics.geometric_mean(row["efficiency"] for row in figures["scenes"].values())
    print(f"| mean | | | | | | {mean:.3g} |")
    if options.figures:
        options.figures.write_text(json.dumps(figures, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
