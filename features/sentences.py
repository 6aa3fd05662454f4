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
    def dense(self) -> DenseCodes:
        """The codes of the first source that has vectors, or vectors of no width."""
        count = len(self.tokens.words)
        nothing = DenseCodes(np.empty((count, 0), np.int16), np.zeros(count), 1)
        return next((codes for codes in self.codes if isinstance(codes, DenseCodes)), nothing)

    @cached_property
    def word_arrays(self) -> tuple[np.ndarray, ...]:
        words = self.tokens.words
        return self.weights, words.shapes, words.keys, words.roman_lengths, self.dense.vectors
