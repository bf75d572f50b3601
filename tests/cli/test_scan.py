"""raylane scan: images, clouds and trajectories."""

import os
import pty
import subprocess

import numpy as np
import pytest
from picture_files import read_png
from scan_files import read_plain_exr, read_ply

WALL = "objects: [{shape: plane, point: [0, 0, 2.5], normal: [0, 0, 1]}]"
ROOM = "objects: [{shape: box, min: [-8, -2, -6], max: [7, 3, 5]}, {shape: sphere, center: [1, 0, 3], radius: 1}]"
CAMERA = "camera: {width: 40, height: 30, fx: 50, cx: 20, cy: 15}\n"
AT_ORIGIN = "pose: {translate: [0, 0, 0]}\n"


@pytest.fixture
def scan(raylane, tmp_path):
    def run(scene, sensor, *arguments, **keywords):
        (tmp_path / "scene.yaml").write_text(scene)
        (tmp_path / "sensor.yaml").write_text(sensor)
        return raylane("scan", "scene.yaml", "--sensor", "sensor.yaml", *arguments, **keywords)

    return run


def outputs(*names):
    return [word for name in names for word in ("-o", name)]


def positions(cloud):
    return np.column_stack([cloud[axis] for axis in "xyz"])


@pytest.mark.parametrize("bits", [32, 64])
def test_each_output_holds_what_its_name_says(scan, tmp_path, bits):
    (tmp_path / "range").mkdir()
    names = ["orange.npy", "range/0.NPY", "Normals.npy", "ids.npy", "object_ids.npy", "xyz.npy", "range=depth.npy"]
    scan(WALL, CAMERA + AT_ORIGIN, *outputs(*names, "all.exr", "depth.exr"), "--precision", bits)
    row, column = np.indices((30, 40))
    expected = np.dstack([(column - 20) / 20, (row - 15) / 20, np.full(row.shape, 2.5)])
    depth, distance, normal, ids, objects, position, named = (np.load(tmp_path / n.split("=")[-1]) for n in names)
    assert depth.dtype == f"float{bits}" and depth.shape == (30, 40) and (depth == 2.5).all()
    np.testing.assert_allclose(distance, np.linalg.norm(expected, axis=2), rtol=1e-6)
    np.testing.assert_allclose(position, expected, rtol=1e-6)
    assert (normal == [0, 0, -1]).all() and (named == distance).all()
    assert ids.shape == (30, 40, 2) and objects.shape == (30, 40) and not ids.any()
    layers = read_plain_exr(tmp_path / "all.exr")
    assert (
        (layers["range.Z"] == np.float32(distance)).all()
        and (layers["normal.Z"] == -1).all()
        and "id.primitive" in layers
    )
    assert (read_plain_exr(tmp_path / "depth.exr")["Z"] == depth).all()


@pytest.mark.parametrize(
    ("distance", "scale", "count"),
    [(2.5, 1000, 2500), (65.535, 1000, 65535), (65.536, 1000, 0), (70, 1000, 0), (0.0004, 1000, 0), (2.5, 5000, 12500)],
)
def test_a_png_has_millimetres_and_what_does_not_fit_becomes_zero(scan, tmp_path, distance, scale, count):
    cv2 = pytest.importorskip("cv2")
    scaling = [] if scale == 1000 else ["--depth-scale", scale]
    result = scan(WALL.replace("2.5", str(distance)), CAMERA + AT_ORIGIN, "-o", "depth.png", *scaling)
    image = cv2.imread(str(tmp_path / "depth.png"), cv2.IMREAD_UNCHANGED)
    assert image.dtype == np.uint16 and image.shape == (30, 40) and (image == count).all()
    assert ("1200 values do not fit" in result.stderr) == (count == 0)


