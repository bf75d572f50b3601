"""What a user waits for, and the memory that it takes: a model to a PNG with no options but its size."""

import statistics
import time

from ..meshes import rippled_ring
from ..report import Table, note
from .side import Terms, run

TRIANGLES = 200_000


def measure_bare_model(terms: Terms) -> list[Table]:
    note("model: rendering")
    mesh, size = rippled_ring(TRIANGLES), "{}x{}".format(*terms.model_size)
    model = mesh.write_ply(terms.folder / "model.ply")
    command = [terms.raylane, "render", model, "-o", model.with_suffix(".png"), f"--size={size}"]

    def measure(*options: str) -> tuple[float, float]:
        # A child's peak memory starts from its parent's, so a small program has to be the parent.
        start = time.perf_counter()
        kibibytes = run("time", "--format=%M", *command, f"--threads={terms.threads}", *options).split()[-1]
        return time.perf_counter() - start, int(kibibytes) * 1024 / 1e6

    runs = {"Default": [measure() for _ in range(terms.rounds)]}
    runs |= {str(samples): [measure(f"--spp={samples}")] for samples in terms.model_samples}
    table = Table(f"{len(mesh.triangles):,} triangles at {size}", ["Samples", "Start to file", "Peak memory"])
    for samples, figures in runs.items():
        seconds, megabytes = map(statistics.median, zip(*figures, strict=True))
        table.rows.append([samples, f"{seconds:.2f} s", f"{megabytes:.1f} MB"])
    return [table]
