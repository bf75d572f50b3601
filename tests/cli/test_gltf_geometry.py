"""Where the triangles of a glTF file end up. Each test runs on the file as a document, and as one entry of a scene."""

import io
import json
import math

import numpy as np
import pytest
from gltf_files import TRIANGLE, Gltf, draco_primitive, one_triangle

QUARTER_TURN = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]

# From meshoptimizer 0.18: the corners of the rectangle from (0, 0, 0) to (3, 2, 0), plain and through the exponential
# filter; the indices 0 1 2 0 2 3, as triangles and as a sequence; and QUARTER_TURN through the quaternion filter.
PACKED_CORNERS = {
    "NONE": "a000000133000000807f0133000000807f000000010c00000080" + "00" * 36,
    "EXPONENTIAL": "a00001330000000c0b0001300000000400010c000000080001300000000400000001300000000400000000000000000000"
    "00000000000000000000000000f5000000f5000000f5",
}
PACKED_INDICES = {"TRIANGLES": "e1f000007687566778a9866589689801690000", "INDICES": "d100040406080400000000"}
PACKED_TURN = "a0" + "00" * 32 + "ff7f00000000fe7f"


class Opener:
    def __init__(self, raylane, folder, is_flat):
        self.raylane, self.folder, self.is_flat = raylane, folder, is_flat
        self.name = "scene.yaml" if is_flat else "model.glb"
        (folder / "scene.yaml").write_text("objects: [{shape: mesh, file: model.glb}]")

    def run(self, gltf, command, *options, **keywords):
        gltf.save(self.folder / "model.glb")
        result = self.raylane(command, self.name, *options, **keywords)
        self.warnings = result.stderr
        return result.stdout

    def info(self, gltf):
        return json.loads(self.run(gltf, "info", "--json"))

    def bounds(self, gltf):
        return sum(self.info(gltf)["bounds"], [])

    def hits(self, gltf, *points):
        """Of rays down the z axis through each (x, y)."""
        rays = "".join(f"{x!r},{y!r},100,0,0,-1\n" for x, y in points)
        return np.genfromtxt(io.StringIO(self.run(gltf, "cast", "--rays", "-", input=rays)), delimiter=",", names=True)


@pytest.fixture(params=[False, True], ids=["document", "entry"])
def opener(request, raylane, tmp_path):
    return Opener(raylane, tmp_path, request.param)


def test_a_child_is_scaled_turned_and_moved_before_its_parents_matrix(opener):
    gltf = Gltf()
    child = gltf.add("nodes", mesh=gltf.mesh(), scale=[2, 1, 1], rotation=QUARTER_TURN, translation=[1, 0, 0])
    gltf.root(children=[child], matrix=[10, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 7, 1])
    assert opener.bounds(gltf) == pytest.approx([-30, 5, 7, 10, 11, 7])


def test_transforms_keep_doubles(opener):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh(), translation=[0, 0, 5400000.000001])
    assert opener.bounds(gltf)[2] == 5400000.000001


def test_only_the_default_scene_is_read(opener):
    gltf = one_triangle()
    gltf["scene"] = gltf.add("scenes", nodes=[gltf.add("nodes", mesh=0, scale=[2, 2, 2])])
    assert opener.info(gltf)["area"] == 24
    del gltf["scene"], gltf["scenes"]
    assert opener.info(gltf)["area"] == 30


def test_ids_follow_the_traversal_and_the_primitives(opener):
    gltf = Gltf()
    mesh = gltf.add("meshes", primitives=[gltf.primitive(), gltf.primitive(np.add(TRIANGLE, [0, 10, 0]))])
    last, second = (gltf.add("nodes", mesh=mesh, translation=[x, 0, 0]) for x in (20, 10))
    gltf.root(mesh=mesh, children=[second])
    gltf["scenes"][0]["nodes"] += [last, second]
    hits = opener.hits(gltf, *[(x, y) for x in (1, 11, 21) for y in (1, 11)])
    ids = [(0, i) if opener.is_flat else divmod(i, 2) for i in range(6)]
    assert list(zip(hits["object"], hits["primitive"], strict=True)) == ids
    assert opener.info(gltf)["triangles"] == 6


def test_a_mirrored_node_keeps_its_front(opener):
    gltf = one_triangle()
    gltf.root(mesh=0, scale=[-1, 1, 1])
    gltf.root(mesh=0, scale=[1, 1, -1], translation=[10, 0, 0])
    assert list(opener.hits(gltf, (1, 1), (-1, 1), (11, 1))["front"]) == [1, 1, 0]


