"""One linear classifier for texts in several languages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.mapping import unit_rows
from pairrank.features.featurizer import Featurizer
from pairrank.ranking import saved

if TYPE_CHECKING:
    from pairrank.embeddings.random_indexing import RandomIndexing
    from pairrank.embeddings.terms import Vocabulary

_TEXTS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class TopicClassifier:
    """A text is its random index over the `vocabulary`, or with a `featurizer` the mean of its words' vectors."""

    labels: tuple[str, ...]
    weights: np.ndarray
    biases: np.ndarray
    vocabulary: "Vocabulary | None" = None
    indexing: "RandomIndexing | None" = None
    featurizer: Featurizer | None = None

    @classmethod
    def load(cls, folder: str | Path) -> "TopicClassifier":
        model = saved.load(Path(folder))
        if not isinstance(model, cls):
            raise PairrankError(f"{folder} does not hold a classifier: make one with 'pairrank classify --out'")
        return model

    def save(self, folder: str | Path) -> None:
        saved.save(self, Path(folder))

    def predict(self, texts: Iterable[str]) -> list[str]:
        """Each text's label. A blank text gets a blank one."""
        texts = list(texts)
        margins = in_parallel(lambda own: self.rows(texts[own]) @ self.weights, spans(len(texts), _TEXTS_AT_ONCE))
        best = [label for own in margins for label in (own + self.biases).argmax(axis=1).tolist()]
        return [self.labels[label] if text.strip() else "" for text, label in zip(texts, best, strict=True)]

    def rows(self, texts: Sequence[str]) -> Any:
        if self.featurizer:
            return mean_vectors(self.featurizer, texts)
        assert self.indexing
        assert self.vocabulary is not None
        return self.indexing.transform(self.vocabulary.counts(tokenize(texts)))


def mean_vectors(featurizer: Featurizer, texts: Sequence[str]) -> np.ndarray:
    """Unit vectors, in which each word counts by its weight."""
    from scipy import sparse

    sentences = featurizer.prepare(texts, 0)
    tokens = sentences.tokens
    uses = sparse.csr_array((sentences.weights[tokens.ids], tokens.ids, tokens.starts), (len(texts), len(tokens.words)))
    return unit_rows(uses @ sentences.dense.floats())
