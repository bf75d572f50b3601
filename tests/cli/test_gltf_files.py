"""The forms that a glTF file comes in, and what is said of a bad one."""

import json
import struct
from functools import reduce
from operator import getitem

import pytest
from gltf_files import DRACO_RECTANGLE, Gltf, data_uri, draco_primitive, one_triangle


def area(raylane, name):
    result = raylane("info", name, "--json")
    assert result.stderr == ""
    return json.loads(result.stdout)["area"]


@pytest.fixture
def complaint(raylane, tmp_path):
    def run(gltf):
        gltf.save(tmp_path / "chair.glb")
        return raylane("info", "chair.glb", status=1).stderr

    return run


def test_a_buffers_name_is_percent_decoded(raylane, tmp_path):
    gltf = one_triangle()
    (tmp_path / "pièce 100%.bin").write_bytes(gltf.data)
    (tmp_path / "a.gltf").write_text(gltf.text(uri="pi%C3%A8ce%20100%.bin"))
    assert area(raylane, "a.gltf") == 6


def test_a_byte_order_mark_and_bare_base64_are_read(raylane, tmp_path):
    gltf = one_triangle()
    (tmp_path / "A.GLTF").write_text(gltf.text(uri=data_uri(gltf.data).rstrip("=")) + "\r\n", encoding="utf-8-sig")
    assert area(raylane, "A.GLTF") == 6


def test_a_container_may_have_any_extension_other_chunks_and_zero_padding(raylane, tmp_path):
    gltf = one_triangle()
    parts = [(b"JSON", gltf.text().encode() + b"\0\0"), (b"BIN", gltf.data), (b"XTRA", b"more")]
    chunks = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in parts)
    (tmp_path / "a.gltf").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    assert area(raylane, "a.gltf") == 6


def test_an_optional_extension_and_an_unused_fault_do_no_harm(raylane, tmp_path):
    gltf = one_triangle()
    gltf["extensionsUsed"] = ["KHR_materials_sheen"]
    gltf.mesh(99)
    gltf.save(tmp_path / "a.gltf")
    assert area(raylane, "a.gltf") == 6


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("extensionsRequired", ["KHR_texture_basisu"], "the file requires the extension KHR_texture_basisu"),
        ("asset.version", "1.0", "asset: this is glTF 1.0"),
        ("asset", None, "not a glTF 2.0 file"),
        ("scene", 4, "there is no scenes[4]; the file has 1"),
        ("scenes.0.nodes", [], "no surface: the scene has no triangles"),
        ("nodes.0.children", [0], "nodes[0]: its ancestors form a cycle"),
        ("nodes", [{"children": [1, 1]}, {}], "nodes[1]: it is a child of nodes[0] and again of nodes[0]"),
        ("nodes.0.children", [-1], "nodes[0].children: there is no nodes[-1]"),
        ("nodes.0.scale", [1, 2], 'nodes[0]: "scale" must be 3 numbers'),
        ("meshes.0.primitives.0.mode", 1, "no surface: the scene has only points and lines"),
        ("meshes.0.primitives.0.mode", 7, 'meshes[0].primitives[0]: "mode" must be from 0 to 6, not 7'),
        ("accessors.1.count", 2, "meshes[0].primitives[0]: index 2 is 2, but there are 2 vertices"),
        ("accessors.1.count", 4, "accessors[1]: its 4 elements end at byte 48 of a buffer view of 36"),
        ("accessors.1.count", 2.5, 'accessors[1]: "count" must be a whole number'),
        ("accessors.1.count", None, 'accessors[1]: "count" is missing'),
        ("accessors.1.type", "VEC2", "accessors[1]: POSITION cannot have the type VEC2"),
        ("accessors.1.componentType", 1, 'accessors[1]: "componentType" must be from 5120 to 5126, not 1'),
        ("accessors.1", {"count": 10**9, "type": "VEC3", "componentType": 5126}, "meshes[0].primitives[0]: the geom"),
        ("bufferViews.1.byteStride", 4, "accessors[1]: its elements take 12 bytes, but its view's stride is 4"),
        ("bufferViews.1.byteOffset", 12, "bufferViews[1]: it ends at byte 48 of a buffer of 44"),
        ("buffers", [{"byteLength": 2000}], "buffers[0]: it promises 2,000 bytes but its data end after 44"),
        ("buffers", [{"byteLength": 44, "uri": "gone.bin"}], 'buffers[0]: cannot find "gone.bin"'),
        ("buffers", [{"byteLength": 44, "uri": "data:;base64,A*"}], "buffers[0]: the data URI is not valid base64"),
    ],
)
def test_a_fault_is_named_with_its_place(complaint, place, value, message):
    gltf = one_triangle()
    *path, key = [int(step) if step.isdigit() else step for step in place.split(".")]
    reduce(getitem, path, gltf)[key] = value
    assert "chair.glb: " + message in complaint(gltf)


