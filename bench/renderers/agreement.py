"""Whether Raylane and Mitsuba converge to the same picture."""

import sys
from pathlib import Path

import numpy as np

from ..meshes import Array
from ..report import Table, against_target, note
from .mitsuba_side import Mitsuba
from .pictures import difference_and_noise, difference_in_mean, draw_difference, for_display, write_png
from .raylane_side import Raylane
from .scene import Scene
from .side import Side, Terms

TARGET = 0.01
SAME_SCENE = 0.03  # a greater difference in mean is not down to filters and conventions


def save_comparison(folder: Path, name: str, ours: Array, theirs: Array) -> Path:
    path = folder / f"{name}.png"
    write_png(path, np.hstack([for_display(np.hstack([ours, theirs])), draw_difference(ours, theirs)]))
    return path


def check_same_scene(peer: Side, ours: Array, theirs: Array) -> float:
    """Returns the difference in mean, or stops a race that would mean nothing."""
    name = f"{peer.scene.name}-{peer.name.lower().replace(', ', '-')}"
    path, difference = save_comparison(peer.terms.folder, name, ours, theirs), difference_in_mean(ours, theirs)
    if not abs(difference) <= SAME_SCENE:
        sys.exit(f"Raylane and {peer.name} differ by {difference:+.1%} in mean; see {path}")
    return difference


def measure_agreement(scenes: list[Scene], terms: Terms) -> list[Table]:
    columns = ["Scene", "Difference in mean", "RMS difference", "From noise alone", "Structure"]
    table = Table("Agreement with Mitsuba", columns)
    for scene in scenes:
        note(f"{scene.name}: converging")
        ours, theirs = Raylane(scene, terms).reference(), Mitsuba(scene, terms).reference()
        save_comparison(terms.folder, f"{scene.name}-agreement", ours.mean, theirs.mean)
        in_mean, (found, noise) = difference_in_mean(ours.mean, theirs.mean), difference_and_noise(ours, theirs)
        verdict = against_target(f"{in_mean:+.2%}", abs(in_mean) <= TARGET)
        table.rows.append([scene.name, verdict, f"{found:.3%}", f"{noise:.3%}", f"{found / noise:.2f}"])
    return [table]
