"""Queries, scans and renders, spread over the workers of a Dask cluster."""

# mypy: allow-untyped-calls
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from hashlib import sha256
from math import ceil, prod
from threading import Lock
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

try:
    import dask.array as da
    from distributed import Client, Future, default_client
except ImportError as error:
    raise ImportError('raylane.dask needs Dask: pip install "dask[array,distributed]"') from error

from . import _dask_tasks as tasks
from . import _native
from ._convert import PathLike, Progress, names
from ._dask_arrays import Lazy, lazy_arguments, map_chunks, split_fields, without_items
from ._dask_copies import send
from ._picture import Picture, merge
from ._render import RenderOptions
from ._results import Fields, Hits, Nearest
from ._scene import Scene, _precision
from ._sensors import Scan, SensorLike, as_paths, as_poses, as_sensor, chosen_frames

__all__ = ["Lazy", "RemoteScene"]

_TASKS_FOR_EACH_THREAD = 4  # so that none waits long for the last
_PIXELS_IN_A_TASK = 1 << 22

_ARRAYS = ("origins", "directions", "points", "radius", "tmin", "tmax", "mask")


def _refuse(options: Mapping[str, Any], *keywords: str) -> None:
    for keyword in keywords:
        if keyword in options:
            raise TypeError(f"this call takes no {keyword!r} on a cluster")


def _take(future: Future[Any]) -> Any:
    try:
        return future.result()
    finally:
        # Otherwise the client keeps a failed task's exception, and through its traceback the ticket.
        future.release()


def _reporting(results: Iterable[Any], count: int, progress: Progress | None) -> Iterator[Any]:
    for done, result in enumerate(results, 1):
        if progress:
            progress(done / count)
        yield result


