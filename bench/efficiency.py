"""Compares efficiency, 1 / (relative MSE x seconds), with Mitsuba 3 on a GPU or with Cycles on a CPU."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

import numpy as np
from exr_reader import Pixels, read_colors
from PIL import Image
from raykiln_runner import BUILD

Run = tuple[Pixels, float]
"""A picture, and the seconds spent on its samples."""


def relative_mse(pictures: list[Pixels]) -> float:
    """Each picture against the mean of the others, less what that mean's own noise adds."""
    count, total = len(pictures), sum(pictures)
    references = [(total - picture) / (count - 1) for picture in pictures]
    errors = [np.mean((p - r) ** 2 / (r**2 + 0.01)) for p, r in zip(pictures, references, strict=True)]
    return float(np.mean(errors)) * (count - 1) / count


def run_raykiln(scene: Path, folder: Path, size: list[int], options: argparse.Namespace) -> list[Run]:
    picture, stats, runs = folder / "ours.exr", folder / "stats.json", []
    on_gpu = options.peer == "mitsuba" and options.variant.startswith("cuda")
    command = [options.programs / "raykiln", "render", scene, "--quiet", "-o", picture, "--stats", stats]
    command += ["--size", f"{size[0]}x{size[1]}", "--device", "cuda" if on_gpu else "cpu"]
    command += ["--set", "render.glass_bounces=0"]  # The peers count glass as a bounce.
    subprocess.run([*command, "--spp", "9"], check=True)  # Fills the kernel cache.
    for seed in range(options.runs):
        subprocess.run([*command, "--spp", str(options.spp), "--seed", str(seed)], check=True)
        runs.append((read_colors(picture), json.loads(stats.read_text())["seconds"]["render"]))
    return runs


def run_peer(scene: Path, folder: Path, size: list[int], options: argparse.Namespace) -> list[Run]:
    if options.peer == "mitsuba":
        import peer_mitsuba

        return peer_mitsuba.render(folder, size, options.spp, options.runs, options.variant)
    job = {"folder": str(folder), "model": str(scene.with_suffix(".glb")), "size": size}
    script = Path(__file__).with_name("peer_cycles.py")
    arguments = ["--", json.dumps({**job, "spp": options.spp, "runs": options.runs})]
    blender = [
        "blender",
        "--background",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "--python",
        str(script),
    ]
    subprocess.run([*blender, *arguments], check=True, stdout=subprocess.DEVNULL)
    seconds = json.loads((folder / "seconds.json").read_text())
    return [(np.load(folder / f"cycles-{seed}.npy"), seconds[seed]) for seed in range(options.runs)]


def compare(scene: Path, options: argparse.Namespace) -> tuple[float, float]:
    """Prints the scene's row, and returns our speed and efficiency over the peer's."""
    folder = options.output / scene.stem
    subprocess.run([options.programs / "raykiln-bench", scene, "--export", options.output], check=True)
    size = [side // options.shrink for side in json.loads((folder / "scene.json").read_text())["size"]]
    both = [run(scene, folder, size, options) for run in (run_raykiln, run_peer)]
    rates = [size[0] * size[1] * options.spp / statistics.median(s for _, s in runs) / 1e6 for runs in both]
    errors = [relative_mse([picture for picture, _ in runs]) * options.spp for runs in both]
    means = [np.mean([picture for picture, _ in runs], axis=0) for runs in both]
    Image.fromarray((np.clip(np.hstack(means), 0, 1) ** (1 / 2.2) * 255).astype(np.uint8)).save(
        f"{folder}.jpg"
    )
    speed = rates[0] / rates[1]
    efficiency = speed * errors[1] / errors[0]
    figures = [*rates, *errors, means[0].mean() / means[1].mean(), speed, efficiency]
    print(f"| {scene.stem} | " + " | ".join(f"{figure:.4g}" for figure in figures) + " |", flush=True)
    return speed, efficiency


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["mitsuba", "cycles"])
    parser.add_argument("scenes", type=Path, nargs="+", help="scene files; for Cycles, each beside its .glb")
    parser.add_argument("--shrink", type=int, default=2, help="divides the pictures' sides (default 2)")
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--runs", type=int, default=4, help="pictures with different seeds (default 4)")
    parser.add_argument("--variant", default="cuda_ad_rgb", help="Mitsuba's")
    parser.add_argument(
        "--programs", type=Path, default=BUILD, help="the folder of raykiln and raykiln-bench"
    )
    parser.add_argument("--output", type=Path, default=BUILD / "efficiency")
    options = parser.parse_args()
    print("| Scene | Msamples/s | Peer's | Relative MSE x spp | Peer's ", end="")
    print("| Brightness over peer's | Speed | Efficiency |")
    print("|---" * 8 + "|")
    ratios = [compare(scene, options) for scene in options.scenes]
    speed, efficiency = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"| mean | | | | | | {speed:.3g} | {efficiency:.3g} |")


if __name__ == "__main__":
    main()
