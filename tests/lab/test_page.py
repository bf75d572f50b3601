"""Links, size, layout and colours."""

from urllib.parse import quote

import pytest


def test_the_address_holds_the_state(lab):
    lab.open()
    lab.drag("march", "o", -2, 3)
    lab.choose("field", "torus")
    lab.choose("shape", "box")
    lab.click("[name=filter]")
    lab.wait(lambda: "filter=false" in lab.browser.current_url)
    lab.finish_picture()
    before = lab.find("main").text
    lab.open(lab.browser.current_url.split("?")[1] + "&utm_source=mail")
    lab.finish_picture()
    assert lab.find("main").text == before and not lab.find("[name=filter]").is_selected()
    lab.click("#reset")
    lab.wait(lambda: lab.browser.current_url == lab.address)


@pytest.mark.parametrize(
    "damage",
    [
        "o=1",
        "o=1,x",
        "o=99,0",
        "d=0,0",
        "n=1e999,1",
        "tilt=",
        "spp=1.5",
        "limit=2",
        "pixel=720,0",
        "field=constructor",
        "shape=<img src=x onerror=alert(1)>",
    ],
)
def test_a_damaged_link_gives_the_default_view_and_stays_text(lab, damage):
    lab.open("q=1,1&" + quote(damage, safe="="))
    assert f"damaged at “{damage}”" in lab.find("#notice").text
    assert lab.run("return document.querySelector('#notice').childElementCount") == 0
    assert lab.numbers("plane", "point") == [0, -1]


def test_the_module_is_under_a_megabyte_and_nothing_comes_from_elsewhere(lab, folder):
    assert (folder / "raylane.wasm").stat().st_size < 1_000_000
    lab.open()
    fetched = lab.run("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert lab.address + "raylane.wasm" in fetched and all(name.startswith(lab.address) for name in fetched)


def test_it_fits_a_phone_in_light_and_dark(lab):
    colours = set()
    for scheme in ("light", "dark"):
        lab.open(width=340, scheme=scheme)
        assert lab.run(
            "return [...document.querySelectorAll('html,.panel,.equation')].every(e => e.scrollWidth <= e.clientWidth)"
        )
        colours.add(lab.find("body").value_of_css_property("background-color"))
    assert len(colours) == 2
