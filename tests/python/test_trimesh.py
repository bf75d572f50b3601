"""The intersector, against trimesh's own two."""

import copy
import inspect
import pickle

import numpy as np
import pytest

trimesh = pytest.importorskip("trimesh")

from raylane.trimesh import Intersector  # noqa: E402

UP = [[0, 0, 1]]


def torus():
    return trimesh.creation.torus(2, 0.7, major_sections=20, minor_sections=10)


def with_ours(mesh):
    mesh.ray = Intersector(mesh)
    return mesh


@pytest.fixture(params=[("ray_triangle", "rtree"), ("ray_pyembree", "embreex")], ids=lambda pair: pair[0])
def peer(request):
    """A class of trimesh's."""
    module, needed = request.param
    pytest.importorskip(needed)
    return getattr(trimesh.ray, module).RayMeshIntersector


def rays(dtype=np.float64):
    random = np.random.default_rng(1)
    origins = random.uniform(-3, 3, (300, 3))
    return origins.astype(dtype), (random.uniform(-1, 1, (300, 3)) - origins).astype(dtype)


def in_order(triangles, owners, *locations):
    order = np.lexsort((triangles, owners))
    return [array[order] for array in (triangles, owners, *locations)]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("multiple_hits", [True, False])
@pytest.mark.parametrize("return_locations", [True, False])
def test_hits_are_those_of_trimesh(peer, dtype, multiple_hits, return_locations):
    ours, theirs = (
        in_order(
            *kind(torus()).intersects_id(*rays(dtype), multiple_hits=multiple_hits, return_locations=return_locations)
        )
        for kind in (Intersector, peer)
    )
    assert len(ours[0]) > 100
    for got, wanted in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-9, strict=True)


def test_locations_come_first_and_triangles_last(peer):
    ours, theirs = (in_order(*kind(torus()).intersects_location(*rays())[::-1]) for kind in (Intersector, peer))
    for got, wanted in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-9, strict=True)


def test_first_and_any_are_those_of_trimesh(peer):
    ours, theirs = Intersector(torus()), peer(torus())
    first = theirs.intersects_first(*rays()).astype(np.int64)
    np.testing.assert_array_equal(ours.intersects_first(*rays()), first, strict=True)
    np.testing.assert_array_equal(ours.intersects_any(*rays()), theirs.intersects_any(*rays()), strict=True)


def test_inside_goes_by_parity_however_faces_are_wound(peer):
    mesh = torus() + trimesh.creation.box((3, 3, 3))
    mesh.faces[::3] = mesh.faces[::3, ::-1]
    points = rays()[0] * 0.7
    inside = Intersector(mesh).contains_points(points)
    assert 30 < inside.sum() < 270
    np.testing.assert_array_equal(inside, peer(mesh).contains_points(points), strict=True)


def test_arguments_have_the_names_order_and_defaults_of_trimesh():
    pytest.importorskip("embreex")
    for name, wrapper in inspect.getmembers(trimesh.ray.ray_pyembree.RayMeshIntersector, inspect.isfunction):
        if not name.startswith("_"):
            # trimesh's timing decorator hides the signature.
            method = inspect.getclosurevars(wrapper).nonlocals.get("method", wrapper)
            ours, theirs = (
                [(item.name, item.default) for item in inspect.signature(own).parameters.values()]
                for own in (getattr(Intersector, name), method)
            )
            assert ours[: len(theirs)] == theirs


def test_max_hits_keeps_the_nearest():
    boxes = [trimesh.creation.box().apply_translation((0, 0, 2 * level)) for level in range(60)]
    ray = Intersector(trimesh.util.concatenate(boxes))
    origins = [[0.1, 0.2, -5], [9, 9, 9], [0.1, 0.2, 117]]
    locations, owners, _ = ray.intersects_location(origins, UP * 3, max_hits=3)
    assert owners.tolist() == [0, 0, 0, 2, 2]
    assert locations[:, 2].tolist() == [-0.5, 0.5, 1.5, 117.5, 118.5]
    assert np.bincount(ray.intersects_id(origins, UP * 3)[1]).tolist() == [100, 0, 2]


@pytest.mark.parametrize("mesh", [torus(), trimesh.Trimesh()], ids=["torus", "no faces"])
@pytest.mark.parametrize("origins", [[], np.empty((0, 3)), [[9, 9, 9]]], ids=["list", "array", "miss"])
@pytest.mark.parametrize("multiple_hits", [True, False])
def test_no_hits_keep_their_shapes_and_types(mesh, origins, multiple_hits):
    ray = Intersector(mesh)
    found = ray.intersects_location(origins, origins, multiple_hits)
    assert [(array.shape, array.dtype) for array in found] == [((0, 3), "f8"), ((0,), "i8"), ((0,), "i8")]
    np.testing.assert_array_equal(ray.intersects_first(origins, origins), np.full(len(origins), -1), strict=True)
    np.testing.assert_array_equal(ray.intersects_any(origins, origins), np.zeros(len(origins), bool), strict=True)


def test_one_ray_or_point_needs_no_outer_list():
    ray = Intersector(trimesh.creation.box())
    assert ray.intersects_location([0, 0, -2], [0, 0, 4])[0].tolist() == [[0, 0, -0.5], [0, 0, 0.5]]
    assert ray.contains_points([0, 0, 0]).tolist() == [True]
    assert ray.contains_points([]).shape == (0,)


def test_a_wrong_shape_names_the_argument():
    with pytest.raises(ValueError, match="ray_directions must have the shape"):
        Intersector(torus()).intersects_any(UP, [[0, 1]])
    with pytest.raises(ValueError, match="2 ray_origins but 1 ray_directions"):
        Intersector(torus()).intersects_first(UP * 2, UP)


def heights(ray):
    return ray.intersects_location([[0.1, 0.2, -9]], UP)[0][:, 2].tolist()


def test_it_follows_changes_to_the_mesh():
    mesh = with_ours(trimesh.creation.box())
    assert heights(mesh.ray) == [-0.5, 0.5]
    mesh.apply_translation((0, 0, 1))
    assert heights(mesh.ray) == [0.5, 1.5]
    mesh.vertices[:, 2] *= 2
    assert heights(mesh.ray) == [1, 3]
    mesh.update_faces(mesh.face_normals[:, 2] > 0.5)
    assert heights(mesh.ray) == [3]


def test_an_unchanged_mesh_is_built_once():
    mesh = with_ours(torus())
    scene = mesh.ray._scene()
    mesh.contains(rays()[0])
    assert mesh.ray._scene() is scene


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda ray: pickle.loads(pickle.dumps(ray.mesh)).ray])
def test_a_copy_follows_its_own_mesh(clone):
    mesh = with_ours(trimesh.creation.box())
    heights(mesh.ray)
    ray = clone(mesh.ray)
    assert isinstance(ray, Intersector)
    ray.mesh.apply_translation((0, 0, 1))
    assert heights(ray) == [0.5, 1.5]


def test_trimesh_functions_that_cast_rays_give_the_same(peer):
    pytest.importorskip("rtree")
    pytest.importorskip("scipy")
    ours, theirs = with_ours(torus()), torus()
    theirs.ray = peer(theirs)
    for work in (
        lambda mesh: trimesh.proximity.signed_distance(mesh, rays()[0]),
        lambda mesh: trimesh.proximity.longest_ray(mesh, *rays()),
        lambda mesh: trimesh.proximity.thickness(mesh, mesh.triangles_center, normals=mesh.face_normals, method="ray"),
    ):
        np.testing.assert_allclose(work(ours), work(theirs), rtol=1e-9)
