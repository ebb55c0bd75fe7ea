import logging

import numpy as np
import pytest
import raykiln
from PIL import Image
from shapes import ROOT, SQUARE, SQUARE_FACES, SQUARE_UVS, terrain, translation


def square_scene():
    scene = raykiln.Scene()
    scene.add_mesh("wall", SQUARE, SQUARE_FACES, uvs=SQUARE_UVS)
    return scene


def test_strided_and_swapped_arrays_give_the_same_mesh():
    vertices, faces = terrain()
    scene = raykiln.Scene()
    scene.add_mesh("a", np.repeat(vertices, 2, 1)[:, ::2], np.asfortranarray(faces).astype(">i2"))
    scene.add_mesh("b", vertices.astype(">f4")[::-1][::-1], faces.tolist())
    for object_id in (1, 2):
        np.testing.assert_array_equal(scene.mesh(object_id)[0], vertices.astype(np.float32))
        np.testing.assert_array_equal(scene.mesh(object_id)[1], faces)


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        (
            lambda s: s.add_mesh("m", SQUARE[:, :2], SQUARE_FACES),
            ValueError,
            r"vertices .*\(V, 3\).*\(4, 2\)",
        ),
        (lambda s: s.add_mesh("m", SQUARE, [[0, 1, 2, 3]]), ValueError, r"faces .*\(F, 3\)"),
        (lambda s: s.add_mesh("m", SQUARE, SQUARE_FACES * 1.0), TypeError, "faces must hold whole numbers"),
        (lambda s: s.add_mesh("m", SQUARE, [[0, 1, 4]]), raykiln.Error, "index 4, but there are 4 vertices"),
        (lambda s: s.add_mesh("m", SQUARE, [[0, 1, -1]]), ValueError, "faces has -1"),
        (lambda s: s.add_mesh("m", SQUARE, [[0, 1, 2**32 + 2]]), ValueError, "faces has 4294967298"),
        (lambda s: s.add_mesh("m", SQUARE * np.nan, SQUARE_FACES), raykiln.Error, "nan at vertex 0"),
        (lambda s: s.add_mesh("m", SQUARE * 1j, SQUARE_FACES), TypeError, "vertices must hold numbers"),
        (lambda s: s.add_mesh("m", None, None), TypeError, "vertices"),
        (lambda s: s.add_mesh("m", np.zeros((0, 3)), np.zeros((0, 3), int)), raykiln.Error, "at least one"),
        (
            lambda s: s.add_mesh("m", SQUARE, SQUARE_FACES, normals=SQUARE[:3]),
            ValueError,
            r"normals .*\(4, 3\)",
        ),
        (lambda s: s.add_mesh("m", SQUARE, SQUARE_FACES, colors=[[255, 0, 0]] * 4), ValueError, "uint8"),
        (lambda s: s.add_mesh("m", SQUARE, SQUARE_FACES, scael=2), raykiln.Error, "scale"),
        (lambda s: s.update_vertices("wall", SQUARE[:3]), raykiln.Error, "4 vertices"),
        (lambda s: s.update_vertices("wal", SQUARE), raykiln.Error, 'did you mean "wall"'),
        (lambda s: s.add_instances("m", "wall", np.eye(3)), ValueError, r"\(N, 4, 4\)"),
        (lambda s: s.add_instances("m", "wall", translation(1, 2, 3).T), raykiln.Error, "transposed"),
        (lambda s: s.add_instances("m", "wall", translation(np.nan, 0, 0)), raykiln.Error, "not finite"),
        (lambda s: s.add_model("m", "missing.glb"), raykiln.Error, "missing.glb"),
        (lambda s: s.set("model.wall.transform", np.eye(4) + np.eye(4, k=1)), ValueError, "shears"),
        (lambda s: s.update({"model.wall.scale": 2, "camera.fov": 500}), raykiln.Error, "camera.fov"),
        (lambda s: s.set("camera.fov", None), TypeError, "camera.fov cannot be None"),
        (lambda s: s.set("camera.position", [0, np.nan, 1]), raykiln.Error, "camera.position"),
        (lambda s: s.mesh(2), raykiln.Error, "no object 2"),
        (lambda s: s.remove("light.key"), raykiln.Error, "light"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(change, kind, text):
    scene = square_scene()
    with pytest.raises(kind, match=text):
        change(scene)
    assert scene.object_names == {1: "wall"}
    np.testing.assert_array_equal(scene.mesh(1)[0], SQUARE)


@pytest.mark.parametrize(
    "picture", [np.zeros((2, 2, 5)), np.zeros((0, 4, 3)), np.zeros((2, 2), int), np.full((2, 2), np.nan)]
)
def test_a_wrong_picture_names_its_key_and_can_be_replaced(picture):
    scene = square_scene()
    scene.add_material("wall", base_color_map=picture)
    with pytest.raises(raykiln.Error, match="base_color_map"):
        scene.camera()
    scene.add_material("wall", roughness=1)
    assert scene.material_names == {1: "wall"}


def test_any_transform_without_shear_places_a_model():
    random = np.random.default_rng(3)
    turns = [np.linalg.qr(random.normal(size=(3, 3)))[0] for _ in range(20)] + [
        np.eye(3)[[2, 0, 1]],
        np.eye(3)[::-1],
    ]
    scene = square_scene()
    for turn in turns:
        matrix = translation(*random.normal(size=3))
        matrix[:3, :3] = turn * random.uniform(0.5, 2, 3)
        scene.set("model.wall.transform", matrix)
        np.testing.assert_allclose(scene.mesh(1)[0], SQUARE @ matrix[:3, :3].T + matrix[:3, 3], atol=1e-5)


def test_fit_gives_a_unit_box_whatever_the_placement():
    scene = raykiln.Scene(ROOT / "assets/mug.obj")
    scene.update({"model.mug": {"rotation": [10, 20, 30], "position": [5, 5, 5], "scale": 7}, "ground": {}})
    scene.fit()
    low, high = scene.bounds
    np.testing.assert_allclose([(high - low).max(), *(high + low)], [1, 0, 0, 0], atol=1e-6)


def test_instances_follow_their_source_and_a_copy_does_not():
    scene = square_scene()
    scene.add_instances("row", "wall", [translation(3, 0, 0), translation(6, 0, 0)])
    before = scene.copy()
    scene.update_vertices("wall", SQUARE * 0.5)
    assert [(one.name, one.model) for one in scene.objects] == [
        ("wall", "wall"),
        ("row_0", "row"),
        ("row_1", "row"),
    ]
    np.testing.assert_array_equal(scene.mesh(3)[0], SQUARE * 0.5 + [6, 0, 0])
    np.testing.assert_array_equal(before.mesh(3)[0], SQUARE + [6, 0, 0])


def test_a_models_warning_goes_to_the_logger(tmp_path, caplog):
    (tmp_path / "a.obj").write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with caplog.at_level(logging.WARNING, "raykiln"):
        raykiln.Scene(tmp_path / "a.obj")
    assert "gone.mtl" in caplog.text


def test_a_texture_from_an_array_is_that_from_its_file(session, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a, b.png")
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES, uvs=SQUARE_UVS)
    albedos = []
    for picture in (
        tmp_path / "a, b.png",
        str(tmp_path / "a, b.png"),
        pixels,
        np.asfortranarray(pixels),
        pixels[::-1],
    ):
        session.scene.set("material.wall.base_color_map", picture)
        albedos.append(session.render(16, 2, "albedo")["albedo"])
    assert [np.array_equal(albedos[0], other) for other in albedos] == [True, True, True, True, False]


def test_an_environment_from_an_array_has_its_first_row_on_top(session):
    sky = np.zeros((8, 16, 3), np.float32)
    sky[:4], sky[4:] = [3, 0, 0], [0, 0, 2]
    session.scene.update({"environment.map": sky, "camera.fov": 90})
    color = session.render(16, 1)["color"]
    np.testing.assert_allclose([color[0, 8, :3], color[-1, 8, :3]], [[3, 0, 0], [0, 0, 2]], atol=1e-2)


def test_a_light_a_material_and_vertex_colors_give_the_known_radiance(session):
    scene = session.scene
    scene.set("environment.color", 0)
    scene.add_material("matte", base_color=np.array([1, 0.5, 0.25]), specular=0)
    scene.add_mesh("wall", SQUARE * 9, SQUARE_FACES, colors=np.full((4, 4), 188, np.uint8), material="matte")
    scene.add_light("sun", type="sun", direction=(0, 0, -1), intensity=np.float32(np.pi))
    np.testing.assert_allclose(session.render(4, 4)["color"][2, 2], [0.503, 0.2515, 0.1257, 1], rtol=2e-3)


def test_updated_vertices_show_with_normals_to_match(session):
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES, normals=[[0, 0, 1]] * 4)
    assert session.render(9, 1, "depth")["depth"][4, 4] == pytest.approx(4)
    session.scene.update_vertices("wall", SQUARE + np.outer(SQUARE[:, 0] + 1, [0, 0, 1]))
    layers = session.render(9, 1, "depth,normal")
    assert layers["depth"][4, 4] == pytest.approx(3)
    np.testing.assert_allclose(layers["normal"][4, 4], [-(0.5**0.5), 0, 0.5**0.5], atol=1e-3)


def test_a_scenes_kernel_takes_an_array(device, tmp_path):
    (tmp_path / "paint.cl").write_text(
        "#include <raykiln.h>\n"
        "kernel void render(RK_SCENE, write_only image2d_t frame, global const float* reds) {\n"
        "  const int2 at = rk_pixel();\n"
        "  if (at.x < 6 && at.y < 1) write_imagef(frame, at, make_float4(reds[at.x], 0.0f, 0.0f, 1.0f));\n"
        "}\n"
    )
    scene = raykiln.Scene(tmp_path / "paint.cl")
    scene.set("kernel.args.reds", np.arange(6.0))
    np.testing.assert_array_equal(
        raykiln.Session(scene, device).render((6, 1), 1)["color"][0, :, 0], range(6)
    )
