"""A cluster on loopback gives what one process does."""

import doctest
import gc
import os
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

distributed = pytest.importorskip("distributed")

import dask.array as da  # noqa: E402

import raylane  # noqa: E402
from raylane.dask import RemoteScene  # noqa: E402

SENSOR = {"lidar": {"columns": 32, "elevations": [5, -5, -15, -25]}, "noise": {"sigma": 0.01, "seed": 3}}
PICTURE = {"size": (48, 32), "spp": 8}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        distributed.Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture
def local():
    scene = raylane.Scene.demo()
    scene.add_mesh(np.random.default_rng(1).uniform(-2, 2, (30, 3, 3)), mask=2)
    return scene


@pytest.fixture
def remote(local, client):
    return RemoteScene(local, client)


def vectors(*shape, seed=2):
    return np.random.default_rng(seed).uniform(-3, 3, (*shape, 3))


def trajectory(count):
    return np.array([raylane.Sensor(SENSOR).look_at((step / 4, 1, 4), (0, 1, 0)) for step in range(count)])


def assert_same(got, wanted):
    """Lazy results must also have promised the right shapes and types."""
    for name, array in vars(wanted).items():
        assert (getattr(got, name).shape, getattr(got, name).dtype) == (array.shape, array.dtype)
    computed = vars(got.compute())
    assert computed.keys() == vars(wanted).keys()
    for name, array in computed.items():
        np.testing.assert_array_equal(array, getattr(wanted, name))


def eventually(is_so):
    deadline = time.monotonic() + 20
    while not is_so() and time.monotonic() < deadline:
        gc.collect()
        time.sleep(0.05)
    return is_so()


def live_scenes(client):
    return list(client.run(lambda: sum(type(item) is raylane.Scene for item in gc.get_objects())).values())


def test_importing_the_package_leaves_dask_and_trimesh_alone():
    code = "import sys, raylane; print({'dask', 'distributed', 'trimesh'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_casts_are_those_of_one_process_however_rays_are_chunked(remote, dtype):
    origins, directions = vectors(6, 1).astype(dtype), vectors(6, 50, seed=3).astype(dtype)
    tmax = np.linspace(0.1, 3, 50)
    got = remote.cast(da.from_array(origins, 4), da.from_array(directions, (3, 25, 2)), tmax=da.from_array(tmax, 30))
    assert_same(got, remote.scene.cast(origins, directions, tmax=tmax))


@pytest.mark.parametrize("shape", [(), (0,), (1,)])
def test_one_ray_or_none_keeps_its_shape(remote, shape):
    assert_same(remote.cast([0, 5, 0], vectors(*shape)), remote.scene.cast([0, 5, 0], vectors(*shape)))


def test_chunks_may_be_of_unknown_length(remote):
    directions = vectors(60)
    lazy = da.from_array(directions, (20, 3))
    got = remote.cast((0, 5, 0), lazy[lazy[:, 1] < 0], fields="t").t.compute()
    np.testing.assert_array_equal(got, remote.scene.cast((0, 5, 0), directions[directions[:, 1] < 0]).t)


def test_shadow_rays_leave_lazy_hits(remote):
    def shadows(scene, directions):
        hits = scene.cast((0, 3, 6), directions)
        return scene.occluded(hits.position, (1, 2, 1), leaving=hits)

    wanted = shadows(remote.scene, vectors(400))
    assert wanted.any()
    np.testing.assert_array_equal(shadows(remote, da.from_array(vectors(400), (100, 3))).compute(), wanted)


@pytest.mark.filterwarnings("ignore:.*has no inside")
def test_point_queries_and_sweeps_are_those_of_one_process(remote):
    points, scene = vectors(90), remote.scene
    lazy = da.from_array(points, (30, 3))
    assert_same(remote.closest_point(lazy, 0.5, mask=2), scene.closest_point(points, 0.5, mask=2))
    assert_same(remote.sweep(lazy, -lazy, 0.1, fields=["t"]), scene.sweep(points, -points, 0.1, fields=["t"]))
    for method in ("distance", "signed_distance", "contains"):
        got = getattr(remote, method)(lazy).compute()
        np.testing.assert_array_equal(got, getattr(scene, method)(points), strict=True)


def test_only_the_chunks_that_are_wanted_are_made(remote):
    directions = da.broadcast_to(np.array([0.0, -1, 0]), (10**10, 3), chunks=(10**6, 3))
    assert remote.cast((50, 5, 0), directions, fields="t").t[-2:].compute().tolist() == [5, 5]


def test_bad_arguments_are_refused_at_the_call(remote):
    with pytest.raises(ValueError, match=r"directions must have the shape \(..., 3\), not \(5, 2\)"):
        remote.cast((0, 0, 0), da.ones((5, 2)))
    with pytest.raises(ValueError, match=r"origins \(4,\), directions \(5,\)"):
        remote.occluded(vectors(4), vectors(5))
    with pytest.raises(ValueError, match="each of fields"):
        remote.cast(vectors(4), vectors(4), fields="depth")
    with pytest.raises(ValueError, match="within the 3 poses"):
        remote.record(SENSOR, trajectory(3), "range.npy", frames=range(4))
    with pytest.raises(ValueError, match="parts must be from 1 to the 8"):
        remote.render(parts=9, **PICTURE)
    with pytest.raises(TypeError, match="threads"):
        remote.render(threads=2)


def test_scans_keep_each_frames_noise(remote):
    poses = trajectory(21)
    frames = [remote.scene.scan(SENSOR, pose, frame=frame, in_world=True) for frame, pose in enumerate(poses)]
    stacks = {name: np.stack([getattr(frame, name) for frame in frames]) for name in raylane.Scan.FIELDS}
    assert_same(remote.scan(SENSOR, poses, in_world=True), raylane.Scan(stacks))


