"""Renders the same scenes with raykiln and Mitsuba 3, and prints how far the pictures differ.

Fails if the mean of any colour channel differs by more than 1%.
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

import flip_evaluator
import mitsuba as mi
import numpy as np
from mitsuba_cases import Case, all_cases, write_assets
from PIL import Image
from raykiln_runner import RenderError, Table, add_render_options, is_wanted, render

TOLERANCE = 0.01
POSITION, TARGET, FOV, FOCUS = [0.5, 2.2, 5], [0, 0.8, 0], 35, 4.5

Pixels = Any
"""A NumPy array of rows, columns and RGB."""


def bounces_of(case: Case) -> int:
    """Mitsuba counts collisions in a medium as bounces and raykiln does not, so neither may run out."""
    return 1000 if case.interior else 8


def render_ours(case: Case, picture: Path, options: argparse.Namespace) -> Pixels:
    scene: Table = {
        "render": {
            "size": [options.width, options.width * 3 // 4],
            "spp": options.spp,
            "bounces": bounces_of(case),
            "glass_bounces": 0,
        },
        "camera": {
            "position": POSITION,
            "target": TARGET,
            "fov": FOV,
            "aperture": case.aperture,
            "focus": FOCUS,
        },
        "environment": case.environment.ours if case.environment else {"color": 0},
        "model": [{"file": f"{mesh}.obj", "material": mesh} for mesh in case.shapes],
        "material": {mesh: material.ours for mesh, material in case.shapes.items()},
    }
    if case.light:
        scene["light"] = [case.light.ours]
    render(scene, picture, options.device)
    return np.array(mi.Bitmap(str(picture)), dtype=np.float32)[..., :3]


def load_theirs(case: Case, options: argparse.Namespace) -> Any:
    lens = {"type": "thinlens", "aperture_radius": case.aperture, "focus_distance": FOCUS}
    scene: Table = {
        "type": "scene",
        # Mitsuba's depth counts the camera's ray too.
        "integrator": {"type": "volpathmis" if case.interior else "path", "max_depth": bounces_of(case) + 1},
        "sensor": {
            **(lens if case.aperture else {"type": "perspective"}),
            "to_world": mi.ScalarTransform4f().look_at(POSITION, TARGET, [0, 1, 0]),
            "fov": FOV,
            "fov_axis": "y",
            "sampler": {"type": "multijitter"},
            "film": {
                "type": "hdrfilm",
                "width": options.width,
                "height": options.width * 3 // 4,
                "filter": {"type": "box"},
            },
        },
    }
    for mesh, material in case.shapes.items():
        path = str(options.output / f"{mesh}.obj")
        scene[mesh] = {"type": "obj", "filename": path, "face_normals": True, **material.theirs}
    if case.interior:
        scene["ball"]["interior"] = case.interior
    for name, part in (("light", case.light), ("environment", case.environment)):
        if part:
            scene[name] = part.theirs
    return mi.load_dict(scene)


def displayed(pixels: Pixels) -> Pixels:
    linear = np.clip(pixels, 0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055).astype(
        np.float32
    )


def flip(reference: Pixels, test: Pixels) -> tuple[Pixels, float]:
    error_map, mean, _ = flip_evaluator.evaluate(displayed(reference), displayed(test), "LDR")
    return error_map, float(mean)


def compare(case: Case, options: argparse.Namespace) -> tuple[bool, Pixels]:
    """Prints the case's row. Returns whether it agrees, and ours, theirs and the error side by side."""
    ours = render_ours(case, options.output / (re.sub(r"\W+", "-", case.name) + ".exr"), options)
    scene = load_theirs(case, options)
    # A second seed shows how much of the difference is only noise.
    theirs, again = (np.array(mi.render(scene, spp=options.spp, seed=seed)) for seed in (0, 1))
    means = [pixels.mean(axis=(0, 1), dtype=np.float64) for pixels in (ours, (theirs + again) / 2)]
    difference = float(max(means[0] / means[1] - 1, key=abs))
    error_map, error = flip(theirs, ours)
    agrees = bool(np.isfinite(ours).all()) and abs(difference) <= TOLERANCE
    verdict = "" if agrees else " FAILED"
    print(
        f"| {case.name} | {difference:+.2%}{verdict} | {error:.4f} | {flip(theirs, again)[1]:.4f} |",
        flush=True,
    )
    return agrees, np.hstack([displayed(ours), displayed(theirs), error_map])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--width", type=int, default=96, help="of a picture (default 96)")
    parser.add_argument(
        "--env", type=Path, nargs="+", default=[], metavar="FILE", help="more environment maps"
    )
    add_render_options(parser, spp=256, output="mitsuba")
    options = parser.parse_args()
    mi.set_variant("scalar_rgb")
    options.output.mkdir(parents=True, exist_ok=True)
    write_assets(options.output)
    cases = [case for case in all_cases(options.output, options.env) if is_wanted(case.name, options)]
    if not cases:
        parser.error("there is no such case")

    print("| Scene | Mean, worst channel | FLIP | FLIP of Mitsuba against itself |\n|---|---|---|---|")
    try:
        results = [compare(case, options) for case in cases]
    except RenderError as error:
        sys.exit(str(error))
    sheet = np.vstack([strip for _, strip in results])
    Image.fromarray(np.round(sheet * 255).astype(np.uint8)).save(options.output / "sheet.png")
    print(f"\n{options.output / 'sheet.png'} shows raykiln, Mitsuba and their FLIP error, row by row.")
    return 0 if all(agrees for agrees, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
