"""Wall time and peak memory of a call or of a whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: int | None = None


def of_call(call: Callable[[], object], repeats: int) -> Cost:
    """The median, after one call that warms the caches."""
    call()
    return Cost(median(once(call) for _ in range(repeats)))


def once(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def of_process(*arguments: object, repeats: int = 1, output: Path = Path(os.devnull)) -> Cost:
    """The median time and the highest resident memory of `python ARGUMENTS`.

    A child's peak starts from its parent's size, so the caller must not have loaded anything large.
    """
    times, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        with output.open("wb") as file:
            process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        if status:
            sys.exit(f"failed: {process.args!r}")
        peaks.append(usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10))
    return Cost(median(times), max(peaks))
