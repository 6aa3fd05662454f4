"""Cross-language latent semantic indexing (Dumais, Landauer and Littman 1996)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from pairrank.embeddings.spaces import LinearSpace

_LARGEST_EXACT = 2500


@dataclass(eq=False, kw_only=True)
class CrossLanguageLSI(LinearSpace):
    """A truncated SVD of documents that hold all their languages. A new one is the weighted sum of its terms' vectors.

    With one view, this is plain LSI.
    """

    def fit(self, views: Sequence[sparse.csr_array]) -> Self:
        (combined,) = self.fit_weights([sum(views[1:], views[0])])
        axes = _term_vectors(combined, self.n_components, self.random_state)
        components = np.ascontiguousarray(axes, np.float32)
        shared = self.terms_[0], self.weights_[0], components, np.zeros(axes.shape[1], np.float32)
        self.terms_, self.weights_, self.components_, self.offsets_ = ((own,) * len(views) for own in shared)
        return self


def _term_vectors(rows: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """As columns, the singular vectors of the largest singular values that are not 0."""
    if rows.shape[0] > _LARGEST_EXACT:
        from sklearn.utils.extmath import randomized_svd

        _, values, axes = randomized_svd(rows, min(count, *rows.shape), n_iter=4, random_state=seed)
        return np.asarray(axes[values > 1e-3].T)
    squares, documents = np.linalg.eigh((rows @ rows.T).toarray().astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6)[::-1][:count]
    return np.asarray(rows.T @ (documents[:, kept] / np.sqrt(squares[kept])).astype(np.float32))
