import io
import pickle

import numpy as np
import pytest
import raykiln
from PIL import Image
from shapes import (
    ROOT,
    SQUARE,
    SQUARE_FACES,
    carried,
    pixel_centres,
    read_exr,
    run,
    stacked,
    terrain,
    translation,
    unproject,
)

SURFACE_LAYERS = ["albedo", "normal", "depth", "position", "object", "material", "flow"]


def add_hills(scene):
    scene.add_mesh("hills", *terrain())
    scene.add_mesh("wall", SQUARE * 0.3, SQUARE_FACES, position=[0.3, 0.2, 0.5])
    scene.add_material("hills", base_color=[0.8, 0.3, 0.1])


def test_layers_have_their_shapes_and_names(session):
    add_hills(session.scene)
    layers = session.render(size=(32, 24), spp=2, aov=SURFACE_LAYERS)
    assert {name: (array.shape[2:], array.dtype.name) for name, array in layers.items()} == {
        "color": ((4,), "float32"),
        "albedo": ((3,), "float32"),
        "normal": ((3,), "float32"),
        "position": ((3,), "float32"),
        "flow": ((2,), "float32"),
        "depth": ((), "float32"),
        "object": ((), "int32"),
        "material": ((), "int32"),
    }
    assert {array.shape[:2] for array in layers.values()} == {(24, 32)}
    assert [layers.object_names.get(layers["object"][place]) for place in [(0, 0), (15, 12), (10, 18)]] == [
        None,
        "hills",
        "wall",
    ]
    assert layers.material_names[layers["material"][15, 12]] == "hills"
    assert not layers["flow"].any()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(layers))["depth"], layers["depth"])


def test_a_batch_is_its_views_one_by_one(session):
    add_hills(session.scene)
    batch = session.render((20, 12), 2, "depth,normal", views="sphere:3")
    assert batch["color"].shape == (3, 12, 20, 4)
    for view, camera in enumerate(batch.cameras):
        for name, array in session.render(spp=2, aov="depth,normal", camera=camera).items():
            np.testing.assert_array_equal(batch[name][view], array)
    assert batch._repr_html_().count("<img") == 3


@pytest.mark.parametrize(
    "keys", [{}, {"environment.background": [1, 0.5, 1], "film.exposure": 1}, {"film.transparent": True}]
)
@pytest.mark.parametrize("denoise", [False, True])
def test_the_way_through_the_hosts_film_gives_the_same(session, keys, denoise):
    add_hills(session.scene)
    session.scene.update(keys)
    options = {"size": (32, 24), "spp": 4, "aov": SURFACE_LAYERS, "views": "sphere:2", "denoise": denoise}
    direct, through_film = session.render(**options), session.render(**options, time_limit=1e6)
    assert direct.keys() == through_film.keys()
    for name in direct:
        np.testing.assert_allclose(direct[name], through_film[name], atol=1e-5, err_msg=name)
    assert direct["color"].std() > 0.05


@pytest.mark.parametrize("keys", [{}, {"environment.background": 1}, {"film.transparent": True}])
def test_files_and_pictures_are_those_of_the_program(session, device, tmp_path, keys):
    session.scene = raykiln.Scene(ROOT / "assets/mug.obj")
    session.scene.update(keys)
    layers = session.render((24, 16), 2, "depth,object")
    layers.save(tmp_path / "a.png", tmp_path / "a.exr")
    sets = [f"--set={key}={str(value).lower()}" for key, value in keys.items()]
    options = f"--size 24x16 --spp 2 --aov depth,object --device {device} -o b.png -o b.exr".split()
    run("raykiln", "render", ROOT / "assets/mug.obj", *sets, *options, cwd=tmp_path)

    expected = np.asarray(Image.open(tmp_path / "b.png").convert("RGBA"), int)
    for file in (tmp_path / "a.png", io.BytesIO(layers._repr_png_())):
        np.testing.assert_array_equal(Image.open(file).convert("RGBA"), layers.image())
    np.testing.assert_allclose(layers.image(), expected, atol=1)
    (ours, header), (theirs, their_header) = read_exr(tmp_path / "a.exr"), read_exr(tmp_path / "b.exr")
    assert ours.keys() == theirs.keys() and header.keys() == their_header.keys()
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-5, err_msg=name)


