"""Calibrations, sensor files and pose files, and the camera model that they lead to."""

import io

import numpy as np
import pytest
from conftest import ROOT
from picture_files import read_exr
from scan_files import read_plain_exr

MATRIX = np.array([[410.5, 0, 322.25], [0, 405.75, 236.5], [0, 0, 1]])
TERMS = [-0.21, 0.06, 0.002, -0.001, -0.004, 0.05, 0.01, 0.002, 0.001, -0.0005, 0.0008, 0.0002, 0.02, -0.03]
FISHEYE_TERMS = [-0.03, 0.012, -0.004, 0.0006]
INTRINSICS = "width: 640, height: 480, fx: 410.5, fy: 405.75, cx: 322.25, cy: 236.5"
K = MATRIX.ravel().tolist()


def table(result):
    return np.genfromtxt(io.StringIO(result.stdout), delimiter=",", names=True, ndmin=1)


@pytest.fixture
def project(raylane, tmp_path):
    def run(sensor, points, pose="0 0 0 0 0 0 1"):
        (tmp_path / "sensor.yaml").write_text(sensor, newline="")
        np.save(tmp_path / "points.npy", np.array(points, float))
        rows = table(raylane("scan", "--sensor", "sensor.yaml", "--poses", "-", "--project", "points.npy", input=pose))
        return np.column_stack([rows["u"], rows["v"]])

    return run


@pytest.mark.parametrize("count", [4, 5, 8, 12, 14, "fisheye"])
def test_projection_agrees_with_opencv_and_pixels_lead_back_to_their_points(raylane, project, tmp_path, count):
    cv2 = pytest.importorskip("cv2")
    turn, move = np.array([0.3, -0.2, 0.9]), np.array([0.4, -1.0, 2.0])
    rotation = cv2.Rodrigues(turn)[0]
    pose = " ".join(map(str, np.column_stack([rotation.T, -rotation.T @ move]).ravel()))
    points = np.random.default_rng(1).uniform([-1, -1, 1.5], [1, 1, 1.5], (300, 3)) * [1.2, 1.2, 1]
    points = (points - move) @ rotation
    is_fisheye = count == "fisheye"
    terms = FISHEYE_TERMS if is_fisheye else TERMS[:count]
    sensor = f"camera: {{{INTRINSICS}, distortion: {terms}, model: {'fisheye' if is_fisheye else 'standard'}}}"
    peer = cv2.fisheye.projectPoints if is_fisheye else cv2.projectPoints
    expected = peer(points[None], turn, move, MATRIX, np.array(terms))[0].reshape(-1, 2)
    np.testing.assert_allclose(project(sensor, points, pose), expected, rtol=0, atol=1e-10)

    np.save(tmp_path / "pixels.npy", expected)
    ground = ",".join(map(str, [*rotation[2], 1.5 - move[2]]))
    words = ["--sensor", "sensor.yaml", "--poses", "-", "--pixels", "pixels.npy", "--ground", ground]
    rows = table(raylane("scan", *words, input=pose))
    np.testing.assert_allclose(np.column_stack([rows[axis] for axis in "xyz"]), points, rtol=0, atol=1e-13)


ROS_FILE = f"""image_width: 640
image_height: 480
camera_name: narrow_stereo/left
camera_matrix:
  rows: 3
  cols: 3
  data: {K}
distortion_model: MODEL
distortion_coefficients:
  rows: 1
  cols: 5
  data: TERMS
rectification_matrix: {{rows: 3, cols: 3, data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}}
projection_matrix: {{rows: 3, cols: 4, data: [380., 0, 320, 0, 0, 390., 240, 0, 0, 0, 1, 0]}}
"""
ROS_MESSAGE = f"""header:
  seq: 12
  stamp: {{secs: 1, nsecs:  2}}
  frame_id: "camera"
height: 480
width: 640
distortion_model: "MODEL"
D: TERMS
K: {K}
binning_x: 0
binning_y: 0
roi: {{x_offset: 0, y_offset: 0, height: 0, width: 0, do_rectify: False}}
---
"""
ROS_2_MESSAGE = ROS_MESSAGE.replace("D:", "d:").replace(f"K: {K}", "k:" + "".join(f"\n- {k}" for k in K))
POINTS = [[0.3, -0.2, 1], [-0.7, 0.5, 1.2]]


