"""raylane render: its options."""

import math
import os
import pty
import time

import numpy as np
import pytest
from picture_files import read_pfm

QUICK = ("--size", "48x32", "--spp", "4")
RED_BALL = "objects: [{shape: sphere, center: [0, 0, 0], radius: 1, material: {color: [0.8, 0, 0]}}]\n"


@pytest.fixture
def depth(raylane, tmp_path):
    """The depth at the middle of a picture of a unit ball, and how many pixels the ball covers."""

    def run(*options):
        (tmp_path / "ball.yaml").write_text(RED_BALL)
        raylane("render", "ball.yaml", "--size", "33x33", "--spp", "1", "--layers", "depth", *options)
        layer = read_pfm(tmp_path / "render.depth.pfm")
        return layer[16, 16], np.isfinite(layer).sum()

    return run


def test_eye_target_and_fov_place_the_camera(depth):
    middle, covered = depth("--eye", "0,-3,4", "--target=0,0,0", "--fov", "60")
    radius = 16.5 * math.tan(math.asin(1 / 5)) / math.tan(math.radians(30))
    assert middle == pytest.approx(4) and covered == pytest.approx(math.pi * radius**2, rel=0.1)
    assert depth("--eye", "0,-3,4", "--target", "9,0,0")[0] == math.inf


@pytest.mark.parametrize(
    ("view", "toward"),
    [
        ("front", [0, 0, 1]),
        ("back", [0, 0, -1]),
        ("left", [-1, 0, 0]),
        ("right", [1, 0, 0]),
        ("top", [0, 1, 0]),
        ("bottom", [0, -1, 0]),
        ("iso", [3**-0.5] * 3),
    ],
)
def test_named_view_faces_that_side_of_a_ball(raylane, tmp_path, view, toward):
    (tmp_path / "ball.yaml").write_text(RED_BALL)
    raylane("render", "ball.yaml", "--size", "33x33", "--spp", "4", "--layers", "normal", "--view", view)
    assert read_pfm(tmp_path / "render.normal.pfm")[16, 16] @ toward > 0.95


def test_orthographic_view_has_no_perspective(raylane, tmp_path):
    (tmp_path / "ball.yaml").write_text(RED_BALL)
    raylane("render", "ball.yaml", *QUICK, "--orthographic", "--layers", "depth,range")
    depths, ranges = (read_pfm(tmp_path / f"render.{name}.pfm") for name in ("depth", "range"))
    assert np.isfinite(depths).any() and np.allclose(depths, ranges)


def test_size_is_the_cameras_own_unless_given(raylane, tmp_path):
    camera = "camera: {eye: [0, 0, 5], intrinsics: {fx: 9, cx: 3, cy: 2, width: 7, height: 5}}\n"
    (tmp_path / "ball.yaml").write_text(camera + RED_BALL)
    for options, shape in (((), (5, 7, 3)), (("--size", "14x10"), (10, 14, 3))):
        raylane("render", "ball.yaml", "-o", "out.pfm", *options)
        assert read_pfm(tmp_path / "out.pfm").shape == shape
    assert "no camera 1" in raylane("render", "ball.yaml", "--camera", "1", status=1).stderr


def test_occlusion_reaches_as_far_as_asked(raylane, tmp_path):
    (tmp_path / "inside.yaml").write_text("camera: {eye: [0, 0, 0.5]}\n" + RED_BALL)
    for distance, open_share in ((3, 0), (1e-6, 1)):
        raylane("render", "inside.yaml", "-o", "out.pfm", *QUICK, "--mode", "ao", "--ao-distance", distance)
        assert read_pfm(tmp_path / "out.pfm").mean() == pytest.approx(open_share, abs=1e-3)


