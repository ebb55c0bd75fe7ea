"""Binds Python's values to a kernel's parameters."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native
from ._native import Api, Format, Kind

FORMATS = {("f", 4): Format.rgba32f, ("f", 1): Format.r32f, ("u", 4): Format.rgba8, ("u", 1): Format.r8}


def _is_alike(given: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
    """Integers of one size are, whatever their sign."""
    return given == wanted or (
        given.kind in "biu" and wanted.kind in "iu" and given.itemsize == wanted.itemsize and given.isnative
    )


class Launch:
    """A kernel with its arguments, and what must be copied back afterwards."""

    def __init__(self, kernel: _native.Kernel, device: _native.Device) -> None:
        self.kernel = kernel
        self._device = device
        self._info = device.info()
        self._borrowed: list[_native.Memory] = []
        self._uploaded: dict[int, tuple[object, _native.Buffer]] = {}
        self.copies_back: list[Callable[[], None]] = []

    def bind(self, parameter: _native.Parameter, value: Any) -> None:
        name = parameter.name
        if parameter.kind == Kind.number:
            numbers = _arrays.to_host(value)
            self.kernel.set_numbers(
                name,
                _arrays.converted(name, numbers * 1 if numbers.dtype == bool else numbers, float)
                .ravel()
                .tolist(),
            )
        elif parameter.kind == Kind.structure:
            fields = (
                np.frombuffer(value, np.uint8)
                if isinstance(value, bytes)
                else self._on_host(parameter, value)
            )
            self.kernel.set_bytes(name, _arrays.bytes_of(np.ascontiguousarray(fields)))
        elif parameter.kind != Kind.buffer:
            self.kernel.set_texture(name, self._texture(parameter, value))
        elif _arrays.cuda_device_of(value) == self._info.id:
            self.kernel.set_buffer(name, self._device_buffer(parameter, value))
        else:
            self.kernel.set_buffer(name, self._host_buffer(parameter, value))

    def _on_host(self, parameter: _native.Parameter, value: Any, is_written: bool = False) -> NDArray[Any]:
        array = _arrays.to_host(value)
        if array.dtype.hasobject or array.dtype.kind in "SU":
            raise TypeError(f"{parameter.name} must hold numbers, and not {array.dtype}")
        if is_written and (place := _arrays.cuda_device_of(value)):
            raise TypeError(
                f"the kernel on {self._info.id} cannot write {parameter.name}, which is an array on {place}"
            )
        is_shared = isinstance(value, np.ndarray) or _arrays.library_of(value) == "torch"
        if is_written and not (is_shared and array.flags.writeable):
            raise self._read_only(parameter)
        return array

    @staticmethod
    def _read_only(parameter: _native.Parameter) -> TypeError:
        return TypeError(
            f"the kernel may write {parameter.name}, so give an array that can be written, or make it const"
        )

    def _check_items(self, parameter: _native.Parameter, dtype: np.dtype[Any], shape: Sequence[int]) -> None:
        if parameter.components == 0:
            return
        if not _is_alike(dtype, wanted := np.dtype(parameter.type_code)):
            raise TypeError(
                f"{parameter.name} is a {parameter.type}, so it must hold {wanted}, and not {dtype}"
            )
        # OpenCL pads a vector of three to four.
        width = 4 if parameter.components == 3 and self._info.api == Api.opencl else parameter.components
        if shape and shape[-1] % width:
            raise ValueError(
                f"{parameter.name} is a {parameter.type}, so its last axis must be a multiple of {width}, "
                f"and its shape is {tuple(shape)}"
            )

    def _host_buffer(self, parameter: _native.Parameter, value: Any) -> _native.Buffer:
        array = self._on_host(parameter, value, not parameter.is_const)
        is_converted = (
            parameter.is_const
            and parameter.components > 0
            and not _is_alike(array.dtype, np.dtype(parameter.type_code))
        )
        values = (
            _arrays.converted(parameter.name, array, parameter.type_code)
            if is_converted
            else np.require(array, requirements="C")
        )
        self._check_items(parameter, values.dtype, values.shape)
        # An array that is given twice is one buffer, as it would be on the device.
        if is_converted or id(value) not in self._uploaded:
            buffer = self._device.buffer(_arrays.bytes_of(values))
            if is_converted:
                return buffer
            self._uploaded[id(value)] = value, buffer
        buffer = self._uploaded[id(value)][1]
        if not parameter.is_const:
            self._copy_back(buffer, values, array)
        return buffer

    def _device_buffer(self, parameter: _native.Parameter, value: Any) -> _native.Buffer:
        library = _arrays.library_of(value)
        if library == "jax" and not parameter.is_const:
            raise self._read_only(parameter)
        is_float = parameter.is_const and parameter.components > 0 and parameter.type_code[0] == "f"
        array = _arrays.packed(value, parameter.type_code if is_float else None)
        memory = _arrays.borrow(array, self._device)
        self._check_items(parameter, np.dtype(memory.type_code), memory.shape)
        # A GPU faults on a vector that is not aligned to its size. Any struct is taken to hold one.
        size = int(parameter.type_code[1:]) * (1 if parameter.components == 3 else parameter.components)
        if memory.address % (alignment := min(size, 16) or 16):
            raise ValueError(
                f"{parameter.name} must begin at a multiple of {alignment} bytes; give a copy of this slice"
            )
        if (
            not parameter.is_const
            and library in ("torch", "cupy")
            and not (value.is_contiguous() if library == "torch" else value.flags.c_contiguous)
        ):
            target = value.detach() if library == "torch" else value
            self.copies_back.append(lambda: target.__setitem__(..., array))
        self._borrowed.append(memory)
        return self._device.buffer(memory)

    def _texture(self, parameter: _native.Parameter, value: Any) -> _native.Texture:
        name, is_written = parameter.name, parameter.kind == Kind.written_texture
        array = self._on_host(parameter, value, is_written)
        if is_written and array.dtype != np.float32:
            raise TypeError(
                f"{name} is an image that the kernel writes, so it must hold float32, and not {array.dtype}"
            )
        values = _arrays.converted(name, array, np.uint8 if array.dtype == np.uint8 else np.float32)
        has_channels = (
            values.ndim > parameter.dimensions if parameter.dimensions else values.shape[1:][-1:] == (4,)
        )
        sides, channels = (values.shape[:-1], values.shape[-1]) if has_channels else (values.shape, 1)
        if not 1 <= len(sides) <= 3 or channels not in (1, 4) or (is_written and channels != 4):
            wanted = "ends in 4 channels" if is_written else "may end in 4 channels"
            raise ValueError(
                f"{name} is a texture, which has up to three axes and {wanted}; it is {values.shape}"
            )
        format = FORMATS[values.dtype.kind, channels]
        texture = self._device.texture(
            _arrays.bytes_of(values), len(sides), _arrays.extent(name, sides[::-1]), format
        )
        if is_written:
            self._copy_back(texture, values, array)
        return texture

    def _copy_back(
        self, source: _native.Buffer | _native.Texture, packed: NDArray[Any], array: NDArray[Any]
    ) -> None:
        def copy() -> None:
            source.read(_arrays.bytes_of(packed))
            if packed is not array:
                array[...] = packed

        self.copies_back.append(copy)
