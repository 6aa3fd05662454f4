"""Word weights from how many training sentences hold each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words, find_keys


class WordWeights(Protocol):
    def weigh(self, words: Words, side: int) -> tuple[np.ndarray, np.ndarray]:
        """Each word's rarity, -log(the share of sentences that hold it), and a factor for its importance."""


@dataclass(frozen=True, eq=False)
class WordCounts:
    """For each side: sorted word keys, how many sentences hold each, and how many sentences there were."""

    keys: tuple[np.ndarray, ...]
    counts: tuple[np.ndarray, ...]
    sentences: tuple[int, ...]

    @classmethod
    def of(cls, sides: Sequence[Tokens]) -> "WordCounts":
        keys, counts = [], []
        for tokens in sides:
            distinct, key_of_word = np.unique(tokens.words.keys, return_inverse=True)
            keys.append(distinct)
            counts.append(np.bincount(key_of_word, np.diff(tokens.postings[0])).astype(np.int32))
        return cls(tuple(keys), tuple(counts), tuple(len(tokens) for tokens in sides))

    def weigh(self, words: Words, side: int) -> tuple[np.ndarray, np.ndarray]:
        places = find_keys(self.keys[side], words.keys)
        counts = np.where(places >= 0, self.counts[side][places], 0)
        # Two extra sightings keep a word seen once level with one never seen, as it is when held out.
        rarities = np.maximum(np.log((self.sentences[side] + 2) / (counts + 2)), 0.3)
        return rarities.astype(np.float32), np.ones(len(words), np.float32)
