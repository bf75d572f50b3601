"""From a render's keywords to its picture. It borrows the scene, so the ground and light that it adds do not stay."""

import os
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any, Literal, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._convert import Axis, PathLike, Progress, as_array, as_text, axis, choice, doubles, naming, path_bytes, point
from ._document import packed
from ._picture import Picture, layer_bits

VIEWS = ("three-quarter", "front", "back", "left", "right", "top", "bottom", "iso")


class RenderOptions(TypedDict, total=False):
    """As the options of `raylane render`."""

    size: tuple[int, int]  # width, height; by default the camera's own, or 1280 x 720
    spp: int  # 32
    time: float  # stop after so many seconds
    bounces: int  # 6
    seed: int
    clamp: float
    mode: Literal["path", "direct", "ao", "steps"]
    ao_distance: float
    layers: str | Iterable[str]  # of depth, range, normal, albedo and id
    background: Literal["sky", "transparent", "white"]
    denoise: bool

    camera: int | Mapping[str, Any]  # one of the file's, or the keys of a scene file's camera
    view: Literal["three-quarter", "front", "back", "left", "right", "top", "bottom", "iso"]
    eye: ArrayLike
    target: ArrayLike
    fov: float
    orthographic: bool
    up: Axis
    turn: float  # degrees, on a turntable
    sky: PathLike | ArrayLike  # a panorama, a number or a colour
    ground: bool  # under a model; True

    part: tuple[int, int]  # share K, from 1, of N shares of the samples, for merge
    checkpoint: PathLike  # continued if it exists, saved every minute and at an interrupt, and removed at the end
    threads: int
    progress: Progress  # gets the share done, from 0 to 1


def _sky_members(sky: Any) -> dict[str, Any]:
    if sky is None:
        return {}
    if isinstance(sky, str | bytes | os.PathLike):
        return {"sky_image": path_bytes(sky)}
    return {"sky_color": doubles(np.full(3, sky) if as_array(sky, "sky").ndim == 0 else sky, "sky", 3)}


def _choose_size(document: Any, options: RenderOptions, camera: int) -> tuple[int, int]:
    size = np.zeros(2, np.uint32)
    if "view" not in options:
        _native.document_picture_size(document, camera, size[:1], size[1:])
    given = options.get("size", size.tolist() if size[0] else (1280, 720))
    if np.shape(given) != (2,):
        raise ValueError(f"size must be a width and a height, not {given!r}")
    with naming("size"):
        _native.check_image_size(*given)
    return given[0], given[1]


def _stage(document: Any, options: RenderOptions) -> tuple[Any, tuple[int, int]]:
    camera = options.get("camera", 0)
    if "camera" in options and "view" in options:
        raise ValueError("give a view or a camera, not both")
    if isinstance(camera, Mapping):
        with naming("camera"):
            _native.document_add(document, as_text({"camera": camera}), None)
        camera = 0
    width, height = _choose_size(document, options, camera)
    stage = _native.StageOptions(
        aspect=width / height,
        up=axis(options.get("up"), "up"),
        view=1 + choice(options["view"], "view", VIEWS) if "view" in options else 0,
        camera=camera,
        eye=point(options.get("eye"), "eye"),
        target=point(options.get("target"), "target"),
        fov=options.get("fov"),
        orthographic=options.get("orthographic"),
        turntable="turn" in options,
        turn=options.get("turn"),
        no_ground=not options.get("ground", True),
        background=choice(options.get("background", "sky"), "background", ("sky", "transparent", "white")),
        **_sky_members(options.get("sky")),
    )
    return stage, (width, height)


def _sampling(options: RenderOptions) -> Any:
    part, parts = options.get("part", (1, 1))
    samples = options.get("spp", _native.MAX_SAMPLES if "time" in options else _native.DEFAULT_SAMPLES)
    if not 1 <= samples <= _native.MAX_SAMPLES:
        raise ValueError(f"spp must be from 1 to {_native.MAX_SAMPLES}, not {samples}")
    if not 1 <= part <= parts <= samples:
        raise ValueError(f"part must be (K, N) with 1 <= K <= N <= spp, not {(part, parts)}")
    return _native.RenderOptions(
        samples=samples,
        mode=choice(options.get("mode", "path"), "mode", ("path", "direct", "ao", "steps")),
        part=part - 1,
        parts=parts,
        independent_pixels=options.get("denoise"),
        **{name: options.get(name) for name in ("bounces", "seed", "threads", "progress", "ao_distance", "clamp")},
    )


def _identify(document: Any, stage: Any, size: tuple[int, int], sampling: Any, options: RenderOptions) -> Any:
    """A partial render with no arrays yet. Only one that may be stored needs the scene's digest."""
    layers = layer_bits(options.get("layers", ()))
    guides = _native.DENOISE_GUIDES if options.get("denoise") or "part" in options else 0
    film = _native.Film(width=size[0], height=size[1], background=stage.background, layers=layers | guides)
    partial = _native.Partial(film=film, layers=layers)
    data = packed(document) if "part" in options or "checkpoint" in options else b""
    _native.partial_identify(partial, _native.Digest(size=len(data), crc=zlib.crc32(data)), stage, sampling)
    return partial


def _start_film(wanted: Any, checkpoint: bytes | None) -> Any:
    if checkpoint is None or not os.path.exists(checkpoint):
        film = _native.Film(wanted.film)
        _native.film_create(film)
        return _native.Partial(wanted, film=film)
    stored = _native.Partial()
    _native.partial_load(checkpoint, stored)
    try:
        with naming("checkpoint"):
            _native.check_resumable(stored, wanted)
    except ValueError:
        _native.film_free(_native.Film(stored.film))
        raise
    return _native.Partial(stored, layers=wanted.layers)


def render(handle: Any, given: Mapping[str, Any]) -> Picture:
    for name in given.keys() - RenderOptions.__annotations__:
        raise TypeError(f"render() takes no {name!r}; it takes {', '.join(RenderOptions.__annotations__)}")
    options = cast(RenderOptions, {name: value for name, value in given.items() if value is not None})
    sampling = _sampling(options)
    denoiser = _native.denoiser_create(sampling.threads) if options.get("denoise") and "part" not in options else None
    checkpoint = path_bytes(options["checkpoint"]) if "checkpoint" in options else None
    if checkpoint is not None:
        _native.output_check(checkpoint)
    with closing(_native.document_borrow(handle)) as document:
        (stage, size), camera = _stage(document, options), _native.Camera()
        _native.document_stage(document, stage, camera)
        partial = _start_film(_identify(document, stage, size, sampling, options), checkpoint)
        try:
            sitting = _native.Sitting(checkpoint=checkpoint, time_limit=options.get("time"))
            _native.partial_expose(document, document, camera, sampling, sitting, partial)
        finally:
            picture = Picture(partial)
    if checkpoint is not None and os.path.exists(checkpoint):
        os.remove(checkpoint)
    if denoiser:
        picture._denoise(denoiser)
    return picture
