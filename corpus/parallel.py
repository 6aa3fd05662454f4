"""Compiled kernels, and running them on all cores."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar, cast

import numba

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.progress import progress

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Kernels release the GIL, so plain threads suffice."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def reordering_kernel(function: Function) -> Function:
    """A kernel whose sums may be vectorised. Their order is fixed at compile time, so results repeat."""
    options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    return cast(Function, numba.njit(**options)(function))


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
    import threading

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
