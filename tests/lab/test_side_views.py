"""The first three parts show what the closed forms give."""

import math

import numpy as np
import pytest
from pytest import approx
from selenium.webdriver import Keys

CASES = ["Hit", "Behind", "Parallel", "In the plane", "Origin on the plane", "Out of range"]
LEVEL = "q=0,-1&n=0,1"


def assert_equation(lab):
    o, d, q, n = (np.array(lab.numbers("plane", name)) for name in ("origin", "direction", "point", "normal"))
    # What is shown is rounded, and handles lie on sixteenths.
    o, d, q, n = (np.round(16 * vector) / 16 for vector in (o, d, q, n))
    t, length = (q - o) @ n / (d @ n), np.linalg.norm(n)
    expected = {
        "numerator": (q - o) @ n,
        "denominator": d @ n,
        "t": t,
        "distance": (o - q) @ n / length,
        "approach": -d @ n / length,
    }
    assert {name: lab.number("plane", name) for name in expected} == approx(expected, abs=6e-4)
    assert lab.numbers("plane", "position") == approx(o + t * d, abs=6e-4)
    assert lab.text("plane", "case") == ("Hit" if t > 0 else "Behind")
    assert lab.text("plane", "face").startswith("none" if t < 0 else "front" if d @ n < 0 else "back")


@pytest.mark.parametrize(("pointer", "width"), [("mouse", 1280), ("touch", 375)])
def test_each_handle_follows_the_pointer_and_the_equation_follows_it(lab, pointer, width):
    lab.open(width=width)
    for handle, place, name, value in [
        ("o", (-3, 3), "origin", (-3, 3)),
        ("d", (-1, 2), "direction", (2, -1)),
        ("q", (2, -2), "point", (2, -2)),
        ("n", (1, 0), "normal", (-1, 2)),
        ("n", (3, -3.5), "normal", (1, -1.5)),
        ("d", (-5, 2.5), "direction", (-2, -0.5)),
    ]:
        lab.drag("plane", handle, *place, pointer=pointer)
        assert lab.numbers("plane", name) == approx(value, abs=0.13)
        assert_equation(lab)


def test_arrow_keys_move_a_handle(lab):
    lab.open()
    lab.find("#plane [data-handle=o]").send_keys(Keys.RIGHT, Keys.RIGHT, Keys.SHIFT + Keys.DOWN)
    assert lab.numbers("plane", "origin") == approx([-4, 2.4375], abs=6e-4)
    assert_equation(lab)


@pytest.mark.parametrize("plane", ["", "q=0.3125,-0.5&n=-1.1875,0.4375", "q=5.5,3.5&n=0.0625,-7"])
def test_a_button_reaches_every_case(lab, plane):
    lab.open(plane)
    for case in CASES:
        lab.click(f"[data-case={case.lower().replace(' ', '_').replace('the_', '')}]")
        assert lab.text("plane", "case") == case
        assert (lab.number("plane", "denominator") == 0) == (case in ("Parallel", "In the plane"))
        assert (lab.number("plane", "numerator") == 0) == (case in ("Origin on the plane", "In the plane"))


def test_handles_snap_to_the_degenerate_cases(lab):
    lab.open("q=0,-1&n=0.3125,1.4375&o=-4,2")
    slope = -0.3125 / 1.4375
    lab.drag("plane", "d", -2, 2 + 2 * slope + 0.07)
    assert lab.text("plane", "case") == "Parallel"
    lab.drag("plane", "o", -3, -1 - 3 * slope - 0.07)
    assert lab.text("plane", "case") == "In the plane"
    lab.drag("plane", "d", -2, 2)
    assert (lab.text("plane", "case"), lab.text("plane", "t")) == ("Origin on the plane", "0")


def test_a_hit_beyond_the_view_is_marked_at_its_edge(lab):
    lab.open(f"{LEVEL}&o=-4,1&d=2,-0.125")
    assert lab.numbers("plane", "position") == [28, -1]
    (view_x, view_y, width), (x, y, _) = lab.box("#plane .view"), lab.box("#plane .beyond")
    assert ((x - view_x) * 12 / width, (view_y - y) * 12 / width) == approx((5.75, 1 - 9.75 / 16), abs=0.1)


