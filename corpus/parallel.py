"""Running work on all cores."""

import os
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    if named := os.environ.get("PAIRRANK_THREADS"):
        if not named.isdecimal() or int(named) < 1:
            raise PairrankError(f"PAIRRANK_THREADS must be a positive whole number, not '{named}'")
        return int(named)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spans(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], label: str = "") -> list[Result]:
    """`work` on each item, in order. With a `label`, long work shows progress. Nested calls run in place."""
    items = list(items)
    if len(items) < 2 or threading.current_thread().name.startswith("pairrank"):
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with _native_pools().limit(limits=1), ThreadPoolExecutor(thread_count(), "pairrank") as pool:
        results = pool.map(work, items)
        try:
            return list(progress(results, label, total=len(items)) if label else results)
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _native_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