class RemoteScene:
    """A scene's methods, run on Dask's workers. Each call sees the scene as it is when the call is made.

    The scene is sent to each worker and built there once, and again only after it has changed. The workers let their
    copies go when this object and the lazy results that came from it have gone.
    """

    def __init__(self, scene: Scene, client: Client | None = None) -> None:
        """Without a client it takes Dask's default one."""
        if not isinstance(scene, Scene):
            raise TypeError(f"scene must be a raylane.Scene, not a {type(scene).__name__}")
        self.scene, self.client = scene, client or default_client()
        self._sent: tuple[bytes, Future[str]] | None = None
        self._lock = Lock()

    def _ticket(self) -> Future[str]:
        with self._lock:
            state = self.scene.__getstate__()
            digest = sha256(state[0]).digest()
            # A restart of the whole cluster cancels the ticket.
            if self._sent is None or self._sent[0] != digest or self._sent[1].cancelled():
                self._sent = digest, send(self.client, state)
            return self._sent[1]

    def _threads(self) -> int:
        return int(sum(self.client.nthreads().values())) or 1

    def _query(self, method: str, **options: Any) -> dict[str, da.Array]:
        _refuse(options, "threads")
        given = {name: options.pop(name) for name in _ARRAYS if name in options}
        if (leaving := options.pop("leaving", None)) is not None:
            given |= {"leaving.object": leaving.object, "leaving.primitive": leaving.primitive}
        if options.get("fields") is not None:
            options["fields"] = names(options["fields"])
        arrays = lazy_arguments(given)
        # This finds bad arguments now, and the types of the results.
        samples = tasks.answer(Scene(threads=1), method, without_items(arrays), options)
        task = partial(tasks.query, method, tuple(arrays), options)
        return split_fields(map_chunks(task, f"raylane-{method}", self._ticket(), arrays), samples)

    def cast(self, origins: Any, directions: Any, **options: Any) -> Lazy[Hits]:
        """As Scene.cast, with a task for each chunk. Here and in the other queries, any array may be a dask array."""
        return Lazy(Hits, self._query("cast", origins=origins, directions=directions, **options))

    def occluded(self, origins: Any, directions: Any, **options: Any) -> da.Array:
        return self._query("occluded", origins=origins, directions=directions, **options)["occluded"]

    def sweep(self, origins: Any, directions: Any, radius: Any, **options: Any) -> Lazy[Hits]:
        return Lazy(Hits, self._query("sweep", origins=origins, directions=directions, radius=radius, **options))

    def closest_point(self, points: Any, radius: Any = None, **options: Any) -> Lazy[Nearest]:
        return Lazy(Nearest, self._query("closest_point", points=points, radius=radius, **options))

    def distance(self, points: Any, radius: Any = None, **options: Any) -> da.Array:
        return self._query("distance", points=points, radius=radius, **options)["distance"]

    def signed_distance(self, points: Any, radius: Any = None, **options: Any) -> da.Array:
        return self._query("signed_distance", points=points, radius=radius, **options)["signed_distance"]

    def contains(self, points: Any, **options: Any) -> da.Array:
        return self._query("contains", points=points, **options)["contains"]

    def _frames_in_a_task(self, frames: int, shape: tuple[int, int]) -> int:
        return max(min(ceil(frames / (_TASKS_FOR_EACH_THREAD * self._threads())), _PIXELS_IN_A_TASK // prod(shape)), 1)

    def scan(
        self,
        sensor: SensorLike,
        poses: PathLike | ArrayLike,
        *,
        fields: Fields = None,
        in_world: bool = False,
        dtype: DTypeLike | None = None,
        mask: int = 0,
    ) -> Lazy[Scan]:
        """A frame for each of (N, 4, 4) poses or of a trajectory file's, stacked along the first axis."""
        ready, matrices = as_sensor(sensor), as_poses(poses).copy()
        if not len(matrices):
            raise ValueError("poses is empty")
        chosen = np.dtype(np.float32 if _precision(dtype, matrices, in_world) else np.float64)
        samples = vars(Scan.empty(fields, (0, *ready.shape), chosen))
        options = {"fields": tuple(samples), "in_world": in_world, "dtype": chosen, "mask": mask}
        length = self._frames_in_a_task(len(matrices), ready.shape)
        chunks = da.blockwise(
            partial(tasks.scan, ready.__getstate__(), options),
            "n",
            *(self._ticket(), None),
            *(da.from_array(matrices, (length, 3, 4)), "nij"),
            *(da.arange(len(matrices), chunks=length), "n"),
            concatenate=True,
            meta=np.empty(0, object),
            token="raylane-scan",
        )
        return Lazy(Scan, split_fields(chunks, samples))

    def _in_order(
        self, task: Callable[..., Any], jobs: Iterable[Sequence[Any]], ticket: Future[str]
    ) -> Generator[Any, None, None]:
        """The results of task(copy, *job). Only so many are under way or waiting to be taken.

        The tasks do not depend on the ticket, which would draw them all to the one worker that holds it. It is kept
        here instead, until the last is done.
        """
        call, label = partial(task, ticket.key), f"raylane-{task.__name__}"
        ahead = _TASKS_FOR_EACH_THREAD * self._threads()
        pending: deque[Future[Any]] = deque()
        try:
            for job in jobs:
                pending.append(self.client.submit(call, *job, key=f"{label}-{os.urandom(16).hex()}"))
                if len(pending) > ahead:
                    yield _take(pending.popleft())
            while pending:
                yield _take(pending.popleft())
        finally:
            for future in pending:
                future.release()

    def record(
        self,
        sensor: SensorLike,
        poses: PathLike | ArrayLike,
        outputs: PathLike | Iterable[PathLike],
        *,
        frames: range | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> None:
        """As Scene.record. The workers write the files, so the paths are theirs."""
        _refuse(options, "threads")
        ready, matrices = as_sensor(sensor), as_poses(poses).copy()
        frames, options["outputs"] = chosen_frames(frames, len(matrices)), as_paths(outputs)
        shared = self.client.submit(np.copy, matrices, pure=False)
        length = self._frames_in_a_task(len(frames), ready.shape)
        state = ready.__getstate__()
        jobs = [(state, options, frames[first : first + length], shared) for first in range(0, len(frames), length)]
        with closing(self._in_order(tasks.record, jobs, self._ticket())) as results:
            deque(_reporting(results, len(jobs), progress), maxlen=0)

    def render(self, *, parts: int | None = None, **options: Unpack[RenderOptions]) -> Picture:
        """As Scene.render, with the samples shared among so many tasks: by default one for each thread."""
        _refuse(options, "threads", "part", "checkpoint")
        progress = options.pop("progress", None)
        samples = options.get("spp") or (_native.MAX_SAMPLES if options.get("time") else _native.DEFAULT_SAMPLES)
        if parts is None:
            parts = max(min(self._threads(), samples), 1)
        elif not 1 <= parts <= samples:
            raise ValueError(f"parts must be from 1 to the {samples} samples of a pixel, not {parts}")
        jobs = [({**options, "part": (part + 1, parts)},) for part in range(parts)]
        with closing(self._in_order(tasks.render, jobs, self._ticket())) as pictures:
            return merge(_reporting(pictures, parts, progress), denoise=options.get("denoise", False))

    def render_frames(self, frames: Iterable[RenderOptions], **options: Unpack[RenderOptions]) -> Iterator[Picture]:
        """A picture for each dict of options, such as {"turn": 90}, in order. The keywords are common to all."""

        def job(own: RenderOptions) -> tuple[RenderOptions]:
            _refuse(options | own, "threads", "checkpoint", "progress")
            return (options | own,)

        return self._in_order(tasks.render, map(job, frames), self._ticket())
