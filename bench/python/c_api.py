"""A million rays through Scene.cast, against raylane_cast itself."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import raylane
from raylane import _native

from ..jobs.race import Entrants, Race
from ..meshes import Array
from .casts import IDS, cast, image, scattered

TARGET = 0.91  # within 10% of its time


def bare_cast(scene: raylane.Scene, rays: Array, hits: raylane.Hits, threads: int) -> raylane.Hits:
    """Into arrays that are already in memory. Filling in the two structs takes only microseconds."""
    rows, width = rays.reshape(-1, 6), rays.shape[1] if rays.ndim == 3 else 0
    record = _native.Rays(
        count=len(rows),
        precision=_native.FLOAT32,
        origins=rows[:, :3],
        directions=rows[:, 3:],
        image_width=width,
        threads=threads,
    )
    _native.cast(scene._handle, record, _native.Hits(**vars(hits)))
    return hits


def c_api_races(entrants: Entrants) -> Iterator[Race]:
    scene = entrants.scene
    for work, rays in (scattered(entrants.subject, 1_000_000), image(entrants.subject, 1280, 800)):
        for outputs, fields in {"every field": None, "t and ids": IDS}.items():
            yield Race(
                f"{work}, {outputs}",
                partial(cast, scene, rays, fields),
                "C",
                [partial(bare_cast, scene, rays, raylane.Hits.empty(fields, rays.shape[:-1], rays.dtype))],
                lambda ours, theirs: np.equal(ours.t, theirs.t),
                TARGET,
            )
