"""raylane slice: what a section holds, and the files that it is written to."""

import json
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from test_cases import cases

SVG = "{http://www.w3.org/2000/svg}"
CORNERS = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)], float)
SIDES = np.array([[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]])
FACES = SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(12, 3)


def box(low, high):
    """Twelve triangles of three corners each."""
    return (low + CORNERS * np.subtract(high, low))[FACES]


def flipped(triangles):
    return triangles[:, ::-1]


def wall(x0, y0, x1, y1):
    return np.array([[x0, y0, 0], [x1, y1, 0], [x1, y1, 1], [x0, y0, 1]], float)[[[0, 1, 2], [0, 2, 3]]]


@pytest.fixture
def model(tmp_path):
    """Writes triangles to an OBJ file in which none shares a vertex with another."""

    def write(*parts):
        corners = np.concatenate(parts).reshape(-1, 3).tolist()
        lines = [f"v {x!r} {y!r} {z!r}\n" for x, y, z in corners]
        lines += [f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, len(corners), 3)]
        (tmp_path / "part.obj").write_text("".join(lines))
        return "part.obj"

    return write


@pytest.fixture
def scene(tmp_path):
    def write(*objects):
        (tmp_path / "scene.yaml").write_text(f"objects: [{', '.join(objects)}]")
        return "scene.yaml"

    return write


@pytest.fixture
def sections(raylane):
    return lambda *arguments, **keywords: json.loads(raylane("slice", *arguments, "--json", **keywords).stdout)


@pytest.fixture
def bracket(model):
    """An L, 30 by 20 by 4, with a cavity of 2 by 3 and a loose wall. No mirror image of it is like it."""
    return model(
        box([0, 0, 0], [30, 5, 4]), box([0, 0, 0], [5, 20, 4]), flipped(box([1, 15, 1], [3, 18, 3])), wall(9, 9, 12, 13)
    )


def signed_area(points, normal=(0, 0, 1)):
    points = np.array(points, float)
    points = np.pad(points - points[0], ((0, 0), (0, 3 - points.shape[1])))
    return np.cross(points, np.roll(points, -1, 0)).sum(0) @ normal / np.linalg.norm(normal) / 2


@cases("slice")
def test_hard_case_has_its_area_loops_and_chains(sections, mesh, case):
    found = sections(mesh, *(f"--plane={','.join(map(repr, plane))}" for plane in case["planes"]))
    for section, expected, plane in zip(found, case["expect"], case["planes"], strict=True):
        assert (len(section["loops"]), len(section["open"])) == (expected["loops"], expected["open"])
        assert section["area"] == pytest.approx(expected["area"], abs=case["tolerance"])
        assert sum(signed_area(loop, plane[:3]) for loop in section["loops"]) == pytest.approx(section["area"])
        for loop in section["loops"]:
            assert len(set(map(tuple, loop))) == len(loop)
            np.testing.assert_allclose(np.dot(loop, plane[:3]), plane[3], atol=1e-13 * np.abs(plane[:3]).max())


def test_holes_run_clockwise_under_their_outlines(sections, model):
    shells = [box([i, i, i], [20 - i] * 3) for i in range(6)]
    # The second is a solid within a solid, so the third only undoes it, and the fourth is the first cavity.
    part = model(shells[0], shells[1], flipped(shells[2]), flipped(shells[3]), shells[4], flipped(shells[5]))
    [section] = sections(part, "--plane", "z=10")
    assert [signed_area(loop) for loop in section["loops"]] == section["loop_areas"] == [400, -196, 144, -100]
    assert section["parents"] == [-1, 0, 1, 2]
    assert (section["area"], section["perimeter"]) == (248, 224)


def test_plate_with_ten_thousand_holes_has_them_all_under_its_outline(sections, model):
    hole = flipped(np.concatenate([wall(0, 0, 1, 0), wall(1, 0, 0, 1), wall(0, 1, 0, 0)]))
    holes = [np.add(hole, [2 * x + 1, 1, 0]) for x in range(10000)]
    [section] = sections(model(box([0, 0, 0], [20001, 3, 1]), *holes), "--plane", "z=0.5")
    assert section["parents"] == [-1] + [0] * 10000
    assert section["area"] == 60003 - 5000


