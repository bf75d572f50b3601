"""raylane render: what reaches the renderer, and how it stages a bare model."""

import math
from pathlib import Path

import numpy as np
import pytest
from picture_files import read_pfm

EXAMPLES = sorted((Path(__file__).resolve().parents[2] / "examples").glob("*.yaml"))
QUICK = ("--size", "48x32", "--spp", "4")


@pytest.fixture
def render(raylane, tmp_path):
    """Writes the text to a file of that name, if any, and returns its linear picture."""

    def run(text=None, *options, name="scene.yaml"):
        if text:
            (tmp_path / name).write_text(text)
        result = raylane("render", *[name] * bool(text), "-o", "out.pfm", *QUICK, *options)
        assert result.stdout == result.stderr == ""
        return read_pfm(tmp_path / "out.pfm")

    return run


def pyramid(up, scale=1, shift=(0, 0, 0)):
    """The vertices and faces of one pyramid, in axes where `up` is y or z."""
    corners = np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [0.3, 2, 0]]) * scale
    corners = (corners if up == "y" else corners[:, [0, 2, 1]] * [1, -1, 1]) + shift
    return corners.tolist(), [[0, 4, 1], [1, 4, 2], [2, 4, 3], [3, 4, 0], [0, 1, 2], [0, 2, 3]]


def lines(prefix, rows):
    return "".join(prefix + " ".join(map(repr, row)) + "\n" for row in rows)


def as_obj(vertices, faces):
    return lines("v ", vertices) + lines("f ", (np.array(faces) + 1).tolist())


def as_ply(vertices, faces):
    header = f"ply\nformat ascii 1.0\nelement vertex {len(vertices)}\n"
    header += "".join(f"property double {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    return header + lines("", vertices) + lines("3 ", faces)


def as_stl(vertices, faces):
    facet = "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n"
    return "solid\n" + "".join(facet.format(lines("vertex ", [vertices[i] for i in f])) for f in faces) + "endsolid\n"


def test_pfm_is_linear_with_the_sky_above_the_lit_ground(render):
    image = render("""
      camera: {eye: [0, 1, 0], target: [0, 1, -1]}
      sky: {color: [0.5, 2, 4]}
      lights: [{type: sun, direction: [3, -4, 0], irradiance: 2, color: [1, 0.5, 0]}]
      objects: [{shape: plane, normal: [0, 1, 0], material: {color: [0.25, 0.5, 0.75]}}]
    """)
    sky = np.array([0.5, 2, 4])
    assert image.shape == (32, 48, 3)
    assert np.allclose(image[:15], sky)
    assert np.allclose(image[17:], [0.25, 0.5, 0.75] * (sky + np.array([2, 1, 0]) * 0.8 / math.pi))


def test_point_light_mirror_and_checker_keys_reach_the_renderer(render):
    scene = """
      camera: {eye: [1.5, 1, 0.5], target: [1.5, 2, 0.5], fov: 0.001}
      lights: [{type: point, position: [1.5, 0.5, 0.5], intensity: 2}]
      objects:
        - {shape: plane, normal: [0, 1, 0], material: {color: {type: checker, colors: [0.1, 0.4]}}}
        - {shape: plane, normal: [0, 1, 0], offset: 2, material: {type: mirror, color: 0.5}}
    """
    assert np.allclose(render(scene, "--bounces", "2"), 0.5 * 0.4 * 2 / 0.5**2 / math.pi)
    assert not render(scene, "--bounces", "1").any()


def test_sky_image_is_turned_and_tinted(render, tmp_path):
    (tmp_path / "sky.pfm").write_bytes(b"Pf\n8 1\n-1\n" + np.repeat([1, 2, 3, 4], 2).astype("<f4").tobytes())
    scene = "camera: {eye: [0, 0, 0], target: [1, 0, -1], fov: 1}\nobjects:\nsky: {image: sky.pfm, color: [1, 2, 0]%s}"
    assert np.allclose(render(scene % ""), [3, 6, 0])
    assert np.allclose(render(scene % ", turn: 90"), [4, 8, 0])
    assert np.allclose(render(scene % "", "--sky", "sky.pfm"), 3)


def test_missing_image_is_reported_at_its_place_only_for_a_picture(raylane, tmp_path):
    (tmp_path / "scene.yaml").write_text("sky: {image: absent.hdr}\nobjects:")
    assert "scene.yaml:1:14: absent.hdr" in raylane("render", "scene.yaml", status=1).stderr
    raylane("info", "scene.yaml")


def test_images_stand_for_a_materials_values(render, tmp_path):
    (tmp_path / "two.pfm").write_bytes(b"PF\n2 1\n-1\n" + np.array([1, 0.5, 0, 0, 0.25, 1], "<f4").tobytes())
    scene = """
      camera: {eye: [0, 1, 0], view_height: 0.1}
      sky: {color: 1}
      objects: [{shape: plane, normal: [0, 1, 0], material: {%s}}]
    """
    image = "{image: two.pfm, filter: nearest, offset: 0.75, %s}"
    assert np.allclose(render(scene % ("color: " + image % "factor: 0.5")), [0, 0.125, 0.5])
    assert np.allclose(render(scene % ("color: 0, emission: " + image % "factor: 8")), [0, 2, 8])
    assert np.allclose(render(scene % ("color: 0, cutoff: 0.5, opacity: " + image % "channel: green")), 1)
    assert np.allclose(render(scene % ("color: 0, cutoff: 0.5, opacity: " + image % "channel: blue")), 0)


def test_posed_camera_with_intrinsics_sets_the_size_and_sees_a_spot_light(raylane, tmp_path):
    (tmp_path / "scene.yaml").write_text("""
      camera:
        pose: [[1, 0, 0, 0], [0, 0, -1, 10], [0, 1, 0, 0]]
        intrinsics: {fx: 10, cx: 5, cy: 7, width: 20, height: 16}
      lights: [{type: spot, position: [8, 4, -3], direction: [0, -1, 0], intensity: 16, angle: 50}]
      objects: [{shape: plane, normal: [0, 1, 0], material: {color: 1}}]
    """)
    raylane("render", "scene.yaml", "-o", "out.pfm")
    image = read_pfm(tmp_path / "out.pfm")[..., 0]
    assert image.shape == (16, 20) and not image[:, :9].any()
    assert image.argmax() == 4 * 20 + 13 and image.max() == pytest.approx(1 / math.pi, rel=0.05)


def test_direct_mode_and_clamp_drop_what_bounces(render):
    scene = """
      camera: {eye: [0, 0, 1]}
      lights: [{type: point, position: [0, 0, 0], intensity: 12.566370614}]
      objects: [{shape: sphere, radius: 2, material: {color: 0.5}}]
    """
    assert np.allclose(render(scene, "--mode", "direct"), 0.5)
    assert np.allclose(render(scene, "--bounces", "2", "--clamp", "0.1"), 0.6)


def test_models_own_lights_do_not_burn_out_the_studio(render, outside_data):
    image = render(None, outside_data / "gltf/LightsPunctualLamp/glTF/LightsPunctualLamp.gltf")
    assert 0.1 < np.median(image) < 0.5


def test_seed_alone_decides_the_built_in_picture(render):
    image = render(None, "--threads", "1")
    assert np.array_equal(image, render(None, "--threads", "3"))
    assert not np.array_equal(image, render(None, "--seed", "1"))


@pytest.mark.parametrize("words", [(), *((path,) for path in EXAMPLES)], ids=str)
def test_instruction_set_changes_no_pixel(raylane, tmp_path, words):
    for isa in ("baseline", "avx2", "avx512"):
        raylane("render", *words, "-o", f"{isa}.pfm", *QUICK, env={"RAYLANE_ISA": isa})
    assert len({path.read_bytes() for path in tmp_path.glob("*.pfm")}) == 1


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_example_gives_a_well_exposed_picture(render, example):
    image = render(example.read_text())
    assert 0.05 < image.mean() < 0.8 and image.std() > 0.05


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("z.stl", as_stl(*pyramid("z")), ()),
        ("z.ply", as_ply(*pyramid("z")), ()),
        ("y.ply", as_ply(*pyramid("y")), ()),
        ("z.obj", as_obj(*pyramid("z")), ("--up", "z")),
        ("y.stl", as_stl(*pyramid("y")), ("--up", "y")),
        ("tiny.obj", as_obj(*pyramid("y", 1e-9)), ()),
        ("huge.obj", as_obj(*pyramid("y", 1e9)), ()),
        ("survey.ply", as_ply(*pyramid("z", 1, (650000, 5400000, 300))), ()),
    ],
    ids=lambda value: value if "." in value[-4:] else "",
)
def test_model_looks_the_same_whatever_its_up_axis_size_and_place(render, name, text, options):
    upright = render(as_obj(*pyramid("y")), "--spp", "64", name="y.obj")
    assert np.abs(render(text, "--spp", "64", *options, name=name) - upright).max() < 0.05


