"""The measure of error that docs/performance.md uses."""

import numpy as np
from exr_reader import Pixels


def relative_mse(differences: Pixels, reference: Pixels) -> float:
    """Without the worst 0.1% of pixels."""
    errors = (differences**2 / (reference**2 + 0.01)).mean(axis=-1).ravel()
    kept = errors.size - errors.size // 1000
    return float(np.partition(errors, kept - 1)[:kept].mean())
