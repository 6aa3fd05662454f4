"""Compiled kernels. Each compiles on first use, is kept on disk, and releases the GIL, so plain threads suffice."""

import logging
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _LoadOnlyCache(FunctionCache):
    """numba's cache readies the whole compiler before a load, which is a third of a short run.

    Machine code needs only the runtime. These names are numba's internals, so pyproject.toml caps its version.
    """

    def load_overload(self, sig: object, target_context: object) -> object:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            if loaded := self._load_overload(sig, target_context):
                return loaded
        _explain_the_wait()
        return None


@cache
def _explain_the_wait() -> None:
    if sys.stderr.isatty():
        logging.getLogger(__name__).info("Compiling for this machine, once after an install")


def kernel(function: Function) -> Function:
    return _compiled(function, set())


def reordering_kernel(function: Function) -> Function:
    """A kernel whose sums may be vectorised. Their order is fixed at compile time, so results repeat."""
    return _compiled(function, {"reassoc", "contract", "nsz"})


def _compiled(function: Function, fastmath: set[str]) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath or False)(function)
    dispatcher._cache = _LoadOnlyCache(function)
    return cast(Function, dispatcher)
