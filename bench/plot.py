"""Draws the efficiency over Cycles, from the files that `efficiency.py --figures` writes."""

import argparse
import json
import math
import re
from html import escape
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, LEFT, RIGHT, ROW = 720, 110, 70, 22
BAR, GRID = "#2a7f62", "#d5d9dc"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def draw(runs: list[dict[str, Any]]) -> str:
    """The scale is logarithmic, and each bar starts at 1, where the two renderers are level."""
    logs = [math.log10(row["efficiency"]) for run in runs for row in run["scenes"].values()]
    lowest, highest = math.floor(min(0, *logs)), math.ceil(max(1, *logs))

    def place(ratio: float) -> float:
        return LEFT + (math.log10(ratio) - lowest) / (highest - lowest) * (WIDTH - LEFT - RIGHT)

    ticks = [10.0**power for power in range(lowest, highest + 1)]
    shapes, y = [], 0
    for run in runs:
        y += ROW + 6
        # PoCL puts its driver and instruction set before a CPU's name.
        device = re.sub(r"^(pthread|cpu)-[^-]+-", "", run["device"])
        title = f"Efficiency over {run['peer']}: {device}"
        shapes.append(text(10, y - 6, title, ' font-weight="bold"'))
        for tick in ticks:
            shapes.append(f'<path d="M{place(tick):.0f} {y}v{ROW * len(run["scenes"])}" stroke="{GRID}"/>')
        for scene, row in run["scenes"].items():
            ratio = row["efficiency"]
            start, end = sorted([place(1), place(ratio)])
            shapes += [
                text(LEFT - 8, y + 15, scene, ' text-anchor="end"'),
                f'<rect x="{start:.0f}" y="{y + 3}" width="{end - start:.0f}" height="16" fill="{BAR}"/>',
                text(end + 6, y + 15, f"{ratio:,.{1 if ratio < 100 else 0}f}\N{MULTIPLICATION SIGN}"),
            ]
            y += ROW
    shapes += [text(place(tick), y + 16, f"{tick:,g}", ' text-anchor="middle"') for tick in ticks]
    size = f'width="{WIDTH}" height="{y + 26}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    manual = [DOCS / "figures/cycles-gpu.json", DOCS / "figures/cycles-cpu.json"]
    parser.add_argument("figures", type=Path, nargs="*", default=manual, help="by default, the manual's")
    parser.add_argument("--output", type=Path, default=DOCS / "images/efficiency.svg")
    options = parser.parse_args()
    options.output.write_text(draw([json.loads(file.read_bytes()) for file in options.figures]), "utf-8")


if __name__ == "__main__":
    main()
