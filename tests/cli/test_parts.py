"""Partial renders: --part and merge, checkpoints, Ctrl-C and --resume."""

import os
import shutil
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from picture_files import read_exr, read_pfm

SCENE = """
  camera: {eye: [0, 2, 6], target: [0, 1, 0]}
  objects: [{shape: plane, normal: [0, 1, 0]}, {shape: mesh, file: model.obj}]
"""
MODEL = "v -1 0 0\nv 1 0 0\nv 0 2 -1\nf 1 2 3\n"
QUICK = ("render", "scene.yaml", "--size", "24x18", "--spp", "10")
ENDLESS = ("render", "scene.yaml", "--size", "24x18", "--spp", "16000000", "-o", "out.pfm")
VERSION_1_PART = Path(__file__).with_name("version-1-part.exr")


@pytest.fixture(autouse=True)
def scene(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    (tmp_path / "model.obj").write_text(MODEL)


@pytest.fixture
def stop(command, tmp_path):
    """Starts a render, signals it once `is_ready()` holds, and returns its messages."""

    def run(number, is_ready, *arguments, twice=False):
        with subprocess.Popen(
            [*command, *arguments, "--checkpoint", "0.001"],
            cwd=tmp_path,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                deadline = time.monotonic() + 60
                while not is_ready():
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.001)
                process.send_signal(number)
                if twice:
                    assert "interrupted" in process.stderr.readline()
                    time.sleep(0.2)
                    process.send_signal(number)
                messages = process.communicate(timeout=60)[1]
            finally:
                process.kill()
        assert process.returncode == -number, messages
        return messages

    return run


def has_samples(checkpoint, frame=0):
    try:
        channels, attributes = read_exr(checkpoint)
    except FileNotFoundError:
        return False
    return attributes["raylaneFrame"][0] >= frame and channels["samples.count"].all()


@pytest.mark.parametrize("background", ["sky", "transparent"])
def test_merged_parts_are_the_whole_render(raylane, tmp_path, background):
    options = (*QUICK, "--background", background, "--layers", "depth,normal,id")
    raylane(*options, "-o", "whole.exr")
    for part in (1, 2, 3):
        raylane(*options, "-o", f"{part}.exr", "--part", f"{part}/3", "--threads", part)
    assert raylane("merge", "3.exr", "-o", "merged.exr", "1.exr", "2.exr").stderr == ""
    whole, merged = (read_exr(tmp_path / name)[0] for name in ("whole.exr", "merged.exr"))
    assert list(merged) == list(whole)
    assert all(np.allclose(merged[name], whole[name], rtol=1e-5, atol=1e-5) for name in whole)


def test_fingerprint_is_of_the_files_bytes_and_not_of_their_place(raylane, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    for name in ("scene.yaml", "model.obj"):
        shutil.move(tmp_path / name, tmp_path / "elsewhere")
    raylane("render", "elsewhere/scene.yaml", "--size", "4x3", "--part", "2/2", "-o", "2.exr")
    crc = zlib.crc32(b"".join(struct.pack("<Q", len(text)) + text.encode() for text in (SCENE, MODEL)))
    expected = f"files={len(SCENE + MODEL)}:{crc:08x} size=4x3 spp=32 bounces=6 seed=0"
    assert read_exr(tmp_path / "2.exr")[1]["raylaneFingerprint"].decode() == expected


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--part 1/2", "part 1/2 is given twice, as 1.exr and as 2.exr"),
        ("--part 2/3", "one of 3 parts, not of 2"),
        ("--part 2/2 --seed 1", "with seed=1, not seed=0"),
        ("--part 2/2 --size 18x24", "with size=18x24, not size=24x18"),
        ("--part 2/2 --eye 1,2,3.5", "with eye=1,2,3.5"),
        ("--part 2/2 --layers id", "other layers"),
        ("", "2.exr: this is a finished picture"),
    ],
)
def test_file_that_does_not_belong_is_not_merged(raylane, tmp_path, options, reason):
    raylane(*QUICK, "-o", "1.exr", "--part", "1/2")
    raylane(*QUICK, "-o", "2.exr", *options.split())
    assert reason in raylane("merge", "1.exr", "2.exr", "-o", "out.png", status=1).stderr
    assert not (tmp_path / "out.png").exists()


def test_part_rendered_after_a_linked_file_changed_is_refused(raylane, tmp_path):
    raylane(*QUICK, "-o", "1.exr", "--part", "1/2")
    (tmp_path / "model.obj").write_text(MODEL.replace("2 -1", "3 -1"))
    raylane(*QUICK, "-o", "2.exr", "--part", "2/2")
    assert "another scene" in raylane("merge", "1.exr", "2.exr", status=1).stderr


def test_missing_parts_are_named_in_a_warning(raylane):
    raylane(*QUICK, "-o", "2.exr", "--part", "2/3")
    assert "warning: 2 of the 3 parts are missing (1, 3)" in raylane("merge", "2.exr").stderr


def test_merge_does_not_write_over_a_part(raylane):
    raylane(*QUICK, "-o", "1.exr", "--part", "1/1")
    assert "is an input" in raylane("merge", "1.exr", "-o", "./1.exr", status=2).stderr


