"""Renders a scene, and casts rays into it."""

import atexit
import ctypes
import math
import os
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _devices, _keys, _native
from ._camera import Camera, native_camera
from ._layers import Layers
from ._scene import File, Scene

_sessions: "weakref.WeakSet[Session]" = weakref.WeakSet()


def _names(names: str | Iterable[str]) -> list[str]:
    listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"expected names, and not {names!r}")
    return listed


def _native_scene(scene: Scene) -> _native.Scene:
    if not isinstance(scene, Scene):
        raise TypeError(
            f"expected a raykiln.Scene, as in Session(Scene('model.glb')), and not {type(scene).__name__}"
        )
    return scene._native


def _denoiser(choice: bool | str | None) -> _native.Denoiser:
    if not isinstance(choice, str):
        return _native.Denoiser.auto if choice else _native.Denoiser.none
    if choice not in ("auto", "oidn", "builtin"):
        raise ValueError(f"denoise must be True, False, 'auto', 'oidn' or 'builtin', and not {choice!r}")
    return _native.Denoiser[choice]


class Session:
    """Renders a scene again and again, and follows its changes.

    It keeps its devices, kernels and uploaded data, so a later call pays only for what has changed. Calls
    release the GIL, and take turns. Their results are complete when they return, and may outlive the session.

    Args:
        device: "auto", "cpu", "cuda", "opencl", an id such as "cuda:1", "all", or a list with commas.
    """

    def __init__(self, scene: Scene, device: str = "auto") -> None:
        followed, choice = _native_scene(scene), str(device)
        _devices.start_drivers()
        self._scene = scene
        self._native: _native.Session | None = _calls.run(lambda _: _native.Session(followed, choice))
        _sessions.add(self)

    def _opened(self) -> _native.Session:
        _devices.start_drivers()
        if self._native is None:
            raise _native.Error("the session is closed")
        return self._native

    def close(self) -> None:
        """Frees what it holds on its devices.

        Leaving a `with` block, or dropping the session, does so too.
        """
        self._native = None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def scene(self) -> Scene:
        """The scene that it follows. Setting another is much quicker than opening a new session."""
        return self._scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self._opened().set_scene(_native_scene(scene))
        self._scene = scene

    @property
    def device(self) -> str:
        """The id of its first device, such as "cuda:0"."""
        return _calls.call(self._opened().device)

    def render(
        self,
        size: Sequence[int] | int | None = None,
        spp: int | None = None,
        aov: str | Iterable[str] = (),
        *,
        camera: Camera | None = None,
        views: Iterable[Camera] | File | None = None,
        denoise: bool | Literal["auto", "oidn", "builtin"] | None = None,
        seed: int | None = None,
        time_limit: float | None = None,
        next_camera: Camera | Iterable[Camera] | None = None,
        next_scene: Scene | None = None,
        fps: float = 24.0,
        to: _arrays.Library = "numpy",
        progress: _calls.Progress = None,
    ) -> Layers:
        """Renders the scene as it is now. What is left out is as the scene says.

        Args:
            size: Width and height.
            spp: Samples for each pixel.
            aov: Further layers: "albedo", "normal", "depth", "position", "object", "material", "flow",
                "cryptomatte", "components" or "lights".
            camera: In place of the scene's.
            views: A batch: cameras, "sphere:N", "hemisphere:N", or the name of a NeRF file.
            time_limit: Seconds for each view. With it, only an `spp` that was given limits the samples.
            next_camera: What "flow" leads to: a camera, or one for each view.
            next_scene: Likewise, a changed copy of the scene. With neither, flow leads from each view to the
                next, and from a single picture to the scene's time 1 / `fps` later.
            to: Whose arrays it returns. On a CUDA device, all but NumPy's stay there.
            progress: Whether a bar shows, as it does in a terminal or a notebook; or a function that takes
                the share that is done, from 0 to 1.
        """
        session, export = self._opened(), _arrays.exporter(to)
        options, request = _native.Options(), _native.Views()
        options.size, options.aovs = _arrays.image_size(size), _names(aov)
        options.denoiser, options.time_limit = _denoiser(denoise), time_limit
        keys = {
            "render.spp": spp,
            "render.seed": seed,
            "render.denoise": None if denoise is None else bool(denoise),
        }
        request.keys = _keys.encode({key: value for key, value in keys.items() if value is not None})
        request.cameras = cameras = self._cameras(camera, views, options.size)
        request.fps, request.stays_on_device = fps, to != "numpy"
        if next_scene is not None:
            request.next_scene = _native_scene(next_scene)
        if next_camera is not None:
            following = (
                [next_camera] * max(len(cameras), 1) if isinstance(next_camera, Camera) else next_camera
            )
            request.next_cameras = [native_camera(one) for one in following]
        elif views is not None and next_scene is None:
            request.next_cameras = cameras[1:] + cameras[:1]

        images = _calls.run(lambda task: session.render(task, request, options), progress)
        assert images is not None
        layers = sorted(images.layers().items(), key=lambda item: item[0] != "color")
        arrays = {name: export(array, array.shape[views is None :]) for name, array in layers}
        return Layers(images, arrays, views is not None)

    def _cameras(
        self, camera: Camera | None, views: Iterable[Camera] | File | None, size: Sequence[int]
    ) -> list[_native.Camera]:
        if views is None:
            return [] if camera is None else [native_camera(camera)]
        if camera is not None:
            raise ValueError("give either camera or views")
        if isinstance(views, str | os.PathLike):
            scene, choice = self._scene._native, os.fspath(views)
            return _calls.run(lambda _: scene.views(choice, size))
        if not (cameras := [native_camera(one) for one in views]):
            raise ValueError("views has no cameras")
        return cameras

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        min_distance: float = 0.0,
        max_distance: float = math.inf,
        fields: str | Iterable[str] = (),
        to: _arrays.Library | None = None,
        progress: _calls.Progress = None,
    ) -> dict[str, Any]:
        """Finds the closest hit of each ray, from either side of a face.

        Args:
            origins: (..., 3). The two arrays are broadcast, so one origin may serve all rays.
            directions: (..., 3), of any length. A ray that is not finite, or has no direction, misses.
            fields: The results that are wanted. Fewer are faster, and the default is all.
            to: Whose arrays it returns. By default, they are of the library that the rays came from.

        Returns:
            Arrays with the rays' shape. A miss has 0 in all but the first two:
            "distance": in the scene's units; inf for a miss.
            "triangle": its index among the object's faces; -1 for a miss.
            "object", "material": ids, as in `Scene.object_names` and `Scene.material_names`.
            "position", "normal": (..., 3). The normal is the face's own, on its front.
            "barycentrics": (..., 2), the weights of the face's second and third corner.
            "uv": (..., 2), the texture coordinates.
        """
        session, names = self._opened(), _names(fields)
        libraries = [
            library for rays in (directions, origins) if (library := _arrays.library_of(rays)) != "numpy"
        ]
        library = to or (libraries[0] if libraries else "numpy")
        export, span = _arrays.exporter(library), (float(min_distance), float(max_distance))
        device = self.device
        rays = [
            _arrays.Vectors("origins", origins, device),
            _arrays.Vectors("directions", directions, device),
        ]
        try:
            shape = np.broadcast_shapes(rays[0].shape, rays[1].shape)[:-1]
        except ValueError:
            raise ValueError(
                f"origins of shape {rays[0].shape} do not fit directions of shape {rays[1].shape}"
            ) from None
        starts, ways = (vectors.memory((*shape, 3)) for vectors in rays)

        def work(task: _native.Task) -> dict[str, _native.Array] | None:
            if any(vectors.is_on_device for vectors in rays):
                _devices.open_device(device).finish()
            return session.cast(task, starts, ways, span, names, library != "numpy")

        hits = _calls.run(work, progress)
        assert hits is not None
        return {name: export(array, [*shape, *array.shape[1:]]) for name, array in hits.items()}


@atexit.register
def _close_sessions() -> None:
    """Their threads must end before the drivers are unloaded."""
    for session in list(_sessions):
        session.close()


def _abandon_sessions() -> None:
    """In a forked process, freeing one would wait for threads that are not there."""
    for session in _sessions:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session._native))


os.register_at_fork(after_in_child=_abandon_sessions)
