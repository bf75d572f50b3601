"""Textures, cameras and lights of glTF files, in pictures whose every pixel is known."""

import math
import struct
import zlib

import numpy as np
import pytest
from gltf_files import Gltf, draco_primitive
from picture_files import read_pfm

SIDE = 16
RED, GREEN, BLUE, WHITE = [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]
UNLIT = {"KHR_materials_unlit": {}}


def png(rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    pixels = b"".join(b"\0" + (255 * np.array(row, "u1")).tobytes() for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


@pytest.fixture
def render(raylane, tmp_path):
    def run(gltf, *options):
        gltf.save(tmp_path / "a.glb")
        quick = ("--size", f"{SIDE}x{SIDE}", "--spp", "16")
        assert raylane("render", "a.glb", "-o", "a.pfm", *quick, *options).stderr == ""
        return read_pfm(tmp_path / "a.pfm")

    return run


def head_on_camera(gltf, **node):
    """It sees x and y from -1 to 1."""
    camera = gltf.add("cameras", type="orthographic", orthographic={"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9})
    gltf.root(**{"camera": camera, "translation": [0, 0, 5]} | node)


def poster(size=1, **material):
    """A square about the origin that faces +z, with texture coordinates from (0, 0) at its top left."""
    gltf = Gltf()
    corners = size * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    attributes = {"TEXCOORD_0": gltf.accessor([[0, 1], [1, 1], [1, 0], [0, 0]])}
    gltf.root(mesh=gltf.mesh(corners, attributes, mode=6, material=gltf.add("materials", **material)))
    return gltf


def quarters(picture):
    """In reading order."""
    return picture[SIDE // 4 :: SIDE // 2, SIDE // 4 :: SIDE // 2].reshape(4, 3)


def four_colours(transform):
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    gltf = poster(pbrMetallicRoughness={"baseColorTexture": texture}, extensions=UNLIT)
    image = gltf.add("images", bufferView=gltf.view(png([[RED, GREEN], [BLUE, WHITE]])), mimeType="image/png")
    gltf.add("textures", source=image, sampler=gltf.add("samplers", magFilter=9728))
    return gltf


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        ({}, [RED, GREEN, BLUE, WHITE]),
        ({"offset": [0, 0.5], "scale": [1, 0.5]}, [BLUE, WHITE, BLUE, WHITE]),
        ({"offset": [0, 1], "rotation": math.pi / 2}, [BLUE, RED, WHITE, GREEN]),
    ],
)
def test_texture_coordinates_start_at_the_top_left(render, transform, expected):
    gltf = four_colours(transform)
    head_on_camera(gltf)
    assert quarters(render(gltf)) == pytest.approx(np.array(expected), abs=1e-3)


def test_instances_and_scene_file_entries_keep_their_textures(render, raylane, tmp_path):
    gltf = four_colours({})
    gltf["nodes"][0]["translation"] = [0, 0, -3]
    gltf.root(mesh=0, scale=[-1, 1, 1])
    head_on_camera(gltf)
    mirrored = pytest.approx(np.array([GREEN, RED, WHITE, BLUE]), abs=1e-3)
    assert quarters(render(gltf)) == mirrored

    other = four_colours({})
    other["images"][0]["bufferView"] = other.view(png([[WHITE]]))
    other.save(tmp_path / "b.glb")
    (tmp_path / "scene.yaml").write_text(
        "camera: {eye: [0, 0, 1], target: [0, 0, 0], fov: 90}\n"
        "objects: [{shape: mesh, file: b.glb, translate: [9, 0, 0]}, {shape: mesh, file: a.glb}]"
    )
    raylane("render", "scene.yaml", "-o", "b.pfm", "--size", f"{SIDE}x{SIDE}", "--spp", "4")
    assert quarters(read_pfm(tmp_path / "b.pfm")) == mirrored


def test_a_perspective_camera_takes_its_nodes_pose_and_its_field_in_radians(render):
    gltf = four_colours({})
    camera = gltf.add("cameras", type="perspective", perspective={"yfov": 2 * math.atan(1 / 4), "znear": 0.1})
    gltf.root(camera=camera, translation=[0, 0, 4], rotation=[0, 0, 1, 0], scale=[3, 3, 3])
    picture = render(gltf)
    corners = picture[1 :: SIDE - 3, 1 :: SIDE - 3].reshape(4, 3)
    assert corners == pytest.approx(np.array([WHITE, BLUE, GREEN, RED]), abs=1e-3)


@pytest.mark.parametrize("double_sided", [False, True])
def test_only_a_double_sided_material_shows_its_back(render, double_sided):
    gltf = poster(
        emissiveFactor=[1, 0.5, 0],
        doubleSided=double_sided,
        pbrMetallicRoughness={"baseColorFactor": [0, 0, 0, 1]},
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 100}},
    )
    head_on_camera(gltf, translation=[0, 0, -5], rotation=[0, 1, 0, 0])
    assert render(gltf)[4, 4] == pytest.approx([100, 50, 0] if double_sided else [0, 0, 0], abs=2)


@pytest.mark.parametrize(
    ("light", "middle", "edge"),
    [
        ({"type": "directional"}, 1, 1),
        ({"type": "point"}, 1 / 4, 2 / (4 + (15 / 16) ** 2) ** 1.5),
        ({"type": "spot", "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.35}}, 1 / 4, 0),
    ],
)
def test_lights_shine_down_their_nodes_z_with_their_own_intensity(render, light, middle, edge):
    """With an index of 1 there is no gloss, and the radiance is the irradiance over pi."""
    gltf = poster(2, pbrMetallicRoughness={"metallicFactor": 0}, extensions={"KHR_materials_ior": {"ior": 1}})
    gltf["extensions"] = {"KHR_lights_punctual": {"lights": [{**light, "intensity": 1000, "color": [1, 0.5, 0]}]}}
    gltf.root(translation=[0, 0, 2], extensions={"KHR_lights_punctual": {"light": 0}})
    head_on_camera(gltf)
    picture = render(gltf, "--bounces", "1", "--sky", "0") * math.pi / 1000
    assert picture[8, 8] == pytest.approx([middle, middle / 2, 0], rel=0.03, abs=0.004)
    assert picture[8, 0] == pytest.approx([edge, edge / 2, 0], rel=0.03, abs=0.004)


def test_draco_vertex_colours_tint_an_unlit_material(render):
    gltf = Gltf()
    primitive = draco_primitive(gltf, material=gltf.add("materials", extensions=UNLIT))
    gltf.root(mesh=gltf.add("meshes", primitives=[primitive]), translation=[-1.5, -1, 0])
    head_on_camera(gltf)
    red, green, blue = render(gltf)[3:8].mean(axis=(0, 1))
    assert red > 0.1 and green == 0 and blue == pytest.approx(red * 0.2, rel=0.2)
