"""Loads generated scenes at a usual size and at ten times that, and prints how time and memory grow.

The time is `load` plus `build` from --stats. The memory is the process's peak, less that of a run with one
square. Each figure is the least of --repeats runs.
"""

import argparse
import json
import math
import os
import shutil
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from raykiln_runner import BUILD

TETRAHEDRON = [(0.0, 0.0, 0.0), (0.8, 0.0, 0.0), (0.4, 0.0, 0.8), (0.4, 0.8, 0.4)]
FACES = [(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)]


def spot(index: int, count: int) -> list[int]:
    row, column = divmod(index, math.isqrt(count))
    return [column, 0, row]


def write(file: Path, lines: list[str]) -> Path:
    file.write_text("\n".join(lines) + "\n")
    return file


def triangles(folder: Path, count: int) -> Path:
    side = math.isqrt(count // 2) + 1
    lines = [f"v {x} {math.sin(x * z):.3f} {z}" for z in range(side) for x in range(side)]
    corners = (z * side + x for z in range(side - 1) for x in range(1, side))
    return write(folder / "hills.obj", lines + [f"f {i} {i + side} {i + side + 1} {i + 1}" for i in corners])


def write_3mf(file: Path, models: dict[str, str]) -> Path:
    target = '<Relationship Id="r" Target="/3D/3dmodel.model" Type="{}"/>'
    kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{target.format(kind)}</Relationships>")
        for name, contents in models.items():
            archive.writestr(f"3D/{name}.model", f'<model unit="millimeter">{contents}</model>')
    return file


def mesh_xml(points: Iterable[Sequence[object]], faces: Iterable[Sequence[object]]) -> str:
    vertices = "".join('     <vertex x="{}" y="{}" z="{}"/>\n'.format(*point) for point in points)
    corners = "".join('     <triangle v1="{}" v2="{}" v3="{}"/>\n'.format(*face) for face in faces)
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{corners}</triangles></mesh>"
    return f'<resources><object id="1">{mesh}</object></resources>'


def hills(count: int) -> tuple[list[tuple[str, str, str]], list[tuple[int, int, int]]]:
    """Points with as many digits as exporters write, and triangles."""
    side = math.isqrt(count // 2) + 1
    grid = ((x, z) for z in range(side) for x in range(side))
    points = [(f"{x / 7:.6f}", f"{math.sin(x * z) / 7:.6f}", f"{z / 7:.6f}") for x, z in grid]
    corners = (z * side + x for z in range(side - 1) for x in range(side - 1))
    return points, [face for i in corners for face in ((i, i + side, i + 1), (i + 1, i + side, i + side + 1))]


def triangles_3mf(folder: Path, count: int) -> Path:
    return write_3mf(
        folder / "hills.3mf", {"3dmodel": mesh_xml(*hills(count)) + '<build><item objectid="1"/></build>'}
    )


def triangles_fbx(folder: Path, count: int) -> Path:
    points, faces = hills(count)
    numbers = ",".join(number for point in points for number in point)
    corners = ",".join(f"{a},{b},{~c}" for a, b, c in faces)
    lines = [
        "FBXHeaderExtension: { FBXVersion: 7400 }",
        'Objects: { Model: 1, "Model::hills", "Mesh" { }',
        'Geometry: 2, "Geometry::hills", "Mesh" {',
        f"Vertices: *{3 * len(points)} {{ a: {numbers} }}",
        f"PolygonVertexIndex: *{3 * len(faces)} {{ a: {corners} }} }} }}",
        'Connections: { C: "OO",1,0 C: "OO",2,1 }',
    ]
    return write(folder / "hills.fbx", lines)


def triangles_dae(folder: Path, count: int) -> Path:
    points, faces = hills(count)
    numbers, corners = (" ".join(str(one) for row in rows for one in row) for rows in (points, faces))
    lines = [
        '<COLLADA version="1.4.1"><library_geometries><geometry id="hills"><mesh>',
        f'<source id="points"><float_array id="numbers">{numbers}</float_array>',
        '<technique_common><accessor source="#numbers" stride="3"/></technique_common></source>',
        '<vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>',
        f'<triangles><input semantic="VERTEX" source="#vertices"/><p>{corners}</p></triangles>',
        "</mesh></geometry></library_geometries></COLLADA>",
    ]
    return write(folder / "hills.dae", lines)


def parts_3mf(folder: Path, count: int) -> Path:
    item = '<item p:path="/3D/{}.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 {} {} {}"/>'
    build = "".join(item.format(i, *spot(i, count)) for i in range(count))
    parts = {str(i): mesh_xml(TETRAHEDRON, FACES) for i in range(count)}
    return write_3mf(folder / "things.3mf", {"3dmodel": f"<build>{build}</build>", **parts})


def obj_objects(folder: Path, count: int, material: Callable[[int], str] = lambda _: "") -> Path:
    lines = ["mtllib things.mtl", "vt 0.5 0.5"]
    for i in range(count):
        x, _, z = spot(i, count)
        lines += [f"o thing{i}", f"usemtl paint{i}" if material(i) else ""]
        lines += [f"v {x + dx} {dy} {z + dz}" for dx, dy, dz in TETRAHEDRON]
        lines += [f"f {a - 4}/1 {b - 4}/1 {c - 4}/1" for a, b, c in FACES]
    write(folder / "things.mtl", [f"newmtl paint{i}\n{material(i)}" for i in range(count) if material(i)])
    return write(folder / "things.obj", lines)


def materials(folder: Path, count: int) -> Path:
    return obj_objects(folder, count, lambda i: f"Kd {i / count} 0.5 0.5")


def textures(folder: Path, count: int) -> Path:
    for i in range(count):
        (folder / f"{i}.ppm").write_bytes(b"P6 256 256 255\n" + i.to_bytes(3, "big") * 256 * 256)
    return obj_objects(folder, count, lambda i: f"map_Kd {i}.ppm")


def archived_textures(folder: Path, count: int) -> Path:
    (folder / "model").mkdir()
    textures(folder / "model", count)
    return Path(shutil.make_archive(str(folder / "things"), "zip", folder, "model"))


def gltf_meshes(folder: Path, count: int) -> Path:
    corners = [number for face in FACES for corner in face for number in TETRAHEDRON[corner]]
    (folder / "corners.bin").write_bytes(struct.pack("<36f", *corners) * count)
    accessor = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 12}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "corners.bin", "byteLength": 144 * count}],
        "bufferViews": [{"buffer": 0, "byteLength": 144 * count}],
        "accessors": [{**accessor, "byteOffset": 144 * i} for i in range(count)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}}]} for i in range(count)],
        "nodes": [{"name": "thing", "mesh": i, "translation": spot(i, count)} for i in range(count)],
    }
    return write(folder / "things.gltf", [json.dumps(document)])


