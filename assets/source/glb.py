"""A small writer of binary glTF."""

import json
import math
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from shapes import Mesh, Vec3

FLOAT, UNSIGNED_SHORT = 5126, 5123


class Glb:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.binary = bytearray()
        self.views: dict[bytes, int] = {}

    def _index(self, kind: str, item: dict[str, Any]) -> int:
        """Equal items are stored once."""
        if item not in self.lists[kind]:
            self.lists[kind].append(item)
        return self.lists[kind].index(item)

    def _view(self, data: bytes) -> int:
        if data not in self.views:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
            self.views[data] = self._index("bufferViews", view)
            self.binary += data + bytes(-len(data) % 4)
        return self.views[data]

    def _vectors(self, vectors: Sequence[Sequence[float]]) -> int:
        layout = struct.Struct(f"<{len(vectors[0])}f")
        data = b"".join(layout.pack(*vector) for vector in vectors)
        axes = list(zip(*layout.iter_unpack(data), strict=True))
        accessor = {"bufferView": self._view(data), "componentType": FLOAT, "count": len(vectors)}
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        return self._index("accessors", {**accessor, "type": f"VEC{len(axes)}", **bounds})

    def _texture(self, png: bytes) -> dict[str, int]:
        image = self._index("images", {"bufferView": self._view(png), "mimeType": "image/png"})
        return {"index": self._index("textures", {"source": image})}

    def material(
        self,
        name: str,
        color: Vec3 = (1, 1, 1),
        roughness: float = 1,
        metallic: float = 0,
        color_map: bytes = b"",
        finish_map: bytes = b"",
    ) -> int:
        """The finish map has roughness in green, and metal in blue."""
        values: dict[str, Any] = {
            "baseColorFactor": [*color, 1],
            "roughnessFactor": roughness,
            "metallicFactor": metallic,
        }
        if color_map:
            values["baseColorTexture"] = self._texture(color_map)
        if finish_map:
            values["metallicRoughnessTexture"] = self._texture(finish_map)
        return self._index("materials", {"name": name, "pbrMetallicRoughness": values, "doubleSided": True})

    def mesh(self, mesh: Mesh, material: int) -> int:
        view = self._view(struct.pack(f"<{len(mesh.indices)}H", *mesh.indices))
        indices = {
            "bufferView": view,
            "componentType": UNSIGNED_SHORT,
            "count": len(mesh.indices),
            "type": "SCALAR",
        }
        arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals}
        attributes = {name: self._vectors(array) for name, array in arrays.items()}
        attributes["TEXCOORD_0"] = self._vectors(mesh.uvs)
        primitive = {
            "attributes": attributes,
            "indices": self._index("accessors", indices),
            "material": material,
        }
        return self._index("meshes", {"primitives": [primitive]})

    def place(
        self, name: str, mesh: int, position: Vec3, yaw: float = 0, roll: float = 0, scale: Vec3 = (1, 1, 1)
    ) -> None:
        """Turns it by `roll` degrees about Z, and then by `yaw` about Y."""
        y, z = math.radians(yaw) / 2, math.radians(roll) / 2
        rotation = [
            math.sin(y) * math.sin(z),
            math.sin(y) * math.cos(z),
            math.cos(y) * math.sin(z),
            math.cos(y) * math.cos(z),
        ]
        parts = {"translation": position, "rotation": rotation, "scale": scale}
        rounded = {key: [round(value, 6) for value in values] for key, values in parts.items()}
        self.lists["nodes"].append({"name": name, "mesh": mesh, **rounded})

    def to_bytes(self) -> bytes:
        document = {
            "asset": {"version": "2.0", "copyright": "The raykiln authors, MIT licence"},
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self.lists["nodes"])))}],
            "buffers": [{"byteLength": len(self.binary)}],
            **self.lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
