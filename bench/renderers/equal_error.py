"""How long each path tracer takes to reach the same error."""

import math
import statistics
from dataclasses import dataclass, field
from itertools import pairwise

from ..report import Table, against_target, note
from .agreement import check_same_scene
from .cycles_side import Cycles
from .mitsuba_side import Mitsuba
from .raylane_side import Raylane
from .scene import Scene
from .side import Settings, Side, Terms

TARGET = 2
TUNING_SEED = 100  # not one of the race's, so that a lucky seed is not chosen and then measured


@dataclass
class Rung:
    times: list[float] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def error(self) -> float:
        """Not the median, which would overlook rare bright samples."""
        return statistics.mean(self.errors)


class Runner:
    def __init__(self, side: Side) -> None:
        self.side, self.settings, self.reference = side, side.defaults, side.reference()
        self.rungs = {samples: Rung() for samples in side.terms.ladder}

    def measure(self, settings: Settings, samples: int, seed: int) -> tuple[float, float]:
        shot = self.side.timed(settings, samples, seed)
        return shot.seconds, self.reference.relative_mse(shot.picture)

    def cost(self, settings: Settings) -> float:
        ladder = self.side.terms.ladder
        seconds, error = self.measure(settings, ladder[(len(ladder) - 1) // 2], TUNING_SEED)
        note(f"  {self.side.name}: {seconds:.3f} s, error {error:.3g} with {list_settings(settings)}")
        return seconds * error

    def tune(self) -> None:
        """Turns one knob at a time, and keeps each choice that lowers time times error."""
        least = self.cost(self.settings)
        for knob, choices in self.side.knobs.items():
            for choice in choices[1:]:
                trial = self.settings | {knob: choice}
                if (cost := self.cost(trial)) < least:
                    least, self.settings = cost, trial

    def climb(self, samples: int, seed: int) -> None:
        seconds, error = self.measure(self.settings, samples, seed)
        self.rungs[samples].times.append(seconds)
        self.rungs[samples].errors.append(error)

    def seconds_to(self, error: float) -> float:
        """On logarithmic axes, along the line through the two nearest rungs."""
        steps = list(pairwise(self.rungs.values()))
        low, high = next((step for step in steps if step[1].error <= error), steps[-1])
        share = math.log(error / low.error) / math.log(high.error / low.error)
        return low.seconds * math.pow(high.seconds / low.seconds, share)

    def spans(self, error: float) -> bool:
        errors = [rung.error for rung in self.rungs.values()]
        return min(errors) <= error <= max(errors)


def list_settings(settings: Settings) -> str:
    return ", ".join(f"{knob} {choice}" for knob, choice in settings.items())


def race(scene: Scene, terms: Terms) -> list[Runner]:
    """Returns Raylane, Mitsuba and Cycles."""
    with Cycles(scene, terms) as blender:
        note(f"{scene.name}: converging")
        sides = [Raylane(scene, terms), Mitsuba(scene, terms), blender]
        ours, *peers = runners = [Runner(side) for side in sides]
        for peer in peers:
            check_same_scene(peer.side, ours.reference.mean, peer.reference.mean)
            peer.tune()
        note(f"{scene.name}: racing")
        for seed in range(terms.rounds):
            for samples in terms.ladder:
                for runner in runners:
                    runner.climb(samples, seed)
    return runners


def sum_up(ours: Runner, peer: Runner) -> list[str]:
    error = max(runner.rungs[max(runner.rungs)].error for runner in (ours, peer))  # the least that both reach
    times = [f"{runner.seconds_to(error):.3f} s" + "*" * (not runner.spans(error)) for runner in (ours, peer)]
    ratio = peer.seconds_to(error) / ours.seconds_to(error)
    return [peer.side.name, f"{error:.3g}", *times, against_target(f"{ratio:.2f}", ratio >= TARGET)]


def measure_equal_error(scenes: list[Scene], terms: Terms) -> list[Table]:
    summary = Table("Time to equal error", ["Scene", "Peer", "Relative MSE", "Raylane", "The peer", "Ratio"])
    rungs = [f"{samples} samples" for samples in terms.ladder]
    ladders = Table("Time and relative MSE at each rung", ["Scene", "Renderer", *rungs, "Settings"])
    for scene in scenes:
        ours, *peers = runners = race(scene, terms)
        summary.rows += [[scene.name, *sum_up(ours, peer)] for peer in peers]
        for runner in runners:
            figures = [f"{rung.seconds:.3f} s, {rung.error:.3g}" for rung in runner.rungs.values()]
            ladders.rows.append([scene.name, runner.side.name, *figures, list_settings(runner.settings)])
    return [summary, ladders]
