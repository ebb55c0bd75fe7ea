"""Gives arguments to a Python script's own parser, and exits before any work: SCRIPT ARGUMENT..."""

import argparse
import runpy
import sys
from pathlib import Path
from unittest.mock import MagicMock

parse_known_args = argparse.ArgumentParser.parse_known_args


def parse_and_exit(parser, args=None, namespace=None):
    parser.allow_abbrev = False
    _, rest = parse_known_args(parser, args, namespace)
    passes_on_to_gtest = parser.prog == "scripts/test"
    unknown = [word for word in rest if not (passes_on_to_gtest and word.startswith("--gtest_"))]
    sys.exit(f"unrecognized arguments: {' '.join(unknown)}" if unknown else 0)


# bench/validate installs these for itself.
for name in ("drjit", "flip_evaluator", "mitsuba", "numpy", "numpy.typing", "PIL"):
    sys.modules[name] = MagicMock()
argparse.ArgumentParser.parse_known_args = parse_and_exit
sys.argv.pop(0)
sys.path.insert(0, str(Path(sys.argv[0]).parent))
runpy.run_path(sys.argv[0], run_name="__main__")
sys.exit("the script ran without parsing its arguments")
