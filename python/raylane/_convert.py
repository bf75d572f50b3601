"""From a caller's single values to what the C API takes. Each error names the argument."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Array = NDArray[Any]
PathLike = str | bytes | os.PathLike[str]
Progress = Callable[[float], object]
Axis = str | ArrayLike

_PACKAGE = os.path.dirname(__file__) + os.sep


def warn(message: str) -> None:
    """Points at the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


_native.set_warning_handler(lambda message: warn(os.fsdecode(message)))


def as_array(value: ArrayLike, name: str) -> Array:
    """Of real numbers. An array is returned as it is."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "fiub":
        raise ValueError(f"{name} must be an array of real numbers, not of {array.dtype}")
    return array


def doubles(value: ArrayLike, name: str, *shape: int) -> Array:
    """A packed float64 array. A length of -1 may be any."""
    array = as_array(value, name)
    if array.ndim != len(shape) or any(wanted not in (-1, got) for wanted, got in zip(shape, array.shape, strict=True)):
        raise ValueError(f"{name} must have the shape {str(shape).replace('-1', 'N')}, not {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def point(value: ArrayLike | None, name: str) -> Array | None:
    return None if value is None else doubles(value, name, 3)


def axis(value: Axis | None, name: str) -> Array | None:
    """A vector, or a word such as "z" or "-y"."""
    if not isinstance(value, str):
        return point(value, name)
    place = choice(value, name, ("x", "y", "z", "-x", "-y", "-z"))
    return np.array(np.eye(3)[place % 3] * (1 if place < 3 else -1) + 0.0)


def transforms(value: ArrayLike, name: str, *lengths: int) -> Array:
    """The first three rows of affine matrices that have three or four."""
    array = as_array(value, name)
    if array.shape[-2:] == (4, 4):
        if not np.allclose(array[..., 3, :], (0, 0, 0, 1), rtol=0, atol=1e-9):
            raise ValueError(f"the last row of {name} must be 0, 0, 0, 1; the translation goes in the last column")
        array = array[..., :3, :]
    if array.shape[-2:] != (3, 4):
        raise ValueError(f"{name} must be 4 x 4 or 3 x 4, not of the shape {array.shape}")
    return doubles(array, name, *lengths, 3, 4)


def choice(word: str, name: str, words: Iterable[str]) -> int:
    words = tuple(words)
    if word not in words:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, words))}, not {word!r}")
    return words.index(word)


def names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def path_bytes(path: PathLike) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("a path must not hold a null character")
    return encoded


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} has no place in a scene")


def as_text(value: Any) -> bytes:
    """Dicts and lists as JSON, which the library reads as it does a YAML file."""
    import json

    return json.dumps(value, default=_plain, ensure_ascii=False).encode()


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts an argument's name in place of a position in text that the caller has never seen."""
    try:
        yield
    except ValueError as error:
        raise ValueError(re.sub(r"^[\w ]*text:\d+:\d+: |^", f"{name}: ", str(error), count=1)) from None


def copied(address: int, dtype: Any, *shape: int) -> Array:
    """An array with the values that the library has at that address."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(_native.view(address, size), dtype).reshape(shape).copy()
