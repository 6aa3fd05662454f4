"""Retrieval in a map of anchor documents, made by multidimensional scaling (after Rafael Banchs)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from pairrank.embeddings.spaces import LinearSpace


@dataclass(eq=False, kw_only=True)
class AnchorMDS(LinearSpace):
    """The anchors' map M is that of the view `map_view`, and a document with distances d to them lands at M D⁺ d.

    D holds the anchors' own distances: in the document's language if `cross_lingual`, and else in the map's.
    """

    weighting: str = "tf-idf"
    similarity: str = "distance"
    metric: bool = True
    cross_lingual: bool = True
    map_view: int = 1
    max_iter: int = 100
    map_: np.ndarray | None = None

    def fit(self, views: Sequence[sparse.csr_array], known_map: np.ndarray | None = None) -> Self:
        """A `known_map` of the same anchors spares the scaling."""
        anchors = self.fit_weights(views)
        distances = [np.maximum(1 - (own @ own.T).toarray().astype(np.float64), 0) for own in anchors]
        for own in distances:
            np.fill_diagonal(own, 0)
        self.map_ = self._scaled(distances[self.map_view]) if known_map is None else known_map
        used = distances if self.cross_lingual else [distances[self.map_view]] * len(views)
        projections = [np.linalg.pinv(own, 1e-6, hermitian=True) @ self.map_ for own in used]
        # A distance is 1 less a product, so the whole projection is one linear map of the document's row.
        self.components_ = tuple(own.T @ -map.astype(np.float32) for own, map in zip(anchors, projections, strict=True))
        self.offsets_ = tuple(own.sum(axis=0).astype(np.float32) for own in projections)
        return self

    def _scaled(self, distances: np.ndarray) -> np.ndarray:
        """Stress is minimised from the classical solution, which makes the map the same each time."""
        from sklearn.manifold import smacof

        count = min(self.n_components, len(distances))
        squares = distances**2 - (distances**2).mean(axis=0)
        values, vectors = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
        start = (vectors * np.sqrt(np.maximum(values, 1e-9)))[:, ::-1][:, :count]
        if len(distances) < 3:
            return start
        options = {"n_components": count, "init": start, "n_init": 1, "max_iter": self.max_iter, "eps": 1e-4}
        return np.asarray(smacof((distances + distances.T) / 2, metric=self.metric, **options)[0])