def test_saving_spares_the_scenes_files_and_other_views(session, tmp_path):
    Image.new("RGB", (2, 2), "red").save(tmp_path / "sky.png")
    session.scene.set("environment.map", tmp_path / "sky.png")
    with pytest.raises(raykiln.Error, match="sky.png"):
        session.render(4, 1).save(tmp_path / "sky.png")
    with pytest.raises(raykiln.Error, match="####"):
        session.render(4, 1, views="sphere:2").save(tmp_path / "same.png")
    assert [file.name for file in tmp_path.iterdir()] == ["sky.png"]
    assert Image.open(tmp_path / "sky.png").size == (2, 2)


def test_layers_of_light_sum_to_the_color(session, tmp_path):
    add_hills(session.scene)
    layers = session.render(8, 2, "components", views="sphere:2")
    parts = sum(layers[name] for name in ("diffuse", "glossy", "transmission", "emission"))
    np.testing.assert_allclose(parts, layers["color"][..., :3], atol=1e-5)
    layers.save(tmp_path / "#.exr")
    np.testing.assert_array_equal(
        stacked(read_exr(tmp_path / "1.exr")[0], "diffuse", "RGB"), layers["diffuse"][1]
    )


def test_depth_lands_on_position_through_a_calibrated_camera(session):
    add_hills(session.scene)
    K = np.array([[61.0, 0, 17.25], [0, 55.0, 13.5], [0, 0, 1]])
    cosine, sine = np.cos(0.3), np.sin(0.3)
    pose = np.array([[cosine, 0, sine, 0.1], [0, -1, 0, 0.2], [sine, 0, -cosine, 3]])
    camera = raykiln.Camera.from_opencv(K, pose, (40, 30))
    layers = session.render(spp=1, aov="depth,position", camera=camera)
    seen = layers["depth"] > 0
    assert 0.5 < seen.mean() < 1
    np.testing.assert_allclose(unproject(layers["depth"], K, pose)[seen], layers["position"][seen], atol=1e-4)
    np.testing.assert_allclose(layers.cameras[0].K, K, atol=1e-4)
    np.testing.assert_allclose(layers.cameras[0].world_to_camera[:3], pose, atol=1e-9)
    # Another shape keeps the pixels' proportions, and what they show from left to right.
    wide = session.render((80, 30), 1, camera=camera).cameras[0]
    np.testing.assert_allclose(wide.K, [[122, 0, 35], [0, 110, 12.5], [0, 0, 1]], atol=1e-4)


def test_a_nerf_camera_looks_along_minus_z(session):
    add_hills(session.scene)
    camera = raykiln.Camera.from_nerf(translation(0.3, 0.2, 3), 0.2, (9, 5))
    position = session.render(spp=1, aov="position", camera=camera)["position"]
    step = 2.5 * 2 * np.tan(0.1) / 9
    np.testing.assert_allclose(position[0, 8], [0.3 + 4 * step, 0.2 + 2 * step, 0.5], atol=1e-5)
    np.testing.assert_allclose(camera.transform_matrix, translation(0.3, 0.2, 3), atol=1e-12)


@pytest.mark.parametrize(
    "make",
    [
        lambda: raykiln.Camera([0, 0, 0]),
        lambda: raykiln.Camera([0, 1]),
        lambda: raykiln.Camera([0, 0, np.inf]),
        lambda: raykiln.Camera([0, 0, 1], fov=180),
        lambda: raykiln.Camera([0, 0, 1], up=[0, 0, 0]),
        lambda: raykiln.Camera.from_nerf(np.diag([1, 1, -1, 1]), 1, 8),
        lambda: raykiln.Camera.from_nerf(np.eye(4), 40, 8),
        lambda: raykiln.Camera.from_nerf(translation(1, 2, 3).T, 1, 8),
        lambda: raykiln.Camera.from_opencv(np.diag([0, 1, 1]), np.eye(4), 8),
    ],
)
def test_an_impossible_camera_is_refused(make):
    with pytest.raises((raykiln.Error, ValueError), match="camera|position"):
        make()


