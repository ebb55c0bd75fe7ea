"""Measures the figures of docs/long-renders.md."""

import argparse
import json
import random
import resource
import struct
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from exr_reader import Pixels, read_colors
from raykiln_runner import BUILD, RenderError, Table


@dataclass
class Bench:
    options: argparse.Namespace
    scene: Path
    folder: Path

    def command(self, *words: object) -> list[str]:
        """Later options replace the defaults."""
        start = [self.options.program, "render", self.scene, "--device", self.options.device]
        return [
            str(word) for word in (*start, "--size", self.options.size, "--spp", self.options.spp, *words)
        ]

    def run(self, command: list[str]) -> None:
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RenderError(result.stderr.strip())

    def render(self, output: str, *words: object) -> Table:
        self.run(self.command("-o", output, "--stats", "stats.json", *words))
        stats: Table = json.loads((self.folder / "stats.json").read_text("utf-8"))
        return stats

    def colors(self, name: str) -> Pixels:
        return read_colors(self.folder / name)

    def difference(self, name: str, other: str) -> float:
        """The largest in any pixel, relative to its value."""
        truth = self.colors(other)
        return float(np.max(np.abs(self.colors(name) - truth) / (np.abs(truth) + 1e-3)))

    def errors(self, name: str) -> str:
        picture, truth = self.colors(name), self.colors("reference.exr")
        relative = np.mean((picture - truth) ** 2 / (truth**2 + 0.01))
        shown = np.sqrt(
            np.mean((np.clip(picture, 0, 1) ** (1 / 2.2) - np.clip(truth, 0, 1) ** (1 / 2.2)) ** 2)
        )
        return f"relative MSE {relative:.5f}, displayed RMSE {shown:.4f}"

    def render_reference(self) -> None:
        self.render("reference.exr", "--spp", self.options.reference_spp, "--seed", 1, "--skip-existing")


