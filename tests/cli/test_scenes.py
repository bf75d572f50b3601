"""Scene files: what each key means, and how mistakes are reported."""

import csv
import io
import json
import math
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
BOX = "shape: box, min: [0, 0, 0], max: [1, 2, 3]"


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="scene.yaml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write_file


@pytest.fixture
def info(raylane, write):
    return lambda scene: json.loads(raylane("info", write(scene), "--json").stdout)


@pytest.fixture
def cast(raylane, write):
    """The t and the object of each ray's hit."""

    def run(scene, *rays):
        table = "".join(",".join(map(str, ray)) + "\n" for ray in rays)
        rows = csv.DictReader(io.StringIO(raylane("cast", write(scene), "--rays", "-", input=table).stdout))
        return [(pytest.approx(float(row["t"])), int(row["object"])) for row in rows]

    return run


def test_each_shape_is_where_its_keys_say_and_has_its_place_as_id(cast):
    scene = """objects:
      - {shape: plane, normal: [0, 0, 2], offset: -40}
      - {shape: sphere, center: [10, 0, 0], radius: 2}
      - {shape: disc, center: [20, 0, 3], normal: [0, 0, 1], radius: 0.5}
      - {shape: box, min: [29, -1, 0], max: [31, 1, 4]}
      - {shape: polygon, vertices: [[39, -1, 5], [41, -1, 5], [41, 1, 5], [39, 1, 5]]}
      - {shape: mesh, vertices: [[49, -1, 6], [51, -1, 6], [50, 1, 6]], triangles: [[0, 1, 2]]}
    """
    hits = cast(scene, *[(10 * i, 0, 10, 0, 0, -1) for i in range(6)])
    assert hits == [(30, 0), (8, 1), (7, 2), (6, 3), (5, 4), (4, 5)]


def test_one_sided_object_is_unseen_from_behind(cast):
    scene = "objects: [{shape: plane, point: [0, 1, 0], normal: [0, 1, 0], sides: front, mask: 0b101}]"
    assert cast(scene, (0, 3, 0, 0, -1, 0), (0, 0, 0, 0, 1, 0)) == [(2, 0), (math.inf, -1)]


def test_material_changes_no_hit(raylane, write):
    def table(material):
        scene = write("objects: [{shape: plane, normal: [0, 1, 0], material: " + material + "}]")
        return raylane("cast", scene, "--rays", "-", input="-3.5,1,2,0.1,-1,0.3\n").stdout

    assert table("{color: 0.5}") == table("{color: {type: checker, frequency: 7}}")


@pytest.mark.parametrize(
    ("keys", "bounds"),
    [
        ("scale: 2", [[0, 0, 0], [2, 4, 6]]),
        ("scale: [-1, 1, 2]", [[-1, 0, 0], [0, 2, 6]]),
        ("rotate: [0, 0, 90]", [[-2, 0, 0], [0, 1, 3]]),
        ("rotate: [90, 90, 0]", [[0, -3, -1], [2, 0, 0]]),
        ("rotate: {axis: [5, 5, 5], angle: 120}", [[0, 0, 0], [3, 1, 2]]),
        ("translate: [10, 0, 0], rotate: [0, 0, 90], scale: [2, 1, 1]", [[8, 0, 0], [10, 2, 3]]),
        ("matrix: [[0, 1, 0, 5], [1, 0, 0, 6], [0, 0, 1, 7]]", [[5, 6, 7], [7, 7, 10]]),
        ("matrix: [[1, 0, 0, 5], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", [[5, 0, 0], [6, 2, 3]]),
    ],
)
def test_objects_are_scaled_then_rotated_then_translated(info, keys, bounds):
    assert info(f"objects: [{{{BOX}, {keys}}}]")["bounds"] == [pytest.approx(corner, abs=1e-12) for corner in bounds]


def test_model_is_found_beside_the_scene_and_loaded_once(raylane, write):
    write("mtllib absent.mtl\nusemtl paint\n" + TRIANGLE, "parts/a b.obj")
    scene = write("objects: [{shape: mesh, file: a b.obj}, {shape: mesh, file: a b.obj, scale: 3}]", "parts/s.YML")
    result = raylane("info", scene, "--json")
    assert json.loads(result.stdout)["area"] == pytest.approx(0.5 + 4.5)
    assert result.stderr == raylane("info", "parts/a b.obj").stderr != ""


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(info):
    scene = """objects:
      - &small {shape: sphere, radius: &one 1}
      - &large {<<: *small, radius: 2}
      - {<<: [*large, *small], center: [*one, 0, 0]}
      - *small
    """
    assert info(scene)["area"] == pytest.approx(4 * math.pi * (1 + 4 + 4 + 1))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "---\n" + text + "---\n",
        lambda text: text.replace("\n", "  \n\n").rstrip(),
    ],
)
def test_way_of_saving_changes_nothing(info, save):
    text = (ROOT / "examples" / "grounded.yaml").read_text()
    assert info(save(text)) == info(text)


