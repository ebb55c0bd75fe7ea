"""Random rooms, yards and studio sets, in metres, and random views of them."""

import json
from collections.abc import Callable

import materials
import numpy as np
from library import Library
from materials import Table, log_uniform
from numpy.random import Generator
from numpy.typing import ArrayLike
from textures import Array, random_color

# The least and greatest size of each kind of thing along each axis.
THINGS = {
    "vase": ([0.08, 0.15, 0.08], [0.6, 2, 0.6]),
    "cup": ([0.08, 0.1, 0.08], [0.6, 0.6, 0.6]),
    "blob": ([0.1, 0.1, 0.1], [1.4, 1, 1.4]),
    "knot": ([0.2, 0.2, 0.2], [1, 1, 1]),
    "hair": ([0.3, 0.3, 0.3], [1.2, 1.5, 1.2]),
    "foliage": ([0.3, 0.3, 0.3], [1.5, 1.8, 1.5]),
    "slats": ([0.4, 0.4, 0.01], [2, 2, 0.05]),
    "railing": ([0.8, 0.6, 0.04], [3, 1.2, 0.1]),
    "curtain": ([0.7, 1, 0.08], [2, 2.5, 0.25]),
    "relief": ([0.4, 0.4, 0.02], [1, 2, 0.06]),
    "stairs": ([0.7, 0.7, 1], [1.5, 2.5, 3]),
    "table": ([0.4, 0.5, 0.4], [1.6, 1, 1]),
    "shelves": ([0.6, 0.7, 0.2], [1.5, 2, 0.4]),
    "arch": ([1, 1.8, 0.2], [3, 3, 0.5]),
    "box": ([0.1, 0.1, 0.1], [1.2, 1, 1.2]),
    "sphere": ([0.1, 0.1, 0.1], [0.7, 0.7, 0.7]),
}
WALL = 0.15


def toml_value(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        return toml_value(value.tolist())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value)


