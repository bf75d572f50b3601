"""Casts and collision queries: shapes, types, layouts and errors."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

import raylane


def sphere_distances(origins, directions):
    """To the unit sphere, from outside."""
    a, b, c = (directions**2).sum(-1), (origins * directions).sum(-1), (origins**2).sum(-1) - 1
    with np.errstate(invalid="ignore"):
        t = (-b - np.sqrt(b * b - a * c)) / a
    return np.where(t > 0, t, np.inf)


def unit_sphere():
    scene = raylane.Scene()
    scene.add_sphere((0, 0, 0), 1)
    return scene


def test_one_ray_gives_every_field(ball):
    hits = ball.cast((0, 0, 5), (0, 0, -2))
    assert (hits.t.shape, hits.t, hits.object, hits.primitive, hits.front, hits.hit) == ((), 2, 0, 0, True, True)
    assert hits.position.tolist() == hits.normal.tolist() == [0, 0, 1]
    assert (hits.u, hits.v) == (0.5, 0.5)


def test_a_miss_is_infinite_and_only_the_fields_asked_for_exist(ball):
    hits = ball.cast([0, 5, 0], [[0, 1, 0], [0, 0, 0], [np.nan, 0, 0]], fields=("t", "primitive"))
    assert hits.t.tolist() == [np.inf] * 3 and hits.primitive.tolist() == [-1] * 3 and not hits.hit.any()
    with pytest.raises(AttributeError, match="'normal': it was not among the fields"):
        _ = hits.normal


LAYOUTS = {
    "packed": lambda array: array,
    "column-major": np.asfortranarray,
    "reversed": lambda array: np.flip(np.flip(array).copy()),
    "spread": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "padded": lambda array: np.pad(array, 1)[(slice(1, -1),) * array.ndim],
    "swapped bytes": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": lambda array: np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape),
}


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    mutually_broadcastable_shapes(num_shapes=3, min_side=0, max_side=4, max_dims=3),
    st.lists(st.sampled_from(sorted(LAYOUTS)), min_size=2, max_size=2),
    st.lists(st.sampled_from([np.float32, np.float64]), min_size=2, max_size=2),
    st.sampled_from([5, 1 << 18]),
)
def test_any_shapes_layouts_and_types_broadcast(shapes, layouts, dtypes, copied_at_once):
    random = np.random.default_rng(1)
    origins, directions = (
        LAYOUTS[layout]((random.uniform(-0.2, 0.2, (*shape, 3)) + middle).astype(dtype))
        for shape, layout, dtype, middle in zip(
            shapes.input_shapes, layouts, dtypes, ([0, 0, 3], [0, 0, -1]), strict=False
        )
    )
    tmax = random.uniform(1.5, 3, shapes.input_shapes[2])
    t = sphere_distances(origins.astype(float), directions.astype(float))
    expected, scene = np.where(t < tmax, t, np.inf), unit_sphere()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(raylane._batches, "COPIED_AT_ONCE", copied_at_once)
        hits, blocked = scene.cast(origins, directions, tmax=tmax), scene.occluded(origins, directions, tmax=tmax)
        every = scene.cast_all(origins, directions, tmax=tmax)
    assert hits.t.dtype == np.result_type(*dtypes) and hits.normal.shape == (*shapes.result_shape, 3)
    np.testing.assert_allclose(hits.t, expected, rtol=1e-6)
    assert blocked.shape == every.counts.shape == hits.t.shape == shapes.result_shape
    assert (blocked == hits.hit).all() and (blocked == (every.counts > 0)).all()
    np.testing.assert_array_equal(every.t[every.offsets[:-1][blocked.ravel()]], hits.t[blocked])


def test_a_vector_broadcast_along_its_coordinates_is_not_taken_for_a_packed_one():
    for shape in [(3,), (2, 3)]:
        t = unit_sphere().cast(np.broadcast_to(np.arange(2.0, 9)[:1], shape), (-1, -1, -1)).t
        np.testing.assert_allclose(t, 2 - 3**-0.5)


def test_a_list_keeps_its_digits_beside_float32():
    scene = raylane.Scene()
    scene.add_plane((0, 5_400_000, 0), (0, 1, 0))
    assert scene.cast([0, 5_400_000.125, 0], np.float32([0, -1, 0])).t == 0.125


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_strided_and_broadcast_arrays_are_not_copied(dtype):
    rays, scene = np.ones((400, 500, 8), dtype), unit_sphere()
    tracemalloc.start()
    scene.occluded(np.broadcast_to(rays[0, 0, :3], (400, 500, 3)), rays[..., 3:6], tmax=rays[..., 7])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * 400 * 500


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.cast(np.zeros((5, 2)), (0, 0, 1)), r"origins must have the shape \(\.\.\., 3\), not \(5, 2\)"),
        (lambda s: s.cast((0, 0, 1), 5), "directions must have the shape"),
        (lambda s: s.cast(np.zeros((5, 3)), np.zeros((4, 3))), r"origins \(5,\), directions \(4,\)"),
        (lambda s: s.cast(np.zeros((5, 3)), (0, 0, 1), tmax=[1, 2]), r"tmax \(2,\)"),
        (lambda s: s.cast([[0, 0, 1], [0, 0]], (0, 0, 1)), "origins must be an array of numbers"),
        (lambda s: s.cast((0, 0, 1), (0, 0, 1j)), "directions must be an array of real numbers"),
        (lambda s: s.cast((0, 0, 1), (0, 0, 1), fields=["tt"]), "fields must be one of 't'"),
        (lambda s: s.cast((0, 0, 1), (0, 0, 1), threads=-1), "threads must be a whole number"),
        (lambda s: s.cast((0, 0, 1), (0, 0, 1), mask=-1), "mask must be whole numbers"),
        (lambda s: s.contains([1, 2]), "points must have the shape"),
        (lambda s: s.sweep((0, 0, 1), (0, 0, 1), -1), "radius must not be negative"),
    ],
)
def test_a_wrong_argument_is_named(ball, call, message):
    with pytest.raises(ValueError, match=message):
        call(ball)


def test_masks_and_leaving(octahedron):
    scene = raylane.Scene()
    scene.add_mesh(*octahedron, mask=1)
    scene.add_plane((0, 0, -3), (0, 0, 1), mask=2)
    hits = scene.cast((0.1, 0.2, 5), (0, 0, -1), mask=[1, 2, 3])
    assert hits.object.tolist() == [0, 1, 0]
    np.testing.assert_allclose(scene.cast(hits.position, (0, 0, -1), leaving=hits).t, [1.4, np.inf, 1.4])


def test_all_hits_are_grouped_by_ray(ball):
    hits = ball.cast_all([[0, 5, 0], [0, 5, 9], [0, -5, 0]], (0, -1, 0), fields=("t", "object"))
    assert hits.offsets.tolist() == [0, 3, 4, 4] and hits.ray.tolist() == [0, 0, 0, 1]
    assert hits.t.tolist() == [4, 6, 6, 6] and hits.object.tolist() == [0, 0, 1, 1]


def test_point_queries_keep_the_shape_of_a_grid():
    grid = np.stack(np.meshgrid(*[np.linspace(-2, 2, 6)] * 3), -1)
    scene, lengths = unit_sphere(), np.linalg.norm(grid, axis=-1)
    np.testing.assert_allclose(scene.signed_distance(grid), lengths - 1)
    np.testing.assert_allclose(scene.distance(grid, 0.5), np.where(abs(lengths - 1) < 0.5, abs(lengths - 1), np.inf))
    np.testing.assert_allclose(scene.closest_point(grid).position, grid / lengths[..., None])
    np.testing.assert_array_equal(scene.contains(grid), lengths < 1)
    np.testing.assert_array_equal(scene.overlap(grid, 0.5).counts, lengths < 1.5)


def test_spheres_have_a_radius_each(ball):
    assert ball.sweep((0, 5, 0), (0, -1, 0), [0.5, 2]).t.tolist() == [3.5, 2]
    overlaps = ball.overlap((0, 3, 0), [1, 2.5, 5])
    assert (overlaps.point.tolist(), overlaps.object.tolist()) == ([1, 2, 2], [0, 0, 1])
    assert ball.overlap((0, 3, 0)).object.size == 0
