"""Races raylane.read_mesh against trimesh and Open3D on generated files of about 200 MB.

Usage: python -m bench.loading [FORMAT]

It prints rows for the table that raylane-bench starts, each against the fastest peer.

Every side reads from the page cache, and is timed until it holds a mesh. Releasing the mesh is not timed.
"""

import argparse
import math
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import open3d
import trimesh

import raylane

from .meshes import Array, Mesh
from .turns import OURS, take_turns

FILE_BYTES = 200_000_000
WARMED_BYTES = 10 * FILE_BYTES
ROUNDS = 3
BOUNDS_TOLERANCE = 1e-4  # text keeps six decimals or seven digits, and some readers narrow to float32


def scanned_ring(triangle_count: int) -> Mesh:
    """A rough torus about the origin, so that signs and digits vary as they do in a scan."""
    side = math.isqrt(triangle_count // 2)
    row, column = np.divmod(np.arange(side * side), side)
    around, across = row * (math.tau / side), column * (math.tau / side)
    tube = 20 + 2 * np.sin(9 * around) * np.cos(7 * across) + np.random.default_rng(1).normal(0, 0.01, row.size)
    reach = 60 + tube * np.cos(across)
    vertices = np.column_stack([reach * np.cos(around), reach * np.sin(around), tube * np.sin(across)])
    a, b, c, d = ((row + i) % side * side + (column + j) % side for i, j in [(0, 0), (1, 0), (1, 1), (0, 1)])
    return Mesh(vertices.astype(np.float32), np.column_stack([a, b, c, a, c, d]).reshape(-1, 3))


def write_rows(file: BinaryIO, pattern: bytes, rows: Array) -> None:
    """Formats many rows a call, which is several times faster than numpy.savetxt."""
    for block in np.array_split(rows, len(rows) // 10_000 + 1):
        file.write(pattern * len(block) % tuple(block.ravel().tolist()))


def write_obj(file: BinaryIO, mesh: Mesh) -> None:
    file.write(b"o ring\n")
    write_rows(file, b"v %.6f %.6f %.6f\n", mesh.vertices)
    write_rows(file, b"f %d %d %d\n", mesh.triangles + 1)


def ply_header(encoding: str, mesh: Mesh) -> bytes:
    return (
        f"ply\nformat {encoding} 1.0\n"
        f"element vertex {len(mesh.vertices)}\nproperty float x\nproperty float y\nproperty float z\n"
        f"element face {len(mesh.triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode()


def write_text_ply(file: BinaryIO, mesh: Mesh) -> None:
    file.write(ply_header("ascii", mesh))
    write_rows(file, b"%.7g %.7g %.7g\n", mesh.vertices)
    write_rows(file, b"3 %d %d %d\n", mesh.triangles)


def write_binary_ply(file: BinaryIO, mesh: Mesh) -> None:
    faces = np.empty(len(mesh.triangles), [("length", "u1"), ("corners", "<i4", 3)])
    faces["length"], faces["corners"] = 3, mesh.triangles
    file.writelines([ply_header("binary_little_endian", mesh), mesh.vertices.tobytes(), faces.tobytes()])


def stl_facets(mesh: Mesh) -> Array:
    """A row for each triangle: its normal, then its corners."""
    a, b, c = (mesh.vertices[corner] for corner in mesh.triangles.T)
    normals = np.cross(b - a, c - a)
    return np.hstack([normals / np.linalg.norm(normals, axis=1, keepdims=True), a, b, c])


def write_text_stl(file: BinaryIO, mesh: Mesh) -> None:
    facet = b"  facet normal %e %e %e\n    outer loop\n" + b"      vertex %e %e %e\n" * 3 + b"    endloop\n  endfacet\n"
    file.write(b"solid ring\n")
    write_rows(file, facet, stl_facets(mesh))
    file.write(b"endsolid ring\n")


def write_binary_stl(file: BinaryIO, mesh: Mesh) -> None:
    facets = np.zeros(len(mesh.triangles), [("vectors", "<f4", 12), ("spare", "<u2")])
    facets["vectors"] = stl_facets(mesh)
    file.writelines([b"ring".ljust(80), len(facets).to_bytes(4, "little"), facets.tobytes()])


@dataclass(frozen=True)
class Format:
    extension: str
    write: Callable[[BinaryIO, Mesh], None]
    bytes_per_triangle: float


FORMATS = {
    "obj": Format("obj", write_obj, 40.7),
    "ply-text": Format("ply", write_text_ply, 39.2),
    "stl-text": Format("stl", write_text_stl, 256),
    "ply-binary": Format("ply", write_binary_ply, 19),
    "stl-binary": Format("stl", write_binary_stl, 50),
}


# A peer lends a view of its own arrays, so that it pays for no copy.
Reader = Callable[[Path], AbstractContextManager[Mesh]]


@contextmanager
def read_with_raylane(path: Path) -> Iterator[Mesh]:
    yield Mesh(*raylane.read_mesh(path))


@contextmanager
def read_with_trimesh(path: Path) -> Iterator[Mesh]:
    # This is faster than trimesh.load, as it turns off or leaves out all the work that Raylane does not do.
    load: Any = trimesh.exchange.load.mesh_loaders[path.suffix[1:]]
    with path.open("rb") as file:
        loaded = load(file, skip_materials=True, fix_texture=False, maintain_order=True)
    (arrays,) = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    mesh = trimesh.Trimesh(arrays["vertices"], arrays["faces"], process=False)
    yield Mesh(np.asarray(mesh.vertices), np.asarray(mesh.faces))


@contextmanager
def read_with_open3d_legacy(path: Path) -> Iterator[Mesh]:
    mesh = open3d.io.read_triangle_mesh(path, enable_post_processing=False)
    yield Mesh(np.asarray(mesh.vertices), np.asarray(mesh.triangles))


@contextmanager
def read_with_open3d_tensor(path: Path) -> Iterator[Mesh]:
    mesh = open3d.t.io.read_triangle_mesh(path, enable_post_processing=False)
    yield Mesh(mesh.vertex.positions.numpy(), mesh.triangle.indices.numpy())


READERS: dict[str, Reader] = {
    OURS: read_with_raylane,
    "trimesh": read_with_trimesh,
    "Open3D legacy": read_with_open3d_legacy,
    "Open3D tensor": read_with_open3d_tensor,
}


@dataclass(frozen=True)
class Summary:
    triangle_count: int
    bounds: Array

    def agrees_with(self, other: "Summary") -> bool:
        same_bounds = np.allclose(self.bounds, other.bounds, rtol=0, atol=BOUNDS_TOLERANCE)
        return self.triangle_count == other.triangle_count and same_bounds


def summarise(mesh: Mesh) -> Summary:
    return Summary(len(mesh.triangles), np.array([(axis.min(), axis.max()) for axis in mesh.vertices.T]))


def generate(file_format: Format, path: Path) -> Summary:
    mesh = scanned_ring(int(FILE_BYTES / file_format.bytes_per_triangle))
    with path.open("wb") as file:
        file_format.write(file, mesh)
        file.flush()
        os.fsync(file.fileno())  # or the write-back would compete with whichever side runs first
    return summarise(mesh)


def time_reader(name: str, path: Path) -> tuple[float, Summary]:
    reader = READERS[name]
    # A virtual machine may hand idle memory back to its host, and then the first touch costs more than a whole load.
    np.ones(WARMED_BYTES, np.uint8)
    start = time.perf_counter()
    with reader(path) as mesh:
        return time.perf_counter() - start, summarise(mesh)


def time_in_new_process(name: str, path: Path) -> tuple[float, Summary]:
    """In a shared process, a reader that inherits another's freed heap skips the page faults that a user pays."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["open3d", "trimesh"])
    with ProcessPoolExecutor(1, context) as process:
        return process.submit(time_reader, name, path).result()


def race(path: Path, expected: Summary) -> dict[str, float]:
    def time_and_check(name: str) -> float:
        seconds, found = time_in_new_process(name, path)
        if not found.agrees_with(expected):
            sys.exit(f"{path.name}: {name} read {found}, but the file holds {expected}")
        return seconds

    return take_turns({name: partial(time_and_check, name) for name in READERS}, ROUNDS)


def main() -> None:
    parser = argparse.ArgumentParser(description="Race Raylane's model readers against trimesh and Open3D.")
    parser.add_argument("format", nargs="?", choices=FORMATS, help="run only this one")
    arguments = parser.parse_args()

    print(f"# trimesh {trimesh.__version__}, Open3D {open3d.__version__}, NumPy {np.__version__}")
    for name in [arguments.format] if arguments.format else FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{name}.{FORMATS[name].extension}")
            seconds = race(path, generate(FORMATS[name], path))
        print(f"# {name}:", "; ".join(f"{reader} {value:.3f} s" for reader, value in seconds.items()))
        ours, *peers = (1000 * value for value in seconds.values())
        work, threads = "binary" if name.endswith("binary") else "text", len(os.sched_getaffinity(0))
        figures = f"{min(peers) / ours:6.3f}, {ours:8.1f}, {min(peers):8.1f}"
        print(f"{'loading':>10}, {work:>12}, {threads:7}, {name:>12}, {figures}, ms", flush=True)


if __name__ == "__main__":
    main()
