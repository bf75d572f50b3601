"""A render on two of Dask's workers, against one."""

# mypy: allow-untyped-calls
import sys
import time
from contextlib import ExitStack
from functools import partial

import numpy as np
from distributed import Client, LocalCluster

import raylane
from raylane.dask import RemoteScene

from ..report import Table, against_target, note
from ..turns import OURS, take_turns

ROUNDS = 3
TARGET = 1.7
PICTURES = [((320, 180), 32), ((640, 360), 32)]  # sizes and samples


def connect(stack: ExitStack, workers: int) -> Client:
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    client: Client = stack.enter_context(Client(stack.enter_context(cluster), set_as_default=False))
    return client


def time_render(render: partial[raylane.Picture], pictures: list[raylane.Picture]) -> float:
    start = time.perf_counter()
    pictures.append(render())
    return time.perf_counter() - start


def worker_table() -> Table:
    columns = ["Picture", "No Dask, one thread", "One worker", "Two workers", "Two over one", "Target"]
    table, scene = Table("Seconds for a render on Dask", columns), raylane.Scene.demo()
    with ExitStack() as stack:
        one, two = (RemoteScene(scene, connect(stack, workers)) for workers in (1, 2))
        for remote in (one, two):
            remote.render(size=(16, 16))
        for size, spp in PICTURES:
            name = f"{size[0]} × {size[1]}, {spp} samples"
            note(f"dask: {name}")
            renders = {
                OURS: partial(scene.render, size=size, spp=spp, threads=1),
                "one": partial(one.render, size=size, spp=spp),
                "two": partial(two.render, size=size, spp=spp),
            }
            pictures: list[raylane.Picture] = []
            seconds = take_turns({side: partial(time_render, run, pictures) for side, run in renders.items()}, ROUNDS)
            if not all(np.allclose(picture, pictures[0], rtol=1e-4, atol=1e-6) for picture in pictures):
                sys.exit(f"{name}: the workers' picture differs from that of one process")
            gain = seconds["one"] / seconds["two"]
            figures = [f"{value:.2f}" for value in seconds.values()]
            table.rows.append([name, *figures, against_target(f"{gain:.2f}", gain >= TARGET), str(TARGET)])
    return table
