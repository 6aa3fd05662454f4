"""Running work on all cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


class _State(threading.local):
    is_alone = False


_state = _State()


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
    results = in_order(work, items, ahead=len(items))
    is_shown = label and len(items) > 1 and not _state.is_alone
    with closing(results):
        return list(progress(results, label, total=len(items)) if is_shown else results)


def in_order(work: Callable[[Item], Result], items: Iterable[Item], ahead: int = 1) -> Generator[Result, None, None]:
    """`work` on a stream of items, of which only those on a thread and `ahead` more are held."""
    remaining = iter(items)
    first = list(islice(remaining, 2))
    if len(first) < 2 or _state.is_alone:
        yield from map(work, chain(first, remaining))
        return
    from concurrent.futures import ThreadPoolExecutor

    threads = thread_count()
    pool = ThreadPoolExecutor(threads, "pairrank", setattr, (_state, "is_alone", True))
    futures = (pool.submit(work, item) for item in chain(first, remaining))
    with _native_pools().limit(limits=1):
        try:
            running = deque(islice(futures, threads + ahead))
            while running:
                result = running.popleft().result()
                running.extend(islice(futures, 1))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)


def is_alone() -> bool:
    """Whether work that starts here stays on this thread."""
    return _state.is_alone


@contextmanager
def on_this_thread() -> Iterator[None]:
    """For a task that has been given one core."""
    before, _state.is_alone = _state.is_alone, True
    try:
        yield
    finally:
        _state.is_alone = before


@cache
def _native_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
