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


def test_seed_alone_decides_the_built_in_picture(render):
    image = render(None, "--threads", "1")
    assert np.array_equal(image, render(None, "--threads", "3"))
    assert not np.array_equal(image, render(None, "--seed", "1"))


def test_instruction_set_changes_no_pixel(raylane, tmp_path):
    for isa in ("baseline", "avx2", "avx512"):
        raylane("render", "-o", f"{isa}.pfm", *QUICK, env={"RAYLANE_ISA": isa})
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