def test_broken_json_is_named_with_its_line(raylane, tmp_path):
    (tmp_path / "a.gltf").write_text('{\n"asset": {]')
    assert "a.gltf:2:11: not valid JSON" in raylane("info", "a.gltf", status=1).stderr


def test_a_cut_container_says_how_much_is_missing(raylane, tmp_path):
    one_triangle().save(tmp_path / "a.glb")
    whole = (tmp_path / "a.glb").read_bytes()
    (tmp_path / "a.glb").write_bytes(whole[:100])
    assert f"promises {len(whole)} bytes but the file ends after 100" in raylane("info", "a.glb", status=1).stderr


def test_a_buffer_outside_the_root_is_refused(raylane, tmp_path):
    gltf = one_triangle()
    (tmp_path / "private.bin").write_bytes(gltf.data)
    (tmp_path / "downloads" / "chair").mkdir(parents=True)
    (tmp_path / "downloads" / "chair" / "a.gltf").write_text(gltf.text(uri="%2E%2E/../private.bin"))
    assert "lies outside" in raylane("info", "downloads/chair/a.gltf", status=1).stderr


def test_cut_draco_data_are_refused(complaint):
    gltf = Gltf()
    gltf.root(mesh=gltf.add("meshes", primitives=[draco_primitive(gltf, DRACO_RECTANGLE[:70])]))
    assert "primitives[0].extensions.KHR_draco_mesh_compression: the compressed data are damaged" in complaint(gltf)


@pytest.mark.parametrize(("stride", "message"), [(12, "the compressed data are damaged"), (6, "do not suit")])
def test_bad_meshopt_views_are_refused(complaint, stride, message):
    gltf = one_triangle()
    extension = {"buffer": 0, "byteLength": 44, "count": 3, "byteStride": stride, "mode": "ATTRIBUTES"}
    gltf["bufferViews"][1]["extensions"] = {"EXT_meshopt_compression": extension}
    assert message in complaint(gltf)


def test_sparse_indices_must_rise(complaint):
    gltf = one_triangle()
    indices = {"bufferView": gltf.view(bytes([2, 1])), "componentType": 5121}
    gltf["accessors"][1]["sparse"] = {"count": 2, "indices": indices, "values": {"bufferView": 1}}
    assert "accessors[1].sparse.indices: they must rise and stay below 3, but number 1 is 1" in complaint(gltf)


def test_repeats_too_many_to_flatten_still_open_as_instances(raylane, tmp_path):
    gltf = Gltf()
    instances = {"attributes": {"TRANSLATION": gltf.layout(2002, 3)}}
    gltf.root(mesh=gltf.mesh(gltf.layout(30_000, 3)), extensions={"EXT_mesh_gpu_instancing": instances})
    gltf.save(tmp_path / "crowd.glb")
    (tmp_path / "scene.yaml").write_text("objects: [{shape: mesh, file: crowd.glb}]")
    assert "would add 20,010,000 triangles" in raylane("info", "scene.yaml", status=1).stderr
    assert raylane("cast", "crowd.glb", "--rays", "-", input="5,5,5,0,0,1\n").stdout.count("\n") == 2
