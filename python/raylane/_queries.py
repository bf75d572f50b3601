"""Casts and collision queries. Their arrays broadcast together, and results keep that shape."""

from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._batches import Arrays, Batch
from ._convert import Array, as_array, warn
from ._document import Document
from ._results import AllHits, Fields, Hits, Nearest, Overlaps

_CLOSEST = ("distance", "position", "normal", "object", "primitive")


class PointOptions(TypedDict, total=False):
    mask: ArrayLike | None  # sees the objects whose masks share a bit with it
    threads: int  # a cap on the scene's


class PathOptions(PointOptions, total=False):
    tmin: ArrayLike | None  # 0
    tmax: ArrayLike | None  # infinity


class RayOptions(PathOptions, total=False):
    leaving: Hits | None  # the hits that the rays start from, which they then need no offset to clear


class _Rays(Batch):
    __slots__ = ("threads",)

    def __init__(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        radii: ArrayLike | None = None,
        /,
        *,
        tmin: ArrayLike | None = None,
        tmax: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        leaving: Hits | None = None,
        threads: int = 0,
    ) -> None:
        numbers = {"tmin": tmin, "tmax": tmax, "masks": mask, "radii": radii}
        if leaving is not None:
            numbers |= {"from_object": leaving.object, "from_primitive": leaving.primitive}
        Batch.__init__(self, {"origins": origins, "directions": directions}, numbers)
        self.threads = threads

    def record(self, count: int, rows: Arrays, both_sides: bool = False) -> Any:
        return _native.Rays(
            count=count,
            precision=self.precision,
            image_width=self.shape[-1] if len(self.shape) > 1 else 0,
            both_sides=both_sides,
            threads=self.threads,
            **rows,
        )


class _Points(Batch):
    __slots__ = ("threads",)

    def __init__(
        self, points: ArrayLike, radius: ArrayLike | None, /, *, mask: ArrayLike | None = None, threads: int = 0
    ) -> None:
        super().__init__({"positions": points}, {"radii": radius, "masks": mask})
        self.threads = threads

    def record(self, count: int, rows: Arrays) -> Any:
        return _native.Points(count=count, precision=self.precision, threads=self.threads, **rows)


def warn_of_stalls(results: Any) -> None:
    if results.stalled_rays:
        warn(f"marches through a field that ran out of steps, and count as hits there: {results.stalled_rays}")


class Queries(Document):
    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        fields: Fields = None,
        both_sides: bool = False,
        **options: Unpack[RayOptions],
    ) -> Hits:
        """The nearest hit of each ray origin + t * direction. A ray with a NaN or no direction misses.

        Fields that are not asked for cost nothing. With `both_sides` the backs of one-sided objects are hit too.
        """
        rays = _Rays(origins, directions, **options)
        hits = Hits.empty(fields, rays.shape, rays.dtype)
        for count, rows, room in rays.parts(vars(hits)):
            results = _native.Hits(**room)
            _native.cast(self._handle, rays.record(count, rows, both_sides), results)
            warn_of_stalls(results)
        return hits

    def occluded(self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]) -> Array:
        """Whether each ray hits anything."""
        rays = _Rays(origins, directions, **options)
        blocked = np.empty(rays.shape, bool)
        for count, rows, room in rays.parts({"blocked": blocked}):
            results = _native.Occlusion(**room)
            _native.occluded(self._handle, rays.record(count, rows), results)
            warn_of_stalls(results)
        return blocked

    def cast_all(
        self, origins: ArrayLike, directions: ArrayLike, *, fields: Fields = None, **options: Unpack[RayOptions]
    ) -> AllHits:
        """Every point where each ray meets a surface, once, nearest first."""
        rays = _Rays(origins, directions, **options)
        fields = tuple(vars(Hits.empty(fields, (0,), rays.dtype)))

        def allocate(arrays: Arrays, total: int) -> Any:
            arrays |= vars(Hits.empty(fields, (total,), rays.dtype))
            return _native.Hits(**arrays)

        parts: list[tuple[Array, Arrays]] = []
        for count, rows, _ in rays.parts({}):
            parts.append((np.empty(count + 1, np.intp), {}))
            results = _native.AllHits(offsets=parts[-1][0], user=partial(allocate, parts[-1][1]))
            _native.cast_all(self._handle, rays.record(count, rows), results)
            warn_of_stalls(results)
        return AllHits.joined(parts, rays.shape)

    def sweep(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        radius: ArrayLike,
        *,
        fields: Fields = None,
        leave_contacts: bool = False,
        **options: Unpack[PathOptions],
    ) -> Hits:
        """The first contact of spheres whose centres move along the rays.

        One that starts in contact has t = tmin, unless it is to leave the contacts that it is not moving into.
        """
        rays = _Rays(origins, directions, _radius(radius), **options)
        hits = Hits.empty(fields, rays.shape, rays.dtype)
        for count, rows, room in rays.parts(vars(hits)):
            radii, results = rows.pop("radii"), _native.Hits(**room)
            sweep = _native.Sweep(rays=rays.record(count, rows), radii=radii, leaves_contacts=leave_contacts)
            _native.sweep(self._handle, sweep, results)
            warn_of_stalls(results)
        return hits

    def closest_point(
        self,
        points: ArrayLike,
        radius: ArrayLike | None = None,
        *,
        fields: Fields = _CLOSEST,
        **options: Unpack[PointOptions],
    ) -> Nearest:
        """The closest point of any surface within the radius. `fields` may also name signed_distance and inside."""
        batch = _Points(points, None if radius is None else _radius(radius), **options)
        nearest = Nearest.empty(fields, batch.shape, batch.dtype)
        for count, rows, room in batch.parts(vars(nearest)):
            _native.nearest(self._handle, batch.record(count, rows), _native.Nearest(**room))
        return nearest

    def distance(self, points: ArrayLike, radius: ArrayLike | None = None, **options: Unpack[PointOptions]) -> Array:
        """To the nearest surface; inf beyond the radius."""
        return self.closest_point(points, radius, fields="distance", **options).distance

    def signed_distance(
        self, points: ArrayLike, radius: ArrayLike | None = None, **options: Unpack[PointOptions]
    ) -> Array:
        """The same, and negative inside."""
        return self.closest_point(points, radius, fields="signed_distance", **options).signed_distance

    def contains(self, points: ArrayLike, **options: Unpack[PointOptions]) -> Array:
        """Whether each point is in or on any object. A mesh with holes goes by its generalised winding number."""
        return self.closest_point(points, fields="inside", **options).inside

    def overlap(self, points: ArrayLike, radius: ArrayLike = 0, **options: Unpack[PointOptions]) -> Overlaps:
        """The objects that a sphere around each point touches or lies in."""
        batch = _Points(points, _radius(radius), **options)

        def allocate(arrays: Arrays, total: int) -> Array:
            arrays["object"] = np.empty(total, np.int32)
            return arrays["object"]

        parts: list[tuple[Array, Arrays]] = []
        for count, rows, _ in batch.parts({}):
            parts.append((np.empty(count + 1, np.intp), {"object": np.empty(0, np.int32)}))
            results = _native.Overlaps(offsets=parts[-1][0], user=partial(allocate, parts[-1][1]))
            _native.overlap(self._handle, batch.record(count, rows), results)
        return Overlaps.joined(parts, batch.shape)


def _radius(radius: ArrayLike) -> Array:
    array = as_array(radius, "radius")
    if (array < 0).any():
        raise ValueError("radius must not be negative")
    return array
