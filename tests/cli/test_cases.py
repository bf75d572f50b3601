"""Each folder of tests/cases holds a mesh of a kind that other tools get wrong, a query, and the exact answer."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

CASES = Path(__file__).resolve().parents[1] / "cases"


def cases(query):
    found = {path.parent: json.loads(path.read_text()) for path in sorted(CASES.glob("*/case.json"))}
    chosen = [pytest.param(f / case["mesh"], case, id=f.name) for f, case in found.items() if case["query"] == query]
    assert chosen
    return pytest.mark.parametrize(("mesh", "case"), chosen)


def cast(raylane, mesh, case, *options):
    """The ray and t of each row."""
    rays = "".join(",".join(map(repr, ray)) + "\n" for ray in case["rays"])
    lines = raylane("cast", mesh, "--rays", "-", *options, input=rays).stdout.splitlines()[1:]
    return [(int(line.split(",")[0]), float(line.split(",")[1])) for line in lines]


def assert_rows(rows, expected, case):
    assert [ray for ray, _ in rows] == [ray for ray, _ in expected]
    np.testing.assert_allclose([t for _, t in rows], [t for _, t in expected], rtol=0, atol=case["tolerance"])


@cases("closest")
def test_nearest_hit_is_exact(raylane, mesh, case):
    expected = [(ray, math.inf if t is None else t) for ray, t in enumerate(case["expect"])]
    assert_rows(cast(raylane, mesh, case), expected, case)


@cases("all")
def test_every_hit_is_listed_once(raylane, mesh, case):
    expected = [(ray, t) for ray, ts in enumerate(case["expect"]) for t in ts]
    assert_rows(cast(raylane, mesh, case, "--all"), expected, case)


@cases("info")
def test_model_has_its_triangles_area_and_bounds(raylane, mesh, case):
    info = json.loads(raylane("info", mesh, "--json").stdout)
    assert info["triangles"] == case["expect"]["triangles"]
    for key in ("area", "bounds"):
        np.testing.assert_allclose(info[key], case["expect"][key], rtol=0, atol=case["tolerance"])


def near(raylane, mesh, case):
    points = "".join(",".join(map(repr, point)) + "\n" for point in case["points"])
    return np.genfromtxt(
        raylane("near", mesh, "--points", "-", input=points).stdout.splitlines(), delimiter=",", names=True
    )


@cases("inside")
def test_inside_is_exact(raylane, mesh, case):
    assert (near(raylane, mesh, case)["inside"] == 1).tolist() == case["expect"]


@cases("distance")
def test_signed_distance_is_right(raylane, mesh, case):
    np.testing.assert_allclose(near(raylane, mesh, case)["distance"], case["expect"], rtol=0, atol=case["tolerance"])
