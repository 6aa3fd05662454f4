"""A set of sentences with all that is worked out once for each word or sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pairrank.corpus.tokens import Tokens
from pairrank.embeddings.similarity import Codes, DenseCodes

if TYPE_CHECKING:
    from pairrank.features.study import StudySentences


@dataclass(frozen=True)
class Sentences:
    """`rarities` and `importances` go by distinct word, and `codes` by source of similarity."""

    tokens: Tokens
    rarities: np.ndarray
    importances: np.ndarray
    codes: Sequence[Codes]
    study: "StudySentences | None" = None

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def weights(self) -> np.ndarray:
        return self.rarities * self.importances

    @cached_property
    def word_arrays(self) -> tuple[np.ndarray, ...]:
        words = self.tokens.words
        dense = (codes.vectors for codes in self.codes if isinstance(codes, DenseCodes))
        vectors = next(dense, np.empty((len(words), 0), np.int16))
        return self.weights, words.shapes, words.keys, words.roman_lengths, vectors
