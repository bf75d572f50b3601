"""Usage: python -m bench.jobs BUILD_FOLDER [JOB | MESH]..."""

from ..arguments import read_arguments
from ..report import publish, versions
from .all_hits import all_hit_races
from .layers import layer_races
from .points import point_races
from .results import THREADS, Job, details, run_races, summary
from .sensors import depth_races, scan_races
from .subjects import RECIPES, make_subjects

JOBS: dict[str, Job] = {
    "points": point_races,
    "hits": all_hit_races,
    "depth": depth_races,
    "scan": scan_races,
    "layers": layer_races,
}


def main() -> None:
    build, words = read_arguments("bench.jobs", "Race collision, sensors and sections.", [*JOBS, *RECIPES])
    jobs, meshes = ([name for name in names if name in words] or list(names) for names in (JOBS, RECIPES))
    results = run_races({name: JOBS[name] for name in jobs}, make_subjects(meshes), THREADS)
    peers = versions("Open3D", "trimesh", "manifold3d", "NumPy")
    publish(f"Against {peers}.\n\n{details(results)}\n{summary(results)}", build / "job-bench.md")


main()
