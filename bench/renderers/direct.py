"""--mode direct against POV-Ray, at equal samples."""

import statistics
from dataclasses import replace

from ..report import Table, against_target, note
from .agreement import check_same_scene
from .field_scenes import field_scenes
from .povray_side import PovRay
from .raylane_side import Raylane
from .scene import Scene
from .scenes import spheres
from .side import Settings, Side, Terms

SAMPLES = 16
TARGET = 5
COLUMNS = ["Scene", "Size", "Samples", "Difference in mean", "Raylane", "POV-Ray", "Ratio"]


def race(scene: Scene, terms: Terms) -> list[str]:
    note(f"{scene.name}: racing")
    ours, peer = Raylane(scene, terms, direct=True), PovRay(scene, terms)
    entries: list[tuple[Side, Settings]] = [(ours, {})]
    entries += [(peer, {knob: choice}) for knob, choices in peer.knobs.items() for choice in choices]
    rounds = [[side.timed(settings, SAMPLES, seed) for side, settings in entries] for seed in range(terms.rounds)]
    difference = check_same_scene(peer, rounds[0][0].picture, rounds[0][1].picture)
    our_time, *their_times = (statistics.median(shot.seconds for shot in shots) for shots in zip(*rounds, strict=True))
    ratio = min(their_times) / our_time
    row = [scene.name, "{}x{}".format(*terms.size), str(SAMPLES), f"{difference:+.2%}", f"{our_time:.3f} s"]
    return [*row, f"{min(their_times):.3f} s", against_target(f"{ratio:.2f}", ratio >= TARGET)]


def measure_direct(terms: Terms) -> list[Table]:
    return [Table("Direct light", COLUMNS, [race(spheres(), replace(terms, size=terms.direct_size))])]


def measure_fields(terms: Terms) -> list[Table]:
    square = replace(terms, size=(terms.direct_size[1] // 2,) * 2)
    return [Table("Distance fields", COLUMNS, [race(scene, square) for scene in field_scenes()])]
