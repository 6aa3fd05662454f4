"""Word similarity from a lexicon that was learned from parallel text."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.words import Words, find_keys
from pairrank.embeddings.similarity import SparseCodes


def stems_of(words: Words, length: int) -> np.ndarray:
    """Stem keys, offset by the length so that a short word has another key for each length."""
    return words.stem_keys(length) + np.uint64(length)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Translation strengths between stems of several lengths; two words get their sum over the lengths.

    Source stem `s` translates to `columns[starts[s]:starts[s + 1]]`, which are places in `target_stems`.
    """

    name: ClassVar[str] = "lexicon"
    stem_lengths: tuple[int, ...]
    source_stems: np.ndarray
    target_stems: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    strengths: np.ndarray
    floor: float = 0.03
    rise: float = 0.45

    def encode(self, words: Words, side: int) -> SparseCodes:
        known = self.target_stems if side else self.source_stems
        stems = np.column_stack([find_keys(known, stems_of(words, length)) for length in self.stem_lengths])
        if side:
            found = stems >= 0
            starts = np.concatenate([[0], found.sum(axis=1).cumsum()])
            rows = starts, stems[found].astype(np.int32), np.ones(starts[-1], np.float32)
        else:
            rows = _translations(stems, self.starts, self.columns, self.strengths)
        return SparseCodes(*rows, len(self.target_stems), self.floor, self.rise)


@kernel
def _translations(
    stems: np.ndarray, stem_starts: np.ndarray, stem_columns: np.ndarray, strengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    total = 0
    for stem in stems.ravel():
        if stem >= 0:
            total += stem_starts[stem + 1] - stem_starts[stem]
    starts = np.zeros(len(stems) + 1, np.int64)
    columns, values = np.empty(total, np.int32), np.empty(total, np.float32)
    out = 0
    for word in range(len(stems)):
        for stem in stems[word]:
            if stem >= 0:
                for entry in range(stem_starts[stem], stem_starts[stem + 1]):
                    columns[out], values[out] = stem_columns[entry], strengths[entry]
                    out += 1
        starts[word + 1] = out
    return starts, columns, values
