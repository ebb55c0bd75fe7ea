"""Finds the drivers, and opens each device once."""

import ctypes
import dataclasses
import functools
import os
import sys
import threading
from pathlib import Path

from . import _calls, _native


@dataclasses.dataclass(frozen=True)
class Device:
    """A device that can be opened. Give its `id`, such as "cuda:0", to a Session or a Kernel."""

    id: str
    name: str
    driver: str
    is_gpu: bool
    memory_bytes: int


_starting = threading.Lock()
_process: int | None = None


def is_inherited() -> bool:
    """Whether the drivers were started before this process was forked. Their threads are then gone."""
    return _process not in (None, os.getpid())


def start_drivers() -> None:
    """Call it before any use of a device."""
    global _process
    if is_inherited():
        raise _native.Error(
            "devices do not survive a fork, and this process's parent has used one. Start workers with "
            "multiprocessing.get_context('spawn'), or give a DataLoader multiprocessing_context='spawn'"
        )
    with _starting:
        if _process is not None:
            return
        # It must come before PoCL's LLVM, one of whose functions it replaces.
        ctypes.CDLL(str(Path(_native.__file__).with_name("_pocl_workaround.so")), ctypes.RTLD_GLOBAL)
        # PyTorch, JAX and the extras cuda12 and cuda13 bring NVRTC along.
        for place in sys.path:
            for library in Path(place).glob("nvidia/*/lib/libnvrtc.so.*"):
                _native.add_nvrtc_folder(library.parent)
        _process = os.getpid()


def devices() -> list[Device]:
    """Every device that works, best first. If there is none, opening a Session says what to install."""
    start_drivers()
    found = _calls.call(_native.list_devices)
    return [Device(one.id, one.name, one.driver, one.is_gpu, one.memory_bytes) for one in found]


def open_device(choice: str, api: _native.Api | None = None) -> _native.Device:
    start_drivers()
    return _opened(choice, api)


@functools.cache
def _opened(choice: str, api: _native.Api | None) -> _native.Device:
    return _calls.call(_native.Device, choice, api)
