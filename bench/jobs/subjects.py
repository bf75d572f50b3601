"""The meshes, and the points, rays and poses that every side is given."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

import raylane

from ..meshes import Array, Mesh, Triple, joined, rippled_ring
from ..report import note

NEAR = 0.005  # the spread of points about the surface, as a share of the diagonal
FOCAL_LENGTH = 1.0  # in image heights: 53 degrees from top to bottom


@dataclass(frozen=True)
class Recipe:
    source: str | Callable[[], Mesh]  # a file under RAYLANE_TEST_DATA/meshes, or a generator
    is_closed: bool = False
    is_sliced: bool = False
    up: Triple = (0, 1, 0)
    indoors: tuple[Triple, Triple] | None = None  # where a sensor stands in a room, and the way it faces


def stacked_rings() -> Mesh:
    """Many small solids, so that a ray has many hits."""
    return joined([rippled_ring(2000, (1.5 * i, 0.5 * j, 1.5 * k)) for i, j, k in np.ndindex(4, 8, 4)])


RECIPES = {
    "3dbenchy": Recipe("3dbenchy.ply", is_closed=True, is_sliced=True, up=(0, 0, 1)),
    "igea": Recipe("igea.ply", is_closed=True),
    "fandisk": Recipe("fandisk.obj", is_closed=True),
    "bunny": Recipe("stanford-bunny.obj"),
    "sponza": Recipe("sponza.ply", indoors=((-10, 3, 0.2), (1, 0, 0))),
    "conference": Recipe("conference.ply", indoors=((1610, 356, -322), (-1, 0, 0))),
    "ring": Recipe(lambda: rippled_ring(200_000), is_closed=True, is_sliced=True),
    "rings": Recipe(stacked_rings, is_closed=True),
}


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def rigid(x: Array, y: Array, z: Array, position: Array | Triple) -> Array:
    return np.vstack([np.column_stack([x, y, z, position]), [0, 0, 0, 1]])


@dataclass(frozen=True)
class Subject:
    name: str
    recipe: Recipe
    mesh: Mesh  # in float32, which is all that Open3D takes

    @cached_property
    def bounds(self) -> Array:
        return np.array([self.mesh.vertices.min(axis=0), self.mesh.vertices.max(axis=0)], float)

    @cached_property
    def diagonal(self) -> float:
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))

    def scene(self) -> raylane.Scene:
        scene = raylane.Scene()
        scene.add_mesh(self.mesh.vertices, self.mesh.triangles)
        return scene

    def uniform_points(self, count: int) -> Array:
        low, high = self.bounds
        return np.random.default_rng(1).uniform(low, high, (count, 3)).astype(np.float32)

    def near_points(self, count: int) -> Array:
        """Spread evenly over the surface, then moved off it at random, as for training a neural distance field."""
        random = np.random.default_rng(2)
        corners = self.mesh.vertices[self.mesh.triangles].astype(float)
        areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
        chosen = corners[random.choice(len(areas), count, p=areas / areas.sum())]
        points = np.einsum("nc,nca->na", random.dirichlet([1, 1, 1], count), chosen)
        return np.asarray(points + random.normal(0, NEAR * self.diagonal, (count, 3)), np.float32)

    def scattered_rays(self, count: int) -> Array:
        """A row for each ray: its origin, then its direction."""
        directions = unit(np.random.default_rng(3).normal(size=(count, 3)))
        return np.hstack([self.uniform_points(count), directions], dtype=np.float32)

    def world_from_camera(self) -> Array:
        """In OpenCV's axes. Outdoors, the view is from above a corner and the mesh fills most of its height."""
        up = np.array(self.recipe.up, float)
        if self.recipe.indoors:
            eye, forward = np.array(self.recipe.indoors, float)
        else:
            forward = -unit(np.array([0.8, 0.6, 0.7]) * (1 - up) + 0.45 * up)
            eye = self.bounds.mean(axis=0) - 0.8 * self.diagonal * forward
        right = unit(np.cross(forward, up))
        return rigid(right, np.cross(forward, right), forward, eye)

    def world_from_lidar(self) -> Array:
        """In the axes of ROS. Outdoors it is in the middle of the bounds, where the mesh is all round it."""
        up = np.array(self.recipe.up, float)
        position = self.recipe.indoors[0] if self.recipe.indoors else self.bounds.mean(axis=0) + 0.01 * self.diagonal
        forward = unit(np.array([0.8, 0.6, 0.7]) * (1 - up))
        return rigid(forward, np.cross(up, forward), up, position)

    def camera_rays(self, width: int, height: int) -> Array:
        """Rows of pixels. A direction has length 1 along the axis, so that t is depth."""
        row, column = np.indices((height, width))
        pixels = np.dstack([column, row, np.ones_like(row)])
        pose = self.world_from_camera()
        directions = pixels @ (pose[:3, :3] @ np.linalg.inv(intrinsics(width, height))).T
        origins = np.broadcast_to(pose[:3, 3], directions.shape)
        return np.concatenate([origins, directions], axis=-1, dtype=np.float32)


def intrinsics(width: int, height: int) -> Array:
    focal = FOCAL_LENGTH * height
    return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])


def narrowed(mesh: Mesh) -> Mesh:
    return Mesh(mesh.vertices.astype(np.float32), mesh.triangles.astype(np.uint32, order="C"))


def make_subject(name: str) -> Subject | None:
    recipe = RECIPES[name]
    if callable(recipe.source):
        return Subject(name, recipe, narrowed(recipe.source()))
    path = Path(os.environ.get("RAYLANE_TEST_DATA", ""), "meshes", recipe.source)
    if not path.exists():
        note(f"Skipping {name}: RAYLANE_TEST_DATA lacks meshes/{recipe.source}.")
        return None
    return Subject(name, recipe, narrowed(Mesh(*raylane.read_mesh(path))))


def make_subjects(names: list[str]) -> list[Subject]:
    return [subject for name in names if (subject := make_subject(name))]
