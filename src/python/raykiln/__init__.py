"""An OpenCL and CUDA path tracer: arrays in, arrays out.

>>> scene = raykiln.Scene("model.glb")
>>> session = raykiln.Session(scene)
>>> layers = session.render(size=(512, 512), spp=64, aov=["depth"])
>>> layers.save("model.png")

Warnings, such as a model's missing texture, go to the logger "raykiln".
"""

try:
    from ._native import BuildError, DeviceError, Error, OutOfMemory, version
except ImportError as failure:
    if "cannot open shared object" not in str(failure):
        raise
    raise ImportError(
        f"{failure}. raykiln needs the system's OpenCL loader, and a driver: sudo apt-get install "
        "ocl-icd-libopencl1 pocl-opencl-icd. CUDA needs only the first."
        if "libOpenCL" in str(failure)
        else f"{failure}. Install raykiln again with pip, which names the packages that it needs."
    ) from None

from ._camera import Camera
from ._devices import Device, devices
from ._kernel import Kernel
from ._layers import Layers
from ._scene import Object, Scene
from ._session import Session

__version__ = version()
__all__ = [
    "BuildError",
    "Camera",
    "Device",
    "DeviceError",
    "Error",
    "Kernel",
    "Layers",
    "Object",
    "OutOfMemory",
    "Scene",
    "Session",
    "devices",
]
