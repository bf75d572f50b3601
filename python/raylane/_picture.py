"""A render's film, as arrays, and the files that it makes."""

import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from . import _native
from ._batches import Arrays
from ._convert import Array, PathLike, choice, copied, names, path_bytes, warn

ToneMap = Literal["neutral", "none"]

LAYERS = ("depth", "range", "normal", "albedo", "id")

# The type of each of a film's arrays, and the shape of one pixel.
_FORMS: dict[str, tuple[Any, ...]] = {
    "samples": (np.uint32,),
    "color": (np.float32, 3),
    "matte": (np.float32, 4),
    "normal": (np.float32, 3),
    "albedo": (np.float32, 3),
    "depth": (np.float32,),
    "range": (np.float32,),
    "id": (np.int32, 2),
}


def layer_bits(layers: str | Iterable[str]) -> int:
    return sum({1 << choice(layer, "each of layers", LAYERS) for layer in names(layers)})


def _options(exposure: float, tone_map: str, layers: int = 0) -> Any:
    return _native.SaveOptions(
        exposure=exposure, tone_map=choice(tone_map, "tone_map", ("neutral", "none")), layers=layers
    )


class Picture:
    """A render. numpy.asarray gives its linear colours, as (H, W, 3), or (H, W, 4) if it is transparent.

    The layers that were asked for are attributes: depth, range, normal, albedo and id. So is `samples`, for each pixel.
    """

    samples: Array
    depth: Array
    range: Array
    normal: Array
    albedo: Array
    id: Array

    def __init__(self, partial: Any) -> None:
        """Copies a RaylanePartial, and releases its film."""
        film = _native.Film(partial.film)
        self._arrays: Arrays = {}
        try:
            for name, (dtype, *tail) in _FORMS.items():
                if getattr(film, name):
                    self._arrays[name] = copied(getattr(film, name), dtype, film.height, film.width, *tail)
        finally:
            _native.film_free(film)
        self._partial = bytes(_native.Partial(partial, film=film))

    def __getattr__(self, name: str) -> Array:
        if name in (*LAYERS, "samples") and name in self._arrays:
            return self._arrays[name]
        raise AttributeError(
            f"this picture has no {name!r}" + ("; ask for it among the layers" if name in LAYERS else "")
        )

    def __repr__(self) -> str:
        height, width = self.samples.shape
        return f"<Picture {width}x{height}, samples: {self.samples.min()}>"

    def _film(self) -> Any:
        return _native.Film(_native.Partial(self._partial).film, **self._arrays)

    def _record(self) -> Any:
        return _native.Partial(self._partial, film=self._film())

    def _develop(self, dtype: Any, options: Any) -> Array:
        film = self._film()
        pixels = np.empty(
            (film.height, film.width, 4 if film.background == _native.BACKGROUND_TRANSPARENT else 3), dtype
        )
        _native.film_develop(film, options, dtype is np.float32, pixels)
        return pixels

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self._develop(np.float32, None), dtype)

    def srgb(self, *, exposure: float = 0, tone_map: ToneMap = "neutral") -> Array:
        """The bytes that a PNG would hold, for showing."""
        return self._develop(np.uint8, _options(exposure, tone_map))

    def save(self, path: PathLike, *, exposure: float = 0, tone_map: ToneMap = "neutral") -> None:
        """Writes .png, .jpg, .exr or .pfm, with the layers that were asked for."""
        _native.film_save(path_bytes(path), self._film(), _options(exposure, tone_map, self._record().layers))

    def save_part(self, path: PathLike) -> None:
        """Writes the .exr that `merge` and `raylane merge` join."""
        _native.partial_save(path_bytes(path), self._record(), 0)

    def _denoise(self, denoiser: Any) -> None:
        _native.denoise(denoiser, self._film())

    def _repr_png_(self) -> bytes:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            path = os.path.join(folder, "picture.png")
            _native.film_save(path_bytes(path), self._film(), None)
            with open(path, "rb") as file:
                return file.read()


def _as_picture(part: Picture | PathLike) -> Picture:
    if isinstance(part, Picture):
        return part
    partial = _native.Partial()
    _native.partial_load(path_bytes(part), partial)
    return Picture(partial)


def merge(parts: Iterable[Picture | PathLike], *, denoise: bool = False) -> Picture:
    """Joins the parts of one render, or their files, one at a time."""
    from copy import deepcopy

    denoiser = _native.denoiser_create(0) if denoise else None
    merged, seen = None, set()
    for part in map(_as_picture, parts):
        record = part._record()
        if merged is None:
            merged = deepcopy(part)
        else:
            _native.partial_merge(merged._record(), record)
        if record.part in seen:
            raise ValueError(f"parts has part {record.part + 1} of {record.parts} twice")
        seen.add(record.part)
    if merged is None:
        raise ValueError("parts is empty")
    if len(seen) < record.parts:
        warn(f"only {len(seen)} of the {record.parts} parts were given, so the picture is noisier")
    if denoiser:
        merged._denoise(denoiser)
    return merged
