"""What a render gives."""

import base64
import functools
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _calls, _native
from ._camera import Camera, python_camera

MAX_SHOWN_VIEWS = 24


class Layers(dict[str, Any]):
    """The arrays of a render, by name. A notebook shows it as a picture.

    "color" is (height, width, 4): linear and premultiplied, before exposure and tone mapping. A layer of one
    channel, such as "depth", is (height, width). With `views`, each array has one more axis in front.
    """

    def __init__(self, images: _native.Images, arrays: dict[str, Any], is_batch: bool) -> None:
        super().__init__(arrays)
        self._images = images
        self._is_batch = is_batch

    @functools.cached_property
    def cameras(self) -> list[Camera]:
        """One for each view, with the images' size."""
        return [python_camera(camera) for camera in self._images.cameras()]

    @property
    def samples(self) -> int:
        """The least of any pixel."""
        return self._images.samples()

    @property
    def object_names(self) -> dict[int, str]:
        """By their ids in the layer "object"."""
        return dict(enumerate(self._images.objects(), 1))

    @property
    def material_names(self) -> dict[int, str]:
        """By their ids in the layer "material"."""
        return dict(enumerate(self._images.materials(), 1))

    def image(self) -> NDArray[np.uint8]:
        """What a PNG file would hold: tone-mapped sRGB with straight alpha, in the shape of "color"."""
        shape = self._images.layers()["color"].shape
        views = np.stack([self._images.to_srgb(view) for view in range(shape[0])]).reshape(shape)
        return views if self._is_batch else views.reshape(shape[1:])

    def save(self, *files: str | os.PathLike[str], poses: str | os.PathLike[str] | None = None) -> None:
        """Writes pictures as `-o` does, and the cameras as `--poses` does. An EXR file holds all layers.

        In a name, #### is the view's number and {camera} its camera's name.
        """
        if not files and poses is None:
            raise ValueError("save needs a file to write")
        _calls.run(lambda task: self._images.save(task, files, poses))

    def _repr_png_(self) -> bytes | None:
        return None if self._is_batch else self._images.to_png(0)

    def _repr_html_(self) -> str | None:
        if not self._is_batch:
            return None
        count = len(self.cameras)
        pictures = (
            base64.b64encode(self._images.to_png(view)).decode()
            for view in range(min(count, MAX_SHOWN_VIEWS))
        )
        style = "display: inline; max-width: 192px; margin: 2px"
        more = f"<p>and {count - MAX_SHOWN_VIEWS} more views</p>" if count > MAX_SHOWN_VIEWS else ""
        return (
            "".join(f'<img style="{style}" src="data:image/png;base64,{data}">' for data in pictures) + more
        )

    def __repr__(self) -> str:
        shapes = {
            name: tuple(array.shape[not self._is_batch :]) for name, array in self._images.layers().items()
        }
        listed = ", ".join(f"{name} {shapes[name]}" for name in self if name in shapes)
        return f"<Layers of {self.samples} samples: {listed}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the arrays alone."""
        return dict, (dict(self),)
