"""Textures from formulas."""

import math
import struct
import zlib
from collections.abc import Callable, Sequence

from shapes import Vec3, vec3


def blend(a: Vec3, b: Vec3, share: float) -> Vec3:
    return vec3([p + (q - p) * share for p, q in zip(a, b, strict=True)])


def ramp(low: float, high: float, value: float) -> float:
    """Rises smoothly from 0 at `low` to 1 at `high`."""
    t = min(max((value - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def noise(u: float, v: float, columns: int, rows: float, seed: int = 0) -> float:
    """Smooth noise from 0 to 1, with this many cells in the unit square. It repeats along U."""
    x, y = u * columns, v * rows
    i, j = math.floor(x), math.floor(y)

    def corner(column: int, row: int) -> float:
        bits = (column % columns * 374761393 + row * 668265263 + seed * 2246822519) % 2**32
        bits = (bits ^ bits >> 13) * 1274126177 % 2**32
        return (bits ^ bits >> 16) / 2**32

    s, t = ramp(0, 1, x - i), ramp(0, 1, y - j)
    low, high = (corner(i, row) * (1 - s) + corner(i + 1, row) * s for row in (j, j + 1))
    return low * (1 - t) + high * t


def png(
    width: int, height: int, color: Callable[[float, float], Sequence[float]], srgb: bool = True
) -> bytes:
    """A fourth channel is alpha, which `srgb` would encode too."""
    channels = len(color(0.5, 0.5))

    def encode(value: float) -> int:
        if srgb:
            value = 12.92 * value if value < 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055
        return min(max(round(255 * value), 0), 255)

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    rows = bytearray()
    for y in range(height):
        row = [encode(value) for x in range(width) for value in color((x + 0.5) / width, (y + 0.5) / height)]
        # Filter 1 stores each byte's difference from the pixel on its left.
        rows += bytes(
            [1, *((value - left) % 256 for value, left in zip(row, [0] * channels + row, strict=False))]
        )
    header = struct.pack(">IIBBBBB", width, height, 8, 2 if channels == 3 else 6, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b"")
    )
