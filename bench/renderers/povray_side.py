"""POV-Ray, for spheres and fields on the ground under a sun."""

import math
import re
from pathlib import Path

from ..meshes import Triple
from .pictures import read_picture
from .scene import Field, Scene, Shape, Sphere
from .side import CLOCK_FLOOR, Settings, Shot, Side, Terms, run

SUN_DISTANCE = 1e5
ACCURACY = 1e-6  # of an isosurface; Raylane has no such setting, and is finer


def vector(values: Triple) -> str:
    return "<{}, {}, {}>".format(*values)


def describe_shape(shape: Shape) -> str:
    if isinstance(shape, Sphere):
        return f"sphere {{ {vector(shape.center)}, {shape.radius}"
    assert isinstance(shape, Field)
    box = "box {{ {}, {} }}".format(*map(vector, shape.bounds))
    limits = f"contained_by {{ {box} }} accuracy {ACCURACY} max_gradient {shape.steepest}"
    return f"isosurface {{ function {{ {shape.formula} }} {limits}"


def describe(scene: Scene, aspect: float) -> str:
    """Ambient light is an unshadowed sky. A `right` toward -x makes the camera right-handed."""
    assert scene.sun and scene.ground and not isinstance(scene.sky, Path)
    camera, sky, (even, odd) = scene.camera, vector(scene.sky), map(vector, scene.ground.colors)
    reach = 0.5 / math.tan(math.radians(camera.fov / 2))
    lines = [
        "#version 3.7;",
        '#include "functions.inc"',
        "#declare blend = function(a, b, k) { min(a, b) - pow(max(k - abs(a - b), 0), 2) / (4 * k) }",
        f"global_settings {{ assumed_gamma 1 ambient_light rgb {sky} }}",
        "#default { finish { diffuse 1 ambient 1 } }",
        f"background {{ rgb {sky} }}",
        f"camera {{ location {vector(camera.eye)} right -x * {aspect} up y direction z * {reach}",
        f"  look_at {vector(camera.target)} }}",
        f"light_source {{ {vector(scene.sun.direction)} * {-SUN_DISTANCE} rgb {scene.sun.irradiance / math.pi}",
        "  parallel point_at 0 }",
        f"plane {{ y, 0 pigment {{ checker rgb {even} rgb {odd} translate y * -0.5 }} }}",
    ]
    lines += [f"{describe_shape(shape)} pigment {{ rgb {vector(paint.color)} }} }}" for shape, paint in scene.objects]
    return "\n".join(lines) + "\n"


class PovRay(Side):
    name = "POV-Ray"

    def __init__(self, scene: Scene, terms: Terms) -> None:
        super().__init__(scene, terms, {"Bounding_Method": [1, 2]})
        self.file = terms.folder / f"{scene.name}.pov"
        self.file.write_text(describe(scene, terms.size[0] / terms.size[1]))

    def trace(self, settings: Settings, samples: int) -> tuple[float, float]:
        """Its own trace time, and how many camera rays it says that it traced for each pixel."""
        width, height = self.terms.size
        options = [f"+W{width}", f"+H{height}", f"+WT{self.terms.threads}", "-D", "-V", "+FE"]
        # A threshold of 0 makes it supersample every pixel.
        sampling = ["+A0.0", "+AM1", f"+R{math.isqrt(samples)}"] if samples > 1 else ["-A"]
        chosen = [f"{knob}={choice}" for knob, choice in settings.items()]
        log = run("povray", self.file.name, *options, *sampling, *chosen, folder=self.terms.folder)
        (seconds,), (rays,) = re.findall(r"Trace Time:.*\(([\d.]+) seconds\)", log), re.findall(r"\nRays: +(\d+)", log)
        return float(seconds), int(rays) / (width * height)

    def shoot(self, settings: Settings, samples: int, seed: int) -> Shot:
        """It traces more rays than it is asked to, so the time is scaled to `samples` of them."""
        (least_seconds, least_rays), (seconds, rays) = self.trace(settings, 1), self.trace(settings, samples)
        net = (seconds - least_seconds) * samples / (rays - least_rays)
        return Shot(read_picture(self.file.with_suffix(".exr")), max(net, CLOCK_FLOOR))

    def timed(self, settings: Settings, samples: int, seed: int) -> Shot:
        return self.shoot(settings, samples, seed)
