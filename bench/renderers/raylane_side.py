"""Raylane, through its command line."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..meshes import Mesh
from .pictures import read_picture
from .scene import Box, Disc, Field, Polygon, Scene, Shape, Sphere
from .side import BOUNCES, Settings, Shot, Side, Terms, run


def describe_shape(shape: Shape, mesh_path: Path) -> dict[str, Any]:
    match shape:
        case Sphere():
            return {"shape": "sphere", **asdict(shape)}
        case Disc():
            return {"shape": "disc", "normal": (0, 0, 1), **asdict(shape)}
        case Polygon():
            return {"shape": "polygon", **asdict(shape)}
        case Box(center, half, turn):
            return {"shape": "box", "min": [-x for x in half], "max": half, "rotate": (0, turn, 0), "translate": center}
        case Field():
            return {"shape": "sdf", "field": shape.tree}
        case Mesh():
            return {"shape": "mesh", "file": shape.write_ply(mesh_path).name}


def write_scene(scene: Scene, folder: Path) -> Path:
    objects = [
        describe_shape(shape, folder / f"{scene.name}-{place}.ply") | {"material": {"color": material.color}}
        for place, (shape, material) in enumerate(scene.objects)
    ]
    if scene.ground:
        checker = {"type": "checker", "colors": scene.ground.colors}
        objects.append({"shape": "plane", "normal": (0, 1, 0), "material": {"color": checker}})
    if scene.lamp:
        glow = {"color": 0, "emission": scene.lamp.radiance}
        objects.append({"shape": "polygon", "vertices": scene.lamp.outline().vertices, "material": glow})
    document: dict[str, Any] = {
        "camera": asdict(scene.camera),
        "sky": {"image": str(scene.sky)} if isinstance(scene.sky, Path) else {"color": scene.sky},
        "lights": [{"type": "sun", **asdict(scene.sun)}] if scene.sun else [],
        "objects": objects,
    }
    path = folder / f"{scene.name}.yaml"
    path.write_text(json.dumps(document, ensure_ascii=False))  # JSON is YAML
    return path


class Raylane(Side):
    name = "Raylane"

    def __init__(self, scene: Scene, terms: Terms, direct: bool = False) -> None:
        super().__init__(scene, terms, {})
        self.file = write_scene(scene, terms.folder)
        self.mode = "--mode=direct" if direct else f"--bounces={BOUNCES}"

    def shoot(self, settings: Settings, samples: int, seed: int) -> Shot:
        output, (width, height) = self.file.with_suffix(".pfm"), self.terms.size
        options = [f"--size={width}x{height}", f"--spp={samples}", f"--seed={seed}", f"--threads={self.terms.threads}"]
        start = time.perf_counter()
        run(self.terms.raylane, "render", self.file, "-o", output, self.mode, *options)
        seconds = time.perf_counter() - start
        return Shot(read_picture(output), seconds)
