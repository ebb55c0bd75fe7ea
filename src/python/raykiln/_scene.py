"""Loads or builds a scene, and changes it."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _calls, _keys, _native
from ._camera import Camera, python_camera

File = str | os.PathLike[str]


@dataclasses.dataclass(frozen=True, eq=False)
class Object:
    """A placed mesh.

    Attributes:
        id: Its value in the layer "object". Ids count from 1, and may change when the scene does.
        model: The name of the model that it belongs to. The ground has none.
        bounds: Its lowest and highest corner, of shape (2, 3), or None if it is hidden.
    """

    id: int
    name: str
    model: str
    triangles: int
    bounds: NDArray[np.float64] | None


def _corners(bounds: _native.Bounds | None) -> NDArray[np.float64] | None:
    return None if bounds is None else np.array([bounds.low, bounds.high])


def _bounds_of(objects: Sequence[Object]) -> NDArray[np.float64] | None:
    boxes = np.array([one.bounds for one in objects if one.bounds is not None])
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)]) if len(boxes) else None


def _vertex_values(name: str, values: ArrayLike | None, count: int, width: int) -> NDArray[np.float32] | None:
    return None if values is None else _arrays.shaped(name, values, np.float32, count, width)


def _linear_colors(colors: ArrayLike | None, count: int) -> NDArray[np.float32] | None:
    if colors is None:
        return None
    values = _arrays.to_host(colors)
    if values.shape == (count, 4):
        values = values[:, :3]
    if values.dtype == np.uint8:
        values = np.where(values <= 10, values / 255 / 12.92, ((values / 255 + 0.055) / 1.055) ** 2.4)
    elif values.dtype.kind in "iu" and values.size > 0 and values.max() > 1:
        raise ValueError(
            f"colors must be from 0 to 1, or uint8, and these are {values.dtype} up to {values.max()}"
        )
    return _vertex_values("colors", values, count, 3)


class Scene:
    """Models, materials, lights and a camera, as a scene file describes them.

    The keyword arguments of the `add_` methods are keys of that file, as for `set`. Each of them replaces
    what had that name before. A call that fails changes nothing. Arrays are copied.

    Args:
        files: What the command line takes: models, and up to one scene file, environment map and kernel.
        trust: Lets a scene file run its kernel and shaders on a CPU, and lets models refer to files anywhere.
    """

    def __init__(self, *files: File | Sequence[File], trust: bool = False) -> None:
        paths = [
            Path(file)
            for group in files
            for file in ([group] if isinstance(group, str | os.PathLike) else group)
        ]
        self._native = _calls.run(lambda _: _native.Scene.load(paths, bool(trust)))

    def copy(self) -> "Scene":
        """Another scene, which later changes of this one leave alone. The two share meshes and textures."""
        other = Scene.__new__(Scene)
        other._native = self._native.copy()
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.copy()

    def set(self, key: str, value: Any) -> None:
        """Changes any key of `--set`, as in `set("camera.position", [0, 1, 4])`.

        A dict sets the keys within that key. An array of two or more axes stands for a picture, wherever a
        key takes one: (height, width) or (height, width, channels), from the top. Its colours are sRGB if it
        holds uint8 or uint16, and linear if it holds floats. "model.NAME.transform" takes a 4 x 4 matrix.

        A wrong key or value raises at once. A missing file, or the name of no material or object, raises when
        the scene is next used.
        """
        self.update({key: value})

    def update(self, keys: Mapping[str, Any]) -> None:
        """Sets several keys, in order."""
        _calls.call(self._native.set, _keys.encode(keys))

    def add_model(self, name: str, file: File, **keys: Any) -> None:
        """Reads a model file.

        Its keys, such as `position`, `transform` and `material`, are "model.NAME.*".
        """
        encoded = _keys.encode(keys)
        _calls.run(lambda _: self._native.add_model(name, file, encoded))

    def add_mesh(
        self,
        name: str,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        **keys: Any,
    ) -> None:
        """Adds a model of one object and one material, which all have this name.

        It keeps an earlier one's keys.

        Args:
            vertices: (V, 3).
            faces: (F, 3) indices, counter-clockwise from the front.
            normals: (V, 3). Without them faces are flat, unless `smooth_angle` is given.
            uvs: (V, 2), from a picture's top left corner. OpenGL's and trimesh's v is 1 minus this one.
            colors: (V, 3) or (V, 4): linear floats, or sRGB as uint8. Alpha is ignored.
        """
        points = _arrays.shaped("vertices", vertices, np.float32, "V", 3)
        _calls.call(
            self._native.add_mesh,
            name,
            points,
            _arrays.shaped("faces", faces, np.uint32, "F", 3),
            _vertex_values("normals", normals, len(points), 3),
            _vertex_values("uvs", uvs, len(points), 2),
            _linear_colors(colors, len(points)),
            _keys.encode(keys),
        )

    def update_vertices(self, name: str, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Moves the vertices of a mesh from `add_mesh`.

        If it has normals and none are given, they are worked out.
        """
        points = _arrays.shaped("vertices", vertices, np.float32, "V", 3)
        _calls.call(
            self._native.update_vertices, name, points, _vertex_values("normals", normals, len(points), 3)
        )

    def add_instances(self, name: str, source: str, transforms: ArrayLike, **keys: Any) -> None:
        """Adds a model with a copy of the model `source` for each of the (N, 4, 4) transforms.

        The copies share its meshes, and follow `update_vertices`. They take its `material`, but not its place
        or its animation. The source stays, unless "model.SOURCE.visible" is false.
        """
        matrices = _arrays.to_host(transforms)
        matrices = _arrays.shaped(
            "transforms", matrices[None] if matrices.ndim == 2 else matrices, np.float64, "N", 4, 4
        )
        _calls.call(self._native.add_instances, name, source, matrices, _keys.encode(keys))

    def add_material(self, name: str, **keys: Any) -> None:
        """Adds a material for a model's `material` key, or changes a model's own of that name.

        Its textures may be arrays, as in `add_material("wall", base_color_map=pixels)`.
        """
        _calls.call(self._native.add_material, name, _keys.encode(keys))

    def add_light(self, name: str, **keys: Any) -> None:
        """Adds a light, as in `add_light("key", type="point", position=[2, 4, 2], intensity=50)`."""
        _calls.call(self._native.add_light, name, _keys.encode(keys))

    def remove(self, key: str) -> None:
        """Takes out "model.NAME", or likewise a material, light, decal or view."""
        _calls.call(self._native.remove, key)

    def fit(self, model: str | None = None, size: float = 1.0) -> None:
        """Scales and moves a model, or the only one, into a box of this size around the origin."""
        if not 0 < size < np.inf:
            raise ValueError(f"size must be above 0, and not {size}")
        names = sorted({one.model for one in self.objects} - {""})
        if model not in names and (model is not None or len(names) != 1):
            raise ValueError(f"fit needs the name of one of the scene's models, which are {names}")
        name = model or names[0]
        unplaced = self.copy()
        unplaced.set(f'model."{name}"', {"position": [0, 0, 0], "scale": 1})
        bounds = _bounds_of([one for one in unplaced.objects if one.model == name])
        if bounds is None or not (longest := (bounds[1] - bounds[0]).max()) > 0:
            raise _native.Error(f'model "{name}" is hidden or has no extent, so it cannot be fitted')
        scale = size / longest
        self.set(f'model."{name}"', {"position": -scale * bounds.mean(axis=0), "scale": scale})

    @property
    def objects(self) -> list[Object]:
        """All of them, hidden ones and the ground too, in the order of their ids."""
        found = _calls.run(lambda _: self._native.objects())
        return [
            Object(
                one.id,
                one.name,
                one.model,
                one.triangles,
                _corners(one.bounds),
            )
            for one in found
        ]

    @property
    def object_names(self) -> dict[int, str]:
        """By their ids in the layer "object", and in the hits of `Session.cast`."""
        return {one.id: one.name for one in self.objects}

    @property
    def material_names(self) -> dict[int, str]:
        """By their ids in the layer "material". Only materials that an object uses have one."""
        return dict(enumerate(_calls.run(lambda _: self._native.materials()), 1))

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The lowest and the highest corner of the visible models, (2, 3), or None if there are none."""
        return _bounds_of([one for one in self.objects if one.model])

    def mesh(self, object_id: int) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
        """An object's (V, 3) vertices in the world, as it is posed now, and its (F, 3) faces."""
        vertices, faces = _calls.call(
            self._native.triangles, int(_arrays.shaped("object_id", object_id, np.int32))
        )
        return vertices.reshape(-1, 3), faces.reshape(-1, 3)

    def camera(self, size: Sequence[int] | int | None = None) -> Camera:
        """The camera that the scene is seen through.

        One that nobody has placed frames the models for that size.
        """
        extent = _arrays.image_size(size)
        return python_camera(_calls.run(lambda _: self._native.camera(extent)))

    def views(self, choice: File, size: Sequence[int] | int | None = None) -> list[Camera]:
        """The cameras of `--views`: "sphere:N", "hemisphere:N", or the name of a NeRF file."""
        text, extent = os.fspath(choice), _arrays.image_size(size)
        return [python_camera(camera) for camera in _calls.run(lambda _: self._native.views(text, extent))]
