"""Cycles, in a Blender that stays open and runs cycles_worker.py."""

import json
import math
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..meshes import Mesh, from_quads
from .pictures import read_picture
from .scene import Disc, Polygon, Scene, Shape, Sphere, as_mesh, finite_ground
from .side import BOUNCES, Choice, Settings, Shot, Side, Terms, run

WORKER = Path(__file__).with_name("cycles_worker.py")
SEGMENTS = 96  # round a sphere or disc: the outline is then within 0.06% of the radius


def tessellate(shape: Shape) -> Mesh:
    angles = np.linspace(0, math.tau, SEGMENTS, endpoint=False)
    if isinstance(shape, Disc):
        x, y, z = shape.center
        return as_mesh(Polygon([(x + shape.radius * math.cos(a), y + shape.radius * math.sin(a), z) for a in angles]))
    if isinstance(shape, Sphere):
        slopes = np.linspace(1e-3, math.pi - 1e-3, SEGMENTS // 2 + 1)
        points = [(math.sin(s) * math.cos(a), math.cos(s), math.sin(s) * math.sin(a)) for s in slopes for a in angles]
        edges = [(i, i - i % SEGMENTS + (i + 1) % SEGMENTS) for i in range(len(points) - SEGMENTS)]
        quads = [(a, b, b + SEGMENTS, a + SEGMENTS) for a, b in edges]
        return from_quads(np.array(points) * shape.radius + shape.center, quads)
    return as_mesh(shape)


def describe_object(shape: Shape, *colors: tuple[float, ...]) -> dict[str, Any]:
    mesh = tessellate(shape)
    arrays = {"vertices": mesh.vertices.tolist(), "triangles": mesh.triangles.tolist()}
    return {**arrays, "smooth": isinstance(shape, Sphere), "colors": colors}


def describe(scene: Scene, terms: Terms) -> dict[str, Any]:
    objects = [describe_object(shape, material.color) for shape, material in scene.objects]
    if scene.ground:
        objects.append(describe_object(finite_ground(), *scene.ground.colors))
    if scene.lamp:  # rays pass through an area light, so a black square backs it
        objects.append(describe_object(scene.lamp.outline(lift=1e-3), (0, 0, 0)))
    return {
        "objects": objects,
        "camera": asdict(scene.camera),
        "lamp": scene.lamp and asdict(scene.lamp),
        "sun": scene.sun and asdict(scene.sun),
        "sky": str(scene.sky) if isinstance(scene.sky, Path) else scene.sky,
        "size": terms.size,
        "bounces": BOUNCES,
    }


def sample_counts(samples: int, adaptive: float) -> Settings:
    """Adaptive sampling may spend in noisy pixels what it saves in others. Its threshold falls as noise does."""
    if not adaptive or samples == 1:
        return {"use_adaptive_sampling": False, "samples": samples}
    limits = {"adaptive_min_samples": samples // 4, "samples": 2 * samples}
    return {"use_adaptive_sampling": True, "adaptive_threshold": adaptive / math.sqrt(samples), **limits}


class Cycles(Side):
    name = "Cycles"

    def __init__(self, scene: Scene, terms: Terms) -> None:
        knobs: dict[str, list[Choice]] = {
            "sampling_pattern": ["PROGRESSIVE_MULTI_JITTER", "SOBOL"],
            "min_light_bounces": [0, 2, BOUNCES],
            "light_sampling_threshold": [0.01, 0.0],
            "debug_use_spatial_splits": [True, False],
            "adaptive": [0.0, 0.08, 0.25],
        }
        super().__init__(scene, terms, knobs)
        self.version = run("blender", "--version").splitlines()[0]
        self.output = terms.folder / f"{scene.name}-cycles.exr"
        self.file = self.output.with_suffix(".json")
        self.file.write_text(json.dumps(describe(scene, terms)))

    def __enter__(self) -> Self:
        options = ["--background", "--factory-startup", "--threads", str(self.terms.threads), "--python-exit-code", "1"]
        command = ["blender", *options, "--python", str(WORKER), "--", str(self.file), str(self.output)]
        self.blender = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.blender.communicate()

    def sources(self) -> list[Path]:
        return [*super().sources(), WORKER]

    def shoot(self, settings: Settings, samples: int, seed: int) -> Shot:
        options = {knob: choice for knob, choice in settings.items() if knob != "adaptive"}
        sampling = {"seed": seed, **sample_counts(samples, float(settings["adaptive"]))}
        assert self.blender.stdin and self.blender.stdout
        print(json.dumps([options, sampling]), file=self.blender.stdin, flush=True)
        for line in self.blender.stdout:
            _, marked, seconds = line.partition("Seconds taken:")
            if marked:
                return Shot(read_picture(self.output), float(seconds))
        sys.exit(f"Blender stopped while rendering {self.file}")