def test_a_scale_of_zero_presses_a_mesh_flat_or_hides_it(opener):
    gltf = Gltf()
    mesh = gltf.mesh([[0, 0, 0], [3, 0, 5], [0, 4, 9]])
    gltf.root(mesh=mesh, scale=[0, 0, 0], translation=[50, 50, 50])
    gltf.root(mesh=mesh, scale=[1, 1, 0])
    info = opener.info(gltf)
    assert (info["triangles"], info["area"], info["bounds"]) == (1, 6, [[0, 0, 0], [3, 4, 0]])


def test_a_chain_of_nodes_may_be_deeper_than_the_stack(opener):
    gltf = Gltf()
    for _ in range(50_000):
        gltf.add("nodes", children=[len(gltf.get("nodes", [])) + 1], translation=[0, 0, 1])
    gltf.add("nodes", mesh=gltf.mesh())
    assert opener.bounds(gltf)[2] == 50_000


def test_gpu_instances_are_placed_inside_their_node(opener):
    gltf = Gltf()
    attributes = {
        "TRANSLATION": gltf.accessor([[0, 0, 0], [0, 0, 1]]),
        "ROTATION": gltf.accessor([[0, 0, 0, 127], [0, 0, 90, 90]], "i1", normalized=True),
        "SCALE": gltf.accessor([[1, 1, 1], [2, 1, 1]]),
    }
    gltf.root(mesh=gltf.mesh(), scale=[1, 1, 5], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    assert opener.bounds(gltf) == pytest.approx([-4, 0, 0, 3, 6, 5])


@pytest.mark.parametrize(
    ("mode", "corners"), [(5, [(0, 0), (2, 0), (0, 1), (2, 1), (0, 2)]), (6, [(0, 0), (2, 0), (2, 1), (1, 2), (0, 1)])]
)
def test_every_triangle_of_a_strip_or_fan_faces_the_same_way(opener, mode, corners):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh([[x, y, 0] for x, y in corners], mode=mode))
    hits = opener.hits(gltf, (1, 0.1), (1.2, 0.9), (0.4, 1.2))
    assert (list(hits["primitive"]), list(hits["front"])) == ([0, 1, 2], [1, 1, 1])


def test_points_and_lines_are_left_out_with_one_warning(opener):
    gltf = Gltf()
    gltf.root(mesh=gltf.add("meshes", primitives=[gltf.primitive(mode=mode) for mode in range(5)]))
    assert opener.info(gltf)["triangles"] == 1
    assert opener.warnings == "raylane: warning: model.glb: primitives left out for being points or lines: 4\n"


def test_interleaved_positions_need_no_padding_after_the_last(opener):
    gltf = Gltf()
    rows = np.array([[9, 9, *corner, 9] for corner in TRIANGLE], "f4").tobytes()[:-4]
    gltf.root(mesh=gltf.mesh(gltf.layout(3, 3, bufferView=gltf.view(rows, byteStride=24), byteOffset=8)))
    assert opener.bounds(gltf) == [0, 0, 0, 3, 4, 0]


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantised_positions_span_their_types_range(opener, kind, normalized):
    low, high = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh(gltf.accessor([[low, 0, 0], [high, 0, 0], [0, 5, 0]], kind, normalized=normalized)))
    assert opener.bounds(gltf) == ([max(low, -1), 0, 0, 1, 5 / high, 0] if normalized else [low, 0, 0, high, 5, 0])


