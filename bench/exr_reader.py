"""Reads the EXR files that raykiln writes, with numpy alone, since GPU servers seldom have more."""

import struct
import zlib
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.float64]

BLOCK_ROWS = 16


def read_header(data: bytes) -> tuple[dict[str, bytes], int]:
    attributes, place = {}, 8
    while data[place]:
        name_end = data.index(0, place)
        type_end = data.index(0, name_end + 1)
        (size,) = struct.unpack_from("<i", data, type_end + 1)
        attributes[data[place:name_end].decode()] = data[type_end + 5 : type_end + 5 + size]
        place = type_end + 5 + size
    return attributes, place + 1


def inflate(block: bytes) -> bytes:
    """ZIP blocks hold differences, with the even bytes ahead of the odd ones."""
    differences = np.frombuffer(zlib.decompress(block), np.uint8) + np.uint8(128)
    return bytes((np.cumsum(differences, dtype=np.uint8) + np.uint8(128)).reshape(2, -1).T.tobytes())


def read_colors(file: Path) -> Pixels:
    """Rows, columns and RGB."""
    data = file.read_bytes()
    attributes, table = read_header(data)
    names, rest = [], attributes["channels"]
    while rest[0]:
        name, _, rest = rest.partition(b"\0")
        names.append(name)
        rest = rest[16:]
    width, height = (last + 1 for last in struct.unpack("<4i", attributes["dataWindow"])[2:])
    blocks = []
    for offset in struct.unpack_from(f"<{-(-height // BLOCK_ROWS)}Q", data, table):
        row, size = struct.unpack_from("<ii", data, offset)
        block = data[offset + 8 : offset + 8 + size]
        is_raw = size == min(BLOCK_ROWS, height - row) * len(names) * width * 4
        blocks.append(block if is_raw else inflate(block))
    planes = np.frombuffer(b"".join(blocks), "<f4").reshape(height, len(names), width)
    return np.stack([planes[:, names.index(name)] for name in (b"R", b"G", b"B")], axis=-1).astype(np.float64)