def test_root_admits_a_distant_material_and_no_ground_leaves_the_model_alone(raylane, tmp_path):
    (tmp_path / "a/b/c").mkdir(parents=True)
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 0.8 0 0\n")
    (tmp_path / "a/b/c/m.obj").write_text("mtllib ../../../red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "red.mtl" in raylane("render", "a/b/c/m.obj", *QUICK).stderr
    assert raylane("render", "a/b/c/m.obj", *QUICK, "--root", ".", "--no-ground", "--layers", "id").stderr == ""
    assert set(read_pfm(tmp_path / "render.id.pfm")[..., 0].flat) == {-1, 0}


def test_sky_is_a_grey_a_colour_or_a_panorama(raylane, tmp_path):
    (tmp_path / "ball.yaml").write_text(RED_BALL)
    (tmp_path / "1.pfm").write_bytes(b"PF\n1 1\n-1\n" + np.array([4, 5, 6], "<f4").tobytes())
    for sky, expected in {"0.5": 0.5, "1,2,3e0": [1, 2, 3], "1.pfm": [4, 5, 6]}.items():
        raylane("render", "ball.yaml", "-o", "out.pfm", *QUICK, "--sky", sky)
        assert np.allclose(read_pfm(tmp_path / "out.pfm")[0, 0], expected)


def test_turntable_goes_round_in_equal_steps(raylane, tmp_path):
    (tmp_path / "ball.yaml").write_text(RED_BALL)
    options = ("--size", "33x33", "--spp", "4", "--view", "front", "--layers", "normal")
    raylane("render", "ball.yaml", "-o", "a.b.jpg", "--turntable", "4", *options)
    assert sorted(path.name for path in tmp_path.glob("*.jpg")) == [f"a.b.000{i}.jpg" for i in range(4)]
    facing = np.array([read_pfm(tmp_path / f"a.b.000{i}.normal.pfm")[16, 16, ::2] for i in range(4)])
    assert np.allclose(facing @ facing[0], [1, 0, -1, 0], atol=0.1) and facing[1] @ facing[3] < -0.9


@pytest.mark.parametrize("seconds", ["1e-9", "0.3"])
def test_time_limit_ends_the_render_with_a_sample_in_every_pixel(raylane, tmp_path, seconds):
    (tmp_path / "sky.yaml").write_text("camera: {eye: [0, 0, 1]}\nsky: {color: 2}\nobjects:")
    started = time.monotonic()
    result = raylane("render", "sky.yaml", "-o", "out.pfm", "--size", "400x300", "--time", seconds)
    assert float(seconds) <= time.monotonic() - started < 30 and "for each pixel" in result.stderr
    assert np.allclose(read_pfm(tmp_path / "out.pfm"), 2)
    assert not list(tmp_path.glob("*checkpoint*"))


@pytest.mark.parametrize("options", [("-o", "sky.depth.pfm"), ("-o", "sky.png", "--layers", "depth")])
def test_no_output_replaces_a_file_that_the_scene_reads(raylane, tmp_path, options):
    panorama = b"Pf\n1 1\n-1\n\0\0\x80\x3f"
    (tmp_path / "sky.depth.pfm").write_bytes(panorama)
    assert "is an input" in raylane("render", *QUICK, "--sky", "sky.depth.pfm", *options, status=2).stderr
    assert (tmp_path / "sky.depth.pfm").read_bytes() == panorama


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (("--size", "800"), "such as 1920x1080"),
        (("--size", "8x8x8"), "such as 1920x1080"),
        (("--size", "0x10"), "from 1 to 16384"),
        (("--size", "16385x10"), "from 1 to 16384"),
        (("--spp", "0"), "--spp"),
        (("--up", "w"), "--up"),
        (("-o", "out.gif"), ".png, .jpg, .exr or .pfm"),
        (("-o", "out.jpg", "--background", "transparent"), "needs a .png or .exr"),
        (("-o", "out.pfm", "--background", "transparent"), "needs a .png or .exr"),
        (("--layers", "depth,ids"), 'not "ids"'),
        (("--exposure", "nan"), "from -100 up to 100"),
        (("--time", "0"), "above 0"),
        (("--fov", "180"), "--fov"),
        (("--eye", "1,2"), "three numbers"),
        (("--sky", "1,-2,3"), "from 0 up"),
        (("--view", "top", "--camera", "0"), "not both"),
        (("--ao-distance", "1"), "needs --mode ao"),
        (("--part", "0/2", "-o", "a.exr"), "K from 1 to N"),
        (("--part", "3/2", "-o", "a.exr"), "K from 1 to N"),
        (("--part", "1/2"), "needs an .exr"),
        (("--part", "1/5", "--spp", "4", "-o", "a.exr"), "raise --spp"),
    ],
)
def test_bad_option_is_a_usage_error(raylane, options, reason):
    assert reason in raylane("render", *options, status=2).stderr


def test_unwritable_output_is_reported_before_rendering(raylane):
    assert "absent/out.png" in raylane("render", "-o", "absent/out.png", "--spp", "1000000", status=1).stderr


def test_failed_render_leaves_the_earlier_picture_and_nothing_else(raylane, tmp_path):
    (tmp_path / "out.png").write_text("earlier")
    raylane("render", "absent.yaml", "-o", "out.png", status=1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.png", "earlier")]


def test_progress_is_drawn_on_a_terminal_and_then_erased(raylane):
    ours, theirs = pty.openpty()
    raylane("render", *QUICK, stderr=theirs)
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 4096):
            shown += chunk
    except OSError:  # Linux's way to say that the other end has closed
        pass
    os.close(ours)
    assert b"rendering [" in shown and shown.endswith(b" \r")
