"""What queries return: arrays by name, of which a call fills only those that were asked for."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ._batches import Arrays, Shape
from ._convert import Array, choice, names

_VECTORS = ("position", "normal")
_DTYPES = {"front": bool, "inside": bool, "object": np.int32, "primitive": np.int32}

Fields = str | Iterable[str] | None


@lru_cache(maxsize=256)
def _plan(known: tuple[str, ...], fields: tuple[str, ...] | None, dtype: np.dtype[Any]) -> list[tuple[str, Shape, Any]]:
    chosen = known if fields is None else [known[choice(name, "each of fields", known)] for name in fields]
    return [(name, (3,) if name in _VECTORS else (), np.dtype(_DTYPES.get(name, dtype))) for name in chosen]


class Results:
    FIELDS: ClassVar[tuple[str, ...]]

    def __init__(self, arrays: Arrays) -> None:
        self.__dict__ = arrays

    @classmethod
    def empty(cls, fields: Fields, shape: Shape, dtype: np.dtype[Any]) -> Self:
        """With room for those fields, or for all."""
        arrays, empty = {}, np.empty
        for name, tail, own in _plan(cls.FIELDS, None if fields is None else names(fields), dtype):
            arrays[name] = empty(shape + tail, own)
        return cls(arrays)

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{name}: {value.dtype}{list(value.shape)}" for name, value in vars(self).items() if name[0] != "_"
        )
        return f"<{type(self).__name__} {fields}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            why = "it was not among the fields asked for" if name in self.FIELDS else f"its fields are {self.FIELDS}"
            raise AttributeError(f"this {type(self).__name__} has no {name!r}: {why}")


class Hits(Results):
    """Arrays shaped like the rays. A miss has t = inf, ids of -1, front False, and NaN elsewhere."""

    FIELDS = ("t", "position", "normal", "front", "object", "primitive", "u", "v")

    t: Array
    position: Array
    normal: Array
    front: Array
    object: Array
    primitive: Array
    u: Array
    v: Array

    @property
    def hit(self) -> Array:
        """Whether each ray met anything. It needs t or one of the ids."""
        ids = vars(self).get("object", vars(self).get("primitive"))
        return np.asarray(np.isfinite(self.t) if ids is None else ids >= 0)


class Grouped(Results):
    """Flat arrays, in which the items of ray or point i run from offsets[i] to offsets[i + 1] - 1."""

    offsets: Array
    counts: Array  # shaped like the rays or points

    def _owners(self) -> Array:
        return np.repeat(np.arange(self.counts.size), self.counts.ravel())

    @classmethod
    def joined(cls, parts: list[tuple[Array, Arrays]], shape: Shape) -> Self:
        """From the offsets and the fields of each part."""
        offsets, arrays = parts[0]
        if len(parts) > 1:
            offsets = np.concatenate([[0], *(np.diff(part[0]) for part in parts)]).cumsum()
            arrays = {name: np.concatenate([part[1][name] for part in parts]) for name in arrays}
        return cls(arrays | {"offsets": offsets, "counts": np.diff(offsets).reshape(shape)})


class AllHits(Grouped, Hits):
    """Every hit, by ray and then nearest first."""

    @property
    def ray(self) -> Array:
        """For each hit, its ray's place among the flattened rays."""
        return self._owners()


class Overlaps(Grouped):
    """The objects that each sphere touches or lies in, lowest first."""

    FIELDS = ("object",)

    object: Array

    @property
    def point(self) -> Array:
        """For each overlap, its sphere's place among the flattened points."""
        return self._owners()


class Nearest(Results):
    """Arrays shaped like the points. With no surface in reach the distance is inf, ids are -1, and vectors NaN."""

    FIELDS = ("distance", "signed_distance", "inside", "position", "normal", "object", "primitive")

    distance: Array
    signed_distance: Array
    inside: Array
    position: Array
    normal: Array
    object: Array
    primitive: Array