@pytest.mark.parametrize(
    "text", [ROS_FILE, "\ufeff" + ROS_FILE.replace("\n", "\r\n"), ROS_MESSAGE * 2 + "head", ROS_2_MESSAGE]
)
@pytest.mark.parametrize(
    ("model", "ours", "terms"),
    [
        ("plumb_bob", "standard", TERMS[:5]),
        ("rational_polynomial", "standard", TERMS[:8]),
        ("equidistant", "fisheye", FISHEYE_TERMS),
    ],
)
def test_ros_calibrations_are_read_as_they_are(project, text, model, ours, terms):
    expected = project(f"camera: {{{INTRINSICS}, distortion: {terms}, model: {ours}}}", POINTS)
    assert (project(text.replace("MODEL", model).replace("TERMS", str(terms)), POINTS) == expected).all()


def test_a_camera_info_is_cropped_and_binned(project):
    text = ROS_MESSAGE.replace("MODEL", "").replace("TERMS", "[]").replace("binning_x: 0", "binning_x: 2")
    text = text.replace("x_offset: 0, y_offset: 0", "x_offset: 100, y_offset: 50")
    assert project(text, [[0, 0, 1]]).tolist() == [[(222.25 + 0.5) / 2 - 0.5, 186.5]]


def test_a_sensor_file_can_name_a_calibration_that_opencv_saved(project, tmp_path):
    cv2 = pytest.importorskip("cv2")
    storage = cv2.FileStorage(str(tmp_path / "left.yml"), cv2.FILE_STORAGE_WRITE)
    values = {
        "image_width": 640,
        "image_height": 480,
        "camera_matrix": MATRIX,
        "distortion_coefficients": np.array([TERMS]),
    }
    for key, value in values.items():
        storage.write(key, value)
    storage.release()
    expected = project(f"camera: {{{INTRINSICS}, distortion: {TERMS}}}", POINTS)
    assert (project("version: 1\ncamera: left.yml", POINTS) == expected).all()
    # Up to version 4, OpenCV starts with a line that is not YAML.
    older = "%YAML:1.0\n" + (tmp_path / "left.yml").read_text().split("\n", 1)[1]
    assert (project(older, POINTS) == expected).all()


def test_pixels_meet_the_ground_or_the_scene_and_miss_above_the_horizon(raylane, tmp_path):
    (tmp_path / "camera.yaml").write_text("camera: {width: 101, height: 101, fov: 90}")
    (tmp_path / "box.yaml").write_text("objects: [{shape: box, min: [3, -1, 0], max: [5, 1, 1]}]")
    words = ["--sensor", "camera.yaml", "--eye", "0,0,2", "--target", "9,0,2", "--pixels", "-"]
    pixels = "x,y\n50,75.25\n50,50\n50,20\n"
    on_ground = table(raylane("scan", *words, "--ground", "0,0,1,0", input=pixels))
    on_box = table(raylane("scan", "box.yaml", *words, "--up", "z", input=pixels))
    np.testing.assert_allclose([on_ground["x"][0], on_box["x"][0], on_box["z"][0]], [4, 3, 0.5])
    assert on_ground["object"].tolist() == [0, -1, -1] and np.isinf(on_ground["range"][1:]).all()


