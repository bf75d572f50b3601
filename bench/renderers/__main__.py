"""Usage: python -m bench.renderers BUILD_FOLDER [PART | SCENE | quick]..."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..arguments import read_arguments
from ..report import Table, note
from .agreement import measure_agreement
from .bare_model import measure_bare_model
from .direct import measure_direct, measure_fields
from .equal_error import measure_equal_error
from .mitsuba_side import Mitsuba
from .scene import Scene
from .scenes import PATH_TRACED
from .side import Terms, run

PARTS_WITH_SCENES: dict[str, Callable[[list[Scene], Terms], list[Table]]] = {
    "agreement": measure_agreement,
    "error": measure_equal_error,
}
OTHER_PARTS: dict[str, Callable[[Terms], list[Table]]] = {
    "direct": measure_direct,
    "fields": measure_fields,
    "model": measure_bare_model,
}
WORDS = [*PARTS_WITH_SCENES, *OTHER_PARTS, *PATH_TRACED, "quick"]


def full_terms(build: Path) -> Terms:
    return Terms(
        raylane=build / "raylane",
        folder=build / "render-bench",
        threads=len(os.sched_getaffinity(0)),
        rounds=3,
        size=(160, 120),
        ladder=(16, 64, 256),
        reference_samples=512,
        direct_size=(1280, 720),
        model_size=(1024, 1024),
        model_samples=(8, 128),
    )


def shortened(terms: Terms) -> Terms:
    fewer = replace(terms, rounds=1, ladder=(16, 64), reference_samples=128, model_samples=(2, 16))
    return replace(fewer, size=(64, 48), direct_size=(320, 180), model_size=(128, 128))


def heading(terms: Terms) -> str:
    programs = [run(program, "--version") for program in (terms.raylane, "blender", "povray")]
    versions = re.findall(r"(?im)^(?:raylane|blender|pov-ray) [\d.]*\d", "\n".join(programs))
    sizes = "Path-traced races are at {}x{}".format(*terms.size)
    return f"{', '.join(versions)}, Mitsuba {Mitsuba.version}; {terms.threads} threads. {sizes}.\n"


def main() -> None:
    build, words = read_arguments("bench.renderers", "Race the renderer against its peers.", WORDS)
    terms = full_terms(build)
    if not terms.raylane.exists():
        sys.exit(f"there is no {terms.raylane}; run make first")
    terms = shortened(terms) if "quick" in words else terms
    terms.folder.mkdir(exist_ok=True)
    names = [name for name in PATH_TRACED if name in words]
    every_part = [*PARTS_WITH_SCENES, *OTHER_PARTS]
    parts = [part for part in every_part if part in words] or (list(PARTS_WITH_SCENES) if names else every_part)
    wanted = (names or list(PATH_TRACED)) if PARTS_WITH_SCENES.keys() & parts else []
    scenes = [scene for name in wanted if (scene := PATH_TRACED[name]())]

    sections = [heading(terms)]
    print(sections[0], flush=True)
    for part in parts:
        tables = PARTS_WITH_SCENES[part](scenes, terms) if part in PARTS_WITH_SCENES else OTHER_PARTS[part](terms)
        print(*tables, sep="\n", flush=True)
        sections += map(str, tables)
    (terms.folder / "results.md").write_text("\n".join(sections))
    note(f"The tables and pictures are in {terms.folder}.")


main()
