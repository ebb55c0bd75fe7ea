"""Adds to a wheel the licences of the Debian libraries that auditwheel has copied into it."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def package_of(library: Path) -> str:
    # auditwheel puts a hash into each name.
    name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name, count=1)
    return subprocess.check_output(["dpkg-query", "--search", f"*/{name}"], text=True).split(":")[0]


def main() -> None:
    wheel = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.check_output([sys.executable, "-m", "wheel", "unpack", "-d", folder, wheel])
        [tree] = Path(folder).iterdir()
        [licences] = tree.glob("*.dist-info/licenses")
        for package in {package_of(library) for library in tree.glob("raykiln.libs/*")}:
            (licences / f"{package}.txt").write_bytes(
                Path("/usr/share/doc", package, "copyright").read_bytes()
            )
        subprocess.check_output([sys.executable, "-m", "wheel", "pack", "-d", wheel.parent, tree])


if __name__ == "__main__":
    main()