def test_pngs_agree_with_the_arrays_and_have_zero_for_a_miss(scan, tmp_path):
    cv2 = pytest.importorskip("cv2")
    names = [f"{content}.{kind}" for content in ("depth", "normal", "object") for kind in ("npy", "png")]
    result = scan(ROOM, CAMERA + AT_ORIGIN + "range: [0, 4]\nnoise: 0.01", *outputs(*names))
    depth, normal, objects = (np.load(tmp_path / name) for name in names[::2])
    images = [cv2.imread(str(tmp_path / name), cv2.IMREAD_UNCHANGED) for name in names[1::2]]
    hit = np.isfinite(depth)
    assert 0 < hit.sum() < hit.size and "warning" not in result.stderr
    assert (images[0] == np.where(hit, np.rint(depth.astype(float) * 1000), 0)).all()
    np.testing.assert_allclose(images[1][hit][:, ::-1] / 32767.5 - 1, normal[hit], atol=2e-5)
    assert not images[1][~hit].any() and (images[2] == objects + 1).all()


def test_a_preview_is_red_where_near_and_blue_where_far(scan, tmp_path):
    scan(ROOM, CAMERA + AT_ORIGIN, "-o", "depth-preview.png")
    picture = read_png(tmp_path / "depth-preview.png").astype(int)
    assert picture[15, 37, 0] > picture[15, 37, 2] + 50 and picture[15, 2, 2] > picture[15, 2, 0] + 50


def test_a_lidars_cloud_has_rings_from_the_lowest_beam_and_lies_on_the_scene(scan, tmp_path):
    scan(ROOM, "lidar: vlp-16", "--eye", "0,0,0", "--normals", *outputs("cloud.ply", "out.npy", "preview.png"))
    cloud = read_ply(tmp_path / "cloud.ply")
    assert len(cloud) == 16 * 1800 and set(cloud["object"]) == {0, 1}
    np.testing.assert_allclose(np.degrees(np.arcsin(cloud["z"] / cloud["range"])), 2.0 * cloud["ring"] - 15, atol=1e-4)
    assert (np.load(tmp_path / "out.npy")[15 - cloud["ring"], cloud["column"]] == cloud["range"]).all()
    # Level in a scene with y up, its left is the world's -z.
    ball = cloud[cloud["object"] == 1]
    np.testing.assert_allclose(
        positions(ball) - [1, -3, 0], np.column_stack([ball["nx"], ball["ny"], ball["nz"]]), atol=1e-5
    )
    assert read_png(tmp_path / "preview.png").shape == (896, 1024, 3)


@pytest.mark.parametrize("name", ["cloud.ply", "cloud.pcd"])
@pytest.mark.parametrize(("east", "north", "kind"), [(5, 4, np.float32), (500000.123, 5400000.456, np.float64)])
def test_open3d_opens_clouds_and_utm_keeps_its_millimetres(scan, tmp_path, name, east, north, kind):
    open3d = pytest.importorskip("open3d")
    scene = f"objects: [{{shape: sphere, center: [{east}, {north}, 100], radius: 9}}]"
    sensor = f"lidar: {{preset: hdl-32e, columns: 50}}\npose: {{translate: [{east + 1}, {north}, 100]}}"
    scan(scene, sensor, "--frame", "world", "--normals", "-o", name)
    cloud = open3d.io.read_point_cloud(str(tmp_path / name))
    offsets = np.asarray(cloud.points) - [east, north, 100]
    assert len(offsets) == 1600
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=1), 9, atol=2e-5)
    np.testing.assert_allclose(np.asarray(cloud.normals), -offsets / 9, atol=2e-5)
    fields = open3d.t.io.read_point_cloud(str(tmp_path / name)).point
    assert fields.positions.numpy().dtype == kind and set(fields.ring.numpy().ravel()) == set(range(32))