def test_scenes_in_the_manual_load(info):
    scenes = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "scenes.md").read_text(), re.DOTALL)
    assert [info(scene)["area"] for scene in scenes] == pytest.approx([4 * math.pi, 9 * math.pi, 36])


def test_thousands_of_materials_and_anchors_load(info):
    count = 20000
    materials = "".join(f"  m{i}: &m{i} {{color: 0.5}}\n" for i in range(count))
    objects = "".join(f"  - {{shape: sphere, radius: 1, material: {'*' * (i % 2)}m{i}}}\n" for i in range(count))
    assert info(f"materials:\n{materials}objects:\n{objects}")["area"] == pytest.approx(4 * math.pi * count)


# In each, ^ marks the place that the message must give.
MISTAKES = [
    ("objects:\n  - {shape: sphere, ^raduis: 1}", 'unknown key "raduis" in a sphere; did you mean "radius"?'),
    ("objects: [{^shpae: sphere, radius: 1}]", 'did you mean "shape"?'),
    ("objects: [^{scale: 2, radius: 1}]", 'an object needs the key "shape"'),
    ("objects: [{shape: ^disk}]", 'did you mean "disc"?'),
    ("objects: [{shape: ^teapot}]", "expected plane, disc, polygon, box, sphere, mesh or sdf"),
    ("objects: [{shape: sdf, field: {type: ^spere}}]", 'did you mean "sphere"'),
    ("objects: [{shape: sdf, field: {type: union, fields: [{type: sphere, radius: ^-1}]}}]", "positive"),
    ("objects: [{shape: sdf, field: {type: union, fields: ^[]}}]", "one field or more"),
    ("objects: [{shape: sdf, field: ^{type: smooth_union, fields: [{type: gyroid, period: 1}]}}]", "smoothness"),
    ("objects: [{shape: sdf, field: {type: twist, rate: 9, field: ^{type: gyroid, period: 1}}}]", "bounded"),
    ("objects: [{shape: sdf, field: {type: rounded_box, min: [0, 0, 0], max: [1, 1, 1], radius: ^2}}]", "0 to 0.5"),
    ("objects: [{shape: sdf, field: {type: gyroid, period: 1, scale: ^0}}]", "must not be zero"),
    ("objects: [{shape: sdf, field: " + "{type: transform, field: " * 24 + "^{}" + "}" * 25 + "]", "24 deep"),
    ("objects: [^{shape: sphere}]", 'a sphere needs the key "radius"'),
    ("objects: [{shape: sphere, radius: 1, ^radius: 2}]", 'duplicate key "radius"'),
    ("objects: [{shape: sphere, radius: ^-1}]", "radius"),
    ("objects: [{shape: sphere, radius: ^big}]", 'expected a number, not "big"'),
    ("objects: [{shape: sphere, radius: ^1e999}]", "finite"),
    ("objects: [{shape: sphere, radius: 1,^5}]", "decimals need a point"),
    ("objects: [{shape: sphere, ^radius:1}]", "a colon needs a space"),
    ("objects:\n- shape: sphere\n  radius: ^1,5", "decimal point"),
    ("objects: [{shape: sphere, radius: 1, center: ^[1, 2]}]", "expected 3 numbers"),
    ("objects: [{shape: plane, point: [0, 0, 0], normal: ^[0, 0, 0]}]", "normal"),
    ("objects: [{shape: plane, point: [0, 0, 0], normal: [0, 1, 0], offset: ^1}]", "not both"),
    ("objects: [{shape: disc, radius: 1, normal: ^[0, 0, 0]}]", "normal"),
    ("objects: [{shape: polygon, vertices: ^[[0, 0, 0], [4, 0, 0], [1, 1, 0], [0, 4, 0]]}]", "convex"),
    ("objects: [{shape: mesh, vertices: [[0, 0, 0]], triangles: [[0, 0, 0], ^[0, 1, 0]]}]", "no vertex 1"),
    ("objects: [{shape: mesh, file: ^absent.obj}]", "absent.obj"),
    ("objects: [{" + BOX + ", scale: ^[1, 0, 1]}]", "zero"),
    ("objects: [{" + BOX + ", matrix: ^[[1, 0, 0, 0], [2, 0, 0, 0], [0, 0, 1, 0]]}]", "transform"),
    ("objects: [{" + BOX + ", matrix: ^[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]]}]", "last row"),
    ("objects: [{" + BOX + ", scale: 2, matrix: ^[]}]", "not both"),
    ("objects: [{" + BOX + ", mask: ^0}]", "at least one bit"),
    ("objects: [{" + BOX + ", sides: ^back}]", "expected both or front"),
    ("materials: {chalk: {}}\nobjects: [{" + BOX + ", material: ^chalck}]", 'did you mean "chalk"?'),
    ("materials: {a: {}, ^a: {}}\nobjects: []", 'duplicate material "a"'),
    ("materials: {a: {color: ^[255, 0, 0]}}\nobjects: []", "from 0 to 1"),
    ("materials: {a: {^colour: 1}}\nobjects: []", 'did you mean "color"?'),
    ("materials: {a: {color: {type: checker, frequency: ^0}}}\nobjects: []", "above 0"),
    ("lights: [{type: sun, irradiance: 1, direction: ^[0, 0, 0]}]\nobjects: []", "direction"),
    ("lights: [{type: point, position: [0, 0, 0], intensity: ^-1}]\nobjects: []", "negative"),
    ("camera: {eye: [1, 1, 1], target: ^[1, 1, 1]}\nobjects: []", "differ"),
    ("camera: {eye: [1, 1, 1], fov: ^200}\nobjects: []", "fov"),
    ("sky: {image: a.hdr, ^horizon: 1}\nobjects: []", "a sky with an image"),
    ("materials: {m: {type: diffuse, metallic: ^1}}\nobjects: []", "pbr"),
    ("materials: {m: {roughness: ^2}}\nobjects: []", "from 0 to 1"),
    ("materials: {m: {opacity: ^-1}}\nobjects: []", "from 0 to 1"),
    ("materials: {m: {type: glass, ior: ^0.5}}\nobjects: []", "from 1 to 10"),
    ("materials: {m: {type: glass, thin: ^maybe}}\nobjects: []", "true or false"),
    ("materials: {m: {color: {type: checker, width: ^0.1}}}\nobjects: []", "grid or stripes"),
    ("materials: {m: {color: {image: a.png, ^chanel: red}}}\nobjects: []", "an image"),
    ("camera: {pose: ^[[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}\nobjects: []", "no scale"),
    ("camera: {eye: [0, 0, 1], fov: ^30, view_height: 2}\nobjects: []", "only one"),
    ("version: ^2\nnovelty: 1", "version 1, not 2"),
    ("^camera: {eye: [1, 1, 1]}", 'needs the key "objects"'),
    ("objects: ^{shape: sphere}", "expected a list of objects"),
    ("objects:\n^\t- {shape: sphere}", "tab"),
    ("version:^\xa01\nobjects: []", "no-break space"),
    ("^```yaml\nobjects: []\n```", "Markdown fence"),
    ("objects: [{shape: sphere^]", "from line 1"),
    ("objects: []\n---\n^objects: []", "second YAML document"),
    ("objects: &all [^*all]", "anchor"),
    ("objects: " + "[" * 63 + "^" + "[" * 5000, "nested more than 64 deep"),
]


@pytest.mark.parametrize(("marked", "reason"), MISTAKES, ids=[marked[:90] for marked, _ in MISTAKES])
def test_mistake_is_reported_at_its_line_and_column(raylane, write, marked, reason):
    before = marked[: marked.index("^")].split("\n")
    message = raylane("info", write(marked.replace("^", "")), status=1).stderr
    assert f"scene.yaml:{len(before)}:{len(before[-1]) + 1}: " in message
    assert reason in message


def test_aliases_that_multiply_without_end_are_refused(raylane, write):
    levels = "".join(f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]\n" for i in range(30))
    assert "aliases expand" in raylane("info", write("a0: &a0 1\n" + levels), status=1).stderr


@pytest.mark.parametrize(("content", "reason"), [(b"# nothing\n", "empty"), (b"objects: []\n# caf\xe9 \n", ":2:")])
def test_file_that_is_not_a_scene_says_why(raylane, write, content, reason):
    assert reason in raylane("info", write(content), status=1).stderr
