"""What raylane render writes: formats, tone map, backgrounds, layers and denoising."""

import ctypes
import math

import numpy as np
import pytest
from picture_files import read_exr, read_pfm, read_png

RAMP = "camera: {eye: [0, 0, 0], target: [0, 1, -1], fov: 100}\nsky: {color: 0, horizon: [1.2, 0.3, 0.01]}\nobjects:"
BALL_ON_GROUND = """
  camera: {eye: [0, 9, 0], target: [0, 0, 0], up: [0, 0, -1], fov: 60}
  sky: {color: 0.2}
  lights: [{type: sun, direction: [1, -1, 0], irradiance: 3, angle: 20}]
  objects:
    - {shape: plane, normal: [0, 1, 0]}
    - {shape: sphere, center: [0, 2, 0], radius: 1, material: {color: [0.8, 0.2, 0.1]}}
"""
CORNER, BALL, SHADOW = (0, 0), (16, 16), (16, 23)


def srgb(linear):
    linear = linear.astype(float).clip(0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def pbr_neutral(color):
    """As Khronos specifies it."""
    least = color.min(axis=-1, keepdims=True)
    color = color - np.where(least < 0.08, least - 6.25 * least**2, 0.04)
    peak = color.max(axis=-1, keepdims=True).clip(0.76)
    new_peak = 1 - 0.24**2 / (peak + 0.24 - 0.76)
    kept = 1 / (0.15 * (peak - new_peak) + 1)
    return color * new_peak / peak * kept + new_peak * (1 - kept)


def colors(channels, names="RGB"):
    return np.dstack([channels[name] for name in names])


def has_denoiser():
    try:
        return bool(ctypes.CDLL("libOpenImageDenoise.so.2"))
    except OSError:
        return False


@pytest.fixture
def draw(raylane, tmp_path):
    """Renders a scene to a file of that name, and returns its path."""

    def run(scene, name, *options):
        (tmp_path / "scene.yaml").write_text(scene)
        raylane("render", "scene.yaml", "-o", name, "--size", "33x33", "--spp", "8", *options)
        return tmp_path / name

    return run


def test_png_without_a_tone_map_is_the_linear_picture_rounded_to_srgb(draw):
    options = ("--size", "4x4000", "--spp", "1", "--tone-map", "none")
    codes = read_png(draw(RAMP, "out.PNG", *options))
    assert len(np.unique(codes)) == 256
    assert np.abs(codes - srgb(read_pfm(draw(RAMP, "out.pfm", *options)))).max() < 0.5001


@pytest.mark.parametrize("stops", [0, 2.5, -1])
def test_png_gets_exposure_and_then_the_neutral_tone_map(draw, stops):
    linear = read_pfm(draw(RAMP, "out.pfm")).astype(float)
    codes = read_png(draw(RAMP, "out.png", "--exposure", stops))
    assert np.abs(codes - srgb(pbr_neutral(linear * 2**stops))).max() < 0.501


def test_exr_and_pfm_hold_the_same_floats_whatever_the_exposure(draw):
    channels, _ = read_exr(draw(BALL_ON_GROUND, "out.exr", "--exposure", "3"))
    assert list(channels) == ["B", "G", "R"]
    assert np.array_equal(colors(channels), read_pfm(draw(BALL_ON_GROUND, "out.pfm")))


def test_transparent_background_keeps_the_shadow_as_a_black_veil(draw):
    png = read_png(draw(BALL_ON_GROUND, "out.png", "--background", "transparent", "--tone-map", "none"))
    exr = colors(read_exr(draw(BALL_ON_GROUND, "out.exr", "--background", "transparent"))[0], "RGBA")
    assert png[CORNER][3] == 0 and png[BALL][3] == 255
    assert 64 < png[SHADOW][3] < 255 and not png[SHADOW][:3].any()
    assert np.abs(png[BALL][:3] - srgb(exr[BALL][:3])).max() < 0.501
    veil = ~exr[..., :3].any(axis=-1)
    assert np.abs(255 - png[veil][:, 3] - srgb(1 - exr[veil][:, 3])).max() < 0.501


def test_white_background_is_exactly_white_around_the_shadow(draw):
    png = read_png(draw(BALL_ON_GROUND, "out.png", "--background", "white", "--exposure", "-1"))
    pfm = read_pfm(draw(BALL_ON_GROUND, "out.pfm", "--background", "white"))
    assert (png[[0, -1]] == 255).all() and (png[:, [0, -1]] == 255).all() and (pfm[[0, -1]] == 1).all()
    assert (png[SHADOW] < 200).all() and (pfm[SHADOW] < 0.5).all()


def test_layers_are_exact_and_the_same_inside_an_exr_as_beside_a_png(draw, tmp_path):
    names = ("depth", "range", "normal", "albedo", "id")
    draw(BALL_ON_GROUND, "out.png", "--layers", ",".join(names), "--exposure", "2")
    depth, range_, normal, albedo, ids = (read_pfm(tmp_path / f"out.{name}.pfm") for name in names)
    slope = 16 / 16.5 * math.tan(math.radians(30))
    assert (depth[BALL], depth[CORNER]) == pytest.approx((6, 9))
    assert range_[CORNER] == pytest.approx(9 * math.hypot(1, slope, slope))
    assert np.allclose(normal[CORNER], [0, 1, 0]) and np.allclose(albedo[BALL], [0.8, 0.2, 0.1])
    assert np.array_equal(ids[..., 0], depth < 8) and np.allclose(depth[depth >= 8], 9)

    channels, _ = read_exr(draw(BALL_ON_GROUND, "out.exr", "--layers", ",".join(names)))
    assert np.array_equal(channels["depth.Z"], depth) and np.array_equal(channels["range.Z"], range_)
    assert np.array_equal(colors(channels, ["normal.X", "normal.Y", "normal.Z"]), normal)
    assert np.array_equal(colors(channels, ["albedo.R", "albedo.G", "albedo.B"]), albedo)
    assert np.array_equal(colors(channels, ["id.object", "id.primitive"]), ids[..., :2])


def test_a_miss_has_infinite_depth_and_ids_of_minus_one(draw, tmp_path):
    draw(RAMP, "out.jpg", "--layers", "id,depth")
    assert (read_pfm(tmp_path / "out.depth.pfm") == math.inf).all()
    assert (read_pfm(tmp_path / "out.id.pfm") == [-1, -1, 0]).all()


@pytest.mark.skipif(not has_denoiser(), reason="Open Image Denoise is not installed")
@pytest.mark.parametrize("background", ["sky", "white"])
def test_denoising_brings_the_ground_and_its_shadow_nearer_the_converged_picture(draw, tmp_path, background):
    scene = BALL_ON_GROUND.replace("angle: 20", "angle: 60")
    options = ("--size", "96x96", "--background", background, "--layers", "id")
    truth, noisy, clean = (
        read_pfm(draw(scene, "out.pfm", *options, "--spp", *more)) for more in (["256"], ["2"], ["2", "--denoise"])
    )
    ground = read_pfm(tmp_path / "out.id.pfm")[..., 0] != 1
    assert np.square(clean - truth)[ground].mean() < 0.5 * np.square(noisy - truth)[ground].mean()
    assert background == "sky" or (clean[0] == 1).all()
    assert not list(tmp_path.glob("*albedo*"))


@pytest.mark.skipif(has_denoiser(), reason="Open Image Denoise is installed")
def test_missing_denoiser_is_explained_before_rendering(raylane):
    message = raylane("render", "--denoise", "--spp", "1000000", status=1).stderr
    assert "Open Image Denoise 2" in message and "LD_LIBRARY_PATH" in message
