"""Fits the denoiser to a folder of examples, all of which it keeps on the GPU."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from dataset import SIDE
from network import COLOR, ERROR, NORMAL, Denoiser
from optimizer import Optimizer
from torch import Tensor
from torch.nn import functional

CROP = 176
NOISE_LEVELS = 4
LOSS_SCALE = 4096  # Keeps the gradients of half floats above 0.
WARMUP_SHARE = 0.02

Batch = tuple[Tensor, Tensor, Tensor, Tensor]


class Examples:
    def __init__(self, files: list[Path], device: torch.device) -> None:
        """With no files, it has one blank example."""
        count = max(len(files), 1)
        self.noisy = torch.zeros(count, NOISE_LEVELS, SIDE, SIDE, 16, dtype=torch.half, device=device)
        self.references = torch.zeros(count, SIDE, SIDE, 3, dtype=torch.half, device=device)
        self.is_alpha = torch.zeros(count, 1, 1, 1, device=device)
        self.rotations = torch.linalg.qr(torch.randn(1024, 3, 3))[0].to(device)

        def load(index: int) -> None:
            with np.load(files[index]) as example:
                self.noisy[index] = torch.from_numpy(example["noisy"])
                self.references[index] = torch.from_numpy(example["reference"])
                self.is_alpha[index] = float(example["is_alpha"])

        with ThreadPoolExecutor() as pool:
            list(pool.map(load, range(len(files))))

    def batch(self, size: int) -> Batch:
        """Random crops, mirrored and turned: inputs, whether they have a variance, references, and whether
        they are alpha."""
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
        inside = ((steps[:, None] < CROP - choice(16)) & (steps < CROP - choice(16)) | (choice(3) > 0))[
            ..., None
        ]
        inputs = (
            self.noisy.view(-1, 16)[(example * NOISE_LEVELS + choice(NOISE_LEVELS)) * SIDE**2 + pixel]
            * inside
        )
        references = self.references.view(-1, 3)[example * SIDE**2 + pixel] * inside
        inputs = inputs.float()
        rotation = self.rotations[choice(len(self.rotations))]
        inputs[..., NORMAL] = (inputs[..., NORMAL, None] * rotation).sum(-2)
        is_alpha = self.is_alpha[example.flatten()]
        has_variance = (1 - is_alpha) * (choice(20) > 0)[..., None]
        inputs[..., ERROR] *= has_variance
        return inputs.permute(0, 3, 1, 2), has_variance, references.float().permute(0, 3, 1, 2), is_alpha


def displayed(color: Tensor, exposure: Tensor, black: Tensor) -> Tensor:
    """About what a screen shows. Highlights are compressed, not clipped, so that they are learned too."""
    exposed = color * exposure
    return (torch.log1p(exposed) / (1 + 0.1 * torch.log1p(exposed)) + black) ** (1 / 2.2)


def loss_of(model: Denoiser, batch: Batch, exposure: Tensor) -> Tensor:
    inputs, has_variance, references, is_alpha = batch
    outputs, black = model(inputs, has_variance), 0.001 + 0.15 * is_alpha
    squares = (displayed(outputs, exposure, black) - displayed(references, exposure, black)) ** 2
    typical = squares.detach().mean((1, 2, 3), keepdim=True) + 2e-6
    # Beyond several times the typical error the loss grows linearly, since references have sparks too.
    losses = (80 * typical * torch.sqrt(1 + squares / (40 * typical))).mean((1, 2, 3), keepdim=True)
    # Errors of blocks are taken in linear light, which keeps the brightness where light comes as sparks.
    blocks = [displayed(functional.avg_pool2d(image, 16), exposure, black) for image in (outputs, references)]
    drift = (blocks[0] - blocks[1]) ** 2
    losses = losses + 0.5 * (8 * typical * torch.sqrt(1 + drift / (4 * typical))).mean(
        (1, 2, 3), keepdim=True
    )
    # Nearly converged pictures count almost as much as noisy ones.
    return (losses * typical**-0.7).mean()


class Trainer:
    def __init__(self, device: torch.device, batch_size: int) -> None:
        torch.manual_seed(0)
        torch.backends.cudnn.benchmark = True
        self.device, self.batch_size = device, batch_size
        self.model = Denoiser().to(device, memory_format=torch.channels_last)
        self.loss_of = torch.compile(
            loss_of,
            dynamic=False,
            disable=device.type != "cuda",
            options={"triton.autotune_pointwise": False},
        )

    def compile_ahead(self) -> None:
        """Nothing is chosen by timing, since the GPU may be rendering."""
        with torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True):
            self.backward(Examples([], self.device))

    def backward(self, examples: Examples) -> None:
        batch = examples.batch(self.batch_size)
        exposure = torch.exp(0.7 * torch.randn_like(batch[3]) * (1 - batch[3]))
        self.model.zero_grad()
        (LOSS_SCALE * self.loss_of(self.model, batch, exposure)).backward()

    def error_ratio(self, examples: Examples) -> float:
        """The geometric mean of the error after denoising over the error before, for fixed crops."""
        ratios = []
        with torch.no_grad(), torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(1)
            for _ in range(12):
                inputs, has_variance, references, _ = examples.batch(self.batch_size)
                after, before = (
                    ((image.clamp(0, 1) ** (1 / 2.2) - references.clamp(0, 1) ** (1 / 2.2)) ** 2).mean(
                        (1, 2, 3)
                    )
                    for image in (self.model(inputs, has_variance), inputs[:, COLOR])
                )
                ratios.append((after + 1e-7) / (before + 1e-7))
        return float(torch.cat(ratios).log().mean().exp())

    def train(
        self, examples: Examples, held_out: Examples, seconds: float, rate: float, weights: Path
    ) -> None:
        optimizer = Optimizer(self.model)

        def step() -> None:
            self.backward(examples)
            optimizer.step()

        run = step
        if self.device.type == "cuda":
            with torch.cuda.stream(torch.cuda.Stream()):
                for _ in range(3):
                    step()
            torch.cuda.synchronize()
            with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
                step()
            run = graph.replay
        start, steps, reports, share = time.time(), 0, 1, 0.0
        while share < 1:
            optimizer.rate.fill_(rate * min(share / WARMUP_SHARE + 0.01, 1, (1 - share) / 0.8))
            run()
            steps += 1
            if steps % 20 == 0:
                optimizer.rate.item()  # Keeps the clock in step with the GPU.
            share = (time.time() - start) / seconds
            if share >= min(reports / 5, 1):
                reports += 1
                self.model.save(weights)
                print(
                    f"step {steps}: error left {self.error_ratio(held_out):.4f} on held-out scenes, "
                    f"{self.error_ratio(examples):.4f} on the others",
                    flush=True,
                )
