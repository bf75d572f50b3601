"""Sums up the benchmark's rows: prints a Markdown table, and draws a chart of every scene's ratio.

Usage: python bench/summary.py ROWS.csv CHART.svg
"""

import argparse
import csv
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

SCATTERED = ("bounce", "occlusion", "random")
ALL_RAYS = ("camera", *SCATTERED)

# A line's label, and the suite and works that it covers.
LINES: list[tuple[str, str, tuple[str, ...]]] = [
    *((f"{work.capitalize()} rays", "rays", (work,)) for work in ALL_RAYS),
    ("Camera rays, high quality", "high", ("camera",)),
    ("Scattered rays, high quality", "high", SCATTERED),
    ("Camera rays, capped at AVX2", "avx2", ("camera",)),
    ("Scattered rays, capped at AVX2", "avx2", SCATTERED),
    ("Camera rays, 5 and 20 million triangles", "huge", ("camera",)),
    ("Scattered rays, 5 and 20 million triangles", "huge", SCATTERED),
    ("Camera rays, instances and spheres", "objects", ("camera",)),
    ("Scattered rays, instances and spheres", "objects", SCATTERED),
    ("One ray a call", "single", ALL_RAYS),
    ("Build", "build", ("default",)),
    ("Build, high quality", "build", ("high",)),
    ("Refit", "build", ("refit",)),
    ("Peak memory of a build", "memory", ("peak", "peak high")),
    ("Loading text, against trimesh and Open3D", "loading", ("text",)),
    ("Loading binary, against trimesh and Open3D", "loading", ("binary",)),
    ("Tree size, against 80 bytes a triangle", "memory", ("tree", "tree high")),
    ("Full float64 records, against our float32", "records", SCATTERED),
    ("One plane, against reading and writing", "plane", ("plane",)),
    ("Rays through vertices, against beside them", "grazing", ("grazing",)),
    ("Coincident triangles, against a terrain", "coincident", ("build",)),
    ("A field of 1,000 parts, against one of 10", "union", ("camera", "random")),
]


@dataclass(frozen=True)
class Figure:
    scene: str
    work: str
    threads: int
    ratio: float


@dataclass(frozen=True)
class Line:
    label: str
    figures: list[Figure]


def read_lines(path: Path) -> list[Line]:
    found: dict[tuple[str, str], list[Figure]] = defaultdict(list)
    rows = (row.strip() for row in path.read_text().splitlines() if not row.startswith("#"))
    for row in csv.DictReader(rows, skipinitialspace=True):
        figure = Figure(row["scene"], row["work"], int(row["threads"]), float(row["ratio"]))
        found[row["suite"], row["work"]].append(figure)
    lines = (Line(label, [figure for work in works for figure in found[suite, work]]) for label, suite, works in LINES)
    return [line for line in lines if line.figures]


def mean(figures: list[Figure]) -> float:
    return statistics.geometric_mean(figure.ratio for figure in figures)


def print_table(lines: list[Line]) -> None:
    print("| Work | One thread | All threads | Worst scene |\n|---|---|---|---|")
    for line in lines:
        sides = ([figure for figure in line.figures if (figure.threads > 1) == shared] for shared in (False, True))
        means = " | ".join(f"{mean(side):.2f}" if side else "" for side in sides)
        worst = min(line.figures, key=lambda figure: figure.ratio)
        print(f"| {line.label} | {means} | " + (f"{worst.ratio:.2f} {worst.scene} |" if line.figures[1:] else "|"))


LEFT, PLOT_WIDTH, TOP, LINE_HEIGHT = 300, 520, 56, 22
LEAST_POWER, GREATEST_POWER = -3, 3
WIN, LOSS, INK = "#1b6ca8", "#c8401e", "#222"


def across(ratio: float) -> float:
    power = min(max(math.log2(ratio), LEAST_POWER), GREATEST_POWER)
    return round(LEFT + PLOT_WIDTH * (power - LEAST_POWER) / (GREATEST_POWER - LEAST_POWER), 1)


def text(x: float, y: float, words: str, anchor: str, color: str = INK) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{escape(words)}</text>'


def draw_line(line: Line, y: int) -> list[str]:
    ratio = mean(line.figures)
    color = WIN if ratio >= 1 else LOSS
    start, end = sorted((across(1), across(ratio)))
    dots = (
        f'<circle cx="{across(figure.ratio)}" cy="{y}" r="2" fill="{WIN if figure.ratio >= 1 else LOSS}"/>'
        for figure in line.figures
    )
    return [
        text(LEFT - 10, y + 4, line.label, "end"),
        f'<rect x="{start}" y="{y - 7}" width="{end - start:.1f}" height="14" fill="{color}" opacity="0.3"/>',
        *dots,
        text(LEFT + PLOT_WIDTH + 52, y + 4, f"{ratio:.2f}x", "end", color),
    ]


def draw_chart(lines: list[Line]) -> str:
    width, bottom = LEFT + PLOT_WIDTH + 64, TOP + LINE_HEIGHT * len(lines)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 12}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(width / 2, 20, "Raylane against Embree, unless named. A bar is the mean, a dot one race.", "middle"),
    ]
    for power in range(LEAST_POWER, GREATEST_POWER + 1):
        x = across(2**power)
        parts.append(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{"#ddd" if power else INK}"/>')
        label = f"1/{2**-power}" if power < 0 else f"{2**power}x" + "+" * (power == GREATEST_POWER)
        parts.append(text(x, TOP - 12, label, "middle"))
    for place, line in enumerate(lines):
        parts += draw_line(line, TOP + LINE_HEIGHT * place + LINE_HEIGHT // 2)
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Sum up the benchmark's rows in a table and a chart.")
    parser.add_argument("rows", type=Path)
    parser.add_argument("chart", type=Path)
    arguments = parser.parse_args()
    lines = read_lines(arguments.rows)
    print_table(lines)
    arguments.chart.write_text(draw_chart(lines))


if __name__ == "__main__":
    main()
