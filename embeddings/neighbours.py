"""Nearest neighbours between two sets of unit vectors, in blocks and on all cores."""

import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.parallel import in_parallel, spans

Result = TypeVar("Result")

CSLS_NEIGHBOURS = 10
_ROWS_AT_ONCE = 256


def hubness(vectors: np.ndarray, others: np.ndarray, neighbours: int = CSLS_NEIGHBOURS) -> np.ndarray:
    """Each vector's mean cosine with its nearest `others`."""
    count = min(neighbours, len(others))
    return np.concatenate(by_blocks(vectors, others, lambda cosines, _: mean_of_best(cosines, count)))


def nearest(vectors: np.ndarray, others: np.ndarray, penalties: np.ndarray | None = None) -> np.ndarray:
    """For each vector the best of `others`, by cosine less their `penalties`; half their hubness gives CSLS."""

    def best(cosines: np.ndarray, _: slice) -> np.ndarray:
        return (cosines if penalties is None else np.subtract(cosines, penalties, out=cosines)).argmax(axis=1)

    return np.concatenate(by_blocks(vectors, others, best))


def csls_matches(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each source row's best target, and each target row's best source."""
    return nearest(source, target, hubness(target, source) / 2), nearest(target, source, hubness(source, target) / 2)


def by_blocks(vectors: np.ndarray, others: np.ndarray, reduce: Callable[[np.ndarray, slice], Result]) -> list[Result]:
    """`reduce(cosines, rows)` for each block of rows. `cosines` is scratch space that the next block reuses."""
    scratch = threading.local()

    def block(rows: slice) -> Result:
        if not hasattr(scratch, "cosines"):
            scratch.cosines = np.empty((min(_ROWS_AT_ONCE, len(vectors)), len(others)), np.float32)
        return reduce(np.matmul(vectors[rows], others.T, out=scratch.cosines[: rows.stop - rows.start]), rows)

    return in_parallel(block, spans(len(vectors), _ROWS_AT_ONCE) or [slice(0, 0)])


@kernel
def mean_of_best(cosines: np.ndarray, count: int) -> np.ndarray:
    means = np.empty(len(cosines), np.float32)
    best = np.empty(count, np.float32)
    for row in range(len(cosines)):
        best[:] = -np.inf
        values, lowest = cosines[row], best[0]
        for column in range(len(values)):
            if values[column] > lowest:
                place = 0
                while place + 1 < count and best[place + 1] < values[column]:
                    best[place] = best[place + 1]
                    place += 1
                best[place] = values[column]
                lowest = best[0]
        means[row] = best.sum() / count
    return means