def parts(bench: Bench) -> str:
    bench.render("single.exr")
    names = [f"part-{index}.exr" for index in range(1, 4)]
    for index, name in enumerate(names, 1):
        bench.render(name, "--part", f"{index}/{len(names)}")
    bench.run([str(bench.options.program), "merge", *names, "-o", "merged.exr"])
    (bench.folder / "raised.ckpt").unlink(missing_ok=True)
    for spp in (bench.options.spp // 3, bench.options.spp):
        bench.render("raised.exr", "--checkpoint", "raised.ckpt", "--spp", spp)
    return (
        f"largest relative difference: merged {bench.difference('merged.exr', 'single.exr'):.1e}, "
        f"resumed {bench.difference('raised.exr', 'single.exr'):.1e}"
    )


def saved_work(checkpoint: Path) -> tuple[float, int]:
    """The seconds of rendering that it holds, and the most samples of a pixel."""
    if not checkpoint.exists():
        return 0, 0
    data = checkpoint.read_bytes()
    return struct.unpack_from("<d", data, 56)[0], int(np.frombuffer(data[64:-8], "<f4")[5::8].max())


def kills(bench: Bench) -> str:
    interval, checkpoint = bench.options.interval, bench.folder / "killed.ckpt"
    checkpoint.unlink(missing_ok=True)
    words = ("--checkpoint", checkpoint.name, "--checkpoint-interval", interval)
    chance, ages = random.Random(1), []
    for _ in range(bench.options.kills):
        command = bench.command("-o", "killed.exr", "--spp", 1 << 24, *words)
        before, _ = saved_work(checkpoint)
        with subprocess.Popen(command, cwd=bench.folder, stderr=subprocess.DEVNULL) as process:
            # Half of the kills fall during start-up or the first interval, and half after a checkpoint.
            if waits := chance.random() < 0.5:
                while saved_work(checkpoint)[0] == before and process.poll() is None:
                    time.sleep(0.02)
            time.sleep(chance.uniform(0, 2 * interval))
            if process.poll() is not None:
                raise RenderError("a run did not go on from its checkpoint")
            killed_at = time.time()
            process.kill()
        if saved_work(checkpoint)[0] < before:
            raise RenderError("a checkpoint went backwards")
        if waits:
            ages.append(killed_at - checkpoint.stat().st_mtime)
    spp = saved_work(checkpoint)[1] + 1
    bench.render("killed.exr", "--spp", spp, *words)
    bench.render("unbroken.exr", "--spp", spp)
    return (
        f"{bench.options.kills} kills, interval {interval} s: lost at most {max(ages):.2f} s; "
        f"at {spp} spp, largest difference {bench.difference('killed.exr', 'unbroken.exr'):.1e}; "
        f"{len(list(bench.folder.glob('.raykiln-*')))} drafts left"
    )


def noise(bench: Bench) -> str:
    bench.render_reference()
    stats = bench.render(
        "adaptive.exr", "--noise", bench.options.noise, "--spp", bench.options.reference_spp // 4
    )
    mean_spp = round(sum(device["paths"] for device in stats["devices"]) / np.prod(stats["size"]))
    bench.render("even.exr", "--spp", mean_spp)
    light = bench.colors("adaptive.exr").mean() / bench.colors("reference.exr").mean()
    return (
        f"--noise {bench.options.noise}: {mean_spp} spp on average, {light:.4f} of the light, "
        f"{bench.errors('adaptive.exr')}; spread evenly: {bench.errors('even.exr')}"
    )


def turntable(bench: Bench) -> str:
    stats = bench.render("turn-###.png", "--turntable", "--frames", "1-100")
    return (
        f"100 frames in {stats['seconds']['total']:.1f} s; busy for {stats['busy_share']:.1%} after the first"
    )


def large(bench: Bench) -> str:
    stats = bench.render("large.png", "--size", "16384x16384")
    host_bytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    return (
        f"16384x16384 in {stats['seconds']['total']:.1f} s, {stats['seconds']['render']:.1f} s tracing; "
        f"{stats['device_bytes'] / 1e9:.2f} GB on the device, {host_bytes / 1e9:.1f} GB on the host"
    )


def devices(bench: Bench) -> str:
    alone, together = bench.render("alone.exr"), bench.render("together.exr", "--device", "all")
    paths = sum(device["paths"] for device in together["devices"])
    shares = ", ".join(f"{device['id']} {device['paths'] / paths:.2%}" for device in together["devices"])
    return (
        f"{alone['seconds']['total']:.2f} s alone, {together['seconds']['total']:.2f} s with all ({shares}); "
        f"means differ by {bench.colors('together.exr').mean() / bench.colors('alone.exr').mean() - 1:.1e}"
    )


FIGURES: dict[str, Callable[[Bench], str]] = {
    figure.__name__: figure for figure in (parts, kills, noise, turntable, large, devices)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("figure", choices=FIGURES)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument(
        "--program", type=lambda text: Path(text).resolve(), default=BUILD / "raykiln", help="raykiln"
    )
    parser.add_argument("--output", type=Path, default=BUILD / "jobs", help="the folder for pictures")
    parser.add_argument("--device", default="auto", help="raykiln's device")
    parser.add_argument("--size", default="960x540", help="of the pictures")
    parser.add_argument("--spp", type=int, default=256, help="samples a pixel")
    parser.add_argument("--reference-spp", type=int, default=4096, help="for noise; references are kept")
    parser.add_argument("--noise", type=float, default=0.1, help="the level")
    parser.add_argument("--kills", type=int, default=50, help="how many")
    parser.add_argument("--interval", type=float, default=1, help="seconds between checkpoints")
    options = parser.parse_args()
    for scene in options.scenes:
        folder = options.output / f"{scene.stem}-{options.size}"
        folder.mkdir(parents=True, exist_ok=True)
        print(f"{scene.stem}: {FIGURES[options.figure](Bench(options, scene.resolve(), folder))}", flush=True)


if __name__ == "__main__":
    main()
