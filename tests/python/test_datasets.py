"""The command line's --views and --poses, and the examples."""

import json
import re
import shutil
import sys

import numpy as np
import pytest
import raykiln
from PIL import Image
from shapes import ROOT, carried, pixel_centres, read_exr, read_json, run, stacked, translation, unproject

SCENE = """
render = { size = [64, 48], spp = 1 }
environment = { color = 1 }
material = { "r\u00f6d" = { base_color = [1, 0, 0] } }
model = [{ shape = "box", material = "r\u00f6d", position = [-0.6, 0, 0] },
         { shape = "sphere", position = [0.6, 0, 0] }]
"""


@pytest.fixture
def render(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.toml").write_text(SCENE)
    return lambda words, status=0: (
        run("raykiln", "render", "scene.toml", "--device", device, *words.split(), status=status).stderr
    )


def nerf_points(poses, frame, depth):
    """As NeRF's and Nerfstudio's readers make their rays."""
    x, y = (pixel_centres(depth) + 0.5).transpose(2, 0, 1)
    rays = np.stack(
        [(x - poses["cx"]) / poses["fl_x"], (poses["cy"] - y) / poses["fl_y"], -np.ones_like(x)], -1
    )
    matrix = np.array(frame["transform_matrix"])
    return rays @ matrix[:3, :3].T * depth[..., None] + matrix[:3, 3]


@pytest.mark.parametrize(
    "options", ["--views sphere:5", "--turntable --frames 1-5 --set camera.shift=0.1,0.05 --region 8,4,40,40"]
)
def test_depth_with_the_poses_lands_on_position(render, tmp_path, options):
    (tmp_path / "out").mkdir()
    render(
        f"{options} --aov depth,position,object,material -o #.exr -o out/#.png --poses out/transforms.json"
    )
    poses = read_json("out/transforms.json")
    assert len(poses["frames"]) == 5
    assert poses["camera_angle_x"] == pytest.approx(2 * np.arctan(poses["w"] / 2 / poses["fl_x"]))
    for frame in poses["frames"]:
        assert Image.open(tmp_path / "out" / frame["file_path"]).size == (poses["w"], poses["h"])
        channels, header = read_exr(tmp_path / "out" / frame["layers_path"])
        depth, position, opencv = channels["depth.Z"], stacked(channels, "position", "XYZ"), frame["opencv"]
        seen = depth > 0
        assert seen.mean() > 0.05
        np.testing.assert_allclose(nerf_points(poses, frame, depth)[seen], position[seen], atol=1e-4)
        np.testing.assert_allclose(
            unproject(depth, opencv["K"], np.c_[opencv["R"], opencv["t"]])[seen], position[seen], atol=1e-4
        )
        assert json.loads(header["raykiln.ids.object"]) == poses["objects"] == {"1": "box", "2": "sphere"}
        assert json.loads(header["raykiln.ids.material"]) == poses["materials"]
        assert {
            poses["materials"][str(int(one))] for one in channels["material.id"][channels["object.id"] == 1]
        } <= {"r\u00f6d"}


def test_a_sphere_shows_all_from_every_side_and_keeps_above_a_ground(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    scene = raykiln.Scene(tmp_path / "scene.toml")
    points = np.concatenate([scene.mesh(one.id)[0] for one in scene.objects])
    cameras = scene.views("sphere:50", (30, 90))
    ways = np.array([np.subtract(camera.position, camera.target) for camera in cameras])
    assert np.linalg.norm(ways.mean(0)) < 0.01 * np.linalg.norm(ways[0])
    for camera in cameras:
        seen = (points @ camera.world_to_camera[:3, :3].T + camera.world_to_camera[:3, 3]) @ camera.K.T
        assert (np.abs((seen[:, :2] / seen[:, 2:] + 0.5) / [30, 90] - 0.5) < 0.5).all()
    scene.set("ground", {})
    assert min(camera.position[1] for camera in scene.views("sphere:50")) > 0


@pytest.mark.parametrize("option", ["--spin", "--turntable"])
def test_flow_carries_one_frame_onto_the_next(render, option):
    render(f"{option} --frames 1-36 --part 1/35 --size 128x96 --aov flow,position,object -o ##.exr")
    now, then = read_exr("36.exr")[0], read_exr("01.exr")[0]
    found, is_known = carried(
        stacked(now, "flow", "XY"), stacked(then, "position", "XYZ"), then["object.id"] == 1
    )
    is_known &= now["object.id"] == 1
    angle = np.radians(10 if option == "--spin" else 0)
    turn = np.array([[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]])
    errors = np.linalg.norm(found - stacked(now, "position", "XYZ") @ turn.T, axis=-1)[is_known]
    assert is_known.sum() > 500 and np.abs(now["flow.X"][is_known]).max() > 2
    # The rest lie at the box's edges, where blending four pixels leaves its surface.
    assert np.quantile(errors, 0.9) < 1e-3


def test_its_own_poses_give_the_same_views_in_parts(render, tmp_path):
    render("--views sphere:3 --size 20x10 --aov position,flow -o a#.exr --poses a.json")
    for part in (1, 2):
        render(f"--views a.json --part {part}/2 --aov position,flow -o again-{{camera}}.exr --poses b.json")
        assert len(list(tmp_path.glob("again-*"))) == part + 1 and len(read_json("b.json")["frames"]) == 3
    for view in range(3):
        first, again = read_exr(f"a{view}.exr")[0], read_exr(f"again-a{view}.exr")[0]
        for name in ("position.X", "flow.Y"):
            np.testing.assert_allclose(again[name], first[name], rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plain_nerf_file_takes_the_scenes_size(tmp_path, encoding):
    frames = [
        {"file_path": ".\\train\\r_0", "rotation": 0.01, "transform_matrix": translation(1, 2, 3).tolist()}
    ]
    (tmp_path / "t.json").write_text(
        json.dumps({"camera_angle_x": 0.6911, "frames": frames}, indent=1), encoding, newline="\r\n"
    )
    [camera] = raykiln.Scene().views(tmp_path / "t.json")
    assert (camera.name, camera.size) == ("r_0", (1280, 720))
    assert camera.K[0, 0] == camera.K[1, 1] == pytest.approx(640 / np.tan(0.6911 / 2))
    np.testing.assert_allclose(camera.transform_matrix, translation(1, 2, 3), atol=1e-12)


POSE = {"transform_matrix": np.eye(4).tolist()}


@pytest.mark.parametrize(
    ("contents", "text"),
    [
        ({"camera_angle_x": 1}, "frames"),
        ({"camera_angle_x": 1, "frames": []}, "no frames"),
        ({"frames": [POSE]}, "lens is missing"),
        ({"camera_angle_x": 40, "frames": [POSE]}, "radians"),
        ({"fl_x": -1, "w": 4, "h": 4, "frames": [POSE]}, "focal"),
        ({"fl_x": 1, "w": 1e9, "h": 4, "frames": [POSE]}, "w and h"),
        ([1], "object"),
        (
            {"camera_angle_x": 1, "frames": [POSE, {"transform_matrix": np.diag([1, 1, -1, 1]).tolist()}]},
            r"frames\[1\].*mirrors",
        ),
        ({"camera_angle_x": 1, "frames": [{"transform_matrix": [[1, 0, 0]] * 4}]}, r"transform_matrix\[0\]"),
    ],
)
def test_a_wrong_nerf_file_says_where(tmp_path, contents, text):
    (tmp_path / "t.json").write_text(json.dumps(contents))
    with pytest.raises(raykiln.Error, match=f"t.json.*{text}"):
        raykiln.Scene().views(tmp_path / "t.json")


def test_no_file_is_lost_to_another(render, tmp_path):
    (tmp_path / "t.json").write_text(text := json.dumps({"camera_angle_x": 1, "frames": [POSE] * 2}))
    assert "t.json" in render("--views t.json -o #.png --poses t.json", 1)
    assert "####" in render("--views t.json -o same.png", 2)
    assert "--poses" in render("-o a.png --poses a.png", 2)
    assert "--cameras" in render("--views t.json --cameras all -o #.png", 2)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["scene.toml", "t.json"]
    assert (tmp_path / "t.json").read_text() == text


@pytest.fixture
def models(tmp_path):
    (tmp_path / "models/more").mkdir(parents=True)
    for name in ("mug.obj", "more/mug.obj"):
        shutil.copy(ROOT / "assets/mug.obj", tmp_path / "models" / name)
    (tmp_path / "models/broken.glb").write_bytes((ROOT / "assets/ball.glb").read_bytes()[:999])
    return tmp_path


def run_example(name, folder, device, *words):
    options = f"models out --views 2 --size 32 --spp 2 --device {device}".split()
    return run(sys.executable, ROOT / "examples/python" / name, *options, *words, cwd=folder).stdout


def check_datasets(folder, printed):
    assert re.search("skipped broken.glb: .*cut off", printed) and "2 of 3 models rendered" in printed
    for name in ("mug.obj", "more/mug.obj"):
        for frame in read_json(folder / "out" / name / "transforms.json")["frames"]:
            position = stacked(read_exr(folder / "out" / name / frame["layers_path"])[0], "position", "XYZ")
            assert 0.35 < np.abs(position).max() <= 0.5001


def test_the_folder_example_goes_on_past_a_bad_file_and_resumes(models, device):
    check_datasets(models, run_example("render_folder.py", models, device))
    assert "0 of 1 models" in run_example("render_folder.py", models, device)


def test_the_cluster_example_works_on_loopback(models, device):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        check_datasets(
            models, run_example("render_cluster.py", models, device, "--scheduler", cluster.scheduler_address)
        )
