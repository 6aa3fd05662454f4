"""The study's text features: things counted in each sentence, compared in three ways."""

import string
import unicodedata
from collections.abc import Sequence

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import PUNCTUATION
from pairrank.features.sets import Sets, key_ids

_MARK_NAMES = [unicodedata.name(mark).lower().replace(" ", "_").replace("-", "_") for mark in string.punctuation]
TEXT_COUNTS = ("words", "distinct_words", "characters", "word_length", "punctuation", *_MARK_NAMES)
_COMPARISONS = ("difference", "relative_difference", "share_difference")


def comparison_names(counted: Sequence[str]) -> list[str]:
    return [f"{name}_{comparison}" for comparison in _COMPARISONS for name in counted]


def text_counts(tokens: Tokens) -> np.ndarray:
    """Sentences by `TEXT_COUNTS`. Characters are those of words; punctuation is any symbol."""
    words = tokens.words
    sentence_of = np.repeat(np.arange(len(tokens)), tokens.lengths)
    is_word = words.shapes != PUNCTUATION

    def total(per_word: np.ndarray) -> np.ndarray:
        return np.bincount(sentence_of, per_word[tokens.ids], len(tokens))

    count, characters = total(is_word), total(np.diff(words.starts) * is_word)
    distinct = np.diff(Sets.of(tokens, np.where(is_word, key_ids(words.keys), -1)).starts)
    first_letters = words.letters[words.starts[:-1]]
    marks = [total(first_letters == ord(mark)) for mark in string.punctuation]
    columns = [count, distinct, characters, characters / np.maximum(count, 1), total(~is_word), *marks]
    return np.column_stack(columns).astype(np.float32)


@kernel
def compare_counts(
    counts: np.ndarray,
    sizes: np.ndarray,
    other_counts: np.ndarray,
    other_sizes: np.ndarray,
    index: np.ndarray,
    other_index: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write |a - b|, |a - b| / (a + b) and the difference of their shares of `sizes` to the first columns."""
    width = counts.shape[1]
    for pair in range(len(index)):
        own, other, row = counts[index[pair]], other_counts[other_index[pair]], out[pair]
        share = np.float32(1 / max(sizes[index[pair]], 1))
        other_share = np.float32(1 / max(other_sizes[other_index[pair]], 1))
        absolute, relative, shares = row[:width], row[width : 2 * width], row[2 * width : 3 * width]
        for column in range(width):
            a, b = own[column], other[column]
            absolute[column] = abs(a - b)
            relative[column] = abs(a - b) / max(a + b, np.float32(1e-9))
            shares[column] = abs(a * share - b * other_share)
