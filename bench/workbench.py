"""Measures the example kernels and reloading, as docs/kernel-tools.md describes.

The figures of the window need an X display of at least 1920 x 1080, so run it under xvfb-run.
"""

import argparse
import json
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from exr_reader import read_colors

from viewer import ROOT, open_viewer, time_reloads

EXAMPLES = ROOT / "kernels/examples"
# The camera turns by a tenth of a degree a frame, and this frame is measured.
TURN_FRAMES, MEASURED_FRAME = 3600, 24


def render_words(options: argparse.Namespace, *words: object) -> list[str]:
    return [str(word) for word in (options.program, "render", *words, "--quiet", "--device", options.device)]


def relative_mse(options: argparse.Namespace, picture: Path, reference: Path) -> float:
    command = [options.program, "compare", picture, reference, "--json"]
    return float(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["relative_mse"])


def light_tracer(options: argparse.Namespace) -> None:
    pictures = []
    for name, kernel in (("light-tracer", EXAMPLES / "light-tracer.cl"), ("path", "path")):
        file = options.output / f"{name}.exr"
        scene = [ROOT / "scenes/cornell-box.toml", "--size", "256x256", "--kernel", kernel]
        subprocess.run(render_words(options, *scene, "--spp", options.spp, "-o", file), check=True)
        pictures.append(read_colors(file))
    mine, built_in = (picture.reshape(8, 32, 8, 32, 3).mean((1, 3, 4)) for picture in pictures)
    worst = abs(mine / built_in - 1).max()
    print(
        f"Light tracer over the path tracer: {mine.mean() / built_in.mean():.4f}; "
        f"worst of 64 squares: {worst:.2%}"
    )


def orbited(options: argparse.Namespace, name: str, *words: object) -> Path:
    """Stops the turn once the measured frame is there."""
    with tempfile.TemporaryDirectory() as folder:
        turn = ["--size", options.size, "--bounces", 1, "--turntable", "--frames", f"1-{TURN_FRAMES}"]
        wanted = Path(folder) / f"{MEASURED_FRAME:04}.exr"
        with subprocess.Popen(
            render_words(options, options.lamps, *turn, *words, "-o", f"{folder}/####.exr")
        ) as process:
            while not wanted.exists() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        return Path(shutil.move(wanted, options.output / f"{name}.exr"))


def restir_error(options: argparse.Namespace) -> None:
    reference = orbited(
        options, "lamps", "--part", f"{MEASURED_FRAME}/{TURN_FRAMES}", "--spp", options.spp, "--seed", 1
    )
    kernel = ["--kernel", EXAMPLES / "restir.cl", "--spp", 1]
    plain = ["--set", "kernel.args.candidates=1", "--set", "kernel.args.taps=0"]
    pictures = [orbited(options, "restir", *kernel), orbited(options, "one-sample", *kernel, *plain)]
    mine, single = (relative_mse(options, picture, reference) for picture in pictures)
    light = read_colors(pictures[0]).mean() / read_colors(reference).mean()
    print(
        f"ReSTIR's error: {mine:.4g}; one light sample's: {single:.4g}; "
        f"ratio: {mine / single:.3f}; brightness: {light:.4f}"
    )


def restir_rate(options: argparse.Namespace) -> None:
    words = [str(options.lamps.resolve()), str(EXAMPLES / "restir.cl"), "--size", "1920x1080"]
    with open_viewer(options, (1920, 1080), words) as viewer:
        viewer.send("key Tab sleep 0.4")
        viewer.swing(600, 650, reach=24, step=1, pause=0.004, swings=8)
        stats = viewer.close()
    seen, launch = stats["viewer"], stats["passes"][0]
    print(
        f"ReSTIR while orbiting at {seen['drag_rows_least']:.0f} rows, {stats['interop']}: "
        f"{1 / seen['drag_seconds_median']:.0f} frames a second "
        f"(5th percentile {1 / seen['drag_seconds_p95']:.0f}); "
        f"a launch takes {1e3 * launch['seconds'] / launch['launches']:.1f} ms"
    )


def reloads(options: argparse.Namespace) -> None:
    for name in ("ao.cl", "restir.cl"):
        options.kernel = EXAMPLES / name
        print(f"Seconds from saving {name} to its picture:", *time_reloads(options))
    shader = Path(shutil.copy(EXAMPLES / "shaders/marble.cl", options.output)).resolve()
    source = shader.read_text()
    for scene, material in (("cornell-box", "white"), ("product", "walnut")):
        words = [str(ROOT / f"scenes/{scene}.toml"), "--set", f"material.{material}.shader={shader}"]
        with open_viewer(options, (1280, 720), words) as viewer:
            for count in range(1, 4):
                time.sleep(options.pause)
                # No cache has seen this number.
                shader.write_text(source.replace("1.3f", f"1.{time.time_ns() % 10**6:06}f"))
                viewer.await_message("Reloaded marble.cl in", count)
            seconds = [line.split()[-2] for line in viewer.log().splitlines() if "marble.cl in" in line]
        print(f"Seconds from saving a shader of {scene} to its picture:", *seconds)


def main() -> None:
    figures = {figure.__name__: figure for figure in (light_tracer, restir_error, restir_rate, reloads)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds scenes/sponza.toml and hard/lamps.toml"
    )
    parser.add_argument("--device", default="auto")
    parser.add_argument("--only", nargs="+", default=list(figures), choices=figures)
    parser.add_argument("--size", default="1920x1080", help="at which ReSTIR's error is measured")
    parser.add_argument("--spp", type=int, default=1024, help="of the references")
    parser.add_argument("--pause", type=float, default=4, help="seconds between a shader's edits")
    parser.add_argument("--program", type=Path, default=ROOT / "build/raykiln")
    parser.add_argument("--output", type=Path, default=ROOT / "build/workbench")
    options = parser.parse_args()
    options.scenes, options.lamps = options.data / "scenes", options.data / "hard/lamps.toml"
    options.output.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        figures[name](options)


if __name__ == "__main__":
    main()