class World:
    """The floor is at a height of 0, and things stand within `size` around the origin."""

    def __init__(self, rng: Generator, library: Library) -> None:
        self.rng, self.library = rng, library
        self.size = np.array([rng.uniform(3, 9), rng.uniform(2.4, 5), rng.uniform(3, 9)])
        self.sights: list[Array] = []
        self.has_alpha = False
        self.scene: Table = {"model": [], "light": [], "material": materials.every_feature(rng, library)}
        self.scene |= {"environment": {"color": 0}, "film": {"exposure": 0}}
        self.bounces = rng.choice([2, 4, 6, 8, 8, 8, 12])
        (self.build_room, self.build_yard, self.build_studio)[rng.choice(3, p=[0.68, 0.17, 0.15])]()

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def point(self, low: float = 0, high: float = 0) -> Array:
        return self.size * self.rng.uniform([-0.45, low, -0.45], [0.45, high, 0.45])

    def material(self, kind: Callable[[Generator, Library], Table] | Table) -> str:
        name = f"m{len(self.scene['material'])}"
        self.scene["material"][name] = kind if isinstance(kind, dict) else kind(self.rng, self.library)
        return name

    def add(
        self, kind: str, foot: ArrayLike, size: ArrayLike, material: str, turn: ArrayLike = (0, 0, 0)
    ) -> None:
        is_shape = kind in ("box", "sphere", "backdrop")
        model = (
            {"shape": kind} if is_shape else {"file": self.library.mesh(kind, self.rng), "smooth_angle": 35}
        )
        placement = {"position": np.asarray(foot), "scale": np.asarray(size), "rotation": np.asarray(turn)}
        self.scene["model"].append(
            {"name": f"o{len(self.scene['model'])}", "material": material} | model | placement
        )

    def add_things(self, count: int, floating: float) -> None:
        for kind in self.rng.choice([*THINGS, "vase", "cup", "blob", "table"], count):
            low, high = np.log(THINGS[kind])
            size = np.exp(low + (high - low) * np.clip(self.rng.random() + self.rng.normal(0, 0.1, 3), 0, 1))
            foot, turn = self.point(), np.array([0, self.rng.uniform(0, 360) * self.chance(0.7), 0])
            if self.chance(floating):
                foot, turn = self.point(0.1, 0.7), turn + self.rng.normal(0, 40, 3)
            is_glass = kind in ("cup", "sphere", "vase") and self.chance(0.3)
            material = self.material(materials.glass if is_glass else materials.any_material)
            self.add(kind, foot + [0, 0.001, 0], size, material, turn)
            self.sights.append(foot + size * [0, self.rng.uniform(0, 1), 0])

    def add_water(self) -> None:
        material = {"base_color": 1, "transmission": 1, "roughness": 0, "ior": 1.33}
        material["attenuation_color"] = random_color(self.rng) ** 0.15
        size = self.size * [1.01, 0, 1.01] + [0, self.rng.uniform(0.3, 0.9), 0]
        self.add("water", [0, -0.01, 0], size, self.material(material))

    def light_color(self) -> Array:
        return np.exp(self.rng.normal(0, self.rng.choice([0, 0, 0.1, 0.35]), 3))

    def add_daylight(self) -> None:
        kind = self.rng.integers(4)
        sky = {"elevation": self.rng.uniform(5, 80), "azimuth": self.rng.uniform(0, 360)}
        picture = {
            "map": self.library.maps(self.rng)[self.rng.choice(["color", "roughness"])],
            "intensity": 4,
        }
        self.scene["environment"] = ({"sky": sky}, picture, {"color": self.light_color()})[min(kind, 2)]
        if kind > 0 and self.chance(0.5):
            sun = {"type": "sun", "direction": self.rng.uniform([-1, -1, -1], [1, -0.2, 1])}
            sun |= {"intensity": log_uniform(self.rng, 2, 15), "angle": self.rng.choice([0, 0.5, 3, 10])}
            self.scene["light"].append(sun | {"color": self.light_color()})

    def add_lamp(self, position: Array, power: float, kind: str) -> None:
        """`power` is about its irradiance at a distance of 1."""
        color, aim = self.light_color(), self.point(0, 0.3) - position
        if kind == "rect":
            size = np.array([log_uniform(self.rng, 0.1, 2), log_uniform(self.rng, 0.1, 2)])
            light = {"type": "rect", "size": size, "intensity": power / size.prod(), "direction": aim}
        elif kind in ("point", "spot"):
            light = {"type": kind, "intensity": power, "radius": self.rng.choice([0, 0.02, 0.1])}
            light |= {"direction": aim, "angle": self.rng.uniform(20, 120)} if kind == "spot" else {}
        else:
            width = (
                log_uniform(self.rng, 0.006, 0.03) if kind == "bulb" else log_uniform(self.rng, 0.03, 0.25)
            )
            glow = self.material({"emission": color * power / width**2, "base_color": 0})
            self.add("sphere", position - [0, width / 2, 0], width, glow)
            if kind == "bulb":
                self.add("cup", position - [0, 0.12, 0], [0.2, 0.3, 0.2], self.material(materials.glass))
            if kind == "shaded":
                cover = self.material(materials.translucent if self.chance(0.5) else materials.any_material)
                self.add("shade", position - [0, 0.2, 0], 0.45, cover, [180 * self.rng.integers(2), 0, 0])
            self.sights.append(position)
            return
        self.scene["light"].append(light | {"position": position, "color": color})

    def add_wall(self, side: int, material: str, opening: str | None) -> None:
        length, height, distance = self.size[2 * (side % 2)], self.size[1], self.size[2 - 2 * (side % 2)] / 2
        cosine, sine = np.cos(side * np.pi / 2), np.sin(side * np.pi / 2)

        def put(kind: str, x: ArrayLike, y: ArrayLike, out: float, depth: float, name: str) -> Array:
            across, away = np.mean(x), distance + out
            foot = np.array([cosine * across + sine * away, np.min(y), cosine * away - sine * across])
            self.add(kind, foot, [np.ptp(x), np.ptp(y), depth], name, [0, 90 * side, 0])
            return foot + [0, np.ptp(y) / 2, 0]

        ends, left = [-length / 2 - WALL, length / 2 + WALL], length * self.rng.uniform(-0.45, 0.1)
        x = [
            left,
            left
            + (length * self.rng.uniform(0.1, 0.35) if opening == "window" else self.rng.uniform(0.05, 0.4)),
        ]
        y = [
            height * self.rng.uniform(0.1, 0.4) if opening == "window" else 0.01,
            height * self.rng.uniform(0.6, 0.95),
        ]
        spans = [
            ([ends[0], x[0]], [0, height]),
            ([x[1], ends[1]], [0, height]),
            (x, [0, y[0]]),
            (x, [y[1], height]),
        ]
        for across, up in spans if opening else [(ends, [0, height])]:
            put("box", across, up, WALL / 2, WALL, material)
        put("box", ends, [0, self.rng.uniform(0.05, 0.15)], 0, 0.03, self.material(materials.paint))
        if opening == "window":
            self.sights.append(put("slats", x, y, 0.04, 0.03, self.material(materials.paint)))
            if self.chance(0.3):
                put(
                    "box",
                    x,
                    y,
                    0.1,
                    0.006,
                    self.material({"base_color": 1, "transmission": 1, "roughness": 0}),
                )
            if self.chance(0.2):
                put("curtain", x, y, -0.15, 0.12, self.material(materials.translucent))
        for place in range(0 if opening else self.rng.integers(4)):
            low = [length * self.rng.uniform(-0.5, 0.3), self.rng.uniform(0.1, 1.5)]
            x, y = ([at, at + self.rng.uniform(0.3, 1.8)] for at in low)
            mirror = {"base_color": 0.9, "metallic": 1, "roughness": 0}
            kind, surface = (
                ("box", mirror) if self.chance(0.3) else (self.rng.choice(["box", "relief"]), None)
            )
            name = self.material(surface or materials.any_material)
            self.sights.append(put(kind, x, y, -0.03 - 0.01 * place, 0.04, name))

    def add_floor(self, width: ArrayLike) -> None:
        surface = self.material(materials.glossy if self.chance(0.5) else materials.matte)
        self.add("box", [0, -WALL, 0], np.multiply(width, [1, 0, 1]) + [0, WALL, 0], surface)

    def build_room(self) -> None:
        light = self.rng.choice(
            ["windows", "gap", "roofless", "lamps", "many"], p=[0.3, 0.08, 0.12, 0.42, 0.08]
        )
        walls = self.material(materials.paint if self.chance(0.6) else materials.matte)
        self.add_floor(self.size + 2 * WALL)
        for side in range(4):
            has_window = light == "windows" and (side == 0 or self.chance(0.3))
            opening = "window" if has_window else "gap" if light == "gap" and side == 0 else None
            self.add_wall(side, walls if self.chance(0.7) else self.material(materials.matte), opening)
        cover = self.rng.uniform(0.1, 0.8) if light == "roofless" else 1.2
        self.add(
            "box",
            self.size * [0.6 - cover / 2, 1, 0],
            self.size * [cover, 0.05, 1.2],
            self.material(materials.paint),
        )
        self.add_things(self.rng.integers(15, 60), 0.25)
        if light in ("windows", "gap", "roofless"):
            self.add_daylight()
        if light == "roofless" and self.chance(0.45):
            self.add_water()
        kinds = ["rect", "rect", "point", "spot", "globe", "shaded", "shaded", "bulb"]
        for _ in range(self.rng.choice([1, 1, 2, 4]) if light == "lamps" else self.chance(0.15)):
            self.add_lamp(self.point(0.35, 0.92), log_uniform(self.rng, 1, 10), self.rng.choice(kinds))
        kind = self.rng.choice(["point", "globe"])
        for _ in range(self.rng.integers(20, 150) if light == "many" else 0):
            self.add_lamp(self.point(0.03, 0.95), log_uniform(self.rng, 0.02, 0.3), kind)

    def build_yard(self) -> None:
        self.add_floor(self.rng.uniform(10, 60))
        self.add_things(self.rng.integers(25, 80), 0.3)
        self.add_daylight()
        if self.chance(0.15):
            self.add_water()

    def build_studio(self) -> None:
        self.size = np.array([2.5, 2.5, 2.5])
        self.add_things(self.rng.integers(2, 10), 0.1)
        studio = self.rng.choice(["classic", "tent", "strips", "overhead", "rim", "window"])
        self.scene["environment"] = {"studio": studio, "rotation": self.rng.uniform(0, 360)}
        if self.chance(0.25):
            self.add_daylight()
        for _ in range(self.rng.integers(3)):
            self.add_lamp(
                2 * self.point(0.4, 0.8), log_uniform(self.rng, 3, 40), self.rng.choice(["rect", "spot"])
            )
        self.has_alpha = self.chance(0.6)
        self.scene["film"]["transparent"] = self.has_alpha
        self.scene["ground"] = {"height": 0, "color": random_color(self.rng)}

    def view(self, side: int) -> str:
        """A scene file for a square of `side` pixels, out of a larger picture."""
        target = self.sights[self.rng.integers(len(self.sights))] if self.chance(0.85) else self.point(0, 0.8)
        target = target + self.rng.normal(0, 0.15, 3)
        places = [self.point(0.3, 0.75) * (2 if "ground" in self.scene else 1) for _ in range(3)]
        position = max(places, key=lambda place: float(np.linalg.norm(place - target)))
        half_height = self.rng.uniform(0.25, 0.7) * side / log_uniform(self.rng, 400, 1500)
        camera = {"position": position, "target": target, "fov": np.degrees(2 * np.arctan(half_height))}
        if self.chance(0.16):
            focus = np.linalg.norm(position - target) * log_uniform(self.rng, 0.5, 1.5)
            camera |= {"aperture": focus * half_height * log_uniform(self.rng, 0.02, 0.25), "focus": focus}
        render = {"size": [side, side], "bounces": self.bounces}
        tables = self.scene | {"camera": camera, "render": render}
        return "".join(f"{key} = {toml_value(value)}\n" for key, value in tables.items())
