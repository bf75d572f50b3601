"""Times the laboratory in headless Chromium: python -m bench.lab BUILD_FOLDER"""

import sys
import time
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from .browser import browse

ROUNDS = 5
MOVES = 120

WAIT_FOR_PICTURE = """
const done = arguments[0];
new PerformanceObserver((marks) => done(marks.getEntries()[0].startTime)).observe({type: "mark", buffered: true});
"""

WATCH_FRAMES = """
window.frameTimes = [];
const note = (time) => (frameTimes.push(time), requestAnimationFrame(note));
requestAnimationFrame(note);
"""


def time_first_picture(folder: Path) -> float:
    """In a new browser, so with nothing cached."""
    with browse(folder) as (browser, address):
        time.sleep(1)
        browser.get(address)
        return float(browser.execute_async_script(WAIT_FOR_PICTURE))


def time_frames(browser: Any, address: str, part: str) -> list[float]:
    """The milliseconds between frames while the ray's tip is dragged and the worker renders."""
    browser.set_window_size(1280, 1000)
    browser.get(f"{address}?spp=256")
    browser.execute_async_script(WAIT_FOR_PICTURE)
    handle = browser.find_element("css selector", f"#{part} [data-handle=d]")
    box = browser.execute_script(
        "arguments[0].scrollIntoView({block: 'center'}); return arguments[0].getBoundingClientRect()", handle
    )
    browser.execute_script(WATCH_FRAMES)
    for move in range(MOVES):
        event = {"type": "mouseMoved" if move else "mousePressed", "button": "left", "buttons": 1}
        browser.execute_cdp_cmd(
            "Input.dispatchMouseEvent", event | {"x": box["x"] + 22 + 4 * move, "y": box["y"] + 22 + move}
        )
    browser.execute_cdp_cmd("Input.dispatchMouseEvent", event | {"type": "mouseReleased", "x": 0, "y": 0})
    if browser.find_element("css selector", "[data-show=tally]").text.startswith("256"):
        sys.exit("the render ended before the drag did")
    if browser.find_element("css selector", "[data-show=direction]").text == "(1.5, −1)":
        sys.exit("the handle did not move")
    times = browser.execute_script("return frameTimes")
    return [later - earlier for earlier, later in zip(times, times[1:], strict=False)]


def main(folder: Path) -> None:
    print("| What | Measured |\n|---|---|")
    print(f"| The module | {(folder / 'raylane.wasm').stat().st_size / 1000:.0f} kB |")
    first_picture = median(time_first_picture(folder) for _ in range(ROUNDS))
    print(f"| From the request to the first picture | {first_picture:.0f} ms |")
    with browse(folder) as (browser, address):
        gaps = [gap for part in ("plane", "march", "shape") for gap in time_frames(browser, address, part)]
    slowest = quantiles(gaps, n=100)[98]
    print(f"| Between frames, in a drag during a render | {median(gaps):.0f} ms; 99% within {slowest:.0f} ms |")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "lab")
