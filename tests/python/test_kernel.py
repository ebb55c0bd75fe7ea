import numpy as np
import pytest
import raykiln

SOURCE = """#include <compat/prelude.h>
kernel void add(global float* sums, global const float* terms, int count,
                float weight,  // = 1
                float2 unused) {  // = (0, 0)
  const int i = get_global_id(0);
  if (i < count) sums[i] += SIGN * weight * terms[i];
}
kernel void halve(write_only image2d_t half_size, read_only image2d_t picture,
                  sampler_t picture_sampler, int2 size) {
  const int2 at = make_int2(get_global_id(0), get_global_id(1));
  const float2 place = make_float2((at.x + 0.5f) / size.x, (at.y + 0.5f) / size.y);
  if (at.x < size.x && at.y < size.y)
    write_imagef(half_size, at, read_imagef(picture, picture_sampler, place));
}
"""


@pytest.fixture
def add(device):
    return raykiln.Kernel(source=SOURCE, entry="add", defines={"SIGN": -1}, device=device)


def test_it_changes_a_strided_array_in_place(add):
    table = np.ones((5, 2), np.float32)
    add(table[::-1, 1], range(5), 5, threads=5)
    np.testing.assert_array_equal(table, [[1, -3], [1, -2], [1, -1], [1, 0], [1, 1]])
    add(table, table, weight=np.float64(0.5), count=10, threads=10)
    assert table[0].tolist() == [0.5, -1.5]


def test_it_reads_and_writes_images_from_a_file(device, tmp_path):
    (tmp_path / "two.cl").write_text(SOURCE)
    picture = np.random.default_rng(0).random((4, 6, 4))
    small = np.zeros((2, 3, 4), np.float32)
    raykiln.Kernel(tmp_path / "two.cl", entry="halve", defines={"SIGN": 1}, device=device)(
        small, picture, (3, 2), threads=(3, 2)
    )
    np.testing.assert_allclose(small, picture.reshape(2, 2, 3, 2, 4).mean((1, 3)), atol=1e-5)


def test_a_source_in_its_apis_own_dialect_takes_structs(device):
    head, index = (
        ("__global__ void f(", "threadIdx.x")
        if "cuda" in device
        else ("kernel void f(global ", "get_global_id(0)")
    )
    source = (
        f"typedef struct {{ int a; float b; }} Pair;\n{head}Pair* all, Pair one) {{ all[{index}] = one; }}"
    )
    pairs = np.zeros(3, [("a", "i4"), ("b", "f4")])
    raykiln.Kernel(source=source, device=device)(pairs, np.array((7, 0.5), pairs.dtype), threads=3, block=3)
    assert pairs.tolist() == [(7, 0.5)] * 3


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        ({"sums": np.zeros(4)}, TypeError, "must hold float32, and not float64"),
        ({"sums": np.zeros(4, ">f4")}, TypeError, "must hold float32"),
        ({"sums": [0.0] * 4}, TypeError, "can be written"),
        ({"sums": np.broadcast_to(np.float32(0), 4)}, TypeError, "can be written"),
        ({"terms": None}, TypeError, "terms must hold numbers"),
        ({"count": 1.5}, raykiln.Error, "whole number"),
        ({"unused": 1}, raykiln.Error, "2 numbers"),
        ({"cuont": 4}, TypeError, "cuont"),
        ({"threads": -1}, ValueError, "threads"),
        ({"block": 1 << 20}, raykiln.Error, "block|group"),
    ],
)
def test_a_wrong_argument_says_why(add, change, kind, text):
    with pytest.raises(kind, match=text):
        add(**{"sums": np.zeros(4, np.float32), "terms": np.ones(4), "count": 4, "threads": 4} | change)


def test_what_is_missing_or_does_not_compile_is_named(add, device):
    with pytest.raises(raykiln.Error, match="terms.*has no value"):
        add(np.zeros(4, np.float32), count=4, threads=4)
    with pytest.raises(raykiln.BuildError, match="SIGN"):
        raykiln.Kernel(source=SOURCE, device=device)
    with pytest.raises(ValueError, match="'add', 'halve'"):
        raykiln.Kernel(source=SOURCE, defines={"SIGN": 1}, device=device)
