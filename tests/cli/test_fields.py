"""Distance fields in scene files: pictures of them, the heat map, and what is said when a march stalls."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
from picture_files import read_pfm

TWINS = [
    ("plane", "normal: [0, 1, 0]"),
    ("sphere", "center: [-1, 1, 0], radius: 1"),
    ("box", "min: [0.5, 0, -1], max: [2, 1.3, 0.5]"),
]
STAGE = """
camera: {eye: [0.3, 1.5, 6], target: [0, 0.8, 0]}
sky: {color: 0.4}
lights: [{type: sun, direction: [-1, -2, -1], irradiance: 3}]
materials: {tiles: {color: {type: checker, frequency: 3}}, ice: {type: glass}}
objects:
"""


@pytest.fixture
def draw(raylane, tmp_path):
    def run(objects, *options):
        (tmp_path / "scene.yaml").write_text(STAGE + "".join(f"  - {{{entry}}}\n" for entry in objects))
        assert not raylane("render", "scene.yaml", "-o", "out.pfm", "--size", "96x64", "--spp", "4", *options).stderr
        return read_pfm(tmp_path / "out.pfm")

    return run


@pytest.mark.parametrize("paint", ["tiles", "ice"])
def test_marched_shapes_render_as_their_twins_do(draw, paint):
    paints = ["tiles", paint, "tiles"]
    exact = draw(f"shape: {name}, {keys}, material: {paints[i]}" for i, (name, keys) in enumerate(TWINS))
    marched = draw(
        f"shape: sdf, field: {{type: {name}, {keys}}}, material: {paints[i]}" for i, (name, keys) in enumerate(TWINS)
    )
    assert exact.std() > 0.1 and np.abs(marched - exact).max() < 1e-4


def test_heat_map_is_black_where_nothing_is_marched(draw):
    image = draw(
        ["shape: plane, normal: [0, 1, 0]", f"shape: sdf, field: {{type: sphere, {TWINS[1][1]}}}"], "--mode", "steps"
    )
    assert not image[:, 60:].any() and image[30, 33].max() > 0.1


def cast_at(raylane, tmp_path, field, ray, *options):
    (tmp_path / "scene.yaml").write_text(f"objects: [{{shape: sdf, field: {field}}}]")
    result = raylane("cast", "scene.yaml", "--rays", "-", *options, input=ray)
    return [float(row.split(",")[1]) for row in result.stdout.splitlines()[1:]], result.stderr


@pytest.mark.parametrize(
    ("field", "crossings"),
    [
        ("{type: torus, normal: [0, 0, 1], radius: 2, tube_radius: 0.5}", [2.5, 3.5, 6.5, 7.5]),
        ("{type: cone, from: [0, -1, 0], to: [0, 1, 0], radius: 3, tip_radius: 1}", [3, 7]),
        (
            "{type: capsule, from: [-1, 0, 0], to: [1, 0, 0], radius: 1, scale: [2, 1, 1], translate: [0.5, 0, 0]}",
            [1.5, 9.5],
        ),
        (
            "{type: shell, thickness: 1, field: {type: offset, distance: 1, field: {type: sphere, radius: 1}}}",
            [2.5, 3.5, 6.5, 7.5],
        ),
        ("{type: repeat, count: [2, 1, 1], spacing: 3, field: {type: sphere, radius: 1}}", [4, 6, 7, 9]),
        (
            "{type: subtraction, fields: [{type: sphere, radius: 2}, {type: plane, normal: [1, 0, 0], offset: 1}]}",
            [6, 7],
        ),
    ],
)
def test_keys_reach_the_field(raylane, tmp_path, field, crossings):
    assert cast_at(raylane, tmp_path, field, "-5,0,0,1,0,0", "--all") == (pytest.approx(crossings, abs=1e-12), "")


def test_march_that_runs_out_of_steps_is_a_hit_with_a_warning(raylane, tmp_path):
    beads = "{type: repeat, count: [1000000, 1, 1], spacing: 3, field: {type: sphere, radius: 1}}"
    (t,), warning = cast_at(raylane, tmp_path, beads, "-5,0.9,0.9,1,0,0")
    assert math.isfinite(t) and "ran out of steps" in warning
    view = ("--eye", "-5,0.9,0.9", "--target", "0,0.9,0.9", "--fov", "1e-9", "--size", "1x1", "--spp", "1")
    assert "ran out of steps" in raylane("render", "scene.yaml", *view, "--mode", "steps").stderr


def test_all_hits_in_an_endless_field_end_with_the_ray_or_with_a_warning(raylane, tmp_path):
    """Along the x axis the gyroid is sin x."""
    gyroid = "{type: gyroid, period: 2}"
    assert cast_at(raylane, tmp_path, gyroid, "0.5,0,0,1,0,0,0,1500", "--all") == (
        pytest.approx(np.arange(1500) + 0.5),
        "",
    )
    crossings, warning = cast_at(raylane, tmp_path, gyroid, "0.5,0,0,1,0,0", "--all")
    assert len(crossings) == 1000 and "ran out of steps" in warning


def test_scene_in_the_manual_is_a_drilled_cube(raylane, tmp_path):
    manual = (Path(__file__).resolve().parents[2] / "docs" / "fields.md").read_text()
    (tmp_path / "scene.yaml").write_text(re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)[0])
    area = json.loads(raylane("info", "scene.yaml", "--json").stdout)["area"]
    assert area == pytest.approx(24 - 2 * math.pi / 4 + 2 * math.pi, rel=0.01)
