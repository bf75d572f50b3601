"""From a caller's arrays, of any shape and layout, to the strided rows that the C API reads."""

from collections.abc import Iterable, Iterator
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._convert import Array, as_array

Arrays = dict[str, Array]
Shape = tuple[int, ...]

FLOAT32, FLOAT64, MASK = np.dtype(np.float32), np.dtype(np.float64), np.dtype(np.uint32)

_DTYPES: dict[str, np.dtype[Any]] = {
    "masks": MASK,
    "from_object": np.dtype(np.int32),
    "from_primitive": np.dtype(np.int32),
}
_ARGUMENTS = {"positions": "points", "radii": "radius", "masks": "mask", "coordinates": "pixels"}

# What cannot be read in place is copied this many items at a time.
COPIED_AT_ONCE = 1 << 18


def _flat_view(array: Array, shape: Shape, tail: Shape) -> Array | None:
    """The array, broadcast to the shape, as rows at one stride; None if they do not lie so. One row stands for all."""
    own = array.shape
    if tail and len(own) == 2 and len(shape) == 1 and array.strides[1]:
        return array
    if own == tail and not (tail and array.strides[0] == 0):
        return array[None] if tail else array
    if own != shape + tail:
        array = np.broadcast_to(array, shape + tail)
    if array.flags.c_contiguous:
        return array.reshape(-1, *tail)
    steps = [(length, stride) for length, stride in zip(shape, array.strides, strict=False) if length > 1]
    is_even = all(outer == length * inner for (_, outer), (length, inner) in zip(steps, steps[1:], strict=False))
    return array.reshape(-1, *tail) if is_even and not (tail and array.strides[-1] == 0) else None


def _cuts(shape: Shape) -> Iterator[tuple[Any, ...]]:
    """Indices that take an array of that shape in order, in pieces of bounded size."""
    inner = prod(shape[1:])
    if not shape:
        yield (...,)
    elif inner <= COPIED_AT_ONCE:
        rows = COPIED_AT_ONCE // max(inner, 1)
        yield from ((slice(first, first + rows),) for first in range(0, max(shape[0], 1), rows))
    else:
        yield from ((row, *rest) for row in range(shape[0]) for rest in _cuts(shape[1:]))


class Batch:
    """Arrays that broadcast together. The work is in float32 if all the vectors are float32, and else in float64.

    The keys are the C API's names. A call for one ray must take only microseconds, so the usual cases come first.
    """

    __slots__ = ("arrays", "dtype", "precision", "shape", "tail", "vectors")

    def __init__(self, vectors: dict[str, ArrayLike], numbers: dict[str, Any], width: int = 3) -> None:
        self.vectors, self.tail, self.precision = vectors, (width,), True
        arrays: Arrays = {}
        shape = None
        is_alike = True
        for name, value in vectors.items():
            array = arrays[name] = as_array(value, _ARGUMENTS.get(name, name))
            own = array.shape
            if not own or own[-1] != width:
                raise ValueError(f"{_ARGUMENTS.get(name, name)} must have the shape (..., {width}), not {own}")
            self.precision &= array.dtype.char == "f"
            is_alike &= shape is None or own == shape
            shape = own
        for name, value in numbers.items():
            if value is not None:
                array = arrays[name] = _masks(value) if name == "masks" else as_array(value, _ARGUMENTS.get(name, name))
                is_alike &= array.ndim == 0
        self.arrays = arrays
        self.dtype: np.dtype[Any] = FLOAT32 if self.precision else FLOAT64
        self.shape: Shape = own[:-1] if is_alike else self._broadcast()

    def _tail_of(self, name: str) -> Shape:
        return self.tail if name in self.vectors else ()

    def _broadcast(self) -> Shape:
        shapes = {
            name: array.shape[:-1] if name in self.vectors else array.shape for name, array in self.arrays.items()
        }
        try:
            return np.broadcast_shapes(*shapes.values())
        except ValueError:
            listed = ", ".join(f"{_ARGUMENTS.get(name, name)} {shape}" for name, shape in shapes.items())
            raise ValueError(f"these do not broadcast together, coordinates aside: {listed}") from None

    def parts(self, results: Arrays) -> Iterable[tuple[int, Arrays, Arrays]]:
        """Each part's count, rows and share of the results, in order. There is one if all can be read in place."""
        rows = {}
        for name, array in self.arrays.items():
            dtype = _DTYPES.get(name, self.dtype)
            if array.dtype != dtype:
                if array.size > COPIED_AT_ONCE:
                    return self._copied_parts(results)
                array = array.astype(dtype)
            view = _flat_view(array, self.shape, self.tail if name in self.vectors else ())
            if view is None:
                return self._copied_parts(results)
            rows[name] = view
        return ((prod(self.shape), rows, results),)

    def _copied_parts(self, results: Arrays) -> Iterator[tuple[int, Arrays, Arrays]]:
        for cut in _cuts(self.shape):
            shape, rows = np.broadcast_to(False, self.shape)[cut].shape, {}
            for name, array in self.arrays.items():
                tail, dtype = self._tail_of(name), _DTYPES.get(name, self.dtype)
                piece = np.broadcast_to(array, self.shape + tail)[cut]
                view = _flat_view(piece, shape, tail) if piece.dtype == dtype else None
                rows[name] = np.ascontiguousarray(piece, dtype).reshape(-1, *tail) if view is None else view
            yield prod(shape), rows, {name: array[cut] for name, array in results.items()}


def _masks(value: ArrayLike) -> Array:
    array = as_array(value, "mask")
    if array.dtype != MASK and array.size and (array.dtype.kind == "f" or array.min() < 0 or array.max() >= 1 << 32):
        raise ValueError("mask must be whole numbers from 0 to 2**32 - 1")
    return array