CUBE = box([0, 0, 0], [2, 2, 2])
FAULTS = {
    "inside out": ([flipped(CUBE)], [4], []),
    "twice over": ([CUBE, CUBE], [4], []),
    "two-sided": ([CUBE, flipped(CUBE)], [4], []),
    "one triangle two-sided": ([CUBE, flipped(CUBE[:1])], [4], []),
    "negative zeros": ([np.where(CUBE[:4] == 0, -0.0, CUBE[:4]), CUBE[4:]], [4], []),
    "needle": ([CUBE, np.array([[[3, 3, 0], [3.25, 3.5, 0.75], [4, 5, 3]]])], [4], []),
    "shared face": ([CUBE, box([2, 0, 0], [4, 2, 2])], [8], []),
    "shared edge": ([CUBE, box([2, 2, 0], [3, 3, 2])], [4, 1], []),
    "filled cavity": ([CUBE, flipped(CUBE / 2 + 0.1), CUBE / 2 + 0.1], [4], []),
    "fin": ([CUBE, wall(2, 2, 5, 6)], [4], [5]),
    "inner wall": ([wall(0, 0, 2, 2), CUBE], [4], [math.sqrt(8)]),
    "two-sided sheet": ([CUBE, wall(3, 0, 3, 7), flipped(wall(3, 0, 3, 7))], [4], [7]),
    "missing wall": ([flipped(CUBE[2:4]), CUBE[4:]], [], [6]),
    "crossed sheets": ([wall(0, 0, *end) for end in [(1, 0), (0, 2), (-1, 0), (0, -2)]], [], [2, 4]),
}


@pytest.mark.parametrize(("parts", "areas", "open_lengths"), FAULTS.values(), ids=FAULTS)
def test_mesh_with_a_fault_gives_what_was_meant(sections, model, parts, areas, open_lengths):
    [section] = sections(model(*parts), "--plane", "z=0.3")
    assert section["loop_areas"] == pytest.approx(areas)
    assert sorted(section["open_lengths"]) == pytest.approx(open_lengths)


def test_object_that_is_inside_out_still_adds_to_the_others(sections, model, scene):
    both = scene(f"{{shape: mesh, file: {model(flipped(CUBE))}}}", "{shape: box, min: [1, 1, 0], max: [3, 3, 2]}")
    [section] = sections(both, "--plane", "z=1")
    assert (section["area"], section["perimeter"], len(section["loops"][0])) == (7, 12, 8)


@pytest.mark.parametrize("seed", range(4))
def test_union_of_tumbled_boxes_agrees_with_shapely(sections, model, seed):
    shapely = pytest.importorskip("shapely")
    random = np.random.default_rng(seed)
    turns = [np.linalg.qr(random.normal(size=(3, 3)))[0] for _ in range(60)]
    solids = [CORNERS * random.uniform(0.2, 4, 3) @ (q * np.linalg.det(q)) + random.uniform(0, 6, 3) for q in turns]
    for section in sections(model(*(solid[FACES] for solid in solids)), "--layer-height", 1):
        z = section["plane"][3]
        cuts = [[a + (b - a) * (z - a[2]) / (b[2] - a[2]) for a in s for b in s if a[2] <= z < b[2]] for s in solids]
        union = shapely.union_all([shapely.MultiPoint(points).convex_hull for points in cuts if points])
        assert (section["area"], section["perimeter"]) == pytest.approx((union.area, union.length), rel=1e-11)
        holes = sum(len(part.interiors) for part in shapely.get_parts(union))
        assert sum(area < 0 for area in section["loop_areas"]) == holes


def test_field_is_contoured_to_the_tolerance(sections, scene):
    ring = scene("{shape: sdf, field: {type: torus, radius: 3, tube_radius: 1}, scale: [-2, 1, 2]}")
    level, upright = sections(ring, "--plane", "y=0.6", "--plane", "x=0", "--tolerance", 1e-6)
    assert level["loop_areas"] == pytest.approx([math.pi * 7.6**2, -math.pi * 4.4**2], rel=3e-6)
    np.testing.assert_allclose(np.linalg.norm(np.array(level["loops"][0])[:, ::2], axis=1), 7.6, rtol=1e-12)
    assert upright["loop_areas"] == pytest.approx([2 * math.pi] * 2, rel=2e-5)


