"""Writes the models in assets/: python3 assets/source/make.py"""

import math
from pathlib import Path

import pottery
import workshop
from cloud import cloud
from glb import Glb
from mug import fluting, mug
from perfume import logo, perfume
from shapes import Vec3, lathe, sphere, spline

ASSETS = Path(__file__).resolve().parent.parent

CORNELL_MATERIALS = """\
newmtl white
Kd 0.73 0.73 0.73

newmtl red
Kd 0.63 0.06 0.05

newmtl green
Kd 0.13 0.45 0.10

newmtl lamp
Kd 0 0 0
Ke 20 17 12.5
"""


def cornell_box() -> str:
    """A room from (-1, 0, -1) to (1, 2, 1), after the one built at Cornell University."""
    lines = ["mtllib cornell-box.mtl"]

    def add(name: str, material: str, corners: list[Vec3], faces: list[tuple[int, ...]]) -> None:
        lines.extend(["", f"o {name}", f"usemtl {material}"])
        lines.extend("v " + " ".join(f"{value:.4g}" for value in corner) for corner in corners)
        lines.extend("f " + " ".join(str(index - len(corners)) for index in face) for face in faces)

    def add_quad(name: str, material: str, *corners: Vec3) -> None:
        add(name, material, list(corners), [(0, 1, 2, 3)])

    def add_block(name: str, x: float, z: float, height: float, turn: float) -> None:
        angles = [math.radians(turn + 45 + 90 * i) for i in range(4)]
        corners = [(x + 0.42 * math.sin(a), y, z + 0.42 * math.cos(a)) for y in (0, height) for a in angles]
        sides = [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)]
        add(name, "white", corners, [(4, 5, 6, 7), *sides])

    add_quad("floor", "white", (-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1))
    # The lamp is set into the ceiling, since OBJ's Ke also glows from the back.
    rim: list[Vec3] = [(-1, 2, -1), (1, 2, -1), (1, 2, 1), (-1, 2, 1)]
    lamp: list[Vec3] = [(0.3 * x, y, 0.25 * z) for x, y, z in rim]
    add("ceiling", "white", rim + lamp, [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)])
    add_quad("lamp", "lamp", *lamp)
    add_quad("back", "white", (-1, 0, -1), (1, 0, -1), (1, 2, -1), (-1, 2, -1))
    add_quad("left", "red", (-1, 0, 1), (-1, 0, -1), (-1, 2, -1), (-1, 2, 1))
    add_quad("right", "green", (1, 0, -1), (1, 0, 1), (1, 2, 1), (1, 2, -1))
    add_block("tall", -0.35, -0.3, 1.2, 18)
    add_block("short", 0.36, 0.36, 0.6, -17)
    return "\n".join(lines) + "\n"


def material_ball() -> bytes:
    glb = Glb()
    glb.place("ball", glb.mesh(sphere(0.5, 64), glb.material("ball", (0.6, 0.6, 0.6), 0.5)), (0, 0.1005, 0))
    edge = [
        (0.33, 0),
        (0.35, 0),
        (0.36, 0),
        (0.36, 0.01),
        (0.36, 0.03),
        (0.36, 0.07),
        (0.36, 0.09),
        (0.36, 0.1),
    ]
    stand = lathe(spline([(0, 0), *edge, (0.35, 0.1), (0.33, 0.1), (0, 0.1)]), 56, 33)
    glb.place("stand", glb.mesh(stand, glb.material("stand", (0.04, 0.04, 0.045), 0.45)), (0, 0, 0))
    return glb.to_bytes()


def band() -> str:
    """An open ring of radius 1, whose inside casts a caustic."""
    sides = 48
    lines = ["o band"]
    for i in range(sides):
        x, z = math.cos(math.tau * i / sides), math.sin(math.tau * i / sides)
        lines += [f"v {x:z.4f} 0 {z:z.4f}", f"v {x:z.4f} 0.3 {z:z.4f}", f"vn {x:z.4f} 0 {z:z.4f}"]
    for i in range(sides):
        j = (i + 1) % sides
        corners = [(2 * i + 1, i + 1), (2 * i + 2, i + 1), (2 * j + 2, j + 1), (2 * j + 1, j + 1)]
        lines.append("f " + " ".join(f"{vertex}//{normal}" for vertex, normal in corners))
    return "\n".join(lines) + "\n"


def kiln() -> bytes:
    glb = Glb()
    for pot in pottery.POTS:
        pottery.add_pot(glb, pot)
    workshop.add_bench(glb)
    workshop.add_kiln(glb)
    workshop.add_windows(glb)
    return glb.to_bytes()


def main() -> None:
    (ASSETS / "cornell-box.obj").write_text(cornell_box())
    (ASSETS / "cornell-box.mtl").write_text(CORNELL_MATERIALS)
    (ASSETS / "ball.glb").write_bytes(material_ball())
    (ASSETS / "band.obj").write_text(band())
    (ASSETS / "kiln.glb").write_bytes(kiln())
    (ASSETS / "cloud.raw").write_bytes(cloud())
    (ASSETS / "mug.obj").write_text(mug())
    (ASSETS / "fluting.png").write_bytes(fluting())
    (ASSETS / "perfume.obj").write_text(perfume())
    (ASSETS / "logo.png").write_bytes(logo())


if __name__ == "__main__":
    main()