def test_each_step_toward_a_plane_shrinks_by_one_less_the_sine(lab):
    lab.open(f"{LEVEL}&o=-4,2&d=2,-1.5")
    for step in range(4):
        lab.click("[data-action=step]")
        assert lab.number("march", "step") == step + 1
        assert lab.number("march", "step-distance") == approx(3 * 0.4**step, abs=1e-5)
        assert lab.number("march", "step-t") == approx(2 * (1 - 0.4**step), abs=1e-5)
    lab.click("[data-action=back]")
    lab.click("[data-action=play]")
    lab.wait(lambda: lab.number("march", "step") > 4)
    lab.click("[data-action=play]")
    assert lab.find("[data-action=play]").text == "Play"


def test_flattening_the_ray_slows_only_the_plain_march(lab):
    lab.open(LEVEL)
    counts = []
    for _ in range(6):
        counts.append(lab.number("march", "plain-steps"))
        assert lab.number("march", "plain-t") == approx(lab.number("march", "analytic"), abs=1e-4)
        assert lab.number("march", "quick-steps") < 25
        lab.click("[data-action=flatten]")
    assert all(later > 1.5 * earlier for earlier, later in zip(counts, counts[1:], strict=False))


def test_each_field_is_met_where_its_surface_is(lab):
    lab.open(f"{LEVEL}&o=-5,-1&d=1,0")
    for field, t in [("sphere", 3.5), ("box", 3.5), ("torus", 2.9), ("blob", 4.1 - math.sqrt(1.1**2 - 0.2**2))]:
        lab.choose("field", field)
        assert [lab.number("march", "plain-t"), lab.number("march", "quick-t")] == approx([t, t], abs=1e-4)
        assert lab.text("march", "analytic") == ("3.5" if field in ("sphere", "box") else "none")


def test_a_disc_is_the_plane_within_its_radius(lab):
    for x, z in [(1, 0.5), (1.875, 0.5), (1.875, 0.75), (-3, 0)]:
        lab.open(f"{LEVEL}&o={x},2&d=0,-2&z={z}")
        assert (
            lab.number("shape", "test") == approx(math.hypot(x, z), abs=6e-3) and lab.number("shape", "plane-t") == 1.5
        )
        assert lab.number("shape", "t") == (1.5 if math.hypot(x, z) <= 2 else math.inf)


@pytest.mark.parametrize(("shape", "edges"), [("triangle", 3), ("polygon", 5)])
def test_a_polygon_is_the_plane_within_every_edge(lab, shape, edges):
    lab.open(f"{LEVEL}&o=0,2&d=0,-2&shape={shape}")
    verdicts = []
    for x in (-2.5, -1, 0.5, 2.5):
        lab.drag("shape", "o", x, 2)
        heights = lab.numbers("shape", "test")
        verdicts.append(lab.text("shape", "verdict"))
        assert len(heights) == edges and (min(heights) >= 0) == (verdicts[-1] != "Miss")
        assert heights[0] == approx(1.25 if edges == 5 else (4.25 - 0.5 * (x + 2)) / math.hypot(4.25, 0.5), abs=0.02)
    assert verdicts == ["Miss", "Hit on the front", "Hit on the front", "Miss"]


def test_a_box_is_where_its_slabs_overlap(lab):
    for query, overlap, t in [
        ("o=-4,2&d=1,-1", [3, 4.5], 3),
        ("o=-5,0&d=2,-1", [1.5, 2.5], 1.5),
        ("o=0,2&d=1,-1", [3, 2], math.inf),
    ]:
        lab.open(f"{LEVEL}&shape=box&{query}")
        assert (lab.numbers("shape", "test"), lab.number("shape", "t")) == (overlap, t)


def test_a_one_sided_shape_lets_a_ray_through_its_back(lab):
    lab.open(f"{LEVEL}&o=0,-3&d=0,1")
    assert (lab.text("shape", "verdict"), lab.number("shape", "t")) == ("Hit on the back", 2)
    lab.click("[name=onesided]")
    assert lab.text("shape", "verdict") == "Miss" and "back" in lab.text("shape", "reason")
