"""Remakes the denoiser's weights: generates scenes, renders them, trains, and stores the outputs that a test
holds the kernels to. All examples must fit on an NVIDIA GPU, at 35 MB each."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from dataset import VIEWS_PER_WORLD, ExampleJob
from known_outputs import write_known_outputs
from library import Library
from train import Examples, Trainer

ROOT = Path(__file__).resolve().parent.parent


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/raykiln-examples", help="the renderer")
    parser.add_argument(
        "--device", choices=["cuda", "cpu"], default="cuda", help="a CPU only tries the steps"
    )
    parser.add_argument("--workers", type=int, default=7, help="renderers that run at once")
    parser.add_argument("--variants", type=int, default=24, help="meshes of each kind")
    parser.add_argument("--reference-spp", type=int, default=640, help="samples of a reference")
    parser.add_argument("--render-seconds", type=float, default=440, help="time for rendering")
    parser.add_argument("--train-seconds", type=float, default=400, help="time for training")
    parser.add_argument("--batch", type=int, default=24, help="crops in a step")
    parser.add_argument("--rate", type=float, default=1.2e-3, help="the greatest learning rate")
    parser.add_argument(
        "--weights", type=Path, default=ROOT / "kernels/denoise/weights.f16", help="the result"
    )
    parser.add_argument(
        "--outputs", type=Path, default=ROOT / "tests/session/denoised.f32", help="for the test"
    )
    return parser.parse_args()


def render_examples(options: argparse.Namespace, folder: Path, trainer: Trainer) -> None:
    library = Library(folder / "library", options.variants)
    library.write()
    deadline = time.time() + options.render_seconds
    job = ExampleJob(options.program, options.device, library, folder, options.reference_spp, deadline)
    with ProcessPoolExecutor(options.workers) as pool:
        workers = pool.map(job.run, range(options.workers))
        trainer.compile_ahead()
        list(workers)


def main() -> None:
    options = parse_options()
    trainer = Trainer(torch.device(options.device), options.batch)
    with TemporaryDirectory() as folder:
        render_examples(options, Path(folder), trainer)
        files = sorted(Path(folder).glob("*.npz"))
        # The first world of each worker is held out.
        held_out = [file for file in files if int(file.stem.split("-")[1]) < VIEWS_PER_WORLD]
        kept = [file for file in files if file not in held_out] or held_out
        print(f"{len(kept)} examples, and {len(held_out)} held out", flush=True)
        sets = Examples(kept, trainer.device), Examples(held_out, trainer.device)
    trainer.train(*sets, options.train_seconds, options.rate, options.weights)
    write_known_outputs(options.weights, options.outputs)


if __name__ == "__main__":
    main()
