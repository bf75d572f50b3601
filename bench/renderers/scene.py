"""A scene in no renderer's terms. Space is right-handed with y up, angles are in degrees, and surfaces are diffuse."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..meshes import Mesh, Triple, from_quads


@dataclass(frozen=True)
class Material:
    color: Triple
    lit_from_behind: bool = False  # Mitsuba pays for two-sided surfaces, so it gets them only where they matter


@dataclass(frozen=True)
class Sphere:
    center: Triple
    radius: float


@dataclass(frozen=True)
class Disc:
    """It faces +z."""

    center: Triple
    radius: float


@dataclass(frozen=True)
class Box:
    center: Triple
    half_size: Triple
    turn: float = 0  # about its own vertical axis


@dataclass(frozen=True)
class Polygon:
    vertices: list[Triple]  # anticlockwise seen from the front


@dataclass(frozen=True)
class Field:
    """One distance field, as a tree and as a function of x, y and z in POV-Ray's language."""

    tree: dict[str, Any]
    formula: str
    bounds: tuple[Triple, Triple]
    steepest: float  # the formula's greatest slope


Shape = Mesh | Sphere | Disc | Box | Polygon | Field


@dataclass(frozen=True)
class Ground:
    """The plane y = 0, in unit squares. The first colour is where floor(x) + floor(z) is even."""

    colors: tuple[Triple, Triple]


@dataclass(frozen=True)
class Lamp:
    """A level, black square that shines down only."""

    center: Triple
    side: float
    radiance: Triple

    def outline(self, lift: float = 0) -> Polygon:
        (x, y, z), half = self.center, self.side / 2
        return Polygon([(x + i * half, y + lift, z + k * half) for i, k in [(-1, -1), (1, -1), (1, 1), (-1, 1)]])


@dataclass(frozen=True)
class Sun:
    """It has no width."""

    direction: Triple
    irradiance: float


@dataclass(frozen=True)
class Camera:
    eye: Triple
    target: Triple
    fov: float  # vertical


@dataclass(frozen=True)
class Scene:
    name: str
    camera: Camera
    objects: list[tuple[Shape, Material]]
    ground: Ground | None = None
    lamp: Lamp | None = None
    sun: Sun | None = None
    sky: Triple | Path = (0, 0, 0)  # a colour, or a panorama with its middle toward -z


def as_mesh(shape: Mesh | Box | Polygon | Field) -> Mesh:
    assert not isinstance(shape, Field)
    if isinstance(shape, Polygon):
        return Mesh(np.array(shape.vertices), np.array([(0, i, i + 1) for i in range(1, len(shape.vertices) - 1)]))
    if isinstance(shape, Box):
        corners = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * shape.half_size
        cos, sin = math.cos(math.radians(shape.turn)), math.sin(math.radians(shape.turn))
        turned = corners @ np.array([(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)])
        quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        return from_quads(turned + shape.center, quads)
    return shape


def finite_ground() -> Mesh:
    """For renderers with no plane. One square that reached the horizon would blur the checker's edges in float32, so
    this is a small one inside ever wider frames."""
    reaches = [32, 2048, 131072]
    vertices = np.array([(i * r, 0, k * r) for r in reaches for i, k in [(-1, -1), (-1, 1), (1, 1), (1, -1)]], float)
    frames = [
        (inner + i, inner + 4 + i, inner + 4 + (i + 1) % 4, inner + (i + 1) % 4)
        for inner in range(0, len(vertices) - 4, 4)
        for i in range(4)
    ]
    return from_quads(vertices, [(0, 1, 2, 3), *frames])
