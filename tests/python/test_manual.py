import re

import numpy as np
import pytest
from shapes import ROOT


@pytest.mark.parametrize("with_torch", [False, True])
def test_the_manuals_examples_run_in_order(tmp_path, monkeypatch, with_torch):
    if with_torch:
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        if with_torch or "torch" not in block:
            exec(block, names)
    assert names["names"] == ["ball", None] and names["depth"].shape == (240, 320)
    np.testing.assert_array_equal(names["values"], [0, 2, 4, 6, 8])
    assert (tmp_path / "view-3.png").exists()