def scene_models(folder: Path, count: int) -> Path:
    entry = '[[model]]\nfile = "{0}"\nposition = {1}\nmaterial = "m{2}"\n[material.m{2}]\nroughness = 1'
    model = obj_objects(folder, 1).name
    return write(folder / "scene.toml", [entry.format(model, spot(i, count), i) for i in range(count)])


def scene_lights(folder: Path, count: int) -> Path:
    lights = [f'[[light]]\ntype = "point"\nposition = {spot(i, count)}' for i in range(count)]
    return write(folder / "scene.toml", [f'[[model]]\nfile = "{obj_objects(folder, 1).name}"', *lights])


def scene_objects(folder: Path, count: int) -> Path:
    entries = [f"[model.object.thing{i}]\noffset = [0, 1, 0]" for i in range(count)]
    return write(folder / "scene.toml", [f'[[model]]\nfile = "{obj_objects(folder, count).name}"', *entries])


Maker = Callable[[Path, int], Path]
CASES: dict[str, tuple[Maker, int]] = {
    "Triangles in an OBJ file": (triangles, 250_000),
    "Objects in an OBJ file": (obj_objects, 10_000),
    "Triangles in a 3MF file": (triangles_3mf, 250_000),
    "Parts in a 3MF file": (parts_3mf, 2_000),
    "Triangles in an FBX file": (triangles_fbx, 250_000),
    "Triangles in a DAE file": (triangles_dae, 250_000),
    "Meshes in a glTF file": (gltf_meshes, 10_000),
    "Materials": (materials, 5_000),
    "Textures of 256 x 256": (textures, 200),
    "Textures of 256 x 256, in a ZIP file": (archived_textures, 200),
    "Models in a scene file, each with a material": (scene_models, 5_000),
    "Objects moved by a scene file": (scene_objects, 2_000),
    "Lights in a scene file": (scene_lights, 5_000),
}


def run_once(options: argparse.Namespace, scene: Path) -> tuple[float, float]:
    stats, picture = scene.with_name("stats.json"), scene.with_name("picture.png")
    words: list[str | Path] = ["render", scene, "-o", picture, "--stats", stats, "--quiet"]
    # A child would otherwise begin with this script's peak as its own.
    Path("/proc/self/clear_refs").write_text("5")
    process = subprocess.Popen([options.program, *words, "--size=8x8", "--spp=1", "--device", options.device])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"rendering {scene.name} failed")
    seconds = json.loads(stats.read_text())["seconds"]
    return seconds["load"] + seconds["build"], usage.ru_maxrss / 1024


def measure(options: argparse.Namespace, make: Maker, count: int) -> tuple[float, float]:
    """Seconds and MiB."""
    with tempfile.TemporaryDirectory() as folder:
        scene = make(Path(folder), count)
        seconds, memory = zip(*(run_once(options, scene) for _ in range(options.repeats)), strict=True)
    return min(seconds), min(memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--repeats", type=int, default=2, help="2 or more, since a first run may compile")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the cases with this in their names")
    parser.add_argument("--program", type=Path, default=BUILD / "raykiln")
    options = parser.parse_args()

    _, floor = measure(options, triangles, 2)
    print(f"One square takes {floor:.0f} MiB.\n")
    print("| Input | Count | Seconds | MiB | Ten times as many: seconds | MiB |")
    print("|---" * 6 + "|")
    for name, (make, count) in CASES.items():
        if options.only in name:
            runs = [measure(options, make, size) for size in (count, 10 * count)]
            cells = " | ".join(f"{seconds:.3f} | {memory - floor:.0f}" for seconds, memory in runs)
            print(f"| {name} | {count:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