@pytest.mark.parametrize("has_base", [False, True])
def test_sparse_values_replace_the_base_or_zeros(opener, has_base):
    gltf = Gltf()
    sparse = {
        "count": 2,
        "indices": {"bufferView": gltf.view(bytes([0, 2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([[1, 1, 1], [2, 7, 1]], "f4").tobytes())},
    }
    gltf.root(mesh=gltf.mesh(gltf.accessor(TRIANGLE, sparse=sparse) if has_base else gltf.layout(3, 3, sparse=sparse)))
    assert opener.bounds(gltf) == [int(has_base), 0, 0, 3 if has_base else 2, 7, 1]


def test_vertices_that_no_index_uses_are_not_in_the_bounds(opener):
    gltf = Gltf()
    shared = gltf.accessor([[99, 99, 99], *TRIANGLE, [3, 4, 0]])
    primitives = [gltf.primitive(shared, indices=gltf.accessor(i, "u4")) for i in ([1, 2, 3], [3, 2, 4])]
    gltf.root(mesh=gltf.add("meshes", primitives=primitives))
    info = opener.info(gltf)
    assert (info["area"], info["bounds"]) == (12, [[0, 0, 0], [3, 4, 0]])


def test_a_nodes_morph_weights_override_its_meshs(opener):
    gltf = Gltf()
    mesh = gltf.mesh(targets=[{"POSITION": gltf.accessor([[0, 0, z]] * 3)} for z in (1, 10)])
    gltf["meshes"][mesh]["weights"] = [0.5, 0.25]
    gltf.root(mesh=mesh, weights=[1, 0])
    gltf.root(mesh=mesh)
    assert opener.bounds(gltf) == [0, 0, 1, 3, 4, 3]


def test_a_skin_blends_its_joints_and_ignores_its_own_node(opener):
    gltf = Gltf()
    tip = gltf.add("nodes", translation=[0, 0, 10])
    base = gltf.add("nodes", translation=[1, 0, 0], children=[tip])
    bindings = np.array([np.eye(4), np.eye(4)])
    bindings[1, 3, 2] = -2
    attributes = {
        "JOINTS_0": gltf.accessor([[0, 1, 77, 0]] * 3, "u1"),
        "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0], [0.5, 0, 0, 0], [0.75, 0.25, 0, 0]]),
        "JOINTS_1": gltf.accessor([[1, 0, 0, 0]] * 3, "u1"),
        "WEIGHTS_1": gltf.accessor([[0, 0, 0, 0], [0.5, 0, 0, 0], [0, 0, 0, 0]]),
    }
    skin = gltf.add("skins", joints=[base, tip], inverseBindMatrices=gltf.accessor(bindings))
    gltf.root(mesh=gltf.mesh(TRIANGLE, attributes), skin=skin, translation=[500, 0, 0])
    assert opener.bounds(gltf) == [1, 0, 0, 4, 4, 4]
    gltf["nodes"][base]["scale"] = [-1, 1, 1]
    assert opener.hits(gltf, (0, 1))["front"] == 1


def packed_view(gltf, data, count, stride, **how):
    """A view of the second buffer, which is only a placeholder."""
    source = gltf.view(bytes.fromhex(data))
    extension = {**gltf["bufferViews"][source], "count": count, "byteStride": stride, **how}
    return gltf.add(
        "bufferViews", buffer=1, byteLength=count * stride, extensions={"EXT_meshopt_compression": extension}
    )


@pytest.mark.parametrize(("filter", "mode", "kind"), [("NONE", "TRIANGLES", "u2"), ("EXPONENTIAL", "INDICES", "u4")])
def test_meshopt_views_are_unpacked(opener, filter, mode, kind):
    gltf = Gltf()
    corners = packed_view(gltf, PACKED_CORNERS[filter], 4, 12, mode="ATTRIBUTES", filter=filter)
    indices = packed_view(gltf, PACKED_INDICES[mode], 6, int(kind[1]), mode=mode)
    turn = packed_view(gltf, PACKED_TURN, 1, 8, mode="ATTRIBUTES", filter="QUATERNION")
    instances = {"attributes": {"ROTATION": gltf.layout(1, 4, "i2", bufferView=turn, normalized=True)}}
    mesh = gltf.mesh(gltf.layout(4, 3, bufferView=corners), indices=gltf.layout(6, 1, kind, bufferView=indices))
    gltf.root(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": instances})
    gltf["buffers"] = [{"byteLength": len(gltf.data)}, {"byteLength": 80}]
    gltf["extensionsRequired"] = ["EXT_meshopt_compression"]
    assert opener.info(gltf)["area"] == pytest.approx(6)
    assert opener.bounds(gltf) == pytest.approx([-2, 0, 0, 0, 3, 0], abs=1e-3)


def test_draco_attributes_are_found_by_their_ids(opener):
    gltf = Gltf()
    gltf.root(mesh=gltf.add("meshes", primitives=[draco_primitive(gltf)]))
    gltf["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    assert opener.bounds(gltf) == pytest.approx([0, 0, 0, 3, 2, 0], abs=1e-3)
    assert list(opener.hits(gltf, (2.5, 0.2), (0.5, 1.8))["front"]) == [1, 1]


def test_public_models_have_their_published_triangles_and_areas(raylane, outside_data):
    areas = json.loads((outside_data / "areas.json").read_text())
    rows = [line.split(" | ") for line in (outside_data / "SOURCES.md").read_text().split("\n")]
    counts = {row[0][2:]: row[1] for row in rows if row[0].endswith((".gltf", ".glb"))}
    assert counts
    for path, count in counts.items():
        info = json.loads(raylane("info", outside_data / path, "--json").stdout)
        assert info["triangles"] == int(count), path
        if path in areas:
            assert info["area"] == pytest.approx(areas[path], rel=1e-6), path
