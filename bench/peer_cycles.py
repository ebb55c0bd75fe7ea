"""Renders a GLB with Cycles, with the camera and light of scene.json. efficiency.py runs it beside bpy."""

import json
import math
import os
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


def use_cuda(cycles: Any) -> None:
    preferences = bpy.context.preferences.addons["cycles"].preferences
    preferences.compute_device_type = "CUDA"
    preferences.get_devices()
    cards = [device for device in preferences.devices if device.type == "CUDA"]
    if not cards:
        raise SystemExit("Cycles finds no CUDA device")
    for device in preferences.devices:
        device.use = device == cards[0]
    cycles.device = "GPU"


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
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=job["model"])
    scene = bpy.context.scene
    add_camera_and_light(scene, given)
    scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
    scene.render.resolution_x, scene.render.resolution_y = job["size"]
    scene.render.image_settings.file_format, scene.render.image_settings.exr_codec = "OPEN_EXR", "NONE"
    make_unbiased(scene.cycles, given["bounces"])
    if job["device"] == "cuda":
        use_cuda(scene.cycles)

    timed_render(scene, 1, 0)
    # Taking off a one-sample render leaves out all set-up.
    one_sample, spp, seconds = timed_render(scene, 1, 1), job["spp"], []
    for run in range(job["runs"]):
        seconds.append((timed_render(scene, spp, run + 2) - one_sample) * spp / (spp - 1))
        file = str(folder / f"cycles-{run}.exr")
        bpy.data.images["Render Result"].save_render(file)
        pixels = np.empty((job["size"][1], job["size"][0], 4), np.float32)
        bpy.data.images.load(file).pixels.foreach_get(pixels.ravel())
        np.save(folder / f"cycles-{run}.npy", pixels[::-1, :, :3])
    (folder / "cycles.json").write_text(json.dumps({"version": bpy.app.version_string, "seconds": seconds}))
    # bpy can crash while Python shuts down.
    os._exit(0)


main()
