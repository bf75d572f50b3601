"""Vertices and faces, from arrays, from other libraries' meshes, and from files."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._convert import Array, PathLike, as_array, path_bytes


def mesh_arrays(mesh: Any) -> tuple[Any, Any]:
    """The vertices and faces of a trimesh or an Open3D mesh. Anything else is taken for vertices alone."""
    if hasattr(mesh, "faces"):
        return mesh.vertices, mesh.faces
    if hasattr(mesh, "vertex") and hasattr(mesh, "triangle"):
        return mesh.vertex.positions.cpu().numpy(), mesh.triangle.indices.cpu().numpy()
    if hasattr(mesh, "triangles"):
        return mesh.vertices, mesh.triangles
    return mesh, None


def vertex_members(vertices: ArrayLike) -> dict[str, Any]:
    """As RaylaneMesh and RaylaneMovedVertices have them."""
    array = as_array(vertices, "vertices")
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"vertices must have the shape (N, 3), not {array.shape}")
    if array.dtype not in (np.float32, np.float64) or array.strides[1] == 0:
        array = np.ascontiguousarray(array, np.float64)
    return {"vertices": array, "vertex_count": len(array), "precision": int(array.dtype == np.float32)}


def mesh_record(vertices: ArrayLike, faces: ArrayLike | None) -> Any:
    if faces is None:
        corners = as_array(vertices, "vertices")
        if corners.shape[1:] != (3, 3):
            raise ValueError(f"without faces, vertices must have the shape (N, 3, 3), not {corners.shape}")
        return _native.Mesh(**vertex_members(corners.reshape(-1, 3)), triangle_count=len(corners))
    members, indices = vertex_members(vertices), as_array(faces, "faces")
    if indices.ndim != 2 or indices.shape[1] != 3:
        raise ValueError(f"faces must have the shape (N, 3), not {indices.shape}")
    if indices.size and indices.dtype.kind not in "iu":
        raise ValueError(f"faces must be whole numbers, not {indices.dtype}")
    for index in (indices.min(), indices.max()) if indices.size else ():
        if not 0 <= index < members["vertex_count"]:
            raise ValueError(f"faces has the index {index}, but there are {members['vertex_count']} vertices")
    return _native.Mesh(**members, triangles=np.ascontiguousarray(indices, np.uint32), triangle_count=len(indices))


class _Model:
    def __init__(self, path: PathLike) -> None:
        self.record = _native.Model()
        self._free = _native.model_free
        _native.model_load(path_bytes(path), _native.ModelOptions(geometry_only=True), self.record)

    def __del__(self) -> None:
        self._free(self.record)

    def rows(self, address: int, count: int, dtype: Any) -> Array:
        """A view of its memory, which keeps it alive."""
        interface = {"version": 3, "data": (address, False), "shape": (count, 3), "typestr": np.dtype(dtype).str}
        return np.asarray(SimpleNamespace(__array_interface__=interface, owner=self))


def read_mesh(path: PathLike) -> tuple[Array, Array]:
    """The vertices, in float64, and the triangles of an OBJ, PLY or STL file, in the file's order."""
    model = _Model(path)
    record = model.record
    return model.rows(record.vertices, record.vertex_count, np.float64), model.rows(
        record.triangles, record.triangle_count, np.uint32
    )
