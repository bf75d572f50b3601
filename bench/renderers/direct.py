"""--mode direct against POV-Ray, at equal samples."""

import statistics
from dataclasses import replace

from .agreement import check_same_scene
from .povray_side import PovRay
from .raylane_side import Raylane
from .report import Table, against_target, note
from .scenes import spheres
from .side import Settings, Side, Terms

SAMPLES = 16
TARGET = 5


def measure_direct(terms: Terms) -> list[Table]:
    note("spheres: racing")
    scene, terms = spheres(), replace(terms, size=terms.direct_size)
    ours, peer = Raylane(scene, terms, direct=True), PovRay(scene, terms)
    entries: list[tuple[Side, Settings]] = [(ours, {})]
    entries += [(peer, {knob: choice}) for knob, choices in peer.knobs.items() for choice in choices]
    rounds = [[side.timed(settings, SAMPLES, seed) for side, settings in entries] for seed in range(terms.rounds)]
    difference = check_same_scene(peer, rounds[0][0].picture, rounds[0][1].picture)
    our_time, *their_times = (statistics.median(shot.seconds for shot in shots) for shots in zip(*rounds, strict=True))
    ratio = min(their_times) / our_time
    row = ["{}x{}".format(*terms.size), str(SAMPLES), f"{difference:+.2%}", f"{our_time:.3f} s"]
    row += [f"{min(their_times):.3f} s", against_target(f"{ratio:.2f}", ratio >= TARGET)]
    return [Table("Direct light", ["Size", "Samples", "Difference in mean", "Raylane", "POV-Ray", "Ratio"], [row])]
