"""Compares the errors of the two denoisers on the same noisy pictures, as docs/denoising.md describes."""

import argparse
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from exr_reader import Pixels, read_colors
from raykiln_runner import BUILD

SAMPLES = (4, 32, 256)
DENOISERS = ("oidn", "builtin")


def error_of(picture: Pixels, references: list[Pixels]) -> float:
    """The mean squared error as a screen shows it. The noise of two independent references cancels."""
    shown, first, second = (np.clip(image, 0, 1) ** (1 / 2.2) for image in (picture, *references))
    return float(np.mean((shown - first) * (shown - second)))


def run(options: argparse.Namespace, picture: Path, *words: object) -> Pixels:
    """A PNG is left beside the picture."""
    outputs = ["-o", picture, "-o", picture.with_suffix(".png")]
    command = [options.program, *words, "--quiet", "--device", options.device, *outputs]
    subprocess.run(list(map(str, command)), check=True)
    return read_colors(picture)


def compare(scene: Path, options: argparse.Namespace) -> list[float]:
    """Prints the scene's rows, and returns the built-in denoiser's errors over Open Image Denoise's."""
    references = []
    for seed in (1, 2):
        file = options.output / f"{scene.stem}-reference-{seed}.exr"
        words = ["render", scene, "--spp", options.reference_spp, "--seed", seed]
        references.append(read_colors(file) if file.exists() else run(options, file, *words))
    ratios = []
    for samples in SAMPLES:
        stem, words = options.output / f"{scene.stem}-{samples}", ["render", scene, "--spp", samples]
        pictures = [run(options, Path(f"{stem}-noisy.exr"), *words)]
        pictures += [
            run(options, Path(f"{stem}-{name}.exr"), *words, "--denoiser", name) for name in DENOISERS
        ]
        errors = [error_of(picture, references) for picture in pictures]
        ratios.append(errors[2] / errors[1])
        light = np.minimum(pictures[2], 1).mean() / np.minimum(np.mean(references, 0), 1).mean()
        figures = " | ".join(f"{figure:.3g}" for figure in (*(1e4 * np.array(errors)), ratios[-1]))
        print(f"| {scene.stem} | {samples} | {figures} | {light:.3f} |", flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, nargs="+")
    parser.add_argument("--program", type=Path, default=BUILD / "raykiln")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--reference-spp", type=int, default=1024, help="of each of two")
    parser.add_argument("--jobs", type=int, default=1, help="scenes at once")
    parser.add_argument(
        "--output", type=Path, default=BUILD / "denoising", help="keeps pictures and references"
    )
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    print("| Scene | Samples | Error x 10,000: noisy | Open Image Denoise | Built in | Ratio | Brightness |")
    print("|---" * 7 + "|")
    with ThreadPoolExecutor(options.jobs) as pool:
        ratios = list(pool.map(lambda scene: compare(scene, options), options.scenes))
    for samples, column in [*zip(SAMPLES, zip(*ratios, strict=True), strict=True), ("all", np.ravel(ratios))]:
        print(f"| mean | {samples} | | | | {statistics.geometric_mean(column):.3g} | |")


if __name__ == "__main__":
    main()
