"""Distinct words as flat arrays, and the 64-bit keys that stand for them in saved vocabularies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from pairrank.corpus.characters import CHARACTERS, DIGIT, KIND, LOWER, ROMAN, SYMBOL, code_points
from pairrank.corpus.kernels import kernel

PLAIN, CAPITALISED, NUMBER, PUNCTUATION = range(4)

# Saved models hold keys, so this seed and `extend_key` are part of the model format.
EMPTY_KEY = np.uint64(0xCBF29CE484222325)


@dataclass(frozen=True)
class Words:
    """Word `w` is the code points `letters[starts[w]:starts[w + 1]]`."""

    letters: np.ndarray
    starts: np.ndarray
    # What a source has worked out for these words, when both its codes and its weights need it.
    memo: dict[object, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Words":
        letters, starts = code_points(strings)
        return cls(letters.copy(), starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def strings(self) -> list[str]:
        joined = self.letters.tobytes().decode("utf-32-le", "surrogatepass")
        return [joined[start:end] for start, end in pairwise(self.starts.tolist())]

    def stem_keys(self, length: int) -> np.ndarray:
        """The keys of each word's first `length` letters, in lower case."""
        return _describe_words(self.letters, self.starts, length, CHARACTERS)[0]

    @cached_property
    def _described(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return _describe_words(self.letters, self.starts, len(self.letters), CHARACTERS)

    @property
    def keys(self) -> np.ndarray:
        """The keys of the whole words, in lower case."""
        return self._described[0]

    @property
    def shapes(self) -> np.ndarray:
        """PLAIN, CAPITALISED, NUMBER or PUNCTUATION."""
        return self._described[1]

    @property
    def roman_lengths(self) -> np.ndarray:
        """Lengths in Latin letters, which compare across scripts far better than counts of characters."""
        return self._described[2]


def find_keys(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's position in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    positions = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[positions] == keys, positions, -1)


@kernel
def extend_key(key: np.uint64, point: int) -> np.uint64:
    mixed = (key ^ np.uint64(point)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


@kernel
def _describe_words(
    letters: np.ndarray, starts: np.ndarray, stem_length: int, characters: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count = len(starts) - 1
    keys = np.empty(count, np.uint64)
    shapes = np.zeros(count, np.uint8)
    lengths = np.zeros(count, np.int32)
    for word in range(count):
        key = EMPTY_KEY
        for place in range(starts[word], min(starts[word + 1], starts[word] + stem_length)):
            point = letters[place]
            key = extend_key(key, characters[point, LOWER])
            roman = characters[point, ROMAN]
            lengths[word] += 1 + (roman > 0xFF) + (roman > 0xFFFF) + (roman > 0xFFFFFF)
        keys[word] = key
        if starts[word] < starts[word + 1]:
            first = letters[starts[word]]
            if characters[first, KIND] == DIGIT:
                shapes[word] = NUMBER
            elif characters[first, KIND] == SYMBOL:
                shapes[word] = PUNCTUATION
            elif characters[first, LOWER] != first:
                shapes[word] = CAPITALISED
    return keys, shapes, lengths
