"""Building, changing, loading and pickling scenes."""

import copy
import json
import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

import raylane

DOWN = (0, 0, -1)


def moved(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def row_of_shapes(octahedron):
    """Each is met from (4 * its id, 0, 5) at t = 4."""
    scene = raylane.Scene(quality="high")
    ids = [
        scene.add_mesh(*octahedron, material={"color": [0.9, 0.1, 0.1]}),
        scene.add_instance(0, transform=moved(4, 0, 0)),
        scene.add_disc((8, 0, 1), (0, 0, 1), 1),
        scene.add_polygon([(11, -1, 1), (13, -1, 1), (12, 1, 1)], sides="front"),
        scene.add_box((15, -1, -1), (17, 1, 1)),
        scene.add_sphere((20, 0, 0), 1, material={"type": "glass"}),
        scene.add_sdf(
            {"type": "capsule", "from": [0, -1, 0], "to": np.array([0, 1, 0]), "radius": 1}, transform=moved(24, 0, 0)
        ),
        scene.add_plane(normal=(0, 0, 2), offset=-8),
    ]
    assert ids == list(range(8))
    return scene


def cast_at_row(scene):
    return scene.cast([(4 * i, 0, 5) for i in range(8)], DOWN)


def test_each_shape_is_where_it_was_put(octahedron):
    hits = cast_at_row(row_of_shapes(octahedron))
    assert hits.object.tolist() == list(range(8))
    np.testing.assert_allclose(hits.t, [4] * 7 + [9])


def test_a_change_shows_in_the_next_query(octahedron):
    scene = row_of_shapes(octahedron)
    cast_at_row(scene)
    scene.move_vertices(0, 2 * octahedron[0])
    scene.place(4, transform=moved(0, 0, 3)[:3])
    scene.remove(5)
    np.testing.assert_allclose(cast_at_row(scene).t, [3, 3, 4, 4, 1, 9, 4, 9])


def test_changing_or_freeing_the_arrays_leaves_the_scene(octahedron):
    vertices, faces = octahedron[0].astype(np.float32), octahedron[1].astype(np.uint32)
    scene = raylane.Scene()
    scene.add_mesh(vertices, faces)
    vertices[:], faces[:] = np.nan, 1 << 30
    del vertices, faces
    assert scene.cast((0, 0, 5), DOWN).t == 4


def test_other_libraries_meshes_are_taken_directly(octahedron):
    trimesh, open3d = pytest.importorskip("trimesh"), pytest.importorskip("open3d")
    mesh = trimesh.Trimesh(*octahedron)
    legacy = open3d.geometry.TriangleMesh(
        open3d.utility.Vector3dVector(octahedron[0]), open3d.utility.Vector3iVector(octahedron[1])
    )
    for given in (mesh, mesh.triangles, legacy, open3d.t.geometry.TriangleMesh.from_legacy(legacy)):
        hits = raylane.Scene(given).cast((-0.25, 0.25, 5), DOWN)
        assert (hits.t, hits.primitive) == (4.5, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s, v, f: s.add_mesh(v[:, :2], f), r"vertices must have the shape \(N, 3\), not \(6, 2\)"),
        (lambda s, v, f: s.add_mesh(v, f.ravel()), "faces must have the shape"),
        (lambda s, v, f: s.add_mesh(v, f + 1), "faces has the index 6, but there are 6 vertices"),
        (lambda s, v, f: s.add_mesh(v, f - 1), "faces has the index -1"),
        (lambda s, v, f: s.add_mesh(v, f + (1 << 32)), "faces has the index 4294967296"),
        (lambda s, v, f: s.add_mesh(v, f * 1.0), "faces must be whole numbers"),
        (lambda s, v, f: s.add_mesh(v), "without faces"),
        (lambda s, v, f: s.add_mesh(v, f, transform=moved(1, 2, 3).T), "the last row of transform"),
        (lambda s, v, f: s.add_mesh(v, f, sides="back"), "sides must be one of"),
        (lambda s, v, f: s.add_mesh(v, f, material={"colour": 1}), 'material: unknown key "colour"'),
        (lambda s, v, f: s.add_sphere((0, 0), 1), r"center must have the shape \(3,\)"),
        (lambda s, v, f: s.add_sphere((0, 0, 0), -1), "the radius of a sphere"),
        (lambda s, v, f: s.add_sdf({"type": "torus", "raduis": 1}), 'field: unknown key "raduis"'),
        (lambda s, v, f: s.add_sdf({"type": "sphere", "radius": 1}, transform=np.zeros((3, 4))), "transform"),
        (lambda s, v, f: s.add_instance(7), "source.* no object 7"),
        (lambda s, v, f: s.remove(-1), "object must be a whole number"),
        (lambda s, v, f: s.set_material(3, {}), "no object 3"),
    ],
)
def test_a_wrong_argument_is_named_and_adds_nothing(octahedron, call, message):
    scene = raylane.Scene()
    with pytest.raises(ValueError, match=message):
        call(scene, *octahedron)
    assert scene.info()["objects"] == 0


