"""Usage: python -m bench.python BUILD_FOLDER [PART | MESH]..."""

from ..arguments import read_arguments
from ..jobs.results import THREADS, Job, details, run_races, summary
from ..jobs.subjects import RECIPES, make_subjects
from ..report import Table, publish, versions
from .c_api import c_api_races
from .casts import open3d_races, trimesh_races
from .overheads import import_table, one_ray_table
from .workers import worker_table

# Each part's title, races and counts of threads. embreex casts on one thread.
RACES: dict[str, tuple[str, Job, list[int]]] = {
    "open3d": ("Open3D", open3d_races, THREADS),
    "trimesh": ("trimesh with embreex", trimesh_races, [1]),
    "c": ("the C API", c_api_races, THREADS),
}
PARTS = [*RACES, "one", "import", "dask"]
USUAL_MESHES = ["fandisk", "3dbenchy", "sponza", "ring"]


def main() -> None:
    build, words = read_arguments("bench.python", "Race the Python package.", [*PARTS, *RECIPES])
    parts = [name for name in PARTS if name in words] or PARTS
    subjects = make_subjects([name for name in RECIPES if name in words] or USUAL_MESHES)
    tables: list[Table] = []
    times: list[Table] = []
    for part, (peer, job, threads) in RACES.items():
        if part in parts:
            results = run_races({part: job}, subjects, threads)
            tables.append(summary(results, peer))
            times.append(details(results, peer))
    if "one" in parts:
        tables.append(one_ray_table(subjects))
    if "import" in parts:
        tables.append(import_table())
    if "dask" in parts:
        tables.append(worker_table())
    meshes = ", ".join(subject.name for subject in subjects)
    heading = f"With {versions('Open3D', 'trimesh', 'embreex', 'Dask', 'NumPy')}, on {meshes}.\n"
    publish("\n".join(map(str, [heading, *times, *tables])), build / "python-bench.md")


main()
