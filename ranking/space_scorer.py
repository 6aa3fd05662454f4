"""Scores from a shared space: a pair's one feature is its similarity there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pairrank.corpus.parallel import in_parallel, spans
from pairrank.corpus.tokens import Tokens
from pairrank.ranking.index import DocumentIndex
from pairrank.ranking.prepared import PreparedTexts
from pairrank.ranking.scorer import Scorer

if TYPE_CHECKING:
    from pairrank.embeddings.shared_space import SharedSpace

_CELLS_AT_ONCE = 1 << 22
_PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class SpaceScorer(Scorer):
    shared: "SharedSpace"

    def ranking_log_odds(self, sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        def on_batch(batch: slice) -> np.ndarray:
            sides = [self.featurizer.tokenize(side[batch]) for side in (sources, targets)]
            similarities = self.shared.space.similarities(self.places(sides[0], 0), self.places(sides[1], 1), True)
            return np.where(sides[0].lengths * sides[1].lengths, self._calibrated(similarities), -np.inf)

        return np.concatenate([np.empty(0, np.float32), *in_parallel(on_batch, spans(len(sources), _PAIRS_AT_ONCE))])

    def search(
        self, queries: Sequence[str], candidates: Sequence[str], size: int, checks_all: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        prepared, asking = PreparedTexts.of(candidates), self.featurizer.tokenize(queries)
        places = prepared.once(
            (self.shared, self._language(1)), lambda: self.places(prepared.tokens(self.featurizer), 1)
        )
        chosen, similarities = self.nearest(self.places(asking, 0), places, size)
        return chosen, np.where(asking.lengths[:, None], self._calibrated(similarities), -np.inf)

    def search_documents(self, queries: Sequence[str], index: DocumentIndex, top: int) -> tuple[np.ndarray, np.ndarray]:
        """Cosines are moved to lie from 0 to 1."""
        tokens, asking = index.passages.tokens(self.featurizer), self.featurizer.tokenize(queries)
        whole = Tokens(tokens.words, tokens.ids, tokens.starts[index.starts])
        filled = np.flatnonzero(whole.lengths)
        places = index.passages.once((self.shared, self._language(1)), lambda: self.places(whole, 1)[filled])
        chosen, similarities = self.nearest(self.places(asking, 0), places, top)
        scores = (1 + similarities) / 2 if self.shared.space.similarity == "cosine" else similarities
        return filled[chosen], scores * (asking.lengths > 0)[:, None]

    def places(self, tokens: Tokens, role: int) -> np.ndarray:
        """Of queries for `role` 0, and of candidates for 1."""
        return self.shared.places(tokens, self._language(role))

    def nearest(self, queries: np.ndarray, candidates: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Each query's `size` most similar candidates, the best first and equals in their order."""
        size, compare = min(size, len(candidates)), self.shared.space.similarities
        chosen, found = np.empty((len(queries), size), np.int64), np.empty((len(queries), size), np.float32)

        def on_block(block: slice) -> None:
            rough = compare(queries[block], candidates)
            # A matrix product rounds by its shape, so those near the top are compared again, pair by pair.
            for query, row in zip(range(block.start, block.stop), rough, strict=True):
                near = np.flatnonzero(row >= np.partition(row, -size)[-size] - 1e-4)
                own = compare(np.broadcast_to(queries[query], (len(near), queries.shape[1])), candidates[near], True)
                best = np.argsort(-own, kind="stable")[:size]
                chosen[query], found[query] = near[best], own[best]

        if size:
            in_parallel(on_block, spans(len(queries), max(_CELLS_AT_ONCE // len(candidates), 16)), "ranking")
        return chosen, found

    def _calibrated(self, similarities: np.ndarray) -> np.ndarray:
        return self.classifier.log_odds(similarities.reshape(-1, 1).astype(np.float32)).reshape(similarities.shape)

    def _language(self, role: int) -> str | None:
        return self.languages[role ^ self.backwards]
