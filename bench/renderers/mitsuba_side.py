"""Mitsuba 3, in this process."""

import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

from ..meshes import Mesh, Triple, joined
from .pictures import read_picture
from .scene import Disc, Ground, Material, Scene, Sphere, as_mesh, finite_ground
from .side import BOUNCES, Choice, Settings, Shot, Side, Terms

Plugin = dict[str, Any]


def rgb(color: Triple) -> Plugin:
    return {"type": "rgb", "value": list(color)}


def bsdf(material: Material) -> Plugin:
    diffuse = {"type": "diffuse", "reflectance": rgb(material.color)}
    return {"type": "twosided", "bsdf": diffuse} if material.lit_from_behind else diffuse


def describe_objects(scene: Scene, folder: Path) -> list[Plugin]:
    """Triangles of one material are one mesh, as each further shape slows the vectorised variants."""
    shapes: list[Plugin] = []
    meshes: dict[Material, list[Mesh]] = defaultdict(list)
    for shape, material in scene.objects:
        if isinstance(shape, Sphere | Disc):
            to_world = mi.ScalarTransform4f().translate(shape.center).scale(shape.radius)
            kind = "sphere" if isinstance(shape, Sphere) else "disk"
            shapes.append({"type": kind, "to_world": to_world, "bsdf": bsdf(material)})
        else:
            meshes[material].append(as_mesh(shape))
    for place, (material, parts) in enumerate(meshes.items()):
        path = joined(parts).write_ply(folder / f"{scene.name}-mitsuba-{place}.ply")
        shapes.append({"type": "ply", "filename": str(path), "face_normals": True, "bsdf": bsdf(material)})
    return shapes


def describe_ground(ground: Ground, folder: Path) -> Plugin:
    mesh, path = finite_ground(), folder / "ground.obj"
    corners = [f"v {x} {y} {z}\nvt {x / 2} {z / 2}\n" for x, y, z in mesh.vertices]  # its checker has two cells a unit
    path.write_text("".join([*corners, *(f"f {a}/{a} {b}/{b} {c}/{c}\n" for a, b, c in mesh.triangles + 1)]))
    checker = {"type": "checkerboard", "color0": rgb(ground.colors[0]), "color1": rgb(ground.colors[1])}
    surface = {"type": "diffuse", "reflectance": checker}
    return {"type": "obj", "filename": str(path), "face_normals": True, "flip_tex_coords": False, "bsdf": surface}


def panorama(path: Path) -> Any:
    """Mitsuba puts the first and last rows on the poles, not half a row from them, which changes the power of a high
    sun by several percent. A row on each boundary, as well as on each centre, describes the same sky in its terms."""
    rows = read_picture(path)
    padded = np.concatenate([rows[:1], rows, rows[-1:]])
    doubled = np.empty((2 * len(rows) + 1, *rows.shape[1:]), np.float32)
    doubled[0::2], doubled[1::2] = (padded[:-1] + padded[1:]) / 2, rows
    return mi.Bitmap(doubled)


def describe_lights(scene: Scene, settings: Settings) -> list[Plugin]:
    lights: list[Plugin] = []
    if scene.sun:
        irradiance = rgb((scene.sun.irradiance,) * 3)
        lights.append({"type": "directional", "direction": list(scene.sun.direction), "irradiance": irradiance})
    if scene.lamp:
        to_world = mi.ScalarTransform4f().translate(scene.lamp.center).rotate([1, 0, 0], 90).scale(scene.lamp.side / 2)
        glow = {"type": "area", "radiance": rgb(scene.lamp.radiance)}
        lights.append({"type": "rectangle", "to_world": to_world, "bsdf": bsdf(Material((0, 0, 0))), "emitter": glow})
    if isinstance(scene.sky, Path):
        placed = {"bitmap": panorama(scene.sky), "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], 180)}
        lights.append({"type": "envmap", "mis_compensation": settings["mis_compensation"], **placed})
    elif any(scene.sky):
        lights.append({"type": "constant", "radiance": rgb(scene.sky), "sampling_weight": settings["sky_weight"]})
    return lights


class Mitsuba(Side):
    """Its pixel filter is Raylane's: a tent, with each sample splatted on four pixels."""

    name = "Mitsuba"
    version = mi.__version__

    def __init__(self, scene: Scene, terms: Terms) -> None:
        knobs: dict[str, list[Choice]] = {
            "variant": ["llvm_ad_rgb", "scalar_rgb"],
            "sampler": ["multijitter", "ldsampler", "orthogonal", "stratified", "independent"],
            "rr_depth": [BOUNCES + 1, 3, 1],
        }
        if isinstance(scene.sky, Path):
            knobs["mis_compensation"] = [False, True]
        elif any(scene.sky):
            knobs["sky_weight"] = [0.0, 0.25, 1.0]  # it samples one light a bounce, and bounces find an even sky anyway
        super().__init__(scene, terms, knobs)
        self.loaded: tuple[Settings, Any] | None = None
        dr.set_thread_count(terms.threads)
        mi.set_log_level(mi.LogLevel.Error)  # samplers warn when they round a count up

    def load(self, settings: Settings) -> Any:
        scene, camera, (width, height) = self.scene, self.scene.camera, self.terms.size
        parts = describe_objects(scene, self.terms.folder) + describe_lights(scene, settings)
        if scene.ground:
            parts.append(describe_ground(scene.ground, self.terms.folder))
        film = {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "tent"}}
        sensor = {
            "type": "perspective",
            "to_world": mi.ScalarTransform4f().look_at(camera.eye, camera.target, [0, 1, 0]),
            "fov": camera.fov,
            "fov_axis": "y",
            "far_clip": 1e6,
            "film": {**film, "sample_border": True},  # or the outermost pixels get half a tent
            "sampler": {"type": settings["sampler"]},
        }
        # Small blocks keep every thread of the scalar variant busy to the end of a small picture.
        integrator = {"type": "path", "max_depth": BOUNCES + 1, "rr_depth": settings["rr_depth"], "block_size": 16}
        return mi.load_dict({"type": "scene", **{f"part{i}": x for i, x in enumerate([sensor, integrator, *parts])}})

    def shoot(self, settings: Settings, samples: int, seed: int) -> Shot:
        mi.set_variant(settings["variant"])
        if not self.loaded or self.loaded[0] != settings:
            self.loaded = settings, self.load(settings)
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory, True):
            start = time.perf_counter()
            picture = np.array(mi.render(self.loaded[1], spp=samples, seed=seed))
            seconds = time.perf_counter() - start
        kernels = dr.kernel_history()
        if settings["variant"] != "scalar_rgb":
            seconds = sum(kernel["execution_time"] for kernel in kernels) / 1000  # without tracing and compiling
        return Shot(picture.astype(np.float64), seconds)

    def timed(self, settings: Settings, samples: int, seed: int) -> Shot:
        return self.shoot(settings, samples, seed)
