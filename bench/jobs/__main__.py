"""Usage: python -m bench.jobs BUILD_FOLDER [JOB | MESH]..."""

import os
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from ..arguments import read_arguments
from ..report import Table, against_target, note
from .all_hits import all_hit_races
from .layers import layer_races
from .points import point_races
from .race import Entrants, Race, check_agreement, open3d_scene, time_race
from .raylane_side import Raylane
from .sensors import depth_races, scan_races
from .subjects import RECIPES, make_subject

JOBS: dict[str, Callable[[Entrants], Iterator[Race]]] = {
    "points": point_races,
    "hits": all_hit_races,
    "depth": depth_races,
    "scan": scan_races,
    "layers": layer_races,
}
THREADS = sorted({1, len(os.sched_getaffinity(0))})
THREAD_COLUMNS = [f"{count} threads" if count > 1 else "One thread" for count in THREADS]


@dataclass(frozen=True)
class Line:
    work: str
    peer: str
    target: float | None


@dataclass(frozen=True)
class Result:
    mesh: str
    seconds: list[tuple[float, float]]  # ours and the peer's, for each of THREADS

    def ratios(self) -> list[float]:
        return [theirs / ours for ours, theirs in self.seconds]


def run_races(build: Path, jobs: list[str], meshes: list[str]) -> dict[Line, list[Result]]:
    results: dict[Line, list[Result]] = defaultdict(list)
    subjects = [subject for name in meshes if (subject := make_subject(name, build))]
    for job in jobs:
        for subject in subjects:
            note(f"{job}: {subject.name}")
            with closing(Raylane(build, subject.mesh)) as raylane:
                for race in JOBS[job](Entrants(subject, raylane, open3d_scene(subject))):
                    check_agreement(race, subject, THREADS[-1])
                    seconds = [time_race(race, threads) for threads in THREADS]
                    results[Line(race.work, race.peer, race.target)].append(Result(subject.name, seconds))
    return results


def summary(results: dict[Line, list[Result]]) -> Table:
    table = Table("Times as fast as the peer", ["Work", "Peer", "Target", *THREAD_COLUMNS, "Worst mesh"])
    for line, found in results.items():
        means = map(statistics.geometric_mean, zip(*(result.ratios() for result in found), strict=True))
        figures = [against_target(f"{mean:.2f}", mean >= (line.target or 0)) for mean in means]
        least, mesh = min((min(result.ratios()), result.mesh) for result in found)
        table.rows.append([line.work, line.peer, str(line.target or ""), *figures, f"{least:.2f} {mesh}"])
    return table


def details(results: dict[Line, list[Result]]) -> Table:
    table = Table("Milliseconds: the peer's over ours", ["Work", "Peer", "Mesh", *THREAD_COLUMNS])
    for line, found in results.items():
        for result in found:
            cells = [
                f"{1000 * theirs:.1f} / {1000 * ours:.1f} = {theirs / ours:.2f}" for ours, theirs in result.seconds
            ]
            table.rows.append([line.work, line.peer, result.mesh, *cells])
    return table


def main() -> None:
    build, words = read_arguments("bench.jobs", "Race collision, sensors and sections.", [*JOBS, *RECIPES])
    jobs, meshes = ([name for name in names if name in words] or list(names) for names in (JOBS, RECIPES))
    results = run_races(build, jobs, meshes)
    peers = ", ".join(f"{name} {version(name.lower())}" for name in ("Open3D", "trimesh", "manifold3d", "NumPy"))
    report = f"Against {peers}.\n\n{details(results)}\n{summary(results)}"
    print(report)
    (build / "job-bench.md").write_text(report)
    note(f"The tables are in {build / 'job-bench.md'}.")


main()
