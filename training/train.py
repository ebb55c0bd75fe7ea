"""Fits the denoiser to the examples."""

import time
from pathlib import Path

import torch
from augmentation import augmented
from crops import Examples
from network import COLOR, Denoiser
from optimizer import Optimizer
from torch import Tensor
from torch.nn import functional

LOSS_SCALE = 4096  # Keeps the gradients of half floats above 0.
WARMUP_SHARE = 0.02


def displayed(color: Tensor, exposure: Tensor, black: Tensor) -> Tensor:
    """About what a screen shows. Highlights are compressed, not clipped, so that they are learned too."""
    exposed = color * exposure
    return (torch.log1p(exposed) / (1 + 0.1 * torch.log1p(exposed)) + black) ** (1 / 2.2)


def loss_of(model: Denoiser, batch: tuple[Tensor, Tensor, Tensor], is_alpha: Tensor) -> Tensor:
    inputs, has_variance, references = batch
    exposure = torch.exp(0.7 * torch.randn_like(is_alpha) * (1 - is_alpha))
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
        options = {"triton.autotune_pointwise": False}
        self.augmented, self.loss_of = (
            torch.compile(function, dynamic=False, disable=device.type != "cuda", options=options)
            for function in (augmented, loss_of)
        )

    def compile_ahead(self) -> None:
        """Nothing is chosen by timing, since the GPU may be rendering."""
        with torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True):
            self.backward(Examples([], self.device))

    def backward(self, examples: Examples) -> None:
        crops = examples.crops(self.batch_size)
        self.model.zero_grad()
        (LOSS_SCALE * self.loss_of(self.model, self.augmented(crops), crops[2])).backward()

    def error_ratio(self, examples: Examples) -> float:
        """The geometric mean of the error after denoising over the error before, for fixed crops."""
        ratios = []
        with torch.no_grad(), torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(1)
            for _ in range(12):
                inputs, references, is_alpha = (values.float() for values in examples.crops(self.batch_size))
                after, before = (
                    ((image.clamp(0, 1) ** (1 / 2.2) - references.clamp(0, 1) ** (1 / 2.2)) ** 2).mean(
                        (1, 2, 3)
                    )
                    for image in (self.model(inputs, 1 - is_alpha), inputs[:, COLOR])
                )
                ratios.append((after + 1e-7) / (before + 1e-7))
        return float(torch.cat(ratios).log().mean().exp())

    def train(
        self, examples: Examples, held_out: Examples, seconds: float, rate: float, weights: Path
    ) -> None:
        print(f"at the start: error left {self.error_ratio(held_out):.4f} on held-out scenes", flush=True)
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
