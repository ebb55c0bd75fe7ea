"""Threads, signals, forks, memory and exits."""

import ast
import gc
import inspect
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import raykiln
from shapes import FIRST_ENVIRONMENT, ROOT, SQUARE, SQUARE_FACES, run, run_python, terrain

ENDLESS = 1 << 24


def test_results_outlive_everything_and_a_closed_session_says_so(device):
    scene = raykiln.Scene()
    scene.add_mesh("wall", SQUARE, SQUARE_FACES)
    with raykiln.Session(scene, device) as session:
        del scene
        layers = session.render(8, 1, "object")
        row = session.cast([0, 0, 2], [[0, 0, -1]])["distance"][:1]
    with pytest.raises(raykiln.Error, match="closed"):
        session.render()
    del session
    gc.collect()
    assert row == pytest.approx(2) and layers.object_names[layers["object"][4, 4]] == "wall"
    assert layers.image().shape == (8, 8, 4)


def test_progress_grows_while_other_threads_run_and_its_exception_stops_the_render(session):
    shares, other_ran = [], threading.Event()

    def watch(share):
        shares.append(share)
        threading.Thread(target=other_ran.set).start()
        if len(set(shares)) > 2 and other_ran.is_set():
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        session.render(256, ENDLESS, progress=watch)
    assert shares == sorted(shares) and shares[-1] < 1
    assert session.render(4, 1, progress=shares.append)["color"].min() == 1 and shares[-1] == 1


def test_threads_share_a_session_and_a_scene(session):
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES)

    def work(number):
        session.scene.add_light(f"lamp{number % 2}", intensity=number)
        return session.render(3, 1, "depth", camera=raykiln.Camera([0, 0, number]))["depth"][1, 1]

    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_allclose(list(pool.map(work, range(1, 17))), range(1, 17), rtol=1e-6)


def test_ctrl_c_stops_a_render_and_the_session_goes_on(device):
    script = f"""
import signal, raykiln
signal.signal(signal.SIGINT, signal.default_int_handler)
session = raykiln.Session(raykiln.Scene(), "{device}")
def announce(share):
    if share > 0 and not said:
        said.append(print("rendering", flush=True))
try:
    said = []
    session.render(256, {ENDLESS}, progress=announce)
except KeyboardInterrupt:
    print(session.render(2, 1)["color"].shape, flush=True)
said = []
session.render(256, {ENDLESS}, progress=announce)
"""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": FIRST_ENVIRONMENT}
    with subprocess.Popen([sys.executable, "-c", script], **options) as child:
        for expected in ("rendering", "(2, 2, 4)", "rendering"):
            assert child.stdout.readline().strip() == expected
            if expected == "rendering":
                child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
        assert child.stderr.read().strip().endswith("KeyboardInterrupt")


def test_a_forked_child_gets_advice_and_both_exit_cleanly(device):
    script = f"""
import os, sys, raykiln
session = raykiln.Session(raykiln.Scene(), "{device}")
kept = session.render(2, 1, to="dlpack")
if os.fork() == 0:
    try:
        session.render(2, 1)
    except raykiln.Error as error:
        del session
        print(error, flush=True)
        os._exit(0)
sys.exit(os.wait()[1])
"""
    assert "spawn" in run_python(script).stdout


def test_a_missing_driver_says_what_to_install(tmp_path):
    script = "import raykiln; raykiln.Session(raykiln.Scene(), 'cpu')"
    finished = run(
        "env",
        "-u",
        "OCL_ICD_FILENAMES",
        f"OCL_ICD_VENDORS={tmp_path}",
        sys.executable,
        "-c",
        script,
        status=1,
    )
    assert "pocl-opencl-icd" in finished.stderr


def test_memory_stays_flat_over_a_thousand_scenes(session):
    vertices, faces = terrain(20)

    def resident_after(scenes):
        for number in scenes:
            session.scene = scene = raykiln.Scene()
            scene.add_mesh(f"mesh{number}", vertices * (1 + number / 1000), faces)
            scene.set("environment.map", np.full((32, 64, 3), 1.0 + number))
            session.render(48, 1, "depth", to="dlpack")
            session.cast(vertices, [0, 0, 1])
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    # A mesh, a picture or a result that was kept would add 25 MB or more.
    warm = resident_after(range(200))
    assert resident_after(range(200, 1200)) - warm < 8e6


def test_the_module_links_no_gl():
    libraries = run("ldd", raykiln._native.__file__).stdout
    assert "libOpenCL" in libraries
    assert not any(name in libraries for name in ("libGL", "libEGL", "libOpenGL", "libX11", "libglfw"))


def test_the_stub_and_the_docstrings_cover_everything():
    def members(tree):
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        return sorted(
            (
                getattr(owner, "name", ""),
                node.name,
                [argument.arg for argument in node.args.posonlyargs + node.args.args],
            )
            for owner in [tree, *classes]
            for node in owner.body
            if isinstance(node, ast.FunctionDef)
        )

    generator = pytest.importorskip("nanobind.stubgen").StubGen(raykiln._native)
    generator.put(raykiln._native)
    stub = Path(raykiln.__file__).with_name("_native.pyi").read_text()
    assert members(ast.parse(stub)) == members(ast.parse(generator.get()))
    for public in (getattr(raykiln, name) for name in raykiln.__all__):
        own = [member for name, member in vars(public).items() if not name.startswith("_")]
        for member in [public, *(one for one in own if inspect.isroutine(one) or isinstance(one, property))]:
            assert member.__doc__, member


def test_the_wheel_has_the_librarys_version():
    assert f'\nversion = "{raykiln.__version__}"\n' in (ROOT / "pyproject.toml").read_text()
