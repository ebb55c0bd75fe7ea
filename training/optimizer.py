"""Muon (Jordan and others 2024) for the inner convolutions, and Adam for the rest. A step never waits for
the host, so that a CUDA graph can hold it."""

import torch
from network import Denoiser
from torch import Tensor
from torch.nn import functional

MOMENTUM = 0.95
WEIGHT_DECAY = 0.03


def orthogonalized(matrices: Tensor) -> Tensor:
    """By Newton-Schulz iteration, for a batch of wide matrices."""
    x = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-20)).bfloat16()
    for _ in range(5):
        square = x @ x.mT
        x = 3.4445 * x + (-4.775 * square + 2.0315 * square @ square) @ x
    return x.float()


class Optimizer:
    def __init__(self, model: Denoiser) -> None:
        self.inner = [layer.weight for layer in model.layers if layer not in model.heads]
        self.all = list(model.parameters())
        device = self.inner[0].device
        self.rate = torch.zeros((), device=device)
        self.rows, self.columns = max(map(len, self.inner)), max(weight[0].numel() for weight in self.inner)
        self.momentum = torch.zeros(len(self.inner), self.rows, self.columns, device=device)
        rest = [parameter for parameter in self.all if all(parameter is not weight for weight in self.inner)]
        self.adam = torch.optim.Adam(
            rest, self.rate, (0.9, 0.99), fused=True, capturable=device.type == "cuda"
        )

    def padded(self, gradient: Tensor) -> Tensor:
        matrix = gradient.flatten(1)
        return functional.pad(matrix, (0, self.columns - matrix.shape[1], 0, self.rows - len(matrix)))

    def step(self) -> None:
        with torch.no_grad():
            # Half floats overflow now and then, and one example may have a huge gradient.
            for parameter in self.all:
                parameter.grad.nan_to_num_(0, 0, 0)
            torch.nn.utils.clip_grad_norm_(self.all, 1)
            gradients = torch.stack([self.padded(weight.grad) for weight in self.inner])
            self.momentum.lerp_(gradients, 1 - MOMENTUM)
            for weight, update in zip(
                self.inner, orthogonalized(gradients.lerp(self.momentum, MOMENTUM)), strict=True
            ):
                columns = weight[0].numel()
                change = update[: len(weight), :columns].reshape(weight.shape) * (0.2 * columns**0.5)
                weight -= self.rate * (change + WEIGHT_DECAY * weight)
            self.adam.step()
