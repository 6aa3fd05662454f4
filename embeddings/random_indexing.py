"""Random Indexing, with two entries a term unless told otherwise (Esuli, Moreo and Sebastiani 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import sparse

from pairrank.corpus.errors import PairrankError
from pairrank.embeddings.spaces import Space


@dataclass(eq=False, kw_only=True)
class RandomIndexing(Space):
    """Each term of any language has `k` entries, +1 and −1 in turn, in the columns `columns_`.

    The views need not be aligned, and the documents stay sparse.
    """

    n_components: int = 10_000
    weighting: str = "tf-idf"
    k: int = 2
    weights_: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    columns_: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))

    def fit(self, views: Sequence[sparse.csr_array]) -> Self:
        if not 1 <= self.k <= self.n_components:
            raise PairrankError(f"a term's {self.k} entries do not fit in {self.n_components} dimensions")
        self.weights_ = self.term_weights(sparse.vstack(views, "csr"))
        random = np.random.default_rng(self.random_state)
        # Sorted draws from a narrower range, each moved up by its place, are distinct.
        draws = np.sort(random.integers(self.n_components - self.k + 1, size=(len(self.weights_), self.k)))
        self.columns_ = random.permuted(draws + np.arange(self.k), axis=1).astype(np.int32)
        return self

    def term_vectors(self) -> sparse.csr_array:
        terms = len(self.columns_)
        signs = np.tile((1 - np.arange(self.k) % 2 * 2) / np.sqrt(self.k), terms).astype(np.float32)
        starts = np.arange(terms + 1, dtype=np.int32) * self.k
        return sparse.csr_array((signs, self.columns_.ravel(), starts), (terms, self.n_components))

    def transform(self, counts: sparse.csr_array, view: int = 0) -> sparse.csr_array:
        return self.weighted(counts, self.weights_) @ self.term_vectors()