def test_a_mask_hides_the_robots_own_body(scan, tmp_path):
    scene = WALL.replace("}]", ", mask: 2}, {shape: sphere, center: [0, 0, 0], radius: 0.1, mask: 1}]")
    scan(scene, CAMERA + AT_ORIGIN, "--mask", 2, "-o", "depth.npy")
    assert (np.load(tmp_path / "depth.npy") == 2.5).all()


def test_a_scan_that_sees_nothing_warns_and_writes_empty_files(scan, tmp_path):
    result = scan(WALL, CAMERA + AT_ORIGIN + "range: [3, .inf]", *outputs("cloud.ply", "preview.jpg"))
    assert "saw nothing from 3 to inf" in result.stderr and len(read_ply(tmp_path / "cloud.ply")) == 0


TURN = np.array([[0.6, 0, 0.8], [0, 1, 0], [-0.8, 0, 0.6]])  # about y, by the quaternion (0, 1, 0, 2) / sqrt(5)
QUATERNION = f"0 {5**-0.5} 0 {2 * 5**-0.5}"


@pytest.mark.parametrize(
    "poses",
    [
        f"# ground truth\n# timestamp tx ty tz qx qy qz qw\n1305031098.6659 1 0.5 -2 {QUATERNION}\n",
        f"1 0.5 -2 {QUATERNION}",
        f"\ufefftime;x;y;z;qx;qy;qz;qw\r\n0;1;0,5;-2;{QUATERNION.replace(' ', ';').replace('.', ',')}\r\n\r\n",
        "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], v_RS_R_x\n"
        f"1403636580838555648,1,0.5,-2,{2 * 5**-0.5},0,{5**-0.5},0,7\n",
        "6.000000e-01 0 8.000000e-01 1 0 1 0 0.5 -0.8 0 0.6 -2\n",
        "0.6 0 0.8 1 0 1 0 0.5 -0.8 0 0.6 -2 0 0 0 1\n",
    ],
)
def test_every_form_of_pose_is_world_from_sensor(scan, tmp_path, poses):
    for frame in ("sensor", "world"):
        scan(ROOM, CAMERA, "--poses", "-", "--frame", frame, "--precision", 64, "-o", f"{frame}.ply", input=poses)
    own, world = (positions(read_ply(tmp_path / f"{frame}.000000.ply")) for frame in ("sensor", "world"))
    np.testing.assert_allclose(own @ TURN.T + [1, 0.5, -2], world, atol=1e-12)


@pytest.mark.parametrize(
    "mount",
    [
        "axes: camera\nmount: {translate: [0, -1, 0.5]}",
        "mount: [[0, -1, 0, 0], [0, 0, -1, -1], [1, 0, 0, 0.5]]",
        "mount: {translate: [0, -1, 0.5], quaternion: [0.5, -0.5, 0.5, 0.5]}",
    ],
)
def test_a_lidar_rides_on_a_cameras_poses(scan, tmp_path, mount):
    sensor = "lidar: {elevations: [0, 90], columns: 4}\n" + mount
    scan(ROOM, sensor, "--poses", "-", "-o", "r#.npy", input="0 -3 0 0 0 0 0 1")
    np.testing.assert_allclose(np.load(tmp_path / "r0.npy"), [[1, 1, 1, 1], [6.5, 5, 4.5, 10]], rtol=1e-6)


def test_a_frames_noise_is_its_own_whichever_frames_and_threads_are_run(scan, tmp_path):
    (tmp_path / "poses.txt").write_text("0 0 0 0 0 0 0 1\n" * 7)
    sensor = CAMERA + "noise: {sigma: 0.01, seed: 3}"
    scan(WALL, sensor, "--poses", "poses.txt", "-o", "a%03d.npy", "--threads", 3)
    scan(WALL, sensor, "--poses", "poses.txt", "-o", "b.npy", "--threads", 1, "--frames", "2::3")
    scan(WALL, sensor, "--poses", "poses.txt", "-o", "c##.npy", "--frames", 5, "--seed", 4)
    frames = [(tmp_path / f"a{frame:03}.npy").read_bytes() for frame in range(7)]
    assert len({*frames, (tmp_path / "c05.npy").read_bytes()}) == 8
    assert [path.read_bytes() for path in sorted(tmp_path.glob("b.*"))] == [frames[2], frames[5]]


