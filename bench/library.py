"""Finding Raylane's shared libraries, calling them through ctypes, and reading a model with them."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .meshes import Mesh


class RaylaneError(ctypes.Structure):
    _fields_ = [("status", ctypes.c_int), ("message", ctypes.c_char * 1024)]


class RaylaneAttribute(ctypes.Structure):
    _fields_ = [("values", ctypes.c_void_p), ("count", ctypes.c_size_t), ("corners", ctypes.c_void_p)]


class RaylaneModel(ctypes.Structure):
    _fields_ = [
        ("vertices", ctypes.POINTER(ctypes.c_double)),
        ("vertex_count", ctypes.c_size_t),
        ("triangles", ctypes.POINTER(ctypes.c_uint32)),
        ("triangle_count", ctypes.c_size_t),
        ("materials", ctypes.c_void_p),
        ("material_count", ctypes.c_size_t),
        ("triangle_materials", ctypes.c_void_p),
        ("up", ctypes.c_int),
        ("attributes", RaylaneAttribute * 5),
        ("bitmaps", ctypes.c_void_p),
        ("bitmap_count", ctypes.c_size_t),
    ]


def open_library(build: Path, name: str) -> ctypes.CDLL:
    for path in (build / f"lib{name}.so", build / f"lib{name}.dylib"):
        if path.exists():
            return ctypes.CDLL(str(path.resolve()))
    sys.exit(f"{build}: there is no shared lib{name} here; run make first")


def call(function: Any, *arguments: Any) -> None:
    """Passes structs by address, adds the error argument, and exits if the call fails."""
    error = RaylaneError()
    passed = (ctypes.byref(item) if isinstance(item, ctypes.Structure) else item for item in (*arguments, error))
    if function(*passed) != 0:
        sys.exit(error.message.decode())


@contextmanager
def read_model(library: ctypes.CDLL, path: Path) -> Iterator[Mesh]:
    """Lends a view of libraylane-io's own arrays."""
    model = RaylaneModel()
    call(library.raylane_model_load, bytes(path), None, model)
    try:
        yield Mesh(
            np.ctypeslib.as_array(model.vertices, (model.vertex_count, 3)),
            np.ctypeslib.as_array(model.triangles, (model.triangle_count, 3)),
        )
    finally:
        library.raylane_model_free(ctypes.byref(model))