def test_recorded_files_are_those_of_one_process(remote, tmp_path):
    written, shares = [], []
    for scene in (remote.scene, remote):
        folder = tmp_path / type(scene).__name__
        folder.mkdir()
        shares.clear()
        outputs = [folder / "range.npy", folder / "cloud.ply"]
        scene.record(SENSOR, trajectory(45), outputs, frames=range(3, 45, 2), progress=shares.append)
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(written[0]) == 42
    assert written[0] == written[1]
    assert shares[-1] == 1


@pytest.mark.parametrize("parts", [None, 1, 3])
def test_shared_samples_make_the_picture_of_one_process(remote, parts):
    got, wanted = remote.render(parts=parts, layers="id", **PICTURE), remote.scene.render(layers="id", **PICTURE)
    np.testing.assert_allclose(np.asarray(got), np.asarray(wanted), rtol=1e-5, atol=1e-6)
    np.testing.assert_array_equal(got.samples, wanted.samples)
    np.testing.assert_array_equal(got.id, wanted.id)


def test_frames_come_in_order_and_are_those_of_one_process(remote):
    turns = range(0, 360, 18)
    for turn, picture in zip(turns, remote.render_frames(({"turn": turn} for turn in turns), **PICTURE), strict=True):
        np.testing.assert_array_equal(np.asarray(picture), np.asarray(remote.scene.render(turn=turn, **PICTURE)))


def test_each_call_sees_the_scene_as_it_then_is(remote):
    before = remote.cast((50, 5, 0), (0, -1, 0)).t
    remote.scene.add_sphere((50, 0, 0), 2)
    after = remote.cast((50, 5, 0), (0, -1, 0)).t
    assert da.compute(before, after) == (5, 3)


def test_the_scene_is_built_once_for_each_worker_and_on_its_threads(remote, client):
    remote.scene = raylane.Scene.demo(threads=7)
    earlier = len(client.get_events("raylane"))
    for _ in range(2):
        remote.render(parts=8, **PICTURE)
        remote.contains(da.from_array(vectors(40), (4, 3))).compute()
    assert eventually(lambda: len(client.get_events("raylane")) >= earlier + 2)
    builds = [message for _, message in client.get_events("raylane")[earlier:]]
    assert sorted(builds) == sorted(f"built a scene on {worker}" for worker in client.nthreads())
    name = remote._ticket().key
    threads = client.run(lambda dask_worker: dask_worker.plugins[name].scene().info()["threads"])
    assert threads == client.nthreads()


def test_workers_keep_the_scene_until_the_last_result_has_gone(local, client):
    assert eventually(lambda: live_scenes(client) == [0, 0])
    lazy = RemoteScene(local).cast((50, 5, 0), (0, -1, 0)).t
    gc.collect()
    assert lazy.compute() == 5
    assert sum(live_scenes(client)) == 1
    del lazy
    assert eventually(lambda: live_scenes(client) == [0, 0])


def test_workers_let_go_of_the_scene_of_a_client_that_has_left(local, client):
    with distributed.Client(client.scheduler.address, set_as_default=False) as other:
        remote = RemoteScene(local, other)
        remote.render(**PICTURE)
        assert sum(live_scenes(client)) > 0
    assert eventually(lambda: live_scenes(client) == [0, 0])


def test_a_workers_error_reaches_the_caller_and_leaves_nothing_behind(local, client):
    with pytest.raises(ValueError, match="view must be one of"):
        RemoteScene(local).render(view="behind", **PICTURE)
    # The worker's traceback is a cycle that holds the scene.
    assert eventually(lambda: client.run(gc.collect) and live_scenes(client) == [0, 0])


def test_the_manuals_examples_print_what_it_shows(client, examples, tmp_path):
    page = examples.parent / "docs" / "clusters.md"
    text = re.sub(r"^```.*$", "", page.read_text(encoding="utf-8"), flags=re.M)
    # The workers have a working folder of their own.
    text = text.replace('"examples/', f'"{examples}/').replace('"/shared/', f'"{tmp_path}/')
    test = doctest.DocTestParser().get_doctest(text, {"client": client}, page.name, str(page), 0)
    results = doctest.DocTestRunner().run(test)
    assert results.attempted > 10 and results.failed == 0


def die_once(chunk, marker, block_id=()):
    if block_id[0] == 6 and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return chunk


def test_a_cast_survives_a_worker_that_is_killed_part_way(remote, tmp_path):
    directions = da.from_array(vectors(1200), (100, 3))
    doomed = directions.map_blocks(die_once, tmp_path / "killed", meta=np.empty((0, 3)))
    assert_same(remote.cast((0, 3, 6), doomed), remote.scene.cast((0, 3, 6), vectors(1200)))
    assert (tmp_path / "killed").exists()


def test_a_render_survives_the_loss_of_every_worker_that_had_the_scene(remote, client):
    client.wait_for_workers(2)
    victims, earlier = list(client.run(os.getpid).values()), len(client.get_events("raylane"))

    def kill(_):
        while victims:
            os.kill(victims.pop(), signal.SIGKILL)

    options = PICTURE | {"spp": 24}
    got = remote.render(parts=24, progress=kill, **options)
    np.testing.assert_allclose(np.asarray(got), np.asarray(remote.scene.render(**options)), rtol=1e-5, atol=1e-6)
    builds = [message for _, message in client.get_events("raylane")[earlier:]]
    assert len(builds) == len(set(builds))
    assert any(message.split()[-1] in client.nthreads() for message in builds)