@pytest.mark.parametrize("lens", ["distortion: [-0.4, 0, 0.01, 0.01]", "model: fisheye, distortion: [-0.02, 0, 0, 0]"])
def test_renderer_and_scanner_see_the_same_through_a_distorting_lens(raylane, tmp_path, lens):
    intrinsics = f"{{width: 64, height: 48, fx: {10 if 'fisheye' in lens else 40}, cx: 30, cy: 25, {lens}}}"
    (tmp_path / "camera.yaml").write_text(f"camera: {intrinsics}")
    (tmp_path / "scene.yaml").write_text(
        f"camera: {{eye: [1, 1, 4], target: [0, 0, 0], intrinsics: {intrinsics}}}\nsky: {{color: 1}}\n"
        "objects: [{shape: sphere, center: [0, 0, 0], radius: 2}, {shape: plane, normal: [0, 1, 0], offset: -1}]"
    )
    raylane("render", "scene.yaml", "-o", "render.exr", "--spp", 4, "--layers", "depth,range,id")
    result = raylane("scan", "scene.yaml", "--sensor", "camera.yaml", "-o", "scan.exr")
    rendered, scanned = read_exr(tmp_path / "render.exr")[0], read_plain_exr(tmp_path / "scan.exr")
    assert (rendered["id.object"] == scanned["id.object"]).all() and set(scanned["id.object"].ravel()) == {-1, 0, 1}
    for layer in ("depth.Z", "range.Z"):
        np.testing.assert_allclose(rendered[layer], scanned[layer], rtol=1e-5, atol=1e-5)
    assert rendered["G"][0, 63] == 0 and "beyond what the lens" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lidar: vlp-16\nnosie: 0.1", '2:1: unknown key "nosie" in a sensor; did you mean "noise"?'),
        ("lidar: vlp-61", '1:8: unknown preset "vlp-61"; did you mean "vlp-16"?'),
        ("lidar: {elevations: [0, 95]}", "1:21: a LiDAR's elevations"),
        ("lidar: {elevations: {from: 0, to: 1, count: 9999}}", "1:21: a LiDAR has 1 to 2048 beams"),
        ("lidar: {elevations: [0, 1], azimuth_offsets: [1]}", "1:46: expected 2 angles, one for each beam"),
        ("lidar: {preset: vlp-16, columns: 0}", "1:34: a LiDAR's columns"),
        ("lidar: vlp-16\nrange: [5, 1]", "2:8: a range is [nearest, farthest]"),
        ("lidar: vlp-16\nnoise: {dropout: 2}", "2:18: the dropout"),
        ("lidar: vlp-16\nmount: {quaternion: [0, 0, 0, 2]}", "2:21: a quaternion's length must be 1, not 2"),
        ("lidar: vlp-16\npose: {eey: [0, 0, 0]}", '2:8: unknown key "eey" in a pose; did you mean "eye"?'),
        ("lidar: vlp-16\npose: {eye: [1, 1, 1], target: [1, 1, 1]}", "2:32: a camera's target must differ"),
        ("version: 2\nradar: 1", "1:10: this release reads sensor files of version 1, not 2"),
        ("range: [0, 1]", '1:1: a sensor needs one of the keys "camera" and "lidar"'),
        ("camera: {fx: 1, cx: 0, cy: 0}", "1:9: a camera needs a width and a height"),
        ("camera: {fx: 1, cx: 0, cy: 0, distortion: [1, 2, 3]}", "1:43: distortion has 4, 5, 8, 12 or 14"),
        ("camera: none.yaml", "1:9: none.yaml"),
        (ROS_FILE.replace("MODEL", "plumbbob"), '8:19: unknown lens model "plumbbob"; did you mean "plumb_bob"?'),
        (ROS_FILE.replace("410.5", "0"), "7:9: the camera matrix has an fx of 0"),
    ],
)
def test_faults_in_a_sensor_file_are_located(raylane, tmp_path, text, message):
    (tmp_path / "s.yaml").write_text(text)
    assert f"s.yaml:{message}" in raylane("scan", "scene.yaml", "--sensor", "s.yaml", "-o", "a.npy", status=1).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0 0 0 0 0 0 1\n\n0 0 0 0 0 0 0 0", ":3:1: a quaternion's length"),
        ("0 0 0 0 0 0 0 1\n0 0 x 0 0 0 0 1", ':2:5: expected a number for ty, not "x"'),
        ("0 0 0 0 0 0 0 1\n0 0 0 0 0 0 1", ":2:1: this row has 7 values"),
        ("0 nan 0 0 0 0 0 1", ":1:1: a position must be finite"),
        ("# poses\n1 2 3 4 5 6", ":2:1: this row has 6 values, but a pose has 8"),
        ("2 0 0 0 0 2 0 0 0 0 2 0", ":1:1: a pose must be a rotation"),
        ("1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1", ":1:1: a matrix goes row by row"),
        ("# none\n", ": there are no poses"),
    ],
)
def test_faults_in_a_pose_file_are_located(raylane, tmp_path, text, message):
    (tmp_path / "p.txt").write_text(text)
    result = raylane("scan", "scene.yaml", "--sensor", "vlp-16", "--poses", "p.txt", "-o", "a.npy", status=1)
    assert f"p.txt{message}" in result.stderr


def test_a_misspelt_preset_gets_a_suggestion(raylane):
    assert 'did you mean "os1-128"' in raylane("scan", "a.obj", "--sensor", "os-128", "-o", "a.npy", status=1).stderr


@pytest.mark.parametrize("name", ["depth-camera", "roof-lidar"])
def test_the_examples_see_the_street(raylane, tmp_path, name):
    examples = ROOT / "examples"
    words = ["--sensor", examples / "sensors" / f"{name}.yaml", "--poses", examples / "sensors" / "drive.txt"]
    raylane("scan", examples / "street.yaml", *words, "--frames", 3, "-o", "object.npy")
    objects = np.load(tmp_path / "object.000003.npy")
    assert (objects[-1] == 0).mean() > 0.5 and len(np.unique(objects)) > 10
