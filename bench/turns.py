"""Timing the sides of a race."""

import statistics
from collections.abc import Callable, Mapping

OURS = "Raylane"

# A side runs once if it is this many times slower than ours, which noise cannot close, and takes this many seconds.
FAR_BEHIND, LONG_WAIT = 10, 3.0


def take_turns(sides: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The median of the seconds that each side returns. They take turns, so that a drift in the machine's speed falls
    on all."""
    times = {name: [run()] for name, run in sides.items()}
    for _ in range(rounds - 1):
        for name, run in sides.items():
            if min(times[name]) <= max(FAR_BEHIND * max(times[OURS]), LONG_WAIT):
                times[name].append(run())
    return {name: statistics.median(seconds) for name, seconds in times.items()}
