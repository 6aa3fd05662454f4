"""The one interface of the spaces that documents of several languages share.

A view is one language's documents, as sparse rows of term counts over a vocabulary that all views share. As in
scikit-learn, settings are given to the constructor, `fit` returns the estimator, and what it learns ends in `_`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from scipy import sparse

from pairrank.corpus.errors import PairrankError
from pairrank.embeddings.mapping import unit_rows


@dataclass(eq=False, kw_only=True)
class Space:
    """`weighting` is "log-entropy" or "tf-idf". Documents are compared by `similarity`: "cosine" or "distance"."""

    n_components: int = 300
    weighting: str = "log-entropy"
    similarity: str = "cosine"
    random_state: int = 0

    def fit(self, views: Sequence[sparse.csr_array]) -> Self:
        raise NotImplementedError

    def transform(self, counts: sparse.csr_array, view: int = 0) -> Any:
        """The places in the space of documents in the language of this `view`."""
        raise NotImplementedError

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self) if not own.name.endswith("_")}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params():
            raise PairrankError(f"{type(self).__name__} has no setting '{min(unknown)}'")
        vars(self).update(params)
        return self

    def comparable(self, places: np.ndarray) -> np.ndarray:
        """What `similarities` takes."""
        return unit_rows(places) if self.similarity == "cosine" else places

    def similarities(self, queries: np.ndarray, documents: np.ndarray, in_pairs: bool = False) -> np.ndarray:
        """Cosines, or one over one plus the distances: of each query with each document, or only with its own."""
        products = _row_products(queries, documents) if in_pairs else queries @ documents.T
        if self.similarity == "cosine":
            return products
        own = _row_products(queries, queries)
        squares = (own if in_pairs else own[:, None]) + _row_products(documents, documents)
        return 1 / (1 + np.sqrt(np.maximum(squares - 2 * products, 0)))

    def term_weights(self, counts: sparse.csr_array) -> np.ndarray:
        """Each term's global weight among these documents, and 0 if none of them has it."""
        documents, terms = counts.shape
        holders = np.bincount(counts.indices, minlength=terms)
        if self.weighting == "tf-idf":
            weights = np.log((documents + 1) / np.maximum(holders, 1))
        else:
            shares = counts.data / np.bincount(counts.indices, counts.data, terms)[counts.indices]
            weights = 1 + np.bincount(counts.indices, shares * np.log(shares), terms) / np.log(documents + 1)
        return (weights * (holders > 0)).astype(np.float32)

    def weighted(self, counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
        """Rows of length 1, or of 0 if they hold no known term."""
        values = (counts.data if self.weighting == "tf-idf" else np.log1p(counts.data)) * weights[counts.indices]
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        lengths = np.sqrt(np.bincount(rows, values * values, counts.shape[0]))
        values = (values / np.maximum(lengths, 1e-12)[rows]).astype(np.float32)
        return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


@dataclass(eq=False, kw_only=True)
class LinearSpace(Space):
    """For each view: its terms, their weights, their vectors, and an offset. One set may serve all views."""

    terms_: tuple[np.ndarray, ...] = ()
    weights_: tuple[np.ndarray, ...] = ()
    components_: tuple[np.ndarray, ...] = ()
    offsets_: tuple[np.ndarray, ...] = ()

    def transform(self, counts: sparse.csr_array, view: int = 0) -> np.ndarray:
        rows = self.weighted(counts[:, self.terms_[view]], self.weights_[view])
        return np.asarray(rows @ self.components_[view] + self.offsets_[view])

    def fit_weights(self, views: Sequence[sparse.csr_array]) -> list[sparse.csr_array]:
        """Learn each view's terms and their weights. Gives its weighted rows, over these terms alone."""
        if len({view.shape for view in views}) > 1:
            raise PairrankError("aligned views need the same documents and the same vocabulary")
        self.terms_ = tuple(np.flatnonzero(np.bincount(view.indices)) for view in views)
        own = [view[:, terms] for view, terms in zip(views, self.terms_, strict=True)]
        self.weights_ = tuple(map(self.term_weights, own))
        return list(map(self.weighted, own, self.weights_))


def _row_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("ij,ij->i", left, right))
