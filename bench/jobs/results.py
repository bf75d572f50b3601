"""Running races on each mesh, and their tables."""

import os
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from ..report import Table, against_target, milliseconds, note
from .race import Entrants, Race, check_agreement, enter, time_race
from .subjects import Subject

THREADS = sorted({1, len(os.sched_getaffinity(0))})

Job = Callable[[Entrants], Iterator[Race]]


@dataclass(frozen=True)
class Line:
    work: str
    peer: str
    target: float | None


@dataclass(frozen=True)
class Result:
    mesh: str
    seconds: list[tuple[float, float]]  # ours and the peer's, for each count of threads

    def ratios(self) -> list[float]:
        return [theirs / ours for ours, theirs in self.seconds]


@dataclass(frozen=True)
class Results:
    threads: list[int]
    lines: dict[Line, list[Result]]

    def columns(self) -> list[str]:
        return [f"{count} threads" if count > 1 else "One thread" for count in self.threads]


def run_races(jobs: Mapping[str, Job], subjects: list[Subject], threads: list[int]) -> Results:
    lines: dict[Line, list[Result]] = defaultdict(list)
    for name, job in jobs.items():
        for subject in subjects:
            note(f"{name}: {subject.name}")
            for race in job(enter(subject)):
                check_agreement(race, subject, threads[-1])
                seconds = [time_race(race, count) for count in threads]
                lines[Line(race.work, race.peer, race.target)].append(Result(subject.name, seconds))
    return Results(threads, lines)


def summary(results: Results, peer: str = "the peer") -> Table:
    table = Table(f"Times as fast as {peer}", ["Work", "Peer", "Target", *results.columns(), "Worst mesh"])
    for line, found in results.lines.items():
        means = map(statistics.geometric_mean, zip(*(result.ratios() for result in found), strict=True))
        figures = [against_target(f"{mean:.2f}", mean >= (line.target or 0)) for mean in means]
        least, mesh = min((min(result.ratios()), result.mesh) for result in found)
        table.rows.append([line.work, line.peer, str(line.target or ""), *figures, f"{least:.2f} {mesh}"])
    return table


def details(results: Results, peer: str = "the peer") -> Table:
    table = Table(f"Milliseconds: those of {peer} over ours", ["Work", "Peer", "Mesh", *results.columns()])
    for line, found in results.lines.items():
        for result in found:
            cells = [
                f"{milliseconds(theirs)} / {milliseconds(ours)} = {theirs / ours:.2f}"
                for ours, theirs in result.seconds
            ]
            table.rows.append([line.work, line.peer, result.mesh, *cells])
    return table
