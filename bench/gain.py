"""Compares the error after equal time with that of an older raykiln, as docs/performance.md describes."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

from exr_reader import Pixels, read_colors
from image_error import relative_mse
from raykiln_runner import BUILD


def render(
    program: Path, scene: Path, picture: Path, seconds: float, arguments: list[str]
) -> tuple[Pixels, int]:
    """Returns the picture and its samples. A PNG is left beside it."""
    stats = picture.with_suffix(".json")
    command: list[str | Path] = [program, "render", scene, "--quiet", "-o", picture, *arguments]
    subprocess.run([*command, "--spp", "9"], check=True)  # Fills the kernel cache.
    command += ["-o", picture.with_suffix(".png"), "--stats", stats]
    subprocess.run([*command, "--spp", str(1 << 24), "--time", str(seconds)], check=True)
    return read_colors(picture), json.loads(stats.read_text())["spp"]


def compare(scene: Path, options: argparse.Namespace) -> float:
    """Prints the scene's row, and returns its gain."""
    stem = options.output / scene.stem
    shared = ["--device", options.device, *(["--size", options.size] if options.size else [])]
    # The baseline counts glass as a bounce.
    ours = [*shared, "--set", "render.glass_bounces=0"]
    sharper = [*ours, "--seed", "1", "--set", "render.caustic_blur=0.5"]
    reference, _ = render(
        options.program,
        scene,
        Path(f"{stem}-reference.exr"),
        options.reference_factor * options.seconds,
        sharper,
    )
    old, old_samples = render(options.baseline, scene, Path(f"{stem}-old.exr"), options.seconds, shared)
    new, new_samples = render(options.program, scene, Path(f"{stem}-new.exr"), options.seconds, ours)
    old_error, new_error = (relative_mse(picture - reference, reference) for picture in (old, new))
    figures = [
        old_samples,
        new_samples,
        old_error,
        new_error,
        old_error / new_error,
        new.mean() / reference.mean(),
    ]
    print(f"| {scene.stem} | " + " | ".join(f"{figure:.4g}" for figure in figures) + " |", flush=True)
    return old_error / new_error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the older raykiln program")
    parser.add_argument("scenes", type=Path, nargs="+")
    parser.add_argument("--program", type=Path, default=BUILD / "raykiln")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--size", metavar="WxH", help="in place of each scene's own")
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument(
        "--reference-factor", type=float, default=20, help="how much longer the reference takes"
    )
    parser.add_argument("--output", type=Path, default=BUILD / "gain", help="the folder for pictures")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    print("| Scene | Old samples | New | Old error | New | Gain | Mean over the reference's |")
    print("|---" * 7 + "|")
    gains = [compare(scene, options) for scene in options.scenes]
    print(f"| mean | | | | | {statistics.geometric_mean(gains):.4g} | |")


if __name__ == "__main__":
    main()
