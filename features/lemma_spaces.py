"""The study's embedding features: sentence vectors and word-by-word translation of lemmas, for each alignment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Tokens
from pairrank.embeddings.aligned_space import AlignedSpace, KeyedVectors
from pairrank.embeddings.neighbours import hubness, nearest
from pairrank.embeddings.similarity import UNIT, quantise
from pairrank.embeddings.word_counts import WordCounts
from pairrank.features.sets import Sets, jaccard, key_ids

MEASURES = ("mean_cosine", "mean_distance", "tfidf_cosine", "tfidf_distance", "jaccard")
SIMILARITIES = ("mean_cosine", "tfidf_cosine", "jaccard")
# That of unrelated unit vectors. A sentence with no known word must not look close to anything.
UNKNOWN_DISTANCE = 2**0.5
_LEANING = 0.03


@dataclass(frozen=True)
class SentenceVectors:
    directions: np.ndarray
    norms: np.ndarray

    def compare(self, other: "SentenceVectors", index: np.ndarray, other_index: np.ndarray) -> np.ndarray:
        """Cosine and Euclidean distance, as two columns."""
        return _compare(self.directions, self.norms, other.directions, other.norms, index, other_index)


@dataclass(frozen=True)
class EmbeddedLemmas:
    """A set of sentences: its own lemma sets and, for each alignment, vectors and translated lemma sets."""

    lemmas: Sets
    means: list[SentenceVectors]
    tfidf: list[SentenceVectors]
    translated: list[Sets]


class _Vocabulary(NamedTuple):
    """One side's lemmas in one alignment. `penalties` count against each as a translation."""

    centre: np.ndarray
    vectors: np.ndarray
    penalties: np.ndarray


@dataclass(frozen=True, eq=False)
class LemmaSpaces:
    """`spaces` share their vectors. `vocabularies` are the rows of each side's lemmas, seen `counts` times.

    Vectors are centred on their side's text, since what all of a domain's sentences share tells none apart.
    A lemma translates to its nearest by CSLS, with a leaning to frequent ones.
    """

    spaces: tuple[AlignedSpace, ...]
    frequencies: WordCounts
    vocabularies: tuple[np.ndarray, ...]
    counts: tuple[np.ndarray, ...]

    @classmethod
    def of(cls, spaces: Sequence[AlignedSpace], lemmas: Sequence[Tokens]) -> "LemmaSpaces":
        """Each side's `lemmas` give its IDF and its vocabulary; they need not be parallel."""
        vocabularies, counts = zip(*map(KeyedVectors.counted, spaces[0].vectors, lemmas), strict=True)
        return cls(tuple(spaces), WordCounts.of(lemmas), vocabularies, counts)

    @property
    def methods(self) -> list[str]:
        return [space.mapping.method if space.mapping else space.name for space in self.spaces]

    @property
    def names(self) -> list[str]:
        return [f"{method}_{measure}" for method in self.methods for measure in MEASURES]

    def embed(self, lemmas: Tokens, side: int) -> EmbeddedLemmas:
        rows = self.spaces[0].vectors[side].find(lemmas.words)
        known = rows >= 0
        unknown_ids = key_ids(lemmas.words.keys)  # a name with no vector translates to itself
        idf = self.frequencies.weigh(lemmas.words, side)[0]
        embedded = EmbeddedLemmas(Sets.of(lemmas, np.where(known, rows, unknown_ids)), [], [], [])
        for space, vocabularies in zip(self.spaces, self._mapped_vocabularies, strict=True):
            vectors, other = _centred(space.mapped(rows, side), vocabularies[side].centre), vocabularies[1 - side]
            embedded.means.append(_average(lemmas, vectors, known))
            embedded.tfidf.append(_average(lemmas, vectors, known * idf))
            translations = self.vocabularies[1 - side][nearest(vectors, other.vectors, other.penalties)]
            embedded.translated.append(Sets.of(lemmas, np.where(known, translations, unknown_ids)))
        return embedded

    @cached_property
    def _mapped_vocabularies(self) -> list[list[_Vocabulary]]:
        def in_space(space: AlignedSpace) -> list[_Vocabulary]:
            mapped = [space.mapped(rows, side) for side, rows in enumerate(self.vocabularies)]
            centres = [np.average(own, axis=0, weights=counts) for own, counts in zip(mapped, self.counts, strict=True)]
            vectors = list(map(_centred, mapped, centres))
            leanings = [(_LEANING * UNIT**2 * np.log(counts)).astype(np.float32) for counts in self.counts]
            return [
                _Vocabulary(
                    centres[side], vectors[side], hubness(vectors[side], vectors[1 - side]) / 2 - leanings[side]
                )
                for side in (0, 1)
            ]

        return [in_space(space) for space in self.spaces]


def lemma_features(
    source: EmbeddedLemmas, target: EmbeddedLemmas, source_index: np.ndarray, target_index: np.ndarray
) -> np.ndarray:
    indexes = source_index, target_index
    columns = []
    for space in range(len(source.means)):
        forward = jaccard(source.translated[space], target.lemmas, *indexes, 0.0)
        backward = jaccard(source.lemmas, target.translated[space], *indexes, 0.0)
        columns += [
            source.means[space].compare(target.means[space], *indexes),
            source.tfidf[space].compare(target.tfidf[space], *indexes),
            (forward + backward) / 2,
        ]
    return np.column_stack(columns)


def _centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return quantise(vectors - centre).astype(np.float32)


def _average(lemmas: Tokens, vectors: np.ndarray, weights: np.ndarray) -> SentenceVectors:
    shape = len(lemmas), len(lemmas.words)
    bags = sparse.csr_array((weights[lemmas.ids].astype(np.float64), lemmas.ids, lemmas.starts), shape)
    means = bags @ vectors / (UNIT * np.maximum(bags @ np.ones(shape[1]), 1e-9)[:, None])
    return SentenceVectors(quantise(means), np.linalg.norm(means, axis=1).astype(np.float32))


@kernel
def _compare(
    directions: np.ndarray,
    norms: np.ndarray,
    other_directions: np.ndarray,
    other_norms: np.ndarray,
    index: np.ndarray,
    other_index: np.ndarray,
) -> np.ndarray:
    out = np.empty((len(index), 2), np.float32)
    for pair in range(len(index)):
        own, other = directions[index[pair]], other_directions[other_index[pair]]
        product = np.int32(0)
        for axis in range(len(own)):
            product = np.int32(product + np.int32(own[axis]) * np.int32(other[axis]))
        cosine, a, b = product / UNIT**2, norms[index[pair]], other_norms[other_index[pair]]
        out[pair, 0] = cosine
        out[pair, 1] = np.sqrt(max(a * a + b * b - 2 * a * b * cosine, 0)) if a and b else UNKNOWN_DISTANCE
    return out
