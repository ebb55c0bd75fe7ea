"""Draws the ratios in the first table of docs/performance.md against their goals."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
ROW = re.compile(r"^\| ([^|]+) \| ([\d.]+)x \| \**([\d.]+)x", re.MULTILINE)
LEFT, GOAL, WIDTH, STEP = 450, 110, 840, 26


def draw_row(index: int, name: str, goal: str, measured: str) -> str:
    top, share = STEP * (index + 1), float(measured) / float(goal)
    color, end = "#2a7f62" if share >= 1 else "#c8552d", LEFT + GOAL * max(share, 1)
    return (
        f'<text x="{LEFT - 10}" y="{top + 14}" text-anchor="end">{name.replace("`", "")}</text>'
        f'<rect x="{LEFT}" y="{top}" width="{GOAL * share:.0f}" height="18" fill="{color}"/>'
        f'<text x="{end + 8:.0f}" y="{top + 14}">{measured}x of {goal}x</text>'
    )


def main() -> None:
    rows = ROW.findall((DOCS / "performance.md").read_text("utf-8"))
    height = STEP * (len(rows) + 1) + 6
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        *(draw_row(index, *row) for index, row in enumerate(rows)),
        f'<path d="M{LEFT + GOAL} 20V{height - 8}" stroke="black"/>',
        f'<text x="{LEFT + GOAL}" y="15" text-anchor="middle">Goal</text></svg>',
    ]
    (DOCS / "images/performance.svg").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
