"""Keeps the rendered examples on the GPU, and draws crops from them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from dataset import SIDE
from torch import Tensor

CROP = 176
NOISE_LEVELS = 4

# Inputs, references, and whether they are alpha.
Crops = tuple[Tensor, Tensor, Tensor]


class Examples:
    def __init__(self, files: list[Path], device: torch.device) -> None:
        """With no files, it has one blank example."""
        count = max(len(files), 1)
        self.noisy = torch.zeros(count, NOISE_LEVELS, SIDE, SIDE, 16, dtype=torch.half, device=device)
        self.references = torch.zeros(count, SIDE, SIDE, 3, dtype=torch.half, device=device)
        self.is_alpha = torch.zeros(count, 1, 1, 1, device=device)

        def load(index: int) -> None:
            with np.load(files[index]) as example:
                self.noisy[index] = torch.from_numpy(example["noisy"])
                self.references[index] = torch.from_numpy(example["reference"])
                self.is_alpha[index] = float(example["is_alpha"])

        with ThreadPoolExecutor() as pool:
            list(pool.map(load, range(len(files))))

    def crops(self, size: int) -> Crops:
        """Random crops, mirrored and turned."""
        device = self.noisy.device

        def choice(count: int) -> Tensor:
            return torch.randint(count, (size, 1, 1), device=device)

        steps = torch.arange(CROP, device=device)
        rows, columns = (
            choice(SIDE - CROP + 1) + torch.where(choice(2) == 0, axis, CROP - 1 - axis)
            for axis in (steps[:, None], steps)
        )
        is_turned, example = choice(2) == 0, choice(len(self.noisy))
        pixel = torch.where(is_turned, columns * SIDE + rows, rows * SIDE + columns)
        # A picture's sides need not be multiples of 16.
        inside = (steps[:, None] < CROP - choice(16)) & (steps < CROP - choice(16)) | (choice(3) > 0)
        inputs = self.noisy.view(-1, 16)[(example * NOISE_LEVELS + choice(NOISE_LEVELS)) * SIDE**2 + pixel]
        references = self.references.view(-1, 3)[example * SIDE**2 + pixel]
        inputs, references = (
            (image * inside[..., None]).permute(0, 3, 1, 2) for image in (inputs, references)
        )
        return inputs, references, self.is_alpha[example.flatten()]
