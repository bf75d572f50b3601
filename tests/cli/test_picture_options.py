"""raylane render: its options and its picture files."""

import os
import pty

import numpy as np
import pytest
from picture_files import read_pfm, read_png

QUICK = ("--size", "48x32", "--spp", "4")


def test_png_is_the_linear_picture_rounded_to_srgb(raylane, tmp_path):
    (tmp_path / "ramp.yaml").write_text(
        "camera: {eye: [0, 0, 0], target: [0, 1, -1], fov: 100}\nsky: {color: 0, horizon: [1.2, 0.3, 0.01]}\nobjects:"
    )
    for name in ("out.pfm", "out.PNG"):
        raylane("render", "ramp.yaml", "-o", name, "--size", "30x600", "--spp", "1")
    linear = read_pfm(tmp_path / "out.pfm").astype(float).clip(0, 1)
    exact = 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    codes = read_png(tmp_path / "out.PNG")
    assert len(np.unique(codes)) == 256
    assert np.abs(codes - exact).max() < 0.5001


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
