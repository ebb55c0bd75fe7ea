"""Cameras, and their forms in OpenCV and NeRF."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native

# OpenCV's camera looks along +Z with +Y down, and NeRF's along -Z with +Y up.
FLIP_AXES = np.diag([1.0, -1.0, -1.0, 1.0])
# OpenCV counts pixels from the middle of the first one, and NeRF from its corner.
HALF_PIXEL = 0.5


def _pose(name: str, matrix: ArrayLike) -> NDArray[np.float64]:
    rows = _arrays.converted(name, matrix, np.float64)
    if rows.shape == (3, 4):
        rows = np.vstack([rows, [0, 0, 0, 1]])
    return _arrays.shaped(name, rows, np.float64, 4, 4)


@dataclasses.dataclass(frozen=True)
class Camera:
    """A viewpoint for `Session.render`.

    Its fields up to `shift` are the keys of a scene file's `[camera]`.

    Attributes:
        fov: The vertical field of view, in degrees.
        pixel_aspect: A pixel's width over its height.
        size: The width and height of the image that it was made for, if any. Renders take that size by
            default, and one of another shape shows as much from left to right.
        name: It replaces {camera} in the names of saved files.
    """

    position: Sequence[float]
    target: Sequence[float] = (0.0, 0.0, 0.0)
    up: Sequence[float] = (0.0, 1.0, 0.0)
    fov: float = 40.0
    aperture: float = 0.0
    focus: float = 0.0
    orthographic_height: float = 0.0
    shift: Sequence[float] = (0.0, 0.0)
    pixel_aspect: float = 1.0
    size: tuple[int, int] | None = None
    name: str = ""

    def __post_init__(self) -> None:
        for name, count in {"position": 3, "target": 3, "up": 3, "shift": 2}.items():
            numbers = _arrays.shaped(name, getattr(self, name), np.float64, count)
            object.__setattr__(self, name, tuple(numbers.tolist()))
        for name in ("fov", "aperture", "focus", "orthographic_height", "pixel_aspect"):
            object.__setattr__(self, name, float(getattr(self, name)))
        if self.size is not None:
            object.__setattr__(self, "size", _arrays.image_size(self.size))
        # That checks the values.
        native_camera(self).to_world()

    @classmethod
    def from_opencv(cls, K: ArrayLike, world_to_camera: ArrayLike, size: Sequence[int]) -> "Camera":
        """From the camera matrix, the 3 x 4 or 4 x 4 matrix [R | t], and the image's width and height."""
        lens = _arrays.shaped("K", K, np.float64, 3, 3)
        if lens[0, 1] or lens[1, 0] or not np.array_equal(lens[2], [0, 0, 1]):
            raise ValueError("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        pose = _pose("world_to_camera", world_to_camera)
        to_world = pose.copy()
        to_world[:3, :3] = np.linalg.inv(pose[:3, :3])
        to_world[:3, 3] = -to_world[:3, :3] @ pose[:3, 3]
        return _from_pinhole(to_world @ FLIP_AXES, size, lens.diagonal()[:2], lens[:2, 2] + HALF_PIXEL)

    @classmethod
    def from_nerf(cls, transform_matrix: ArrayLike, camera_angle_x: float, size: Sequence[int]) -> "Camera":
        """From the keys of a transforms.json, and the image's width and height.

        `Scene.views` reads a whole file.
        """
        if not 0 < camera_angle_x < math.pi:
            raise ValueError(f"camera_angle_x must be radians between 0 and pi, and not {camera_angle_x}")
        width, height = _arrays.image_size(size)
        focal = width / (2 * math.tan(camera_angle_x / 2))
        return _from_pinhole(
            _pose("transform_matrix", transform_matrix), size, [focal, focal], [width / 2, height / 2]
        )

    @property
    def transform_matrix(self) -> NDArray[np.float64]:
        """From the camera to the world, as in NeRF, OpenGL and Blender: it looks along -Z, with +Y up."""
        return np.reshape(native_camera(self).to_world(), (4, 4))

    @property
    def world_to_camera(self) -> NDArray[np.float64]:
        """The 4 x 4 matrix [R | t], as in OpenCV and COLMAP: the camera looks along +Z, with +Y down."""
        return np.linalg.inv(self.transform_matrix @ FLIP_AXES).astype(np.float64)

    @property
    def K(self) -> NDArray[np.float64]:
        """OpenCV's camera matrix for `size`, in which the middle of the first pixel is (0, 0)."""
        lens = native_camera(self).pinhole()
        (fx, fy), (cx, cy) = lens.focal, lens.centre
        return np.array([[fx, 0, cx - HALF_PIXEL], [0, fy, cy - HALF_PIXEL], [0, 0, 1]])


FIELDS = [field.name for field in dataclasses.fields(Camera)]


def _from_pinhole(to_world: NDArray[Any], size: Sequence[int], focal: Any, centre: Any) -> Camera:
    return python_camera(
        _native.Camera.from_pinhole(
            to_world.ravel().tolist(), _arrays.image_size(size), list(focal), list(centre)
        )
    )


def native_camera(camera: Camera) -> _native.Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"expected a raykiln.Camera, and not {type(camera).__name__}")
    native = _native.Camera()
    for name in FIELDS:
        if (value := getattr(camera, name)) is not None:
            setattr(native, name, value)
    return native


def python_camera(native: _native.Camera) -> Camera:
    return Camera(**{name: getattr(native, name) for name in FIELDS})
