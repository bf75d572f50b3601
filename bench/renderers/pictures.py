"""Reading and writing pictures, and measures of how they differ."""

from dataclasses import dataclass
from pathlib import Path

import mitsuba as mi
import numpy as np

from ..meshes import Array

BLOCK = 4  # averaging blocks of pixels leaves a faint patch or shadow as it is, and shrinks the noise that hides it
FULL_SCALE = 0.1  # the relative difference that is drawn in pure red or blue


def read_picture(path: Path) -> Array:
    return np.array(mi.Bitmap(str(path)), np.float64)[..., :3]


def write_png(path: Path, levels: Array) -> None:
    mi.Bitmap(np.ascontiguousarray(np.rint(255 * np.clip(levels, 0, 1)), np.uint8)).write(str(path))


def for_display(radiance: Array) -> Array:
    exposed = radiance / (2 * radiance.mean())
    return np.asarray((exposed / (1 + exposed)) ** (1 / 2.2))


def brightness(radiance: Array) -> Array:
    """What a difference is relative to. The floor keeps black pixels from ruling, at any exposure."""
    return np.asarray(np.hypot(radiance, 0.1 * radiance.mean()))


def in_blocks(picture: Array) -> Array:
    height, width, channels = picture.shape
    return np.asarray(picture.reshape(height // BLOCK, BLOCK, width // BLOCK, BLOCK, channels).mean(axis=(1, 3)))


def difference_in_mean(picture: Array, other: Array) -> float:
    """In the channel where it is greatest."""
    return float(max(picture.mean(axis=(0, 1)) / other.mean(axis=(0, 1)) - 1, key=abs))


def draw_difference(picture: Array, other: Array) -> Array:
    """White where they agree, red where the first is brighter, and blue where it is darker."""
    excess = ((picture - other) / brightness((picture + other) / 2)).mean(axis=2) / FULL_SCALE
    return 1 - np.stack([np.maximum(-excess, 0), np.abs(excess), np.maximum(excess, 0)], axis=2)


@dataclass(frozen=True)
class Reference:
    """A converged picture, as two independent halves so that the noise left in it can be allowed for."""

    first: Array
    second: Array

    @property
    def mean(self) -> Array:
        return np.asarray((self.first + self.second) / 2)

    @property
    def noise(self) -> Array:
        """As strong as the noise in `mean`, with nothing of the scene."""
        return np.asarray((self.first - self.second) / 2)

    def relative_mse(self, picture: Array) -> float:
        """The halves' own noise averages out of the product, where it would add to a square."""
        return float(np.mean((picture - self.first) * (picture - self.second) / brightness(self.mean) ** 2))


def difference_and_noise(one: Reference, other: Reference) -> tuple[float, float]:
    """The relative RMS difference over blocks, and what it would be from noise alone."""
    scale = brightness(in_blocks((one.mean + other.mean) / 2))

    def rms(picture: Array) -> float:
        return float(np.sqrt(np.mean((in_blocks(picture) / scale) ** 2)))

    return rms(one.mean - other.mean), rms(one.noise - other.noise)
