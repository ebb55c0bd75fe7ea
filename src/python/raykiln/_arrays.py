"""Takes arrays from NumPy, PyTorch, CuPy and JAX, and gives results back to them."""

import importlib
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _devices, _native

Library = Literal["numpy", "torch", "cupy", "jax", "dlpack"]

# DLPack's numbers for CUDA's own memory, and for its managed memory.
CUDA_MEMORY = (2, 13)
KIND_NAMES = {"f": "numbers", "i": "whole numbers", "u": "whole numbers"}


def library_of(array: object) -> Library:
    for kind in type(array).__mro__:
        package = kind.__module__.partition(".")[0]
        if package in ("jax", "jaxlib"):
            return "jax"
        if package == "torch":
            return "torch"
        if package == "cupy":
            return "cupy"
    return "numpy" if cuda_device_of(array) is None else "dlpack"


def _functions_of(library: Library) -> Any:
    return importlib.import_module("jax.numpy" if library == "jax" else library)


def cuda_device_of(array: Any) -> str | None:
    """Such as "cuda:0", or None for the host's memory."""
    kind, index = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (None, None)
    return f"cuda:{index}" if kind in CUDA_MEMORY else None


def packed(array: Any, dtype: DTypeLike | None = None) -> Any:
    """A device's array with no gaps, and of that type. Its own library copies it if need be."""
    library = library_of(array)
    if library == "torch":
        wanted = getattr(_functions_of(library), np.dtype(dtype).name) if dtype is not None else array.dtype
        return array.detach().to(wanted).contiguous()
    if library == "cupy":
        return _functions_of(library).asarray(array, dtype, order="C")
    return array.astype(dtype) if library == "jax" and dtype is not None else array


def borrow(array: Any, device: _native.Device) -> _native.Memory:
    """A packed array of that device. The device's stream waits for the work that its library has queued."""
    return _native.Memory(array.__dlpack__(stream=device.cuda_stream()))


def to_host(array: Any) -> NDArray[Any]:
    """It shares the memory of an array that is the host's already."""
    if (place := cuda_device_of(array)) is None:
        if library_of(array) == "torch":
            array = array.detach()
        return (
            np.from_dlpack(array)
            if hasattr(array, "__dlpack__") and not hasattr(array, "__array__")
            else np.asarray(array)
        )
    device = _devices.open_device(place)
    memory = borrow(packed(array), device)
    copy = np.empty(memory.shape, memory.type_code)
    device.buffer(memory).read(bytes_of(copy))
    return copy


def bytes_of(array: NDArray[Any]) -> _native.Memory:
    """Of a contiguous array of any type."""
    return _native.Memory(array.reshape(-1).view(np.uint8))


def converted(name: str, array: Any, dtype: DTypeLike) -> NDArray[Any]:
    """A contiguous array on the host. Floats never become integers, and no integer is cut short."""
    values, wanted = to_host(array), np.dtype(dtype)
    if values.size > 0 and values.dtype.kind not in ("iuf" if wanted.kind == "f" else "iu"):
        raise TypeError(f"{name} must hold {KIND_NAMES[wanted.kind]}, and not {values.dtype}")
    if wanted.kind != "f" and values.size > 0 and not np.can_cast(values.dtype, wanted):
        limits = np.iinfo(wanted.name)
        for extreme in (int(values.min()), int(values.max())):
            if not limits.min <= extreme <= limits.max:
                raise ValueError(f"{name} has {extreme}, but must be from {limits.min} to {limits.max}")
    with np.errstate(over="ignore"):
        return np.require(values, wanted, ["C_CONTIGUOUS", "ALIGNED"])


def shaped(name: str, array: Any, dtype: DTypeLike, *shape: int | str) -> NDArray[Any]:
    """As `converted`, with that shape. An axis that is given by a name may have any length."""
    values = converted(name, array, dtype)
    if values.ndim != len(shape) or any(
        isinstance(a, int) and a != b for a, b in zip(shape, values.shape, strict=True)
    ):
        raise ValueError(f"{name} must have the shape ({', '.join(map(str, shape))}), and not {values.shape}")
    return values


def broadcast(array: Any, shape: tuple[int, ...]) -> Any:
    """A packed copy, on the device if its library can make one there."""
    library = library_of(array)
    if library in ("numpy", "dlpack"):
        return np.ascontiguousarray(np.broadcast_to(to_host(array), shape))
    return packed(_functions_of(library).broadcast_to(array, shape))


class Vectors:
    """Rays' origins or directions, which stay where they are if that is the session's device."""

    def __init__(self, name: str, array: Any, device: str) -> None:
        self.is_on_device = cuda_device_of(array) == device
        if self.is_on_device:
            self._array = packed(array, np.float32)
            self._memory = borrow(self._array, _devices.open_device(device))
        else:
            self._array = converted(name, array, np.float32)
            self._memory = _native.Memory(self._array)
        self.shape = tuple(self._memory.shape)
        if self.shape[-1:] != (3,):
            raise ValueError(f"{name} must have the shape (..., 3), and not {self.shape}")

    def memory(self, shape: tuple[int, ...]) -> _native.Memory:
        if math.prod(self.shape) in (3, math.prod(shape)):
            return self._memory
        spread = broadcast(self._array, shape)
        place = cuda_device_of(spread)
        return borrow(spread, _devices.open_device(place)) if place else _native.Memory(spread)


def image_size(size: Sequence[int] | int | None) -> tuple[int, int]:
    """Zeros stand for None."""
    if size is None:
        return 0, 0
    sides = [operator.index(side) for side in (size if isinstance(size, Iterable) else (size, size))]
    if len(sides) != 2 or not 0 < min(sides) <= max(sides) < 2**31:
        raise ValueError(f"size must be a width and a height above 0, and not {size}")
    return sides[0], sides[1]


def extent(name: str, counts: int | Sequence[int]) -> list[int]:
    """Along x, y and z."""
    sides: list[int] = converted(name, counts, np.int32).ravel().tolist()
    if not 1 <= len(sides) <= 3 or min(sides) < 0:
        raise ValueError(f"{name} must be one to three counts, and not {counts}")
    return sides + [1] * (3 - len(sides))


def exporter(library: Library) -> Callable[[_native.Array, Sequence[int]], Any]:
    """What makes a result an array of that library, in a given shape, without a copy where it can."""
    if library not in get_args(Library):
        raise ValueError(f"to must be one of {', '.join(get_args(Library))}, and not {library!r}")
    if library == "numpy":
        return _native.Array.to_numpy
    if library == "dlpack":
        return _native.Array.to_dlpack
    module = _functions_of(library)

    def export(array: _native.Array, shape: Sequence[int]) -> Any:
        if array.cuda_device is None:
            return module.asarray(array.to_numpy(shape))
        return module.from_dlpack(array.to_dlpack(shape))

    return export
