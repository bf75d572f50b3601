"""Every hit of each ray, against Open3D's list_intersections."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import raylane

from ..meshes import Array
from .race import Entrants, Race, same_lengths, tensor
from .subjects import Subject

SCATTERED_RAYS = 100_000
IMAGE = 640, 360
FIELDS = ("t", "object", "primitive", "u", "v")
TARGET = 3


def nearest_and_farthest(offsets: Array, t: Array) -> Array:
    hitting = offsets[:-1] < offsets[1:]
    ends = np.full((2, len(hitting)), np.inf)
    ends[:, hitting] = [end.reduceat(t, offsets[:-1][hitting].astype(np.intp)) for end in (np.minimum, np.maximum)]
    return ends


def same_hits(subject: Subject, ours: raylane.AllHits, theirs: Any) -> Array:
    their_offsets = theirs["ray_splits"].numpy()
    our_ends = nearest_and_farthest(ours.offsets, ours.t)
    their_ends = nearest_and_farthest(their_offsets, theirs["t_hit"].numpy())
    # Where faces lie on each other, as in the rooms, Open3D's count hangs on its rounding.
    same_count = (np.diff(ours.offsets) == np.diff(their_offsets)) | bool(subject.recipe.indoors)
    return np.asarray(same_lengths(subject, our_ends, their_ends).all(axis=0) & same_count)


def race_rays(entrants: Entrants, kind: str, rays: Array) -> Race:
    return Race(
        f"All hits, {kind}",
        lambda threads: entrants.scene.cast_all(rays[..., :3], rays[..., 3:], fields=FIELDS, threads=threads),
        "Open3D",
        [partial(entrants.open3d.list_intersections, tensor(rays))],
        partial(same_hits, entrants.subject),
        TARGET,
    )


def all_hit_races(entrants: Entrants) -> Iterator[Race]:
    yield race_rays(entrants, "scattered rays", entrants.subject.scattered_rays(SCATTERED_RAYS))
    yield race_rays(entrants, "camera rays", entrants.subject.camera_rays(*IMAGE))
