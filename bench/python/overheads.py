"""What a call for one ray costs, and what the import does."""

import statistics
import subprocess
import sys
import time
from typing import Any

import raylane

from ..jobs.race import ROUNDS
from ..jobs.subjects import Subject
from ..report import Table, against_target
from .casts import IDS

CALLS = 5000
CALL_TARGET, IMPORT_TARGET = 10, 50  # microseconds and milliseconds

TIME_IMPORT = "import numpy, time; start = time.perf_counter(); import raylane; print(time.perf_counter() - start)"


def microseconds(scene: raylane.Scene, rays: Any, fields: tuple[str, ...] | None) -> float:
    start = time.perf_counter()
    for origin, direction in rays:
        scene.cast(origin, direction, fields=fields)
    return 1e6 * (time.perf_counter() - start) / len(rays)


def one_ray_table(subjects: list[Subject]) -> Table:
    table = Table(f"Microseconds for a one-ray `cast`; the target is {CALL_TARGET}", ["Mesh"])
    table.columns += ["Arrays, every field", "Arrays, t and ids", "Lists, every field"]
    for subject in subjects:
        scene, pairs = subject.scene(), subject.scattered_rays(CALLS).astype(float).reshape(-1, 2, 3)
        scene.commit()
        arrays = [tuple(pair) for pair in pairs]
        table.rows.append([subject.name])
        for rays, fields in ((arrays, None), (arrays, IDS), (pairs.tolist(), None)):
            cost = statistics.median(microseconds(scene, rays, fields) for _ in range(ROUNDS))
            table.rows[-1].append(against_target(f"{cost:.1f}", cost < CALL_TARGET))
    return table


def import_table() -> Table:
    runs = [float(subprocess.check_output([sys.executable, "-c", TIME_IMPORT])) for _ in range(ROUNDS)]
    cost = 1000 * statistics.median(runs)
    row = [against_target(f"{cost:.1f}", cost < IMPORT_TARGET), str(IMPORT_TARGET)]
    return Table("Importing", ["Milliseconds beyond NumPy's", "Target"], [row])