def test_a_trajectory_shows_progress_on_a_terminal(scan):
    reader, writer = pty.openpty()
    poses = "0 0 0 0 0 0 0 1\n" * 3
    scan(
        WALL,
        CAMERA,
        "--poses",
        "-",
        "-o",
        "d.npy",
        "--threads",
        1,
        input=poses,
        stderr=writer,
        stdout=subprocess.DEVNULL,
    )
    assert b"scanning [" in os.read(reader, 4096)
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize(
    ("scene", "sensor", "words"),
    [
        ("camera: {eye: [0, 1, -3]}\n" + ROOM, CAMERA, "at the file's camera: --eye 0,1,-3 --up y"),
        ("camera: {eye: [0, 1, -3]}\n" + ROOM, "lidar: vlp-16", "at the file's camera: --eye 0,1,-3"),
        ("objects: [{shape: sphere, center: [9, 9, 9], radius: 0.1}]", CAMERA + "range: [2, 9]", "outside"),
        ("objects: [{shape: sphere, center: [9, 9, 9], radius: 5}]", "lidar: vlp-16", "outside"),
        (
            "objects: [{shape: disc, center: [9, 4, 9], normal: [0, 1, 0], radius: 50}]",
            "lidar: vlp-16",
            "--eye 9,5.8,9",
        ),
        ("objects: [{shape: plane, point: [0, -7, 0], normal: [0, 1, 0]}]", "lidar: vlp-16", "--eye 0,-5.2,0"),
    ],
)
def test_with_no_pose_the_sensor_sees_the_scene_and_says_from_where(scan, tmp_path, scene, sensor, words):
    assert words in scan(scene, sensor, "-o", "cloud.ply").stderr
    assert len(read_ply(tmp_path / "cloud.ply")) > 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "needs an output"),
        (["-o", "depth.tiff"], "must end in .npy, .exr"),
        (["-o", "preview.npy"], "for preview, the name must end in .png or .jpg"),
        (["-o", "nromal=a.npy"], 'did you mean "normal"'),
        (["-o", "a.npy", "-o", "range=a.npy"], "twice"),
        (["-o", "a.npy", "--frames", "1"], "needs them"),
        (["-o", "a.npy", "--poses", "p0.npy.txt", "--frames", "3:1"], "FIRST:END"),
        (["-o", "a.npy", "--poses", "p0.npy.txt", "--frames", "1"], "there is no frame 1"),
        (["-o", "a.npy", "--poses", "p0.npy.txt", "--eye", "0,0,0"], "leave out --eye"),
        (["-o", "p0.npy.txt", "--pixels", "p0.npy.txt", "--poses", "p0.npy.txt", "--project", "x"], "not both"),
    ],
)
def test_bad_usage_is_explained(scan, tmp_path, arguments, words):
    (tmp_path / "p0.npy.txt").write_text("0 0 0 0 0 0 0 1\n")
    assert words in scan(WALL, CAMERA, *arguments, status=2).stderr


def test_a_frame_never_replaces_the_model_and_a_missing_folder_stops_the_run(raylane, tmp_path):
    model = tmp_path / "part1.ply"
    model.write_text("the model")
    words = ["scan", model, "--sensor", "vlp-16", "--poses", "-", "-o"]
    poses = "0 0 0 0 0 0 0 1\n" * 2
    assert "is an input" in raylane(*words, "part%d.ply", input=poses, status=2).stderr
    assert "cannot write" in raylane(*words, "none/cloud.ply", input=poses, status=1).stderr
    assert list(tmp_path.iterdir()) == [model] and model.read_text() == "the model"
