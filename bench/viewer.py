"""Drives the viewer's real window with xdotool, and prints what its --stats measured.

It needs an X display of at least 1920 x 1080, and takes over its mouse, so run it under xvfb-run.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SCENES = ["sponza", "living-room", "bathroom", "staircase"]
PATIENCE_SECONDS = 300


@dataclass
class Viewer:
    process: subprocess.Popen[bytes]
    folder: Path
    size: tuple[int, int]
    window: str = ""
    patience: float = PATIENCE_SECONDS

    def send(self, words: str) -> str:
        command = ["xdotool", *words.replace("WINDOW", self.window).split()]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()

    def point(self, x: float, y: float) -> str:
        return f"mousemove --window WINDOW {round(x)} {round(y)}"

    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def await_message(self, text: str, count: int = 1, nudge: str = "") -> None:
        deadline = time.monotonic() + self.patience
        while self.log().count(text) < count:
            if self.process.poll() is not None or time.monotonic() > deadline:
                state = "is running" if self.process.poll() is None else f"ended with {self.process.poll()}"
                raise SystemExit(f"the viewer never said {text!r}, and {state}:\n{self.log()}")
            if nudge:
                self.send(nudge)
            time.sleep(0.1)

    def swing(self, x: float, y: float, reach: int, step: int, pause: float, swings: int) -> None:
        """Drags to the right and back again."""
        moves = reach // step
        there = f"mousemove_relative {step} 0 sleep {pause} " * moves
        back = f"mousemove_relative -- -{step} 0 sleep {pause} " * moves
        self.send(f"{self.point(x, y)} mousedown 1 {(there + back) * swings} mouseup 1")

    def close(self) -> dict[str, Any]:
        self.send("key ctrl+q sleep 0.2 key d")
        self.process.wait(PATIENCE_SECONDS)
        stats: dict[str, Any] = json.loads((self.folder / "stats.json").read_text())
        return stats


@contextmanager
def open_viewer(options: argparse.Namespace, size: tuple[int, int], words: list[str]) -> Iterator[Viewer]:
    """Gives a viewer that shows its first picture."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "raykiln").mkdir()
        (folder / "raykiln/viewer.txt").write_text(f"window_width {size[0]}\nwindow_height {size[1]}\n")
        command = [
            str(options.program.resolve()),
            *words,
            "--device",
            options.device,
            "--stats",
            "stats.json",
        ]
        environment = {**os.environ, "XDG_CONFIG_HOME": name}
        with (folder / "log").open("wb") as log:
            viewer = Viewer(subprocess.Popen(command, cwd=folder, env=environment, stderr=log), folder, size)
        try:
            while not viewer.window and viewer.process.poll() is None:
                time.sleep(0.1)
                viewer.window = viewer.send(
                    f"search --onlyvisible --all --pid {viewer.process.pid} --name raykiln"
                )
            # A click with Ctrl is answered as soon as the device has the scene.
            click = f"{viewer.point(size[0] * 0.37, size[1] * 0.6)} keydown ctrl click 1 keyup ctrl sleep 0.1"
            viewer.await_message("Focused", nudge=f"windowfocus WINDOW {click}")
            yield viewer
        finally:
            viewer.process.kill()


def work_in(options: argparse.Namespace, scene: str, size: tuple[int, int]) -> dict[str, Any]:
    """Orbits, selects what is in the middle, and drags a slider of its material."""
    width, height = size
    words = [str(options.scenes.resolve() / f"{scene}.toml"), "--size", "1920x1080", "--bounces", "8"]
    with open_viewer(options, size, words) as viewer:
        hide_panels = "" if options.slow else "key Tab"
        viewer.send(f"{hide_panels} sleep {3 if options.slow else 0.4}")
        # A wider swing would end at a wall.
        viewer.swing(width * 0.3, height * 0.6, reach=12, step=1, pause=0.004, swings=10)
        viewer.send(f"{hide_panels} sleep 0.2 {viewer.point(width * 0.37, height * 0.6)} click 1")
        time.sleep(2 if options.slow else 0.3)
        # With a material of its own, the object has the sliders in known rows.
        viewer.send("sleep 0.5 key ctrl+c sleep 0.2 key ctrl+v sleep 0.5")
        slider_row = 473 + 0.3 * (height - 720)
        viewer.swing(width - 150, slider_row, reach=60, step=6, pause=0.025, swings=1)
        return viewer.close()


def time_reloads(options: argparse.Namespace) -> list[float]:
    """Saves the example AO kernel with changes that no cache has seen."""
    with tempfile.TemporaryDirectory() as name:
        kernel = Path(shutil.copy(options.kernel, name))
        source = kernel.read_text()
        with open_viewer(
            options, (1280, 720), [str(options.scenes.resolve() / "sponza.toml"), str(kernel)]
        ) as viewer:
            for count in range(1, 4):
                mark = f"kernel void mark(global ulong* out) {{ *out = {time.time_ns()}ul; }}\n"
                kernel.write_text(source + mark)
                viewer.await_message("Reloaded", count)
            return [float(line.split()[-2]) for line in viewer.log().splitlines() if "Reloaded" in line]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, help="the folder of the benchmark's scene files")
    parser.add_argument("--device", default="auto")
    parser.add_argument(
        "--slow", action="store_true", help="for a CPU: a window of 1280 x 720, and its input's delay"
    )
    parser.add_argument("--only", nargs="+", default=[*SCENES, "reload"], choices=[*SCENES, "reload"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/raykiln")
    parser.add_argument("--kernel", type=Path, default=ROOT / "kernels/examples/ao.cl")
    options = parser.parse_args()

    print_row(
        "Scene",
        "Interop",
        "Orbit frames",
        "Frames/s, median",
        "5th percentile",
        "Fewest rows",
        "Denoised",
        "Edits",
        "Frames an edit",
        "Input ms, median",
        "95th percentile",
        "Most",
    )
    for scene in (scene for scene in SCENES if scene in options.only):
        stats = work_in(options, scene, (1280, 720) if options.slow else (1920, 1080))
        seen = stats["viewer"]
        rates = [
            f"{1 / seen[key]:.0f}" if key in seen else "-"
            for key in ("drag_seconds_median", "drag_seconds_p95")
        ]
        keys = ["drag_rows_least", "drag_always_denoised", "material_edits", "material_edit_frames_most"]
        counts = [f"{seen[key]:.0f}" if key in seen else "-" for key in keys]
        delays = [f"{1e3 * seen[f'input_seconds_{key}']:.0f}" for key in ("median", "p95", "most")]
        print_row(scene, stats["interop"], f"{seen['drag_frames']:.0f}", *rates, *counts, *delays)
    if "reload" in options.only:
        print("Seconds from saving a kernel to its picture:", *time_reloads(options))


if __name__ == "__main__":
    main()
