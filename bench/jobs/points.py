"""Closest point, signed distance and inside, against Open3D."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import raylane

from ..meshes import Array
from .race import Entrants, Race, same_lengths, tensor

POINTS = 50_000
CLOSEST_FIELDS = ("position", "normal", "object", "primitive")
DISTANCE_TARGET, INSIDE_TARGET = 5, 2


def race_points(entrants: Entrants, kind: str, points: Array) -> Iterator[Race]:
    subject, peer, their_points = entrants.subject, entrants.open3d, tensor(points)

    def nearest(fields: tuple[str, ...], threads: int) -> raylane.Nearest:
        return entrants.scene.closest_point(points, fields=fields, threads=threads)

    def distances(closest: Array) -> Array:
        """A point may have several closest points, but only one distance."""
        return np.asarray(np.linalg.norm(closest - points, axis=1))

    yield Race(
        f"Closest point, {kind}",
        partial(nearest, CLOSEST_FIELDS),
        "Open3D",
        [partial(peer.compute_closest_points, their_points)],
        lambda ours, theirs: same_lengths(subject, distances(ours.position), distances(theirs["points"].numpy())),
        DISTANCE_TARGET,
    )
    if not subject.recipe.is_closed:
        # Open3D's sign is a ray's parity, which means nothing here.
        yield Race(
            f"Signed distance on open meshes, {kind}",
            partial(nearest, ("signed_distance",)),
            "Open3D",
            [partial(peer.compute_signed_distance, their_points)],
            lambda ours, theirs: same_lengths(subject, abs(ours.signed_distance), abs(theirs.numpy())),
            DISTANCE_TARGET,
        )
        return
    yield Race(
        f"Signed distance, {kind}",
        partial(nearest, ("signed_distance",)),
        "Open3D",
        [partial(peer.compute_signed_distance, their_points)],
        lambda ours, theirs: same_lengths(subject, ours.signed_distance, theirs.numpy()),
        DISTANCE_TARGET,
    )
    yield Race(
        f"Inside, {kind}",
        partial(nearest, ("inside",)),
        "Open3D",
        [partial(peer.compute_occupancy, their_points)],
        lambda ours, theirs: ours.inside == theirs.numpy(),
        INSIDE_TARGET,
    )


def point_races(entrants: Entrants) -> Iterator[Race]:
    yield from race_points(entrants, "uniform", entrants.subject.uniform_points(POINTS))
    yield from race_points(entrants, "near the surface", entrants.subject.near_points(POINTS))
