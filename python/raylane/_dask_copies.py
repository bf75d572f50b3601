"""The copies of a scene that Dask's workers keep.

A copy is a worker plugin, since Dask hands those to every worker that joins, and never spills or drops them as it does
a task's result. Its life is that of a ticket, an empty task of the same name: the graphs that need the scene depend on
the ticket, so Dask's own counting of references says when the copies may go, even if the client has crashed.
"""

# mypy: allow-subclassing-any
from threading import Lock
from typing import Any
from uuid import uuid4

from distributed import Client, Future, SchedulerPlugin, WorkerPlugin, get_worker

from ._scene import Scene
from ._sensors import Sensor

PREFIX = "raylane-scene-"
SENSORS_KEPT = 16

State = tuple[Any, ...]  # a pickled scene's


class Copy(WorkerPlugin):
    """It is built by the first task that needs it, since a worker must keep answering while it sets a plugin up."""

    def __init__(self, state: State) -> None:
        self._source: State | Scene = state

    def setup(self, worker: Any) -> None:
        self._lock = Lock()
        self._sensors: dict[bytes, Sensor] = {}

    def scene(self) -> Scene:
        with self._lock:
            if not isinstance(self._source, Scene):
                worker, (data, (_, quality)) = get_worker(), self._source
                scene = Scene.__new__(Scene)
                # The build may have all the worker's threads, since its other tasks wait here.
                scene.__setstate__((data, (worker.state.nthreads, quality)))
                scene.commit()
                self._source = scene
                worker.log_event("raylane", "built a scene on " + worker.address)
            return self._source

    def sensor(self, state: bytes) -> Sensor:
        with self._lock:
            if state not in self._sensors:
                if len(self._sensors) == SENSORS_KEPT:
                    self._sensors.clear()
                sensor = Sensor.__new__(Sensor)
                sensor.__setstate__(state)
                self._sensors[state] = sensor
            return self._sensors[state]


class _Sweeper(SchedulerPlugin):
    """Takes the copies away when their ticket is forgotten."""

    name = "raylane-sweeper"
    idempotent = True

    async def start(self, scheduler: Any) -> None:
        self._scheduler = scheduler

    def transition(self, key: Any, start: str, finish: str, *_: Any, **__: Any) -> None:
        if finish == "forgotten" and key in self._scheduler.worker_plugins and key.startswith(PREFIX):
            self._scheduler.loop.add_callback(self._scheduler.unregister_worker_plugin, None, key)


def _ticket(letters: bytes) -> str:
    """Dask would take the name itself, as an argument, for the task's own result."""
    return letters.decode()


def send(client: Client, state: State) -> Future[str]:
    """The ticket of a new copy. Both its key and its result are the copy's name."""
    name = PREFIX + uuid4().hex
    client.register_plugin(_Sweeper())
    ticket: Future[str] = client.submit(_ticket, name.encode(), key=name)
    client.register_plugin(Copy(state), name)
    return ticket


def find(name: str) -> Copy:
    """In a task: this worker's copy."""
    copy = get_worker().plugins[name]
    assert isinstance(copy, Copy)
    return copy
