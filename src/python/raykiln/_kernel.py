"""Runs a user's own kernel on arrays."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _arrays, _calls, _devices
from ._launch import Launch
from ._native import Api, Kind

Extent = int | Sequence[int]


def _api_for(text: bytes, file: Path | None) -> Api | None:
    if b"<raykiln.h>" in text:
        raise ValueError(
            "a kernel that includes <raykiln.h> needs a scene: render Scene('model.glb', 'kernel.cl')"
        )
    if b"<compat/prelude.h>" in text:
        return None
    is_cuda = file.suffix.lower() == ".cu" if file else b"__global__" in text
    return Api.cuda if is_cuda else Api.opencl


class Kernel:
    """An OpenCL or CUDA kernel of your own, to run on arrays.

    >>> scale = Kernel(source="kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }")
    >>> scale(values, by=2, threads=len(values))

    Args:
        file: A .cl or .cu file. One that includes <compat/prelude.h> runs under both APIs.
        source: The text, in place of a file.
        entry: The kernel function, if there are several.
        defines: Macros.
        device: "auto", "cpu", "cuda", "opencl", or an id such as "cuda:1".
    """

    def __init__(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        source: str | None = None,
        entry: str | None = None,
        defines: Mapping[str, object] | None = None,
        device: str = "auto",
    ) -> None:
        if (file is None) == (source is None) or (isinstance(file, str) and "{" in file and ";" in file):
            raise ValueError("give either the name of a file, or the text as source=")
        path = None if file is None else Path(file)
        opened = _devices.open_device(
            str(device), _api_for(path.read_bytes() if path else str(source).encode(), path)
        )
        macros = {
            name: str(int(value) if isinstance(value, bool) else value)
            for name, value in (defines or {}).items()
        }
        self._device = opened
        self._program = _calls.run(
            lambda _: opened.build(path, macros) if path else opened.build_source(str(source), macros)
        )
        if log := self._program.log().strip():
            _calls.LOGGER.warning("%s", log)
        names = self._program.kernel_names()
        if entry not in names and (entry is not None or len(names) != 1):
            raise ValueError(f"entry must name one of the source's kernels, which are {names}")
        self._entry = entry or names[0]
        filled = (Kind.local_memory, Kind.sampler)
        self._parameters = [
            one for one in self._program.kernel(self._entry).parameters() if one.kind not in filled
        ]

    @property
    def device(self) -> str:
        """The id of its device, such as "cuda:0"."""
        return self._device.info().id

    @property
    def parameters(self) -> list[str]:
        """The names of those that take an argument, in order."""
        return [parameter.name for parameter in self._parameters]

    def __call__(
        self,
        /,
        *arguments: Any,
        threads: Extent,
        block: Extent | None = None,
        shared_bytes: int = 0,
        **named: Any,
    ) -> None:
        """Runs it, and returns once it is done. Arguments go by position or by name.

        A pointer takes an array, which is changed in place unless the pointer is const. An array on the
        kernel's CUDA device is used where it is. An image or a texture takes (height, width, 4) floats, or
        one channel.

        Nothing checks the kernel's own indices. On a CPU device it runs in this process, and its faults are
        yours.

        Args:
            threads: In all, along x, y and z. They are rounded up to whole blocks, except under OpenCL with
                no `block`, so the kernel checks its bounds.
            block: The threads of a block or work-group.
            shared_bytes: CUDA's dynamic shared memory, or OpenCL's `local` parameter.
        """
        _devices.start_drivers()
        names = self.parameters
        given = dict(zip(names, arguments, strict=False))
        wrong = [name for name in named if name not in names or name in given]
        if wrong or len(arguments) > len(names):
            problem = f"{wrong[0]} by name" if wrong else f"{len(arguments)} arguments"
            raise TypeError(f"{self._entry}({', '.join(names)}) cannot take {problem}")
        given |= named
        shape = _arrays.extent("threads", threads), None if block is None else _arrays.extent("block", block)
        launch = Launch(self._program.kernel(self._entry), self._device)
        for parameter in self._parameters:
            if parameter.name in given:
                launch.bind(parameter, given[parameter.name])
        _calls.run(lambda _: self._device.run(launch.kernel, *shape, shared_bytes))
        for copy_back in launch.copies_back:
            copy_back()
