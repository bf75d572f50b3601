"""Three distance fields on the checkered ground. The formulas use POV-Ray's built-in functions where it has them."""

import math

from .scene import Camera, Field, Material, Scene
from .scenes import CHECKER, SUN


def blob() -> Field:
    ring = {"type": "torus", "center": (0, 0.7, 0), "radius": 0.8, "tube_radius": 0.25}
    ball = {"type": "sphere", "center": (0.4, 1.1, 0), "radius": 0.55}
    formula = "blend(f_torus(x, y - 0.7, z, 0.8, 0.25), f_sphere(x - 0.4, y - 1.1, z, 0.55), 0.4)"
    tree = {"type": "smooth_union", "smoothness": 0.4, "fields": [ring, ball]}
    return Field(tree, formula, ((-1.06, 0.44, -1.06), (1.1, 1.66, 1.06)), 1)


def lattice() -> Field:
    sheet = {"type": "shell", "thickness": 0.08, "field": {"type": "gyroid", "period": 1}}
    tree = {"type": "intersection", "fields": [{"type": "sphere", "center": (0, 1, 0), "radius": 1}, sheet]}
    turn = 2 * math.pi
    waves = " + ".join(f"sin({turn} * {a}) * cos({turn} * {b})" for a, b in zip("xyz", "yzx", strict=True))
    formula = f"max(f_sphere(x, y - 1, z, 1), abs({waves}) * {1 / (turn * math.sqrt(3))} - 0.04)"
    return Field(tree, formula, ((-1.01, -0.01, -1.01), (1.01, 2.01, 1.01)), 1)


def column() -> Field:
    bar = {"type": "rounded_box", "min": (-0.5, 0.05, -0.5), "max": (0.5, 1.95, 0.5), "radius": 0.1}
    cos, sin = (f"{name}({math.pi / 2} * y)" for name in ("cos", "sin"))
    formula = f"f_rounded_box(x * {cos} - z * {sin}, y - 1, z * {cos} + x * {sin}, 0.1, 0.5, 0.95, 0.5)"
    return Field({"type": "twist", "rate": 90, "field": bar}, formula, ((-0.68, 0.04, -0.68), (0.68, 1.96, 0.68)), 2)


def field_scenes() -> list[Scene]:
    camera, paint = Camera((1, 2.6, 4.4), (0, 0.95, 0), 26), Material((0.7, 0.4, 0.2))
    return [
        Scene(make.__name__, camera, [(make(), paint)], CHECKER, sun=SUN, sky=(0.15, 0.2, 0.3))
        for make in (blob, lattice, column)
    ]
