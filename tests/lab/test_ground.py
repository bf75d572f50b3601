"""The grounded scene, and the module against the native library."""

import math
import struct

import numpy as np
from pytest import approx
from selenium.webdriver import Keys

ODD_VIEW = "orbit=-35&pitch=12&height=-0.3&tilt=4&checker=2.5&sun=70&elevation=25"
RECORD = ("object", "t", "position", "normal", "uv")


def canvas_pixels(lab):
    return np.array(
        lab.run(
            "return Array.from(document.querySelector('canvas').getContext('2d').getImageData(0, 0, 720, 450).data)"
        )
    ).reshape(450, 720, 4)[..., :3]


def download(lab, action, path):
    lab.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(path.parent)})
    lab.click(f"[data-action={action}]")
    lab.wait(lambda: path.exists() and path.stat().st_size)
    return path.read_bytes()


def test_a_clicked_pixel_has_its_closed_form_whatever_the_checker(lab):
    lab.open("orbit=0&pitch=30")
    lab.reveal("canvas")
    x, y, width = lab.box("canvas")
    lab.stroke((x + 0.1 * width, y + 0.27 * width))
    column, row = lab.numbers("ground", "pixel")
    assert (column, row) == approx((432, 419), abs=2)
    right, down = np.array([column - 359.5, row - 224.5]) * math.tan(math.radians(15)) / 225
    sine, cosine = 0.5, math.sqrt(0.75)
    eye, direction = (
        np.array([0, 1 + 9 * sine, 9 * cosine]),
        np.array([right, -sine - down * cosine, -cosine + down * sine]),
    )
    t = -eye[1] / direction[1]
    assert lab.text("ground", "object") == "0, the plane, front" and lab.number("ground", "t") == approx(t, abs=6e-4)
    assert lab.numbers("ground", "position") == approx(eye + t * direction, abs=6e-4)

    record = [lab.text("ground", name) for name in RECORD]
    lab.finish_picture()
    before = canvas_pixels(lab)
    lab.find("[name=checker]").send_keys(Keys.RIGHT, Keys.RIGHT)
    lab.finish_picture()
    assert [lab.text("ground", name) for name in RECORD] == record and (canvas_pixels(lab) != before).mean() > 0.2
    lab.find("[name=height]").send_keys(Keys.LEFT)
    assert lab.numbers("ground", "position")[1] == -0.05


def test_pointer_and_keys_orbit(lab):
    lab.open()
    lab.reveal("canvas")
    x, y, _ = lab.box("canvas")
    lab.stroke((x, y), (x - 15, y), (x - 30, y + 25), pointer="touch")
    lab.find("canvas").send_keys(Keys.RIGHT, Keys.ENTER)
    lab.wait(lambda: "orbit=35&pitch=12" in lab.browser.current_url)
    assert lab.text("ground", "object").startswith("1, the sphere") and lab.number("ground", "t") == approx(8, abs=1e-3)


def test_the_horizon_aliases_and_then_clears(lab):
    def roughness(query):
        lab.open(f"checker=4&elevation=90&{query}")
        lab.finish_picture()
        return canvas_pixels(lab)[128:140, :100, 1].std(axis=1).mean()

    aliased = roughness("filter=false")
    assert roughness("filter=false&spp=16") < aliased / 2 and roughness("filter=true") < aliased / 5


def test_the_downloaded_scene_is_drawn_alike_by_the_command(lab, native, tmp_path):
    lab.open(f"{ODD_VIEW}&filter=false&spp=2")
    lab.finish_picture()
    words = download(lab, "save-scene", tmp_path / "grounded.yaml").decode().splitlines()[0].split()
    assert words[:2] == ["#", "raylane"]
    saved = download(lab, "save-picture", tmp_path / "grounded.png")
    assert saved[:4] == b"\x89PNG" and struct.unpack(">II", saved[16:24]) == (720, 450)
    native(*words[2:])
    theirs = lab.browser.execute_async_script(
        """const [bytes, done] = arguments;
        createImageBitmap(new Blob([new Uint8Array(bytes)]), {colorSpaceConversion: "none"}).then((bitmap) => {
          const context = new OffscreenCanvas(720, 450).getContext("2d");
          context.drawImage(bitmap, 0, 0);
          done(Array.from(context.getImageData(0, 0, 720, 450).data));
        });""",
        list((tmp_path / "grounded.png").read_bytes()),
    )
    # The two C libraries may round a sine differently.
    assert (np.reshape(theirs, (450, 720, 4))[..., :3] != canvas_pixels(lab)).mean() < 1e-3


def test_the_modules_hits_are_the_native_librarys_bit_for_bit(lab, native, tmp_path):
    lab.open()
    scene, rows = lab.browser.execute_async_script(
        """const [done] = arguments;
        import("./engine.js").then(async ({compileEngine, startEngine}) => {
          const engine = await startEngine(await compileEngine()), rows = [];
          engine.call("set_ground", -35, 12, -0.3, 4, 1, 1, 0, 45);
          for (let pixel = 0; pixel < 720 * 450; pixel += 157) {
            const hit = engine.call("pick", 720, 450, pixel % 720, Math.floor(pixel / 720));
            const names = ["origin", "direction", "t", "position", "normal", "front", "object", "primitive", "uv"];
            rows.push(names.flatMap((name) => hit.vector(name)).join(","));
          }
          done([engine.call("write_scene", 720, 450, 1).text("scene"), rows]);
        });"""
    )
    ours = np.array([row.split(",") for row in rows], float)
    (tmp_path / "scene.yaml").write_text(scene)
    np.save(tmp_path / "rays.npy", ours[:, :6])
    native("cast", "scene.yaml", "--rays", "rays.npy", "-o", "hits.npy")
    assert set(ours[:, 14]) == {-1, 0, 1, 2, 3}
    np.testing.assert_array_equal(ours[:, 6:], np.load(tmp_path / "hits.npy")[:, 1:])
