"""Threads, Ctrl-C and fork."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import raylane

ENDLESS_CALLS = {
    "cast": "scene.occluded(np.broadcast_to([0.0, 0, 9], (1 << 32, 3)), (0.0, 0.1, -1))",
    "near": "scene.contains(np.broadcast_to([0.0, 0, 0.5], (1 << 32, 3)))",
    "sweep": "scene.sweep(np.broadcast_to([0.0, 0, 9], (1 << 28, 3)), (0.0, 0, -1), 0.1, fields='front')",
    "render": "scene.render(size=(64, 64), spp=1 << 24)",
}


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it(call):
    program = f"""
import os, signal, threading, numpy as np, raylane
signal.signal(signal.SIGINT, signal.default_int_handler)
scene = raylane.Scene.demo()
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {ENDLESS_CALLS[call]}
except KeyboardInterrupt:
    scene.add_sphere((0, 50, 0), 1)
    print(scene.cast((0, 60, 0), (0, -1, 0)).t)
"""
    result = subprocess.run([sys.executable, "-W", "ignore", "-c", program], capture_output=True, text=True, timeout=20)
    assert result.stdout == "9.0\n", result.stderr


def test_threads_may_query_render_and_change_one_scene(octahedron):
    scene = raylane.Scene()
    scene.add_mesh(*octahedron)
    points = np.random.default_rng(1).uniform(-0.3, 0.3, (5000, 3))

    def work(number):
        added = scene.add_sphere((10 + 3 * number, 0, 0), 1, material={"color": number / 100})
        scene.move_vertices(0, octahedron[0], rebuild=number % 2)
        assert scene.cast((10 + 3 * number, 0, 5), (0, 0, -1)).object == added
        np.testing.assert_allclose(scene.signed_distance(points), (abs(points).sum(1) - 1) / 3**0.5)
        assert np.isfinite(scene.render(size=(8, 8), spp=1)).all()
        return added

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(work, range(60))) == list(range(1, 61))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_can_query_and_change_a_scene_that_was_in_use(ball):
    started, may_end = threading.Event(), threading.Event()
    rendering = threading.Thread(
        target=lambda: ball.render(size=(64, 64), progress=lambda _: (started.set(), may_end.wait()))
    )
    rendering.start()
    started.wait()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(20)
            ball.add_sphere((0, 0, 3), 1)
            os._exit(int(ball.cast(np.tile([0.0, 0, 9], (50_000, 1)), (0, 0, -1)).t.max()))
        finally:
            os._exit(99)
    may_end.set()
    rendering.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 5