def test_field_keeps_its_corners_and_follows_the_rule_at_its_faces(sections, scene):
    block = "{type: box, min: [0, 0, 0], max: [4, 3, 2]}"
    slot = "{type: box, min: [1, 1, 0], max: [2, 2, 2]}"
    part = scene(f"{{shape: sdf, field: {{type: subtraction, fields: [{block}, {slot}]}}}}")
    bottom, middle, top = sections(part, "--plane", "z=0", "--plane", "z=1", "--plane", "z=2")
    for section in bottom, middle:
        assert section["loop_areas"] == pytest.approx([12, -1], abs=1e-5)
        assert section["perimeter"] == pytest.approx(18, rel=2e-4)
    assert top["loops"] == top["open"] == []


def test_objects_with_no_finite_section_are_named(raylane, scene):
    endless = "{shape: plane, normal: [0, 1, 0]}", "{shape: sdf, field: {type: gyroid, period: 1}}"
    result = raylane("slice", scene(*endless, "{shape: sphere, radius: 1}"), "--plane", "x=0", "--json")
    assert re.findall(r"object (\d) is left out: an infinite (\w+)", result.stderr) == [("0", "plane"), ("1", "field")]
    assert json.loads(result.stdout)[0]["area"] == pytest.approx(math.pi, rel=1e-14)


