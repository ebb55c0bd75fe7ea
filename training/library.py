"""The folder of random meshes and maps that all training scenes draw from."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from meshes import KINDS
from numpy.random import Generator
from textures import random_maps


@dataclass(frozen=True)
class Library:
    folder: Path
    variants: int  # Of each kind of mesh. There are 16 times as many sets of maps.

    def mesh(self, kind: str, rng: Generator) -> str:
        return str(self.folder / f"{kind}-{rng.integers(self.variants)}.ply")

    def maps(self, rng: Generator) -> dict[str, str]:
        index = rng.integers(16 * self.variants)
        return {use: str(self.folder / f"{use}-{index}.png") for use in ("color", "normal", "roughness")}

    def write_variant(self, variant: int) -> None:
        rng = np.random.default_rng([1, variant])
        for kind, make in KINDS.items():
            (self.folder / f"{kind}-{variant}.ply").write_bytes(make(rng).as_ply())
        for index in range(16 * variant, 16 * variant + 16):
            for use, picture in random_maps(rng).items():
                picture.save(self.folder / f"{use}-{index}.png", compress_level=1)

    def write(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor() as pool:
            list(pool.map(self.write_variant, range(self.variants)))
