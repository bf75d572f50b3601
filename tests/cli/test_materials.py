"""The materials, textures and attributes of OBJ and PLY files, as they show in a picture."""

import numpy as np
import pytest
from model_files import BLUE, GREEN, QUARTERS, RED, WHITE, as_png, render_square

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
DARK = "sky: {color: [0, 0, 0]}"


def sun(direction):
    return f"{DARK}\nlights: [{{type: sun, direction: {list(direction)}, irradiance: {np.pi}}}]"


@pytest.fixture
def show(raylane, tmp_path):
    """Renders the square with a material of those statements."""
    (tmp_path / "Maps").mkdir()
    (tmp_path / "Maps" / "four colors.png").write_bytes(as_png(QUARTERS))

    def run(statements, face="f 1/1 2/2 3/3 4/4", **options):
        (tmp_path / "square.mtl").write_text(f"newmtl m\n{statements}\n")
        (tmp_path / "square.obj").write_text(f"mtllib square.mtl\nusemtl m\n{SQUARE}{face}\n")
        return render_square(raylane, tmp_path, "square.obj", **options)

    return run


def test_texture_stands_upright_and_multiplies_its_color(show):
    assert show("Kd 0.5\nmap_Kd .\\maps\\FOUR COLORS.png") == pytest.approx(QUARTERS / 2, abs=0.02)


def test_texture_is_scaled_and_then_shifted(show):
    assert show("map_Kd -s -1 1 -o 1 0.5 Maps/four colors.png") == pytest.approx(QUARTERS[::-1, ::-1], abs=0.02)


def test_missing_texture_is_a_warning_and_leaves_the_color(show):
    image = show("Kd 0.25\nmap_Kd gone.png", warning='cannot find "gone.png"')
    assert image == pytest.approx(np.full((2, 2, 3), 0.25), abs=0.02)


def test_emission_map_glows_in_the_dark(show):
    assert show("Ke 2\nmap_Ke Maps/four colors.png", light=DARK) == pytest.approx(2 * QUARTERS, abs=0.02)


def test_sky_shows_through_what_is_not_opaque(show, tmp_path):
    (tmp_path / "left.png").write_bytes(as_png([[WHITE, (0, 0, 0)]]))
    assert show("Kd 0\nd 0.75\nmap_d left.png")[:, :, 0] == pytest.approx(np.array([[0.25, 1]] * 2), abs=0.04)


def test_normals_and_normal_maps_turn_the_surface_toward_the_sun(show, tmp_path):
    (tmp_path / "up.png").write_bytes(as_png([[(0.5, 0.8, 0.9)]]))
    light = sun((0, -0.6, -0.8))
    assert show("Kd 1", light=light).mean() == pytest.approx(0.8, abs=0.01)
    tilted = show("Kd 1", face="vn 0 0.6 0.8\nf 1//1 2//1 3//1 4//1", light=light).mean()
    assert tilted == pytest.approx(1, abs=0.001)
    assert show("Kd 1\nmap_Bump up.png", light=light).mean() == pytest.approx(1, abs=0.01)


def ply(vertex_properties, vertices, face_properties, faces, comment=""):
    def declare(names):
        return "".join(f"property {name}\n" for name in names)

    return (
        f"ply\nformat ascii 1.0\ncomment {comment}\nelement vertex {len(vertices)}\n"
        + declare(["float x", "float y", "float z", *vertex_properties])
        + f"element face {len(faces)}\n"
        + declare(["list uchar int vertex_indices", *face_properties])
        + "end_header\n"
        + "".join(" ".join(map(str, record)) + "\n" for record in [*vertices, *faces])
    )


def test_ply_texture_takes_the_place_of_its_colors(raylane, tmp_path):
    (tmp_path / "scan.png").write_bytes(as_png(QUARTERS))
    vertices = [(x, y, 0, x, y, 9, 9, 9) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    properties = ["float s", "float t", "uchar red", "uchar green", "uchar blue"]
    (tmp_path / "scan.ply").write_text(ply(properties, vertices, [], [(4, 0, 1, 2, 3)], "TextureFile scan.png"))
    assert render_square(raylane, tmp_path, "scan.ply") == pytest.approx(QUARTERS, abs=0.02)


def test_face_colors_tint_the_default_gray(raylane, tmp_path):
    vertices = [(x, y, 0) for y in (1, 0.5, 0) for x in (0, 0.5, 1)]
    colors = zip([0, 1, 3, 4], [RED, GREEN, BLUE, WHITE], strict=True)
    faces = [(4, i, i + 3, i + 4, i + 1, *(255 * share for share in color)) for i, color in colors]
    (tmp_path / "tiles.ply").write_text(ply([], vertices, ["uchar red", "uchar green", "uchar blue"], faces))
    assert render_square(raylane, tmp_path, "tiles.ply") == pytest.approx(0.7 * QUARTERS, abs=0.02)
