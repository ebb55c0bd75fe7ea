"""Runs inside Blender, for efficiency.py. It renders a GLB with the camera and light of scene.json."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector


def z_up(vector: list[float]) -> Any:
    return Vector((vector[0], -vector[2], vector[1]))


def add_object(data: Any) -> Any:
    added = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_camera_and_light(scene: Any, given: dict[str, Any]) -> None:
    scene.camera = add_object(bpy.data.cameras.new("camera"))
    back = (z_up(given["position"]) - z_up(given["target"])).normalized()
    right = z_up(given["up"]).cross(back).normalized()
    turn = Matrix((right, back.cross(right), back)).transposed().to_4x4()
    scene.camera.matrix_world = Matrix.Translation(z_up(given["position"])) @ turn
    scene.camera.data.sensor_fit = "VERTICAL"
    scene.camera.data.angle_y = math.radians(given["fov"])
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*given["environment"], 1)
    for sun in given["suns"]:
        lamp = add_object(bpy.data.lights.new("sun", "SUN"))
        lamp.rotation_euler = z_up(sun["direction"]).to_track_quat("-Z", "Y").to_euler()
        lamp.data.energy, lamp.data.angle = max(sun["irradiance"]), 0
        lamp.data.color = [part / lamp.data.energy for part in sun["irradiance"]]


def make_unbiased(cycles: Any, bounces: int) -> None:
    # Cycles does not count the bounce that gives direct light.
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = (
        bounces - 1
    )
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type = "BOX"


def timed_render(scene: Any, samples: int, seed: int) -> float:
    scene.cycles.samples, scene.cycles.seed = samples, seed
    scene.update_tag()
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


def main() -> None:
    job = json.loads(sys.argv[-1])
    folder = Path(job["folder"])
    given = json.loads((folder / "scene.json").read_text())
    vars(np).setdefault("bool", bool)  # Blender 3.4's glTF importer predates NumPy 1.24.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=job["model"])
    scene = bpy.context.scene
    add_camera_and_light(scene, given)
    scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
    scene.render.resolution_x, scene.render.resolution_y = job["size"]
    scene.render.image_settings.file_format = "OPEN_EXR"
    make_unbiased(scene.cycles, given["bounces"])

    timed_render(scene, 1, 0)
    # Taking off a one-sample render leaves out all set-up.
    one_sample, spp, seconds = timed_render(scene, 1, 1), job["spp"], []
    for seed in range(job["runs"]):
        seconds.append((timed_render(scene, spp, seed + 2) - one_sample) * spp / (spp - 1))
        file = str(folder / f"cycles-{seed}.exr")
        bpy.data.images["Render Result"].save_render(file)
        pixels = np.array(bpy.data.images.load(file).pixels[:]).reshape(job["size"][1], job["size"][0], 4)
        np.save(folder / f"cycles-{seed}.npy", pixels[::-1, :, :3])
    (folder / "seconds.json").write_text(json.dumps(seconds))


main()
