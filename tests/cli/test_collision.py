"""raylane near and raylane sweep."""

import json

import numpy as np
import pytest

PAIR = "objects: [{shape: box, min: [0, 0, 0], max: [4, 4, 4]}, {shape: sphere, center: [8, 2, 2], radius: 2}]"
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "pair.yaml").write_text(PAIR)
    return "pair.yaml"


def test_near_gives_the_signed_distance_and_the_closest_point(raylane, pair):
    result = raylane("near", pair, "--points", "-", input="1,2,2\n2,7,8\nnan,0,0\n")
    assert result.stdout.splitlines() == [
        "point,distance,inside,x,y,z,object,primitive",
        "0,-1,1,0,2,2,0,0",
        "1,5,0,2,4,4,0,0",
        "2,inf,0,nan,nan,nan,-1,-1",
    ]
    assert "1 of 3 points" in result.stderr


def test_radius_limits_the_search_but_not_the_sign(raylane, pair):
    lines = raylane("near", pair, "--points", "-", "--radius", 0.5, input="Z;Y;X\n2;2;1\n2;2;5\n").stdout.splitlines()
    assert lines[1:] == ["0,-inf,1,nan,nan,nan,-1,-1", "1,inf,0,nan,nan,nan,-1,-1"]


def test_overlaps_have_a_row_each(raylane, pair):
    result = raylane("near", pair, "--points", "-", "--radius", 1, "--overlaps", input="5,2,2\n20,0,0\n2,2,2\n")
    assert result.stdout.split() == ["point,object", "0,0", "0,1", "2,0"]


def test_many_points_keep_their_order_and_a_flat_shape_is_named_once(raylane, tmp_path):
    (tmp_path / "s.yaml").write_text(
        "objects: [{shape: sphere, radius: 1}, {shape: disc, center: [0, 99, 0], normal: [0, 1, 0], radius: 1}]"
    )
    points = np.random.default_rng(1).uniform(-2, 2, (70_000, 3))
    np.save(tmp_path / "points.npy", points)
    result = raylane("near", "s.yaml", "--points", "points.npy", "-o", "out.npy")
    rows = np.load(tmp_path / "out.npy")
    np.testing.assert_array_equal(rows[:, 0], np.arange(len(points)))
    np.testing.assert_allclose(rows[:, 1], np.linalg.norm(points, axis=1) - 1, rtol=0, atol=1e-14)
    assert result.stderr.count("object 1 is a disc, which has no inside") == 1


def test_sweep_has_the_columns_of_cast(raylane, pair):
    rays = "2,10,2,0,-2,0\n2,5,2,0,1,0\n"
    assert raylane("sweep", pair, "--rays", "-", "--radius", 1, input=rays).stdout.splitlines() == [
        "ray,t,x,y,z,nx,ny,nz,front,object,primitive,u,v",
        "0,2.5,2,4,2,0,1,0,1,0,0,0.5,0.5",
        "1,0,2,4,2,0,1,0,1,0,0,0.5,0.5",
    ]
    leaving = raylane("sweep", pair, "--rays", "-", "--radius", 1, "--leave-contacts", input=rays)
    assert leaving.stdout.splitlines()[2].startswith("1,inf,")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["near"], "near needs points"),
        (["sweep", "--radius", 1], "sweep needs rays"),
        (["sweep", "--rays", "-"], "--radius X"),
        (["sweep", "--rays", "-", "--radius", -1], "--radius takes a number from 0"),
    ],
)
def test_bad_usage_is_named(raylane, pair, words, message):
    assert message in raylane(*words, pair, status=2, input="").stderr


def test_info_says_whether_a_mesh_is_closed(raylane, tmp_path, pair):
    (tmp_path / "closed.obj").write_text(TETRAHEDRON)
    (tmp_path / "open.obj").write_text(TETRAHEDRON.removesuffix("f 2 3 4\n"))
    for name, closed, edges in [("closed.obj", True, 0), ("open.obj", False, 3), (pair, None, 0)]:
        info = json.loads(raylane("info", name, "--json").stdout)
        assert (info["closed"], info["open_edges"]) == (closed, edges)
    assert "closed     no: 3 open edges" in raylane("info", "open.obj").stdout


def test_bunny_follows_its_generalised_winding_number(raylane, tmp_path, outside_data):
    path = outside_data / "meshes" / "stanford-bunny.obj"
    rows = [line.split() for line in path.read_text().splitlines()]
    vertices = np.array([row[1:] for row in rows if row[:1] == ["v"]], float)
    corners = vertices[np.array([row[1:] for row in rows if row[:1] == ["f"]], int) - 1]
    # Its holes are in its base.
    low, high = vertices.min(0), vertices.max(0)
    points = np.random.default_rng(2).uniform(low, low + (high - low) * [1, 0.1, 1], (60, 3))
    np.save(tmp_path / "points.npy", points)
    raylane("near", path, "--points", "points.npy", "-o", "out.npy")
    expected = []
    for point in points:
        a, b, c = np.moveaxis((corners - point) / np.linalg.norm(corners - point, axis=2, keepdims=True), 1, 0)
        angles = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
        expected.append(angles.sum() > np.pi)
    assert 5 < sum(expected) < 55
    assert (np.load(tmp_path / "out.npy")[:, 2] == 1).tolist() == expected