def test_part_stored_in_format_version_1_is_merged(raylane, tmp_path):
    """It shows a sunlit wall of radiance (1, 2, 3), two units from the camera."""
    assert "missing (1)" in raylane("merge", VERSION_1_PART, "-o", "out.pfm").stderr
    assert np.allclose(read_pfm(tmp_path / "out.pfm"), np.full((3, 4, 3), [1, 2, 3]))
    assert np.allclose(read_pfm(tmp_path / "out.depth.pfm"), 2)
    assert (read_pfm(tmp_path / "out.id.pfm") == 0).all()


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: data[:-1], "bad EXR"),
        (lambda data: b"not a picture", "not an EXR file"),
        (lambda data: data.replace(b"Version\0int\0\4\0\0\0\1", b"Version\0int\0\4\0\0\0\2"), "needs a newer Raylane"),
        (lambda data: data.replace(b"Part\0int\0\4\0\0\0\2", b"Part\0int\0\4\0\0\0\3"), "damaged"),
        (lambda data: data.replace(b"matte.lit", b"matte.lot"), 'lacks the channel "matte.lit"'),
    ],
)
def test_damaged_or_newer_part_is_refused(raylane, tmp_path, damage, reason):
    (tmp_path / "bad.exr").write_bytes(damage(VERSION_1_PART.read_bytes()))
    message = raylane("merge", "bad.exr", status=1).stderr
    assert "bad.exr: " in message and reason in message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_writes_what_is_done_and_keeps_a_checkpoint(raylane, stop, tmp_path, number):
    checkpoint = tmp_path / "out.pfm.checkpoint.exr"
    messages = stop(number, lambda: has_samples(checkpoint), *ENDLESS)
    assert "--resume" in messages and "wrote out.pfm" in messages
    assert "unfinished" in raylane("merge", checkpoint, "-o", "so-far.pfm").stderr
    picture = read_pfm(tmp_path / "out.pfm")
    assert picture[0].all() and np.array_equal(picture, read_pfm(tmp_path / "so-far.pfm"))


def test_second_interrupt_ends_a_write_that_hangs(stop, tmp_path):
    os.mkfifo(tmp_path / "out.pfm")
    messages = stop(signal.SIGINT, lambda: has_samples(tmp_path / "out.pfm.checkpoint.exr"), *ENDLESS, twice=True)
    assert "wrote" not in messages


@pytest.mark.parametrize(("options", "frame"), [((), 0), (("--turntable", "3"), 1)], ids=["still", "turntable"])
def test_render_resumed_after_a_kill_has_the_same_bits(raylane, stop, tmp_path, options, frame):
    words = ("render", "scene.yaml", "--size", "64x48", "--spp", "1024", "--threads", "1", *options)
    words += ("--background", "transparent", "--layers", "normal,id")
    checkpoint = tmp_path / "broken.exr.checkpoint.exr"
    stop(signal.SIGKILL, lambda: has_samples(checkpoint, frame), *words, "-o", "broken.exr")
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("broken.0000.exr")}
    raylane(*words, "-o", "broken.exr", "--resume", "--threads", "2")
    raylane(*words, "-o", "whole.exr", "--resume", "--threads", "2")
    whole, broken = ([path.read_bytes() for path in sorted(tmp_path.glob(name))] for name in ("whole*", "broken*"))
    assert whole and broken == whole
    assert len(finished) == frame and all(path.stat().st_mtime_ns == then for path, then in finished.items())


def test_resumed_render_keeps_the_stored_samples(raylane, tmp_path):
    """A fresh start would give the same bits, so the checkpoint is a part with another sky, relabelled."""
    options = (*QUICK, "--layers", "normal,albedo")
    raylane(*options, "--sky", "1,2,3", "--part", "1/1", "-o", "part.exr")
    relabelled = (tmp_path / "part.exr").read_bytes().replace(b"sky=1,2,3", b"sky=3,2,1")
    (tmp_path / "out.pfm.checkpoint.exr").write_bytes(relabelled)
    raylane(*options, "--sky", "3,2,1", "--resume", "-o", "out.pfm")
    assert np.allclose(read_pfm(tmp_path / "out.pfm")[0, 0], [1, 2, 3])


def test_checkpoint_is_never_lost_by_starting_something_else(raylane, stop, tmp_path):
    checkpoint = tmp_path / "out.pfm.checkpoint.exr"
    stop(signal.SIGKILL, checkpoint.exists, *ENDLESS)
    stored = checkpoint.read_bytes()
    assert "with spp=16000000, not spp=1" in raylane(*ENDLESS, "--spp", "1", "--resume", status=1).stderr
    (tmp_path / "model.obj").write_text(MODEL + "f 3 2 1\n")
    assert "another scene" in raylane(*ENDLESS, "--resume", status=1).stderr
    assert checkpoint.read_bytes() == stored
    assert "starting afresh" in raylane(*ENDLESS, "--spp", "1").stderr
    assert not checkpoint.exists() and (tmp_path / "out.pfm.checkpoint.old.exr").read_bytes() == stored
