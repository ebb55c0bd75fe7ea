"""Resizes the viewer, reloads its model and switches its device, again and again, and watches its memory.

It takes over the mouse of an X display of at least 1280 x 720, so run it under xvfb-run. It fails if the
last quarter of the run holds more memory, files or threads than the second.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from viewer import ROOT, Viewer, open_viewer, print_row

SIZE = (1280, 720)
DEVICE_BOX, FIRST_ROW, ROW_HEIGHT = (1170, 424), 450, 20
STALL_SECONDS = 40
# How much each figure may rise without counting as a leak.
SLACK = {"Host MiB": 20, "Device MiB": 8, "Open files": 1, "Threads": 1}


def device_memory() -> int:
    """All that is in use on the first NVIDIA card, or 0. A CPU device's memory is the host's."""
    if not shutil.which("nvidia-smi"):
        return 0
    query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return int(subprocess.check_output(query))


def holdings(pid: int) -> list[int]:
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    files = len(list((process / "fd").iterdir()))
    return [int(status["VmRSS"].split()[0]) // 1024, device_memory(), files, int(status["Threads"])]


def await_answer(viewer: Viewer, text: str, action: str) -> None:
    viewer.await_message(text, viewer.log().count(text) + 1, nudge=action)


def await_picture(viewer: Viewer) -> None:
    await_answer(viewer, "Focused", f"{viewer.point(400, 350)} keydown ctrl click 1 keyup ctrl")


def resize(viewer: Viewer, size: tuple[int, int]) -> None:
    viewer.send(f"windowsize --sync WINDOW {size[0]} {size[1]} sleep 0.03")


def reload(viewer: Viewer, model: Path) -> None:
    count = viewer.log().count("Reloaded")
    model.write_bytes(model.read_bytes())
    viewer.await_message("Reloaded", count + 1)


def switch_device(viewer: Viewer, row: int) -> None:
    """Row 0 of the list is "Automatic"."""
    x, y = DEVICE_BOX
    # The row is there only once the drivers have answered, so the clicks are repeated.
    clicks = f"{viewer.point(x, y)} click 1 {viewer.point(x, FIRST_ROW + ROW_HEIGHT * row)} click 1"
    await_answer(viewer, "Switched to", f"{clicks} sleep 0.3")
    await_picture(viewer)


def soak(viewer: Viewer, model: Path, options: argparse.Namespace) -> list[list[int]]:
    """Each round ends as it began, so that its figures compare with those of the others."""
    sizes = random.Random(1)
    rounds: list[list[int]] = []
    start = time.monotonic()
    # The list is filled when it first opens.
    viewer.send(f"{viewer.point(*DEVICE_BOX)} click 1 sleep 1 click 1")
    print_row("Round", "Seconds", *SLACK)
    for number in range(1, options.rounds + 1):
        for _ in range(options.resizes - 1):
            resize(viewer, (sizes.randrange(800, SIZE[0]), sizes.randrange(500, SIZE[1])))
        resize(viewer, SIZE)
        for _ in range(options.reloads):
            reload(viewer, model)
        switch_device(viewer, 2)
        switch_device(viewer, 1)
        rounds.append(holdings(viewer.process.pid))
        print_row(number, f"{time.monotonic() - start:.0f}", *rounds[-1])
    return rounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=25, help="each goes to the second device and back")
    parser.add_argument("--resizes", type=int, default=14, help="in a round")
    parser.add_argument("--reloads", type=int, default=4, help="in a round")
    parser.add_argument("--model", type=Path, default=ROOT / "assets/kiln.glb", help="a model in one file")
    parser.add_argument("--program", type=Path, default=ROOT / "build/raykiln")
    options = parser.parse_args(namespace=argparse.Namespace(device="auto"))
    if options.rounds < 4:
        parser.error("it takes 4 rounds or more to see a trend")

    with tempfile.TemporaryDirectory() as folder:
        model = Path(shutil.copy(options.model, folder))
        start = time.monotonic()
        with open_viewer(options, SIZE, [str(model)]) as viewer:
            print(f"The first picture took {time.monotonic() - start:.0f} s.", flush=True)
            viewer.patience = STALL_SECONDS
            rounds = soak(viewer, model, options)
            viewer.close()
            faults = [line for line in viewer.log().splitlines() if line.startswith("error")]
    quarter = len(rounds) // 4
    for (name, slack), figures in zip(SLACK.items(), zip(*rounds, strict=True), strict=True):
        early, late = statistics.median(figures[quarter : 2 * quarter]), statistics.median(figures[-quarter:])
        print(f"{name}: {early} in the second quarter, {late} in the last")
        if late > early + slack:
            faults.append(f"{name} grew")
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
