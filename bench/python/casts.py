"""Casts against Open3D, and against trimesh with embreex."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import trimesh
from trimesh.ray.ray_pyembree import RayMeshIntersector

import raylane
from raylane.trimesh import Intersector

from ..jobs.race import Entrants, Race, Side, same_lengths, tensor
from ..jobs.subjects import Subject
from ..meshes import Array

SCATTERED_TARGET, IMAGE_TARGET, TRIMESH_TARGET = 2, 5, 4
IDS = ("t", "object", "primitive")
OUTPUTS = {"like outputs": (*IDS, "normal", "u", "v"), "t and ids": IDS}
RAYS_IN_A_TIMING = 50_000


def calls_for(rays: Array) -> int:
    return max(RAYS_IN_A_TIMING // (rays.size // 6), 1)


def cast(scene: raylane.Scene, rays: Array, fields: tuple[str, ...] | None, threads: int) -> raylane.Hits:
    return scene.cast(rays[..., :3], rays[..., 3:], fields=fields, threads=threads)


def scattered(subject: Subject, count: int) -> tuple[str, Array]:
    return f"{count:,} scattered rays", subject.scattered_rays(count)


def image(subject: Subject, width: int, height: int) -> tuple[str, Array]:
    return f"{width} × {height} image", subject.camera_rays(width, height)


def open3d_races(entrants: Entrants) -> Iterator[Race]:
    subject = entrants.subject
    inputs = [
        scattered(subject, 1000),
        scattered(subject, 1_000_000),
        image(subject, 160, 90),
        image(subject, 1280, 720),
    ]
    for work, rays in inputs:
        for outputs, fields in OUTPUTS.items():
            yield Race(
                f"{work}, {outputs}",
                partial(cast, entrants.scene, rays, fields),
                "Open3D",
                [partial(entrants.open3d.cast_rays, tensor(rays))],
                lambda ours, theirs: same_lengths(subject, ours.t, theirs["t_hit"].numpy()),
                IMAGE_TARGET if rays.ndim == 3 else SCATTERED_TARGET,
                calls_for(rays),
            )


def nearest_places(count: int, found: tuple[Array, ...]) -> Array:
    """From intersects_location, in whose lists each ray's nearest hit comes before its others. A miss is at zero."""
    places, (rays, firsts) = np.zeros((count, 3)), np.unique(found[1], return_index=True)
    places[rays] = found[0][firsts]
    return places


def race_intersectors(entrants: Entrants, ours: Intersector, theirs: Any, work: str, rays: Array) -> Iterator[Race]:
    subject, shaped = entrants.subject, [half.astype(float) for half in np.split(rays, 2, axis=-1)]
    origins, directions = (half.reshape(-1, 3) for half in shaped)

    def same_ids(our_ids: Array, their_ids: Array) -> Array:
        """In the rooms faces lie on each other, and either may be first."""
        return np.asarray((our_ids >= 0) == (their_ids >= 0) if subject.recipe.indoors else our_ids == their_ids)

    def same_places(*found: tuple[Array, ...]) -> Array:
        places = (nearest_places(len(origins), hits) for hits in found)
        return np.asarray(same_lengths(subject, *places).all(axis=1))

    def first(ray: Any, _: int) -> Any:
        return ray.intersects_first(origins, directions)

    def locate(ray: Any, multiple_hits: bool, _: int) -> Any:
        return ray.intersects_location(origins, directions, multiple_hits)

    def cast_ids(threads: int) -> Any:
        return entrants.scene.cast(shaped[0], shaped[1], fields="primitive", threads=threads).primitive.ravel()

    contests: dict[str, tuple[Side, Side, Callable[[Any, Any], Array]]] = {
        "ids by `cast`": (cast_ids, partial(first, theirs), same_ids),
        "ids": (partial(first, ours), partial(first, theirs), same_ids),
        "first locations": (partial(locate, ours, False), partial(locate, theirs, False), same_places),
        "all locations": (partial(locate, ours, True), partial(locate, theirs, True), same_places),
    }
    for name, (our_side, their_side, agreement) in contests.items():
        yield Race(f"{work}, {name}", our_side, "trimesh", [their_side], agreement, TRIMESH_TARGET, calls_for(rays))


def trimesh_races(entrants: Entrants) -> Iterator[Race]:
    subject = entrants.subject
    mesh = trimesh.Trimesh(subject.mesh.vertices, subject.mesh.triangles, process=False)
    ours, theirs = Intersector(mesh, threads=1), RayMeshIntersector(mesh)
    for work, rays in (scattered(subject, 1000), scattered(subject, 200_000), image(subject, 640, 360)):
        yield from race_intersectors(entrants, ours, theirs, work, rays)
