"""Mitsuba 3's side of arrays.py. Its results are PyTorch tensors too."""

from pathlib import Path
from typing import Any

import drjit
import mitsuba as mi
import peer_mitsuba
import raykiln

mi.set_variant("cuda_ad_rgb")


def pose(camera: raykiln.Camera) -> Any:
    return mi.ScalarTransform4f().look_at(camera.position, camera.target, camera.up)


def with_layers() -> Any:
    layers = {
        "type": "aov",
        "aovs": "depth:depth,normal:sh_normal",
        "color": {"type": "path", "max_depth": 9},
    }
    return mi.load_dict(layers)


class Model:
    """What `raykiln-bench --export` wrote."""

    def __init__(self, folder: Path, size: int, spp: int) -> None:
        self.scene = peer_mitsuba.load(folder, [size, size])
        self.sensor = mi.traverse(self.scene.sensors()[0])
        self.integrator, self.spp = with_layers(), spp
        # Freezing spares it the tracing of its Python and C++ code for each view.
        self.frozen = drjit.freeze(lambda scene: mi.render(scene, integrator=self.integrator, spp=spp))

    def render(self, cameras: list[raykiln.Camera]) -> Any:
        """Returns the last view."""
        for camera in cameras:
            self.sensor["to_world"], self.sensor["x_fov"] = pose(camera), camera.fov
            self.sensor.update()
            picture = self.frozen(self.scene).torch()
        return picture

    def cast(self, origins: Any, directions: Any) -> list[Any]:
        starts, ways = (
            drjit.unravel(mi.Vector3f, mi.Float(rows.reshape(-1))) for rows in (origins, directions)
        )
        hits = self.scene.ray_intersect_preliminary(mi.Ray3f(mi.Point3f(starts), ways))
        fields = [
            hits.t,
            drjit.reinterpret_array(mi.Int32, drjit.reinterpret_array(mi.UInt32, hits.shape)),
            mi.Int32(hits.prim_index),
        ]
        drjit.eval(fields)
        return [field.torch() for field in fields]


def first_picture(file: Path, camera: raykiln.Camera, spp: int) -> Any:
    assert camera.size is not None
    film = {"type": "hdrfilm", "width": camera.size[0], "height": camera.size[1], "filter": {"type": "box"}}
    scene = {
        "type": "scene",
        "sensor": {"type": "perspective", "to_world": pose(camera), "fov": camera.fov, "film": film},
        "sky": {"type": "constant"},
        "model": {"type": "ply", "filename": str(file), "face_normals": True, "bsdf": {"type": "principled"}},
    }
    return mi.render(mi.load_dict(scene), integrator=with_layers(), spp=spp).torch()