@pytest.mark.parametrize("size", ["64x24", "24x64"])
def test_model_is_framed_whole_in_its_own_colour_on_a_lit_ground(render, tmp_path, size):
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 0.8 0 0\n")
    image = render("mtllib red.mtl\nusemtl red\n" + as_obj(*pyramid("y")), "--size", size, name="red.obj")
    model = image[..., 1] < 0.1 * image[..., 0]
    assert max(model.any(axis=0).mean(), model.any(axis=1).mean()) > 0.5
    assert not model[[0, -1]].any() and not model[:, [0, -1]].any()
    assert image[-1].min() > 0.05


def test_material_on_one_instance_leaves_the_others_their_own(render, tmp_path):
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 0.8 0 0\n")
    (tmp_path / "half.obj").write_text("mtllib red.mtl\nusemtl red\nv 0 -9 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n")
    image = render("""
      camera: {eye: [0, 0, 1]}
      sky: {color: 1}
      objects:
        - {shape: mesh, file: half.obj, scale: [-1, 1, 1], material: {color: [0, 0, 0.5]}}
        - {shape: mesh, file: half.obj}
    """)
    assert np.allclose(image[:, :23], [0, 0, 0.5]) and np.allclose(image[:, 25:], [0.8, 0, 0])


@pytest.mark.parametrize("plane", ["normal: [0, 1, 0]", "normal: [0, 0, -1], offset: 20", "normal: [0, -1, 0]"])
def test_scene_of_one_plane_is_seen_from_its_front(render, plane):
    image = render("objects: [{shape: plane, sides: front, material: {color: [1, 0, 0]}, " + plane + "}]")
    red, green, _ = image[16, 24]
    assert red > 0.2 and green == 0
