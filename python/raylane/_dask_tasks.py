"""What a worker runs. A task keeps to one thread, since Dask runs as many at once as the worker has threads."""

from typing import Any

import numpy as np

from ._batches import Arrays
from ._convert import Array
from ._dask_copies import find
from ._picture import Picture
from ._results import Hits
from ._scene import Scene


def answer(scene: Scene, method: str, arrays: Arrays, options: dict[str, Any]) -> Arrays:
    """A query's results by name. Those of one that returns a bare array go by the query's name."""
    given: dict[str, Any] = dict(arrays)
    if "leaving.object" in given:
        given["leaving"] = Hits({name: given.pop(f"leaving.{name}") for name in ("object", "primitive")})
    results = getattr(scene, method)(**given, **options, threads=1)
    return {method: results} if isinstance(results, np.ndarray) else vars(results)


def query(method: str, names: tuple[str, ...], options: dict[str, Any], copy: str, *chunks: Array) -> Arrays:
    return answer(find(copy).scene(), method, dict(zip(names, chunks, strict=True)), options)


def scan(sensor: bytes, options: dict[str, Any], copy: str, poses: Array, frames: Array) -> Arrays:
    scene, ready = find(copy).scene(), find(copy).sensor(sensor)
    stacks: Arrays = {}
    for place, (pose, frame) in enumerate(zip(poses, frames, strict=True)):
        for name, array in vars(scene.scan(ready, pose, frame=int(frame), **options, threads=1)).items():
            if isinstance(array, np.ndarray):
                if name not in stacks:
                    stacks[name] = np.empty((len(poses), *array.shape), array.dtype)
                stacks[name][place] = array
    return stacks


def record(copy: str, sensor: bytes, options: dict[str, Any], frames: range, poses: Array) -> None:
    find(copy).scene().record(find(copy).sensor(sensor), poses, frames=frames, **options, threads=1)


def render(copy: str, options: dict[str, Any]) -> Picture:
    return find(copy).scene().render(**options, threads=1)
