"""Sections, scans and pictures give what the command gives."""

import pickle

import numpy as np
import pytest

import raylane

MATRIX = [[50, 0, 19.5], [0, 50, 14.5], [0, 0, 1]]


def test_layers_of_an_octahedron(octahedron):
    scene = raylane.Scene()
    scene.add_mesh(*octahedron)
    layers = scene.slice(layer_height=0.5, direction="-y")
    np.testing.assert_allclose(layers.areas, [0.125, 1.125, 1.125, 0.125])
    assert [layer.loops[0].shape for layer in layers] == [(4, 3)] * 4
    assert layers[-1].loops[0][:, 1].tolist() == [-0.75] * 4 and layers[0].parents.tolist() == [-1]
    assert scene.slice([0, 0, 1, 5])[0].loops == [] and scene.slice([0, 0, 1, 0])[0].area == 2
    with pytest.raises(ValueError, match="planes must have the shape"):
        scene.slice([0, 0, 1])


@pytest.mark.parametrize("extension", ["json", "svg", "dxf"])
def test_sections_are_saved_as_by_the_command(run_command, tmp_path, examples, extension):
    run_command("slice", examples / "cornell.yaml", "--layer-height", 0.4, "-o", f"theirs.{extension}")
    layers = pickle.loads(pickle.dumps(raylane.Scene.load(examples / "cornell.yaml").slice(layer_height=0.4)))
    layers.save(tmp_path / f"ours.{extension}")
    assert (tmp_path / f"ours.{extension}").read_bytes() == (tmp_path / f"theirs.{extension}").read_bytes()


def test_a_camera_sees_a_wall_at_its_depth_and_projects_back():
    scene, camera = raylane.Scene(), raylane.Sensor.camera(MATRIX, 40, 30, [-0.1, 0.01, 0, 0])
    scene.add_plane((0, 0, -3), (0, 0, 1))
    pose = camera.look_at((1, 2, 4), (1, 2, 0))
    scan = scene.scan(pickle.loads(pickle.dumps(camera)), pose, in_world=True, dtype=float)
    np.testing.assert_allclose(scan.depth, np.full((30, 40), 7))
    pixels, depth = camera.project(scan.position, pose)
    np.testing.assert_allclose(pixels, np.stack(np.meshgrid(np.arange(40), np.arange(30)), -1), atol=1e-9)
    np.testing.assert_allclose(depth, 7)
    np.testing.assert_allclose(scene.locate(camera, pixels, pose).position, scan.position)
    np.testing.assert_allclose(
        camera.locate_on_plane([(19.5, 25), (19.5, 5)], (0, 1, 0, 0), pose).position[:, 1], [0, np.nan], atol=1e-12
    )


def test_scans_are_saved_as_by_the_command(run_command, tmp_path, examples):
    street, lidar, drive = (
        examples / "street.yaml",
        examples / "sensors/roof-lidar.yaml",
        examples / "sensors/drive.txt",
    )
    run_command(
        "scan", street, "--sensor", lidar, "--poses", drive, "--frames", "2:3", "--frame", "world", "-o", "theirs.ply"
    )
    scene = raylane.Scene.load(street)
    scene.record(lidar, drive, tmp_path / "ours.ply", frames=range(2, 3), in_world=True)
    scan = scene.scan(lidar, raylane.load_poses(drive)[2], frame=2, in_world=True)
    scan.save(tmp_path / "one.ply")
    theirs = (tmp_path / "theirs.000002.ply").read_bytes()
    assert (tmp_path / "ours.000002.ply").read_bytes() == theirs == (tmp_path / "one.ply").read_bytes()
    assert f"element vertex {len(scan.points)}\n".encode() in theirs


def test_a_scan_that_lacks_a_field_or_has_been_reshaped_is_not_saved(ball, tmp_path):
    scan = ball.scan("vlp-16", np.eye(4), fields="range")
    with pytest.raises(ValueError, match="position"):
        scan.save(tmp_path / "cloud.ply")
    scan.range = scan.range[:2]
    with pytest.raises(ValueError, match="range must have the shape"):
        scan.save(tmp_path / "range.npy")


def test_a_picture_is_the_commands(run_command, tmp_path, examples):
    options = "--size 40x30 --spp 3 --seed 5 --view iso --background transparent --exposure 1 --layers depth"
    run_command("render", examples / "fields.yaml", *options.split(), "-o", "theirs.png")
    picture = raylane.Scene.load(examples / "fields.yaml").render(
        size=(40, 30), spp=3, seed=5, view="iso", background="transparent", layers="depth"
    )
    picture.save(tmp_path / "ours.png", exposure=1)
    for ending in ("png", "depth.pfm"):
        assert (tmp_path / f"ours.{ending}").read_bytes() == (tmp_path / f"theirs.{ending}").read_bytes()
    assert np.asarray(picture).shape == picture.srgb().shape == (30, 40, 4) and picture.depth.shape == (30, 40)
    assert picture._repr_png_().startswith(b"\x89PNG")


def test_sky_light_camera_and_material_give_the_known_radiance():
    scene = raylane.Scene()
    scene.add_plane(normal=(0, 1, 0), material={"color": 0.5})
    scene.set_sky(color=0)
    scene.add_light("sun", direction=(0, -1, 0), irradiance=np.pi)
    scene.set_camera(eye=(0, 1, 0), target=(0, 0, 0))
    np.testing.assert_allclose(scene.render(size=(8, 8), spp=1), 0.5, rtol=1e-5)
    np.testing.assert_allclose(
        scene.render(size=(8, 8), spp=1, camera={"eye": [0, 1, 0], "target": [0, 2, 0]}, sky=0.25), 0.25, rtol=1e-5
    )


def test_a_render_leaves_no_ground_or_light_behind(tmp_path):
    (tmp_path / "one.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = raylane.Scene.load(tmp_path / "one.obj")
    before = pickle.dumps(scene)
    assert scene.render(size=(16, 16), spp=1, layers="id").id[..., 0].max() == 1
    assert pickle.dumps(scene) == before and not scene.occluded((9, 9, 9), (0, -1, 0))


def test_parts_merge_into_the_whole(ball, tmp_path):
    options = {"size": (24, 16), "spp": 6}
    parts = [ball.render(**options, part=(number, 3)) for number in (1, 2, 3)]
    parts[1].save_part(tmp_path / "part.exr")
    merged = raylane.merge([parts[0], tmp_path / "part.exr", pickle.loads(pickle.dumps(parts[2]))])
    np.testing.assert_allclose(merged, ball.render(**options), rtol=1e-5)
    with pytest.raises(ValueError, match="part 1 of 3 twice"):
        raylane.merge([parts[0], parts[0]])
    ball.add_sphere((0, 2, 0), 1)
    with pytest.raises(ValueError):
        raylane.merge([parts[0], ball.render(**options, part=(2, 3))])


def test_an_interrupted_render_goes_on_from_its_checkpoint(ball, tmp_path):
    def interrupt(done):
        if done > 0:
            raise KeyboardInterrupt

    options = {"size": (200, 200), "spp": 128, "checkpoint": tmp_path / "so-far.exr"}
    with pytest.raises(KeyboardInterrupt):
        ball.render(**options, threads=1, progress=interrupt)
    with pytest.raises(ValueError, match="checkpoint"):
        ball.render(**options, seed=1)
    np.testing.assert_array_equal(ball.render(**options), ball.render(size=(200, 200), spp=128))
    assert not options["checkpoint"].exists()