def test_flow_follows_a_camera_a_moved_model_and_moved_vertices(session):
    scene = session.scene
    scene.add_mesh("back", SQUARE * 0.2, SQUARE_FACES, position=[-0.9, 0.9, 0.5])
    scene.add_mesh("sheet", SQUARE, SQUARE_FACES, scale=[-1, 1, 1])
    stretch, shift = np.array([1.1, 0.9, 1]), np.array([0.1, -0.2, 0.3])
    later = scene.copy()
    later.update_vertices("sheet", SQUARE * stretch)
    later.update({"model.sheet.position": shift, "camera.position": [0.3, 0.1, 4]})
    now = session.render(64, 1, "flow,position,object", next_scene=later)
    session.scene = later
    then = session.render(64, 1, "position,object")

    for object_id, moved in {1: now["position"], 2: now["position"] * stretch + shift}.items():
        found, is_known = carried(now["flow"], then["position"], then["object"] == object_id)
        is_known &= now["object"] == object_id
        assert is_known.sum() > 0.5 * (now["object"] == object_id).sum() > 0
        np.testing.assert_allclose(found[is_known], moved[is_known], atol=1e-3)


def test_flow_turns_the_sky_and_marks_what_is_behind_the_next_camera(session):
    ahead = raykiln.Camera([0, 0, 0], [0, 0, -1], size=(9, 9))
    right, behind = raykiln.Camera([5, 0, 0], [5.1, 0, -1], size=(9, 9)), raykiln.Camera([0, 0, 0], [0, 0, 1])
    flow = session.render(spp=1, aov="flow", views=[ahead, right, behind])["flow"]
    np.testing.assert_allclose(flow[0, 4, 4], [-0.1 * ahead.K[0, 0], 0], atol=1e-4)
    assert (flow[1:] == np.float32(1e10)).all()


def test_flow_follows_a_skinned_model(session):
    session.scene = scene = raykiln.Scene(ROOT / "tests/fuzz/seeds/gltf/moving.gltf")
    camera = scene.camera(96)
    scene.set("animation.time", 0.25)
    layers = session.render(spp=1, aov="flow,object", camera=camera, fps=4)
    rays = unproject(np.ones((96, 96)), camera.K, camera.world_to_camera) - camera.position
    hits = session.cast(camera.position, rays)
    scene.set("animation.time", 0.5)
    assert np.abs(layers["flow"]).max() > 2
    for object_id in np.unique(hits["object"])[1:]:
        on = (hits["object"] == object_id) & (layers["object"] == object_id)
        vertices, faces = scene.mesh(object_id)
        a, b, c = vertices[faces[hits["triangle"][on]]].transpose(1, 0, 2)
        u, v = hits["barycentrics"][on].T[..., None]
        seen = (
            (a + (b - a) * u + (c - a) * v) @ camera.world_to_camera[:3, :3].T + camera.world_to_camera[:3, 3]
        ) @ camera.K.T
        np.testing.assert_allclose(
            (pixel_centres(on) + layers["flow"])[on], seen[:, :2] / seen[:, 2:], atol=0.01
        )


@pytest.mark.parametrize(
    ("options", "kind", "text"),
    [
        ({"size": (0, 4)}, ValueError, "size"),
        ({"size": (4, 4, 4)}, ValueError, "size"),
        ({"size": (1 << 20, 1)}, raykiln.Error, "size"),
        ({"spp": 0}, raykiln.Error, "spp"),
        ({"aov": "dept"}, raykiln.Error, 'did you mean "depth"'),
        ({"views": []}, ValueError, "no cameras"),
        ({"views": "sphere:0"}, raykiln.Error, "sphere:N"),
        ({"views": [np.eye(4)]}, TypeError, "Camera"),
        ({"to": "tensorflow"}, ValueError, "torch"),
        (
            {"views": "sphere:2", "aov": "flow", "next_camera": [raykiln.Camera([0, 0, 1])]},
            raykiln.Error,
            "1 next cameras for 2",
        ),
    ],
)
def test_a_wrong_render_says_why(session, options, kind, text):
    with pytest.raises(kind, match=text):
        session.render(**{"size": 4, "spp": 1} | options)
    assert session.render(4, 1)["color"].min() == 1
