"""The benchmark's scenes."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import mitsuba as mi
import numpy as np

from ..meshes import Mesh, rippled_ring
from .scene import Box, Camera, Disc, Ground, Lamp, Material, Polygon, Scene, Shape, Sphere, Sun

CHECKER = Ground(((0.76, 0.75, 0.67), (0.09, 0.13, 0.12)))
SUN = Sun((-1, -2, -1), 3)


def cornell() -> Scene:
    """In the manner of the Cornell box, with round measurements."""
    white, red, green = Material((0.73, 0.71, 0.68)), Material((0.63, 0.065, 0.05)), Material((0.14, 0.45, 0.09))
    objects: list[tuple[Shape, Material]] = [
        (Polygon([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]), white),
        (Polygon([(-1, 2, -1), (1, 2, -1), (1, 2, 1), (-1, 2, 1)]), white),
        (Polygon([(-1, 0, -1), (1, 0, -1), (1, 2, -1), (-1, 2, -1)]), white),
        (Polygon([(-1, 0, -1), (-1, 2, -1), (-1, 2, 1), (-1, 0, 1)]), red),
        (Polygon([(1, 0, -1), (1, 0, 1), (1, 2, 1), (1, 2, -1)]), green),
        (Box((0.33, 0.3, 0.37), (0.3, 0.3, 0.3), -17), white),
        (Box((-0.33, 0.6, -0.29), (0.3, 0.6, 0.3), 18), white),
    ]
    # The box fills the picture: renderers differ in what an empty pixel costs, which is not what is raced.
    return Scene("cornell", Camera((0, 1, 3.9), (0, 1, 0), 29), objects, lamp=Lamp((0, 1.99, 0), 0.42, (17, 12, 4)))


def grounded() -> Scene:
    chalk, card = Material((0.8, 0.8, 0.8)), Material((0.7, 0.4, 0.2), lit_from_behind=True)
    objects: list[tuple[Shape, Material]] = [
        (Sphere((0, 1, 0), 1), chalk),
        (Disc((1.7, 1.5, 0), 0.5), card),
        (Box((-2, 0.5, -0.5), (0.5, 0.5, 0.5)), chalk),
        (Polygon([(1.6, 0, 0.5), (2.5, 0, 0.5), (2.5, 0.8, 0.5), (1.6, 0.8, 0.5)]), card),
        (rippled_ring(20_000, (-0.6, 0.2, 1.8)), Material((0.2, 0.4, 0.7))),
    ]
    return Scene("grounded", Camera((0, 1.5, 6), (0, 0.8, 0), 40), objects, CHECKER, sun=SUN, sky=(0.5, 0.7, 1.0))


def sponza() -> Scene | None:
    data = Path(os.environ.get("RAYLANE_TEST_DATA", "")).resolve()
    model, sky = data / "meshes/sponza.ply", data / "env/noon_grass_1k.hdr"
    if not (model.exists() and sky.exists()):
        print("Skipping sponza: RAYLANE_TEST_DATA lacks meshes/sponza.ply or env/noon_grass_1k.hdr.", file=sys.stderr)
        return None
    mi.set_variant("scalar_rgb")
    loaded = mi.load_dict({"type": "ply", "filename": str(model), "face_normals": True})
    mesh = Mesh(
        *(np.array(buffer).reshape(-1, 3) for buffer in (loaded.vertex_positions_buffer(), loaded.faces_buffer()))
    )
    grey = Material((0.7, 0.7, 0.7), lit_from_behind=True)
    return Scene("sponza", Camera((-10, 3, 0.2), (0, 3, 0.2), 60), [(mesh, grey)], sky=sky)


def spheres() -> Scene:
    objects: list[tuple[Shape, Material]] = [
        (Sphere((1.5 * i, 0.5, -1.5 * k), 0.5), Material((0.5 + 0.1 * i, 0.5, 0.2 + 0.1 * k)))
        for i in range(-3, 4)
        for k in range(7)
    ]
    return Scene("spheres", Camera((1, 3, 6), (0, 0.5, -3), 40), objects, CHECKER, sun=SUN, sky=(0.15, 0.2, 0.3))


PATH_TRACED: dict[str, Callable[[], Scene | None]] = {"cornell": cornell, "grounded": grounded, "sponza": sponza}
