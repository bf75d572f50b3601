"""Triangle meshes as arrays, and one that needs no file."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    triangles: Array

    def write_ply(self, path: Path) -> Path:
        header = (
            "ply\nformat binary_little_endian 1.0\n"
            f"element vertex {len(self.vertices)}\nproperty float x\nproperty float y\nproperty float z\n"
            f"element face {len(self.triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
        )
        faces = np.empty(len(self.triangles), [("length", "u1"), ("corners", "<i4", 3)])
        faces["length"], faces["corners"] = 3, self.triangles
        path.write_bytes(header.encode() + self.vertices.astype("<f4").tobytes() + faces.tobytes())
        return path


def from_quads(vertices: Array, quads: Any) -> Mesh:
    return Mesh(vertices, np.asarray(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]
    return Mesh(np.vstack([mesh.vertices for mesh in meshes]), np.vstack(triangles))


def rippled_ring(triangle_count: int, center: Triple = (0, 0, 0)) -> Mesh:
    """A level torus, about 1.4 across and 0.4 tall."""
    side = math.ceil(math.sqrt(triangle_count / 2))
    row, column = np.divmod(np.arange(side * side), side)
    around, across = row * (math.tau / side), column * (math.tau / side)
    tube = 0.18 + 0.02 * np.sin(9 * around) * np.cos(7 * across)
    reach = 0.5 + tube * np.cos(across)
    vertices = np.column_stack([reach * np.cos(around), tube * np.sin(across), -reach * np.sin(around)])
    corners = [(row + i) % side * side + (column + j) % side for i, j in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    return from_quads(vertices + center, np.column_stack(corners))
