"""Prints how long `raykiln info` takes for one mesh in several formats: the least of --repeats runs."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from raykiln_runner import BUILD
from scaling import hills, triangles_3mf, triangles_dae, triangles_fbx, write


def time_info(program: Path, file: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    start = time.perf_counter()
    process = subprocess.Popen([program, "info", file], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"reading {file.name} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--program", type=Path, default=BUILD / "raykiln")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        points, faces = hills(options.triangles)
        lines = [f"v {x} {y} {z}" for x, y, z in points] + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]
        files = [write(Path(folder, "hills.obj"), lines)]
        files += [
            make(Path(folder), options.triangles) for make in (triangles_3mf, triangles_fbx, triangles_dae)
        ]
        print("| File | Seconds | CPU seconds |\n|---|---|---|")
        for file in files:
            clock, cpu = zip(*(time_info(options.program, file) for _ in range(options.repeats)), strict=True)
            print(f"| {file.name} | {min(clock):.2f} | {min(cpu):.2f} |")


if __name__ == "__main__":
    main()
