"""What the renderers in a race have in common."""

import hashlib
import inspect
import pickle
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..meshes import Array, Mesh
from .pictures import Reference
from .scene import Scene

BOUNCES = 5  # reflections between a light and the camera
REFERENCE_SEEDS = (1001, 1002)  # races count theirs from 0
CLOCK_FLOOR = 1e-3  # seconds; on a busy machine a difference of two short times can even be negative

Size = tuple[int, int]
Choice = str | float | bool
Settings = dict[str, Choice]


@dataclass(frozen=True)
class Terms:
    raylane: Path
    folder: Path  # for scene files, pictures and cached references
    threads: int
    rounds: int
    size: Size
    ladder: tuple[int, ...]  # square powers of two, which suit every sampler
    reference_samples: int  # for each half
    direct_size: Size
    model_size: Size
    model_samples: tuple[int, int]


@dataclass(frozen=True)
class Shot:
    picture: Array
    seconds: float


def run(*command: object, folder: Path | None = None) -> str:
    """Returns all that the command printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}")
    return done.stdout


def without_overhead(shoot: Callable[[int], Shot], samples: int) -> Shot:
    """Starting, loading, building and writing cost the same at one sample, so they cancel in the difference."""
    one, whole = shoot(1), shoot(samples)
    return Shot(whole.picture, max((whole.seconds - one.seconds) * samples / (samples - 1), CLOCK_FLOOR))


class Side(ABC):
    """One renderer, holding one scene."""

    name: str
    version: str | None = None  # None for a renderer under development, whose pictures must not be cached

    def __init__(self, scene: Scene, terms: Terms, knobs: dict[str, list[Choice]]) -> None:
        """`knobs` are the settings worth trying. Their first choices must be unbiased, as references use them."""
        self.scene, self.terms, self.knobs = scene, terms, knobs
        self.defaults: Settings = {knob: choices[0] for knob, choices in knobs.items()}

    @abstractmethod
    def shoot(self, settings: Settings, samples: int, seed: int) -> Shot:
        """Renders a picture. The time may include overheads."""

    def timed(self, settings: Settings, samples: int, seed: int) -> Shot:
        """The same, with the time of the samples alone."""
        return without_overhead(lambda count: self.shoot(settings, count, seed), samples)

    def sources(self) -> list[Path]:
        """The files that translate the scene for this renderer."""
        return [Path(inspect.getfile(kind)) for kind in (type(self), Scene, Mesh)]

    def reference(self) -> Reference:
        samples = self.terms.reference_samples
        recipe = (self.name, self.version, self.scene, self.terms.size, samples, BOUNCES, REFERENCE_SEEDS)
        digest = hashlib.sha256(pickle.dumps(recipe) + b"".join(path.read_bytes() for path in self.sources()))
        cache = self.terms.folder / f"reference-{self.scene.name}-{digest.hexdigest()[:16]}.npy"
        if cache.exists():
            return Reference(*np.load(cache))
        halves = [self.shoot(self.defaults, samples, seed).picture for seed in REFERENCE_SEEDS]
        if self.version:
            unfinished = cache.with_suffix(".part.npy")
            np.save(unfinished, halves)
            unfinished.replace(cache)
        return Reference(*halves)
