"""Serves the folder that RAYLANE_LAB names, or else build/lab, on loopback, and opens it in headless Chromium."""

import math
import os
import re
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.ui import WebDriverWait

from bench.browser import browse

BUILD = Path(__file__).resolve().parents[2] / "build"


class Lab:
    def __init__(self, browser, address):
        self.browser, self.address, self.run = browser, address, browser.execute_script

    def open(self, query="", width=1280, scheme="light"):
        """One sample a pixel, unless the query says otherwise, keeps the worker from slowing the tests."""
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        self.browser.get(f"{self.address}?{query}" + ("" if "spp" in query else "&spp=1"))
        self.wait(lambda: self.find("#notice").get_attribute("class") == "")

    def wait(self, condition):
        return WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def reveal(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def click(self, selector):
        self.reveal(selector).click()

    def choose(self, key, value):
        self.click(f"[name={key}][value={value}] + span")

    def text(self, part, name):
        return self.find(f"#{part} [data-show={name}]").text

    def numbers(self, part, name):
        text = self.text(part, name).replace("−", "-").replace("∞", "inf")
        return [float(word) for word in re.findall(r"-?(?:inf|\d[\d.]*(?:e[-+]\d+)?)", text)] or [math.nan]

    def number(self, part, name):
        return self.numbers(part, name)[0]

    def stroke(self, start, *points, pointer="mouse"):
        """In the window's pixels."""
        actions = ActionBuilder(self.browser, mouse=PointerInput(pointer, pointer), duration=0)
        actions.pointer_action.move_to_location(*map(round, start)).pointer_down()
        for point in points:
            actions.pointer_action.move_to_location(*map(round, point))
        actions.pointer_action.pointer_up()
        actions.perform()

    def box(self, selector):
        box = self.run("return arguments[0].getBoundingClientRect()", self.find(selector))
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"]

    def drag(self, part, handle, x, y, pointer="mouse"):
        """To a point of the side view, which is 12 units wide."""
        self.reveal(f"#{part} .view")
        middle_x, middle_y, width = self.box(f"#{part} .view")
        start, end = (
            self.box(f"#{part} [data-handle={handle}]")[:2],
            (middle_x + x * (width - 2) / 12, middle_y - y * (width - 2) / 12),
        )
        self.stroke(start, [(a + b) / 2 for a, b in zip(start, end, strict=True)], end, pointer=pointer)

    def finish_picture(self):
        self.wait(lambda: len(set(self.numbers("ground", "tally"))) == 1)


@pytest.fixture(scope="session")
def folder():
    return Path(os.environ.get("RAYLANE_LAB", BUILD / "lab")).resolve()


@pytest.fixture(scope="session")
def visit(folder):
    with browse(folder) as (browser, address):
        yield Lab(browser, address)


@pytest.fixture
def lab(visit):
    yield visit
    assert [entry["message"] for entry in visit.browser.get_log("browser") if entry["level"] == "SEVERE"] == []


@pytest.fixture
def native(tmp_path):
    """Runs the raylane command in tmp_path, and returns what it prints."""
    command = Path(os.environ.get("RAYLANE", BUILD / "raylane")).resolve()
    return lambda *words, input=None: subprocess.run(
        [command, *map(str, words)], cwd=tmp_path, input=input, check=True, capture_output=True, text=True
    ).stdout
