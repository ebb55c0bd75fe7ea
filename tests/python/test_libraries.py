"""PyTorch, CuPy and JAX, where they are installed."""

import gc

import numpy as np
import pytest
import raykiln
from shapes import SQUARE, SQUARE_FACES
from test_kernel import SOURCE


class Library:
    def __init__(self, name, device):
        self.name, self.is_cuda = name, device.startswith("cuda")
        self.module = pytest.importorskip("jax.numpy" if name == "jax" else name)

    def array(self, values):
        if self.name == "torch":
            return self.module.tensor(np.asarray(values), device="cuda" if self.is_cuda else "cpu")
        return self.module.asarray(values)

    def host(self, array):
        return (
            array.cpu().numpy()
            if self.name == "torch"
            else array.get()
            if self.name == "cupy"
            else np.asarray(array)
        )


@pytest.fixture(params=["torch", "cupy", "jax"])
def library(request, device, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return Library(request.param, device)


def test_layers_come_as_its_arrays_and_outlive_their_session(device, library):
    scene = raykiln.Scene()
    scene.add_mesh("wall", library.array(SQUARE.T).T, library.array(SQUARE_FACES))
    session = raykiln.Session(scene, device)
    options = {"size": 16, "spp": 2, "aov": "depth,object", "views": "sphere:3"}
    expected = session.render(**options)
    results = [
        session.render(**options, to=library.name),
        session.render(**options, to=library.name, time_limit=1e6),
    ]
    del session, scene
    gc.collect()
    for layers in results:
        np.testing.assert_array_equal(layers.image(), expected.image())
        for name, array in layers.items():
            assert type(array) is type(library.array([1]))
            assert array.__dlpack_device__()[0] == 2 or not library.is_cuda
            np.testing.assert_allclose(library.host(array), expected[name], atol=1e-6)


def test_rays_come_and_go_as_its_arrays(session, library):
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES)
    origins = library.array(np.array([[0, 0, 0, 0], [0, 0, 0, 9], [1, 2, 3, 4.0]])).T
    for directions in ([0, 0, -1], library.array([[[0, 0, -1]], [[0, 0, -2]]])):
        distance = session.cast(origins[1:], directions)["distance"]
        assert type(distance) is type(origins)
        np.testing.assert_allclose(
            library.host(distance), np.broadcast_to([2, 3, np.inf], distance.shape), rtol=1e-6
        )


def test_a_kernel_works_on_its_arrays(device, library):
    add = raykiln.Kernel(source=SOURCE, entry="add", defines={"SIGN": 1}, device=device)
    table, terms = library.array(np.ones((3, 2), np.float32)), library.array(np.arange(3.0))
    if library.name == "jax" or (library.name == "cupy" and not library.is_cuda):
        with pytest.raises(TypeError, match="write"):
            add(table, terms, 3, threads=3)
        add(table := np.ones(3, np.float32), terms, 3, threads=3)
        assert table.tolist() == [1, 2, 3]
    else:
        add(table[:, 1], terms, 3, threads=3)
        add(table, terms, 3, threads=3)
        assert library.host(table).tolist() == [[1, 2], [3, 2], [1, 3]]


def test_dlpack_needs_no_library(session):
    depth = session.render(4, 1, "depth", to="dlpack")["depth"]
    assert depth.__dlpack_device__()[0] == (2 if session.device.startswith("cuda") else 1)
    # Its own arrays are inputs like any other's.
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES)
    normals = session.cast([0.5, 0, 3], [[0, 0, -1]], to="dlpack")["normal"]
    np.testing.assert_allclose(session.cast([0.5, 0, -2], normals, to="numpy")["distance"], [2], rtol=1e-6)


def test_it_waits_for_the_work_on_its_stream(session, device, library):
    if not library.is_cuda:
        pytest.skip("only CUDA has streams")
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES)
    add = raykiln.Kernel(source=SOURCE, entry="add", defines={"SIGN": 1}, device=device)
    module, count = library.module, 1 << 16
    session.cast([0, 0, 1], [0, 0, -1])

    def late(value):
        """Rows of (0, 0, value), which take tens of milliseconds to come."""
        ones = module.ones(
            (8192, 8192), dtype=module.float32, **({"device": "cuda"} if library.name == "torch" else {})
        )
        for _ in range(4):
            ones = ones @ ones / 8192
        return rows * (ones[0, 0] * value)

    def check():
        for value in range(1, 4):
            distance = session.cast(late(value), [0, 0, -1])["distance"]
            np.testing.assert_allclose(library.host(distance), value, rtol=1e-6)
            add(sums := np.zeros(3, np.float32), late(value + 10), 3, threads=3)
            assert sums.tolist() == [0, 0, value + 10]
            session.scene.add_mesh("late", late(value + 20)[:4] + square, SQUARE_FACES)
            assert session.scene.bounds[1, 2] == value + 20
            session.scene.remove("model.late")

    rows, square = library.array(np.tile(np.float32([0, 0, 1]), (count, 1))), library.array(SQUARE)
    if library.name == "jax":
        return check()
    library.host(rows)
    with (
        module.cuda.stream(module.cuda.Stream())
        if library.name == "torch"
        else module.cuda.Stream(non_blocking=True)
    ):
        check()


def test_a_result_is_not_reused_while_queued_work_reads_it(session, device):
    torch = pytest.importorskip("torch")
    if not device.startswith("cuda"):
        pytest.skip("only CUDA has streams")
    sums = []
    with torch.cuda.stream(torch.cuda.Stream()):
        for brightness in range(1, 5):
            session.scene.set("environment.color", brightness)
            color = session.render(64, 1, to="torch")["color"]
            torch.cuda._sleep(50_000_000)
            sums.append(color[..., 0].mean())
            del color
        assert [value.item() for value in sums] == [1, 2, 3, 4]


def test_a_misaligned_slice_is_refused(device):
    torch = pytest.importorskip("torch")
    if not device.startswith("cuda"):
        pytest.skip("only CUDA's arrays are used where they are")
    # With no threads, nothing would run even if the check were gone.
    with pytest.raises(ValueError, match="multiple of 16 bytes"):
        raykiln.Kernel(source="__global__ void f(float4* all) {}")(
            torch.zeros(9, device="cuda")[1:], threads=0
        )
