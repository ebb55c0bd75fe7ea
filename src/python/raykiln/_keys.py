"""Spells Python's values as those of a scene file's keys."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _arrays, _native

Keys = list[tuple[str, _native.Value]]

# A transform's axes count as perpendicular within this cosine.
MAX_SKEW = 1e-5


def _toml(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(float(value) if isinstance(value, float) else int(value))
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        return (
            "{"
            + ", ".join(f"{_toml(key, str(name))} = {_toml(key, item)}" for name, item in value.items())
            + "}"
        )
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(_toml(key, item) for item in value) + "]"
    if _is_array(value) and (array := _arrays.to_host(value)).dtype.kind in "biuf":
        return _toml(key, array.tolist())
    raise TypeError(
        f"{key} cannot be {value!r}: expected a number, a flag, text, a path, a list, a dict or an array"
    )


def _is_array(value: Any) -> bool:
    return (
        hasattr(value, "__array__") or hasattr(value, "__dlpack__") or hasattr(value, "__array_interface__")
    )


def _file_value(key: str, array: Any) -> _native.Value:
    values = _arrays.to_host(array)
    kind, size = values.dtype.kind, values.dtype.itemsize
    if kind == "b":
        values = np.ascontiguousarray(values, np.uint8 if key.endswith("buffer") else np.float32)
    elif kind == "V":
        values = np.ascontiguousarray(values).reshape(-1).view(np.uint8)
    else:
        values = _arrays.converted(
            key, values, f"{kind}{size}" if kind in "iu" or (kind, size) == ("f", 8) else "f4"
        )
    return _native.Value.of_array(_native.Memory(values))


def _placement(key: str, transform: Any) -> dict[str, Any]:
    """The position, rotation and scale that give this matrix."""
    matrix = _arrays.shaped(key, transform, np.float64, 4, 4)
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    if not (np.isfinite(matrix).all() and scale.all() and np.array_equal(matrix[3], [0, 0, 0, 1])):
        raise ValueError(f"{key} must be finite, flatten nothing, and end in the row 0, 0, 0, 1")
    scale[0] *= np.sign(np.linalg.det(matrix[:3, :3])) or 1
    turn = matrix[:3, :3] / scale
    if np.abs(turn.T @ turn - np.eye(3)).max() > MAX_SKEW:
        raise ValueError(f"{key} shears the model, which only add_instances can do")
    # The last angle comes from what the first leaves, so that a quarter turn about Y loses nothing.
    x = np.arctan2(turn[2, 1], turn[2, 2])
    y = np.arctan2(-turn[2, 0], np.hypot(turn[2, 1], turn[2, 2]))
    second_axis = turn[:, 1] * np.cos(x) - turn[:, 2] * np.sin(x)
    z = np.arctan2(-second_axis[0], second_axis[1])
    return {"position": matrix[:3, 3], "rotation": np.degrees([x, y, z]), "scale": scale}


def _flatten(key: str, value: Any) -> Iterator[tuple[str, _native.Value]]:
    if not isinstance(key, str):
        raise TypeError(f"a key is text, such as 'camera.fov', and not {key!r}")
    parts = key.replace('"', "").split(".")
    if isinstance(value, Mapping) and value:
        for name, item in value.items():
            yield from _flatten(f'{key}."{name}"' if "." in str(name) else f"{key}.{name}", item)
    elif parts[-1] == "transform" and (len(parts) == 1 or parts[0] == "model"):
        for name, item in _placement(key, value).items():
            yield from _flatten(key.removesuffix("transform") + name, item)
    elif isinstance(value, str):
        yield key, _native.Value.of_text(value)
    elif isinstance(value, os.PathLike):
        yield key, _native.Value.of_path(value)
    elif not _is_array(value) or parts[-1] == "vertex_offsets":
        yield key, _native.Value.of_text(_toml(key, value))
    else:
        array = _arrays.to_host(value)
        is_file = parts[-1] in ("buffer", "texture") or array.ndim > 1
        if parts[-2:-1] == ["args"] and (array.ndim > 1 or array.size > 4 or array.dtype.kind == "V"):
            key, is_file = f"{key}.buffer", True
        yield key, _file_value(key, array) if is_file else _native.Value.of_text(_toml(key, array))


def encode(keys: Mapping[str, Any]) -> Keys:
    return [pair for key, value in keys.items() for pair in _flatten(key, value)]
