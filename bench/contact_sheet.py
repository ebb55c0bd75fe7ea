"""Renders every glTF sample model beside Khronos' reference pictures of it.

DATA holds env/lightroom_14b.hdr, gltf/cameras.json, and one folder a model under gltf/, with any of
blender-cycles.jpg and gltf-sample-viewer.jpg.
"""

import argparse
import json
import math
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from raykiln_runner import RenderError, Table, add_render_options, is_wanted, render

REFERENCES = {"Cycles": "blender-cycles.jpg", "Sample Viewer": "gltf-sample-viewer.jpg"}
DEFAULT_LIGHTING = "lightroom_14b.hdr"
LABEL_HEIGHT = 16
MODELS_ACROSS = 2
MODELS_A_PAGE = 8


def orbit_camera(view: Table) -> Table:
    orbit, target = view["orbit"], view["target"]
    theta, phi = math.radians(orbit["theta"]), math.radians(orbit["phi"])
    back = [math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta)]
    position = [t + orbit["radius"] * b for t, b in zip(target, back, strict=True)]
    # With a radius of 0, the camera stands at its target and still looks the orbit's way.
    if orbit["radius"] == 0:
        target = [p - b for p, b in zip(position, back, strict=True)]
    # Every key, since the others would come from the model's own camera.
    lens = {"fov": view["verticalFoV"], "orthographic_height": 0}
    return {"position": position, "target": target, "up": [0, 1, 0], **lens}


def sample_scene(model: Path, view: Table, options: argparse.Namespace) -> Table:
    width, height = view.get("width", 1), view.get("height", 1)
    size = [round(side * options.size / max(width, height)) for side in (width, height)]
    scene: Table = {
        "render": {"size": size, "spp": options.spp, "bounces": 12},
        # The reference pictures are tone-mapped with ACES.
        "film": {"tonemap": "aces", "transparent": not view.get("renderSkybox", False)},
        "environment": {"map": options.data / "env" / view.get("lighting", DEFAULT_LIGHTING)},
        "model": [{"file": model}],
    }
    if view:
        scene["camera"] = orbit_camera(view)
    return scene


def draw_strip(title: str, pictures: dict[str, Path], side: int) -> Image.Image:
    strip = Image.new("RGB", (side * (1 + len(REFERENCES)), side + LABEL_HEIGHT), "white")
    for column, (label, path) in enumerate(pictures.items()):
        if path.exists():
            picture = ImageOps.contain(Image.open(path).convert("RGBA"), (side, side))
            strip.paste(picture, (column * side, LABEL_HEIGHT), picture)
            ImageDraw.Draw(strip).text((column * side + 2, 2), label if column else title, fill="black")
    return strip


def save_sheet(strips: list[Image.Image], path: Path) -> None:
    width, height = strips[0].width + LABEL_HEIGHT, strips[0].height
    sheet = Image.new("RGB", (width * MODELS_ACROSS, height * math.ceil(len(strips) / MODELS_ACROSS)), "gray")
    for index, strip in enumerate(strips):
        sheet.paste(strip, (index % MODELS_ACROSS * width, index // MODELS_ACROSS * height))
    sheet.save(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--size", type=int, default=320, help="a picture's longer side (default 320)")
    add_render_options(parser, spp=32, output="contact-sheet")
    options = parser.parse_args()
    folder = options.data / "gltf"
    if not (folder / "cameras.json").exists():
        parser.error(f"{folder / 'cameras.json'} is missing")
    views = json.loads((folder / "cameras.json").read_text("utf-8"))
    options.output.mkdir(parents=True, exist_ok=True)

    strips, failures = [], 0
    for model in sorted(path for path in folder.rglob("*") if path.suffix in (".gltf", ".glb")):
        parts = model.relative_to(folder).parts
        title = " ".join(parts[:-1])
        if not is_wanted(title, options):
            continue
        picture = options.output / f"{title}.png"
        picture.unlink(missing_ok=True)
        try:
            render(sample_scene(model, views.get(parts[0], {}), options), picture, options.device)
            print(title, flush=True)
        except RenderError as error:
            print(f"{title}: FAILED: {error}", flush=True)
            failures += 1
        references = {label: folder / parts[0] / name for label, name in REFERENCES.items()}
        strips.append(draw_strip(title, {"raykiln": picture, **references}, options.size))
    if not strips:
        parser.error("there is no such model")

    save_sheet(strips, options.output / "sheet.png")
    for page, first in enumerate(range(0, len(strips), MODELS_A_PAGE), start=1):
        save_sheet(strips[first : first + MODELS_A_PAGE], options.output / f"page-{page}.png")
    print(f"Wrote {options.output / 'sheet.png'}, and the same in pages beside it.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
