"""Dask arrays into and out of tasks that return several fields at once."""

# mypy: allow-untyped-calls
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import dask.array as da
import numpy as np
from dask.base import compute

from ._batches import Arrays
from ._convert import Array, as_array
from ._results import Results

Kind = TypeVar("Kind", bound=Results)

VECTORS = ("origins", "directions", "points")
_AXIS = -1  # labels the coordinates, where other labels count an array's dimensions from its last


class Lazy(Generic[Kind]):
    """Results that are yet to be computed. Each field that was asked for is a dask array."""

    def __init__(self, kind: type[Kind], fields: dict[str, da.Array]) -> None:
        self._kind, self._fields = kind, fields

    def __getattr__(self, name: str) -> da.Array:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._fields:
            raise AttributeError(f"these results have no {name!r}: the fields asked for are {tuple(self._fields)}")
        return self._fields[name]

    def __repr__(self) -> str:
        return f"<Lazy {self._kind.__name__} {', '.join(self._fields)}>"

    def compute(self, **options: Any) -> Kind:
        """Every field, in this process's memory, from one pass. The options are those of dask.compute."""
        return self._kind(compute(self._fields, **options)[0])


def _as_lazy(value: Any, name: str) -> da.Array:
    # Dask would take a list's rows for arrays of their own.
    array: da.Array = da.asarray(value if hasattr(value, "shape") else as_array(value, name))
    if name in VECTORS and array.shape[-1:] != (3,):
        raise ValueError(f"{name} must have the shape (..., 3), not {array.shape}")
    return array.rechunk({-1: -1}) if name in VECTORS and array.numblocks[-1] > 1 else array


def lazy_arguments(given: dict[str, Any]) -> dict[str, da.Array]:
    """Those that are not None, with each vector in one chunk."""
    arrays = {name: _as_lazy(value, name) for name, value in given.items() if value is not None}
    shapes = {name: array.shape[:-1] if name in VECTORS else array.shape for name, array in arrays.items()}
    try:
        np.broadcast_shapes(*([1 if np.isnan(length) else length for length in shape] for shape in shapes.values()))
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
        raise ValueError(f"these do not broadcast together, coordinates aside: {listed}") from None
    return arrays


def without_items(arrays: dict[str, da.Array]) -> Arrays:
    return {name: np.empty((0, 3) if name in VECTORS else 0, array.dtype) for name, array in arrays.items()}


def _labels(count: int) -> tuple[int, ...]:
    return tuple(reversed(range(count)))


def map_chunks(task: Callable[..., Arrays], label: str, ticket: Any, arrays: dict[str, da.Array]) -> da.Array:
    """Calls task(ticket, *chunks) across arrays that broadcast together. Each chunk of the result is a dict."""
    ranks = {name: array.ndim - (name in VECTORS) for name, array in arrays.items()}
    labelled: list[Any] = [ticket, None]
    for name, array in arrays.items():
        labelled += array, _labels(ranks[name]) + (_AXIS,) * (name in VECTORS)
    rank = max(ranks.values())
    meta = np.empty((0,) * rank, object)
    chunks: da.Array = da.blockwise(task, _labels(rank), *labelled, concatenate=True, meta=meta, token=label)
    return chunks


def _field(chunk: Arrays, field: str) -> Array:
    return chunk[field]


def split_fields(chunks: da.Array, samples: Arrays) -> dict[str, da.Array]:
    """An array for each key of the chunks. A sample is a field with no items, which gives an item's type and shape."""
    fields, labels = {}, _labels(chunks.ndim)
    for name, sample in samples.items():
        tail = {_AXIS - place: length for place, length in enumerate(sample.shape[1:])}
        meta = np.empty((0,) * (chunks.ndim + len(tail)), sample.dtype)
        fields[name] = da.blockwise(
            _field, (*labels, *tail), chunks, labels, new_axes=tail, meta=meta, token=name, field=name
        )
    return fields
