"""Texts as rows of term counts, over one vocabulary for all their languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import PUNCTUATION, find_keys

WHOLE_WORDS = 100


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A term is a word's first `stem_length` letters in lower case. Punctuation is none.

    `keys` are sorted, and `spellings` holds each term's commonest word, as lines of UTF-8.
    """

    keys: np.ndarray
    spellings: np.ndarray
    stem_length: int

    @classmethod
    def of(cls, texts: Sequence[Tokens], stem_length: int = WHOLE_WORDS, fewest: int = 1) -> "Vocabulary":
        """The terms that occur at least `fewest` times."""
        keys = np.concatenate([own.words.stem_keys(stem_length) for own in texts])
        uses = np.concatenate(
            [np.bincount(own.ids, minlength=len(own.words)) * (own.words.shapes != PUNCTUATION) for own in texts]
        )
        order = np.argsort(-uses, kind="stable")
        distinct, commonest, term_of = np.unique(keys[order], return_index=True, return_inverse=True)
        kept = np.bincount(term_of, uses[order], len(distinct)) >= fewest
        words = [word for own in texts for word in own.words.strings()]
        spellings = "\n".join(words[word] for word in order[commonest[kept]]).encode("utf-8", "replace")
        return cls(distinct[kept], np.frombuffer(spellings, np.uint8), stem_length)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def words(self) -> list[str]:
        return self.spellings.tobytes().decode().split("\n")

    def counts(self, tokens: Tokens) -> sparse.csr_array:
        terms = find_keys(self.keys, tokens.words.stem_keys(self.stem_length)).astype(np.int32)[tokens.ids]
        known = terms >= 0
        starts = np.concatenate([[0], known.cumsum()])[tokens.starts].astype(np.int32 if len(terms) < 2**31 else int)
        counts = sparse.csr_array((np.ones(starts[-1], np.float32), terms[known], starts), (len(tokens), len(self)))
        counts.sum_duplicates()
        return counts
