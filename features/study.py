"""The feature set of the study "Cross-Lingual Information Retrieval" (Bui, Langenbahn and Sabel 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairrank.corpus.tagging import TAG_COUNTS, Tagged, tag
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import NUMBER
from pairrank.features.counts import TEXT_COUNTS, compare_counts, comparison_names, text_counts
from pairrank.features.lemma_spaces import SIMILARITIES, EmbeddedLemmas, LemmaSpaces, lemma_features
from pairrank.features.sets import Sets, jaccard, key_ids


@dataclass(frozen=True)
class StudySentences:
    counts: np.ndarray
    sizes: np.ndarray
    numbers: Sets
    embedded: EmbeddedLemmas


@dataclass(frozen=True, eq=False)
class Study:
    """`taggers` name each side's spaCy pipeline. Unless both have one, tags and tenses are left out."""

    languages: tuple[str, ...]
    taggers: tuple[str | None, ...]
    lemma_spaces: LemmaSpaces

    @cached_property
    def names(self) -> tuple[str, ...]:
        counted = (*TEXT_COUNTS, *(TAG_COUNTS if all(self.taggers) else ()))
        return (*comparison_names(counted), "number_jaccard", *self.lemma_spaces.names)

    @property
    def unsupervised_names(self) -> list[str]:
        """The features that rank by themselves."""
        return [f"{method}_{measure}" for method in self.lemma_spaces.methods for measure in SIMILARITIES]

    def prepare(self, texts: Sequence[str], tokens: Tokens, side: int, tagged: Tagged | None) -> StudySentences:
        tagged = tagged or tag(texts, self.languages[side], self.taggers[side])
        counts = np.hstack([text_counts(tokens), tagged.counts]) if all(self.taggers) else text_counts(tokens)
        numbers = Sets.of(tokens, np.where(tokens.words.shapes == NUMBER, key_ids(tokens.words.keys), -1))
        return StudySentences(counts, tokens.lengths, numbers, self.lemma_spaces.embed(tagged.lemmas, side))


def study_features(
    source: StudySentences, target: StudySentences, source_index: np.ndarray, target_index: np.ndarray
) -> np.ndarray:
    """One row of `Study.names` for each indexed pair."""
    embedding = lemma_features(source.embedded, target.embedded, source_index, target_index)
    compared = 3 * source.counts.shape[1]
    rows = np.empty((len(source_index), compared + 1 + embedding.shape[1]), np.float32)
    compare_counts(source.counts, source.sizes, target.counts, target.sizes, source_index, target_index, rows)
    # Two sentences with no number agree in their numbers.
    rows[:, compared] = jaccard(source.numbers, target.numbers, source_index, target_index, 1.0)
    rows[:, compared + 1 :] = embedding
    return rows
