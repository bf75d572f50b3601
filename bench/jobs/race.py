"""What the races have in common."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import open3d

import raylane

from ..meshes import Array
from ..turns import OURS, take_turns
from .subjects import Subject

ROUNDS = 5
PAUSE = 0.02  # seconds, for the other side's threads to stop spinning
TOLERANCE = 1e-4  # of a length, as a share of the diagonal
MOST_DISAGREEMENT = 1e-3  # Open3D works in float32, so it can differ at edges

Side = Callable[[int], Any]  # does the work on this many threads


@dataclass(frozen=True)
class Entrants:
    """One subject, built by both engines."""

    subject: Subject
    scene: raylane.Scene
    open3d: Any


def enter(subject: Subject) -> Entrants:
    peer = open3d.t.geometry.RaycastingScene()
    peer.add_triangles(tensor(subject.mesh.vertices), tensor(subject.mesh.triangles))
    return Entrants(subject, subject.scene(), peer)


def tensor(array: Array) -> Any:
    return open3d.core.Tensor.from_numpy(array)


@dataclass(frozen=True)
class Race:
    work: str
    ours: Side
    peer: str
    set_ups: list[Side]  # of the peer, whose quickest counts; all but the first differ only on several threads
    agreement: Callable[[Any, Any], Array]  # from our result and the peer's, whether each item is the same
    target: float | None = None
    calls: int = 1  # in a timing, for work that is too brief to time once


def same_lengths(subject: Subject, ours: Array, theirs: Array) -> Array:
    return np.isclose(ours, theirs, rtol=0, atol=TOLERANCE * subject.diagonal)


def check_agreement(race: Race, subject: Subject, threads: int) -> None:
    """This also leaves nothing for either side to build at its first timed call."""
    ours = race.ours(threads)
    share = max(1 - np.mean(race.agreement(ours, side(threads))) for side in race.set_ups)
    if share > MOST_DISAGREEMENT:
        sys.exit(f"{subject.name}, {race.work}: {race.peer} disagrees on {share:.2%} of the answers")


def time_side(side: Side, threads: int, calls: int) -> float:
    time.sleep(PAUSE)
    start = time.perf_counter()
    for _ in range(calls - 1):
        side(threads)
    result = side(threads)
    seconds = (time.perf_counter() - start) / calls
    del result
    return seconds


def time_race(race: Race, threads: int) -> tuple[float, float]:
    """Our seconds, and the peer's."""
    set_ups = race.set_ups if threads > 1 else race.set_ups[:1]
    sides = {OURS: race.ours} | {f"{race.peer} {i}": side for i, side in enumerate(set_ups)}
    seconds = take_turns({name: partial(time_side, side, threads, race.calls) for name, side in sides.items()}, ROUNDS)
    return seconds.pop(OURS), min(seconds.values())
