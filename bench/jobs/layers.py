"""A printed part's layers as loops, against trimesh and manifold3d."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import manifold3d
import numpy as np
import trimesh

from ..meshes import Array
from .race import Entrants, Race, Side

LAYERS = 240
TRIMESH_TARGET, MANIFOLD_TARGET = 30, 2

Cut = Callable[[Array], list[Any]]  # from heights to their sections


def share_layers(cut: Cut, heights: Array, threads: int) -> list[Any]:
    with ThreadPoolExecutor(threads) as pool:
        return [section for part in pool.map(cut, np.array_split(heights, threads)) for section in part]


def set_ups(cut: Cut, heights: Array) -> list[Side]:
    """Neither peer has threads of its own for this, and Python's may help or hinder."""
    return [lambda _: cut(heights), partial(share_layers, cut, heights)]


def perimeter(loops: list[Array]) -> float:
    return float(sum(np.linalg.norm(loop - np.roll(loop, 1, axis=0), axis=1).sum() for loop in loops))


def same_perimeters(ours: Array, theirs: list[float]) -> Array:
    return np.isclose(ours, theirs, rtol=1e-4, atol=0)


def layer_races(entrants: Entrants) -> Iterator[Race]:
    subject = entrants.subject
    if not subject.recipe.is_sliced:
        return
    vertices, triangles = subject.mesh.vertices.astype(float), subject.mesh.triangles
    bottom, top = subject.bounds[:, 2]
    thickness = (top - bottom) / LAYERS
    heights = bottom + (np.arange(LAYERS) + 0.5) * thickness
    planes = np.array([(0, 0, 1, height) for height in heights])

    def ours(threads: int) -> Any:
        return entrants.scene.slice(planes, threads=threads).perimeters

    mesh = trimesh.Trimesh(vertices, triangles, process=False)
    yield Race(
        f"{LAYERS} layers",
        ours,
        "trimesh",
        set_ups(partial(mesh.section_multiplane, (0, 0, 0), (0, 0, 1)), heights),
        lambda ours, paths: same_perimeters(ours, [path.length if path else 0 for path in paths]),
        TRIMESH_TARGET,
    )
    solid = manifold3d.Manifold(manifold3d.Mesh(subject.mesh.vertices, triangles))
    yield Race(
        f"{LAYERS} layers",
        ours,
        "manifold3d",
        set_ups(lambda some: [solid.slice(height).to_polygons() for height in some], heights),
        lambda ours, sections: same_perimeters(ours, [perimeter(loops) for loops in sections]),
        MANIFOLD_TARGET,
    )
