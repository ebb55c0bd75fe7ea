"""Renders with an installed wheel, and checks that it loads no library that it does not hold."""

import subprocess
import sys
from pathlib import Path

import raykiln

# What manylinux promises, and the OpenCL loader.
SYSTEM_LIBRARIES = (
    "linux-vdso",
    "ld-linux",
    "libc.",
    "libm.",
    "libdl.",
    "libpthread.",
    "libstdc++",
    "libgcc_s",
    "libz.",
    "libexpat.",
    "libOpenCL.",
)


def main() -> None:
    package = Path(raykiln.__file__).parent
    for module in package.glob("*.so"):
        for line in subprocess.check_output(["ldd", module], text=True).splitlines():
            if "raykiln.libs" not in line and not Path(line.split()[0]).name.startswith(SYSTEM_LIBRARIES):
                sys.exit(f"the wheel needs {line.strip()}")
    scene = raykiln.Scene()
    scene.add_mesh("wall", [[-9, -9, 0], [9, -9, 0], [0, 9, 0]], [[0, 1, 2]])
    layers = raykiln.Session(scene).render(8, 1, "depth", camera=raykiln.Camera([0, 0, 2]), denoise=True)
    if abs(layers["depth"] - 2).max() > 1e-4 or not layers["color"].min() > 0:
        sys.exit("the wheel renders a wrong picture")


if __name__ == "__main__":
    main()
