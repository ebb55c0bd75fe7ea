"""Renders the viewer's thumbnails, best on a GPU. Its arguments are the program, and perhaps a folder."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent.parent
STUDIOS = ["classic", "tent", "strips", "overhead", "rim", "window"]


def ball(size: str, *keys: str) -> list[str]:
    common = [
        "model.ball.object.ball.material=shown",
        "camera.position=1.7,1.75,3.1",
        "camera.target=0,0.56,0",
        "camera.fov=19",
        "render.bounces=12",
    ]
    return [
        str(ROOT / "assets/ball.glb"),
        "--size",
        size,
        *(word for key in [*common, *keys] for word in ("--set", key)),
    ]


def jobs(chequers: Path) -> dict[str, list[str]]:
    presets = re.findall(
        r'^ +\{"([a-z-]+)",\s+"[A-Z]', (ROOT / "src/scene/presets.cpp").read_text(), re.MULTILINE
    )
    # Glass and polished metal need a pattern to bend and to mirror.
    floor = [
        "material.ground.base_color=0.3",
        "ground.visible=true",
        f"material.ground.base_color_map.file={chequers}",
        "material.ground.base_color_map.size=1",
    ]
    return {
        **{f"presets/{name}": ball("192x160", f"material.shown.preset={name}", *floor) for name in presets},
        **{
            f"studios/{name}": ball(
                "192x128",
                "material.shown.preset=pearl-paint",
                "material.shown.base_color=0.6",
                "ground.color=0.3",
                f"environment.studio={name}",
            )
            for name in STUDIOS
        },
        **{f"scenes/{file.stem}": [str(file), "--size", "400x250"] for file in ROOT.glob("scenes/*.toml")},
        **{
            f"examples/{file.stem}": [str(file), "--size", "240x150"]
            for file in ROOT.glob("kernels/examples/*.toml")
        },
    }


def main() -> None:
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "assets/thumbnails"

    def render(name: str, words: list[str]) -> None:
        file = folder / f"{name}.jpg"
        file.parent.mkdir(parents=True, exist_ok=True)
        quality = ["--spp", "256"] if name.startswith("examples/") else ["--spp", "2048", "--denoise"]
        subprocess.run([sys.argv[1], "render", *words, *quality, "-q", "-o", str(file)], check=True)

    with TemporaryDirectory() as scratch, ThreadPoolExecutor(4) as pool:
        chequers = Path(scratch) / "chequers.pgm"
        squares = (175 if (x < 64) == (y < 64) else 255 for y in range(128) for x in range(128))
        chequers.write_bytes(b"P5 128 128 255\n" + bytes(squares))
        wanted = jobs(chequers)
        list(pool.map(render, wanted, wanted.values()))


if __name__ == "__main__":
    main()
