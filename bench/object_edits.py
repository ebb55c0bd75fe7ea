"""Times adding and first moving an object in a large scene, in the viewer's real window.

It needs numpy and an X display of at least 1920 x 1080, so run it under xvfb-run.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from large_scenes import write_model

from viewer import ROOT, open_viewer

SIDE = 224  # A model has 2 x SIDE x SIDE triangles.
EDITS = 3


def scene_text(models: int, lifted: int) -> str:
    """Models in rows of ten, of which the first are lifted. Each has a file, and so a mesh, of its own."""
    text = "camera = { position = [11, 10, 34], target = [11, 0, 12] }\n[ground]\n"
    for i in range(models):
        position = [2.5 * (i % 10), 3 * (i < lifted), 2.5 * (i // 10)]
        text += f"[[model]]\nfile = '{i}.gltf'\nposition = {position}\n"
    return text


def time_edits(options: argparse.Namespace, scene: Path, adds: bool) -> dict[str, float]:
    scene.write_text(scene_text(options.models, 0))
    with open_viewer(options, (1920, 1080), [str(scene), "--size", "1920x1080"]) as viewer:
        for count in range(1, EDITS + 1):
            time.sleep(options.pause)
            scene.write_text(scene_text(options.models + count * adds, count * (not adds)))
            viewer.await_message("Reloaded", count)
        time.sleep(options.pause)
        if options.shots:
            viewer.send("key grave")
            viewer.await_message("Wrote")
            shutil.copy(viewer.folder / "shot-0001.png", f"{options.shots}-{'add' if adds else 'move'}.png")
        figures: dict[str, float] = viewer.close()["viewer"]
        return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--pause", type=float, default=4, help="the seconds between edits")
    parser.add_argument("--shots", help="saves the last pictures, with this start to their names")
    parser.add_argument("--program", type=Path, default=ROOT / "build/raykiln")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_model(folder / "0.gltf", SIDE, 1)
        for i in range(1, options.models + EDITS):
            shutil.copy(folder / "0.gltf", folder / f"{i}.gltf")
        for title, adds in (("First moving", False), ("Adding", True)):
            seen = time_edits(options, folder / "scene.toml", adds)
            print(
                f"{title} one of {options.models} objects of {2 * SIDE * SIDE} triangles, "
                f"{seen['object_edits']:.0f} times: {seen['object_edit_seconds_median']:.3f} s, "
                f"and {seen['object_edit_seconds_most']:.3f} s at most",
                flush=True,
            )


if __name__ == "__main__":
    main()
