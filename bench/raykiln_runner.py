"""Renders with the built program, for the scripts that compare its pictures."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build"

Table = dict[str, Any]


class RenderError(Exception):
    """raykiln's own message."""


def add_render_options(parser: argparse.ArgumentParser, spp: int, output: str) -> None:
    parser.add_argument("--device", default="auto", help="raykiln's device")
    parser.add_argument("--spp", type=int, default=spp, help=f"samples a pixel (default {spp})")
    parser.add_argument(
        "--only", nargs="+", metavar="TEXT", help="only the cases with such text in their names"
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=BUILD / output,
        help=f"the folder for pictures (default build/{output})",
    )


def is_wanted(name: str, options: argparse.Namespace) -> bool:
    return not options.only or any(text in name for text in options.only)


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(toml_value(item) for item in value) + "]"
    return json.dumps(str(value.resolve()) if isinstance(value, Path) else value, ensure_ascii=False)


def render(scene: Table, picture: Path, device: str) -> None:
    """Leaves the scene file beside the picture, so that it can be opened in the viewer."""
    scene_file = picture.with_suffix(".toml")
    scene_file.write_text("".join(f"{key} = {toml_value(value)}\n" for key, value in scene.items()), "utf-8")
    command = [str(BUILD / "raykiln"), "render", str(scene_file), "-o", str(picture), "--device", device]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RenderError(result.stderr.strip())
