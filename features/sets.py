"""One set of ids for each sentence, and the Jaccard coefficient of pairs of them."""

from typing import NamedTuple

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Tokens


class Sets(NamedTuple):
    """Set `s` is `members[starts[s]:starts[s + 1]]`, sorted."""

    starts: np.ndarray
    members: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, word_ids: np.ndarray) -> "Sets":
        """The sets of `word_ids`, one id below 2**32 for each distinct word; a negative id is left out."""
        ids = word_ids.astype(np.int64)[tokens.ids]
        packed = np.unique((np.repeat(np.arange(len(tokens)), tokens.lengths) << 32 | ids)[ids >= 0])
        return cls(np.searchsorted(packed, np.arange(len(tokens) + 1) << 32), packed & 0xFFFFFFFF)


def key_ids(keys: np.ndarray) -> np.ndarray:
    """Word keys as set ids, above any row of a vector table."""
    return (keys >> np.uint64(33)).astype(np.int64) | 1 << 31


def jaccard(left: Sets, right: Sets, left_index: np.ndarray, right_index: np.ndarray, if_empty: float) -> np.ndarray:
    return _jaccard(*left, *right, left_index, right_index, if_empty)


@kernel
def _jaccard(
    starts: np.ndarray,
    members: np.ndarray,
    other_starts: np.ndarray,
    other_members: np.ndarray,
    index: np.ndarray,
    other_index: np.ndarray,
    if_empty: float,
) -> np.ndarray:
    coefficients = np.empty(len(index), np.float32)
    for pair in range(len(index)):
        own = members[starts[index[pair]] : starts[index[pair] + 1]]
        other = other_members[other_starts[other_index[pair]] : other_starts[other_index[pair] + 1]]
        shared = 0
        # The sets are a dozen long, and comparing all with all has no branch to mispredict.
        for member in own:
            for place in range(len(other)):
                shared += other[place] == member
        union = len(own) + len(other) - shared
        coefficients[pair] = shared / union if union else if_empty
    return coefficients
