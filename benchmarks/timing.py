"""How every benchmark measures: annlab and its peer take turns in one run."""

import time
from collections.abc import Callable


def best_times(
    jobs: dict[str, Callable[[], object]],
    repeats: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """The least time in seconds that each job took. Taking the least discards warm-up and noise."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(repeats):
        for name, job in jobs.items():
            start = clock()
            job()
            best[name] = min(best[name], clock() - start)
    return best
