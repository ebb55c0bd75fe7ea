import numpy as np
import pytest
import raykiln
from shapes import SQUARE, SQUARE_FACES, SQUARE_UVS, terrain, translation


def closest_by_brute_force(origins, directions, corners):
    """Distance and index, by Moeller and Trumbore's test."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    across, offset = np.cross(directions[:, None], second), origins[:, None] - corners[:, 0]
    determinant, turned = (across * first).sum(-1), np.cross(offset, first)
    u, v = (offset * across).sum(-1) / determinant, (turned * directions[:, None]).sum(-1) / determinant
    t = (turned * second).sum(-1) / determinant
    t[(u < 0) | (v < 0) | (u + v > 1) | (t < 0)] = np.inf
    return t.min(1), t.argmin(1)


def test_hits_are_those_of_brute_force(session):
    scene, (vertices, faces) = session.scene, terrain()
    scene.add_mesh("mirrored", vertices, faces, scale=[-1, 1, 1], position=[0, 0, -0.5])
    scene.add_mesh("source", vertices * 0.4, faces, position=[0.5, 0.5, 0])
    scene.add_instances(
        "copies",
        "source",
        [translation(-0.5, 0, 0.3) @ np.diag([1, -1, 1, 1]), np.eye(4) + 0.2 * np.eye(4, k=1)],
    )
    meshes = [scene.mesh(one.id) for one in scene.objects]
    corners = np.concatenate([points[triangles] for points, triangles in meshes]).astype(float)
    random = np.random.default_rng(5)
    origins = random.uniform(-1, 1, (500, 3))
    directions = random.normal(size=(500, 3))
    distance, index = closest_by_brute_force(
        origins, directions / np.linalg.norm(directions, axis=1)[:, None], corners
    )

    hits = session.cast(origins, directions)
    is_hit = np.isfinite(distance)
    np.testing.assert_allclose(hits["distance"], distance, atol=1e-4)
    np.testing.assert_array_equal(hits["object"], np.where(is_hit, index // len(faces) + 1, 0))
    np.testing.assert_array_equal(hits["triangle"], np.where(is_hit, index % len(faces), -1))
    assert set(hits["object"]) == {0, 1, 2, 3, 4}
    a, b, c = corners[index[is_hit]].transpose(1, 0, 2)
    u, v = hits["barycentrics"][is_hit].T[..., None]
    np.testing.assert_allclose(hits["position"][is_hit], a + (b - a) * u + (c - a) * v, atol=1e-5)
    normals = np.cross(b - a, c - a) * np.where(np.isin(hits["object"][is_hit], [1, 3]), -1, 1)[:, None]
    np.testing.assert_allclose(
        hits["normal"][is_hit], normals / np.linalg.norm(normals, axis=1)[:, None], atol=1e-4
    )


def test_rays_broadcast_and_keep_their_shape(session):
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES, uvs=SQUARE_UVS)
    assert session.cast([0, 0, 2], [0, 0, -5])["distance"] == pytest.approx(2)
    origins = np.array([[[-0.5, 0, 1]], [[0.5, 0, 1]]])
    hits = session.cast(origins, [[0, 0, -1], [0, 0.5, -1], [0, 0, 1]], fields="uv,material")
    np.testing.assert_allclose(hits["uv"], [[[u, 0.5], [u, 0.25], [0, 0]] for u in (0.25, 0.75)], atol=1e-6)
    assert hits.keys() == {"uv", "material"} and hits["material"].tolist() == [[1, 1, 0]] * 2
    assert session.cast(np.zeros((0, 3)), [0, 0, 1])["position"].shape == (0, 3)


def test_distances_limit_the_hits_and_broken_rays_miss(session):
    for name, z in {"near": 0, "far": -1}.items():
        session.scene.add_mesh(name, SQUARE, SQUARE_FACES, position=[0, 0, z])
    limits = [{}, {"min_distance": 1.5}, {"max_distance": 0.9}, {"min_distance": 1.1, "max_distance": 1.9}]
    found = [session.cast([0, 0, 1], [0, 0, -1], **limit)["distance"] for limit in limits]
    np.testing.assert_allclose(found, [1, 2, np.inf, np.inf], rtol=1e-6)
    broken = [[np.nan, 0, 1], [np.inf, 0, 0], [0, 0, 1e38]]
    assert not session.cast(broken[:2], [0, 0, -1])["object"].any()
    assert not session.cast([0, 0, 1], [*broken, [0, 0, 0]])["object"].any()


def test_many_launches_fill_every_row(session):
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES)
    origins = np.zeros((4_500_000, 3), np.float32)
    origins[:, 2] = np.linspace(1, 2, len(origins))
    np.testing.assert_allclose(
        session.cast(origins, [0, 0, -1], fields="distance")["distance"], origins[:, 2], rtol=1e-6
    )


def test_a_scene_far_from_the_origin_gives_world_positions(session):
    session.scene.add_mesh("wall", SQUARE, SQUARE_FACES, position=[5000, 0, 0])
    np.testing.assert_allclose(
        session.cast([5000.5, 0, 1], [0, 0, -1])["position"], [5000.5, 0, 0], atol=1e-3
    )
    layers = session.render(3, 1, "position", camera=raykiln.Camera([5000.5, 0, 1], [5000.5, 0, 0]))
    np.testing.assert_allclose(layers["position"][1, 1], [5000.5, 0, 0], atol=1e-3)


def test_wrong_rays_say_why(session):
    with pytest.raises(ValueError, match=r"origins .*\(\.\.\., 3\)"):
        session.cast(np.zeros((5, 2)), np.zeros((5, 3)))
    with pytest.raises(ValueError, match="do not fit"):
        session.cast(np.zeros((5, 3)), np.zeros((4, 3)))
    with pytest.raises(TypeError, match="directions must hold numbers"):
        session.cast([0, 0, 0], "up")
    with pytest.raises(raykiln.Error, match='did you mean "distance"'):
        session.cast([0, 0, 0], [0, 0, 1], fields="distanse")
    with pytest.raises(raykiln.Error, match="min_distance"):
        session.cast([0, 0, 0], [0, 0, 1], min_distance=np.nan)
