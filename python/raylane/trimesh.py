"""Raylane behind trimesh's ray interface: `mesh.ray = Intersector(mesh)`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from trimesh.ray.ray_util import contains_points

from ._convert import Array, as_array
from ._document import Quality
from ._scene import Scene

__all__ = ["Intersector"]


def _rows(value: ArrayLike, name: str) -> Array:
    array = as_array(value, name)
    if array.shape not in ((0,), (3,)) and array.shape[1:] != (3,):
        raise ValueError(f"{name} must have the shape (N, 3), not {array.shape}")
    return array.reshape(-1, 3)


def _rays(ray_origins: ArrayLike, ray_directions: ArrayLike) -> tuple[Array, Array]:
    origins, directions = _rows(ray_origins, "ray_origins"), _rows(ray_directions, "ray_directions")
    if len(origins) != len(directions):
        raise ValueError(f"there are {len(origins)} ray_origins but {len(directions)} ray_directions")
    return origins, directions


class Intersector:
    """Stands in for trimesh's RayMeshIntersector. It builds its tree at the first query after the mesh has changed.

    Ids are int64 and locations float64. Hits are listed by ray, and then nearest first. Like trimesh's own, the methods
    pass over keywords that they do not know.
    """

    def __init__(self, mesh: Any, *, threads: int = 0, quality: Quality = "default") -> None:
        self.mesh = mesh
        self._threads, self._quality = threads, quality
        self._built: tuple[int, Scene] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": None}

    def _scene(self) -> Scene:
        digest, built = hash(self.mesh), self._built
        if built is None or built[0] != digest:
            built = self._built = digest, Scene(self.mesh, threads=self._threads, quality=self._quality)
        return built[1]

    def intersects_id(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        multiple_hits: bool = True,
        max_hits: int = 100,
        return_locations: bool = False,
        **_: Any,
    ) -> tuple[Array, ...]:
        """For each hit its triangle and its ray, and then its location if that is asked for."""
        origins, directions = _rays(ray_origins, ray_directions)
        fields = ("primitive", "position") if return_locations else ("primitive",)
        if return_locations:
            origins = origins.astype(np.float64, copy=False)
        kept: Array | slice
        if multiple_hits:
            every = self._scene().cast_all(origins, directions, fields=fields)
            found, rays, kept = vars(every), every.ray, slice(None)
            if every.counts.max(initial=0) > max_hits:
                kept = np.arange(len(rays)) - every.offsets[rays] < max_hits
                rays = rays[kept]
        else:
            found = vars(self._scene().cast(origins, directions, fields=fields))
            rays = kept = np.flatnonzero(found["primitive"] >= 0)
        ids = found["primitive"][kept].astype(np.int64), rays.astype(np.int64, copy=False)
        return (*ids, found["position"][kept]) if return_locations else ids

    def intersects_location(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, multiple_hits: bool = True, **options: Any
    ) -> tuple[Array, Array, Array]:
        """For each hit its location, its ray and its triangle."""
        triangles, rays, locations = self.intersects_id(
            ray_origins, ray_directions, multiple_hits, return_locations=True, **options
        )
        return locations, rays, triangles

    def intersects_first(self, ray_origins: ArrayLike, ray_directions: ArrayLike, **_: Any) -> Array:
        """For each ray the first triangle that it hits, or -1."""
        return self._scene().cast(*_rays(ray_origins, ray_directions), fields="primitive").primitive.astype(np.int64)

    def intersects_any(self, ray_origins: ArrayLike, ray_directions: ArrayLike, **_: Any) -> Array:
        """Whether each ray hits the mesh."""
        return self._scene().occluded(*_rays(ray_origins, ray_directions))

    def contains_points(self, points: ArrayLike) -> Array:
        """By trimesh's rule, an odd number of crossings. Scene.contains is faster, but goes by how faces are wound."""
        return np.asarray(contains_points(self, _rows(points, "points")))