def test_warnings_point_at_the_caller_and_can_be_errors(octahedron):
    vertices, faces = octahedron
    vertices[0] = np.nan
    with pytest.warns(RuntimeWarning, match="4 triangles") as caught:
        raylane.Scene().add_mesh(vertices, faces)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"), pytest.raises(RuntimeWarning):
        raylane.Scene().add_mesh(vertices, faces)


def test_files_load_as_the_command_reads_them(examples, run_command, tmp_path):
    path = examples / "street.yaml"
    assert raylane.Scene.load(path).info() == json.loads(run_command("info", path, "--json"))
    with pytest.raises(FileNotFoundError, match="absent.stl"):
        raylane.Scene.load(tmp_path / "absent.stl")
    (tmp_path / "é.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0.1\nf 1 2 3\n")
    vertices, faces = raylane.read_mesh(tmp_path / "é.obj")
    assert (vertices[2].tolist(), faces.tolist()) == ([0, 1, 0.1], [[0, 1, 2]])


def assert_same_after_pickling(scene):
    data = pickle.dumps(scene)
    twin = pickle.loads(data)
    assert pickle.dumps(twin) == data and twin.info() == scene.info()
    np.testing.assert_array_equal(twin.render(size=(32, 24), spp=2), scene.render(size=(32, 24), spp=2))


def test_a_built_scene_pickles_and_copies(octahedron):
    scene = row_of_shapes(octahedron)
    scene.add_light("spot", position=(9, 9, 9), direction=(0, -1, -1), intensity=300)
    scene.remove(0)
    assert_same_after_pickling(scene)
    twin = copy.deepcopy(scene)
    twin.remove(1)
    assert (cast_at_row(scene).object[1], cast_at_row(twin).object[1]) == (1, 7)


def test_a_loaded_scene_pickles_without_its_files(tmp_path, examples):
    raylane.Scene.demo().render(size=(16, 8), spp=1).save(tmp_path / "map.pfm")
    (tmp_path / "m.mtl").write_text("newmtl a\nmap_Kd map.pfm\nnewmtl b\nKd 0 1 0\n")
    (tmp_path / "m.obj").write_text(
        "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 1\nusemtl a\nf 1/1 2/2 3/2\nusemtl b\nf 2 4 3\n"
    )
    (tmp_path / "s.yaml").write_text(
        "sky: {image: map.pfm}\nobjects: [{shape: mesh, file: m.obj}, {shape: mesh, file: m.obj, translate: [1, 0, 0]},"
        " {shape: mesh, file: m.obj, translate: [0, 1, 0], material: {color: 0.1}}]"
    )
    scene = raylane.Scene.load(tmp_path / "s.yaml")
    for path in tmp_path.iterdir():
        path.unlink()
    assert_same_after_pickling(scene)
    assert_same_after_pickling(raylane.Scene.load(examples / "fields.yaml"))


def test_public_models_pickle():
    if not os.environ.get("RAYLANE_TEST_DATA"):
        pytest.skip("RAYLANE_TEST_DATA is not set")
    paths = [path for path in Path(os.environ["RAYLANE_TEST_DATA"]).glob("gltf/**/*.gl*") if path.is_file()]
    assert paths
    with warnings.catch_warnings(action="ignore"):
        for path in sorted(paths, key=lambda path: path.stat().st_size)[:6]:
            assert_same_after_pickling(raylane.Scene.load(path))


def test_a_pickle_that_is_cut_short_or_foreign_is_refused(octahedron):
    data, settings = row_of_shapes(octahedron).__getstate__()
    for length in range(0, len(data), 8):
        with pytest.raises(ValueError, match="cut short"):
            raylane.Scene().__setstate__((data[:length], settings))
    with pytest.raises(ValueError, match="not packed by Raylane"):
        raylane.Scene().__setstate__((data.replace(b"raylane ", b"raylane9", 1), settings))