@pytest.mark.parametrize(
    ("direction", "planes", "area"),
    [("z", [[0, 0, 1, 4], [0, 0, 1, 6]], 48), ("-X", [[-1, 0, 0, d] for d in (-6, -4, -2)], 32), ("0,5,0", None, 24)],
)
def test_layers_lie_at_mid_height(sections, model, direction, planes, area):
    layers = sections(model(box([1, 2, 3], [7, 10, 7])), "--layer-height", 2, "--direction", direction)
    assert [layer["area"] for layer in layers] == [area] * (96 // area)
    assert planes in (None, [layer["plane"] for layer in layers])


def test_layers_of_a_real_part_sum_to_its_volume(sections, outside_data):
    trimesh = pytest.importorskip("trimesh")
    path = outside_data / "meshes" / "fandisk.obj"
    layers = sections(path, "--layer-height", 0.005, "--direction", "1,2,3")
    assert sum(layer["area"] for layer in layers) * 0.005 == pytest.approx(trimesh.load(path).volume, rel=1e-5)


def test_planes_come_from_a_table_in_their_order(sections, bracket):
    table = "d,nx,ny,nz\n2,0,0,1\n20,1,0,0\n0.5,0,0,1\n2,0,0,1\n"
    assert [section["area"] for section in sections(bracket, "--planes", "-", input=table)] == [219, 20, 225, 219]


def test_summary_counts_loops_and_gives_the_volume(raylane, bracket):
    lines = raylane("slice", bracket, "--layer-height", 1).stdout.splitlines()
    assert lines[1].split() == ["0", "0,0,1,0.5", "225", "100", "1", "0", "1"]
    assert lines[2].split() == ["1", "0,0,1,1.5", "219", "110", "1", "1", "0"]
    assert lines[-1] == "volume of the layers: 888"


def test_json_file_is_what_is_printed_whatever_the_threads(raylane, bracket, tmp_path):
    raylane("slice", bracket, "--layer-height", 0.01, "-o", "layers.JSON", "--threads", 3)
    printed = raylane("slice", bracket, "--layer-height", 0.01, "--json", "--threads", 1).stdout
    assert (tmp_path / "layers.JSON").read_text() == printed


def svg_polylines(group, kind):
    steps = group.find(f"{SVG}path[@class='{kind}']").get("d").split()
    return [np.array([pair.split(",") for pair in re.split("[MLZ]", line) if pair], float) for line in steps]


@pytest.mark.parametrize(("unit", "scale"), [("mm", 1), ("in", 25.4), ("um", 0.001)])
def test_svg_is_at_true_scale_and_not_mirrored(raylane, bracket, tmp_path, unit, scale):
    raylane("slice", bracket, "--plane", "z=2", "--unit", unit, "-o", "part.svg")
    root = ElementTree.parse(tmp_path / "part.svg").getroot()
    assert [root.get("width"), root.get("height")] == [size + "mm" for size in root.get("viewBox").split()[2:]]
    outline, hole = svg_polylines(root[0], "loops")
    np.testing.assert_allclose(np.ptp(outline, axis=0), [30 * scale, 20 * scale])
    # The page's y runs down, so the cavity near the top of the L is near the least y.
    np.testing.assert_allclose(hole.min(0) - outline.min(0), [scale, 2 * scale])
    assert signed_area(outline) * signed_area(hole) < 0


def test_svg_lays_layers_side_by_side_on_its_page(raylane, bracket, tmp_path):
    assert "open chains" in raylane("slice", bracket, "--layer-height", 0.5, "-o", "layers.svg").stderr
    root = ElementTree.parse(tmp_path / "layers.svg").getroot()
    outlines = [svg_polylines(group, "loops")[0] for group in root[:-1]]
    assert [text.text for text in root.iter(f"{SVG}text")] == [f"{i}: z = {0.25 + i / 2}" for i in range(8)]
    for i, outline in enumerate(outlines):
        assert outline.min() > 0
        assert all(outline.max(0) < np.array(root.get("viewBox").split()[2:], float))
        assert all(any(np.abs(outline.min(0) - other.min(0)) > [30, 20]) for other in outlines[:i])
    np.testing.assert_allclose(np.ptp(svg_polylines(root[0], "open")[0], axis=0), [3, 4])


def read_dxf(path):
    drawing = pytest.importorskip("ezdxf").readfile(path)
    auditor = drawing.audit()
    assert not auditor.errors
    assert not auditor.fixes
    return drawing, drawing.modelspace().query("LWPOLYLINE")


def test_dxf_states_its_unit_and_has_a_layer_for_each_section(raylane, bracket, tmp_path):
    raylane("slice", bracket, "--layer-height", 1, "--unit", "cm", "-o", "layers.dxf")
    drawing, lines = read_dxf(tmp_path / "layers.dxf")
    assert drawing.units == 5
    assert all(line.dxf.layer in drawing.layers for line in drawing.modelspace())
    assert [line.dxf.layer for line in lines if not line.closed] == ["SECTION_0_OPEN"]
    areas = [signed_area(line.get_points("xy")) for line in lines if line.dxf.layer == "SECTION_1"]
    assert areas == pytest.approx([225, -6])


def test_dxf_in_place_has_the_points_in_space(raylane, sections, bracket, tmp_path):
    planes = [f"--plane={plane}" for plane in ("0,0,2,4", "0,0,-1,-2", "1,0,0,2", "1,2,3,30", "0.01,0,1,2")]
    raylane("slice", bracket, *planes, "--in-place", "-o", "cuts.dxf")
    expected = [line for section in sections(bracket, *planes) for line in section["loops"] + section["open"]]
    for line, points in zip(read_dxf(tmp_path / "cuts.dxf")[1], expected, strict=True):
        np.testing.assert_allclose([vertex.xyz for vertex in line.vertices_in_wcs()], points, atol=1e-12)


@pytest.mark.parametrize("name", ["none.svg", "none.dxf"])
def test_empty_drawing_comes_with_a_warning(raylane, bracket, tmp_path, name):
    assert "no plane cuts anything" in raylane("slice", bracket, "--plane", "z=9", "-o", name).stderr
    assert not re.search(r"\b(nan|inf)\b", (tmp_path / name).read_text())


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 2, "needs planes"),
        ("--plane 0,0,1", 2, "nx,ny,nz,d"),
        ("--plane 0,0,0,1", 2, "normal of zero"),
        ("--plane z=1 --layer-height 1", 2, "only one of"),
        ("--plane z=1 --direction y", 2, "goes with --layer-height"),
        ("--layer-height 0", 2, "above 0"),
        ("--layer-height 1 --direction up", 2, "an axis"),
        ("--layer-height 1 -o a.png", 2, ".svg, .dxf or .json"),
        ("--layer-height 1 -o a.svg --json", 2, "not both"),
        ("--layer-height 1 -o nowhere/a.svg", 1, "nowhere/a.svg"),
        ("--layer-height 1e-9", 1, "the limit is 1000000"),
        ("--layer-height 9", 0, "there are no layers"),
    ],
)
def test_mistake_is_explained(raylane, bracket, arguments, status, words):
    assert words in raylane("slice", bracket, *arguments.split(), status=status).stderr
