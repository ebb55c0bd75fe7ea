"""Renders what `raykiln-bench --export` wrote with Mitsuba 3's path tracer and its principled BSDF."""

import json
import time
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from exr_reader import Pixels
from PIL import Image

Table = dict[str, Any]


def read_texels(file: Path) -> Pixels:
    return np.asarray(Image.open(file)) / 255


def bitmap(values: Pixels) -> Table:
    return {"type": "bitmap", "bitmap": mi.Bitmap(np.ascontiguousarray(values, np.float32)), "raw": True}


def principled(material: Table, folder: Path) -> Table:
    is_glass = material["transmission"] > 0
    bsdf: Table = {"type": "principled", "base_color": {"type": "rgb", "value": material["base_color"]}}
    bsdf |= (
        {"eta": material["ior"], "spec_trans": 1.0} if is_glass else {"specular": material["specular"] / 2}
    )
    if material["color_map"]:
        encoded = read_texels(folder / material["color_map"])[..., :3]
        linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
        bsdf["base_color"] = bitmap(linear * material["base_color"])
    for key, channel in (("roughness", 1), ("metallic", 2)):
        file, factor = material[f"{key}_map"], float(material[key])
        bsdf[key] = bitmap(read_texels(folder / file)[..., channel] * factor) if file else factor
    if material["normal_map"]:
        # Mitsuba's bitangent follows v, which runs down the picture.
        normals = read_texels(folder / material["normal_map"])[..., :3] * [1, -1, 1] + [0, 1, 0]
        bsdf = {"type": "normalmap", "normalmap": bitmap(normals), "inner": bsdf}
    if not is_glass:
        bsdf = {"type": "twosided", "inner": bsdf}
    if material["alpha_map"]:
        solid = read_texels(folder / material["alpha_map"])[..., 3] >= material["cutoff"]
        bsdf = {"type": "mask", "opacity": bitmap(solid * 1.0), "inner": bsdf}
    return bsdf


def load(folder: Path, size: list[int]) -> Any:
    given = json.loads((folder / "scene.json").read_text())
    scene: Table = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": given["bounces"] + 1},
        "sensor": {
            "type": "perspective",
            "to_world": mi.ScalarTransform4f().look_at(given["position"], given["target"], given["up"]),
            "fov": given["fov"],
            "fov_axis": "y",
            "sampler": {"type": "multijitter"},
            "film": {"type": "hdrfilm", "width": size[0], "height": size[1], "filter": {"type": "box"}},
        },
    }
    if max(given["environment"]) > 0:
        scene["sky"] = {"type": "constant", "radiance": {"type": "rgb", "value": given["environment"]}}
    for index, sun in enumerate(given["suns"]):
        irradiance = {"type": "rgb", "value": sun["irradiance"]}
        scene[f"sun{index}"] = {
            "type": "directional",
            "direction": sun["direction"],
            "irradiance": irradiance,
        }
    for index, shape in enumerate(given["shapes"]):
        material, name = given["materials"][shape["material"]], f"material{shape['material']}"
        if name not in scene:
            scene[name] = principled(material, folder)
        mesh: Table = {"type": "ply", "filename": str(folder / shape["file"]), "face_normals": shape["flat"]}
        if max(material["emission"]) > 0:
            mesh["glow"] = {"type": "area", "radiance": {"type": "rgb", "value": material["emission"]}}
        scene[f"shape{index}"] = {**mesh, "bsdf": {"type": "ref", "id": name}}
    return mi.load_dict(scene)


def render(folder: Path, size: list[int], spp: int, runs: int, variant: str) -> list[tuple[Pixels, float]]:
    """The seconds are those of the device's kernels alone, without tracing or compiling them."""
    import drjit

    mi.set_variant(variant)
    drjit.set_flag(drjit.JitFlag.KernelHistory, True)
    scene, results = load(folder, size), []
    for seed in range(runs):
        drjit.kernel_history()
        start = time.perf_counter()
        picture = np.array(mi.render(scene, spp=spp, seed=seed), dtype=np.float64)
        on_device = sum(launch["execution_time"] for launch in drjit.kernel_history()) / 1000
        results.append((np.nan_to_num(picture), on_device or time.perf_counter() - start))
    return results
