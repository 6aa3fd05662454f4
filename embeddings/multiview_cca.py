"""Regularised canonical correlation analysis of two or more views, by Horst's iteration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import linalg, sparse

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.corpus.progress import progress
from pairrank.embeddings.spaces import LinearSpace

# So many directions of every term stay in the processor's cache.
_COLUMNS_AT_ONCE = 50


@dataclass(eq=False, kw_only=True)
class MultiviewCCA(LinearSpace):
    """Maximises the sum over i ≠ j of wᵢ' Cᵢⱼ wⱼ, subject to wᵢ' ((1 − κ) Cᵢᵢ + κ I) wᵢ = 1.

    All directions take Horst's step at once, and each is then made uncorrelated with those before it. A step solves
    its system by `cg_steps` of conjugate gradients, so only sparse products with the documents are ever formed.
    κ is `ridge` over the number of documents plus `ridge`, which suits few documents and many alike.
    """

    ridge: float = 1.0
    max_iter: int = 5
    cg_steps: int = 2
    correlations_: np.ndarray | None = None

    def fit(self, views: Sequence[sparse.csr_array]) -> Self:
        if len(views) < 2:
            raise PairrankError("CCA needs at least two languages")
        own = [_View(rows, self.ridge / (rows.shape[0] + self.ridge)) for rows in self.fit_weights(views)]
        documents = views[0].shape[0]
        count = min(self.n_components, documents - 1, *map(len, self.terms_))
        # The sum of all views' places. It starts as noise, of which the first round keeps what the views share.
        total = np.random.default_rng(self.random_state).standard_normal((documents, count), np.float32)
        directions = [view.step(total, None, self.cg_steps) for view in own]
        total = sum(map(_View.places, own, directions), np.zeros_like(total))
        for _ in progress(range(self.max_iter), "Horst's iteration"):
            for place, view in enumerate(own):
                total -= view.places(directions[place])
                directions[place] = view.step(total, directions[place], self.cg_steps)
                total += view.places(directions[place])
        alone = sum(np.square(places).sum(axis=0) for places in map(_View.places, own, directions))
        self.correlations_ = (np.square(total).sum(axis=0) - alone) / (documents * len(own) * (len(own) - 1))
        self.components_ = tuple(directions)
        self.offsets_ = tuple(-view.mean @ own_directions for view, own_directions in zip(own, directions, strict=True))
        return self


class _View:
    """One language's rows, centred without ever making them dense."""

    def __init__(self, rows: sparse.csr_array, kappa: float) -> None:
        self._rows, self._columns, self._kappa = rows, rows.T.tocsr(), np.float32(kappa)
        self.mean = np.asarray(rows.mean(axis=0), np.float32)
        variances = np.asarray(rows.multiply(rows).mean(axis=0), np.float32) - self.mean**2
        self._diagonal = ((1 - self._kappa) * variances + self._kappa)[:, None]

    def places(self, directions: np.ndarray) -> np.ndarray:
        return _by_columns(self._places, directions)

    def step(self, others: np.ndarray, directions: np.ndarray | None, cg_steps: int) -> np.ndarray:
        """Horst's step towards the `others`' places. It starts from what the old `directions` can reach."""
        goal = _by_columns(self._covariances, others)
        start = np.zeros_like(goal) if directions is None else directions @ (directions.T @ goal)
        both = _by_columns(partial(self._solve, steps=cg_steps), goal, start)
        solution, stretched = both[: len(goal)], both[len(goal) :]
        gram = (solution.T @ stretched).astype(np.float64)
        # With fewer distinct documents than directions, the last directions have no length to scale up.
        gram += np.diag(np.diag(gram) * 1e-5 + np.trace(gram) * 1e-9 + 1e-30)
        inverse = linalg.solve_triangular(linalg.cholesky((gram + gram.T) / 2), np.eye(len(gram)))
        return solution @ inverse.astype(np.float32)

    def _places(self, directions: np.ndarray) -> np.ndarray:
        places = self._rows @ directions
        places -= self.mean @ directions
        return np.asarray(places)

    def _covariances(self, places: np.ndarray) -> np.ndarray:
        return np.asarray((self._columns @ places - self.mean[:, None] * places.sum(axis=0)) / np.float32(len(places)))

    def _regularised(self, directions: np.ndarray) -> np.ndarray:
        return (1 - self._kappa) * self._covariances(self._places(directions)) + self._kappa * directions

    def _solve(self, goal: np.ndarray, solution: np.ndarray, steps: int) -> np.ndarray:
        """Preconditioned conjugate gradients for each column. Gives the solution above its regularised covariances."""
        residual = goal - self._regularised(solution)
        heading, before = np.zeros_like(goal), np.float32(1)
        for _ in range(steps):
            guess = residual / self._diagonal
            size = np.einsum("ij,ij->j", residual, guess) + np.float32(1e-30)
            heading, before = guess + heading * (size / before), size
            stretched = self._regularised(heading)
            stride = size / (np.einsum("ij,ij->j", heading, stretched) + np.float32(1e-30))
            solution, residual = solution + stride * heading, residual - stride * stretched
        return np.vstack([solution, goal - residual])


def _by_columns(work: Callable[..., np.ndarray], *matrices: np.ndarray) -> np.ndarray:
    def on_block(block: slice) -> np.ndarray:
        return work(*(np.ascontiguousarray(matrix[:, block]) for matrix in matrices))

    return np.hstack(in_parallel(on_block, spans(matrices[0].shape[1], _COLUMNS_AT_ONCE)))
